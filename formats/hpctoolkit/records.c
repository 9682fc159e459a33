/* Decodes a block of records into samples, and gives their args. A sample lasts until the next
 * record of its line, unless the block has a correction for it. */
#include "formats/hpctoolkit/records.h"

#include "engine/base/text.h"
#include "formats/hpctoolkit/file.h"
#include "formats/hpctoolkit/resolver.h"

static const ts_warning time_out_of_range = {
    "time_out_of_range", "a time does not fit 64-bit nanoseconds; its record is skipped", true};
static const ts_warning unknown_context = {
    "unknown_context", "a context id is not in the call tree; its sample is named <context N>",
    false};

typedef struct {
    ts_reading *reading;
    const ts_block *block;
    hpc_resolver *resolver;
    const uint8_t *records; /* the block's, and one more if the line goes on */
} decoder;

static uint64_t offset_of(const decoder *in, const uint8_t *record) {
    return in->block->offset + (uint64_t)(record - in->records);
}

static void warn(const decoder *in, const ts_warning *warning, const uint8_t *record) {
    ts_warn(in->reading, warning, in->block->file, offset_of(in, record), 1);
}

static tseek_status resolve_slowly(const decoder *in, const uint8_t *record, uint64_t id,
                                   ts_batch *batch, size_t row) {
    hpc_resolved found;
    TS_TRY(ts_hpc_resolve(in->reading, in->resolver, id, &found));
    /* Without a tree, one warning about the file has said it all. */
    if (found.unknown && in->resolver->has_tree)
        warn(in, &unknown_context, record);
    batch->name[row] = found.path.name;
    batch->callers[row] = found.path.callers;
    return TSEEK_OK;
}

/* Narrows [*first, *stop) by the records at either end that lie outside the wanted times, which
 * spares a short window the call tree. The line need not be in order. */
static TS_ALWAYS_INLINE void skip_outside_window(const ts_reading *reading, hpc_layout layout,
                                                 uint64_t scale, const uint8_t **first,
                                                 const uint8_t **stop) {
    uint64_t from = (uint64_t)TS_MAX(reading->first_end, 0) / scale;
    uint64_t last = (uint64_t)TS_MAX(reading->last_start, 0) / scale;
    while (*first < *stop && hpc_record_time(*stop - layout.stride, layout) > last)
        *stop -= layout.stride;
    while (*stop - *first > layout.stride && hpc_record_time(*first, layout) < from &&
           hpc_record_time(*first + layout.stride, layout) < from)
        *first += layout.stride;
}

/* If the next correction is of the record at this position, takes it and sets *end. */
static void take_correction(ts_cursor *corrections, size_t position, uint64_t start,
                            uint64_t *end) {
    ts_cursor ahead = *corrections;
    if (!ts_cursor_left(&ahead) || ts_take_varint(&ahead) != position)
        return;
    *end = start + ts_take_varint(&ahead);
    *corrections = ahead;
}

/* Inlined into each caller, so that what is constant in `layout` is folded away. `corrections` is
 * NULL for the usual block, which has none. */
static TS_ALWAYS_INLINE tseek_status decode_records(const decoder *in, hpc_layout layout,
                                                    bool line_goes_on, ts_cursor *corrections,
                                                    ts_batch *batch) {
    const uint64_t scale = hpc_ns_per_tick(layout), latest = INT64_MAX / scale;
    const uint8_t *stop = in->records + (size_t)in->block->rows * layout.stride;
    const uint8_t *last_of_line = line_goes_on ? NULL : stop - layout.stride;
    const uint8_t *first = in->records;
    if (!in->reading->indexing && !corrections)
        skip_outside_window(in->reading, layout, scale, &first, &stop);
    const ts_batch out = *batch;
    size_t row = 0;
    for (const uint8_t *record = first; record < stop; record += layout.stride) {
        uint64_t start = hpc_record_time(record, layout), end = start;
        if (TS_LIKELY(record != last_of_line))
            end = hpc_record_time(record + layout.stride, layout);
        if (corrections)
            take_correction(corrections, (size_t)(record - first) / layout.stride, start, &end);
        if (TS_UNLIKELY(end < start || end > latest)) {
            if (start > latest) {
                warn(in, &time_out_of_range, record);
                continue;
            }
            if (end < start)
                warn(in, &ts_warning_negative_dur, record);
            end = start;
        }
        uint64_t id = hpc_record_id(record, layout);
        hpc_path path = hpc_resolve_quickly(in->resolver, id);
        out.start[row] = (int64_t)(start * scale);
        out.end[row] = (int64_t)(end * scale);
        out.name[row] = path.name;
        out.callers[row] = path.callers;
        if (TS_UNLIKELY(path.name == TS_NONE))
            TS_TRY(resolve_slowly(in, record, id, batch, row));
        if (out.columns & TS_HAS_PLACE) {
            out.place[row] = offset_of(in, record);
            out.extra[row] = id;
        }
        row++;
    }
    memset(batch->kind, TS_SAMPLE, row);
    batch->count = row;
    return TSEEK_OK;
}

static bool read_layout(const ts_block *block, hpc_layout *layout) {
    if (block->state_size < sizeof *layout)
        return false;
    memcpy(layout, block->state, sizeof *layout);
    return layout->time_bytes >= 1 && layout->time_bytes <= 8 && layout->id_bytes >= 1 &&
           layout->id_bytes <= 8 && layout->stride >= layout->time_bytes + layout->id_bytes;
}

tseek_status ts_hpc_decode(ts_reading *reading, const ts_block *block, unsigned wanted,
                           ts_batch *batch) {
    hpc_layout layout;
    if (!block->rows || !read_layout(block, &layout))
        return ts_fail_index(reading->error);
    bool goes_on = layout.flags & HPC_LINE_GOES_ON;
    size_t size = ((size_t)block->rows + goes_on) * layout.stride;
    ts_cursor view;
    TS_TRY(ts_view(reading, HPC_SLOT_RECORDS, block->file, block->offset, size, &view));
    if (view.size != size)
        return ts_fail_index(reading->error);
    decoder in = {.reading = reading, .block = block, .records = view.base};
    TS_TRY(ts_hpc_resolver(reading, &in.resolver));

    unsigned identity = TS_HAS_PLACE | TS_HAS_EXTRA;
    batch->columns = TS_HAS_CALLERS | (wanted & identity ? identity : 0);
    ts_cursor corrections = {.base = block->state, .size = block->state_size, .pos = sizeof layout};
    if (ts_cursor_left(&corrections))
        return decode_records(&in, layout, goes_on, &corrections, batch);
    if (layout.time_bytes != 8 || layout.id_bytes != 4 || layout.stride != 12)
        return decode_records(&in, layout, goes_on, NULL, batch);
    if (layout.flags & (HPC_BIG_ENDIAN | HPC_MICROSECONDS))
        return decode_records(&in, HPC_USUAL_LAYOUT(layout.flags), goes_on, NULL, batch);
    return decode_records(&in, HPC_USUAL_LAYOUT(0), goes_on, NULL, batch);
}

tseek_status ts_hpc_args(ts_reading *reading, const ts_event *event, ts_buffer *json) {
    ts_put_string(json, "{\"context\":");
    ts_put_json_integer(json, event->extra);
    tseek_text file;
    uint32_t line;
    TS_TRY(ts_hpc_find_source(reading, event->extra, &file, &line));
    if (file.size) {
        ts_put_string(json, ",\"file\":");
        ts_put_json_string(json, file);
    }
    if (line) {
        ts_put_string(json, ",\"line\":");
        ts_put_json_integer(json, line);
    }
    ts_put_byte(json, '}');
    return ts_buffer_status(json, reading->error);
}
