#include "tools/cli/print/json.h"

#include <ctype.h>
#include <stdlib.h>

/* The position of the first ',' or ':' that is in no string, array or object, or else the size. */
static size_t item_end(tseek_text text) {
    size_t depth = 0;
    bool quoted = false;
    for (size_t at = 0; at < text.size; at++) {
        char byte = text.bytes[at];
        if (quoted) {
            at += byte == '\\';
            quoted = byte != '"';
        } else if (!depth && (byte == ',' || byte == ':')) {
            return at;
        } else {
            quoted = byte == '"';
            depth += byte == '[' || byte == '{';
            depth -= byte == ']' || byte == '}';
        }
    }
    return text.size;
}

bool json_take(tseek_text *inside, tseek_text *item) {
    size_t end = item_end(*inside), first = 0, taken = end + (end < inside->size);
    while (first < end && isspace((uint8_t)inside->bytes[first]))
        first++;
    while (first < end && isspace((uint8_t)inside->bytes[end - 1]))
        end--;
    *item = (tseek_text){inside->bytes + first, end - first};
    *inside = (tseek_text){inside->bytes + taken, inside->size - taken};
    return item->size > 0;
}

static void put_code_point(sink *out, uint32_t code) {
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    put_byte(out, (char)(leads[following] | code >> 6 * following));
    while (following--)
        put_byte(out, (char)(0x80 | (code >> 6 * following & 0x3f)));
}

/* The value of the "\uXXXX" at `escape`. */
static uint32_t code_unit(const char *escape) {
    char digits[5] = {0};
    memcpy(digits, escape + 2, 4);
    return (uint32_t)strtoul(digits, NULL, 16);
}

/* Writes what the escape stands for, and gives its length. */
static size_t put_unescaped(sink *out, const char *escape) {
    static const char letters[] = "bfnrt", meanings[] = "\b\f\n\r\t";
    if (escape[1] != 'u') {
        const char *letter = strchr(letters, escape[1]);
        put_bytes(out, letter ? &meanings[letter - letters] : &escape[1], 1);
        return 2;
    }
    uint32_t code = code_unit(escape);
    bool paired = (code & 0xfc00) == 0xd800 && escape[6] == '\\' && escape[7] == 'u' &&
                  (code_unit(escape + 6) & 0xfc00) == 0xdc00;
    if (paired)
        code = 0x10000 + ((code & 0x3ff) << 10 | (code_unit(escape + 6) & 0x3ff));
    else if ((code & 0xf800) == 0xd800)
        code = 0xfffd;
    put_code_point(out, code);
    return paired ? 12 : 6;
}

tseek_text json_plain(tseek_text value, sink *scratch) {
    if (value.bytes[0] != '"')
        return value;
    tseek_text text = json_inside(value);
    if (!memchr(text.bytes, '\\', text.size))
        return text;
    scratch->size = 0;
    for (size_t at = 0; at < text.size;) {
        if (text.bytes[at] == '\\')
            at += put_unescaped(scratch, text.bytes + at);
        else
            put_byte(scratch, text.bytes[at++]);
    }
    return sink_text(scratch);
}
