#include "index/packed.h"

#include "engine/base/cursor.h"
#include "engine/base/limits.h"

#include <lz4.h>

enum { START, DUR, NAME, SORT, CAT, LEVEL, PLACE, EXTRA, VALUE, COLUMNS };
enum { MOST_ROW_BYTES = 10 * COLUMNS, TABLE_BYTES = 4 * COLUMNS };

static TS_ALWAYS_INLINE void put_field(ts_buffer *out, int column, const ts_event *row,
                                       const ts_event *before) {
    switch (column) {
    case START:
        ts_put_varint(out, (uint64_t)row->start - (uint64_t)before->start);
        break;
    case DUR:
        ts_put_varint(out, (uint64_t)row->end - (uint64_t)row->start);
        break;
    case NAME:
        ts_put_varint(out, row->name);
        break;
    case SORT:
        ts_put_byte(out, (uint8_t)(row->traits << 3 | row->kind));
        break;
    case CAT:
        ts_put_varint(out, (uint32_t)(row->cat + 1));
        break;
    case LEVEL:
        ts_put_varint(out, row->depth);
        break;
    case PLACE:
        ts_put_signed_varint(out, (int64_t)(row->place - before->place));
        break;
    case EXTRA:
        /* It is a small number, or else an offset not far past `place`. */
        ts_put_varint(out, row->extra <= row->place ? row->extra << 1
                                                    : (row->extra - row->place) << 1 | 1);
        break;
    default:
        if ((row->traits & TS_VALUE_MASK) == TS_VALUE_DOUBLE)
            ts_put_le64(out, row->value);
        else if (row->traits & TS_VALUE_MASK)
            ts_put_signed_varint(out, (int64_t)row->value);
    }
}

static void put_columns(const ts_event *rows, size_t total, ts_buffer *out) {
    static const ts_event zero;
    out->size = TABLE_BYTES;
#pragma GCC unroll 9
    for (int column = 0; column < COLUMNS; column++) {
        for (size_t i = 0; i < total; i++)
            put_field(out, column, &rows[i], i ? &rows[i - 1] : &zero);
        uint32_t end = (uint32_t)out->size;
        memcpy(out->data + sizeof end * (size_t)column, &end, sizeof end);
    }
}

tseek_status ts_packed_encode(const ts_event *rows, size_t count, size_t ancestors,
                              ts_buffer *scratch, ts_buffer *out, tseek_error *error) {
    scratch->size = out->size = 0;
    if (!ts_buffer_reserve(scratch, TABLE_BYTES + MOST_ROW_BYTES * (count + ancestors)))
        return ts_fail_memory(error);
    put_columns(rows, count + ancestors, scratch);
    ts_put_varint(out, ancestors);
    ts_put_varint(out, scratch->size);
    int room = LZ4_compressBound((int)scratch->size);
    if (!ts_buffer_reserve(out, (size_t)room) || out->failed)
        return ts_fail_memory(error);
    out->size += (size_t)LZ4_compress_default(
        (const char *)scratch->data, (char *)out->data + out->size, (int)scratch->size, room);
    return TSEEK_OK;
}

static void take_basics(ts_cursor *columns, size_t total, ts_batch *batch) {
    ts_cursor starts = columns[START], durs = columns[DUR], names = columns[NAME];
    ts_cursor cats = columns[CAT];
    const uint8_t *sorts = ts_take(&columns[SORT], total);
    uint64_t start = 0;
    for (size_t i = 0; sorts && i < total; i++) {
        start += ts_take_varint(&starts);
        batch->start[i] = (int64_t)start;
        batch->end[i] = (int64_t)(start + ts_take_varint(&durs));
        batch->name[i] = (uint32_t)ts_take_varint(&names);
        batch->cat[i] = (uint32_t)ts_take_varint(&cats) - 1;
        batch->kind[i] = sorts[i] & 7;
        batch->traits[i] = sorts[i] >> 3;
    }
    columns[START].overrun |= starts.overrun | durs.overrun | names.overrun | cats.overrun;
}

static void take_tree(ts_cursor *levels, ts_batch *batch) {
    /* Packed events never repeat, so that column is free to hold the open span of each level. */
    uint32_t *open = batch->repeat;
    size_t known = batch->ancestors;
    for (size_t level = 0; level < known; level++) {
        size_t row = batch->count + level;
        open[level] = (uint32_t)row;
        batch->depth[row] = (uint16_t)level;
        batch->parent[row] = level ? (uint32_t)row - 1 : TS_NONE;
    }
    for (size_t row = 0; row < batch->count; row++) {
        uint64_t level = ts_take_varint(levels);
        if (level > known) {
            levels->overrun = true;
            return;
        }
        batch->parent[row] = level ? open[level - 1] : TS_NONE;
        batch->depth[row] = batch->kind[row] <= TS_INSTANT ? (uint16_t)level : 0;
        open[level] = (uint32_t)row;
        known = level + 1;
    }
}

static void take_places(ts_cursor *columns, size_t total, ts_batch *batch) {
    uint64_t place = 0;
    for (size_t i = 0; i < total; i++) {
        batch->place[i] = place += (uint64_t)ts_take_signed_varint(&columns[PLACE]);
        uint64_t extra = ts_take_varint(&columns[EXTRA]);
        batch->extra[i] = (extra >> 1) + (extra & 1 ? place : 0);
    }
}

static void take_values(ts_cursor *values, size_t total, ts_batch *batch) {
    for (size_t i = 0; i < total; i++) {
        unsigned type = batch->traits[i] & TS_VALUE_MASK;
        batch->value[i] = !type                     ? 0
                          : type == TS_VALUE_DOUBLE ? ts_take_le(values, 8)
                                                    : (uint64_t)ts_take_signed_varint(values);
    }
}

static tseek_status unpack(ts_cursor state, size_t total, ts_buffer *scratch, ts_cursor *columns,
                           tseek_error *error) {
    uint64_t size = ts_take_varint(&state);
    if (size < TABLE_BYTES || size > TABLE_BYTES + MOST_ROW_BYTES * total ||
        ts_cursor_left(&state) > LZ4_MAX_INPUT_SIZE)
        return ts_fail_index(error);
    scratch->size = 0;
    if (!ts_buffer_reserve(scratch, size))
        return ts_fail_memory(error);
    if (LZ4_decompress_safe((const char *)state.base + state.pos, (char *)scratch->data,
                            (int)ts_cursor_left(&state), (int)size) != (int)size)
        return ts_fail_index(error);
    for (size_t column = 0, first = TABLE_BYTES; column < COLUMNS; column++) {
        size_t end = ts_le32(scratch->data + 4 * column);
        if (end < first || end > size)
            return ts_fail_index(error);
        columns[column] = (ts_cursor){.base = scratch->data + first, .size = end - first};
        first = end;
    }
    return TSEEK_OK;
}

tseek_status ts_packed_decode(const ts_block *block, unsigned wanted, ts_buffer *scratch,
                              ts_batch *batch, tseek_error *error) {
    ts_cursor state = {.base = block->state, .size = block->state_size}, columns[COLUMNS];
    uint64_t ancestors = ts_take_varint(&state);
    if (ancestors > TS_MAX_DEPTH + 1)
        return ts_fail_index(error);
    TS_TRY(unpack(state, block->rows + ancestors, scratch, columns, error));
    batch->count = block->rows;
    batch->ancestors = wanted & TS_HAS_TREE ? ancestors : 0;
    size_t total = batch->count + batch->ancestors;
    TS_TRY(ts_batch_reserve(batch, total, error));

    take_basics(columns, total, batch);
    if (columns[SORT].overrun)
        return ts_fail_index(error);
    batch->columns = TS_HAS_CAT | (wanted & (TS_HAS_TREE | TS_HAS_VALUE));
    if (wanted & TS_HAS_TREE)
        take_tree(&columns[LEVEL], batch);
    if (wanted & TS_HAS_VALUE)
        take_values(&columns[VALUE], total, batch);
    if (wanted & (TS_HAS_PLACE | TS_HAS_EXTRA)) {
        take_places(columns, total, batch);
        batch->columns |= TS_HAS_PLACE | TS_HAS_EXTRA;
    }
    for (size_t column = 0; column < COLUMNS; column++)
        if (columns[column].overrun)
            return ts_fail_index(error);
    return TSEEK_OK;
}
