/* Counts the selected events: from summaries where they suffice, and else by decoding. */
#include "engine/query/count.h"

#include "engine/query/sweep.h"
#include "index/summary.h"

typedef struct {
    const ts_plan *plan;
    pthread_mutex_t lock;
    ts_int128 count;
} counting;

static bool selects_all(const ts_plan *plan, const ts_node *node) {
    return ts_plan_has_only(plan, TS_FILTER_FOLLOW | TS_FILTER_RENAMED) &&
           !(node->extent.kinds & ~plan->kinds);
}

static bool takes_whole(void *context, ts_block_loader *loader, const ts_node *node) {
    const ts_selection *selection = loader->filter.selection;
    const ts_plan *plan = ((const counting *)context)->plan;
    return node->extent.start >= selection->first_start &&
           node->extent.end <= selection->last_start &&
           ts_selection_covers(plan, selection, node) && (node->summary || selects_all(plan, node));
}

static tseek_status count_summary(ts_block_loader *loader, const ts_node *node, uint64_t *count) {
    ts_cursor rows;
    TS_TRY(ts_index_summary(ts_loader_index(loader), node, &rows, loader->filter.error));
    for (ts_cell_key key = {0}; ts_cursor_left(&rows);) {
        ts_sums sums;
        bool selected;
        ts_summary_take_row(&rows, &key, &sums);
        if (rows.overrun)
            return ts_fail_index(loader->filter.error);
        TS_TRY(ts_filter_cell(&loader->filter, key, &selected));
        *count += selected ? sums.count : 0;
    }
    return TSEEK_OK;
}

static tseek_status count_block(ts_block_loader *loader, uint32_t block, uint64_t *count) {
    TS_TRY(ts_loader_select(loader, block, 0));
    const ts_batch *batch = &loader->decoder.batch;
    const uint8_t *keep = loader->keep.items;
    uint64_t kept = 0;
    for (size_t row = 0; row < batch->count; row++)
        kept += (uint64_t)keep[row] * ts_batch_repeat(batch, row);
    *count = kept;
    return TSEEK_OK;
}

static tseek_status visit(void *context, ts_block_loader *loader, const ts_node *node) {
    counting *state = context;
    uint64_t count = 0;
    if (!node->level)
        TS_TRY(count_block(loader, node->position, &count));
    else if (selects_all(state->plan, node))
        count = node->extent.events;
    else
        TS_TRY(count_summary(loader, node, &count));
    pthread_mutex_lock(&state->lock);
    state->count += count;
    pthread_mutex_unlock(&state->lock);
    return TSEEK_OK;
}

tseek_status ts_count(const ts_plan *plan, ts_int128 *count, tseek_error *error) {
    /* A node is taken whole only if all its starts are in range, so that filter is served. */
    ts_plan within_starts = *plan;
    within_starts.filters &= ~(unsigned)TS_FILTER_START;
    counting state = {.plan = &within_starts};
    pthread_mutex_init(&state.lock, NULL);
    tseek_status status = ts_sweep(plan, (ts_sweeper){&state, takes_whole, visit}, error);
    pthread_mutex_destroy(&state.lock);
    *count = state.count;
    return status;
}
