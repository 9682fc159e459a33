/* A sweep that unites events as it meets them, so that none is sorted.
 *
 * A track's events come in order of start, or of end. Either way, a new one can overlap only the
 * last few intervals of its track. So each track and group has a stack of intervals: an event pops
 * those that it touches, and is pushed in their place. An event that lies before the top starts a
 * new run, which keeps any other order right.
 *
 * A block that lies inside a selected span of its own track adds nothing. The ancestors of an
 * earlier block tell of such a span, and the block is then not decoded. */
#include "engine/busy/cover.h"

#include "engine/base/budget.h"
#include "engine/query/sweep.h"
#include "engine/top/grouping.h"

enum { BY_EVENT = 1 << TS_PART_NAME | 1 << TS_PART_CAT };
enum { MOST_STACKED = 32 * 1024 }; /* intervals, so that they stay in the cache */

typedef struct {
    ts_busy_interval interval;
    uint32_t below; /* or TS_NONE */
} stacked_interval;

typedef struct {
    ts_busy_group key; /* with the track, and never a process */
    uint32_t top;
} stack;

typedef struct {
    const struct covering *shared;
    unsigned worker;
    TS_TABLE(stack) stacks;
    TS_ARRAY(stacked_interval) stacked;
    TS_ARRAY(ts_busy_interval) run;
    TS_ARRAY(uint32_t) rows; /* the selected ones of the current block */
    ts_name_order names;
    uint32_t last_track;
    ts_step enclosing; /* a selected span around the last blocks */
    ts_step covering;
    char apart[64]; /* keeps workers off each other's cache lines */
} uniter;

typedef struct covering {
    ts_cover_request request;
    ts_index *index;
    ts_idle idle;
    size_t most_stacked;
    ts_interval_runs *runs;
    uniter *uniters;
} covering;

/* ---- From stacks to runs ---- */

static tseek_status group_of(const covering *shared, ts_busy_group key, ts_busy_group *group,
                             tseek_error *error) {
    unsigned parts = shared->request.parts;
    ts_track track = {.process = TS_NONE};
    if (parts & 1 << TS_PART_PROCESS)
        TS_TRY(ts_index_track(shared->index, key.track, &track, error));
    *group = (ts_busy_group){parts & 1 << TS_PART_TRACK ? key.track : TS_NONE, track.process,
                             key.name, key.cat};
    return TSEEK_OK;
}

static tseek_status end_run(uniter *own, stack *ended, tseek_error *error) {
    if (!TS_RESERVE(&own->run, own->stacked.count + 1))
        return ts_fail_memory(error);
    ts_busy_interval *end = own->run.items + own->stacked.count, *first = end;
    for (uint32_t at = ended->top; at != TS_NONE; at = own->stacked.items[at].below)
        *--first = own->stacked.items[at].interval;
    ended->top = TS_NONE;
    ts_busy_group group;
    TS_TRY(group_of(own->shared, ended->key, &group, error));
    return ts_interval_runs_add(own->shared->runs, own->worker, group, first, (size_t)(end - first),
                                error);
}

static tseek_status end_all_runs(uniter *own, tseek_error *error) {
    for (size_t i = 0; i < own->stacks.count; i++)
        TS_TRY(end_run(own, &own->stacks.items[i], error));
    TS_TABLE_CLEAR(&own->stacks);
    own->stacked.count = 0;
    return TSEEK_OK;
}

/* ---- From rows to stacks ---- */

static TS_ALWAYS_INLINE tseek_status push(uniter *own, stack *onto, ts_busy_interval next,
                                          ts_name_order *names, tseek_error *error) {
    stacked_interval *all = own->stacked.items;
    if (TS_UNLIKELY(onto->top != TS_NONE && next.to < all[onto->top].interval.from))
        TS_TRY(end_run(own, onto, error));
    uint32_t top = onto->top, place = (uint32_t)own->stacked.count;
    for (; top != TS_NONE && all[top].interval.to >= next.from; top = all[top].below) {
        ts_interval_join(&next, &all[top].interval, names);
        place = top;
    }
    own->stacked.count += place == own->stacked.count;
    all[place].interval.from = next.from;
    all[place].interval.to = next.to;
    if (names)
        all[place].interval = next;
    all[place].below = top;
    onto->top = place;
    return TSEEK_OK;
}

static TS_ALWAYS_INLINE stack *stack_of(uniter *own, const ts_batch *batch, size_t row) {
    unsigned parts = own->shared->request.parts;
    ts_busy_group key = {ts_batch_track(batch, row), TS_NONE,
                         parts & 1 << TS_PART_NAME ? batch->name[row] : TS_NONE,
                         parts & 1 << TS_PART_CAT ? ts_batch_cat(batch, row) : TS_NONE};
    uint32_t position = TS_TABLE_ADD(&own->stacks, key, .top = TS_NONE);
    return &own->stacks.items[position];
}

/* `names` is NULL if edges are not kept. */
static TS_ALWAYS_INLINE tseek_status push_rows(uniter *own, const ts_batch *batch,
                                               ts_name_order *names, tseek_error *error) {
    const ts_selection *selection = own->names.selection;
    int64_t from = selection->from, to = ts_selection_end(selection);
    bool is_mixed = own->shared->request.parts & BY_EVENT || batch->columns & TS_HAS_TRACK;
    stack *only = is_mixed ? NULL : stack_of(own, batch, 0);
    const int64_t *starts = batch->start, *ends = batch->end;
    bool has_repeats = batch->columns & TS_HAS_REPEAT;
    for (const uint32_t *at = own->rows.items, *last = at + own->rows.count; at < last; at++) {
        size_t row = *at;
        int64_t start = starts[row], end = ends[row];
        if (has_repeats)
            end = start + (end - start) * batch->repeat[row];
        ts_busy_interval next = {.from = TS_MAX(start, from), .to = TS_MIN(end, to)};
        if (names)
            next.opener = next.closer = (ts_edge_event){
                batch->name[row], batch->columns & TS_HAS_TREE ? batch->depth[row] : 0};
        if (next.from < next.to)
            TS_TRY(push(own, only ? only : stack_of(own, batch, row), next, names, error));
    }
    return own->names.status;
}

static tseek_status unite_rows(uniter *own, const ts_batch *batch, const uint8_t *keep,
                               tseek_error *error) {
    if (own->stacked.count + own->stacks.count > own->shared->most_stacked)
        TS_TRY(end_all_runs(own, error));
    if (!TS_RESERVE(&own->rows, batch->count + 1) ||
        !TS_RESERVE(&own->stacked, own->stacked.count + batch->count))
        return ts_fail_memory(error);
    size_t count = 0;
    uint32_t *rows = own->rows.items;
#pragma GCC unroll 8
    for (uint32_t row = 0, end = (uint32_t)batch->count; row < end; row++) {
        rows[count] = row;
        count += keep[row];
    }
    own->rows.count = count;
    if (!count)
        return TSEEK_OK;
    if (!TS_TABLE_RESERVE(&own->stacks, count))
        return ts_fail_memory(error);
    return own->shared->request.with_edges ? push_rows(own, batch, &own->names, error)
                                           : push_rows(own, batch, NULL, error);
}

/* ---- Long spans ---- */

static ts_step span_at(const ts_batch *batch, size_t row) {
    return (ts_step){batch->start[row], batch->end[row], batch->name[row],
                     ts_batch_track(batch, row)};
}

static void keep_outermost(ts_step *best, ts_step span, ts_name_order *names) {
    bool is_better = span.from != best->from ? span.from < best->from
                     : span.to != best->to
                         ? span.to > best->to
                         : best->name != TS_NONE && ts_name_is_before(names, span.name, best->name);
    if (best->name == TS_NONE || is_better)
        *best = span;
}

static void find_covering(uniter *own, const ts_batch *batch, const uint8_t *keep) {
    const ts_covering_span *wanted = own->shared->request.covering;
    for (size_t row = 0; row < batch->count; row++)
        if (keep[row] && batch->kind[row] == TS_SPAN && batch->start[row] <= wanted->from &&
            batch->end[row] >= wanted->to)
            keep_outermost(&own->covering, span_at(batch, row), &own->names);
}

/* A track with other roles is always decoded, so that the notes about those do not vary. */
static tseek_status find_enclosing(uniter *own, const ts_batch *batch, const uint8_t *keep,
                                   tseek_error *error) {
    ts_step found = {.name = TS_NONE};
    for (size_t row = batch->count; row < batch->count + batch->ancestors; row++)
        if (keep[row] && batch->kind[row] == TS_SPAN &&
            (found.name == TS_NONE || batch->end[row] > found.to))
            found = span_at(batch, row);
    if (found.name == TS_NONE)
        return TSEEK_OK;
    ts_track track;
    TS_TRY(ts_index_track(own->shared->index, found.track, &track, error));
    if (track.roles == 1 << TS_ORDINARY)
        own->enclosing = found;
    return TSEEK_OK;
}

/* ---- The sweep ---- */

static bool is_outside_steps(void *context, ts_block_loader *loader, const ts_node *node) {
    (void)loader;
    const ts_step_tree *steps = ((const covering *)context)->request.steps;
    return steps && !ts_step_tree_meets(steps, node->extent.start, node->extent.end);
}

static tseek_status visit(void *context, ts_block_loader *loader, const ts_node *node) {
    const covering *shared = context;
    const ts_cover_request *request = &shared->request;
    const ts_extent *extent = &node->extent;
    uniter *own = &shared->uniters[loader->worker];
    tseek_error *error = own->names.error = loader->filter.error;
    bool is_enclosed = node->track == own->enclosing.track && extent->start > own->enclosing.from &&
                       extent->end < own->enclosing.to;
    if (node->level || is_enclosed || is_outside_steps(context, loader, node))
        return TSEEK_OK;
    /* Ancestors cost time to decode, so only some blocks are asked for theirs. */
    bool seeks_enclosing = !(request->parts & BY_EVENT) && extent->kinds & 1 << TS_SPAN &&
                           (node->track != own->last_track || !(node->position % TS_GROUP_BLOCKS));
    own->last_track = node->track;
    loader->filter.idle = shared->idle.has_any ? &shared->idle : NULL;
    TS_TRY(ts_loader_select(loader, node->position,
                            seeks_enclosing       ? TS_HAS_TREE
                            : request->with_edges ? TS_HAS_TREE | TS_DEPTHS_ALONE
                                                  : 0));
    const ts_batch *batch = &loader->decoder.batch;
    const uint8_t *keep = loader->keep.items;
    if (seeks_enclosing)
        TS_TRY(find_enclosing(own, batch, keep, error));
    if (request->covering && extent->start <= request->covering->from &&
        extent->end >= request->covering->to)
        find_covering(own, batch, keep);
    return unite_rows(own, batch, keep, error);
}

static tseek_status sweep(covering *shared, unsigned workers, tseek_error *error) {
    TS_TRY(ts_sweep(shared->request.plan, (ts_sweeper){shared, is_outside_steps, visit}, error));
    for (uniter *own = shared->uniters; own < shared->uniters + workers; own++) {
        own->names.error = error;
        if (own->covering.name != TS_NONE)
            keep_outermost(&shared->request.covering->span, own->covering, &own->names);
        TS_TRY(own->names.status);
        TS_TRY(end_all_runs(own, error));
    }
    return TSEEK_OK;
}

tseek_status ts_cover(ts_cover_request request, ts_interval_runs **runs, tseek_error *error) {
    TS_ASSERT(request.plan->count == 1);
    const ts_selection *selection = request.plan->selections;
    unsigned workers = ts_sweep_workers(request.plan);
    size_t budget = ts_plan_share(request.plan, TS_SHARE_COVER_PIECES);
    TS_TRY(ts_interval_runs_open(selection, request.with_edges, workers, budget - budget / 8, runs,
                                 error));
    size_t bytes_each = 2 * (sizeof(stacked_interval) + sizeof(ts_busy_interval));
    covering shared = {.request = request,
                       .index = &selection->recording->index,
                       .most_stacked = TS_MIN(budget / 8 / workers / bytes_each, MOST_STACKED),
                       .runs = *runs};
    TS_TRY(ts_idle_find(&shared.idle, selection->recording, error));
    if (!(shared.uniters = calloc(workers, sizeof *shared.uniters)))
        return ts_fail_memory(error);
    for (unsigned i = 0; i < workers; i++)
        shared.uniters[i] = (uniter){.shared = &shared,
                                     .worker = i,
                                     .names.selection = selection,
                                     .last_track = TS_NONE,
                                     .covering.name = TS_NONE};
    tseek_status status = sweep(&shared, workers, error);
    for (uniter *own = shared.uniters; own < shared.uniters + workers; own++) {
        TS_TABLE_RELEASE(&own->stacks);
        free(own->stacked.items);
        free(own->run.items);
        free(own->rows.items);
    }
    free(shared.uniters);
    return status;
}
