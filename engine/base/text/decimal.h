/* Numbers as decimal text. */
#ifndef TS_DECIMAL_H
#define TS_DECIMAL_H

#include <stddef.h>
#include <stdint.h>

enum { TS_DOUBLE_TEXT_SIZE = 32 };

/* The digits of a value below 10^8, one to a byte with the first lowest. Each step splits every
 * lane of the word in two, dividing by a multiplication. */
static inline uint64_t ts_eight_digits(uint64_t value) {
    uint64_t fours = value / 10000 | value % 10000 << 32;
    uint64_t high = (fours * 10486 >> 20) & 0x0000007f0000007f;
    uint64_t twos = high | (fours - high * 100) << 16;
    high = (twos * 103 >> 10) & 0x000f000f000f000f;
    return high | (twos - high * 10) << 8;
}

/* Both write a string in the manner of %g, whatever the locale, and give its length. What is not
 * finite becomes nan, inf or -inf. */

/* With the fewest digits from 15 to 17 that read back as the same double. */
size_t ts_format_double(double value, char text[static TS_DOUBLE_TEXT_SIZE]);
/* Rounded to so many digits, from 1 to 17. */
size_t ts_format_rounded(double value, int digits, char text[static TS_DOUBLE_TEXT_SIZE]);

#endif
