/* An annotation has a name and one of many kinds of value, among them objects and arrays of further
 * annotations. Older traces nest values in a message of another form. */
#include "formats/perfetto/annotations.h"

#include "engine/base/json_check.h"
#include "engine/base/text.h"

#include <inttypes.h>

enum {
    ANNOTATION_NAME_IID = 1,
    ANNOTATION_BOOLEAN = 2,
    ANNOTATION_UNSIGNED = 3,
    ANNOTATION_SIGNED = 4,
    ANNOTATION_DOUBLE = 5,
    ANNOTATION_STRING = 6,
    ANNOTATION_POINTER = 7,
    ANNOTATION_OLD_VALUE = 8,
    ANNOTATION_JSON = 9,
    ANNOTATION_NAME = 10,
    ANNOTATION_MEMBERS = 11,
    ANNOTATION_ELEMENTS = 12,
    ANNOTATION_STRING_IID = 17,
};
enum {
    OLD_TYPE = 1,
    OLD_KEYS = 2,
    OLD_VALUES = 3,
    OLD_ELEMENTS = 4,
    OLD_SIGNED = 5,
    OLD_DOUBLE = 6,
    OLD_BOOLEAN = 7,
    OLD_STRING = 8,
};
enum { OLD_TYPE_OBJECT = 1, OLD_TYPE_ARRAY = 2 };
enum { MOST_LEVELS = 64 };

void ts_perfetto_open_event(ts_reading *reading, uint64_t place, const perfetto_record *packet,
                            perfetto_stored_event *event) {
    pb_message *fields = &event->fields;
    ts_pb_decode(packet->body, fields);
    event->reading = reading;
    event->place = place;
    event->end = packet->end;
    event->sequence = pb_unsigned(fields, PACKET_SEQUENCE);
    ts_pb_decode(pb_bytes(fields, PACKET_TRACK_EVENT), fields);
}

bool ts_perfetto_has_end_packet(const ts_event *event, const perfetto_stored_event *begin) {
    if (event->kind != TS_SPAN || event->traits & TS_UNFINISHED)
        return false;
    pb_message legacy;
    ts_pb_decode(pb_bytes(&begin->fields, EVENT_LEGACY), &legacy);
    return pb_unsigned(&legacy, LEGACY_PHASE) != 'X';
}

tseek_status ts_perfetto_entry_of(const perfetto_stored_event *event, perfetto_table table,
                                  uint64_t iid, pb_message *entry) {
    tseek_text body;
    TS_TRY(ts_perfetto_find_entry(event->reading, event->sequence, event->end, table, iid, &body));
    ts_pb_decode(body, entry);
    return TSEEK_OK;
}

pb_numbers ts_perfetto_flow_ids(const perfetto_stored_event *event, bool are_ending) {
    tseek_text body = event->fields.body;
    unsigned newer = are_ending ? EVENT_ENDING_FLOWS : EVENT_FLOWS;
    unsigned older = are_ending ? EVENT_OLD_ENDING_FLOWS : EVENT_OLD_FLOWS;
    if (event->fields.present >> newer & 1)
        return ts_pb_numbers_of(body, newer, PB_FIXED64);
    return ts_pb_numbers_of(event->fields.present >> older & 1 ? body : (tseek_text){0}, older,
                            PB_VARINT);
}

static tseek_status put_interned(const perfetto_stored_event *event, perfetto_table table,
                                 uint64_t iid, ts_buffer *json) {
    pb_message entry;
    TS_TRY(ts_perfetto_entry_of(event, table, iid, &entry));
    ts_put_json_string(json, pb_bytes(&entry, ENTRY_TEXT));
    if (json->size <= PERFETTO_MAX_ARGS_BYTES)
        return TSEEK_OK;
    uint64_t offset;
    TS_TRY(ts_perfetto_offset_of_place(event->reading, event->place, &offset));
    return ts_fail_at(event->reading, TSEEK_E_LIMIT, 0, offset,
                      "an event's args are past the limit of %zu MiB",
                      PERFETTO_MAX_ARGS_BYTES / TS_MIB);
}

tseek_status ts_perfetto_put_annotation_name(const perfetto_stored_event *event,
                                             const pb_message *annotation, ts_buffer *json) {
    if (pb_has(annotation, ANNOTATION_NAME_IID, PB_VARINT))
        return put_interned(event, TABLE_ARG_NAMES, pb_unsigned(annotation, ANNOTATION_NAME_IID),
                            json);
    ts_put_json_string(json, pb_bytes(annotation, ANNOTATION_NAME));
    return TSEEK_OK;
}

static void put_boolean(ts_buffer *json, bool value) {
    ts_put_string(json, value ? "true" : "false");
}

/* Appends JSON with white space outside its strings taken out, or as a tab where it parts two bare
 * words, which keeps such text invalid. */
static void put_without_space(ts_buffer *json, tseek_text text) {
    bool is_in_string = false, is_escaped = false, is_after_space = false;
    char before = ',';
    for (size_t i = 0; i < text.size; i++) {
        char byte = text.bytes[i];
        if (!is_in_string && (byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r')) {
            is_after_space = true;
            continue;
        }
        if (is_after_space && !strchr("[]{}:,", before) && !strchr("[]{}:,", byte))
            ts_put_byte(json, '\t');
        ts_put_byte(json, (uint8_t)byte);
        is_in_string ^= byte == '"' && !is_escaped;
        is_escaped = is_in_string && byte == '\\' && !is_escaped;
        is_after_space = false;
        before = byte;
    }
}

static void put_json_text(ts_buffer *json, tseek_text text) {
    size_t start = json->size;
    put_without_space(json, text);
    if (ts_json_is_valid(ts_text_after(ts_buffer_text(json), start)))
        return;
    json->size = start;
    ts_put_json_string(json, text);
}

static void put_old_scalar(ts_buffer *json, const pb_message *value) {
    if (pb_has(value, OLD_SIGNED, PB_VARINT))
        ts_put_json_integer(json, pb_signed(value, OLD_SIGNED));
    else if (pb_has(value, OLD_DOUBLE, PB_FIXED64))
        ts_put_json_double(json, pb_double(value, OLD_DOUBLE));
    else if (pb_has(value, OLD_BOOLEAN, PB_VARINT))
        put_boolean(json, pb_unsigned(value, OLD_BOOLEAN));
    else if (pb_has(value, OLD_STRING, PB_BYTES))
        ts_put_json_string(json, pb_bytes(value, OLD_STRING));
    else
        ts_put_string(json, "null");
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MOST_LEVELS deep */
static void put_old_value(ts_buffer *json, tseek_text body, unsigned level) {
    pb_message value;
    ts_pb_decode(level > MOST_LEVELS ? (tseek_text){0} : body, &value);
    uint64_t type = pb_unsigned(&value, OLD_TYPE);
    if (type != OLD_TYPE_OBJECT && type != OLD_TYPE_ARRAY) {
        put_old_scalar(json, &value);
        return;
    }
    bool is_object = type == OLD_TYPE_OBJECT;
    pb_walk keys = pb_walk_over(body), values = keys;
    tseek_text key, inner;
    ts_put_byte(json, is_object ? '{' : '[');
    for (size_t i = 0; ts_pb_next_bytes(&values, is_object ? OLD_VALUES : OLD_ELEMENTS, &inner) &&
                       (!is_object || ts_pb_next_bytes(&keys, OLD_KEYS, &key));
         i++) {
        ts_put_string(json, i ? "," : "");
        if (is_object) {
            ts_put_json_string(json, key);
            ts_put_byte(json, ':');
        }
        put_old_value(json, inner, level + 1);
    }
    ts_put_byte(json, is_object ? '}' : ']');
}

/* Gives TSEEK_END if the annotation has none of these. */
static tseek_status put_simple_value(const perfetto_stored_event *event, const pb_message *fields,
                                     unsigned level, ts_buffer *json) {
    if (pb_has(fields, ANNOTATION_BOOLEAN, PB_VARINT))
        put_boolean(json, pb_unsigned(fields, ANNOTATION_BOOLEAN));
    else if (pb_has(fields, ANNOTATION_UNSIGNED, PB_VARINT))
        ts_put_json_integer(json, pb_unsigned(fields, ANNOTATION_UNSIGNED));
    else if (pb_has(fields, ANNOTATION_SIGNED, PB_VARINT))
        ts_put_json_integer(json, pb_signed(fields, ANNOTATION_SIGNED));
    else if (pb_has(fields, ANNOTATION_DOUBLE, PB_FIXED64))
        ts_put_json_double(json, pb_double(fields, ANNOTATION_DOUBLE));
    else if (pb_has(fields, ANNOTATION_STRING, PB_BYTES))
        ts_put_json_string(json, pb_bytes(fields, ANNOTATION_STRING));
    else if (pb_has(fields, ANNOTATION_STRING_IID, PB_VARINT))
        return put_interned(event, TABLE_ARG_STRINGS, pb_unsigned(fields, ANNOTATION_STRING_IID),
                            json);
    else if (pb_has(fields, ANNOTATION_POINTER, PB_VARINT))
        ts_put_format(json, "\"0x%" PRIx64 "\"", pb_unsigned(fields, ANNOTATION_POINTER));
    else if (pb_has(fields, ANNOTATION_OLD_VALUE, PB_BYTES))
        put_old_value(json, pb_bytes(fields, ANNOTATION_OLD_VALUE), level);
    else if (pb_has(fields, ANNOTATION_JSON, PB_BYTES))
        put_json_text(json, pb_bytes(fields, ANNOTATION_JSON));
    else
        return TSEEK_END;
    return TSEEK_OK;
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MOST_LEVELS deep */
static tseek_status put_value(const perfetto_stored_event *event, const pb_message *annotation,
                              unsigned level, ts_buffer *json) {
    tseek_status status =
        level > MOST_LEVELS ? TSEEK_END : put_simple_value(event, annotation, level, json);
    if (status != TSEEK_END)
        return status;
    bool is_object = pb_has(annotation, ANNOTATION_MEMBERS, PB_BYTES);
    if (level > MOST_LEVELS || !(is_object || pb_has(annotation, ANNOTATION_ELEMENTS, PB_BYTES))) {
        ts_put_string(json, "null");
        return TSEEK_OK;
    }
    pb_walk walk = pb_walk_over(annotation->body);
    uint8_t separator = is_object ? '{' : '[';
    for (tseek_text body;
         ts_pb_next_bytes(&walk, is_object ? ANNOTATION_MEMBERS : ANNOTATION_ELEMENTS, &body);
         separator = ',') {
        pb_message inner;
        ts_pb_decode(body, &inner);
        ts_put_byte(json, separator);
        if (is_object) {
            TS_TRY(ts_perfetto_put_annotation_name(event, &inner, json));
            ts_put_byte(json, ':');
        }
        TS_TRY(put_value(event, &inner, level + 1, json));
    }
    ts_put_byte(json, is_object ? '}' : ']');
    return TSEEK_OK;
}

tseek_status ts_perfetto_put_annotation_value(const perfetto_stored_event *event,
                                              const pb_message *annotation, ts_buffer *json) {
    return put_value(event, annotation, 1, json);
}
