/* Writes a packed block: the table of its ancestors, and then that of its own events. */
#include "index/packed_layout.h"

#include "engine/base/cursor.h"

#include <lz4.h>

static TS_ALWAYS_INLINE uint64_t field_of(const ts_packed_row *packed, int column) {
    const ts_event *row = &packed->event;
    switch (column) {
    case START:
        return (uint64_t)row->start;
    case DUR:
        return (uint64_t)row->end - (uint64_t)row->start;
    case NAME:
        return row->name;
    case KIND:
        return (uint64_t)row->traits << KIND_BITS | row->kind;
    case CAT:
        return (uint32_t)(row->cat + 1);
    case CALLERS:
        return (uint32_t)(row->callers + 1);
    case DEPTH:
        return row->depth;
    case ORDINAL:
        return packed->ordinal;
    case PLACE:
        return row->place;
    case EXTRA:
        /* It is a small number, or else an offset not far past `place`. */
        return row->extra <= row->place ? row->extra << 1 : (row->extra - row->place) << 1 | 1;
    default:
        return ts_zigzag(row->value);
    }
}

/* `used` has every bit that any code has. */
static void put_codes(const uint64_t *restrict codes, size_t count, uint64_t first, uint64_t used,
                      ts_buffer *out) {
    unsigned width = (ts_bit_length(used) + 7) / 8;
    ts_put_varint(out, first);
    ts_put_byte(out, (uint8_t)width);
    uint8_t *restrict planes = out->data + out->size;
    for (unsigned plane = 0; plane < width; plane++)
        for (size_t i = 0; i < count; i++)
            planes[plane * count + i] = (uint8_t)(codes[i] >> 8 * plane);
    out->size += width * count;
}

static TS_ALWAYS_INLINE void put_column(const ts_packed_row *rows, size_t count, int column,
                                        uint64_t *codes, ts_buffer *out) {
    uint64_t first = field_of(rows, column), before = first, used = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t field = field_of(&rows[i], column);
        used |= codes[i] = column == START   ? field - before
                           : column == PLACE ? ts_zigzag(field - before)
                           : column == DUR   ? field
                                             : field ^ first;
        before = field;
    }
    put_codes(codes, count, column == DUR ? 0 : first, used, out);
}

/* A code is 0 for the parent that is expected, and otherwise the parent's row in the batch plus 1.
 * `first_row` is that of this table, and `ancestors_row` that of the ancestors'. */
static void put_parents(const ts_packed_row *rows, size_t count, uint32_t first_row,
                        uint32_t ancestors_row, workspace room, ts_buffer *out) {
    uint64_t used = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t parent = rows[i].parent, depth = rows[i].event.depth;
        if (parent != TS_NONE && parent >= TS_PACKED_ANCESTOR)
            parent = parent - TS_PACKED_ANCESTOR + ancestors_row;
        used |= room.codes[i] = parent == room.latest[depth] ? 0 : parent + 1;
        room.latest[depth + 1] = first_row + i;
    }
    put_codes(room.codes, count, 0, used, out);
}

/* A row with a bit set wherever some row differs from the first. */
static ts_packed_row differences_in(const ts_packed_row *rows, size_t count) {
    enum { WORDS = sizeof *rows / sizeof(uint64_t) };
    uint64_t first[WORDS], differences[WORDS] = {0};
    memcpy(first, rows, sizeof first);
    for (size_t i = 1; i < count; i++)
#pragma GCC unroll 9
        for (size_t word = 0; word < WORDS; word++)
            differences[word] |= first[word] ^ ts_le64((const uint8_t *)&rows[i] + 8 * word);
    ts_packed_row found;
    memcpy(&found, differences, sizeof found);
    return found;
}

/* Whether all of a column's codes are 0. Most are, and this spares a pass over the rows. */
static TS_ALWAYS_INLINE bool is_constant(const ts_packed_row *differences,
                                         const ts_packed_row *first, int column) {
    const ts_event *row = &differences->event;
    switch (column) {
    case NAME:
        return !row->name;
    case KIND:
        return !row->kind && !row->traits;
    case CAT:
        return !row->cat;
    case CALLERS:
        return !row->callers;
    case DEPTH:
        return !row->depth;
    case PARENT:
        return !row->depth && !first->event.depth;
    case EXTRA:
        return !row->extra && !first->event.extra;
    case VALUE:
        return !row->value;
    default:
        return false;
    }
}

static void put_table(const ts_packed_draft *draft, bool of_ancestors, workspace room,
                      ts_buffer *out) {
    const ts_packed_row *rows = of_ancestors ? draft->ancestors : draft->rows;
    size_t count = of_ancestors ? draft->ancestor_count : draft->count;
    uint32_t ancestors_row = (uint32_t)draft->count;
    if (!count)
        return;
    ts_packed_row differences = differences_in(rows, count);
#pragma GCC unroll 11
    for (int column = 0; column < ORDINAL; column++) {
        /* The parents of ancestors are never skipped: they say which the events are to expect. */
        if (is_constant(&differences, rows, column) && !(column == PARENT && of_ancestors))
            put_codes(room.codes, count, column == PARENT ? 0 : field_of(rows, column), 0, out);
        else if (column == PARENT)
            put_parents(rows, count, of_ancestors ? ancestors_row : 0, ancestors_row, room, out);
        else
            put_column(rows, count, column, room.codes, out);
    }
    if (of_ancestors)
        put_column(rows, count, ORDINAL, room.codes, out);
}

tseek_status ts_packed_encode(const ts_packed_draft *draft, ts_buffer *scratch, ts_buffer *out,
                              tseek_error *error) {
    size_t ancestors = draft->ancestor_count, total = draft->count + ancestors;
    workspace room;
    if (!lay_out(scratch, most_bytes(total), total, &room))
        return ts_fail_memory(error);
    put_table(draft, true, room, scratch);
    put_table(draft, false, room, scratch);
    out->size = 0;
    ts_put_varint(out, ancestors);
    ts_put_varint(out, scratch->size);
    int bound = LZ4_compressBound((int)scratch->size);
    if (!ts_buffer_reserve(out, (size_t)bound) || out->failed)
        return ts_fail_memory(error);
    out->size += (size_t)LZ4_compress_default(
        (const char *)scratch->data, (char *)out->data + out->size, (int)scratch->size, bound);
    return TSEEK_OK;
}
