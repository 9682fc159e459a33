/* The rows that a plan selects, in order, a few thousand at a time and within the memory budget.
 * A repeated row comes once, in the place of its first event. */
#ifndef TS_SLABS_H
#define TS_SLABS_H

#include "engine/query/frontier.h"
#include "engine/query/listing/row_order.h"

typedef TS_ARRAY(ts_row_ref) ts_row_refs;

typedef struct {
    ts_row_refs slab; /* it and its rows are valid until the next is made */

    const ts_plan *plan;
    ts_frontier frontier;
    ts_scanner scanner;
    ts_listed_rows rows;
    ts_row_refs unsorted;
    ts_row_order order;
    TS_ARRAY(ts_ranked) open;     /* a heap of runs, by the start of the next row */
    struct ts_open_run *finished; /* a list of those that only the slab needs */
    size_t open_rows, rows_given;
    ts_sorter *sorter; /* once there is one, it has all that is left */
} ts_slabs;

/* `limit` is as for ts_sort_by_duration(). Close it even after a failure. */
tseek_status ts_slabs_open(ts_slabs *slabs, const ts_plan *plan, ts_listing_order order,
                           uint64_t limit, tseek_error *error);
void ts_slabs_close(ts_slabs *slabs);

/* Makes the next slab, which is empty only if no row is left. */
tseek_status ts_slabs_next(ts_slabs *slabs, tseek_error *error);

#endif
