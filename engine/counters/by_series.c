/* Makes a row from the stats of an interval and the value that is carried into it. */
#include "engine/counters/by_series.h"

tseek_status ts_by_series_open(ts_rows_by_series *rows, const ts_counter_query *query,
                               tseek_error *error) {
    *rows = (ts_rows_by_series){.query = query};
    return ts_intervals_open(&rows->intervals, query, error);
}

void ts_by_series_close(ts_rows_by_series *rows) {
    ts_intervals_close(&rows->intervals);
}

/* It sets field by field: a row is so large that zeroing and copying it would cost more. */
static void fill_row(const ts_rows_by_series *rows, const ts_series_interval *part,
                     ts_counter_row *row) {
    const ts_counter_stats *stats = &part->stats;
    ts_counter_change change =
        ts_counter_change_between(rows->has_carried ? &rows->carried : &stats->first, &stats->last);
    row->interval = part->interval;
    row->count = stats->count;
    row->key = part->key;
    row->first = ts_counter_number(stats->first.value);
    row->last = ts_counter_number(stats->last.value);
    row->min = ts_counter_number(stats->min);
    row->max = ts_counter_number(stats->max);
    row->delta = change.delta;
    row->mean = ts_counter_mean(stats->integer_sum, stats->real_sum, stats->numbers);
    row->rate = change.rate;
    if (rows->has_carried && stats->first.time > ts_interval_start(rows->query, part->interval))
        ts_counter_row_widen(row, ts_counter_number(rows->carried.value));
}

tseek_status ts_by_series_next(ts_rows_by_series *rows, ts_counter_row *row, tseek_error *error) {
    for (bool has_row = false; !has_row;) {
        ts_series_interval part;
        tseek_status status = ts_intervals_next(&rows->intervals, &part, error);
        if (status != TSEEK_OK)
            return status;
        bool continues = ts_intervals_continue(&rows->intervals, part.key);
        if (part.interval != TS_BEFORE_WINDOW) {
            fill_row(rows, &part, row);
            has_row = true;
        } else if (!continues && !rows->query->every) {
            *row = ts_counter_row_carried(part.key, ts_counter_number(part.stats.last.value));
            has_row = true;
        }
        rows->carried = part.stats.last;
        rows->has_carried = continues;
    }
    return TSEEK_OK;
}
