/* Inflates single deflate blocks with ISA-L. The library is loaded on demand, so it costs other
 * runs nothing and need not be installed. */
#ifndef TS_GZIP_ISAL_H
#define TS_GZIP_ISAL_H

#include "engine/base/cursor.h"

typedef struct ts_isal ts_isal;

/* NULL if the library is missing or unfit, or TRACESEEK_PORTABLE is set. */
ts_isal *ts_isal_open(void);
void ts_isal_close(ts_isal *isal); /* accepts NULL */

/* The block begins with the low `bit_count` > 0 of `bits`, and goes on in the input. */
void ts_isal_start(ts_isal *isal, tseek_text window, unsigned bits, int bit_count);

typedef enum { TS_ISAL_GOES_ON, TS_ISAL_BLOCK_ENDS, TS_ISAL_GIVES_UP } ts_isal_progress;

typedef struct {
    ts_isal_progress progress;
    size_t made;
    uint64_t unused_bits; /* taken from the input, but past the block's end */
} ts_isal_step;

/* Gives up on damage and at the end of the input. */
ts_isal_step ts_isal_inflate(ts_isal *isal, ts_cursor *input, uint8_t *out, size_t size);
uint32_t ts_isal_crc(const ts_isal *isal, uint32_t crc, const uint8_t *bytes, size_t size);

#endif
