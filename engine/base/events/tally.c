#include "engine/base/events/tally.h"

#include "engine/base/cpu.h"

#include <string.h>

static tseek_status rehash(ts_tally *tally, unsigned slot_bits, tseek_error *error) {
    uint32_t *slots = calloc((size_t)1 << slot_bits, sizeof *slots);
    if (!slots)
        return ts_fail_memory(error);
    free(tally->slots);
    tally->slots = slots;
    tally->slot_bits = slot_bits;
    size_t count = tally->cells.count;
    tally->cells.count = 0;
    for (size_t i = 0; i < count; i++) {
        ts_cell kept = tally->cells.items[i];
        *ts_tally_cell(tally, kept.key) = kept;
    }
    return TSEEK_OK;
}

tseek_status ts_tally_reserve(ts_tally *tally, size_t more, tseek_error *error) {
    size_t total = tally->cells.count + more;
    if (!TS_RESERVE(&tally->cells, total))
        return ts_fail_memory(error);
    unsigned slot_bits = TS_MAX(tally->slot_bits, 4);
    while (((size_t)1 << slot_bits) < 3 * total)
        slot_bits++;
    return slot_bits == tally->slot_bits ? TSEEK_OK : rehash(tally, slot_bits, error);
}

void ts_tally_clear(ts_tally *tally) {
    if (tally->cells.count)
        memset(tally->slots, 0, sizeof *tally->slots << tally->slot_bits);
    tally->cells.count = 0;
}

void ts_tally_release(ts_tally *tally) {
    free(tally->cells.items);
    free(tally->slots);
    *tally = (ts_tally){0};
}

/* Finding cells and adding to them are separate loops, and cells are fetched a few rows ahead of
 * their use: some processors hold back every load until all earlier stores have an address. */
enum { AHEAD = 4 };

/* Spares the store to the upper half, which hardly ever changes. */
static TS_ALWAYS_INLINE void add_to_wide(ts_int128 *sum, uint64_t more) {
    uint64_t low;
    memcpy(&low, sum, sizeof low);
    if (TS_UNLIKELY(__builtin_add_overflow(low, more, &low)))
        *sum += more;
    else
        memcpy(sum, &low, sizeof low);
}

static TS_ALWAYS_INLINE int64_t end_of_run(const ts_batch *batch, size_t row) {
    uint64_t start = (uint64_t)batch->start[row], dur = (uint64_t)batch->end[row] - start;
    return (int64_t)(start + dur * ts_batch_repeat(batch, row));
}

static TS_ALWAYS_INLINE ts_extent extent_of(const ts_batch *batch) {
    ts_extent extent = TS_EMPTY_EXTENT;
    for (size_t row = 0; row < batch->count; row++) {
        extent.start = TS_MIN(extent.start, batch->start[row]);
        extent.end = TS_MAX(extent.end, end_of_run(batch, row));
        extent.events += ts_batch_repeat(batch, row);
    }
    uint32_t kinds = 0;
    for (size_t row = 0; row < batch->count; row++)
        kinds |= 1u << batch->kind[row];
    extent.kinds = (uint8_t)kinds;
    return extent;
}

static TS_ALWAYS_INLINE void find_cells(ts_tally *shared, const ts_batch *batch, ts_cell **cells) {
    ts_tally tally = *shared; /* a copy, which stores through the cells cannot alias */
    for (size_t row = 0; row < batch->count + batch->ancestors; row++)
        cells[row] = ts_tally_cell(&tally, (ts_cell_key){batch->name[row], batch->kind[row],
                                                         ts_batch_track(batch, row),
                                                         ts_batch_callers(batch, row)});
    shared->cells.count = tally.cells.count;
}

static TS_ALWAYS_INLINE void add_row(ts_cell *cell, const ts_batch *batch, size_t row,
                                     uint32_t block_bit) {
    uint64_t repeat = ts_batch_repeat(batch, row);
    int64_t start = batch->start[row], end = end_of_run(batch, row);
    uint64_t dur = (uint64_t)batch->end[row] - (uint64_t)start;
    add_to_wide(&cell->sums.total, dur * repeat);
    cell->sums.count += repeat;
    cell->sums.longest = TS_MAX(cell->sums.longest, (int64_t)dur);
    cell->first = TS_MIN(cell->first, start);
    cell->last = TS_MAX(cell->last, end);
    cell->blocks |= block_bit;
}

static TS_ALWAYS_INLINE void add_rows(const ts_batch *batch, ts_cell *const *cells,
                                      uint32_t block_bit) {
    size_t row = 0;
    for (; row + AHEAD <= batch->count; row += AHEAD) {
        ts_cell *const own[AHEAD] = {cells[row], cells[row + 1], cells[row + 2], cells[row + 3]};
#pragma GCC unroll 4
        for (size_t i = 0; i < AHEAD; i++)
            add_row(own[i], batch, row + i, block_bit);
    }
    for (; row < batch->count; row++)
        add_row(cells[row], batch, row, block_bit);
}

/* Whether every row belongs in one cell, as samples without symbols do. */
static bool all_alike(const ts_batch *batch) {
    size_t others = batch->count - 1;
    return batch->count && !(batch->columns & (TS_HAS_TRACK | TS_HAS_CALLERS | TS_HAS_TREE)) &&
           memcmp(batch->name, batch->name + 1, others * sizeof *batch->name) == 0 &&
           memcmp(batch->kind, batch->kind + 1, others) == 0;
}

/* In memory, each row would wait for the sums of the one before; this copy stays in registers. */
static TS_ALWAYS_INLINE void add_alike_rows(ts_tally *tally, const ts_batch *batch,
                                            uint32_t block_bit) {
    ts_cell *cell = ts_tally_cell(
        tally, (ts_cell_key){batch->name[0], batch->kind[0], batch->only_track, TS_NONE});
    ts_cell copy = *cell;
    for (size_t row = 0; row < batch->count; row++)
        add_row(&copy, batch, row, block_bit);
    *cell = copy;
}

static TS_ALWAYS_INLINE void charge(ts_cell *parent, const ts_batch *batch, size_t row) {
    uint64_t dur = (uint64_t)batch->end[row] - (uint64_t)batch->start[row];
    add_to_wide(&parent->sums.children, dur & -(uint64_t)(batch->kind[row] == TS_SPAN));
}

static TS_ALWAYS_INLINE void charge_parents(const ts_batch *batch, ts_cell **cells) {
    ts_cell nobody = {0};
    cells[-1] = &nobody;
    const int32_t *parent = (const int32_t *)batch->parent;
    size_t row = 0;
    for (; row + AHEAD <= batch->count; row += AHEAD) {
        ts_cell *const own[AHEAD] = {cells[parent[row]], cells[parent[row + 1]],
                                     cells[parent[row + 2]], cells[parent[row + 3]]};
#pragma GCC unroll 4
        for (size_t i = 0; i < AHEAD; i++)
            charge(own[i], batch, row + i);
    }
    for (; row < batch->count; row++)
        charge(cells[parent[row]], batch, row);
    cells[-1] = NULL;
}

/* Inlined with constant `columns`, so that the usual shapes get loops without tests. */
static TS_ALWAYS_INLINE void add_shape(ts_tally *tally, const ts_batch *from, unsigned columns,
                                       uint32_t block_bit, ts_cell **cells) {
    ts_batch batch = *from;
    batch.columns = columns;
    if (all_alike(from)) {
        add_alike_rows(tally, &batch, block_bit);
    } else {
        find_cells(tally, &batch, cells);
        add_rows(&batch, cells, block_bit);
    }
    if (from->columns & TS_HAS_TREE)
        charge_parents(&batch, cells);
}

tseek_status ts_tally_batch(ts_tally *tally, const ts_batch *batch, uint32_t block_bit,
                            ts_row_cells *rows, tseek_error *error) {
    size_t total = batch->count + batch->ancestors;
    TS_TRY(ts_tally_reserve(tally, total, error));
    if (!TS_RESERVE(rows, total + 1))
        return ts_fail_memory(error);
    ts_cell **cells = rows->items + 1;
    unsigned columns = batch->columns & (TS_HAS_TRACK | TS_HAS_CALLERS | TS_HAS_REPEAT);
    if (!columns)
        add_shape(tally, batch, 0, block_bit, cells);
    else if (columns == TS_HAS_CALLERS)
        add_shape(tally, batch, TS_HAS_CALLERS, block_bit, cells);
    else if (columns == TS_HAS_TRACK)
        add_shape(tally, batch, TS_HAS_TRACK, block_bit, cells);
    else
        add_shape(tally, batch, columns, block_bit, cells);
    return TSEEK_OK;
}

TS_AVX2 static ts_extent plain_extent_avx2(ts_batch batch) {
    batch.columns = 0;
    return extent_of(&batch);
}

ts_extent ts_batch_extent(const ts_batch *batch, bool avx2) {
    return avx2 && !(batch->columns & TS_HAS_REPEAT) ? plain_extent_avx2(*batch) : extent_of(batch);
}
