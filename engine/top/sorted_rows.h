/* Puts finished rows in the order of `sort`, with ties by key. Under a limit it remembers the best
 * measures so far, so that a row which cannot be given is neither spelled out nor sorted. */
#ifndef TS_SORTED_ROWS_H
#define TS_SORTED_ROWS_H

#include "engine/base/order.h"
#include "engine/query/plan.h"
#include "engine/top/ordering.h"
#include "engine/top/spread.h"

/* The sorter keeps only as much of it as the question uses. */
typedef struct __attribute__((packed, aligned(8))) {
    uint64_t place; /* the measure as a key word, so far as it fits one */
    ts_int128 count, total, self, sum;
    int64_t longest;
    uint64_t has_samples;
    ts_spread spread;
    int64_t percentiles[TS_MAX_PERCENTILES]; /* only if the count is above 0 */
} ts_finished_row;

/* Of all rows, whatever the limit. */
typedef struct {
    uint64_t rows;
    ts_int128 self;
} ts_top_totals;

typedef tseek_status ts_row_taker(void *context, const ts_finished_row *row, tseek_text key,
                                  tseek_error *error);

/* The caller sets the first four fields, and zeroes the rest. */
typedef struct {
    const ts_ordering *ordering;
    uint64_t limit;                   /* UINT64_MAX for none */
    bool has_spread, has_percentiles; /* without the latter, all rows tie if they are the measure */

    ts_sorter *sorter;
    size_t record_size;
    bool prunes;
    ts_greatest best;
    ts_top_totals totals;
    ts_buffer text;
    ts_row_taker *take; /* if not NULL, it gets the rows as they come, and none is kept */
    void *taker;
} ts_sorted_rows;

/* Release it even after a failure. */
tseek_status ts_sorted_rows_open(ts_sorted_rows *order, const char *folder, size_t budget,
                                 tseek_error *error);
void ts_sorted_rows_release(ts_sorted_rows *order);

/* Each row is placed and counted. It is then added if it may be given; the more rows have been
 * counted by then, the fewer may. */
void ts_sorted_rows_place(const ts_sorted_rows *order, ts_finished_row *row);
tseek_status ts_sorted_rows_count(ts_sorted_rows *order, const ts_finished_row *row,
                                  tseek_error *error);

static inline bool ts_sorted_rows_may_give(const ts_sorted_rows *order,
                                           const ts_finished_row *row) {
    return order->best.count < order->limit || ~row->place >= order->best.items->major;
}

tseek_status ts_sorted_rows_add(ts_sorted_rows *order, const ts_finished_row *row, tseek_text key,
                                tseek_error *error);
/* Gives TSEEK_END after the last. Both are valid until the next call, and rows past the limit may
 * be missing. */
tseek_status ts_sorted_rows_next(ts_sorted_rows *order, const ts_finished_row **row,
                                 tseek_text *key, tseek_error *error);

static inline bool ts_has_mean(const ts_finished_row *row) {
    return row->count > 0 && !row->has_samples;
}

/* 0 for a mean that the row lacks. */
ts_int128 ts_figure_of(const ts_finished_row *row, ts_figure figure);
/* Gives what a row is sorted by, or false if it has no such value. */
bool ts_measure_of(const ts_sorted_rows *order, const ts_finished_row *row, ts_int128 *measure);

#endif
