/* A column is stored a byte at a time: all its lowest bytes, then the next, as far as any row
 * needs. LZ4 then finds what repeats, and neither direction has a branch that depends on a row. */
#include "index/packed.h"

#include "engine/base/cursor.h"
#include "engine/base/limits.h"

#include <lz4.h>

enum { START, DUR, NAME, SORT, CAT, LEVEL, PLACE, EXTRA, VALUE, COLUMNS };
enum { COLUMN_HEAD_BYTES = 11, TABLES = 2, KIND_BITS = 3 };

static size_t most_bytes(size_t rows) {
    return COLUMNS * (8 * rows + (size_t)TABLES * COLUMN_HEAD_BYTES);
}

static uint64_t zigzag(uint64_t value) {
    return value << 1 ^ -(value >> 63);
}

static uint64_t unzigzag(uint64_t value) {
    return value >> 1 ^ -(value & 1);
}

static TS_ALWAYS_INLINE uint64_t field_of(const ts_event *row, int column) {
    switch (column) {
    case START:
        return (uint64_t)row->start;
    case DUR:
        return (uint64_t)row->end - (uint64_t)row->start;
    case NAME:
        return row->name;
    case SORT:
        return (uint64_t)row->traits << KIND_BITS | row->kind;
    case CAT:
        return (uint32_t)(row->cat + 1);
    case LEVEL:
        return row->depth;
    case PLACE:
        return row->place;
    case EXTRA:
        /* It is a small number, or else an offset not far past `place`. */
        return row->extra <= row->place ? row->extra << 1 : (row->extra - row->place) << 1 | 1;
    default:
        return zigzag(row->value);
    }
}

static void put_planes(const uint64_t *restrict codes, size_t count, unsigned width,
                       uint8_t *restrict planes) {
    for (unsigned plane = 0; plane < width; plane++)
        for (size_t i = 0; i < count; i++)
            planes[plane * count + i] = (uint8_t)(codes[i] >> 8 * plane);
}

static TS_ALWAYS_INLINE void put_column(const ts_event *rows, size_t count, int column,
                                        uint64_t *codes, ts_buffer *out) {
    uint64_t first = field_of(rows, column), before = first, used = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t field = field_of(&rows[i], column);
        used |= codes[i] = column == START   ? field - before
                           : column == PLACE ? zigzag(field - before)
                           : column == DUR   ? field
                                             : field ^ first;
        before = field;
    }
    unsigned width = (ts_bit_length(used) + 7) / 8;
    ts_put_varint(out, column == DUR ? 0 : first);
    ts_put_byte(out, (uint8_t)width);
    put_planes(codes, count, width, out->data + out->size);
    out->size += width * count;
}

static void put_table(const ts_event *rows, size_t count, uint64_t *codes, ts_buffer *out) {
    if (!count)
        return;
#pragma GCC unroll 9
    for (int column = 0; column < COLUMNS; column++)
        put_column(rows, count, column, codes, out);
}

/* Room for `size` bytes of tables, and after them for a column of `rows` numbers. */
static uint64_t *lay_out(ts_buffer *scratch, size_t size, size_t rows) {
    size_t words = (size + 7) / 8;
    scratch->size = 0;
    return ts_buffer_reserve(scratch, 8 * (words + rows)) ? (uint64_t *)scratch->data + words
                                                          : NULL;
}

tseek_status ts_packed_encode(const ts_event *rows, size_t ancestors, size_t count,
                              ts_buffer *scratch, ts_buffer *out, tseek_error *error) {
    uint64_t *codes = lay_out(scratch, most_bytes(count + ancestors), count + ancestors);
    if (!codes)
        return ts_fail_memory(error);
    put_table(rows + ancestors, count, codes, scratch);
    put_table(rows, ancestors, codes, scratch);
    out->size = 0;
    ts_put_varint(out, ancestors);
    ts_put_varint(out, scratch->size);
    int room = LZ4_compressBound((int)scratch->size);
    if (!ts_buffer_reserve(out, (size_t)room) || out->failed)
        return ts_fail_memory(error);
    out->size += (size_t)LZ4_compress_default(
        (const char *)scratch->data, (char *)out->data + out->size, (int)scratch->size, room);
    return TSEEK_OK;
}

typedef struct {
    uint64_t first;
    size_t width;
    const uint8_t *planes;
} stored_column;

/* Rows [row, row + count) of a batch. */
typedef struct {
    size_t row, count;
    stored_column columns[COLUMNS];
    uint64_t *spare; /* room for a column */
} table;

static bool find_columns(ts_cursor *bytes, table *found) {
    for (stored_column *column = found->columns; column < found->columns + COLUMNS; column++) {
        column->first = ts_take_varint(bytes);
        column->width = ts_take_le(bytes, 1);
        column->planes = ts_take(bytes, column->width * found->count);
        if (bytes->overrun || column->width > 8)
            return false;
    }
    return true;
}

/* Each row's code, XORed with `mask`. */
static void take_codes(const table *from, int column, uint64_t mask, uint64_t *restrict codes) {
    const uint8_t *restrict planes = from->columns[column].planes;
    size_t count = from->count, width = from->columns[column].width;
    for (size_t i = 0; i < count; i++)
        codes[i] = width ? mask ^ planes[i] : mask;
    for (size_t plane = 1; plane < width; plane++)
        for (size_t i = 0; i < count; i++)
            codes[i] ^= (uint64_t)planes[plane * count + i] << 8 * plane;
}

/* Valid until the next call. */
static const uint64_t *take_fields(const table *from, int column) {
    take_codes(from, column, from->columns[column].first, from->spare);
    return from->spare;
}

static void take_times(const table *from, int64_t *restrict starts, int64_t *restrict ends) {
    take_codes(from, START, 0, (uint64_t *)starts);
    take_codes(from, DUR, 0, (uint64_t *)ends);
    uint64_t start = from->columns[START].first;
    for (size_t i = 0, count = from->count; i < count; i++) {
        start += (uint64_t)starts[i];
        starts[i] = (int64_t)start;
        ends[i] = (int64_t)(start + (uint64_t)ends[i]);
    }
}

static void take_ids(const table *from, int column, uint32_t bias, uint32_t *restrict ids) {
    const uint64_t *fields = take_fields(from, column);
    for (size_t i = 0, count = from->count; i < count; i++)
        ids[i] = (uint32_t)fields[i] - bias;
}

static void take_sorts(const table *from, uint8_t *restrict kinds, uint8_t *restrict traits) {
    const uint64_t *fields = take_fields(from, SORT);
    for (size_t i = 0, count = from->count; i < count; i++) {
        kinds[i] = (uint8_t)fields[i] % (1 << KIND_BITS);
        traits[i] = (uint8_t)fields[i] >> KIND_BITS;
    }
}

static void take_places(const table *from, uint64_t *restrict places, uint64_t *restrict extras) {
    take_codes(from, PLACE, 0, places);
    const uint64_t *fields = take_fields(from, EXTRA);
    uint64_t place = from->columns[PLACE].first;
    for (size_t i = 0, count = from->count; i < count; i++) {
        places[i] = place += unzigzag(places[i]);
        extras[i] = (fields[i] >> 1) + (fields[i] & 1 ? place : 0);
    }
}

static void take_values(const table *from, uint64_t *restrict values) {
    const uint64_t *fields = take_fields(from, VALUE);
    for (size_t i = 0, count = from->count; i < count; i++)
        values[i] = unzigzag(fields[i]);
}

static bool take_table(ts_cursor *bytes, table *from, ts_batch *batch) {
    size_t row = from->row;
    if (!from->count)
        return true;
    if (!find_columns(bytes, from))
        return false;
    take_times(from, batch->start + row, batch->end + row);
    take_ids(from, NAME, 0, batch->name + row);
    take_ids(from, CAT, 1, batch->cat + row);
    take_sorts(from, batch->kind + row, batch->traits + row);
    if (batch->columns & TS_HAS_PLACE)
        take_places(from, batch->place + row, batch->extra + row);
    if (batch->columns & TS_HAS_VALUE)
        take_values(from, batch->value + row);
    return true;
}

static bool take_tree(const table *events, ts_batch *shared) {
    ts_batch batch = *shared; /* a copy, which stores to the columns cannot alias */
    const uint64_t *levels = take_fields(events, LEVEL);
    /* Packed events never repeat, so that column is free to hold the parent for each level. */
    uint32_t *parents = batch.repeat;
    size_t deepest = batch.ancestors;
    parents[0] = TS_NONE;
    for (size_t level = 0; level < deepest; level++) {
        size_t row = batch.count + level;
        batch.depth[row] = (uint16_t)level;
        batch.parent[row] = parents[level];
        parents[level + 1] = (uint32_t)row;
    }
    for (size_t row = 0; row < batch.count; row++) {
        uint64_t level = levels[row];
        if (level > deepest)
            return false;
        batch.parent[row] = parents[level];
        batch.depth[row] = batch.kind[row] <= TS_INSTANT ? (uint16_t)level : 0;
        deepest = level + 1;
        parents[deepest] = (uint32_t)row;
    }
    return true;
}

tseek_status ts_packed_decode(const ts_block *block, unsigned wanted, ts_buffer *scratch,
                              ts_batch *batch, tseek_error *error) {
    ts_cursor state = {.base = block->state, .size = block->state_size};
    uint64_t ancestors = ts_take_varint(&state), size = ts_take_varint(&state);
    size_t total = block->rows + ancestors;
    if (state.overrun || ancestors > TS_MAX_DEPTH + 1 || size > most_bytes(total) ||
        ts_cursor_left(&state) > LZ4_MAX_INPUT_SIZE)
        return ts_fail_index(error);
    uint64_t *spare = lay_out(scratch, size, total);
    if (!spare)
        return ts_fail_memory(error);
    if (LZ4_decompress_safe((const char *)state.base + state.pos, (char *)scratch->data,
                            (int)ts_cursor_left(&state), (int)size) != (int)size)
        return ts_fail_index(error);

    TS_TRY(ts_batch_reserve(batch, total + 1, error));
    batch->count = block->rows;
    batch->ancestors = wanted & TS_HAS_TREE ? ancestors : 0;
    batch->columns = TS_HAS_CAT | (wanted & (TS_HAS_TREE | TS_HAS_VALUE));
    if (wanted & (TS_HAS_PLACE | TS_HAS_EXTRA))
        batch->columns |= TS_HAS_PLACE | TS_HAS_EXTRA;
    ts_cursor bytes = {.base = scratch->data, .size = size};
    table events = {.count = batch->count, .spare = spare};
    table above = {.row = batch->count, .count = batch->ancestors, .spare = spare};
    bool sound = take_table(&bytes, &events, batch) && take_table(&bytes, &above, batch) &&
                 (!(wanted & TS_HAS_TREE) || take_tree(&events, batch));
    return sound ? TSEEK_OK : ts_fail_index(error);
}
