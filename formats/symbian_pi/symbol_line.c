/* Splits a line of a .symbol file into its address, length, name and section. */
#include "formats/symbian_pi/symbol_line.h"

#include "engine/base/text/utf8.h"

enum { ADDRESS_DIGITS = 8, FEWEST_LENGTH_DIGITS = 4 };

bool ts_pi_take_line(ts_cursor *bytes, tseek_text *text) {
    const uint8_t *first = bytes->base + bytes->pos;
    size_t size = 0, left = ts_cursor_left(bytes);
    while (size < left && first[size] != '\n' && first[size] != '\r')
        size++;
    *text = (tseek_text){(const char *)first, size};
    bytes->pos += size + (size < left);
    return size < left;
}

static bool is_blank(char byte) {
    return byte == ' ' || byte == '\t';
}

static tseek_text trimmed(tseek_text text) {
    while (text.size && is_blank(text.bytes[0]))
        text = ts_text_after(text, 1);
    while (text.size && is_blank(text.bytes[text.size - 1]))
        text.size--;
    return text;
}

/* Takes a column of hex digits, and the blanks that must follow it. */
static bool take_hex(tseek_text *text, size_t fewest_digits, uint32_t *number) {
    size_t digits = 0;
    uint64_t value = 0;
    for (; digits < text->size && value <= UINT32_MAX; digits++) {
        int digit = ts_hex_digit(text->bytes[digits]);
        if (digit < 0)
            break;
        value = value << 4 | (uint64_t)digit;
    }
    if (digits < fewest_digits || value > UINT32_MAX || digits == text->size ||
        !is_blank(text->bytes[digits]))
        return false;
    *number = (uint32_t)value;
    *text = trimmed(ts_text_after(*text, digits));
    return true;
}

/* Where the text after the last tab or run of spaces begins, or 0 if there is no such gap. */
static size_t after_last_gap(tseek_text text) {
    for (size_t at = text.size; at > 1; at--)
        if (text.bytes[at - 1] == '\t' ||
            (text.bytes[at - 1] == ' ' && is_blank(text.bytes[at - 2])))
            return at;
    return 0;
}

/* Whether the word is like "heap.o(.text)". No C++ name has a dot before its parameters. */
static bool is_object_and_section(tseek_text word) {
    const char *bracket = memchr(word.bytes, '(', word.size);
    return bracket && ts_text_ends_with(word, ")") &&
           memchr(word.bytes, '.', (size_t)(bracket - word.bytes));
}

/* Names hold single spaces, so the section is what follows the last wider gap. Where an editor or
 * a web page has collapsed the gaps, the section is known by its form. */
static size_t find_section(tseek_text text) {
    size_t after_gap = after_last_gap(text);
    if (after_gap)
        return after_gap;
    const char *space = memrchr(text.bytes, ' ', text.size);
    size_t last_word = space ? (size_t)(space + 1 - text.bytes) : 0;
    return last_word && is_object_and_section(ts_text_after(text, last_word)) ? last_word
                                                                              : text.size;
}

static void split_section(tseek_text text, pi_line *line) {
    size_t section = find_section(text);
    line->name = trimmed((tseek_text){text.bytes, section});
    line->section = ts_text_after(text, section);
}

pi_line ts_pi_parse_line(tseek_text text) {
    text = trimmed(ts_text_after(text, ts_utf8_mark_size(text)));
    pi_line line = {.kind = PI_LINE_OTHER};
    if (!text.size) {
        line.kind = PI_LINE_BLANK;
    } else if (ts_text_starts_with(text, "From ") || ts_text_starts_with(text, "From\t")) {
        line.kind = PI_LINE_BINARY;
    } else if (take_hex(&text, ADDRESS_DIGITS, &line.address) &&
               take_hex(&text, FEWEST_LENGTH_DIGITS, &line.length)) {
        line.kind = PI_LINE_SYMBOL;
        split_section(text, &line);
    }
    return line;
}

bool ts_pi_is_code(const pi_line *symbol) {
    static const char data_prefix[] = "(.data_";
    tseek_text section = symbol->section;
    return !ts_is_digit(symbol->name.bytes[0]) && !ts_text_ends_with(section, "(.data)") &&
           !ts_text_ends_with(section, "(.bss)") &&
           !ts_text_ends_with(section, "(linker$$defined$$symbols)") &&
           !memmem(section.bytes, section.size, data_prefix, strlen(data_prefix)) &&
           !(ts_text_ends_with(section, "(.init_array)") && !symbol->length);
}
