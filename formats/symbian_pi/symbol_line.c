#include "formats/symbian_pi/symbol_line.h"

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

static tseek_text from(tseek_text text, size_t first) {
    return (tseek_text){text.bytes + first, text.size - first};
}

static tseek_text trimmed(tseek_text text) {
    while (text.size && is_blank(text.bytes[0]))
        text = from(text, 1);
    while (text.size && is_blank(text.bytes[text.size - 1]))
        text.size--;
    return text;
}

static bool starts_with(tseek_text text, const char *prefix) {
    return text.size >= strlen(prefix) && memcmp(text.bytes, prefix, strlen(prefix)) == 0;
}

static bool ends_with(tseek_text text, const char *suffix) {
    return text.size >= strlen(suffix) &&
           starts_with(from(text, text.size - strlen(suffix)), suffix);
}

static int hex_digit(char byte) {
    if (byte >= '0' && byte <= '9')
        return byte - '0';
    int letter = byte | ('a' - 'A');
    return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
}

/* Takes a column of hex digits, and the blanks that must follow it. */
static bool take_hex(tseek_text *text, size_t fewest_digits, uint32_t *number) {
    size_t digits = 0;
    uint64_t value = 0;
    for (; digits < text->size && value <= UINT32_MAX; digits++) {
        int digit = hex_digit(text->bytes[digits]);
        if (digit < 0)
            break;
        value = value << 4 | (uint64_t)digit;
    }
    if (digits < fewest_digits || value > UINT32_MAX || digits == text->size ||
        !is_blank(text->bytes[digits]))
        return false;
    *number = (uint32_t)value;
    *text = trimmed(from(*text, digits));
    return true;
}

/* Names hold single spaces, so the section is what follows the last wider gap. */
static void split_section(tseek_text text, pi_line *line) {
    size_t section = text.size;
    while (section > 1 && text.bytes[section - 1] != '\t' &&
           !(text.bytes[section - 1] == ' ' && is_blank(text.bytes[section - 2])))
        section--;
    if (section == 1)
        section = text.size;
    line->name = trimmed((tseek_text){text.bytes, section});
    line->section = from(text, section);
}

pi_line ts_pi_parse_line(tseek_text text) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (starts_with(text, byte_order_mark))
        text = from(text, strlen(byte_order_mark));
    text = trimmed(text);
    pi_line line = {.kind = PI_LINE_OTHER};
    if (!text.size) {
        line.kind = PI_LINE_BLANK;
    } else if (starts_with(text, "From ") || starts_with(text, "From\t")) {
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
    char initial = symbol->name.bytes[0];
    return !(initial >= '0' && initial <= '9') && !ends_with(section, "(.data)") &&
           !ends_with(section, "(.bss)") && !ends_with(section, "(linker$$defined$$symbols)") &&
           !memmem(section.bytes, section.size, data_prefix, strlen(data_prefix)) &&
           !(ends_with(section, "(.init_array)") && !symbol->length);
}
