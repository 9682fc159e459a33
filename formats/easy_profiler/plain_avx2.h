#ifndef TS_EASY_PLAIN_AVX2_H
#define TS_EASY_PLAIN_AVX2_H

#include "formats/easy_profiler/plain.h"

/* As ts_easy_decode_plain(), but four records at a time, so it may stop early. */
size_t ts_easy_decode_plain_avx2(const easy_capture *capture, easy_tick_range range,
                                 const uint8_t *bytes, size_t most, ts_batch *batch);

#endif
