/* A packed block holds one track, but the records of many tracks lie mixed in the trace. To read
 * args block by block would pass over the file once for each track, and inflate it as often if it
 * is compressed. So a worker takes a round of blocks that begin at about the same time, as many as
 * its memory holds, and visits their events in the order of the file. A block in place is one piece
 * of the file already, and is a round by itself. */
#include "engine/args/rounds.h"

#include "engine/base/threads.h"
#include "engine/query/block_walk.h"
#include "engine/query/progress.h"
#include "engine/query/sweep.h"

enum { USUAL_BLOCK_ROWS = 1024, LEAST_TURNS_PER_WORKER = 4 };

typedef struct {
    const ts_plan *plan;
    const ts_selection *selection;
    ts_round_visitor visitor;
    ts_progress *progress;
    const ts_block_list *blocks;
    bool is_packed;
    size_t most_events;     /* a round ends once it has so many */
    size_t blocks_per_turn; /* that a worker takes from the list at once */
    _Atomic size_t taken;
    atomic_bool failed;
} schedule;

typedef struct {
    ts_block_list *blocks;
    size_t most;
} block_listing;

static tseek_status list_block(void *context, const ts_node *block, tseek_error *error) {
    const block_listing *listing = context;
    if (!TS_PUSH(listing->blocks, block->position))
        return ts_fail_memory(error);
    return listing->blocks->count > listing->most ? TSEEK_END : TSEEK_OK;
}

tseek_status ts_list_blocks(const ts_plan *plan, const ts_selection *selection, size_t most,
                            ts_block_list *blocks, tseek_error *error) {
    return ts_walk_blocks(plan, selection, list_block, &(block_listing){blocks, most}, error);
}

static tseek_status sort_by_start(ts_index *index, const ts_block_list *blocks,
                                  tseek_error *error) {
    ts_sort_entry *entries = calloc(2 * blocks->count, sizeof *entries);
    tseek_status status = entries ? TSEEK_OK : ts_fail_memory(error);
    for (size_t i = 0; status >= 0 && i < blocks->count; i++) {
        ts_block block;
        ts_extent extent = {0};
        status = ts_index_block(index, blocks->items[i], &block, &extent, error);
        entries[i] = (ts_sort_entry){(uint64_t)extent.start - (uint64_t)index->facts.extent.start,
                                     0, blocks->items[i]};
    }
    if (status >= 0)
        ts_sort_entries(entries, entries + blocks->count, blocks->count, TS_TIES_BY_ITEM);
    for (size_t i = 0; status >= 0 && i < blocks->count; i++)
        blocks->items[i] = (uint32_t)entries[i].item;
    free(entries);
    return status;
}

static tseek_status add_block(const schedule *state, ts_round *round, uint32_t position) {
    ts_block_loader *loader = &round->loader;
    bool takes_all = state->visitor.takes_all_rows;
    TS_TRY(takes_all ? ts_loader_decode(loader, position, TS_COLUMNS_FOR_ARGS | TS_HAS_TREE)
                     : ts_loader_select(loader, position, TS_COLUMNS_FOR_ARGS));
    const ts_batch *batch = &loader->decoder.batch;
    size_t rows = batch->count + (takes_all ? batch->ancestors : 0);
    ts_round_block block = {position, round->events.count, rows, batch->count};
    if (!TS_RESERVE(&round->events, round->events.count + rows) || !TS_PUSH(&round->blocks, block))
        return ts_fail_memory(loader->filter.error);
    for (size_t row = 0; row < rows; row++)
        if (takes_all || loader->keep.items[row])
            round->events.items[round->events.count++] = ts_batch_event(batch, row);
    return TSEEK_OK;
}

/* Records lie about evenly in a file, so a counting sort by ranges of places leaves little for the
 * full sort to do. `firsts` has room for a number for each event, and two more. */
static void spread_by_place(const ts_event *events, size_t count, ts_sort_entry *order,
                            uint32_t *firsts) {
    uint64_t least = UINT64_MAX, greatest = 0;
    for (size_t i = 0; i < count; i++) {
        least = TS_MIN(least, events[i].place);
        greatest = TS_MAX(greatest, events[i].place);
    }
    unsigned shift = 0;
    while (shift < 63 && (greatest - least) >> shift >= count)
        shift++;
    memset(firsts, 0, (count + 2) * sizeof *firsts);
    for (size_t i = 0; i < count; i++)
        firsts[((events[i].place - least) >> shift) + 1]++;
    for (size_t i = 0; i < count; i++)
        firsts[i + 1] += firsts[i];
    for (size_t i = 0; i < count; i++)
        order[firsts[(events[i].place - least) >> shift]++] =
            (ts_sort_entry){events[i].place, i, i};
}

static tseek_status order_events(const schedule *state, ts_round *round) {
    size_t count = round->events.count;
    if (!TS_RESERVE(&round->order, 2 * count + 1))
        return ts_fail_memory(round->loader.filter.error);
    ts_sort_entry *order = round->order.items, *spare = order + count;
    if (state->is_packed) {
        spread_by_place(round->events.items, count, order, (uint32_t *)spare);
        ts_sort_entries(order, spare, count, TS_TIES_BY_ITEM);
    }
    for (size_t i = 0; i < count && !state->is_packed; i++)
        order[i].item = i;
    return TSEEK_OK;
}

static tseek_status finish_round(const schedule *state, ts_round *round) {
    const ts_round_visitor *visitor = &state->visitor;
    TS_TRY(order_events(state, round));
    size_t count = round->events.count, blocks = round->blocks.count, reported = 0;
    for (size_t i = 0; i < count; i++) {
        if (i % USUAL_BLOCK_ROWS == USUAL_BLOCK_ROWS - 1) {
            TS_TRY(ts_plan_check_cancelled(state->plan, round->loader.filter.error));
            size_t done = blocks * i / count;
            ts_progress_advance(state->progress, done - reported);
            reported = done;
        }
        TS_TRY(visitor->visit(visitor->context, round, round->order.items[i].item));
    }
    ts_progress_advance(state->progress, blocks - reported);
    if (visitor->end_round)
        TS_TRY(visitor->end_round(visitor->context, round));
    round->blocks.count = round->events.count = 0;
    return TSEEK_OK;
}

static tseek_status take_turns(schedule *state, ts_round *round) {
    size_t count = state->blocks->count, first;
    while (!state->failed &&
           (first = atomic_fetch_add(&state->taken, state->blocks_per_turn)) < count) {
        size_t end = TS_MIN(first + state->blocks_per_turn, count);
        for (size_t i = first; i < end; i++) {
            TS_TRY(add_block(state, round, state->blocks->items[i]));
            if (i + 1 == end || !state->is_packed || round->events.count >= state->most_events)
                TS_TRY(finish_round(state, round));
        }
    }
    return TSEEK_OK;
}

static tseek_status work(void *shared, unsigned worker, tseek_error *error) {
    schedule *state = shared;
    ts_round round = {0};
    ts_loader_init(&round.loader, state->plan, worker);
    ts_loader_bind(&round.loader, state->selection, error);
    tseek_status status = take_turns(state, &round);
    if (status < 0)
        state->failed = true;
    ts_loader_release(&round.loader);
    free(round.blocks.items);
    free(round.events.items);
    free(round.order.items);
    return status;
}

tseek_status ts_visit_in_rounds(const ts_plan *plan, const ts_selection *selection,
                                const ts_block_list *blocks, ts_round_visitor visitor,
                                ts_progress *progress, tseek_error *error) {
    if (!blocks->count)
        return TSEEK_OK;
    ts_index *index = &selection->recording->index;
    size_t workers = TS_MIN(ts_sweep_workers(plan), blocks->count / LEAST_TURNS_PER_WORKER + 1);
    size_t memory = ts_plan_share(plan, TS_SHARE_ARG_ROUNDS) / workers;
    size_t per_event = sizeof(ts_event) + 2 * sizeof(ts_sort_entry) + visitor.bytes_per_event;
    schedule state = {plan,
                      selection,
                      visitor,
                      progress,
                      blocks,
                      .is_packed = index->facts.packed_events > 0,
                      .most_events = memory / per_event};
    size_t fair_share = blocks->count / (workers * LEAST_TURNS_PER_WORKER);
    state.blocks_per_turn = TS_MAX(TS_MIN(state.most_events / USUAL_BLOCK_ROWS, fair_share), 1);
    if (state.is_packed)
        TS_TRY(sort_by_start(index, blocks, error));
    return ts_parallel((unsigned)workers, work, &state, error);
}
