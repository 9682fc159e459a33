/* Blocks are opened by least start, and each is sorted into a run. A slab takes from the runs all
 * that starts before the first block not yet opened. If too many rows are open at once, they and
 * all that is left go through the external sorter. */
#include "engine/query/listing/slabs.h"

/* Slabs grow to this, which keeps them in the processor's cache. */
enum { SLAB_ROWS = 2048 };
/* An open row, its reference in the run, and its share of a slab that takes every row. */
enum { BYTES_PER_ROW = sizeof(ts_listed) + 3 * sizeof(ts_row_ref) + 2 * sizeof(ts_ranked) + 16 };

typedef struct ts_open_run {
    struct ts_open_run *next_finished;
    ts_listed *rows;
    size_t next, count;
    ts_row_ref sorted[];
} run;

static run *run_of(ts_ranked entry) {
    return (run *)entry.item; /* NOLINT(performance-no-int-to-ptr) */
}

static void finish_first_run(ts_slabs *slabs) {
    run *first = run_of(slabs->open.items[0]);
    ts_heap_pop(slabs->open.items, &slabs->open.count, TS_TIES_BY_ITEM);
    first->next_finished = slabs->finished;
    slabs->finished = first;
}

static void free_finished(ts_slabs *slabs) {
    for (run *done; (done = slabs->finished); free(done)) {
        slabs->finished = done->next_finished;
        slabs->open_rows -= done->count;
        free(done->rows);
    }
}

/* Fills slabs->rows from the next block, or gives TSEEK_END. */
static tseek_status read_block(ts_slabs *slabs, uint64_t until, tseek_error *error) {
    const ts_selection *selection;
    uint32_t block;
    tseek_status status = ts_frontier_next(&slabs->frontier, until, &selection, &block, error);
    if (status != TSEEK_OK)
        return status;
    ts_scanner_bind(&slabs->scanner, selection, error);
    return ts_list_block(&slabs->scanner, block, &slabs->rows);
}

static bool refer_to_rows(const ts_listed_rows *rows, ts_row_refs *refs) {
    if (!TS_RESERVE(refs, rows->count))
        return false;
    for (refs->count = 0; refs->count < rows->count; refs->count++) {
        const ts_listed *row = &rows->items[refs->count];
        refs->items[refs->count] = (ts_row_ref){(uint64_t)row->axis_start, row};
    }
    return true;
}

/* The run takes over slabs->rows. */
static bool open_run(ts_slabs *slabs) {
    size_t count = slabs->rows.count;
    run *made = malloc(sizeof *made + count * sizeof *made->sorted);
    if (!made || !TS_RESERVE(&slabs->open, slabs->open.count + 1) ||
        !refer_to_rows(&slabs->rows, &slabs->unsorted) ||
        !ts_order_rows(&slabs->order, slabs->unsorted.items, count, made->sorted)) {
        free(made);
        return false;
    }
    *made = (run){.rows = slabs->rows.items, .count = count};
    slabs->rows = (ts_listed_rows){0};
    slabs->open_rows += count;
    slabs->open.items[slabs->open.count++] = (ts_ranked){made->sorted->start, 0, (size_t)made};
    ts_heap_rise(slabs->open.items, slabs->open.count, TS_TIES_BY_ITEM);
    return true;
}

static tseek_status spill_the_rest(ts_slabs *slabs, tseek_error *error) {
    TS_TRY(ts_listed_sorter_open(slabs->plan, 1, &slabs->sorter, error));
    while (slabs->open.count) {
        const run *first = run_of(slabs->open.items[0]);
        for (size_t i = first->next; i < first->count; i++)
            TS_TRY(
                ts_listed_sorter_add(slabs->sorter, 0, first->sorted[i].row, TS_BY_START, error));
        finish_first_run(slabs);
        free_finished(slabs);
    }
    tseek_status status;
    while ((status = read_block(slabs, UINT64_MAX, error)) == TSEEK_OK)
        for (size_t i = 0; i < slabs->rows.count; i++)
            TS_TRY(
                ts_listed_sorter_add(slabs->sorter, 0, &slabs->rows.items[i], TS_BY_START, error));
    return status;
}

/* Opens every block that starts no later than the first open row. It reads ahead of that only as
 * the listing grows long, since the caller may stop at any time. */
static tseek_status open_blocks(ts_slabs *slabs, tseek_error *error) {
    size_t most_rows = TS_MIN(slabs->plan->trace->request.memory / 2 / BYTES_PER_ROW, INT32_MAX);
    size_t wanted = TS_MIN(slabs->rows_given / 8, SLAB_ROWS);
    for (size_t opened = 0; slabs->open_rows <= most_rows;) {
        bool enough = opened >= wanted && slabs->open.count;
        tseek_status status =
            read_block(slabs, enough ? slabs->open.items->major : UINT64_MAX, error);
        if (status != TSEEK_OK)
            return status;
        opened += slabs->rows.count;
        if (slabs->rows.count && !open_run(slabs))
            return ts_fail_memory(error);
    }
    return spill_the_rest(slabs, error);
}

static bool take_from_runs(ts_slabs *slabs) {
    uint64_t horizon =
        slabs->frontier.nodes.count ? ts_frontier_start(&slabs->frontier) : UINT64_MAX;
    ts_row_refs *taken = &slabs->unsorted;
    for (taken->count = 0; slabs->open.count && slabs->open.items->major < horizon;) {
        run *first = run_of(slabs->open.items[0]);
        size_t end = first->next;
        while (end < first->count && first->sorted[end].start < horizon)
            end++;
        if (!TS_RESERVE(taken, taken->count + end - first->next))
            return false;
        memcpy(taken->items + taken->count, first->sorted + first->next,
               (end - first->next) * sizeof *taken->items);
        taken->count += end - first->next;
        first->next = end;
        if (end == first->count) {
            finish_first_run(slabs);
        } else {
            slabs->open.items->major = first->sorted[end].start;
            ts_heap_sink(slabs->open.items, slabs->open.count, TS_TIES_BY_ITEM);
        }
    }
    if (!TS_RESERVE(&slabs->slab, taken->count) ||
        !ts_order_rows(&slabs->order, taken->items, taken->count, slabs->slab.items))
        return false;
    slabs->slab.count = taken->count;
    return true;
}

static tseek_status take_from_sorter(ts_slabs *slabs, tseek_error *error) {
    ts_listed_rows *rows = &slabs->rows;
    if (!TS_RESERVE(rows, SLAB_ROWS))
        return ts_fail_memory(error);
    tseek_status status = TSEEK_OK;
    for (rows->count = 0; rows->count < SLAB_ROWS && status == TSEEK_OK;) {
        status = ts_listed_sorter_next(slabs->sorter, &rows->items[rows->count], error);
        rows->count += status == TSEEK_OK;
    }
    TS_TRY(status);
    return refer_to_rows(rows, &slabs->slab) ? TSEEK_OK : ts_fail_memory(error);
}

tseek_status ts_slabs_next(ts_slabs *slabs, tseek_error *error) {
    slabs->slab.count = 0;
    free_finished(slabs);
    if (!slabs->sorter)
        TS_TRY(open_blocks(slabs, error));
    if (slabs->sorter)
        return take_from_sorter(slabs, error);
    if (!take_from_runs(slabs))
        return ts_fail_memory(error);
    slabs->rows_given += slabs->slab.count;
    return TSEEK_OK;
}

tseek_status ts_slabs_open(ts_slabs *slabs, const ts_plan *plan, ts_listing_order order,
                           uint64_t limit, tseek_error *error) {
    *slabs = (ts_slabs){.plan = plan};
    ts_scanner_init(&slabs->scanner, plan, 0);
    return order == TS_BY_START ? ts_frontier_open(&slabs->frontier, plan, error)
                                : ts_sort_by_duration(plan, limit, &slabs->sorter, error);
}

void ts_slabs_close(ts_slabs *slabs) {
    while (slabs->open.count)
        finish_first_run(slabs);
    free_finished(slabs);
    free(slabs->open.items);
    free(slabs->slab.items);
    free(slabs->unsorted.items);
    free(slabs->rows.items);
    ts_row_order_release(&slabs->order);
    ts_sorter_close(slabs->sorter);
    ts_scanner_release(&slabs->scanner);
    ts_frontier_release(&slabs->frontier);
}
