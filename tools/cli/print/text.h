/* Writing a trace's text so that it stays text. */
#ifndef CLI_TEXT_H
#define CLI_TEXT_H

#include "tools/cli/print/sink.h"

static inline tseek_text text_of(const char *string) {
    return (tseek_text){string, strlen(string)};
}

/* Every style gives U+FFFD for each byte that is not UTF-8, and spells out the characters that
 * drive a terminal or reorder a line. */
typedef enum {
    ESCAPE_DISPLAY,     /* for people */
    ESCAPE_FRAME,       /* the same, with ':' for the ';' that parts folded frames */
    ESCAPE_CSV,         /* inside quotes: tabs and line ends stay, and a quote is doubled */
    ESCAPE_JSON_STRING, /* inside quotes */
    ESCAPE_JSON_VALUE,  /* text that is JSON already */
} escape_style;

void put_escaped(sink *out, tseek_text text, escape_style style);
void put_json_string(sink *out, tseek_text text);

/* The columns of a terminal that text in ESCAPE_DISPLAY takes up. For the main thread only. */
size_t display_width(tseek_text text);

/* The top bit of some byte is set unless all eight are printable ASCII other than '"' and '\'. */
static inline uint64_t special_bytes(uint64_t word) {
    const uint64_t ones = 0x0101010101010101;
    return (word - ones * ' ') | (word + ones) | ((word ^ ones * '"') - ones) |
           ((word ^ ones * '\\') - ones);
}

/* Copies the text a word at a time, and tells whether it may stand in a JSON string as it is. */
static inline bool copy_if_plain(char *to, tseek_text text) {
    const char *from = text.bytes;
    size_t size = text.size;
    uint64_t special = 0, word;
    if (size >= 8) {
        for (size_t at = 0; at + 8 < size; at += 8) {
            memcpy(&word, from + at, 8);
            memcpy(to + at, &word, 8);
            special |= special_bytes(word);
        }
        memcpy(&word, from + size - 8, 8);
        memcpy(to + size - 8, &word, 8);
    } else if (size >= 4) {
        uint32_t head, tail;
        memcpy(&head, from, 4);
        memcpy(&tail, from + size - 4, 4);
        memcpy(to, &head, 4);
        memcpy(to + size - 4, &tail, 4);
        word = (uint64_t)head << 32 | tail;
    } else {
        word = 0x2020202020202020;
        for (size_t at = 0; at < size; at++) {
            to[at] = from[at];
            word = word << 8 | (uint8_t)from[at];
        }
    }
    return !((special | special_bytes(word)) & 0x8080808080808080);
}

#endif
