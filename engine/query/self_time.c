/* A span's children lie in its own block, or in blocks that have the span among their ancestors.
 * Those are on its track and overlap it, so the time tree finds them. What such a block gives to
 * each of its ancestors is remembered, since the blocks near it will ask for the same. */
#include "engine/query/self_time.h"

enum { KNOWN_BLOCKS = 1024, MOST_KNOWN_TIMES = 16384 };

typedef struct ts_span_by_id {
    uint64_t id; /* first, so that ts_compare_ids() orders these too */
    size_t row;
} span_by_id;

typedef struct ts_child_time {
    uint64_t parent; /* an id */
    int64_t time;
} child_time;

typedef struct ts_known_block {
    const ts_selection *selection; /* NULL if the slot is empty */
    uint32_t block, first, end;
} known_block;

/* Where the children of a block's kept spans may be. */
typedef struct {
    ts_self_times *times;
    const ts_filter *filter;
    uint32_t block, track;
    int64_t start, end;
} search;

static void take_away(int64_t *self, int64_t time) {
    *self -= TS_MIN(*self, time);
}

/* The row of a span's parent; TS_NONE for other kinds, which take no time from theirs. */
static uint32_t parent_of_span(const ts_batch *batch, size_t row) {
    return batch->kind[row] == TS_SPAN ? ts_batch_parent(batch, row) : TS_NONE;
}

static tseek_status learn_block(const search *state, uint32_t block, known_block *known) {
    ts_self_times *times = state->times;
    const ts_plan *plan = state->filter->plan;
    if (times->times.count > MOST_KNOWN_TIMES) {
        memset(times->known, 0, KNOWN_BLOCKS * sizeof *times->known);
        times->times.count = 0;
    }
    TS_TRY(ts_plan_decode(plan, &times->other, block, TS_HAS_TREE | TS_HAS_ID));
    const ts_batch *batch = &times->other.batch;
    size_t first = times->times.count;
    for (size_t row = 0; row < batch->count; row++) {
        uint32_t parent = parent_of_span(batch, row);
        if (parent == TS_NONE || parent < batch->count)
            continue;
        child_time child = {batch->id[parent], batch->end[row] - batch->start[row]};
        child_time *last =
            times->times.count > first ? &times->times.items[times->times.count - 1] : NULL;
        if (last && last->parent == child.parent)
            last->time += TS_MIN(child.time, INT64_MAX - last->time);
        else if (!TS_PUSH(&times->times, child))
            return ts_fail_memory(state->filter->error);
    }
    *known = (known_block){times->selection, block, (uint32_t)first, (uint32_t)times->times.count};
    return TSEEK_OK;
}

static tseek_status take_away_block(const search *state, uint32_t block) {
    ts_self_times *times = state->times;
    known_block *known = &times->known[block % KNOWN_BLOCKS];
    if (known->selection != times->selection || known->block != block)
        TS_TRY(learn_block(state, block, known));
    for (uint32_t i = known->first; i < known->end; i++) {
        const child_time *child = &times->times.items[i];
        const span_by_id *parent = bsearch(&(span_by_id){.id = child->parent}, times->spans.items,
                                           times->spans.count, sizeof *parent, ts_compare_ids);
        if (parent)
            take_away(&times->self.items[parent->row], child->time);
    }
    return TSEEK_OK;
}

static bool may_hold_children(const search *state, const ts_node *node) {
    bool on_track =
        node->track == TS_NONE || state->track == TS_NONE || node->track == state->track;
    return on_track && node->extent.kinds & 1 << TS_SPAN && node->extent.start <= state->end &&
           node->extent.end >= state->start && (node->level || node->position != state->block);
}

/* NOLINTNEXTLINE(misc-no-recursion): it goes as deep as the time tree has levels. */
static tseek_status search_below(const search *state, const ts_node *parent) {
    ts_index *index = &state->filter->selection->recording->index;
    ts_node children[TS_GROUP_BLOCKS];
    size_t count;
    TS_TRY(ts_index_children(index, parent, children, &count, state->filter->error));
    for (const ts_node *child = children; child < children + count; child++)
        if (may_hold_children(state, child))
            TS_TRY(child->level ? search_below(state, child)
                                : take_away_block(state, child->position));
    return TSEEK_OK;
}

static void take_away_own_children(const ts_batch *batch, int64_t *self) {
    for (size_t row = 0; row < batch->count; row++)
        self[row] = batch->end[row] - batch->start[row];
    for (size_t row = 0; row < batch->count; row++) {
        uint32_t parent = parent_of_span(batch, row);
        if (parent < batch->count)
            take_away(&self[parent], batch->end[row] - batch->start[row]);
    }
}

tseek_status ts_find_self_times(ts_self_times *times, const ts_filter *filter, uint32_t block,
                                const ts_batch *batch, const uint8_t *keep) {
    if (!times->known)
        times->known = calloc(KNOWN_BLOCKS, sizeof *times->known);
    if (!times->known || !TS_RESERVE(&times->self, batch->count + 1) ||
        !TS_RESERVE(&times->spans, batch->count + 1))
        return ts_fail_memory(filter->error);
    take_away_own_children(batch, times->self.items);

    search state = {times, filter, block, batch->only_track, INT64_MAX, INT64_MIN};
    times->spans.count = 0;
    for (size_t row = 0; row < batch->count; row++) {
        if (!keep[row] || batch->kind[row] != TS_SPAN)
            continue;
        times->spans.items[times->spans.count++] = (span_by_id){batch->id[row], row};
        state.start = TS_MIN(state.start, batch->start[row]);
        state.end = TS_MAX(state.end, batch->end[row]);
    }
    if (!times->spans.count || !(batch->columns & TS_HAS_TREE))
        return TSEEK_OK;
    qsort(times->spans.items, times->spans.count, sizeof *times->spans.items, ts_compare_ids);
    if (times->selection != filter->selection)
        ts_decoder_bind(&times->other,
                        ts_recording_decoding(filter->plan->trace, filter->selection->recording),
                        filter->error);
    times->selection = filter->selection;
    times->other.reading.error = filter->error;
    return search_below(&state, NULL);
}

void ts_self_times_release(ts_self_times *times) {
    ts_decoder_release(&times->other);
    free(times->self.items);
    free(times->spans.items);
    free(times->times.items);
    free(times->known);
}
