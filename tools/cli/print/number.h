/* Writing numbers: exactly for programs, and with units for people. */
#ifndef CLI_NUMBER_H
#define CLI_NUMBER_H

#include "engine/base/text/decimal.h"
#include "tools/cli/print/sink.h"

#include <endian.h>

__extension__ typedef __int128 int128;
__extension__ typedef unsigned __int128 uint128;

static inline int128 int128_of(tseek_int128 value) {
    return (int128)((uint128)value.high << 64 | value.low);
}

void put_integer(sink *out, int128 value);
/* Reads back as the same double, and never as an integer. Not finite: nan, inf or -inf. */
void put_double(sink *out, double value);

/* Six digits, but an exponent only for the very large and very small. */
void put_rounded(sink *out, double value);

void put_duration(sink *out, int128 ns); /* 16.667ms */
void put_seconds(sink *out, int128 ns);  /* 1.500000000s, which --at reads back exactly */
void put_size(sink *out, double bytes);  /* 1.9 GiB */

enum { NUMBER_ROOM = 32 }; /* what each of the writers below may touch */

static inline char *write_digits(char *at, uint64_t digits, unsigned skipped) {
    uint64_t word = htole64((digits | 0x3030303030303030) >> 8 * skipped);
    memcpy(at, &word, 8);
    return at + 8 - skipped;
}

static inline char *write_leading_digits(char *at, uint64_t value) {
    uint64_t digits = ts_eight_digits(value);
    return write_digits(at, digits, (unsigned)__builtin_ctzll(digits | 1ULL << 56) / 8);
}

/* Gives the end of the number. */
static inline char *write_int64(char *at, int64_t value) {
    const uint64_t group = 100000000;
    uint64_t size = (uint64_t)value;
    if (size < 10) {
        *at = (char)('0' + size);
        return at + 1;
    }
    if (value < 0) {
        *at++ = '-';
        size = -size;
    }
    if (size < group)
        return write_leading_digits(at, size);
    if (size < group * group) {
        at = write_leading_digits(at, size / group);
    } else {
        at = write_leading_digits(at, size / group / group);
        at = write_digits(at, ts_eight_digits(size / group % group), 0);
    }
    return write_digits(at, ts_eight_digits(size % group), 0);
}

enum { DOUBLE_ROOM = TS_DOUBLE_TEXT_SIZE + sizeof ".0" };
char *write_double(char *at, double value); /* as put_double(), within DOUBLE_ROOM */

/* As put_duration(). */
static inline char *write_duration(char *at, int64_t ns) {
    uint64_t size = (uint64_t)ns;
    if (ns < 0) {
        *at++ = '-';
        size = -size;
    }
    if (size < 1000)
        return mempcpy(write_leading_digits(at, size), "ns", 2);
    uint64_t thousandths = size;
    const char *unit = "us";
    if (size >= 999999500) {
        thousandths = (size + 500000) / 1000000;
        unit = "s";
    } else if (size >= 1000000) {
        thousandths = (size + 500) / 1000;
        unit = "ms";
    }
    at = write_int64(at, (int64_t)(thousandths / 1000));
    *at++ = '.';
    at = write_digits(at, ts_eight_digits(thousandths % 1000), 5);
    at[0] = unit[0];
    at[1] = unit[1];
    return at + 1 + (unit[1] != '\0');
}

/* As put_seconds(). */
static inline char *write_seconds(char *at, int64_t ns) {
    uint64_t size = (uint64_t)ns;
    if (ns < 0) {
        *at++ = '-';
        size = -size;
    }
    at = write_int64(at, (int64_t)(size / 1000000000));
    *at++ = '.';
    *at++ = (char)('0' + size / 100000000 % 10);
    at = write_digits(at, ts_eight_digits(size % 100000000), 0);
    *at = 's';
    return at + 1;
}

/* With the unit that a column's TSEEK_COLUMN_* traits call for. */
static inline char *write_readable_int64(char *at, int64_t value, uint32_t traits, bool absolute) {
    if (traits & TSEEK_COLUMN_DURATION)
        return write_duration(at, value);
    if (!(traits & TSEEK_COLUMN_TIME))
        return write_int64(at, value);
    *at = '@';
    return write_seconds(at + absolute, value);
}

#endif
