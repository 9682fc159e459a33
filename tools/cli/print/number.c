/* Spells integers, times and sizes. */
#include "tools/cli/print/number.h"

#include <math.h>

enum { NS_PER_SECOND = 1000000000 };

/* Writes the sign, if any, and gives the magnitude. */
static uint128 put_sign(sink *out, int128 value) {
    if (value >= 0)
        return (uint128)value;
    put_byte(out, '-');
    return -(uint128)value;
}

static void put_digits(sink *out, uint128 value, size_t at_least) {
    char digits[40];
    size_t first = sizeof digits;
    for (; value || sizeof digits - first < at_least; value /= 10)
        digits[--first] = (char)('0' + value % 10);
    put_bytes(out, digits + first, sizeof digits - first);
}

/* False, with nothing written, if the value needs more than 64 bits. */
static inline bool put_narrow(sink *out, int128 value, char *write(char *, int64_t)) {
    if (value < INT64_MIN || value > INT64_MAX)
        return false;
    char *at = sink_reserve(out, NUMBER_ROOM);
    if (at)
        sink_commit(out, write(at, (int64_t)value));
    return true;
}

void put_integer(sink *out, int128 value) {
    if (!put_narrow(out, value, write_int64))
        put_digits(out, put_sign(out, value), 1);
}

/* Most counters are such. The sign of -0 would be lost. */
static bool is_small_integer(double value) {
    return fabs(value) < 1e15 && value == (double)(int64_t)value && (value != 0 || !signbit(value));
}

char *write_double(char *at, double value) {
    char *end;
    bool looks_whole = is_small_integer(value);
    if (looks_whole) {
        end = write_int64(at, (int64_t)value);
    } else {
        end = at + ts_format_double(value, at);
        looks_whole = (value == 0 || fabs(value) >= 1e15) && isfinite(value) && !strpbrk(at, ".e");
    }
    return looks_whole ? mempcpy(end, ".0", 2) : end;
}

void put_double(sink *out, double value) {
    char *at = sink_reserve(out, DOUBLE_ROOM);
    if (at)
        sink_commit(out, write_double(at, value));
}

void put_rounded(sink *out, double value) {
    char *at = sink_reserve(out, TS_DOUBLE_TEXT_SIZE);
    if (at && (is_small_integer(value) || (fabs(value) >= 1e5 && fabs(value) < 1e15)))
        sink_commit(out, write_int64(at, llrint(value)));
    else if (at)
        sink_commit(out, at + ts_format_rounded(value, 6, at));
}

static void put_wide_seconds(sink *out, uint128 value, uint32_t scale, size_t decimals) {
    put_integer(out, (int128)(value / scale));
    put_byte(out, '.');
    put_digits(out, value % scale, decimals);
    put_byte(out, 's');
}

void put_duration(sink *out, int128 ns) {
    if (!put_narrow(out, ns, write_duration))
        put_wide_seconds(out, (put_sign(out, ns) + 500000) / 1000000, 1000, 3);
}

void put_seconds(sink *out, int128 ns) {
    if (!put_narrow(out, ns, write_seconds))
        put_wide_seconds(out, put_sign(out, ns), NS_PER_SECOND, 9);
}

void put_size(sink *out, double bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    for (; unit < 4 && bytes >= 1024; unit++)
        bytes /= 1024;
    put_printf(out, "%.*f %s", unit > 0, bytes, units[unit]);
}
