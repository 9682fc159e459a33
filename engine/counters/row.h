/* A row of the answer: what a series, or the sum of a name's series, did in one interval. */
#ifndef TS_COUNTER_ROW_H
#define TS_COUNTER_ROW_H

#include "engine/base/events/series.h"
#include "engine/counters/stats.h"

typedef struct {
    uint64_t interval;
    uint64_t count;
    ts_series_key key; /* a sum has only the name */
    ts_number first, last, min, max, delta;
    double mean, rate; /* NaN if there is none */
} ts_counter_row;

/* Has `min` and `max` take in a value, if it is a number. */
static TS_ALWAYS_INLINE void ts_counter_row_widen(ts_counter_row *row, ts_number value) {
    if (value.type == TS_NO_NUMBER)
        return;
    if (row->min.type == TS_NO_NUMBER || ts_number_is_below(value, row->min))
        row->min = value;
    if (row->max.type == TS_NO_NUMBER || ts_number_is_below(row->max, value))
        row->max = value;
}

/* The row of a window that has no record, only a value that is carried through it. */
static inline ts_counter_row ts_counter_row_carried(ts_series_key key, ts_number value) {
    bool is_number = value.type != TS_NO_NUMBER;
    return (ts_counter_row){.interval = 1,
                            .key = key,
                            .first = value,
                            .last = value,
                            .min = value,
                            .max = value,
                            .delta = is_number ? ts_number_of_integer(0) : value,
                            .mean = is_number ? value.real : NAN,
                            .rate = NAN};
}

static inline double ts_counter_mean(ts_int128 integer_sum, long double real_sum, uint64_t count) {
    if (count == 1 && integer_sum) /* this spares a slow division */
        return ts_number_of_integer(integer_sum).real;
    return count ? (double)((ts_counter_widened(integer_sum) + real_sum) / count) : NAN;
}

#endif
