/* The parts of the wire format that need not be inlined. */
#include "formats/perfetto/wire.h"

bool ts_pb_next_bytes(pb_walk *walk, unsigned number, tseek_text *bytes) {
    for (pb_field field; pb_next(walk, &field);)
        if (field.tag == PB_TAG(number, PB_BYTES)) {
            *bytes = field.bytes;
            return true;
        }
    return false;
}

tseek_text ts_pb_first_bytes(tseek_text message, unsigned number) {
    pb_walk walk = pb_walk_over(message);
    tseek_text first = {0};
    ts_pb_next_bytes(&walk, number, &first);
    return first;
}

tseek_text ts_pb_last_bytes(tseek_text message, unsigned number) {
    pb_walk walk = pb_walk_over(message);
    tseek_text last = {0};
    while (ts_pb_next_bytes(&walk, number, &last))
        continue;
    return last;
}

pb_numbers ts_pb_numbers_of(tseek_text message, unsigned number, pb_wire_type type) {
    return (pb_numbers){pb_walk_over(message), pb_walk_over((tseek_text){0}), number, type};
}

static bool take_packed(pb_numbers *numbers, uint64_t *value) {
    pb_walk *packed = &numbers->packed;
    if (packed->at == packed->end)
        return false;
    if (numbers->type == PB_VARINT ? pb_take_varint(packed, value)
                                   : pb_take_fixed(packed, 8, value))
        return true;
    packed->at = packed->end;
    numbers->fields.is_malformed = true;
    return false;
}

bool ts_pb_next_number_slowly(pb_numbers *numbers, uint64_t *value) {
    while (!take_packed(numbers, value)) {
        pb_field field;
        if (!pb_next(&numbers->fields, &field))
            return false;
        if (field.tag == PB_TAG(numbers->number, numbers->type)) {
            *value = field.value;
            return true;
        }
        if (field.tag == PB_TAG(numbers->number, PB_BYTES))
            numbers->packed = pb_walk_over(field.bytes);
    }
    return true;
}

void ts_pb_decode(tseek_text body, pb_message *message) {
    pb_walk walk = pb_walk_over(body);
    uint64_t present = 0;
    for (pb_field field; pb_next(&walk, &field);) {
        uint64_t number = pb_number_of(&field);
        if (number >= PB_MESSAGE_FIELDS)
            continue;
        present |= (uint64_t)1 << number;
        message->types[number] = (uint8_t)pb_type_of(&field);
        if (pb_type_of(&field) == PB_BYTES)
            message->fields[number].bytes = field.bytes;
        else
            message->fields[number].value = field.value;
    }
    message->body = body;
    message->present = present;
    message->is_malformed = walk.is_malformed;
}
