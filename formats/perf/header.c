/* Reads the attrs and the features. */
#include "formats/perf/header.h"

#include "engine/base/files/io.h"
#include "engine/base/symbols/named_file.h"
#include "engine/base/text.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

enum { MAGIC_BYTES = 8, PIPE_HEADER = 16, FILE_HEADER = 104, SECTION = 16, LEAST_ATTR = 64 };
enum { FEATURE_BITS_AT = 72, MOST_SECTION_BYTES = 64 << 20, BUILD_ID_FIELD = 24, UPDATE_NAME = 2 };
enum { HEADER_SLOT, TABLE_SLOT, SECTION_SLOT };

enum {
    FORMATS = 1,
    BUILD_IDS = 2,
    HOST = 3,
    KERNEL_RELEASE = 4,
    PERF_VERSION = 5,
    ARCHITECTURE = 6,
    PROCESSOR = 8,
    COMMAND_LINE = 11,
    EVENT_NAMES = 12,
    STATISTICS = 19,
    FOLDER = 24,
    WALL_CLOCK = 29,
};

static bool has_magic(ts_cursor head, const char *magic) {
    return head.size >= MAGIC_BYTES && memcmp(head.base, magic, MAGIC_BYTES) == 0;
}

static bool has_feature(ts_cursor head, unsigned bit) {
    return head.size == FILE_HEADER && ts_le64(head.base + MAGIC_BYTES) == FILE_HEADER &&
           head.base[FEATURE_BITS_AT + bit / 8] >> bit % 8 & 1;
}

static tseek_status probe_folder(ts_probe *probe) {
    char path[PATH_MAX], magic[MAGIC_BYTES];
    snprintf(path, sizeof path, "%s/data", probe->path);
    int file;
    TS_TRY(ts_open_if_regular(path, &file, probe->error));
    if (file < 0)
        return TSEEK_OK;
    if (ts_read_at(file, 0, magic, sizeof magic) && memcmp(magic, "PERFILE2", sizeof magic) == 0)
        probe->match = TS_MATCH_MAGIC;
    close(file);
    return TSEEK_OK;
}

tseek_status ts_perf_probe(ts_probe *probe) {
    if (!probe->source)
        return probe_folder(probe);
    ts_cursor head;
    TS_TRY(ts_source_view(probe->source, 0, FILE_HEADER, probe->spare, &head, probe->error));
    if (has_magic(head, "PERFILE2") || has_magic(head, "2ELIFREP") || has_magic(head, "PERFFILE"))
        probe->match = TS_MATCH_MAGIC;
    const char *slash = strrchr(probe->path, '/');
    probe->whole_folder = probe->match && has_feature(head, FOLDER) &&
                          strcmp(slash ? slash + 1 : probe->path, "data") == 0;
    return TSEEK_OK;
}

/* ---- Features ---- */

static tseek_text take_padded_string(ts_cursor *bytes) {
    ts_cursor padded = ts_take_part(bytes, ts_take_le(bytes, 4));
    return ts_perf_take_string(&padded);
}

static tseek_status read_build_id(perf_recording *recording, perf_record *record) {
    ts_take(&record->body, 4); /* a pid */
    const uint8_t *field = ts_take(&record->body, BUILD_ID_FIELD);
    if (!field || (record->misc & PERF_MODE_MASK) > PERF_MODE_ELSEWHERE)
        return TSEEK_OK;
    bool has_size = record->misc & PERF_MISC_BUILD_ID_HAS_SIZE;
    ts_build_id id = ts_build_id_of(field, has_size ? field[TS_BUILD_ID_BYTES] : TS_BUILD_ID_BYTES);
    return ts_perf_add_build_id(&recording->modules, ts_perf_take_string(&record->body), id,
                                recording->reading->error);
}

static tseek_status read_build_ids(perf_recording *recording, ts_cursor *bytes) {
    for (perf_record record; perf_take_record(bytes, &record);) {
        TS_TRY(read_build_id(recording, &record));
        bytes->overrun |= record.body.overrun;
    }
    bytes->overrun |= ts_cursor_left(bytes) > 0;
    return TSEEK_OK;
}

static tseek_status read_event_names(perf_recording *recording, ts_cursor *bytes) {
    uint64_t count = ts_take_le(bytes, 4), attr_size = ts_take_le(bytes, 4);
    for (uint32_t attr = 0; attr < count && !bytes->overrun; attr++) {
        ts_take(bytes, attr_size);
        uint64_t ids = ts_take_le(bytes, 4);
        if (!ts_perf_name_event(&recording->events, attr, take_padded_string(bytes)))
            return ts_fail_memory(recording->reading->error);
        ts_take(bytes, 8 * ids);
    }
    return TSEEK_OK;
}

static void read_wall_clock(perf_recording *recording, ts_cursor *bytes) {
    ts_take(bytes, 4 + 4); /* a version, and which clock it is */
    int64_t wall = (int64_t)ts_take_le(bytes, 8), own = (int64_t)ts_take_le(bytes, 8);
    bytes->overrun |= wall < 0 || own < 0;
    if (!bytes->overrun)
        ts_scan_origin(recording->scan, wall - own);
}

static tseek_status read_strings(perf_recording *recording, uint64_t bit, ts_cursor *bytes) {
    static const char *const keys[] = {[HOST] = "host",           [KERNEL_RELEASE] = "kernel",
                                       [PERF_VERSION] = "perf",   [ARCHITECTURE] = "architecture",
                                       [PROCESSOR] = "processor", [COMMAND_LINE] = "command"};
    if (bit >= TS_COUNT_OF(keys) || !keys[bit])
        return TSEEK_OK;
    ts_buffer json = {0};
    if (bit == COMMAND_LINE) {
        ts_put_byte(&json, '[');
        for (uint64_t i = 0, count = ts_take_le(bytes, 4); i < count && !bytes->overrun; i++) {
            ts_put_string(&json, i ? "," : "");
            ts_put_json_string(&json, take_padded_string(bytes));
        }
        ts_put_byte(&json, ']');
    } else {
        tseek_text text = take_padded_string(bytes);
        ts_put_json_string(&json, text);
        if (bit == ARCHITECTURE)
            recording->is_of_other_processor = !ts_text_equal(text, ts_text_of("x86_64"));
    }
    tseek_status status = ts_buffer_status(&json, recording->reading->error);
    if (status == TSEEK_OK && !bytes->overrun)
        ts_scan_field(recording->scan, keys[bit], ts_buffer_text(&json));
    ts_buffer_release(&json);
    return status;
}

static tseek_status read_feature(perf_recording *recording, uint64_t bit, ts_cursor bytes,
                                 uint64_t place) {
    if (bit > WALL_CLOCK || recording->features_seen >> bit & 1)
        return TSEEK_OK;
    recording->features_seen |= (uint64_t)1 << bit;
    if (bit == FORMATS)
        ts_put(&recording->formats, bytes.base, bytes.size);
    else if (bit == BUILD_IDS)
        TS_TRY(read_build_ids(recording, &bytes));
    else if (bit == EVENT_NAMES)
        TS_TRY(read_event_names(recording, &bytes));
    else if (bit == STATISTICS)
        recording->is_statistics = true;
    else if (bit == WALL_CLOCK)
        read_wall_clock(recording, &bytes);
    else
        TS_TRY(read_strings(recording, bit, &bytes));
    ts_perf_warn(recording->reading, PERF_BAD_FEATURE, place, bytes.overrun);
    return ts_buffer_status(&recording->formats, recording->reading->error);
}

/* ---- Files ---- */

/* Takes a section's offset and size from `table`. The view is overrun unless it is whole. */
static tseek_status view_section(ts_reading *reading, unsigned slot, uint32_t file,
                                 ts_cursor *table, ts_cursor *view) {
    uint64_t offset = ts_take_le(table, 8), size = ts_take_le(table, 8);
    *view = (ts_cursor){.overrun = true};
    if (table->overrun || size > MOST_SECTION_BYTES || offset > INT64_MAX)
        return TSEEK_OK;
    TS_TRY(ts_view(reading, slot, file, offset, size, view));
    view->overrun = view->size < size;
    return TSEEK_OK;
}

static tseek_status read_attrs(perf_recording *recording, uint32_t file, ts_cursor *head) {
    ts_reading *reading = recording->reading;
    uint64_t stride = ts_take_le(head, 8), id_bytes = 0;
    ts_cursor attrs, ids;
    TS_TRY(view_section(reading, TABLE_SLOT, file, head, &attrs));
    if (attrs.overrun || stride < LEAST_ATTR + SECTION || attrs.size % stride)
        return ts_fail_at(reading, TSEEK_E_FORMAT, file, PIPE_HEADER,
                          "the table of recorded events is damaged or cut short");
    while (ts_cursor_left(&attrs)) {
        ts_cursor attr = ts_take_part(&attrs, stride - SECTION);
        TS_TRY(view_section(reading, SECTION_SLOT, file, &attrs, &ids));
        if (ids.overrun || (id_bytes += ids.size) > MOST_SECTION_BYTES)
            return ts_fail_at(reading, TSEEK_E_FORMAT, file, PIPE_HEADER,
                              "the ids of a recorded event are damaged or cut short");
        TS_TRY(ts_perf_add_event(&recording->events, reading, attr, ids));
    }
    return TSEEK_OK;
}

static tseek_status read_features(perf_recording *recording, ts_cursor head, perf_data data) {
    ts_reading *reading = recording->reading;
    ts_cursor table, last, bytes;
    TS_TRY(ts_view(reading, SECTION_SLOT, data.file, data.end - 1, 1, &last));
    if (!last.size)
        return TSEEK_OK; /* the walk will say where the file ends */
    TS_TRY(ts_view(reading, TABLE_SLOT, data.file, data.end, (size_t)SECTION * (WALL_CLOCK + 1),
                   &table));
    for (unsigned bit = 0; bit <= WALL_CLOCK; bit++) {
        if (!has_feature(head, bit))
            continue;
        uint64_t place = perf_place(data.file, data.end + table.pos, 0);
        TS_TRY(view_section(reading, SECTION_SLOT, data.file, &table, &bytes));
        if (bytes.overrun)
            ts_perf_warn(reading, PERF_BAD_FEATURE, place, 1);
        else
            TS_TRY(read_feature(recording, bit, bytes, place));
    }
    return TSEEK_OK;
}

static const char *reason_to_refuse(ts_cursor head) {
    if (has_magic(head, "2ELIFREP"))
        return "it was recorded on a big-endian machine, which is not supported";
    if (has_magic(head, "PERFFILE"))
        return "it was written by a perf from before 2012, which is not supported";
    if (!has_magic(head, "PERFILE2"))
        return "it does not begin as a perf.data does";
    uint64_t size = head.size >= PIPE_HEADER ? ts_le64(head.base + MAGIC_BYTES) : FILE_HEADER;
    if (size != PIPE_HEADER && size != FILE_HEADER)
        return "its header has a size that perf does not write";
    return head.size < size ? "its header is cut short" : NULL;
}

tseek_status ts_perf_read_header(perf_recording *recording, uint32_t file, perf_data *data) {
    ts_reading *reading = recording->reading;
    ts_cursor head;
    TS_TRY(ts_view(reading, HEADER_SLOT, file, 0, FILE_HEADER, &head));
    const char *reason = reason_to_refuse(head);
    if (!reason && has_feature(head, FOLDER) && !ts_scan_is_folder(recording->scan))
        reason = "it is the file `data` of a recording that is a folder; keep it in that folder, "
                 "under that name";
    if (reason)
        return ts_fail_at(reading, TSEEK_E_FORMAT, file, 0, "%s", reason);
    *data = (perf_data){file, PIPE_HEADER, UINT64_MAX};
    ts_cursor_seek(&head, MAGIC_BYTES);
    bool is_pipe = ts_take_le(&head, 8) == PIPE_HEADER;
    ts_scan_version(recording->scan, is_pipe ? "2, pipe mode" : "2");
    if (is_pipe)
        return TSEEK_OK;
    TS_TRY(read_attrs(recording, file, &head));
    data->start = ts_take_le(&head, 8);
    uint64_t size = ts_take_le(&head, 8);
    if ((data->start | size) >> PERF_OFFSET_BITS)
        return ts_fail_at(reading, TSEEK_E_LIMIT, file, head.pos - SECTION,
                          "its records lie past the limit of 1 TiB");
    if (!size) {
        ts_perf_warn(reading, PERF_KILLED, perf_place(file, head.pos - 8, 0), 1);
        return TSEEK_OK;
    }
    data->end = data->start + size;
    return read_features(recording, head, *data);
}

/* ---- Pipes ---- */

tseek_status ts_perf_keep_formats(perf_recording *recording, uint32_t file, uint64_t offset,
                                  uint64_t size) {
    ts_cursor bytes;
    TS_TRY(ts_view(recording->reading, SECTION_SLOT, file, offset, TS_MIN(size, MOST_SECTION_BYTES),
                   &bytes));
    return read_feature(recording, FORMATS, bytes, perf_place(file, offset, 0));
}

static tseek_status read_attr_record(perf_recording *recording, ts_cursor *body) {
    uint64_t size = body->size >= LEAST_ATTR ? ts_le32(body->base + 4) : 0;
    ts_cursor attr = ts_take_part(body, TS_MAX(size, LEAST_ATTR));
    if (body->overrun)
        return TSEEK_OK;
    return ts_perf_add_event(&recording->events, recording->reading, attr,
                             ts_take_part(body, ts_cursor_left(body)));
}

static tseek_status read_update(perf_recording *recording, ts_cursor *body) {
    uint64_t kind = ts_take_le(body, 8), id = ts_take_le(body, 8);
    perf_events *events = &recording->events;
    if (kind == UPDATE_NAME &&
        !ts_perf_name_event(events, perf_attr_with_id(events, id), ts_perf_take_string(body)))
        return ts_fail_memory(recording->reading->error);
    return TSEEK_OK;
}

tseek_status ts_perf_read_header_record(perf_recording *recording, perf_record record,
                                        uint64_t place) {
    ts_cursor *body = &record.body;
    if (record.type == PERF_ATTR) {
        TS_TRY(read_attr_record(recording, body));
    } else if (record.type == PERF_BUILD_ID) {
        TS_TRY(read_build_id(recording, &record));
    } else if (record.type == PERF_EVENT_UPDATE) {
        TS_TRY(read_update(recording, body));
    } else {
        uint64_t bit = ts_take_le(body, 8);
        TS_TRY(read_feature(recording, bit, ts_take_part(body, ts_cursor_left(body)), place));
    }
    ts_perf_warn(recording->reading, PERF_SHORT_RECORD, place, body->overrun);
    return TSEEK_OK;
}
