/* Writing a trace's text so that it stays text. */
#ifndef CLI_TEXT_H
#define CLI_TEXT_H

#include "engine/base/text/escape.h"
#include "tools/cli/print/sink.h"

static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

/* FNV-1a. */
static inline uint32_t hash_of(tseek_text name) {
    uint32_t hash = 2166136261;
    for (size_t i = 0; i < name.size; i++)
        hash = (hash ^ (uint8_t)name.bytes[i]) * 16777619;
    return hash;
}

/* One of 2^bits slots, by where the text lies. The rows of a batch share a repeated text. */
static inline size_t slot_by_address(tseek_text text, unsigned bits) {
    return (uint64_t)(uintptr_t)text.bytes * 0x9e3779b97f4a7c15 >> (64 - bits);
}

/* Every style gives \xNN for each byte that is not UTF-8, and spells out the characters that drive
 * a terminal or reorder a line. */
typedef enum {
    /* For people. */
    ESCAPE_DISPLAY = TS_ESCAPE_CONTROLS,
    /* A frame of a folded stack. */
    ESCAPE_FRAME = TS_ESCAPE_CONTROLS | TS_ESCAPE_SEMICOLONS,
    /* Inside quotes. */
    ESCAPE_CSV = TS_ESCAPE_CONTROLS | TS_ESCAPE_KEEP_SPACE | TS_ESCAPE_CSV_QUOTES,
    ESCAPE_JSON_STRING = TS_ESCAPE_CONTROLS | TS_ESCAPE_IN_JSON | TS_ESCAPE_JSON_QUOTES,
    /* Text that is JSON already. */
    ESCAPE_JSON_VALUE = TS_ESCAPE_CONTROLS | TS_ESCAPE_IN_JSON | TS_ESCAPE_KEEP_SPACE,
} escape_style;

void put_escaped(sink *out, tseek_text text, escape_style style);
void put_json_string(sink *out, tseek_text text);

/* The columns of a terminal that text in ESCAPE_DISPLAY takes up. */
size_t display_width(tseek_text text);

#endif
