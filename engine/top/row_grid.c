/* Lays out the cells of a grid, and works them out a column at a time. Each id is stored plus one,
 * so that TS_NONE becomes 0. */
#include "engine/top/row_grid.h"

bool ts_row_grid_try_open(ts_row_grid *grid, const ts_grouping *grouping,
                          const ts_selection *selection, size_t most_cells) {
    const ts_index *index = &selection->recording->index;
    unsigned name_bits = ts_bit_length(ts_selection_name_bound(selection));
    ts_row_grid wanted = {.caller_shift = ts_groups_by(grouping, TS_PART_NAME) ? name_bits : 0};
    wanted.cat_shift =
        wanted.caller_shift + (ts_groups_by(grouping, TS_PART_CALLER) ? name_bits : 0);
    wanted.track_shift =
        wanted.cat_shift + (ts_groups_by(grouping, TS_PART_CAT) ? ts_bit_length(index->names) : 0);
    unsigned bits =
        wanted.track_shift + (ts_needs_tracks(grouping) ? ts_bit_length(index->tracks) : 0);
    if (grouping->kinds & (TS_LOOKED_UP_PARTS | 1 << TS_PART_STACK) || bits > ts_log2(most_cells))
        return true;
    wanted.cells = (size_t)1 << bits;
    if (!(wanted.rows = calloc(wanted.cells, sizeof *wanted.rows)))
        return false;
    *grid = wanted;
    return true;
}

void ts_row_grid_close(ts_row_grid *grid) {
    free(grid->rows);
    *grid = (ts_row_grid){0};
}

static void add_ids(uint32_t *restrict cells, const uint32_t *ids, size_t count, unsigned shift) {
    for (size_t row = 0; row < count; row++)
        cells[row] |= (ids[row] + 1) << shift;
}

/* A root reads the first name and masks it out, since a branch would often be mispredicted. */
static void add_callers(uint32_t *restrict cells, const uint32_t *names, const uint32_t *parents,
                        size_t count, unsigned shift) {
    for (size_t row = 0; row < count; row++) {
        uint32_t has_parent = -(uint32_t)(parents[row] != TS_NONE);
        cells[row] |= ((names[parents[row] & has_parent] + 1) & has_parent) << shift;
    }
}

void ts_row_grid_find_cells(const ts_row_grid *grid, const ts_grouping *grouping,
                            const ts_batch *batch, uint32_t *cells) {
    size_t count = batch->count + batch->ancestors;
    bool has_tracks = batch->columns & TS_HAS_TRACK;
    uint32_t shared = ts_needs_tracks(grouping) && !has_tracks ? batch->only_track + 1 : 0;
    for (size_t row = 0; row < count; row++)
        cells[row] = shared << grid->track_shift;
    if (ts_groups_by(grouping, TS_PART_NAME))
        add_ids(cells, batch->name, count, 0);
    if (ts_groups_by(grouping, TS_PART_CALLER) && batch->columns & TS_HAS_TREE)
        add_callers(cells, batch->name, batch->parent, count, grid->caller_shift);
    if (ts_groups_by(grouping, TS_PART_CAT) && batch->columns & TS_HAS_CAT)
        add_ids(cells, batch->cat, count, grid->cat_shift);
    if (ts_needs_tracks(grouping) && has_tracks)
        add_ids(cells, batch->track, count, grid->track_shift);
}
