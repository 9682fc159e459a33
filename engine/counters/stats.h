/* Counter stats: what some records of one series come to. Stats can be merged in any order. */
#ifndef TS_COUNTER_STATS_H
#define TS_COUNTER_STATS_H

#include "engine/base/events/number.h"

#include <math.h>
#include <string.h>

/* An event's `value` and the TS_VALUE_* that says how to read it. Whatever is no number, NaN too,
 * is TS_VALUE_NONE. */
typedef struct {
    uint64_t bits, type;
} ts_counter_value;

typedef struct {
    int64_t time;
    uint64_t place; /* orders the records of one time */
    ts_counter_value value;
} ts_counter_record;

/* A zeroed one is empty. */
typedef struct {
    uint64_t count, numbers; /* of records, and of those that hold a number */
    ts_counter_record first, last;
    ts_counter_value min, max;
    ts_int128 integer_sum;
    long double real_sum;
} ts_counter_stats;

/* From one record to a later one. */
typedef struct {
    ts_number delta;
    double rate; /* per second; NaN if there is none */
} ts_counter_change;

static inline double ts_counter_real(ts_counter_value value) {
    double real;
    memcpy(&real, &value.bits, sizeof real);
    return real;
}

static inline bool ts_counter_is_integer(ts_counter_value value) {
    return value.type == TS_VALUE_SIGNED || value.type == TS_VALUE_UNSIGNED;
}

static inline ts_int128 ts_counter_integer(ts_counter_value value) {
    return value.type == TS_VALUE_SIGNED ? (ts_int128)(int64_t)value.bits : (ts_int128)value.bits;
}

static TS_ALWAYS_INLINE ts_number ts_counter_number(ts_counter_value value) {
    if (ts_counter_is_integer(value))
        return ts_number_of_integer(ts_counter_integer(value));
    return value.type == TS_VALUE_DOUBLE ? ts_number_of_real(ts_counter_real(value))
                                         : (ts_number){.type = TS_NO_NUMBER};
}

/* Converting 128 bits takes a call to the compiler's library. */
static inline long double ts_counter_widened(ts_int128 integer) {
    return integer == (int64_t)integer ? (long double)(int64_t)integer : (long double)integer;
}

static inline ts_counter_value ts_counter_value_of(uint64_t bits, uint8_t traits) {
    ts_counter_value value = {bits, traits & TS_VALUE_MASK};
    if (value.type == TS_VALUE_OTHER ||
        (value.type == TS_VALUE_DOUBLE && isnan(ts_counter_real(value))))
        value.type = TS_VALUE_NONE;
    return value;
}

static inline ts_counter_record ts_counter_record_of(const ts_event *event) {
    return (ts_counter_record){event->start, event->place,
                               ts_counter_value_of(event->value, event->traits)};
}

static inline bool ts_counter_is_before(const ts_counter_record *a, const ts_counter_record *b) {
    return a->time < b->time || (a->time == b->time && a->place < b->place);
}

/* Makes them the stats of this record alone. */
static inline void ts_counter_stats_begin(ts_counter_stats *stats, ts_counter_record record) {
    stats->count = 1;
    stats->numbers = record.value.type != TS_VALUE_NONE;
    stats->first = record;
    stats->last = record;
    stats->min = record.value;
    stats->max = record.value;
    stats->integer_sum = ts_counter_is_integer(record.value) ? ts_counter_integer(record.value) : 0;
    stats->real_sum = 0;
    if (record.value.type == TS_VALUE_DOUBLE)
        stats->real_sum += ts_counter_real(record.value);
}

void ts_counter_stats_add(ts_counter_stats *stats, ts_counter_record record);

/* The same for the usual record: the latest, and an integer of the type of those before. Otherwise
 * it does nothing, and gives false. */
static TS_ALWAYS_INLINE bool ts_counter_stats_add_usual(ts_counter_stats *stats,
                                                        ts_counter_record record) {
    uint64_t type = record.value.type;
    if (!ts_counter_is_integer(record.value) || type != stats->min.type ||
        type != stats->max.type || record.time <= stats->last.time)
        return false;
    /* With its sign bit flipped, a signed number compares as an unsigned one. */
    uint64_t sign = (uint64_t)(type == TS_VALUE_SIGNED) << 63, flipped = record.value.bits ^ sign;
    stats->count++;
    stats->numbers++;
    stats->last = record;
    stats->min.bits = TS_MIN(stats->min.bits ^ sign, flipped) ^ sign;
    stats->max.bits = TS_MAX(stats->max.bits ^ sign, flipped) ^ sign;
    stats->integer_sum += (ts_int128)flipped - sign;
    return true;
}

void ts_counter_stats_merge(ts_counter_stats *stats, const ts_counter_stats *other);

ts_counter_change ts_counter_change_between(const ts_counter_record *from,
                                            const ts_counter_record *to);

#endif
