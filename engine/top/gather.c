#include "engine/top/gather.h"

#include "engine/base/text.h"
#include "engine/query/sweep.h"
#include "index/summary.h"

enum { SUMMARISED = 1 << TS_PART_NAME | 1 << TS_PART_TRACK | 1 << TS_PART_TRACE };
enum { SUMMARY_ROWS_AT_ONCE = 256 };

/* The block that a worker has decoded, with what is known of each row. */
typedef struct {
    ts_ledger ledger;
    ts_scanner *scanner;
    const ts_batch *batch;
    uint8_t *keep;
    ts_row_cells cells;
    TS_ARRAY(uint32_t) paths, trail;
    ts_buffer args, details;
} gatherer;

typedef struct {
    const ts_plan *plan;
    const ts_grouping *grouping;
    gatherer *gatherers;
} gathering;

static gatherer *gatherer_of(void *context, ts_scanner *scanner) {
    gatherer *own = &((gathering *)context)->gatherers[scanner->worker];
    own->scanner = scanner;
    return own;
}

static tseek_status is_left_out(const ts_scanner *scanner, uint32_t id, bool *left_out) {
    ts_track track = {0};
    if (!scanner->judge.selection->tracks)
        TS_TRY(ts_index_track(ts_scanner_index(scanner), id, &track, scanner->judge.error));
    *left_out = track.flags & TS_TRACK_ASYNC;
    return TSEEK_OK;
}

/* ---- Whole nodes, from their summaries ---- */

static bool takes_whole(void *context, const ts_selection *selection, const ts_node *node) {
    const gathering *state = context;
    unsigned kinds = state->grouping->kinds;
    /* A sample's cell has its stack, but a span's does not know its parent. */
    if (!(node->extent.kinds & 1 << TS_SPAN))
        kinds &= ~(1u << TS_PART_CALLER | 1u << TS_PART_STACK);
    return node->summary && !(kinds & ~(unsigned)SUMMARISED) &&
           ts_selection_covers(state->plan, selection, node);
}

static tseek_status add_summary(gatherer *own, const ts_node *node) {
    ts_judge *judge = &own->scanner->judge;
    ts_ledger *ledger = &own->ledger;
    unsigned kinds = ledger->grouping->kinds;
    ts_cursor rows;
    TS_TRY(ts_index_summary(ts_scanner_index(own->scanner), node, &rows, judge->error));
    uint32_t track = TS_NONE;
    bool left_out = false, selected;
    ts_cell_key key = {0};
    for (size_t taken = 0; ts_cursor_left(&rows); taken++) {
        if (taken % SUMMARY_ROWS_AT_ONCE == 0)
            TS_TRY(ts_ledger_prepare(ledger, judge->selection, SUMMARY_ROWS_AT_ONCE, judge->error));
        ts_sums sums;
        ts_summary_take_row(&rows, &key, &sums);
        if (rows.overrun)
            return ts_fail_index(judge->error);
        TS_TRY(ts_judge_cell(judge, key, &selected));
        if (selected && key.track != track)
            TS_TRY(is_left_out(own->scanner, track = key.track, &left_out));
        if (!selected || left_out)
            continue;
        ts_cell *cell =
            key.kind == TS_SAMPLE
                ? ts_tally_cell(&ledger->samples,
                                ts_ledger_sample_key(kinds, key.name, key.track, key.callers, 0))
                : ts_tally_cell(&ledger->groups,
                                ts_ledger_key(kinds, TS_SPAN, key.name, key.track, TS_NONE, 0));
        ts_sums_add(&cell->sums, &sums);
    }
    return TSEEK_OK;
}

/* ---- Blocks, row by row ---- */

static tseek_status leave_out_tracks(gatherer *own, size_t rows) {
    uint32_t track = TS_NONE;
    bool left_out = false;
    if (!(own->batch->columns & TS_HAS_TRACK)) {
        TS_TRY(is_left_out(own->scanner, own->batch->only_track, &left_out));
        memset(own->keep, 0, left_out ? rows : 0);
        return TSEEK_OK;
    }
    for (size_t row = 0; row < rows; row++) {
        if (own->keep[row] && own->batch->track[row] != track)
            TS_TRY(is_left_out(own->scanner, track = own->batch->track[row], &left_out));
        own->keep[row] &= !left_out;
    }
    return TSEEK_OK;
}

/* Gives each row its stack, as a position in ledger.paths. */
static tseek_status find_paths(gatherer *own, size_t rows) {
    tseek_error *error = own->scanner->judge.error;
    ts_tally *paths = &own->ledger.paths;
    TS_TRY(ts_tally_reserve(paths, rows, error));
    if (!TS_RESERVE(&own->paths, rows + 1) || !TS_RESERVE(&own->trail, rows + 1))
        return ts_fail_memory(error);
    uint32_t *known = memset(own->paths.items, 0xff, rows * sizeof *known);
    for (uint32_t row = (uint32_t)rows; row--;) {
        size_t unknown = 0;
        uint32_t top = row;
        for (; top != TS_NONE && known[top] == TS_NONE; top = own->batch->parent[top])
            own->trail.items[unknown++] = top;
        for (uint32_t path = top == TS_NONE ? TS_NONE : known[top]; unknown--;) {
            uint32_t below = own->trail.items[unknown];
            ts_cell_key key = {.name = own->batch->name[below], .callers = path};
            known[below] = path = (uint32_t)(ts_tally_cell(paths, key) - paths->cells.items);
        }
    }
    return TSEEK_OK;
}

static tseek_status select_rows(gatherer *own, uint32_t block, unsigned wanted) {
    ts_scanner *scanner = own->scanner;
    const ts_grouping *grouping = own->ledger.grouping;
    if (ts_groups_by(grouping, TS_PART_ARG))
        wanted |= TS_HAS_PLACE | TS_HAS_EXTRA | TS_HAS_VALUE;
    if (ts_groups_by(grouping, TS_PART_CALLER) || ts_groups_by(grouping, TS_PART_STACK))
        wanted |= TS_HAS_TREE;
    TS_TRY(ts_scanner_select(scanner, block, wanted));
    own->batch = &scanner->decoder.batch;
    own->keep = scanner->keep.items;
    size_t rows = own->batch->count + own->batch->ancestors;
    TS_TRY(leave_out_tracks(own, rows));
    TS_TRY(ts_ledger_prepare(&own->ledger, scanner->judge.selection, rows, scanner->judge.error));
    bool needs_paths = ts_groups_by(grouping, TS_PART_STACK) && own->batch->columns & TS_HAS_TREE;
    return needs_paths ? find_paths(own, rows) : TSEEK_OK;
}

static tseek_status find_details(gatherer *own, size_t row, uint32_t *id) {
    const ts_grouping *grouping = own->ledger.grouping;
    tseek_error *error = own->scanner->judge.error;
    ts_event event = ts_batch_event(own->batch, row);
    own->args.size = own->details.size = 0;
    TS_TRY(ts_put_event_args(own->scanner, &event, &own->args));
    ts_key_put_number(&own->details, ts_groups_by(grouping, TS_PART_CAT) ? event.cat : TS_NONE);
    for (size_t i = 0; i < grouping->parts.count; i++) {
        if (grouping->parts.items[i].kind != TS_PART_ARG)
            continue;
        tseek_text value = {0};
        if (own->args.size)
            value = ts_json_member(ts_buffer_text(&own->args), grouping->parts.items[i].arg);
        ts_key_put_text(&own->details,
                        ts_text_equal(value, ts_text_of("null")) ? (tseek_text){0} : value);
    }
    TS_TRY(ts_buffer_status(&own->details, error));
    return ts_dictionary_add(&own->ledger.details, ts_buffer_text(&own->details), id, error);
}

/* A sample's key is for ledger.samples. */
static TS_ALWAYS_INLINE tseek_status key_of_row(gatherer *own, unsigned kinds, size_t row,
                                                ts_cell_key *key) {
    const ts_batch *batch = own->batch;
    uint32_t name = batch->name[row], track = ts_batch_track(batch, row);
    uint32_t detail = ts_batch_cat(batch, row) + 1, above = ts_batch_parent(batch, row);
    if (kinds & 1 << TS_PART_ARG)
        TS_TRY(find_details(own, row, &detail));
    if (batch->kind[row] == TS_SAMPLE) {
        *key = ts_ledger_sample_key(kinds, name, track, ts_batch_callers(batch, row), detail);
        return TSEEK_OK;
    }
    if (kinds & (1 << TS_PART_CALLER | 1 << TS_PART_STACK) && above != TS_NONE)
        above = kinds & 1 << TS_PART_STACK ? own->paths.items[above] : batch->name[above];
    *key = ts_ledger_key(kinds, TS_SPAN, name, track, above, detail);
    return TSEEK_OK;
}

static int64_t clipped(const ts_selection *selection, int64_t start, int64_t end) {
    int64_t to = selection->last + (selection->last < INT64_MAX);
    return TS_MAX(TS_MIN(end, to), selection->from) - TS_MIN(TS_MAX(start, selection->from), to);
}

/* A run has been cut to the events that meet the window, so only its first and last stick out. */
static TS_ALWAYS_INLINE void add_event(const ts_judge *judge, const ts_batch *batch, size_t row,
                                       ts_sums *sums) {
    int64_t start = batch->start[row], dur = batch->end[row] - start;
    int64_t repeat = ts_batch_repeat(batch, row), end = start + dur * repeat;
    const ts_selection *selection = judge->selection;
    int64_t total = ts_judge_followed(judge, row) ? end - start : clipped(selection, start, end);
    int64_t longest = total;
    if (repeat == 2)
        longest =
            TS_MAX(clipped(selection, start, start + dur), clipped(selection, end - dur, end));
    else if (repeat > 2)
        longest = dur;
    ts_sums_add(sums, &(ts_sums){.total = total, .count = (uint64_t)repeat, .longest = longest});
}

static tseek_status add_block(gatherer *own, uint32_t block) {
    TS_TRY(select_rows(own, block, TS_HAS_TREE));
    const ts_judge *judge = &own->scanner->judge;
    const ts_batch *batch = own->batch;
    ts_ledger *ledger = &own->ledger;
    unsigned kinds = ledger->grouping->kinds;
    size_t rows = batch->count + batch->ancestors;
    if (!TS_RESERVE(&own->cells, rows + 1))
        return ts_fail_memory(own->scanner->judge.error);
    ts_cell **spans = own->cells.items;
    for (size_t row = 0; row < rows; row++) {
        spans[row] = NULL;
        if (!own->keep[row])
            continue;
        ts_cell_key key;
        TS_TRY(key_of_row(own, kinds, row, &key));
        ts_cell *cell = batch->kind[row] == TS_SAMPLE
                            ? ts_tally_cell(&ledger->samples, key)
                            : (spans[row] = ts_tally_cell(&ledger->groups, key));
        if (row < batch->count)
            add_event(judge, batch, row, &cell->sums);
    }
    for (size_t row = 0; batch->columns & TS_HAS_TREE && row < batch->count; row++) {
        uint32_t parent = batch->parent[row];
        if (parent != TS_NONE && spans[parent] && batch->kind[row] == TS_SPAN)
            spans[parent]->sums.children +=
                ts_judge_followed(judge, parent)
                    ? batch->end[row] - batch->start[row]
                    : clipped(judge->selection, batch->start[row], batch->end[row]);
    }
    return TSEEK_OK;
}

static tseek_status visit_for_sums(void *context, ts_scanner *scanner, const ts_node *node) {
    gatherer *own = gatherer_of(context, scanner);
    return node->level ? add_summary(own, node) : add_block(own, node->position);
}

static tseek_status visit_for_durations(void *context, ts_scanner *scanner, const ts_node *node) {
    gatherer *own = gatherer_of(context, scanner);
    ts_ledger *ledger = &own->ledger;
    TS_TRY(select_rows(own, node->position, 0));
    const ts_batch *batch = own->batch;
    TS_TRY(ts_tally_reserve(&ledger->durations, batch->count, scanner->judge.error));
    for (size_t row = 0; row < batch->count; row++) {
        if (!own->keep[row])
            continue;
        ts_cell_key key;
        TS_TRY(key_of_row(own, ledger->grouping->kinds, row, &key));
        if (batch->kind[row] == TS_SAMPLE)
            TS_TRY(ts_ledger_group_of_sample(ledger, &key, scanner->judge.error));
        uint64_t dur = (uint64_t)(batch->end[row] - batch->start[row]);
        key = (ts_cell_key){
            .name = (uint32_t)(ts_tally_cell(&ledger->groups, key) - ledger->groups.cells.items),
            .track = (uint32_t)(dur >> 32),
            .callers = (uint32_t)dur};
        ts_tally_cell(&ledger->durations, key)->sums.count += ts_batch_repeat(batch, row);
    }
    return TSEEK_OK;
}

/* Durations come first, from the few blocks that hold selected events. The sums need the blocks
 * of their children too. */
static tseek_status sweep_twice(ts_plan *plan, gathering *state, bool with_durations,
                                tseek_error *error) {
    plan->kinds &= 1 << TS_SPAN | 1 << TS_SAMPLE;
    if (with_durations)
        TS_TRY(ts_sweep(plan, (ts_sweeper){state, NULL, visit_for_durations}, error));
    plan->with_children = true;
    TS_TRY(ts_sweep(plan, (ts_sweeper){state, takes_whole, visit_for_sums}, error));
    for (unsigned i = 0; i < ts_sweep_workers(plan); i++)
        TS_TRY(ts_ledger_post(&state->gatherers[i].ledger, error));
    return TSEEK_OK;
}

tseek_status ts_top_gather(ts_plan *plan, const ts_grouping *grouping, bool with_durations,
                           ts_sorter **postings, tseek_error *error) {
    unsigned workers = ts_sweep_workers(plan);
    size_t quarter = plan->trace->request.memory / 4;
    TS_TRY(ts_sorter_open((ts_sorter_shape){.record_size = sizeof(ts_posting),
                                            .key_words = 1,
                                            .has_text = true,
                                            .writers = workers,
                                            .budget = quarter,
                                            .folder = plan->selections->member->spill_folder},
                          postings, error));
    gathering state = {plan, grouping, calloc(workers, sizeof *state.gatherers)};
    if (!state.gatherers)
        return ts_fail_memory(error);
    for (unsigned i = 0; i < workers; i++)
        ts_ledger_open(&state.gatherers[i].ledger, plan, grouping, *postings, i, quarter / workers);
    tseek_status status = sweep_twice(plan, &state, with_durations, error);
    for (gatherer *own = state.gatherers; own < state.gatherers + workers; own++) {
        ts_ledger_release(&own->ledger);
        free(own->cells.items);
        free(own->paths.items);
        free(own->trail.items);
        ts_buffer_release(&own->args);
        ts_buffer_release(&own->details);
    }
    free(state.gatherers);
    return status;
}
