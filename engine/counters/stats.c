/* Adding records to counter stats, and the change between two records. */
#include "engine/counters/stats.h"

/* Both are numbers. */
static bool is_below(ts_counter_value a, ts_counter_value b) {
    if (a.type == TS_VALUE_DOUBLE && b.type == TS_VALUE_DOUBLE)
        return ts_counter_real(a) < ts_counter_real(b);
    return ts_number_is_below(ts_counter_number(a), ts_counter_number(b));
}

static void add_ends(ts_counter_stats *stats, const ts_counter_record *first,
                     const ts_counter_record *last, uint64_t count) {
    if (!stats->count || ts_counter_is_before(first, &stats->first))
        stats->first = *first;
    if (!stats->count || !ts_counter_is_before(last, &stats->last))
        stats->last = *last;
    stats->count += count;
}

static void add_range(ts_counter_stats *stats, ts_counter_value min, ts_counter_value max,
                      uint64_t numbers) {
    if (!stats->numbers || is_below(min, stats->min))
        stats->min = min;
    if (!stats->numbers || is_below(stats->max, max))
        stats->max = max;
    stats->numbers += numbers;
}

void ts_counter_stats_add(ts_counter_stats *stats, ts_counter_record record) {
    add_ends(stats, &record, &record, 1);
    if (record.value.type == TS_VALUE_NONE)
        return;
    add_range(stats, record.value, record.value, 1);
    if (record.value.type == TS_VALUE_DOUBLE)
        stats->real_sum += ts_counter_real(record.value);
    else
        stats->integer_sum += ts_counter_integer(record.value);
}

void ts_counter_stats_merge(ts_counter_stats *stats, const ts_counter_stats *other) {
    if (other->count)
        add_ends(stats, &other->first, &other->last, other->count);
    if (other->numbers)
        add_range(stats, other->min, other->max, other->numbers);
    stats->integer_sum += other->integer_sum;
    stats->real_sum += other->real_sum;
}

static TS_ALWAYS_INLINE ts_number subtract(ts_number a, ts_number b) {
    if (a.type == TS_NO_NUMBER || b.type == TS_NO_NUMBER)
        return (ts_number){.type = TS_NO_NUMBER};
    if (a.type == TS_INTEGER && b.type == TS_INTEGER)
        return ts_number_of_integer(a.integer - b.integer);
    return ts_number_of_real((double)(ts_number_widened(a) - ts_number_widened(b)));
}

ts_counter_change ts_counter_change_between(const ts_counter_record *from,
                                            const ts_counter_record *to) {
    ts_counter_change change = {
        subtract(ts_counter_number(to->value), ts_counter_number(from->value)), NAN};
    if (change.delta.type == TS_NO_NUMBER || to->time <= from->time)
        return change;
    long double delta = change.delta.type == TS_INTEGER ? ts_counter_widened(change.delta.integer)
                                                        : change.delta.real;
    change.rate = (double)(delta * 1e9L / (to->time - from->time));
    return change;
}
