/* Small tests on runs of bytes. Like all of this folder, it is shared with the command. */
#ifndef TS_BYTES_H
#define TS_BYTES_H

#include "traceseek.h"

#include <string.h>

static inline tseek_text ts_text_of(const char *string) {
    return (tseek_text){string, strlen(string)};
}

/* The text less its first `count` bytes. */
static inline tseek_text ts_text_after(tseek_text text, size_t count) {
    return (tseek_text){text.bytes + count, text.size - count};
}

/* The text up to the first such byte, or all of it. */
static inline tseek_text ts_text_before(tseek_text text, char byte) {
    const char *found = memchr(text.bytes, byte, text.size);
    return (tseek_text){text.bytes, found ? (size_t)(found - text.bytes) : text.size};
}

/* The text after the last such byte, or all of it. */
static inline tseek_text ts_text_after_last(tseek_text text, char byte) {
    const char *found = memrchr(text.bytes, byte, text.size);
    return found ? ts_text_after(text, (size_t)(found + 1 - text.bytes)) : text;
}

static inline bool ts_text_equal(tseek_text a, tseek_text b) {
    return a.size == b.size && (!a.size || memcmp(a.bytes, b.bytes, a.size) == 0);
}

static inline bool ts_text_starts_with(tseek_text text, const char *prefix) {
    size_t size = strlen(prefix);
    return text.size >= size && ts_text_equal((tseek_text){text.bytes, size}, ts_text_of(prefix));
}

static inline bool ts_text_ends_with(tseek_text text, const char *suffix) {
    size_t size = strlen(suffix);
    return text.size >= size && ts_text_starts_with(ts_text_after(text, text.size - size), suffix);
}

/* Removes `prefix` from the front of the text, if it is there. */
static inline bool ts_text_take_prefix(tseek_text *text, tseek_text prefix) {
    if (text->size < prefix.size || !ts_text_equal((tseek_text){text->bytes, prefix.size}, prefix))
        return false;
    *text = ts_text_after(*text, prefix.size);
    return true;
}

static inline bool ts_is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

/* The value of a hexadecimal digit in either case, or -1. */
static inline int ts_hex_digit(char byte) {
    if (ts_is_digit(byte))
        return byte - '0';
    int letter = byte | ('a' - 'A');
    return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
}

#endif
