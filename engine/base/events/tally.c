/* Adds the rows of a batch to a tally, a cell for each distinct key. */
#include "engine/base/events/tally.h"

#include "engine/base/cpu.h"

tseek_status ts_tally_reserve(ts_tally *tally, size_t more, tseek_error *error) {
    return TS_TABLE_RESERVE(&tally->cells, more) ? TSEEK_OK : ts_fail_memory(error);
}

void ts_tally_clear(ts_tally *tally) {
    TS_TABLE_CLEAR(&tally->cells);
}

void ts_tally_release(ts_tally *tally) {
    TS_TABLE_RELEASE(&tally->cells);
}

void ts_tally_scratch_release(ts_tally_scratch *scratch) {
    free(scratch->cells.items);
    ts_ancestry_release(&scratch->ancestry);
}

/* Finding cells and adding to them are separate loops, and cells are fetched a few rows ahead of
 * their use: some processors hold back every load until all earlier stores have an address. */
enum { AHEAD = 4 };

enum {
    KEY_COLUMNS = TS_HAS_TRACK | TS_HAS_CAT | TS_HAS_CALLERS | TS_HAS_TREE | TS_HAS_SPAN_TRAITS
};

/* Spares the store to the upper half, which hardly ever changes. */
static TS_ALWAYS_INLINE void add_to_wide(ts_int128 *sum, uint64_t more) {
    uint64_t low;
    memcpy(&low, sum, sizeof low);
    if (TS_UNLIKELY(__builtin_add_overflow(low, more, &low)))
        *sum += more;
    else
        memcpy(sum, &low, sizeof low);
}

static TS_ALWAYS_INLINE ts_extent extent_of(const ts_batch *batch) {
    ts_extent extent = TS_EMPTY_EXTENT;
    for (size_t row = 0; row < batch->count; row++) {
        extent.start = TS_MIN(extent.start, batch->start[row]);
        extent.end = TS_MAX(extent.end, ts_batch_last_end(batch, row));
        extent.events += ts_batch_repeat(batch, row);
    }
    uint32_t kinds = 0;
    for (size_t row = 0; row < batch->count; row++)
        kinds |= 1u << batch->kind[row];
    extent.kinds = (uint8_t)kinds;
    return extent;
}

static TS_ALWAYS_INLINE ts_cell_key key_of(const ts_batch *batch, const uint8_t *nesting,
                                           size_t row) {
    return (ts_cell_key){.name = batch->name[row],
                         .cat = ts_batch_cat(batch, row),
                         .callers = ts_batch_callers(batch, row),
                         .track = ts_batch_track(batch, row),
                         .kind = batch->kind[row],
                         .nesting = batch->columns & TS_HAS_TREE ? nesting[row] : 0,
                         .role = ts_batch_role(batch, row),
                         .is_unfinished = ts_batch_is_unfinished(batch, row)};
}

static TS_ALWAYS_INLINE void find_cells(ts_tally *shared, const ts_batch *batch,
                                        const uint8_t *nesting, ts_cell **cells) {
    ts_tally tally = *shared; /* a copy, which stores through the cells cannot alias */
    for (size_t row = 0; row < batch->count + batch->ancestors; row++)
        cells[row] = ts_tally_cell(&tally, key_of(batch, nesting, row));
    shared->cells.count = tally.cells.count;
}

static TS_ALWAYS_INLINE void add_row(ts_cell *cell, const ts_batch *batch, size_t row,
                                     uint32_t block_bit) {
    uint64_t repeat = ts_batch_repeat(batch, row);
    int64_t start = batch->start[row], end = ts_batch_last_end(batch, row);
    uint64_t dur = (uint64_t)batch->end[row] - (uint64_t)start;
    add_to_wide(&cell->sums.sum, dur * repeat);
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
    return batch->count && !(batch->columns & KEY_COLUMNS) &&
           memcmp(batch->name, batch->name + 1, others * sizeof *batch->name) == 0 &&
           memcmp(batch->kind, batch->kind + 1, others) == 0;
}

/* In memory, each row would wait for the sums of the one before; this copy stays in registers. */
static TS_ALWAYS_INLINE void add_alike_rows(ts_tally *tally, const ts_batch *batch,
                                            uint32_t block_bit) {
    ts_cell *cell = ts_tally_cell(tally, key_of(batch, &(uint8_t){0}, 0));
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
                                       uint32_t block_bit, const ts_tally_scratch *scratch) {
    ts_cell **cells = scratch->cells.items + 1;
    ts_batch batch = *from;
    batch.columns = columns;
    if (all_alike(&batch)) {
        add_alike_rows(tally, &batch, block_bit);
        return;
    }
    find_cells(tally, &batch, scratch->ancestry.nesting.items, cells);
    add_rows(&batch, cells, block_bit);
    if (columns & TS_HAS_TREE)
        charge_parents(&batch, cells);
}

tseek_status ts_tally_batch(ts_tally *tally, const ts_batch *batch, uint32_t block_bit,
                            ts_tally_scratch *scratch, tseek_error *error) {
    size_t rows = batch->count + batch->ancestors;
    unsigned columns = batch->columns & (KEY_COLUMNS | TS_HAS_REPEAT);
    TS_TRY(ts_tally_reserve(tally, rows, error));
    if (!TS_RESERVE(&scratch->cells, rows + 1) ||
        (columns & TS_HAS_TREE && !ts_mark_nesting(&scratch->ancestry, batch)))
        return ts_fail_memory(error);
    if (!columns)
        add_shape(tally, batch, 0, block_bit, scratch);
    else if (columns == TS_HAS_CALLERS)
        add_shape(tally, batch, TS_HAS_CALLERS, block_bit, scratch);
    else if (columns == TS_HAS_TRACK)
        add_shape(tally, batch, TS_HAS_TRACK, block_bit, scratch);
    else
        add_shape(tally, batch, columns, block_bit, scratch);
    return TSEEK_OK;
}

tseek_status ts_tally_counters(ts_tally *tally, const ts_batch *batch, uint32_t block_bit,
                               tseek_error *error) {
    TS_TRY(ts_tally_reserve(tally, batch->count, error));
    ts_batch flat = *batch;
    flat.columns &= ~(unsigned)TS_HAS_TREE; /* only spans have a nesting */
    for (size_t row = ts_batch_next_counter(batch, 0); row < batch->count;
         row = ts_batch_next_counter(batch, row + 1))
        add_row(ts_tally_cell(tally, key_of(&flat, &(uint8_t){0}, row)), &flat, row, block_bit);
    return TSEEK_OK;
}

TS_AVX2 static ts_extent plain_extent_avx2(ts_batch batch) {
    batch.columns = 0;
    return extent_of(&batch);
}

ts_extent ts_batch_extent(const ts_batch *batch, bool avx2) {
    return avx2 && !(batch->columns & TS_HAS_REPEAT) ? plain_extent_avx2(*batch) : extent_of(batch);
}
