/* The wire format of protocol buffers (protobuf.dev/programming-guides/encoding), read in place. A
 * field is a varint tag, which holds its number and wire type, and then its value. */
#ifndef TS_PERFETTO_WIRE_H
#define TS_PERFETTO_WIRE_H

#include "engine/base/cursor.h"

typedef enum { PB_VARINT = 0, PB_FIXED64 = 1, PB_BYTES = 2, PB_FIXED32 = 5 } pb_wire_type;

enum { PB_TYPE_BITS = 3, PB_MOST_VARINT_BYTES = 10 };

#define PB_TAG(number, wire_type) ((uint64_t)(number) << PB_TYPE_BITS | (wire_type))

/* The fields of a message that are still to come. */
typedef struct {
    const uint8_t *at, *end;
    bool is_malformed; /* the walk stopped at a fault */
} pb_walk;

typedef struct {
    uint64_t tag;
    uint64_t value;   /* 0 for PB_BYTES */
    tseek_text bytes; /* set only for PB_BYTES */
} pb_field;

static inline pb_walk pb_walk_over(tseek_text message) {
    const uint8_t *first = (const uint8_t *)(message.bytes ? message.bytes : "");
    return (pb_walk){first, first + message.size, false};
}

static inline uint64_t pb_number_of(const pb_field *field) {
    return field->tag >> PB_TYPE_BITS;
}

static inline pb_wire_type pb_type_of(const pb_field *field) {
    return (pb_wire_type)(field->tag % (1 << PB_TYPE_BITS));
}

/* False if it is cut short or too long. */
static TS_ALWAYS_INLINE bool pb_take_varint(pb_walk *walk, uint64_t *value) {
    if (TS_LIKELY(walk->at < walk->end && *walk->at < 0x80)) {
        *value = *walk->at++;
        return true;
    }
    *value = 0;
    for (unsigned shift = 0; shift < 64 && walk->at < walk->end; shift += 7) {
        uint8_t byte = *walk->at++;
        *value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

static TS_ALWAYS_INLINE bool pb_take_fixed(pb_walk *walk, size_t width, uint64_t *value) {
    if ((size_t)(walk->end - walk->at) < width)
        return false;
    *value = ts_load_le(walk->at, width);
    walk->at += width;
    return true;
}

static TS_ALWAYS_INLINE bool pb_take_bytes(pb_walk *walk, tseek_text *bytes) {
    uint64_t size;
    if (!pb_take_varint(walk, &size) || size > (size_t)(walk->end - walk->at))
        return false;
    *bytes = (tseek_text){(const char *)walk->at, size};
    walk->at += size;
    return true;
}

static TS_ALWAYS_INLINE bool pb_take_value(pb_walk *walk, pb_field *field) {
    pb_wire_type type = pb_type_of(field);
    if (type == PB_VARINT)
        return pb_take_varint(walk, &field->value);
    if (type == PB_BYTES)
        return pb_take_bytes(walk, &field->bytes);
    if (type == PB_FIXED64)
        return pb_take_fixed(walk, 8, &field->value);
    return type == PB_FIXED32 && pb_take_fixed(walk, 4, &field->value);
}

/* False at the end of the message, or at a fault. */
static TS_ALWAYS_INLINE bool pb_next(pb_walk *walk, pb_field *field) {
    *field = (pb_field){0};
    if (walk->at == walk->end)
        return false;
    if (TS_LIKELY(pb_take_varint(walk, &field->tag) && pb_number_of(field) &&
                  pb_take_value(walk, field)))
        return true;
    walk->is_malformed = true;
    walk->at = walk->end;
    return false;
}

/* The next of a repeated field of messages or strings. */
bool ts_pb_next_bytes(pb_walk *walk, unsigned number, tseek_text *bytes);
/* The first and the last of them. `bytes` is NULL if there is none. */
tseek_text ts_pb_first_bytes(tseek_text message, unsigned number);
tseek_text ts_pb_last_bytes(tseek_text message, unsigned number);

/* The numbers of a repeated field, whether they stand alone or are packed back to back. */
typedef struct {
    pb_walk fields, packed;
    unsigned number;
    pb_wire_type type; /* PB_VARINT or PB_FIXED64 */
} pb_numbers;

pb_numbers ts_pb_numbers_of(tseek_text message, unsigned number, pb_wire_type type);
bool ts_pb_next_number_slowly(pb_numbers *numbers, uint64_t *value);

static inline bool pb_next_number(pb_numbers *numbers, uint64_t *value) {
    pb_walk rest = numbers->packed;
    if (numbers->type != PB_VARINT || !pb_take_varint(&rest, value))
        return ts_pb_next_number_slowly(numbers, value);
    numbers->packed.at = rest.at;
    return true;
}

enum { PB_MESSAGE_FIELDS = 64 };

/* The last of each field whose number is below PB_MESSAGE_FIELDS. */
typedef struct {
    tseek_text body;
    bool is_malformed;
    uint64_t present; /* a bit for each number */
    uint8_t types[PB_MESSAGE_FIELDS];
    union {
        uint64_t value;
        tseek_text bytes;
    } fields[PB_MESSAGE_FIELDS];
} pb_message;

void ts_pb_decode(tseek_text body, pb_message *message);

static inline bool pb_has(const pb_message *message, unsigned number, pb_wire_type type) {
    return message->present >> number & 1 && message->types[number] == type;
}

/* A field that is missing, or of another type, is 0 or empty. */
static inline uint64_t pb_unsigned(const pb_message *message, unsigned number) {
    return pb_has(message, number, PB_VARINT) ? message->fields[number].value : 0;
}

static inline int64_t pb_signed(const pb_message *message, unsigned number) {
    return (int64_t)pb_unsigned(message, number);
}

static inline tseek_text pb_bytes(const pb_message *message, unsigned number) {
    return pb_has(message, number, PB_BYTES) ? message->fields[number].bytes : (tseek_text){"", 0};
}

static inline double pb_double_of_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline double pb_double(const pb_message *message, unsigned number) {
    return pb_double_of_bits(pb_has(message, number, PB_FIXED64) ? message->fields[number].value
                                                                 : 0);
}

#endif
