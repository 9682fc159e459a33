#include "engine/base/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char replacement_character[] = "\xef\xbf\xbd";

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

size_t ts_utf8_length(const uint8_t *bytes, size_t size) {
    uint8_t lead = bytes[0];
    if (lead < 0x80)
        return 1;
    size_t length = lead < 0xc2 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : lead < 0xf5 ? 4 : 0;
    if (!length || length > size)
        return 0;
    /* The second byte's range rules out overlong forms, surrogates and values past U+10FFFF. */
    uint8_t least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    uint8_t most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    if (bytes[1] < least || bytes[1] > most)
        return 0;
    for (size_t i = 2; i < length; i++)
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
    return length;
}

static void put_repaired(ts_buffer *buffer, tseek_text text, bool escape) {
    const uint8_t *bytes = (const uint8_t *)text.bytes;
    size_t clean = 0;
    for (size_t i = 0; i < text.size;) {
        uint8_t byte = bytes[i];
        size_t length = byte < 0x80 ? 1 : ts_utf8_length(bytes + i, text.size - i);
        if (length && !(escape && (byte < 0x20 || byte == '"' || byte == '\\'))) {
            i += length;
            continue;
        }
        ts_put(buffer, bytes + clean, i - clean);
        if (!length)
            ts_put_string(buffer, replacement_character);
        else if (byte < 0x20)
            ts_put_format(buffer, "\\u%04x", byte);
        else
            ts_put(buffer, (uint8_t[]){'\\', byte}, 2);
        clean = ++i;
    }
    if (clean < text.size)
        ts_put(buffer, bytes + clean, text.size - clean);
}

void ts_put_utf8(ts_buffer *buffer, tseek_text text) {
    put_repaired(buffer, text, false);
}

void ts_put_json_string(ts_buffer *buffer, tseek_text text) {
    ts_put_byte(buffer, '"');
    put_repaired(buffer, text, true);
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
    if (!isfinite(value)) {
        ts_put_string(buffer, isnan(value) ? "\"nan\"" : value < 0 ? "\"-inf\"" : "\"inf\"");
        return;
    }
    char text[48];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    /* The host program's locale may spell the decimal point otherwise. */
    size_t whole = strspn(text, "-0123456789");
    size_t point = strcspn(text + whole, "0123456789e");
    ts_put(buffer, text, whole);
    if (point)
        ts_put_byte(buffer, '.');
    ts_put_string(buffer, text + whole + point);
}

static bool is_blank(char byte) {
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

/* Takes the key or value at *pos, up to the `:`, `,` or `}` that follows it, and that too. */
static tseek_text take_json(tseek_text json, size_t *pos) {
    while (*pos < json.size && is_blank(json.bytes[*pos]))
        ++*pos;
    size_t first = *pos, end = first, nesting = 0;
    for (bool quoted = false, escaped = false; *pos < json.size;) {
        char byte = json.bytes[(*pos)++];
        if (quoted) {
            quoted = escaped || byte != '"';
            escaped = !escaped && byte == '\\';
        } else if (!nesting && (byte == ':' || byte == ',' || byte == '}')) {
            break;
        } else {
            quoted = byte == '"';
            nesting += (size_t)((byte == '{' || byte == '[') - (byte == '}' || byte == ']'));
        }
        if (!is_blank(byte))
            end = *pos;
    }
    return (tseek_text){json.bytes + first, end - first};
}

tseek_text ts_json_member(tseek_text object, tseek_text key) {
    tseek_text found = {0};
    for (size_t pos = 1; pos < object.size;) {
        tseek_text quoted = take_json(object, &pos), value = take_json(object, &pos);
        if (quoted.size >= 2 && ts_text_equal((tseek_text){quoted.bytes + 1, quoted.size - 2}, key))
            found = value;
    }
    return found;
}
