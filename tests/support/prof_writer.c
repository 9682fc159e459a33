/* Encodes the header and records of each version. */
#include "tests/support/prof_writer.h"

#define MAGIC "ysaE"

static void put(ts_buffer *out, uint64_t value, size_t width) {
    ts_put(out, &value, width);
}

static void put_name(ts_buffer *out, const char *name) {
    ts_put(out, name, strlen(name) + 1);
}

static size_t id_width(const prof_writer *writer) {
    return writer->version < PROF_VERSION(1, 3, 0) ? 4 : 8;
}

static ts_buffer *begin_frame(prof_list *list, size_t size) {
    list->count++;
    put(&list->bytes, size, 2);
    return &list->bytes;
}

void prof_frame(prof_list *list, tseek_text payload) {
    ts_put(begin_frame(list, payload.size), payload.bytes, payload.size);
}

uint32_t prof_descriptor(prof_writer *writer, prof_type type, const char *name) {
    uint32_t position = writer->descriptors.count;
    ts_buffer *out = begin_frame(&writer->descriptors, 16 + strlen(name) + 1 + sizeof "a.c");
    put(out, ~position, 4); /* its own id, which nothing may rely on */
    put(out, PROF_LINE, 4);
    put(out, PROF_COLOR, 4);
    put(out, type, 1);
    put(out, position % 8, 1); /* nor its status */
    put(out, strlen(name) + 1, 2);
    put_name(out, name);
    put_name(out, "a.c");
    return position;
}

static void move_list(ts_buffer *out, prof_list *list) {
    ts_put(out, list->bytes.data, list->bytes.size);
    ts_buffer_release(&list->bytes);
    list->count = 0;
}

static void end_thread(prof_writer *writer) {
    if (!writer->threads.count)
        return;
    ts_buffer *out = &writer->threads.bytes;
    writer->record_count += writer->switches.count + writer->records.count;
    put(out, writer->switches.count, 4);
    move_list(out, &writer->switches);
    put(out, writer->records.count, 4);
    move_list(out, &writer->records);
}

void prof_thread(prof_writer *writer, uint64_t id, const char *name) {
    end_thread(writer);
    ts_buffer *out = &writer->threads.bytes;
    writer->threads.count++;
    put(out, id, id_width(writer));
    put(out, name ? strlen(name) + 1 : 0, 2);
    if (name)
        put_name(out, name);
}

void prof_switch(prof_writer *writer, uint64_t begin, uint64_t end, const char *name) {
    ts_buffer *out = begin_frame(&writer->switches, 16 + id_width(writer) + strlen(name) + 1);
    put(out, begin, 8);
    put(out, end, 8);
    put(out, PROF_TARGET, id_width(writer));
    put_name(out, name);
}

static ts_buffer *begin_record(prof_writer *writer, size_t size, uint64_t begin, uint64_t end,
                               uint32_t descriptor) {
    ts_buffer *out = begin_frame(&writer->records, size);
    put(out, begin, 8);
    put(out, end, 8);
    put(out, descriptor, 4);
    return out;
}

void prof_record(prof_writer *writer, uint64_t begin, uint64_t end, uint32_t descriptor,
                 const char *runtime_name) {
    put_name(begin_record(writer, 21 + strlen(runtime_name), begin, end, descriptor), runtime_name);
}

void prof_value(prof_writer *writer, uint64_t time, uint32_t descriptor, uint8_t type,
                bool is_array, tseek_text data) {
    prof_value_with_id(writer, time, descriptor, type, is_array, data, PROF_VALUE_ID);
}

void prof_value_with_id(prof_writer *writer, uint64_t time, uint32_t descriptor, uint8_t type,
                        bool is_array, tseek_text data, uint64_t value_id) {
    ts_buffer *out = begin_record(writer, 34 + data.size, time, time, descriptor);
    put(out, 0, 2);
    put(out, data.size, 2);
    put(out, type, 1);
    put(out, is_array, 1);
    put(out, value_id, 8);
    ts_put(out, data.bytes, data.size);
}

void prof_bookmark(prof_writer *writer, uint64_t ns, const char *text) {
    ts_buffer *out = begin_frame(&writer->bookmarks, 13 + strlen(text));
    put(out, ns, 8);
    put(out, PROF_COLOR, 4);
    put_name(out, text);
}

/* The byte totals are only hints, so these are nonsense. */
static void put_counts(ts_buffer *file, const prof_writer *writer) {
    bool reordered = writer->version >= PROF_VERSION(2, 0, 0);
    put(file, UINT64_MAX, reordered ? 8 : 0);
    put(file, UINT64_MAX, reordered ? 8 : 0);
    put(file, writer->record_count, 4);
    put(file, UINT64_MAX, reordered ? 0 : 8);
    put(file, writer->descriptors.count, 4);
    put(file, UINT64_MAX, reordered ? 0 : 8);
    if (writer->version >= PROF_LATEST) {
        put(file, writer->threads.count, 4);
        put(file, writer->bookmarks.count, 4);
    }
}

tseek_text prof_finish(prof_writer *writer) {
    end_thread(writer);
    ts_buffer file = {0};
    ts_put_string(&file, MAGIC);
    put(&file, writer->version, 4);
    put(&file, PROF_PID, writer->version > PROF_VERSION(1, 0, 0) ? id_width(writer) : 0);
    put(&file, writer->frequency, 8);
    put(&file, writer->begin, 8);
    put(&file, writer->begin + 1, 8); /* the capture's end, which bounds nothing */
    put_counts(&file, writer);
    move_list(&file, &writer->descriptors);
    move_list(&file, &writer->threads);
    if (writer->version >= PROF_LATEST)
        ts_put_string(&file, MAGIC);
    if (writer->bookmarks.count) {
        move_list(&file, &writer->bookmarks);
        ts_put_string(&file, MAGIC);
    }
    return keep(file);
}
