/* Spells doubles exactly as printf() does, but many times faster.
 *
 * A double is m * 2^e. Times the power of ten that gives it 17 digits before the point, it is a
 * fraction whose two parts fit 128 bits, for any size from 1e-11 to 1e43. One division then gives
 * those digits and an exact remainder. They tell how to round to fewer digits, and whether the
 * rounded number is nearer to this double than to its neighbours, so that it reads back. The rare
 * sizes outside that range are left to the C library. */
#include "engine/base/text/decimal.h"

#include <endian.h>
#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__extension__ typedef unsigned __int128 uint128;

enum { MOST_DIGITS = DBL_DECIMAL_DIG, MOST_FIVES = 27, FRACTION_BITS = DBL_MANT_DIG - 1 };

static const uint64_t powers_of_five[MOST_FIVES + 1] = {1,
                                                        5,
                                                        25,
                                                        125,
                                                        625,
                                                        3125,
                                                        15625,
                                                        78125,
                                                        390625,
                                                        1953125,
                                                        9765625,
                                                        48828125,
                                                        244140625,
                                                        1220703125,
                                                        6103515625,
                                                        30517578125,
                                                        152587890625,
                                                        762939453125,
                                                        3814697265625,
                                                        19073486328125,
                                                        95367431640625,
                                                        476837158203125,
                                                        2384185791015625,
                                                        11920928955078125,
                                                        59604644775390625,
                                                        298023223876953125,
                                                        1490116119384765625,
                                                        7450580596923828125};

static uint64_t power_of_ten(int exponent) {
    return powers_of_five[exponent] << exponent;
}

/* The size of a double is (digits + remainder / divisor) * 10^(exponent - 16). */
typedef struct {
    uint64_t mantissa, digits;
    uint128 remainder, divisor;
    uint128 spacing; /* from this double to the next, in the remainder's unit */
    int exponent;
} scaled;

static bool scale_by(scaled *number, int twos) {
    int fives = MOST_DIGITS - 1 - number->exponent;
    if (abs(fives) > MOST_FIVES)
        return false;
    twos += fives;
    number->spacing = (uint128)powers_of_five[fives > 0 ? fives : 0] << (twos > 0 ? twos : 0);
    number->divisor = (uint128)powers_of_five[fives < 0 ? -fives : 0] << (twos < 0 ? -twos : 0);
    uint128 whole = number->spacing * number->mantissa;
    number->digits =
        (uint64_t)(fives >= 0 ? whole >> (twos < 0 ? -twos : 0) : whole / number->divisor);
    number->remainder = whole - number->digits * number->divisor;
    return true;
}

/* False for zero, for what is not finite, and for the sizes that are out of range. */
static bool scale(double value, scaled *number) {
    uint64_t bits, leading_one = 1ULL << FRACTION_BITS;
    memcpy(&bits, &value, sizeof bits);
    int binary_exponent = (int)(bits >> FRACTION_BITS & 0x7ff) - (DBL_MAX_EXP - 1);
    number->mantissa = (bits & (leading_one - 1)) | leading_one;
    /* This is log10(2) times the exponent, rounded down, which may be one too few. */
    number->exponent = binary_exponent * 78913 >> 18;
    if (!scale_by(number, binary_exponent - FRACTION_BITS))
        return false;
    if (number->digits < power_of_ten(MOST_DIGITS))
        return true;
    number->exponent++;
    return scale_by(number, binary_exponent - FRACTION_BITS);
}

/* The nearest multiple of `step`, and the even one of two that are equally near. */
static inline uint64_t round_to(const scaled *number, uint64_t step) {
    uint64_t steps = number->digits / step;
    uint128 twice_rest = 2 * (number->digits % step * number->divisor + number->remainder);
    uint128 whole_step = step * number->divisor;
    return (steps + (twice_rest + (steps & 1) > whole_step)) * step;
}

static bool reads_back(const scaled *number, uint64_t rounded) {
    bool is_above = rounded > number->digits;
    uint128 error = is_above ? (rounded - number->digits) * number->divisor - number->remainder
                             : (number->digits - rounded) * number->divisor + number->remainder;
    /* Below a power of two, doubles lie twice as close. A tie goes to the even mantissa. */
    bool is_closer = !is_above && number->mantissa == 1ULL << FRACTION_BITS;
    return (is_closer ? 4 : 2) * error + (number->mantissa & 1) <= number->spacing;
}

static void write_eight(char *at, uint64_t value) {
    uint64_t word = htole64(ts_eight_digits(value) | 0x3030303030303030);
    memcpy(at, &word, sizeof word);
}

/* `digits` has 17 digits, or 18 if rounding has carried. */
static size_t write_as_g(char *text, bool is_negative, uint64_t digits, int exponent,
                         int precision) {
    if (digits == power_of_ten(MOST_DIGITS)) {
        digits /= 10;
        exponent++;
    }
    char first[MOST_DIGITS], *at = text;
    first[0] = (char)('0' + digits / power_of_ten(16));
    write_eight(first + 1, digits / power_of_ten(8) % power_of_ten(8));
    write_eight(first + 9, digits % power_of_ten(8));
    int count = precision;
    while (first[count - 1] == '0')
        count--;
    bool has_exponent = exponent < -4 || exponent >= precision;
    int before_point = has_exponent ? 1 : exponent + 1;
    if (is_negative)
        *at++ = '-';
    if (before_point <= 0) {
        at = mempcpy(at, "0.000", (size_t)(2 - before_point));
        at = mempcpy(at, first, (size_t)count);
    } else {
        at = mempcpy(at, first, (size_t)before_point);
        if (count > before_point) {
            *at++ = '.';
            at = mempcpy(at, first + before_point, (size_t)(count - before_point));
        }
    }
    if (has_exponent) {
        at = mempcpy(at, exponent < 0 ? "e-" : "e+", 2);
        *at++ = (char)('0' + abs(exponent) / 10);
        *at++ = (char)('0' + abs(exponent) % 10);
    }
    *at = '\0';
    return (size_t)(at - text);
}

static size_t format_by_library(double value, int fewest, int most, char *text) {
    if (value == 0)
        return (size_t)(stpcpy(text, signbit(value) ? "-0" : "0") - text);
    /* The "C" locale is built in, so asking for it allocates nothing. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), before = uselocale(plain);
    for (int digits = fewest; digits <= most; digits++) {
        snprintf(text, TS_DOUBLE_TEXT_SIZE, "%.*g", digits, isnan(value) ? NAN : value);
        if (digits == most || strtod(text, NULL) == value)
            break;
    }
    uselocale(before);
    freelocale(plain);
    return strlen(text);
}

size_t ts_format_double(double value, char text[static TS_DOUBLE_TEXT_SIZE]) {
    scaled number;
    if (!scale(value, &number))
        return format_by_library(value, DBL_DIG, MOST_DIGITS, text);
    int precision = DBL_DIG;
    uint64_t rounded = round_to(&number, 100);
    if (!reads_back(&number, rounded)) {
        precision++;
        rounded = round_to(&number, 10);
    }
    if (!reads_back(&number, rounded)) {
        precision++;
        rounded = round_to(&number, 1);
    }
    return write_as_g(text, value < 0, rounded, number.exponent, precision);
}

size_t ts_format_rounded(double value, int digits, char text[static TS_DOUBLE_TEXT_SIZE]) {
    scaled number;
    if (!scale(value, &number))
        return format_by_library(value, digits, digits, text);
    uint64_t rounded = round_to(&number, power_of_ten(MOST_DIGITS - digits));
    return write_as_g(text, value < 0, rounded, number.exponent, digits);
}
