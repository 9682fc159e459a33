/* The course of a counter over some of its records. Courses can be joined in any order. */
#ifndef TS_COURSE_H
#define TS_COURSE_H

#include "engine/answers/number.h"

#include <math.h>

/* An event's `value` and the TS_VALUE_* that says how to read it. NaN is TS_VALUE_NONE. */
typedef struct {
    uint64_t bits, type;
} ts_level;

typedef struct {
    int64_t time;
    uint64_t place;
    ts_level level;
} ts_point;

/* A zeroed one is empty. */
typedef struct {
    uint64_t count, numbers; /* of records, and of those that hold a number */
    ts_point first, last;
    ts_level least, most;
    ts_int128 integer_sum;
    long double real_sum;
} ts_course;

/* From one point to another, or the sum of several such. */
typedef struct {
    ts_number delta;
    double rate; /* per second; NaN if there is none */
} ts_change;

static inline double ts_level_real(ts_level level) {
    double real;
    memcpy(&real, &level.bits, sizeof real);
    return real;
}

static inline ts_point ts_point_of(int64_t time, uint64_t place, uint64_t value, uint8_t traits) {
    ts_level level = {value, traits & TS_VALUE_MASK};
    if (level.type == TS_VALUE_OTHER ||
        (level.type == TS_VALUE_DOUBLE && isnan(ts_level_real(level))))
        level.type = TS_VALUE_NONE;
    return (ts_point){time, place, level};
}

static inline ts_number ts_level_number(ts_level level) {
    return ts_number_of(&(ts_event){.value = level.bits, .traits = (uint8_t)level.type});
}

/* For two numbers of different types. */
bool ts_level_is_below_other(ts_level a, ts_level b);

static TS_ALWAYS_INLINE bool ts_level_is_below(ts_level a, ts_level b) {
    if (TS_UNLIKELY(a.type != b.type))
        return ts_level_is_below_other(a, b);
    return a.type == TS_VALUE_SIGNED     ? (int64_t)a.bits < (int64_t)b.bits
           : a.type == TS_VALUE_UNSIGNED ? a.bits < b.bits
                                         : ts_level_real(a) < ts_level_real(b);
}

static TS_ALWAYS_INLINE bool ts_point_is_before(const ts_point *a, const ts_point *b) {
    return a->time < b->time || (a->time == b->time && a->place < b->place);
}

static TS_ALWAYS_INLINE void ts_course_extend(ts_course *course, const ts_point *first,
                                              const ts_point *last, uint64_t count) {
    if (!course->count || ts_point_is_before(first, &course->first))
        course->first = *first;
    if (!course->count || !ts_point_is_before(last, &course->last))
        course->last = *last;
    course->count += count;
}

static TS_ALWAYS_INLINE void ts_course_widen(ts_course *course, ts_level least, ts_level most,
                                             uint64_t numbers) {
    if (!course->numbers || ts_level_is_below(least, course->least))
        course->least = least;
    if (!course->numbers || ts_level_is_below(course->most, most))
        course->most = most;
    course->numbers += numbers;
}

static TS_ALWAYS_INLINE void ts_course_add(ts_course *course, ts_point point) {
    ts_course_extend(course, &point, &point, 1);
    ts_level level = point.level;
    if (level.type == TS_VALUE_NONE)
        return;
    ts_course_widen(course, level, level, 1);
    if (level.type == TS_VALUE_DOUBLE)
        course->real_sum += ts_level_real(level);
    else if (level.type == TS_VALUE_SIGNED)
        course->integer_sum += (int64_t)level.bits;
    else
        course->integer_sum += level.bits;
}

void ts_course_join(ts_course *course, const ts_course *other);
double ts_course_mean(const ts_course *course); /* NaN if there is none */

ts_change ts_change_between(const ts_point *from, const ts_point *to);
/* What is undefined in either counts as 0, unless it is in both. */
void ts_change_add(ts_change *sum, const ts_change *more);

#endif
