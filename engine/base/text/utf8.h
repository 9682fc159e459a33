/* Reading and writing UTF-8, and telling it from UTF-16. */
#ifndef TS_UTF8_H
#define TS_UTF8_H

#include "engine/base/text/bytes.h"

enum { TS_UTF8_MOST_BYTES = 4 };

#define TS_NOT_UTF8 UINT32_MAX

static inline bool ts_utf8_continues(char byte) {
    return (byte & 0xc0) == 0x80;
}

/* Takes the first character of a text that is not empty. A byte that begins no well-formed sequence
 * is taken alone, and gives TS_NOT_UTF8. */
uint32_t ts_utf8_take(tseek_text *text);
/* Writes a code point, and gives the number of its bytes: at most TS_UTF8_MOST_BYTES. */
size_t ts_utf8_encode(uint32_t code, char *out);

/* The size of the UTF-8 byte order mark that opens the text, or 0. */
size_t ts_utf8_mark_size(tseek_text text);
/* Whether the text opens with a byte order mark of UTF-16. */
bool ts_is_utf16(tseek_text text);
#define TS_UTF16_ADVICE "the text is UTF-16; convert it with iconv -f UTF-16 -t UTF-8"

#endif
