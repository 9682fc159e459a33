/* Finds and compares the values of args. Ids of 64 bits and more are common in them, so no number
 * is ever turned into a double to be compared. */
#include "engine/base/events/arg_value.h"

#include "engine/base/hash.h"
#include "engine/base/text/json.h"

#include <float.h>

/* An order word has the exponent above the first digits. */
enum { ORDER_DIGITS = 15, ORDER_DIGIT_BITS = 50, MOST_ORDERED_EXPONENT = 1000 };
enum { MOST_EXPONENT_DIGITS = 9, MOST_INTEGER_DIGITS = 20 };

/* NOLINTNEXTLINE(misc-no-recursion): each call enters an object, and passes a dot of the key */
tseek_text ts_arg_find(tseek_text args, tseek_text key) {
    tseek_text found = ts_json_member(args, key);
    for (size_t dot = 0; !found.bytes && dot < key.size; dot++) {
        if (key.bytes[dot] != '.')
            continue;
        tseek_text inner = ts_json_member(args, (tseek_text){key.bytes, dot});
        if (ts_json_type_of(inner) == TS_JSON_OBJECT)
            found = ts_arg_find(inner, ts_text_after(key, dot + 1));
    }
    return found;
}

static bool take_either(tseek_text *text, char one, char other) {
    bool found = text->size && (text->bytes[0] == one || text->bytes[0] == other);
    *text = ts_text_after(*text, found);
    return found;
}

static int take_sign(tseek_text *text) {
    int sign = text->size && text->bytes[0] == '-' ? -1 : 1;
    take_either(text, '-', '+');
    return sign;
}

static size_t take_digits(tseek_text *text) {
    size_t count = 0;
    while (count < text->size && ts_is_digit(text->bytes[count]))
        count++;
    *text = ts_text_after(*text, count);
    return count;
}

static bool take_exponent(tseek_text *text, int64_t *exponent) {
    *exponent = 0;
    if (!take_either(text, 'e', 'E'))
        return true;
    int64_t sign = take_sign(text);
    const char *digits = text->bytes;
    size_t count = take_digits(text);
    if (!count || count > MOST_EXPONENT_DIGITS)
        return false;
    for (size_t i = 0; i < count; i++)
        *exponent = *exponent * 10 + sign * (digits[i] - '0');
    return true;
}

static bool read_number(tseek_text text, ts_exact_number *number) {
    number->sign = take_sign(&text);
    const char *first = text.bytes;
    size_t whole = take_digits(&text);
    size_t fraction = take_either(&text, '.', '.') ? take_digits(&text) : 0;
    const char *end = text.bytes;
    if (!(whole + fraction) || !take_exponent(&text, &number->exponent) || text.size)
        return false;
    number->exponent += (int64_t)whole;
    for (; first < end && (*first == '0' || *first == '.'); first++)
        number->exponent -= *first == '0';
    while (first < end && (end[-1] == '0' || end[-1] == '.'))
        end--;
    number->digits = (tseek_text){first, (size_t)(end - first)};
    if (first == end)
        *number = (ts_exact_number){.digits = number->digits};
    return true;
}

ts_arg_value ts_arg_value_of_text(tseek_text text) {
    ts_arg_value value = {.text = text};
    value.is_number = read_number(text, &value.number);
    return value;
}

ts_arg_value ts_arg_value_of_json(tseek_text json, ts_buffer *spare) {
    if (ts_json_type_of(json) != TS_JSON_STRING)
        return ts_arg_value_of_text(json);
    tseek_text contents = ts_json_contents(json);
    spare->size = 0;
    if (!memchr(contents.bytes, '\\', contents.size) || !ts_buffer_reserve(spare, contents.size))
        return ts_arg_value_of_text(contents);
    spare->size = ts_json_unescape(contents, spare->data);
    return ts_arg_value_of_text(ts_buffer_text(spare));
}

/* Zeros follow the last digit. */
static int take_digit(tseek_text *digits) {
    take_either(digits, '.', '.');
    if (!digits->size)
        return 0;
    int digit = digits->bytes[0] - '0';
    *digits = ts_text_after(*digits, 1);
    return digit;
}

int ts_exact_compare(const ts_exact_number *a, const ts_exact_number *b) {
    if (a->sign != b->sign)
        return a->sign - b->sign;
    if (a->exponent != b->exponent)
        return a->exponent < b->exponent ? -a->sign : a->sign;
    int order = 0;
    for (tseek_text left = a->digits, right = b->digits; !order && (left.size || right.size);)
        order = take_digit(&left) - take_digit(&right);
    return order * a->sign;
}

/* Takes the digits that the word has room for. */
static int64_t take_order(const ts_exact_number *number, tseek_text *digits) {
    int64_t exponent =
        TS_MAX(TS_MIN(number->exponent, MOST_ORDERED_EXPONENT), -MOST_ORDERED_EXPONENT);
    int64_t leading = 0;
    for (int i = 0; i < ORDER_DIGITS; i++)
        leading = leading * 10 + take_digit(digits);
    if (exponent == MOST_ORDERED_EXPONENT || exponent == -MOST_ORDERED_EXPONENT)
        leading = 0;
    return number->sign * (((exponent + MOST_ORDERED_EXPONENT) << ORDER_DIGIT_BITS) + leading);
}

int64_t ts_exact_order(const ts_exact_number *number) {
    tseek_text digits = number->digits;
    return take_order(number, &digits);
}

bool ts_arg_values_equal(const ts_arg_value *a, const ts_arg_value *b) {
    return a->is_number && b->is_number ? ts_exact_compare(&a->number, &b->number) == 0
                                        : ts_text_equal(a->text, b->text);
}

uint64_t ts_arg_value_hash(const ts_arg_value *value) {
    if (!value->is_number)
        return ts_hash(value->text, 0);
    tseek_text digits = value->number.digits;
    uint64_t words[2] = {(uint64_t)take_order(&value->number, &digits), 0};
    while (digits.size)
        words[1] = words[1] * 11 + (uint64_t)take_digit(&digits) + 1;
    return ts_hash((tseek_text){(const char *)words, sizeof words}, 0);
}

bool ts_arg_integer(tseek_text json, ts_int128 *integer) {
    bool is_negative = take_either(&json, '-', '-');
    if (!json.size || json.size > MOST_INTEGER_DIGITS ||
        (json.bytes[0] == '0' && (json.size > 1 || is_negative)))
        return false;
    ts_int128 magnitude = 0;
    for (size_t i = 0; i < json.size; i++) {
        if (!ts_is_digit(json.bytes[i]))
            return false;
        magnitude = magnitude * 10 + (json.bytes[i] - '0');
    }
    *integer = is_negative ? -magnitude : magnitude;
    return true;
}

static unsigned types_of_integer(ts_int128 integer) {
    const ts_int128 most_exact = (ts_int128)1 << DBL_MANT_DIG;
    unsigned sign = integer < 0 ? TS_ARG_NEGATIVE : 0;
    if (integer >= -most_exact && integer <= most_exact)
        return TS_ARG_SMALL_INTEGER | sign;
    if (integer == (int64_t)integer)
        return TS_ARG_SIGNED | sign;
    return integer == (uint64_t)integer ? TS_ARG_UNSIGNED : TS_ARG_OTHER;
}

static unsigned types_of_number(tseek_text json) {
    ts_int128 integer;
    if (ts_arg_integer(json, &integer))
        return types_of_integer(integer);
    ts_exact_number number;
    if (!read_number(json, &number))
        return TS_ARG_OTHER;
    tseek_text rest = json;
    take_sign(&rest);
    bool is_long_integer = take_digits(&rest) > MOST_INTEGER_DIGITS && !rest.size;
    bool is_in_range = number.exponent <= DBL_MAX_10_EXP && number.exponent > DBL_MIN_10_EXP;
    return is_in_range && !is_long_integer ? TS_ARG_REAL : TS_ARG_OTHER;
}

unsigned ts_arg_types_of(tseek_text json) {
    static const unsigned types[] = {
        [TS_JSON_NULL] = TS_ARG_NULL,     [TS_JSON_BOOLEAN] = TS_ARG_BOOLEAN,
        [TS_JSON_STRING] = TS_ARG_STRING, [TS_JSON_ARRAY] = TS_ARG_OTHER,
        [TS_JSON_OBJECT] = TS_ARG_OTHER,
    };
    ts_json_type type = ts_json_type_of(json);
    return type == TS_JSON_NUMBER ? types_of_number(json) : types[type];
}
