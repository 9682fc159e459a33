/* Comparing a trace's text, and writing it as JSON. */
#ifndef TS_TEXT_H
#define TS_TEXT_H

#include "engine/base/buffer.h"

static inline tseek_text ts_text_of(const char *string) {
    return (tseek_text){string, strlen(string)};
}

static inline bool ts_text_equal(tseek_text a, tseek_text b) {
    return a.size == b.size && (!a.size || memcmp(a.bytes, b.bytes, a.size) == 0);
}

static inline bool ts_is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

/* By bytes. */
int ts_text_compare(tseek_text a, tseek_text b);
/* The order of track keys: runs of digits count as numbers. Gives 0 only for equal texts. */
int ts_text_compare_natural(tseek_text a, tseek_text b);

/* The length of the well-formed UTF-8 sequence that opens `size` > 0 bytes, or 0. */
size_t ts_utf8_length(const uint8_t *bytes, size_t size);
/* Appends the text with U+FFFD for each byte that is not UTF-8. */
void ts_put_utf8(ts_buffer *buffer, tseek_text text);

/* With quotes, and U+FFFD for each byte that is not UTF-8. */
void ts_put_json_string(ts_buffer *buffer, tseek_text text);
void ts_put_json_integer(ts_buffer *buffer, ts_int128 value);
/* value / 1000, exactly. */
void ts_put_json_thousandths(ts_buffer *buffer, ts_int128 value);
/* Reads back as the same double, in any locale; NaN and the infinities are strings. */
void ts_put_json_double(ts_buffer *buffer, double value);

/* The value of a direct member of a valid JSON object, as written; `bytes` is NULL if there is
 * none. Of duplicates, the last. `key` is compared as written too, less its quotes. */
tseek_text ts_json_member(tseek_text object, tseek_text key);

#endif
