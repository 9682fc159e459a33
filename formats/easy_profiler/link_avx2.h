#ifndef TS_EASY_LINK_AVX2_H
#define TS_EASY_LINK_AVX2_H

#include "formats/easy_profiler/nesting.h"

/* Gives the rows before the last their final parents and depths, once link.c has linked the last
 * and those after it. False if it cannot: the rows are then left in disarray. */
bool ts_easy_link_avx2(ts_batch *batch, easy_linking how);

#endif
