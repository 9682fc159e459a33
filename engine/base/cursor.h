/* File bytes are read through these, never through a cast to a struct. */
#ifndef TS_CURSOR_H
#define TS_CURSOR_H

#include "engine/base/core.h"

#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "traceseek needs a little-endian machine"
#endif

/* Unchecked loads, for bytes whose bounds the caller has checked. `width` is 0 to 8. */
static inline uint64_t ts_load_le(const uint8_t *bytes, size_t width) {
    uint64_t value = 0;
    memcpy(&value, bytes, width);
    return value;
}

static inline uint64_t ts_load_be(const uint8_t *bytes, size_t width) {
    return width ? __builtin_bswap64(ts_load_le(bytes, width)) >> (64 - 8 * width) : 0;
}

static inline uint16_t ts_le16(const uint8_t *bytes) {
    uint16_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

static inline uint32_t ts_le32(const uint8_t *bytes) {
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

static inline uint64_t ts_le64(const uint8_t *bytes) {
    return ts_load_le(bytes, 8);
}

typedef struct {
    const uint8_t *base;
    size_t size, pos; /* pos <= size, always */
    bool overrun;     /* sticky, so that one check covers a whole record; reads then give 0 */
} ts_cursor;

static inline ts_cursor ts_cursor_over(tseek_text text) {
    return (ts_cursor){.base = (const uint8_t *)text.bytes, .size = text.size};
}

/* All of its bytes, wherever it stands. */
static inline tseek_text ts_cursor_text(ts_cursor cursor) {
    return (tseek_text){cursor.base ? (const char *)cursor.base : "", cursor.size};
}

static inline size_t ts_cursor_left(const ts_cursor *cursor) {
    return cursor->size - cursor->pos;
}

static inline const uint8_t *ts_take(ts_cursor *cursor, uint64_t size) {
    cursor->overrun |= size > ts_cursor_left(cursor);
    if (cursor->overrun || !cursor->base)
        return NULL;
    cursor->pos += size;
    return cursor->base + (cursor->pos - size);
}

/* The next `size` bytes as a cursor of their own, which is empty after an overrun. */
static inline ts_cursor ts_take_part(ts_cursor *cursor, uint64_t size) {
    const uint8_t *part = ts_take(cursor, size);
    return (ts_cursor){.base = part, .size = part ? size : 0};
}

static inline void ts_cursor_seek(ts_cursor *cursor, uint64_t pos) {
    cursor->overrun |= pos > cursor->size;
    cursor->pos = TS_MIN(pos, cursor->size);
}

static inline uint64_t ts_take_le(ts_cursor *cursor, size_t width) {
    const uint8_t *bytes = ts_take(cursor, width);
    return bytes ? ts_load_le(bytes, width) : 0;
}

static inline uint64_t ts_take_be(ts_cursor *cursor, size_t width) {
    const uint8_t *bytes = ts_take(cursor, width);
    return bytes ? ts_load_be(bytes, width) : 0;
}

static inline uint64_t ts_take_varint(ts_cursor *cursor) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && cursor->pos < cursor->size; shift += 7) {
        uint8_t byte = cursor->base[cursor->pos++];
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    cursor->overrun = true;
    return 0;
}

static inline int64_t ts_take_signed_varint(ts_cursor *cursor) {
    return (int64_t)ts_unzigzag(ts_take_varint(cursor));
}

/* Reads what ts_put_text() wrote. */
static inline tseek_text ts_take_text(ts_cursor *cursor) {
    return ts_cursor_text(ts_take_part(cursor, ts_take_varint(cursor)));
}

#endif
