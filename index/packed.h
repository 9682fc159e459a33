/* Packed blocks: one track's events in time order, as delta-coded columns under LZ4. */
#ifndef TS_PACKED_H
#define TS_PACKED_H

#include "engine/base/buffer.h"
#include "engine/base/events/batch.h"
#include "engine/base/limits.h"

#define TS_PACKED_ANCESTOR ((uint32_t)1 << 30)

/* A block ends once it has TS_PACKED_ROWS rows, or as many ancestors besides those of its first
 * row. That row and the last may each bring a whole stack. */
enum { TS_PACKED_ROWS = 1024, TS_MAX_PACKED_ANCESTORS = TS_PACKED_ROWS + 2 * TS_MAX_DEPTH };

typedef struct {
    ts_event event;   /* its `depth` is how many spans enclose it, whatever its kind */
    uint64_t ordinal; /* how many events of its track come before it */
    uint32_t parent;  /* an earlier row, or TS_PACKED_ANCESTOR plus an ancestor, or TS_NONE */
} ts_packed_row;

typedef struct {
    const ts_packed_row *rows, *ancestors; /* of ancestors too, parents come first */
    size_t count, ancestor_count;
} ts_packed_draft;

/* Replaces the contents of `out`. The block's `offset` is to be the first row's ordinal. */
tseek_status ts_packed_encode(const ts_packed_draft *draft, ts_buffer *scratch, ts_buffer *out,
                              tseek_error *error);
/* Replaces the contents of `out` with all that the block's state holds, uncompressed. */
tseek_status ts_packed_decompress(const ts_block *block, ts_buffer *out, tseek_error *error);

typedef struct {
    unsigned wanted; /* columns, as for a reader's `decode` */
    ts_block_cut cut;
    bool avx2;
} ts_packed_request;

/* As a reader's `decode`. For ids it gives ordinals. */
tseek_status ts_packed_decode(const ts_block *block, ts_packed_request request, ts_buffer *scratch,
                              ts_batch *batch, tseek_error *error);

#endif
