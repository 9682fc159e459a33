/* The course of a counter over some of its records. Courses can be joined in any order. */
#ifndef TS_COURSE_H
#define TS_COURSE_H

#include "engine/base/events/number.h"

#include <math.h>
#include <string.h>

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

void ts_course_add(ts_course *course, ts_point point);

/* The same for the usual record: the latest, and an integer of the type of those before. Otherwise
 * it does nothing, and gives false. */
static TS_ALWAYS_INLINE bool ts_course_add_usual(ts_course *course, int64_t time, uint64_t place,
                                                 uint64_t bits, uint64_t type) {
    if (type - TS_VALUE_SIGNED > 1 || type != course->least.type || type != course->most.type ||
        time <= course->last.time)
        return false;
    uint64_t sign = (uint64_t)(type == TS_VALUE_SIGNED) << 63, order = bits ^ sign;
    course->count++;
    course->numbers++;
    course->last = (ts_point){time, place, {bits, type}};
    course->least.bits = TS_MIN(course->least.bits ^ sign, order) ^ sign;
    course->most.bits = TS_MAX(course->most.bits ^ sign, order) ^ sign;
    course->integer_sum += (ts_int128)order - sign;
    return true;
}

void ts_course_join(ts_course *course, const ts_course *other);
double ts_course_mean(const ts_course *course); /* NaN if there is none */

ts_change ts_change_between(const ts_point *from, const ts_point *to);
/* What is undefined in either counts as 0, unless it is in both. */
void ts_change_add(ts_change *sum, const ts_change *more);

#endif
