/* A row is a byte of flags, then its start and its record's position, each less that of the row
 * before, and then those of its other fields that the flags say have changed. All are varints.
 * Before the first row, every field is 0. */
#include "formats/perf/rows.h"

#include "formats/perf/records.h"

enum {
    NEW_KIND = 1 << 0, /* and traits */
    NEW_TRACK = 1 << 1,
    NEW_LENGTH = 1 << 2,
    NEW_NAME = 1 << 3,
    NEW_CAT = 1 << 4,
    NEW_CALLERS = 1 << 5,
    NEW_ATTR = 1 << 6,
    NEW_EXTRA = 1 << 7, /* which for a counter is its value */
};

enum { MOST_ROW_BYTES = 1 + 10 * 10 };

static TS_ALWAYS_INLINE uint8_t *put(uint8_t *out, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        *out++ = (uint8_t)(value | 0x80);
    *out = (uint8_t)value;
    return out + 1;
}

static TS_ALWAYS_INLINE uint8_t *put_signed(uint8_t *out, int64_t value) {
    return put(out, ts_zigzag((uint64_t)value));
}

static uint64_t kind_and_traits(const ts_event *event) {
    return (uint64_t)event->traits << 8 | event->kind;
}

static TS_ALWAYS_INLINE uint8_t *put_if_new(uint8_t *out, uint64_t value, uint64_t before,
                                            unsigned flag, unsigned *flags) {
    if (value == before)
        return out;
    *flags |= flag;
    return put(out, value);
}

void ts_perf_add_row(perf_rows *rows, const ts_event *event) {
    if (!ts_buffer_reserve(&rows->bytes, MOST_ROW_BYTES))
        return;
    const ts_event *last = &rows->last;
    unsigned flags = 0;
    uint8_t *start = rows->bytes.data + rows->bytes.size;
    uint8_t *out = put_signed(start + 1, event->start - last->start);
    out = put_signed(out,
                     (int64_t)((event->place >> PERF_ATTR_BITS) - (last->place >> PERF_ATTR_BITS)));
    out = put_if_new(out, kind_and_traits(event), kind_and_traits(last), NEW_KIND, &flags);
    out = put_if_new(out, event->track, last->track, NEW_TRACK, &flags);
    out = put_if_new(out, (uint64_t)(event->end - event->start),
                     (uint64_t)(last->end - last->start), NEW_LENGTH, &flags);
    out = put_if_new(out, event->name, last->name, NEW_NAME, &flags);
    out = put_if_new(out, event->cat, last->cat, NEW_CAT, &flags);
    /* TS_NONE is common, and so becomes 0. */
    out = put_if_new(out, event->callers + 1, rows->count ? last->callers + 1 : 0, NEW_CALLERS,
                     &flags);
    out = put_if_new(out, perf_attr_of(event->place), perf_attr_of(last->place), NEW_ATTR, &flags);
    out = put_if_new(out, event->extra, last->extra, NEW_EXTRA, &flags);
    *start = (uint8_t)flags;
    rows->bytes.size += (size_t)(out - start);
    rows->has_several_tracks |= rows->count && flags & NEW_TRACK;
    rows->count++;
    rows->last = *event;
}

tseek_status ts_perf_declare_rows(ts_scan *scan, const perf_rows *rows, uint64_t trace_bytes) {
    ts_block block = {.file = perf_file_of(rows->last.place),
                      .track = rows->has_several_tracks ? TS_NONE : rows->last.track,
                      .rows = rows->count,
                      .size = trace_bytes,
                      .state = rows->bytes.data,
                      .state_size = rows->bytes.size};
    return block.rows ? ts_scan_block(scan, &block) : TSEEK_OK;
}

tseek_status ts_perf_decode(ts_reading *reading, const ts_block *block, unsigned wanted,
                            ts_batch *batch) {
    (void)wanted;
    ts_cursor bytes = {.base = block->state, .size = block->state_size};
    uint64_t start = 0, position = 0, kind = 0, length = 0, extra = 0;
    uint32_t track = 0, name = 0, cat = 0, callers = 0, attr = 0;
    uint64_t all_kinds = 0;
    for (size_t row = 0; row < block->rows; row++) {
        uint64_t flags = ts_take_le(&bytes, 1);
        start += (uint64_t)ts_take_signed_varint(&bytes);
        position += (uint64_t)ts_take_signed_varint(&bytes);
        kind = flags & NEW_KIND ? ts_take_varint(&bytes) : kind;
        track = flags & NEW_TRACK ? (uint32_t)ts_take_varint(&bytes) : track;
        length = flags & NEW_LENGTH ? ts_take_varint(&bytes) : length;
        name = flags & NEW_NAME ? (uint32_t)ts_take_varint(&bytes) : name;
        cat = flags & NEW_CAT ? (uint32_t)ts_take_varint(&bytes) : cat;
        callers = flags & NEW_CALLERS ? (uint32_t)ts_take_varint(&bytes) : callers;
        attr = flags & NEW_ATTR ? (uint32_t)ts_take_varint(&bytes) : attr;
        extra = flags & NEW_EXTRA ? ts_take_varint(&bytes) : extra;
        batch->start[row] = (int64_t)start;
        batch->end[row] = (int64_t)(start + length);
        batch->kind[row] = (uint8_t)kind;
        batch->traits[row] = (uint8_t)(kind >> 8);
        all_kinds |= kind;
        batch->track[row] = track;
        batch->name[row] = name;
        batch->cat[row] = cat;
        batch->callers[row] = callers - 1;
        batch->place[row] = position << PERF_ATTR_BITS | attr;
        batch->extra[row] = batch->value[row] = extra;
    }
    batch->count = block->rows;
    batch->columns = TS_HAS_CAT | TS_HAS_CALLERS | TS_HAS_PLACE | TS_HAS_EXTRA |
                     (block->track == TS_NONE ? TS_HAS_TRACK : 0) |
                     (all_kinds >> 8 ? TS_HAS_VALUE | TS_HAS_SPAN_TRAITS : 0);
    return bytes.overrun ? ts_fail_index(reading->error) : TSEEK_OK;
}
