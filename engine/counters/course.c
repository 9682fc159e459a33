#include "engine/counters/course.h"

/* A long double holds every double and every integer of 64 bits. */
static long double exactly(ts_number number) {
    return number.type == TS_INTEGER ? (long double)number.integer : number.real;
}

static bool is_below(ts_level a, ts_level b) {
    if (a.type == TS_VALUE_DOUBLE && b.type == TS_VALUE_DOUBLE)
        return ts_level_real(a) < ts_level_real(b);
    return exactly(ts_level_number(a)) < exactly(ts_level_number(b));
}

static bool is_before(const ts_point *a, const ts_point *b) {
    return a->time < b->time || (a->time == b->time && a->place < b->place);
}

static void extend(ts_course *course, const ts_point *first, const ts_point *last, uint64_t count) {
    if (!course->count || is_before(first, &course->first))
        course->first = *first;
    if (!course->count || !is_before(last, &course->last))
        course->last = *last;
    course->count += count;
}

static void widen(ts_course *course, ts_level least, ts_level most, uint64_t numbers) {
    if (!course->numbers || is_below(least, course->least))
        course->least = least;
    if (!course->numbers || is_below(course->most, most))
        course->most = most;
    course->numbers += numbers;
}

void ts_course_add(ts_course *course, ts_point point) {
    extend(course, &point, &point, 1);
    ts_level level = point.level;
    if (level.type == TS_VALUE_NONE)
        return;
    widen(course, level, level, 1);
    if (level.type == TS_VALUE_DOUBLE)
        course->real_sum += ts_level_real(level);
    else if (level.type == TS_VALUE_SIGNED)
        course->integer_sum += (int64_t)level.bits;
    else
        course->integer_sum += level.bits;
}

void ts_course_join(ts_course *course, const ts_course *other) {
    if (other->count)
        extend(course, &other->first, &other->last, other->count);
    if (other->numbers)
        widen(course, other->least, other->most, other->numbers);
    course->integer_sum += other->integer_sum;
    course->real_sum += other->real_sum;
}

double ts_course_mean(const ts_course *course) {
    long double sum = (long double)course->integer_sum + course->real_sum;
    return course->numbers ? (double)(sum / course->numbers) : NAN;
}

static ts_number add(ts_number a, int sign, ts_number b) {
    if (a.type == TS_INTEGER && b.type == TS_INTEGER) {
        ts_int128 sum = a.integer + sign * b.integer;
        return (ts_number){TS_INTEGER, sum, (double)sum};
    }
    double sum = (double)(exactly(a) + sign * exactly(b));
    bool defined = a.type != TS_NO_NUMBER && b.type != TS_NO_NUMBER && !isnan(sum);
    return (ts_number){defined ? TS_REAL : TS_NO_NUMBER, 0, sum};
}

ts_change ts_change_between(const ts_point *from, const ts_point *to) {
    ts_change change = {add(ts_level_number(to->level), -1, ts_level_number(from->level)), NAN};
    if (change.delta.type != TS_NO_NUMBER && to->time > from->time)
        change.rate = (double)(exactly(change.delta) * 1e9L / (to->time - from->time));
    return change;
}

void ts_change_add(ts_change *sum, const ts_change *more) {
    if (more->delta.type != TS_NO_NUMBER)
        sum->delta =
            sum->delta.type == TS_NO_NUMBER ? more->delta : add(sum->delta, 1, more->delta);
    if (!isnan(more->rate))
        sum->rate = isnan(sum->rate) ? more->rate : sum->rate + more->rate;
}
