/* What the encoder and the decoder of packed blocks agree on.
 *
 * A column is stored a byte at a time: all its lowest bytes, then the next, as far as any row
 * needs. LZ4 then finds what repeats, and neither direction has a branch that depends on a row.
 *
 * A row's parent is nearly always the latest row that is one level up, so the column of parents
 * holds only the exceptions, which async tracks have. */
#ifndef TS_PACKED_LAYOUT_H
#define TS_PACKED_LAYOUT_H

#include "index/packed.h"

/* Only the table of ancestors has the last. */
enum { START, DUR, NAME, KIND, CAT, CALLERS, DEPTH, PARENT, PLACE, EXTRA, VALUE, ORDINAL, COLUMNS };
enum { COLUMN_HEAD_BYTES = 11, TABLES = 2, KIND_BITS = 3 };

static inline size_t most_bytes(size_t rows) {
    return COLUMNS * (8 * rows + (size_t)TABLES * COLUMN_HEAD_BYTES);
}

/* What follows the tables in the scratch buffer. */
typedef struct {
    union { /* room for a column */
        uint64_t *codes;
        uint32_t *narrow_codes;
    };
    uint32_t *latest; /* for each depth, the parent that a row there is expected to have */
} workspace;

static inline bool lay_out(ts_buffer *scratch, size_t table_bytes, size_t rows, workspace *room) {
    size_t words = (table_bytes + 7) / 8;
    scratch->size = 0;
    if (!ts_buffer_reserve(scratch, 8 * (words + rows) + 4 * (rows + 1)))
        return false;
    room->codes = (uint64_t *)scratch->data + words;
    room->latest = (uint32_t *)(room->codes + rows);
    room->latest[0] = TS_NONE;
    return true;
}

#endif
