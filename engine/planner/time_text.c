/* tseek_parse_time(). All arithmetic is on the digits, so no time passes through a double. */
#include "engine/base/error.h"

#include "engine/base/text.h"
#include "engine/planner/iso_time.h"

#include <string.h>

#define UNITS "ns, us, ms, s, m and h"

enum { MOST_FRACTION_DIGITS = 18 };

typedef struct {
    ts_int128 whole;
    int64_t fraction, scale;
} decimal;

static const struct {
    const char *spelling;
    int64_t ns;
} units[] = {
    {"ns", 1},
    {"us", 1000},
    {"\xc2\xb5s", 1000},
    {"\xce\xbcs", 1000},
    {"ms", 1000000},
    {"min", 60 * TS_NS_PER_SECOND},
    {"s", TS_NS_PER_SECOND},
    {"m", 60 * TS_NS_PER_SECOND},
    {"h", 3600 * TS_NS_PER_SECOND},
};

static void skip_blanks(const char **text) {
    while (**text == ' ' || **text == '\t')
        ++*text;
}

static bool take_word(const char **text, const char *word) {
    bool found = strncmp(*text, word, strlen(word)) == 0;
    if (found) {
        *text += strlen(word);
        skip_blanks(text);
    }
    return found;
}

static bool take_decimal(const char **text, decimal *number) {
    const char *at = *text;
    *number = (decimal){.scale = 1};
    bool any = ts_is_digit(*at) || (*at == '.' && ts_is_digit(at[1]));
    /* A list of moments has millions of times, and 64 bits are quicker for the first digits. */
    uint64_t leading = 0;
    for (; ts_is_digit(*at) && leading < UINT64_MAX / 10; at++)
        leading = leading * 10 + (uint64_t)(*at - '0');
    number->whole = leading;
    /* Capped where it is too large in any unit, so that nothing later overflows. */
    for (; ts_is_digit(*at); at++)
        number->whole = TS_MIN(number->whole * 10 + (*at - '0'), (ts_int128)UINT64_MAX);
    if (*at == '.')
        for (int digits = 0; ts_is_digit(*++at); digits++)
            if (digits < MOST_FRACTION_DIGITS) {
                number->fraction = number->fraction * 10 + (*at - '0');
                number->scale *= 10;
            }
    *text = at;
    skip_blanks(text);
    return any;
}

/* To the nearest nanosecond, halves up. */
static ts_int128 in_unit(decimal number, int64_t unit) {
    if (!number.fraction)
        return number.whole * unit;
    return number.whole * unit +
           ((ts_int128)number.fraction * unit + number.scale / 2) / number.scale;
}

/* MM:SS or HH:MM:SS, with a fraction on the seconds alone. */
static bool take_clock(const char **text, ts_int128 *ns) {
    ts_int128 minutes = 0;
    for (int part = 0; part < 3; part++) {
        decimal number;
        if (!take_decimal(text, &number) || (part && number.whole >= 60))
            return false;
        if (!take_word(text, ":")) {
            *ns = minutes * 60 * TS_NS_PER_SECOND + in_unit(number, TS_NS_PER_SECOND);
            return true;
        }
        if (number.scale > 1)
            return false;
        minutes = minutes * 60 + number.whole;
    }
    return false;
}

typedef enum { SOUND, NO_UNIT, GARBLED } outcome;

/* Terms such as 1m30s, each with a smaller unit than the one before. */
static outcome take_terms(const char **text, bool bare_is_ns, ts_int128 *ns) {
    for (int64_t larger = INT64_MAX; **text || larger == INT64_MAX;) {
        decimal number;
        if (!take_decimal(text, &number))
            return GARBLED;
        size_t unit = 0;
        while (unit < TS_COUNT_OF(units) && !take_word(text, units[unit].spelling))
            unit++;
        if (unit == TS_COUNT_OF(units)) {
            if (**text)
                return GARBLED;
            *ns += in_unit(number, 1);
            bool zero = !number.whole && !number.fraction;
            return larger == INT64_MAX && (zero || (bare_is_ns && number.scale == 1)) ? SOUND
                                                                                      : NO_UNIT;
        }
        if (units[unit].ns >= larger)
            return GARBLED;
        larger = units[unit].ns;
        *ns += in_unit(number, larger);
    }
    return SOUND;
}

static tseek_status parse(const char *given, tseek_time *time, tseek_error *error) {
    const char *text = given;
    skip_blanks(&text);
    if (ts_looks_like_iso_time(text)) {
        TS_TRY(ts_parse_iso_time(text, &time->ns, error));
        time->anchor = TSEEK_ON_WALL_CLOCK;
        return TSEEK_OK;
    }
    if (strchr(given, ','))
        return ts_fail(error, TSEEK_E_USAGE,
                       "the time \"%s\" has a comma; write decimals with a point, as in 1.5s",
                       given);
    tseek_anchor anchor = take_word(&text, "@")     ? TSEEK_ON_CLOCK
                          : take_word(&text, "end") ? TSEEK_FROM_END
                                                    : TSEEK_FROM_START;
    bool just_end = anchor == TSEEK_FROM_END && !*text;
    bool negative = take_word(&text, "-"), has_sign = negative || take_word(&text, "+");
    ts_int128 ns = 0;
    outcome read = just_end ? SOUND : GARBLED;
    if (anchor != TSEEK_FROM_END || has_sign)
        read = !strchr(text, ':')                 ? take_terms(&text, anchor == TSEEK_ON_CLOCK, &ns)
               : take_clock(&text, &ns) && !*text ? SOUND
                                                  : GARBLED;
    if (read == NO_UNIT)
        return ts_fail(error, TSEEK_E_USAGE, "the time \"%s\" needs a unit; the units are " UNITS,
                       given);
    if (read == GARBLED)
        return ts_fail(
            error, TSEEK_E_USAGE,
            "\"%s\" is not a time such as 1.5s, 1m30s, 00:01:30.5, end-2s, @NANOSECONDS or "
            "2026-03-01T12:00:00Z; "
            "the units are " UNITS,
            given);
    if (ns > INT64_MAX)
        return ts_fail(error, TSEEK_E_USAGE, "the time \"%s\" does not fit 64 bits of nanoseconds",
                       given);
    *time = (tseek_time){(int64_t)(negative ? -ns : ns), anchor};
    return TSEEK_OK;
}

tseek_status tseek_parse_time(const char *text, tseek_time *time, tseek_error **error) {
    tseek_error cause;
    return ts_error_export(parse(text ? text : "", time, &cause), &cause, error);
}
