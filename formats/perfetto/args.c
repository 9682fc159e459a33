/* Puts an event's args together. A span's are those of its begin, overlaid member by member with
 * those of its end. */
#include "formats/perfetto/args.h"

#include "engine/base/table.h"
#include "engine/base/text.h"
#include "formats/perfetto/annotations.h"
#include "formats/perfetto/atrace_line.h"

#include <inttypes.h>
#include <xxhash.h>

enum { SOURCE_FILE = 2, SOURCE_FUNCTION = 3, SOURCE_LINE = 4 };
enum { TASK_POSTED_FROM_IID = 1 };

typedef struct {
    XXH128_hash_t key;  /* of its name */
    size_t start, size; /* of its name, colon and value in the text */
    const perfetto_stored_event *record;
} member;

typedef struct {
    ts_buffer text;
    TS_TABLE(member) members;
} member_list;

/* Enters the member that was just written from `start`, whose name ends at `colon`. Unless it is an
 * annotation, it gives way to one of the same record. */
static void enter(member_list *list, const perfetto_stored_event *record, size_t start,
                  size_t colon, bool is_annotation) {
    if (list->text.failed || !TS_TABLE_RESERVE(&list->members, 1)) {
        list->text.failed = true;
        return;
    }
    XXH128_hash_t name = XXH3_128bits(list->text.data + start, colon - start);
    member *entry = list->members.items + TS_TABLE_ADD(&list->members, name, );
    if (is_annotation || entry->record != record)
        *entry = (member){name, start, list->text.size - start, record};
}

/* Gives where the member starts. */
static size_t begin_addition(member_list *list, const char *name) {
    size_t start = list->text.size;
    ts_put_format(&list->text, "\"%s\":", name);
    return start;
}

static void end_addition(member_list *list, const perfetto_stored_event *record, size_t start,
                         const char *name) {
    enter(list, record, start, start + strlen(name) + strlen("\"\""), false);
}

static tseek_status add_annotations(member_list *list, const perfetto_stored_event *record) {
    pb_walk walk = pb_walk_over(record->fields.body);
    for (tseek_text body; ts_pb_next_bytes(&walk, EVENT_ANNOTATIONS, &body);) {
        pb_message annotation;
        ts_pb_decode(body, &annotation);
        size_t start = list->text.size;
        TS_TRY(ts_perfetto_put_annotation_name(record, &annotation, &list->text));
        size_t colon = list->text.size;
        ts_put_byte(&list->text, ':');
        TS_TRY(ts_perfetto_put_annotation_value(record, &annotation, &list->text));
        enter(list, record, start, colon, true);
    }
    return TSEEK_OK;
}

static void add_location(member_list *list, const perfetto_stored_event *record, const char *name,
                         const pb_message *location) {
    size_t start = begin_addition(list, name);
    ts_put_string(&list->text, "{\"file\":");
    ts_put_json_string(&list->text, pb_bytes(location, SOURCE_FILE));
    ts_put_string(&list->text, ",\"function\":");
    ts_put_json_string(&list->text, pb_bytes(location, SOURCE_FUNCTION));
    ts_put_string(&list->text, ",\"line\":");
    ts_put_json_integer(&list->text, pb_unsigned(location, SOURCE_LINE));
    ts_put_byte(&list->text, '}');
    end_addition(list, record, start, name);
}

static tseek_status add_locations(member_list *list, const perfetto_stored_event *record) {
    const pb_message *fields = &record->fields;
    pb_message location, task;
    if (pb_has(fields, EVENT_SOURCE, PB_BYTES)) {
        ts_pb_decode(pb_bytes(fields, EVENT_SOURCE), &location);
        add_location(list, record, "source", &location);
    } else if (pb_has(fields, EVENT_SOURCE_IID, PB_VARINT)) {
        TS_TRY(ts_perfetto_entry_of(record, TABLE_SOURCE_LOCATIONS,
                                    pb_unsigned(fields, EVENT_SOURCE_IID), &location));
        add_location(list, record, "source", &location);
    }
    ts_pb_decode(pb_bytes(fields, EVENT_TASK), &task);
    if (pb_has(&task, TASK_POSTED_FROM_IID, PB_VARINT)) {
        TS_TRY(ts_perfetto_entry_of(record, TABLE_SOURCE_LOCATIONS,
                                    pb_unsigned(&task, TASK_POSTED_FROM_IID), &location));
        add_location(list, record, "posted_from", &location);
    }
    return TSEEK_OK;
}

static void add_flows(member_list *list, const perfetto_stored_event *record, bool are_ending) {
    const char *name = are_ending ? "terminating_flow_ids" : "flow_ids";
    pb_numbers ids = ts_perfetto_flow_ids(record, are_ending);
    uint64_t id;
    if (!pb_next_number(&ids, &id))
        return;
    size_t start = begin_addition(list, name);
    uint8_t separator = '[';
    do {
        ts_put_byte(&list->text, separator);
        ts_put_json_integer(&list->text, id);
        separator = ',';
    } while (pb_next_number(&ids, &id));
    ts_put_byte(&list->text, ']');
    end_addition(list, record, start, name);
}

static tseek_status add_record(member_list *list, const perfetto_stored_event *record) {
    TS_TRY(add_annotations(list, record));
    TS_TRY(add_locations(list, record));
    add_flows(list, record, false);
    add_flows(list, record, true);
    return TSEEK_OK;
}

/* An async event's id is its legacy one, or else the uuid of its track. */
static tseek_status add_id(member_list *list, const perfetto_stored_event *record, uint8_t traits) {
    pb_message legacy;
    ts_pb_decode(pb_bytes(&record->fields, EVENT_LEGACY), &legacy);
    uint64_t phase = pb_unsigned(&legacy, LEGACY_PHASE);
    uint64_t id = pb_unsigned(&record->fields, EVENT_TRACK);
    if (phase == 'b' || phase == 'n' || phase == 'S' || phase == 'T' || phase == 'p')
        id = pb_unsigned(&legacy, ts_perfetto_legacy_id_field(&legacy));
    else if (!(traits & PERFETTO_HAS_UUID_AS_ID))
        return TSEEK_OK;
    else if (!id)
        TS_TRY(ts_perfetto_find_default_track(record->reading, record->sequence, record->end, &id));
    size_t start = begin_addition(list, "id");
    ts_put_json_integer(&list->text, id);
    end_addition(list, record, start, "id");
    return TSEEK_OK;
}

static tseek_status put_track_event_args(ts_reading *reading, const ts_event *event,
                                         perfetto_record packet, member_list *list,
                                         ts_buffer *json) {
    perfetto_stored_event begin, end;
    ts_perfetto_open_event(reading, event->place, &packet, &begin);
    TS_TRY(add_record(list, &begin));
    TS_TRY(add_id(list, &begin, event->traits));
    if (ts_perfetto_has_end_packet(event, &begin)) {
        TS_TRY(ts_perfetto_record_at(reading, 1, event->extra, &packet));
        ts_perfetto_open_event(reading, event->extra, &packet, &end);
        TS_TRY(add_record(list, &end));
    }
    TS_TRY(ts_buffer_status(&list->text, reading->error));
    for (size_t i = 0; i < list->members.count; i++) {
        ts_put_byte(json, i ? ',' : '{');
        ts_put(json, list->text.data + list->members.items[i].start, list->members.items[i].size);
    }
    ts_put_string(json, list->members.count ? "}" : "");
    return TSEEK_OK;
}

static void put_atrace_args(tseek_text ftrace_event, ts_buffer *json) {
    tseek_text text = ts_pb_last_bytes(ts_pb_last_bytes(ftrace_event, FTRACE_PRINT), PRINT_LINE);
    atrace_line line;
    if (!ts_perfetto_parse_atrace(text, &line))
        return;
    bool has_id = line.letter == 'S' || line.letter == 'G';
    if (has_id)
        ts_put_format(json, "{\"id\":%" PRId64, line.number);
    if (line.track.bytes) {
        ts_put_string(json, has_id ? ",\"track\":" : "{\"track\":");
        ts_put_json_string(json, line.track);
    }
    if (has_id || line.track.bytes)
        ts_put_byte(json, '}');
}

static tseek_status put_stored_args(ts_reading *reading, const ts_event *event, ts_buffer *json) {
    perfetto_record record;
    TS_TRY(ts_perfetto_record_at(reading, 0, event->place, &record));
    if (record.tag != PERFETTO_FRAME_BYTE) {
        put_atrace_args(record.body, json);
        return TSEEK_OK;
    }
    member_list list = {0};
    tseek_status status = put_track_event_args(reading, event, record, &list, json);
    ts_buffer_release(&list.text);
    TS_TABLE_RELEASE(&list.members);
    return status;
}

tseek_status ts_perfetto_args(ts_reading *reading, const ts_event *event, ts_buffer *json) {
    if (perfetto_has_record(event))
        TS_TRY(put_stored_args(reading, event, json));
    else if (event->kind == TS_SPAN)
        ts_put_format(json, "{\"tid\":%" PRId32 ",\"prio\":%" PRId32 "}", (int32_t)event->extra,
                      perfetto_priority_of_run(event->extra));
    else if (event->kind == TS_SWITCH && event->extra)
        ts_put_format(json, "{\"waker\":%" PRId32 "}", (int32_t)(event->extra - 1));
    else if (event->kind == TS_SAMPLE && event->extra)
        ts_put_format(json, "{\"cpu\":%" PRIu32 "}", (uint32_t)(event->extra - 1));
    return ts_buffer_status(json, reading->error);
}
