/* For the formats that spell a chunk of rows a column at a time. Their loops then have nothing to
 * decide, and spell a repeated text once. */
#ifndef CLI_CHUNK_H
#define CLI_CHUNK_H

#include "tools/cli/print/answer.h"
#include "tools/cli/print/text.h"

enum { CHUNK_ROWS = 1024 };

static inline bool has_every_value(const tseek_column *column, size_t base, size_t rows) {
    return !column->present || !memchr(column->present + base, false, rows);
}

static inline bool is_absent_throughout(const tseek_column *column, size_t base, size_t rows) {
    return column->traits & TSEEK_COLUMN_SPARSE && column->present &&
           !memchr(column->present + base, true, rows);
}

/* Whether a row past the first certainly has the value of the one before, or lacks one as well. */
static inline bool repeats_row_before(const tseek_column *column, size_t row) {
    if (column->present && !(column->present[row] && column->present[row - 1]))
        return column->present[row] == column->present[row - 1];
    const char *values = column->values;
    switch (column->type) {
    case TSEEK_INT64:
    case TSEEK_DOUBLE:
        return !memcmp(values + 8 * row, values + 8 * (row - 1), 8);
    case TSEEK_INT128:
        return !memcmp(values + 16 * row, values + 16 * (row - 1), 16);
    case TSEEK_MIXED: {
        const tseek_mixed *mixed = (const tseek_mixed *)column->values + row;
        return mixed->type == mixed[-1].type && mixed->as.integer.low == mixed[-1].as.integer.low &&
               (mixed->type == TSEEK_DOUBLE || mixed->as.integer.high == mixed[-1].as.integer.high);
    }
    default:
        return false;
    }
}

enum { REPEAT_SLOT_BITS = 10 };

/* Zero it for each chunk of each column. */
typedef struct {
    uint16_t row_by_address[1 << REPEAT_SLOT_BITS];
} repeats;

/* An earlier row whose text lies at the same address, if one is remembered; otherwise `row`. */
static inline size_t first_with_same_text(repeats *seen, const tseek_text *texts, size_t row) {
    uint16_t *like = &seen->row_by_address[slot_by_address(texts[row], REPEAT_SLOT_BITS)];
    if (texts[*like].bytes != texts[row].bytes || texts[*like].size != texts[row].size)
        *like = (uint16_t)row;
    return *like;
}

#endif
