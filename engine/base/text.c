/* Compares texts, and writes them and numbers as JSON. */
#include "engine/base/text.h"

#include "engine/base/text/decimal.h"
#include "engine/base/text/escape.h"

#include <math.h>

int ts_text_compare(tseek_text a, tseek_text b) {
    size_t shared = TS_MIN(a.size, b.size);
    int order = shared ? memcmp(a.bytes, b.bytes, shared) : 0;
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

/* Takes the run of digits at *pos, and gives it without its leading zeros. */
static tseek_text take_number(tseek_text text, size_t *pos) {
    while (*pos < text.size && text.bytes[*pos] == '0')
        ++*pos;
    size_t first = *pos;
    while (*pos < text.size && ts_is_digit(text.bytes[*pos]))
        ++*pos;
    return (tseek_text){text.bytes + first, *pos - first};
}

int ts_text_compare_natural(tseek_text a, tseek_text b) {
    size_t i = 0, j = 0;
    while (i < a.size && j < b.size) {
        int order;
        if (ts_is_digit(a.bytes[i]) && ts_is_digit(b.bytes[j])) {
            tseek_text x = take_number(a, &i), y = take_number(b, &j);
            order = x.size == y.size ? ts_text_compare(x, y) : x.size < y.size ? -1 : 1;
        } else {
            order = (uint8_t)a.bytes[i++] - (uint8_t)b.bytes[j++];
        }
        if (order)
            return order;
    }
    int longer = (i < a.size) - (j < b.size);
    return longer ? longer : ts_text_compare(a, b);
}

static void put_escaped(ts_buffer *buffer, tseek_text text, unsigned rules) {
    while (text.size) {
        ts_escaped_run run = ts_take_escaped_run(&text, rules);
        ts_put(buffer, run.plain.bytes, run.plain.size);
        if (run.escape[0])
            ts_put_string(buffer, run.escape);
    }
}

void ts_put_utf8(ts_buffer *buffer, tseek_text text) {
    put_escaped(buffer, text, 0);
}

/* Copies a text, and tells whether JSON takes it as it is. Without branches, the loop is made of
 * vectors. */
static bool copy_as_plain(uint8_t *restrict to, tseek_text text) {
    uint8_t has_other = 0;
    for (size_t i = 0; i < text.size; i++) {
        uint8_t byte = to[i] = (uint8_t)text.bytes[i];
        has_other |= (byte < ' ') | (byte > '~') | (byte == '"') | (byte == '\\');
    }
    return !has_other;
}

void ts_put_json_string(ts_buffer *buffer, tseek_text text) {
    ts_put_byte(buffer, '"');
    if (ts_buffer_reserve(buffer, text.size) && copy_as_plain(buffer->data + buffer->size, text))
        buffer->size += text.size;
    else
        put_escaped(buffer, text, TS_ESCAPE_IN_JSON | TS_ESCAPE_JSON_QUOTES);
    ts_put_byte(buffer, '"');
}

void ts_put_json_integer(ts_buffer *buffer, ts_int128 value) {
    char digits[41], *first = digits + sizeof digits;
    ts_uint128 wide = value < 0 ? -(ts_uint128)value : (ts_uint128)value;
    for (; wide > UINT64_MAX; wide /= 10)
        *--first = (char)('0' + (int)(wide % 10));
    uint64_t rest = (uint64_t)wide;
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0)
        *--first = '-';
    ts_put(buffer, first, (size_t)(digits + sizeof digits - first));
}

void ts_put_json_thousandths(ts_buffer *buffer, ts_int128 value) {
    ts_uint128 size = value < 0 ? -(ts_uint128)value : (ts_uint128)value;
    ts_uint128 whole = size > UINT64_MAX ? size / 1000 : (uint64_t)size / 1000;
    unsigned rest = (unsigned)(size - whole * 1000);
    ts_put(buffer, "-", value < 0);
    ts_put_json_integer(buffer, (ts_int128)whole);
    if (rest)
        ts_put(buffer,
               (char[]){'.', (char)('0' + rest / 100), (char)('0' + rest / 10 % 10),
                        (char)('0' + rest % 10)},
               4);
}

void ts_put_json_double(ts_buffer *buffer, double value) {
    char text[TS_DOUBLE_TEXT_SIZE];
    ts_format_double(value, text);
    if (isfinite(value))
        ts_put_string(buffer, text);
    else
        ts_put_json_string(buffer, ts_text_of(text));
}
