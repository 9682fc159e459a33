/* Reads a date, a time of day and a zone, as logs write them: with a T or a space between the first
 * two, a point or a comma before the decimals, and Z, UTC, +01, +0100 or +01:00 as the zone. */
#include "engine/planner/iso_time.h"

#include "engine/base/text.h"

#include <time.h>

static bool take_one_of(const char **text, const char *choices) {
    bool found = **text && strchr(choices, **text);
    *text += found;
    return found;
}

static bool take_digits(const char **text, int count, int most, int *number) {
    *number = 0;
    for (int i = 0; i < count; i++, ++*text) {
        if (!ts_is_digit(**text))
            return false;
        *number = *number * 10 + (**text - '0');
    }
    return *number <= most;
}

bool ts_looks_like_iso_time(const char *text) {
    int year;
    return take_digits(&text, 4, 9999, &year) && *text == '-';
}

static bool is_leap_year(int year) {
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

/* timegm() would do, but it takes a lock and accepts the 31st of February. */
static bool take_date(const char **text, int64_t *days_since_1970) {
    static const int days_before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    enum { DAYS_FROM_YEAR_1_TO_1970 = 719162 };
    int year, month, day;
    if (!take_digits(text, 4, 9999, &year) || !take_one_of(text, "-") ||
        !take_digits(text, 2, 12, &month) || !take_one_of(text, "-") ||
        !take_digits(text, 2, 31, &day) || !month || !day)
        return false;
    bool leap = is_leap_year(year);
    int64_t years = year - 1, leap_days = years / 4 - years / 100 + years / 400;
    *days_since_1970 = years * 365 + leap_days - DAYS_FROM_YEAR_1_TO_1970 + days_before[month - 1] +
                       (leap && month > 2) + day - 1;
    return day <= days_before[month] - days_before[month - 1] + (leap && month == 2);
}

/* To the nearest nanosecond, halves up. */
static bool take_decimals(const char **text, int64_t *ns) {
    if (!ts_is_digit(**text))
        return false;
    for (int64_t worth = TS_NS_PER_SECOND; ts_is_digit(**text); ++*text) {
        int digit = **text - '0';
        *ns += worth == 1 ? digit >= 5 : digit * (worth / 10);
        worth /= 10;
    }
    return true;
}

/* A leap second counts as the first of the next minute, as it does in POSIX. */
static bool take_time_of_day(const char **text, int64_t *ns) {
    int hour, minute, second = 0;
    if (!take_digits(text, 2, 23, &hour) || !take_one_of(text, ":") ||
        !take_digits(text, 2, 59, &minute))
        return false;
    bool has_seconds = take_one_of(text, ":");
    if (has_seconds && !take_digits(text, 2, 60, &second))
        return false;
    *ns = (hour * 3600 + minute * 60 + second) * TS_NS_PER_SECOND;
    return !has_seconds || !take_one_of(text, ".,") || take_decimals(text, ns);
}

static bool take_zone(const char **text, int64_t *ns_ahead_of_utc) {
    *ns_ahead_of_utc = 0;
    if (strncmp(*text, "UTC", 3) == 0) {
        *text += 3;
        return true;
    }
    if (take_one_of(text, "Zz"))
        return true;
    int sign = **text == '-' ? -1 : 1, hours, minutes = 0;
    if (!take_one_of(text, "+-") || !take_digits(text, 2, 23, &hours))
        return false;
    if ((take_one_of(text, ":") || ts_is_digit(**text)) && !take_digits(text, 2, 59, &minutes))
        return false;
    *ns_ahead_of_utc = (hours * 3600 + minutes * 60) * TS_NS_PER_SECOND * sign;
    return true;
}

tseek_status ts_parse_iso_time(const char *text, int64_t *ns, tseek_error *error) {
    const char *rest = text;
    int64_t days, time_of_day, zone;
    bool is_sound = take_date(&rest, &days) && take_one_of(&rest, "Tt ") &&
                    take_time_of_day(&rest, &time_of_day);
    rest += strspn(rest, " \t");
    if (is_sound && !*rest)
        return ts_fail(error, TSEEK_E_USAGE,
                       "the time \"%s\" needs a zone, such as Z for UTC or +01:00", text);
    if (!is_sound || !take_zone(&rest, &zone) || rest[strspn(rest, " \t")])
        return ts_fail(error, TSEEK_E_USAGE,
                       "\"%s\" is not a date and time such as 2026-03-01T12:00:00.25Z", text);
    ts_int128 since_1970 = (ts_int128)days * 86400 * TS_NS_PER_SECOND + time_of_day - zone;
    if (since_1970 < INT64_MIN || since_1970 > INT64_MAX)
        return ts_fail(error, TSEEK_E_USAGE, "the time \"%s\" does not fit 64 bits of nanoseconds",
                       text);
    *ns = (int64_t)since_1970;
    return TSEEK_OK;
}

void ts_put_iso_time(ts_buffer *out, ts_int128 ns) {
    int decimals = (int)((ns % TS_NS_PER_SECOND + TS_NS_PER_SECOND) % TS_NS_PER_SECOND);
    time_t seconds = (time_t)((ns - decimals) / TS_NS_PER_SECOND);
    struct tm utc = {0};
    gmtime_r(&seconds, &utc);
    ts_put_format(out, "%04d-%02d-%02dT%02d:%02d:%02d.%09dZ", utc.tm_year + 1900, utc.tm_mon + 1,
                  utc.tm_mday, utc.tm_hour, utc.tm_min, utc.tm_sec, decimals);
}
