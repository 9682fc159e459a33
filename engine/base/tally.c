#include "engine/base/tally.h"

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

/* Gives the end of the row's last event. */
static TS_ALWAYS_INLINE int64_t add_row(ts_cell *cell, const ts_batch *batch, size_t row) {
    uint64_t repeat = ts_batch_repeat(batch, row);
    int64_t start = batch->start[row];
    uint64_t dur = (uint64_t)batch->end[row] - (uint64_t)start;
    int64_t end = (int64_t)((uint64_t)start + dur * repeat);
    cell->sums.total += (uint64_t)(dur * repeat);
    cell->sums.count += repeat;
    cell->sums.longest = TS_MAX(cell->sums.longest, (int64_t)dur);
    cell->first = TS_MIN(cell->first, start);
    cell->last = TS_MAX(cell->last, end);
    return end;
}

/* Inlined with constant `columns`, so that the usual shapes get loops without tests. */
static TS_ALWAYS_INLINE void add_rows(ts_tally *shared, const ts_batch *from, unsigned columns,
                                      uint32_t block_bit, ts_cell **cells, ts_extent *out) {
    /* Local copies, which stores through the cells cannot alias. */
    ts_tally tally = *shared;
    ts_batch batch = *from;
    batch.columns = columns;
    ts_extent extent = TS_EMPTY_EXTENT;
    unsigned kinds = 0;
    for (size_t row = 0; row < batch.count; row++) {
        ts_cell_key key = {batch.name[row], batch.kind[row], ts_batch_track(&batch, row),
                           ts_batch_callers(&batch, row)};
        ts_cell *cell = cells[row] = ts_tally_cell(&tally, key);
        int64_t start = batch.start[row], end = add_row(cell, &batch, row);
        cell->blocks |= block_bit;
        extent.start = TS_MIN(extent.start, start);
        extent.end = TS_MAX(extent.end, end);
        extent.events += ts_batch_repeat(&batch, row);
        kinds |= 1u << key.kind;
    }
    extent.kinds = (uint8_t)kinds;
    shared->cells.count = tally.cells.count;
    *out = extent;
}

/* Whether every row belongs in one cell, as samples without symbols do. */
static bool all_alike(const ts_batch *batch) {
    size_t others = batch->count - 1;
    return batch->count && !(batch->columns & (TS_HAS_TRACK | TS_HAS_CALLERS | TS_HAS_TREE)) &&
           memcmp(batch->name, batch->name + 1, others * sizeof *batch->name) == 0 &&
           memcmp(batch->kind, batch->kind + 1, others) == 0;
}

/* In memory, each row would wait for the sums of the one before; this copy stays in registers. */
static void add_alike_rows(ts_tally *tally, const ts_batch *batch, uint32_t block_bit,
                           ts_extent *extent) {
    ts_cell added = {.first = INT64_MAX, .last = INT64_MIN};
    for (size_t row = 0; row < batch->count; row++)
        add_row(&added, batch, row);
    ts_cell *cell = ts_tally_cell(
        tally, (ts_cell_key){batch->name[0], batch->kind[0], batch->only_track, TS_NONE});
    ts_sums_add(&cell->sums, &added.sums);
    cell->first = TS_MIN(cell->first, added.first);
    cell->last = TS_MAX(cell->last, added.last);
    cell->blocks |= block_bit;
    *extent =
        (ts_extent){added.first, added.last, added.sums.count, (uint8_t)(1u << batch->kind[0])};
}

/* cells[-1] takes the time of the spans that have no parent. */
static void charge_parents(ts_tally *tally, const ts_batch *batch, ts_cell **cells) {
    for (size_t row = batch->count; row < batch->count + batch->ancestors; row++)
        cells[row] = ts_tally_cell(tally, (ts_cell_key){batch->name[row], batch->kind[row],
                                                        ts_batch_track(batch, row), TS_NONE});
    for (size_t row = 0; row < batch->count; row++) {
        uint64_t dur = (uint64_t)batch->end[row] - (uint64_t)batch->start[row];
        cells[(int32_t)batch->parent[row]]->sums.children += batch->kind[row] == TS_SPAN ? dur : 0;
    }
}

tseek_status ts_tally_batch(ts_tally *tally, const ts_batch *batch, uint32_t block_bit,
                            ts_row_cells *rows, ts_extent *extent, tseek_error *error) {
    size_t total = batch->count + batch->ancestors;
    TS_TRY(ts_tally_reserve(tally, total, error));
    if (!TS_RESERVE(rows, total + 1))
        return ts_fail_memory(error);
    ts_cell **cells = rows->items + 1;

    unsigned columns = batch->columns & (TS_HAS_TRACK | TS_HAS_CALLERS | TS_HAS_REPEAT);
    if (all_alike(batch))
        add_alike_rows(tally, batch, block_bit, extent);
    else if (!columns)
        add_rows(tally, batch, 0, block_bit, cells, extent);
    else if (columns == TS_HAS_CALLERS)
        add_rows(tally, batch, TS_HAS_CALLERS, block_bit, cells, extent);
    else if (columns == TS_HAS_TRACK)
        add_rows(tally, batch, TS_HAS_TRACK, block_bit, cells, extent);
    else
        add_rows(tally, batch, columns, block_bit, cells, extent);

    if (batch->columns & TS_HAS_TREE) {
        ts_cell nobody = {0};
        cells[-1] = &nobody;
        charge_parents(tally, batch, cells);
        cells[-1] = NULL;
    }
    return TSEEK_OK;
}
