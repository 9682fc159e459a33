/* Reads a packed block into a batch. The times are decoded first, so the other columns need only be
 * decoded for the rows that a window leaves. */
#include "index/packed_layout.h"

#include "engine/base/cpu.h"
#include "engine/base/cursor.h"

#include <lz4.h>

typedef struct {
    uint64_t first;
    size_t width;
    const uint8_t *planes;
} stored_column;

/* Of its `stored` rows, the `count` that follow the `skipped` ones go to the batch, from `row` on.
 */
typedef struct {
    size_t stored, skipped, count, row;
    stored_column columns[COLUMNS];
    workspace room;
} table;

static bool find_columns(ts_cursor *bytes, table *found, size_t columns) {
    for (size_t i = 0; found->count && i < columns; i++) {
        stored_column *column = &found->columns[i];
        column->first = ts_take_varint(bytes);
        column->width = ts_take_le(bytes, 1);
        column->planes = ts_take(bytes, column->width * found->count);
        if (bytes->overrun || column->width > 8)
            return false;
    }
    return true;
}

/* Each row's code, XORed with `mask`. */
static TS_ALWAYS_INLINE void take_codes(const table *from, int column, uint64_t mask,
                                        uint64_t *restrict codes) {
    const uint8_t *restrict planes = from->columns[column].planes + from->skipped;
    size_t count = from->count, width = from->columns[column].width, stored = from->stored;
    for (size_t i = 0; i < count; i++)
        codes[i] = width ? mask ^ planes[i] : mask;
    for (size_t plane = 1; plane < width; plane++)
        for (size_t i = 0; i < count; i++)
            codes[i] ^= (uint64_t)planes[plane * stored + i] << 8 * plane;
}

/* For a column whose values have 32 bits at most, of which a vector holds twice as many. */
static TS_ALWAYS_INLINE uint32_t *take_narrow(const table *from, int column,
                                              uint32_t *restrict fields) {
    const uint8_t *restrict planes = from->columns[column].planes + from->skipped;
    size_t count = from->count, stored = from->stored;
    size_t width = TS_MIN(from->columns[column].width, sizeof *fields);
    uint32_t first = (uint32_t)from->columns[column].first;
    for (size_t i = 0; i < count; i++)
        fields[i] = width ? first ^ planes[i] : first;
    for (size_t plane = 1; plane < width; plane++)
        for (size_t i = 0; i < count; i++)
            fields[i] ^= (uint32_t)planes[plane * stored + i] << 8 * plane;
    return fields;
}

/* Leaves out the rows at the end that start after `last_start`. */
static TS_ALWAYS_INLINE void take_times(table *from, int64_t last_start, ts_batch *batch) {
    int64_t *restrict starts = batch->start + from->row, *restrict ends = batch->end + from->row;
    take_codes(from, START, 0, (uint64_t *)starts);
    uint64_t start = from->columns[START].first;
    size_t count = 0;
    for (size_t stored = from->count; count < stored; count++) {
        start += (uint64_t)starts[count];
        if ((int64_t)start > last_start)
            break;
        starts[count] = (int64_t)start;
    }
    from->count = count;
    take_codes(from, DUR, 0, (uint64_t *)ends);
    for (size_t i = 0; i < count; i++)
        ends[i] = (int64_t)((uint64_t)starts[i] + (uint64_t)ends[i]);
}

/* Leaves out the first events, as long as they end before `first_end`. */
static TS_ALWAYS_INLINE void skip_ended(table *events, int64_t first_end, ts_batch *batch) {
    size_t skipped = 0;
    while (skipped < events->count && batch->end[skipped] < first_end)
        skipped++;
    if (!skipped)
        return;
    events->skipped = skipped;
    events->count -= skipped;
    memmove(batch->start, batch->start + skipped, events->count * sizeof *batch->start);
    memmove(batch->end, batch->end + skipped, events->count * sizeof *batch->end);
}

/* They are stored plus one, so that TS_NONE is 0. */
static TS_ALWAYS_INLINE void take_optional_ids(const table *from, int column, uint32_t *ids) {
    take_narrow(from, column, ids);
    for (size_t i = 0, count = from->count; i < count; i++)
        ids[i]--;
}

/* Gives every trait that any row has. */
static TS_ALWAYS_INLINE uint8_t take_kinds(const table *from, uint8_t *restrict kinds,
                                           uint8_t *restrict traits) {
    const uint32_t *fields = take_narrow(from, KIND, from->room.narrow_codes);
    uint8_t all = 0;
    for (size_t i = 0, count = from->count; i < count; i++) {
        kinds[i] = (uint8_t)fields[i] % (1 << KIND_BITS);
        traits[i] = (uint8_t)(fields[i] >> KIND_BITS);
        all |= traits[i];
    }
    return all;
}

/* Each place is stored as a step from the one before, so those of skipped rows count too. */
static TS_ALWAYS_INLINE void take_places(const table *from, uint64_t *restrict places,
                                         uint64_t *restrict extras) {
    table with_skipped = *from;
    with_skipped.count += from->skipped;
    with_skipped.skipped = 0;
    uint64_t *restrict steps = from->room.codes, place = from->columns[PLACE].first;
    take_codes(&with_skipped, PLACE, 0, steps);
    for (size_t i = 0, skipped = from->skipped; i < skipped; i++)
        place += ts_unzigzag(steps[i]);
    for (size_t i = 0, count = from->count, skipped = from->skipped; i < count; i++)
        places[i] = place += ts_unzigzag(steps[skipped + i]);
    take_codes(from, EXTRA, from->columns[EXTRA].first, extras);
    for (size_t i = 0, count = from->count; i < count; i++)
        extras[i] = (extras[i] >> 1) + (places[i] & -(extras[i] & 1));
}

static TS_ALWAYS_INLINE void take_values(const table *from, uint64_t *restrict values) {
    take_codes(from, VALUE, from->columns[VALUE].first, values);
    for (size_t i = 0, count = from->count; i < count; i++)
        values[i] = ts_unzigzag(values[i]);
}

/* False if one is past the limit. */
static TS_ALWAYS_INLINE bool take_depths(const table *from, uint16_t *restrict depths) {
    const uint32_t *fields = take_narrow(from, DEPTH, from->room.narrow_codes);
    uint32_t deepest = 0;
    for (size_t i = 0, count = from->count; i < count; i++) {
        depths[i] = (uint16_t)fields[i];
        deepest = TS_MAX(deepest, fields[i]);
    }
    return deepest <= TS_MAX_DEPTH;
}

static bool is_all_none(const table *from, int column) {
    return !from->count || (!from->columns[column].first && !from->columns[column].width);
}

/* False unless each parent comes before its child, and lies one level up. The block numbers its
 * ancestors from `stored_events`, and the batch from the count of those that are left. */
static bool take_parents(const table *from, size_t stored_events, ts_batch *shared,
                         size_t *deepest) {
    ts_batch batch = *shared; /* a copy, which stores to the columns cannot alias */
    uint32_t first = (uint32_t)from->row, end = first + (uint32_t)from->count;
    uint32_t *latest = from->room.latest;
    size_t known = *deepest; /* `latest` is set up to this depth */
    for (uint32_t row = first; row < end; row++) {
        size_t depth = batch.depth[row];
        if (depth > known)
            return false;
        batch.parent[row] = latest[depth];
        latest[depth + 1] = row;
        known = TS_MAX(known, depth + 1);
    }
    *deepest = known;
    if (is_all_none(from, PARENT))
        return true;
    const uint32_t *exceptions = take_narrow(from, PARENT, from->room.narrow_codes);
    for (uint32_t row = first; row < end; row++) {
        if (!exceptions[row - first])
            continue;
        size_t stored = exceptions[row - first] - 1;
        bool is_ancestor = stored >= stored_events;
        size_t parent = is_ancestor ? stored - stored_events + batch.count : stored;
        bool is_known = (parent >= first && parent < row) ||
                        (is_ancestor && parent >= end && parent < batch.count + batch.ancestors);
        if (!is_known || batch.depth[parent] + 1 != batch.depth[row])
            return false;
        batch.parent[row] = (uint32_t)parent;
    }
    return true;
}

/* All but times and parents. It leaves every row its depth, whatever its kind. */
static TS_ALWAYS_INLINE bool take_fields(const table *from, ts_batch *batch) {
    size_t row = from->row;
    if (!from->count)
        return true;
    take_narrow(from, NAME, batch->name + row);
    if (take_kinds(from, batch->kind + row, batch->traits + row) & (TS_ROLE_MASK | TS_UNFINISHED))
        batch->columns |= TS_HAS_SPAN_TRAITS;
    if (batch->columns & TS_HAS_CAT)
        take_optional_ids(from, CAT, batch->cat + row);
    if (batch->columns & TS_HAS_CALLERS)
        take_optional_ids(from, CALLERS, batch->callers + row);
    if (batch->columns & TS_HAS_PLACE)
        take_places(from, batch->place + row, batch->extra + row);
    if (batch->columns & TS_HAS_VALUE)
        take_values(from, batch->value + row);
    return !(batch->columns & TS_HAS_TREE) || take_depths(from, batch->depth + row);
}

/* Only spans and instants show how deep they lie. */
static TS_ALWAYS_INLINE void flatten_other_kinds(const uint8_t *kinds, size_t count,
                                                 uint16_t *restrict depths) {
    for (size_t row = 0; row < count; row++)
        depths[row] = kinds[row] <= TS_INSTANT ? depths[row] : 0;
}

/* A row's parent is found from the rows before it, so none is skipped where parents are wanted. */
static TS_ALWAYS_INLINE bool take_tables(table *events, table *above, ts_packed_request request,
                                         ts_batch *batch) {
    bool wants_parents = (request.wanted & (TS_HAS_TREE | TS_DEPTHS_ALONE)) == TS_HAS_TREE;
    take_times(events, request.cut.last_start, batch);
    if (!wants_parents)
        skip_ended(events, request.cut.first_end, batch);
    batch->count = above->row = events->count;
    batch->ancestors = above->count;
    if (above->count)
        take_times(above, INT64_MAX, batch);
    size_t deepest = 0;
    for (const table *each = above; each; each = each == above ? events : NULL)
        if (!take_fields(each, batch) ||
            (wants_parents && !take_parents(each, events->stored, batch, &deepest)))
            return false;
    if (request.wanted & TS_HAS_TREE)
        flatten_other_kinds(batch->kind, batch->count, batch->depth);
    return true;
}

TS_AVX2 static bool take_tables_avx2(table *events, table *above, ts_packed_request request,
                                     ts_batch *batch) {
    return take_tables(events, above, request, batch);
}

static void take_ordinals(const table *above, uint64_t first, ts_batch *batch) {
    for (size_t row = 0; row < batch->count; row++)
        batch->id[row] = first + row;
    if (above->count)
        take_codes(above, ORDINAL, above->columns[ORDINAL].first, batch->id + above->row);
}

static unsigned columns_of(const table *events, const table *above, unsigned wanted) {
    unsigned columns = wanted & (TS_HAS_TREE | TS_HAS_VALUE | TS_HAS_ID);
    if (wanted & (TS_HAS_PLACE | TS_HAS_EXTRA))
        columns |= TS_HAS_PLACE | TS_HAS_EXTRA;
    if (!is_all_none(events, CAT) || !is_all_none(above, CAT))
        columns |= TS_HAS_CAT;
    if (!is_all_none(events, CALLERS) || !is_all_none(above, CALLERS))
        columns |= TS_HAS_CALLERS;
    return columns;
}

/* Leaves the *size bytes of the block's tables at the start of `scratch`. */
static tseek_status decompress(const ts_block *block, ts_buffer *scratch, uint64_t *ancestors,
                               uint64_t *size, workspace *room, tseek_error *error) {
    ts_cursor state = {.base = block->state, .size = block->state_size};
    *ancestors = ts_take_varint(&state);
    *size = ts_take_varint(&state);
    size_t total = block->rows + *ancestors;
    if (state.overrun || *ancestors > TS_MAX_PACKED_ANCESTORS || *size > most_bytes(total) ||
        ts_cursor_left(&state) > LZ4_MAX_INPUT_SIZE)
        return ts_fail_index(error);
    if (!lay_out(scratch, *size, total, room))
        return ts_fail_memory(error);
    if (LZ4_decompress_safe((const char *)state.base + state.pos, (char *)scratch->data,
                            (int)ts_cursor_left(&state), (int)*size) != (int)*size)
        return ts_fail_index(error);
    return TSEEK_OK;
}

tseek_status ts_packed_decompress(const ts_block *block, ts_buffer *out, tseek_error *error) {
    uint64_t ancestors, size;
    workspace room;
    TS_TRY(decompress(block, out, &ancestors, &size, &room, error));
    out->size = size;
    ts_put_varint(out, ancestors);
    return ts_buffer_status(out, error);
}

tseek_status ts_packed_decode(const ts_block *block, ts_packed_request request, ts_buffer *scratch,
                              ts_batch *batch, tseek_error *error) {
    uint64_t ancestors, size;
    workspace room;
    TS_TRY(decompress(block, scratch, &ancestors, &size, &room, error));
    ts_cursor bytes = {.base = scratch->data, .size = size};
    table above = {.stored = ancestors, .count = ancestors, .room = room};
    table events = {.stored = block->rows, .count = block->rows, .room = room};
    if (!block->rows || !find_columns(&bytes, &above, COLUMNS) ||
        !find_columns(&bytes, &events, ORDINAL) || ts_cursor_left(&bytes))
        return ts_fail_index(error);

    TS_TRY(ts_batch_reserve(batch, block->rows + ancestors + 1, error));
    if (!(request.wanted & TS_HAS_TREE))
        above.count = 0;
    batch->columns = columns_of(&events, &above, request.wanted);
    if (!(request.avx2 ? take_tables_avx2(&events, &above, request, batch)
                       : take_tables(&events, &above, request, batch)))
        return ts_fail_index(error);
    if (request.wanted & TS_HAS_ID)
        take_ordinals(&above, block->offset + events.skipped, batch);
    return TSEEK_OK;
}
