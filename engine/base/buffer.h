/* A growable run of bytes. A zeroed one is empty. */
#ifndef TS_BUFFER_H
#define TS_BUFFER_H

#include "engine/base/error.h"

#include <stdarg.h>
#include <string.h>

typedef struct {
    uint8_t *data;
    size_t size, capacity;
    bool failed; /* memory ran out; sticky, so that one check covers many appends */
} ts_buffer;

bool ts_buffer_grow(ts_buffer *buffer, size_t extra);
void ts_buffer_release(ts_buffer *buffer);

/* Makes room for `extra` more bytes at data + size. */
static inline bool ts_buffer_reserve(ts_buffer *buffer, size_t extra) {
    return (buffer->data && extra <= buffer->capacity - buffer->size) ||
           ts_buffer_grow(buffer, extra);
}

static inline void ts_put(ts_buffer *buffer, const void *bytes, size_t size) {
    if (size && ts_buffer_reserve(buffer, size)) {
        memcpy(buffer->data + buffer->size, bytes, size);
        buffer->size += size;
    }
}

static inline void ts_put_byte(ts_buffer *buffer, uint8_t byte) {
    ts_put(buffer, &byte, 1);
}

static inline void ts_put_string(ts_buffer *buffer, const char *string) {
    ts_put(buffer, string, strlen(string));
}

/* LEB128. */
static inline void ts_put_varint(ts_buffer *buffer, uint64_t value) {
    if (!ts_buffer_reserve(buffer, 10))
        return;
    uint8_t *out = buffer->data + buffer->size;
    for (; value >= 0x80; value >>= 7)
        *out++ = (uint8_t)(value | 0x80);
    *out++ = (uint8_t)value;
    buffer->size = (size_t)(out - buffer->data);
}

/* Zigzag, then LEB128. */
static inline void ts_put_signed_varint(ts_buffer *buffer, int64_t value) {
    ts_put_varint(buffer, ts_zigzag((uint64_t)value));
}

void ts_put_le32(ts_buffer *buffer, uint32_t value);
void ts_put_le64(ts_buffer *buffer, uint64_t value);
/* A varint length, then the bytes. */
void ts_put_text(ts_buffer *buffer, tseek_text text);
/* Leaves a NUL after the text, which `size` does not count. */
void ts_put_format(ts_buffer *buffer, const char *format, ...) TS_PRINTF(2);
void ts_put_format_list(ts_buffer *buffer, const char *format, va_list arguments);

static inline tseek_status ts_buffer_status(const ts_buffer *buffer, tseek_error *error) {
    return buffer->failed ? ts_fail_memory(error) : TSEEK_OK;
}

static inline tseek_text ts_buffer_text(const ts_buffer *buffer) {
    return (tseek_text){buffer->data ? (const char *)buffer->data : "", buffer->size};
}

#endif
