#include "tools/cli/print/text.h"

#include <locale.h>
#include <wchar.h>

#define NOT_UTF8 UINT32_MAX

/* Reads one character of `size` > 0 bytes and gives its length. A bad byte is NOT_UTF8, of 1. */
static size_t decode_utf8(const char *bytes, size_t size, uint32_t *code) {
    static const uint32_t least_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
    uint8_t lead = (uint8_t)bytes[0];
    size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    *code = lead < 0x80 ? lead : NOT_UTF8;
    if (lead < 0xc2 || lead > 0xf4 || length > size)
        return 1;
    uint32_t value = lead & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 1;
        value = value << 6 | (bytes[i] & 0x3f);
    }
    if (value < least_of_length[length] || value > 0x10ffff || (value >= 0xd800 && value < 0xe000))
        return 1;
    *code = value;
    return length;
}

/* C0, DEL, C1, the line and paragraph separators, and the bidirectional controls. */
static bool is_control(uint32_t code) {
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || code == 0x61c || code == 0x200e ||
           code == 0x200f || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

/* What stands for the character in this style, if it is one of the few with a fixed spelling. */
static const char *fixed_spelling(uint32_t code, escape_style style) {
    bool keeps_space = style == ESCAPE_CSV || style == ESCAPE_JSON_VALUE;
    switch (code) {
    case NOT_UTF8:
        return "\xef\xbf\xbd";
    case '\t':
        return keeps_space ? "\t" : "\\t";
    case '\n':
        return keeps_space ? "\n" : "\\n";
    case '\r':
        return keeps_space ? "\r" : "\\r";
    case '"':
        return style == ESCAPE_CSV ? "\"\"" : style == ESCAPE_JSON_STRING ? "\\\"" : NULL;
    case '\\':
        return style == ESCAPE_JSON_STRING ? "\\\\" : NULL;
    case ';':
        return style == ESCAPE_FRAME ? ":" : NULL;
    default:
        return NULL;
    }
}

static bool is_never_escaped(char byte) {
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != ';';
}

void put_escaped(sink *out, tseek_text text, escape_style style) {
    bool json = style == ESCAPE_JSON_STRING || style == ESCAPE_JSON_VALUE;
    size_t written = 0;
    for (size_t at = 0, length; at < text.size; at += length) {
        length = 1;
        if (is_never_escaped(text.bytes[at]))
            continue;
        uint32_t code;
        length = decode_utf8(text.bytes + at, text.size - at, &code);
        const char *spelling = fixed_spelling(code, style);
        if (!spelling && !is_control(code))
            continue;
        put_bytes(out, text.bytes + written, at - written);
        written = at + length;
        if (spelling)
            put_string(out, spelling);
        else
            put_printf(out, json || code >= 0x80 ? "\\u%04x" : "\\x%02x", code);
    }
    if (written < text.size)
        put_bytes(out, text.bytes + written, text.size - written);
}

void put_json_string(sink *out, tseek_text text) {
    put_byte(out, '"');
    put_escaped(out, text, ESCAPE_JSON_STRING);
    put_byte(out, '"');
}

/* The process stays in the "C" locale, so that no answer depends on how it is printed. */
static size_t character_width(uint32_t code) {
    static locale_t utf8;
    static bool loaded;
    if (!loaded) {
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
        loaded = true;
    }
    locale_t before = uselocale(utf8);
    int width = wcwidth((wchar_t)code);
    uselocale(before);
    return width < 0 ? 1 : (size_t)width;
}

size_t display_width(tseek_text text) {
    size_t width = 0;
    for (size_t at = 0; at < text.size;) {
        uint32_t code;
        at += decode_utf8(text.bytes + at, text.size - at, &code);
        width += code < 0x80 ? 1 : character_width(code);
    }
    return width;
}
