/* Sorting by duration. With a limit of K, each worker keeps the K longest events that it has met,
 * and passes over events and whole nodes that cannot come before the last of those. A summary tells
 * the longest event of each cell, so it bounds its node far better than the node's extent does. A
 * first sweep reads only the topmost summaries, to begin with a bar that K events are known to
 * reach. */
#include "engine/listing/listed.h"
#include "engine/query/sweep.h"
#include "index/summary.h"

enum { MOST_LIMIT_TRACKED = 100000 };
enum {
    FILTERS_BY_CELL = TS_FILTER_TRACK | TS_FILTER_NAME | TS_FILTER_CAT | TS_FILTER_ROLE,
    /* These only leave out some events of a cell that passes the others. */
    FILTERS_WITHIN_CELL = TS_FILTER_DURATION | TS_FILTER_MAX_DUR | TS_FILTER_DEPTH |
                          TS_FILTER_START | TS_FILTER_ARG | TS_FILTER_ID,
};

typedef struct {
    ts_greatest longest; /* a heap of ranks, with the last in order first */
} gatherer;

typedef struct {
    const ts_plan *plan;
    ts_listing_order order;
    ts_sorter *sorter;
    uint64_t limit;      /* 0 if it is not tracked */
    _Atomic int64_t bar; /* nothing shorter can be among the first `limit` */
    gatherer *gatherers;
} gathering;

/* The greater it is, the earlier the event is given. */
static ts_sort_entry rank_of(int64_t dur, int64_t axis_start) {
    return (ts_sort_entry){(uint64_t)dur, ~(uint64_t)axis_start, 0};
}

static bool comes_too_late(const gathering *state, const gatherer *own, ts_sort_entry rank) {
    return (int64_t)rank.major < state->bar ||
           (state->limit && own->longest.count == state->limit &&
            ts_sort_entry_before(&rank, own->longest.items, TS_TIES_BY_ITEM));
}

/* For an event that does not come too late. */
static tseek_status raise_bar(gathering *state, gatherer *own, ts_sort_entry rank,
                              tseek_error *error) {
    if (!ts_greatest_add(&own->longest, state->limit, rank))
        return ts_fail_memory(error);
    /* Any worker's bar is a true one, so it does no harm if a lower one wins a race. */
    if (own->longest.count == state->limit && (int64_t)own->longest.items->major > state->bar)
        state->bar = (int64_t)own->longest.items->major;
    return TSEEK_OK;
}

/* Gives in *longest what no selected event of the node exceeds. If the plan selects whole cells of
 * it, `witness` may take the longest event of each. */
static tseek_status read_summary(gathering *state, ts_block_loader *loader, const ts_node *node,
                                 gatherer *witness, int64_t *longest) {
    tseek_error *error = loader->filter.error;
    ts_cursor rows;
    TS_TRY(ts_index_summary(ts_loader_index(loader), node, &rows, error));
    *longest = 0;
    for (ts_cell_key key = {0}; ts_cursor_left(&rows);) {
        ts_sums sums;
        bool selected;
        ts_summary_take_row(&rows, &key, &sums);
        if (rows.overrun)
            return ts_fail_index(error);
        TS_TRY(ts_filter_cell(&loader->filter, key, &selected));
        if (!selected || !sums.count)
            continue;
        if (key.kind != TS_SPAN && key.kind != TS_SAMPLE) { /* their lengths are not stored */
            *longest = node->extent.end - node->extent.start;
            continue;
        }
        *longest = TS_MAX(*longest, sums.longest);
        ts_sort_entry rank = rank_of(sums.longest, 0);
        if (witness && !comes_too_late(state, witness, rank))
            TS_TRY(raise_bar(state, witness, rank, error));
    }
    return TSEEK_OK;
}

/* ---- The first bar ---- */

static bool is_topmost_summary(void *context, ts_block_loader *loader, const ts_node *node) {
    (void)context;
    return node->level == 1 ||
           (node->summary && ts_selection_holds(loader->filter.selection, node));
}

static tseek_status take_witnesses(void *context, ts_block_loader *loader, const ts_node *node) {
    gathering *state = context;
    int64_t longest;
    if (!node->summary || !ts_selection_holds(loader->filter.selection, node))
        return TSEEK_OK;
    return read_summary(state, loader, node, &state->gatherers[loader->worker], &longest);
}

/* ---- The events ---- */

static bool is_too_short(void *context, ts_block_loader *loader, const ts_node *node) {
    gathering *state = context;
    const gatherer *own = &state->gatherers[loader->worker];
    int64_t longest = node->extent.end - node->extent.start;
    int64_t first = ts_axis_time(loader->filter.selection->recording, node->extent.start);
    if (comes_too_late(state, own, rank_of(longest, first)))
        return true;
    if (!state->limit || !node->summary ||
        !ts_plan_has_only(state->plan, FILTERS_BY_CELL | FILTERS_WITHIN_CELL))
        return false;
    /* A damaged summary bounds nothing, and the node's blocks are read instead. */
    return read_summary(state, loader, node, NULL, &longest) == TSEEK_OK &&
           comes_too_late(state, own, rank_of(longest, first));
}

static tseek_status gather(void *context, ts_block_loader *loader, const ts_node *node) {
    gathering *state = context;
    if (node->level || is_too_short(state, loader, node))
        return TSEEK_OK;
    gatherer *own = &state->gatherers[loader->worker];
    tseek_error *error = loader->filter.error;
    TS_TRY(ts_select_for_listing(loader, node->position, TS_LISTED_COLUMNS));
    const ts_batch *batch = &loader->decoder.batch;
    ts_track_place place = {.track = TS_NONE};
    for (size_t i = 0; i < batch->count; i++) {
        int64_t start = ts_axis_time(loader->filter.selection->recording, batch->start[i]);
        ts_sort_entry rank = rank_of(batch->end[i] - batch->start[i], start);
        if (!loader->keep.items[i] || comes_too_late(state, own, rank))
            continue;
        ts_listed row;
        TS_TRY(ts_list_row(loader, i, &place, &row));
        if (state->order == TS_SHORTEST_FIRST)
            ts_listed_move(&row, (int64_t)row.event.repeat - 1);
        TS_TRY(ts_listed_sorter_add(state->sorter, loader->worker, &row, state->order, error));
        if (state->limit)
            TS_TRY(raise_bar(state, own, rank, error));
    }
    return TSEEK_OK;
}

static tseek_status gather_all(gathering *state, unsigned workers, tseek_error *error) {
    const ts_plan *plan = state->plan;
    if (state->limit && ts_plan_has_only(plan, FILTERS_BY_CELL))
        TS_TRY(ts_sweep(plan, (ts_sweeper){state, is_topmost_summary, take_witnesses}, error));
    /* The witnesses will be met again, and must not count twice. */
    for (unsigned i = 0; i < workers; i++)
        state->gatherers[i].longest.count = 0;
    return ts_sweep(plan, (ts_sweeper){state, is_too_short, gather}, error);
}

tseek_status ts_sort_by_duration(const ts_plan *plan, ts_listing_order order, uint64_t limit,
                                 ts_sorter **sorter, tseek_error *error) {
    unsigned workers = ts_sweep_workers(plan);
    TS_TRY(ts_listed_sorter_open(plan, workers, sorter, error));
    gathering state = {.plan = plan,
                       .order = order,
                       .sorter = *sorter,
                       .limit = order == TS_BY_DURATION && limit <= MOST_LIMIT_TRACKED ? limit : 0,
                       .gatherers = calloc(workers, sizeof *state.gatherers)};
    if (!state.gatherers)
        return ts_fail_memory(error);
    tseek_status status = gather_all(&state, workers, error);
    for (unsigned i = 0; i < workers; i++)
        free(state.gatherers[i].longest.items);
    free(state.gatherers);
    return status;
}
