/* Where a trace has few names, tracks and categories, the ids of a key fit side by side in one
 * small number, its cell. An array of all cells then finds the row of a span in one step. */
#ifndef TS_ROW_GRID_H
#define TS_ROW_GRID_H

#include "engine/top/grouping.h"

/* A zeroed one is closed. */
typedef struct {
    uint32_t *rows; /* for each cell: its row + 1, or 0 if that is not known */
    size_t cells;
    /* Where each id stands in a cell. The name, if it is a part, has the lowest bits. */
    unsigned caller_shift, cat_shift, track_shift;
} ts_row_grid;

/* Opens it, unless the keys need more cells than that, or have parts that are no ids. False if
 * memory ran out. */
bool ts_row_grid_try_open(ts_row_grid *grid, const ts_grouping *grouping,
                          const ts_selection *selection, size_t most_cells);
void ts_row_grid_close(ts_row_grid *grid);

/* Gives each row of a batch, ancestors included, the cell that it would have as a span. */
void ts_row_grid_find_cells(const ts_row_grid *grid, const ts_grouping *grouping,
                            const ts_batch *batch, uint32_t *cells);

#endif
