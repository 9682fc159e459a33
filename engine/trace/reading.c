/* What formats/reader.h offers a reader at any time. */
#include "engine/trace/decoder.h"

#include <inttypes.h>

enum { VIEWS_OF_A_LOOK_UP = 256 };

const ts_warning ts_warning_negative_dur = {
    "negative_dur", "an event ends before it starts, and was given length 0", false};

ts_source *ts_file(const ts_reading *reading, uint32_t file) {
    return ts_inputs_file(reading->host->from.inputs, file);
}

tseek_status ts_view(ts_reading *reading, unsigned slot, uint32_t file, uint64_t offset,
                     size_t size, ts_cursor *view) {
    ts_source *source = ts_file(reading, file);
    if (!source)
        return ts_fail_index(reading->error);
    ts_decoder *host = reading->host;
    bool looks_up = !reading->indexing && host->views_taken++ < VIEWS_OF_A_LOOK_UP;
    return (looks_up ? ts_source_fetch : ts_source_view)(source, offset, size, &host->views[slot],
                                                         view, reading->error);
}

tseek_status ts_open_reader_state(ts_reading *reading) {
    void *state;
    TS_TRY(reading->host->from.reader->open(reading, &state));
    reading->state = state;
    return TSEEK_OK;
}

uint64_t ts_saved_size(const ts_reading *reading) {
    const ts_decoding *from = &reading->host->from;
    if (from->index)
        return from->index->sections[TS_SECTION_READER].size;
    return from->saved->mapping.bytes ? from->saved->mapping.size : from->saved->bytes.size;
}

tseek_status ts_saved(ts_reading *reading, uint64_t offset, uint64_t size, ts_cursor *view) {
    const ts_decoding *from = &reading->host->from;
    if (from->index)
        return ts_index_view(from->index, TS_SECTION_READER, offset, size, view, reading->error);
    uint64_t whole = ts_saved_size(reading);
    if (offset > whole || size > whole - offset)
        return ts_fail_index(reading->error);
    *view = (ts_cursor){.base = (const uint8_t *)"", .size = size};
    if (size && from->saved->mapping.bytes)
        view->base = ts_mapping_touch(&from->saved->mapping, offset, size);
    else if (size)
        view->base = from->saved->bytes.data + offset;
    return TSEEK_OK;
}

tseek_status ts_name(ts_reading *reading, tseek_text text, uint32_t *id) {
    ts_decoder *host = reading->host;
    if (host->from.index) {
        TS_TRY(ts_name_find(host->from.index, &host->name_cache, text, id, reading->error));
        return *id == TS_NONE ? ts_fail_index(reading->error) : TSEEK_OK;
    }
    if (text.size > TS_MAX_NAME_BYTES)
        return ts_fail_at(reading, TSEEK_E_LIMIT, TS_NONE, TS_NO_OFFSET,
                          "a name of %zu bytes, \"%.32s...\", is past the limit of %d", text.size,
                          text.bytes, TS_MAX_NAME_BYTES);
    return ts_name_table_add(host->from.names, &host->name_cache, text, id, reading->error);
}

tseek_status ts_name_text(ts_reading *reading, uint32_t id, tseek_text *text) {
    ts_index *index = reading->host->from.index;
    if (!index || id >= index->names)
        return ts_fail_index(reading->error);
    return ts_index_name(index, id, text, reading->error);
}

static void count_warning(ts_decoder *host, const ts_warning *warning, uint32_t file,
                          uint64_t offset, uint64_t count) {
    for (size_t i = 0; i < host->warnings.count; i++) {
        ts_counted_warning *known = &host->warnings.items[i];
        if (known->warning != warning)
            continue;
        known->count += count;
        if (file < known->file || (file == known->file && offset < known->offset)) {
            known->file = file;
            known->offset = offset;
        }
        return;
    }
    host->warning_lost |=
        !TS_PUSH(&host->warnings, (ts_counted_warning){warning, file, offset, count});
}

void ts_warn(ts_reading *reading, const ts_warning *warning, uint32_t file, uint64_t offset,
             uint64_t count) {
    if (reading->indexing && count)
        count_warning(reading->host, warning, file, offset, count);
}

/* The decoder keeps it until the question takes it from there. */
void ts_warn_of_args(ts_reading *reading, const ts_warning *warning, uint64_t offset) {
    count_warning(reading->host, warning, 0, offset, 1);
}

tseek_status ts_offset_of_place(ts_reading *reading, uint64_t place, uint64_t *offset) {
    const ts_reader *reader = reading->host->from.reader;
    *offset = place;
    return reader->offset_of_place ? reader->offset_of_place(reading, place, offset) : TSEEK_OK;
}

static const char *path_of(const ts_inputs *inputs, uint32_t file) {
    const ts_source *source = ts_inputs_file(inputs, file);
    return source ? ts_source_path(source) : ts_path_shown(inputs->trace);
}

static bool is_derived(const ts_inputs *inputs, uint32_t file) {
    const ts_source *source = ts_inputs_file(inputs, file);
    return source && ts_source_is_derived(source);
}

void ts_error_locate(tseek_error *error, const ts_inputs *inputs, uint32_t file, uint64_t offset) {
    ts_error_blame(error, path_of(inputs, file));
    error->offset = offset <= INT64_MAX && !is_derived(inputs, file) ? (int64_t)offset : -1;
}

void ts_put_location(ts_buffer *out, const ts_inputs *inputs, uint32_t file, uint64_t offset) {
    ts_put_format(out, "%s: ", path_of(inputs, file));
    if (offset != TS_NO_OFFSET)
        ts_put_format(out, "byte %" PRIu64 "%s: ", offset,
                      is_derived(inputs, file) ? " of its unpacked data" : "");
}

void ts_error_at(ts_reading *reading, tseek_status status, uint32_t file, uint64_t offset,
                 const char *format, ...) {
    ts_buffer message = {0};
    ts_put_location(&message, reading->host->from.inputs, file, offset);
    va_list arguments;
    va_start(arguments, format);
    ts_put_format_list(&message, format, arguments);
    va_end(arguments);
    ts_error_set(reading->error, status, "%s",
                 message.failed ? "out of memory" : (const char *)message.data);
    ts_error_locate(reading->error, reading->host->from.inputs, file, offset);
    ts_buffer_release(&message);
}
