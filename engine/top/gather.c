/* A node of the time tree that lies within the window is added up from its summary, if that tells
 * all that the filters and the grouping ask. The other blocks are decoded, and added row by row. */
#include "engine/top/gather.h"

#include "engine/query/roles.h"
#include "engine/query/sweep.h"
#include "engine/top/recursion.h"
#include "engine/top/row_finder.h"
#include "index/summary.h"

enum {
    SUMMARISED = 1 << TS_PART_NAME | 1 << TS_PART_TRACK | 1 << TS_PART_PROCESS | 1 << TS_PART_CAT |
                 1 << TS_PART_TRACE,
    SUMMARY_ROWS_AT_ONCE = 256,
    PREFETCH_DISTANCE = 32, /* rows */
};

/* A worker's sums, and the block that it has decoded. */
typedef struct {
    ts_accumulator *sums;
    ts_block_loader *loader;
    ts_row_finder finder;
    ts_ancestry ancestry;
    TS_ARRAY(int64_t) children; /* for each row of the batch: the time of its children there */
    ts_sums unfinished;
    char apart[64]; /* keeps threads off each other's cache lines */
} gatherer;

typedef struct {
    const ts_plan *plan;
    const ts_grouping *grouping;
    ts_accumulators *sums;
    gatherer *gatherers;
} gathering;

static gatherer *gatherer_of(gathering *state, ts_block_loader *loader) {
    gatherer *own = &state->gatherers[loader->worker];
    own->sums = &state->sums->each[loader->worker];
    own->loader = loader;
    own->ancestry.avx2 = loader->decoder.reading.avx2;
    return own;
}

static tseek_status make_room(const gathering *state, const ts_block_loader *loader) {
    return ts_accumulator_make_room(state->sums, loader->worker, loader->filter.selection,
                                    loader->filter.error);
}

static void add_samples(ts_accumulator *sums, ts_row_key key, const ts_sums *found) {
    uint32_t stack = TS_TABLE_ADD(&sums->stacks, key);
    ts_sums_add(&sums->stacks.items[stack].sums, found);
}

/* ---- Whole nodes, from their summaries ---- */

/* Reads the next row of a summary over the one before. */
static tseek_status take_cell(ts_block_loader *loader, ts_cursor *rows, ts_cell_key *key,
                              ts_sums *sums, bool *selected) {
    ts_summary_take_row(rows, key, sums);
    if (rows->overrun)
        return ts_fail_index(loader->filter.error);
    return ts_filter_cell(&loader->filter, *key, selected);
}

/* A summary knows which spans lie below another of the same old name. Where several names have
 * become one, a span may also lie below one of the others. */
static tseek_status find_recursion(const ts_filter *filter, ts_recursion_rule rule,
                                   ts_cell_key cell, ts_recursion *recursion) {
    const ts_naming *naming = filter->selection->naming;
    TS_TRY(ts_selection_rename(filter->selection, &cell.name, filter->error));
    if (naming && rule.names == TS_ONLY_ITS_OWN && ts_naming_is_shared(naming, cell.name))
        rule.names = TS_SOME_WILL_DO;
    *recursion = ts_recursion_of(rule, cell.nesting);
    return TSEEK_OK;
}

/* A summary does not say what lies below summary spans, so it is no use where those are added up.
 */
static bool tells_recursion(ts_block_loader *loader, const ts_node *node, ts_recursion_rule rule) {
    const ts_plan *plan = loader->filter.plan;
    bool may_take_summary_spans = plan->exact_names || plan->names_tracks || plan->cats.count;
    ts_cursor rows;
    if (ts_recursion_is_always_known(rule) && !may_take_summary_spans &&
        !loader->filter.selection->naming)
        return true;
    if (ts_index_summary(ts_loader_index(loader), node, &rows, loader->filter.error) < 0)
        return false;
    for (ts_cell_key key = {0}; ts_cursor_left(&rows);) {
        ts_sums sums;
        bool selected;
        ts_recursion recursion;
        if (take_cell(loader, &rows, &key, &sums, &selected) < 0 ||
            find_recursion(&loader->filter, rule, key, &recursion) < 0)
            return false;
        if (selected && (key.role == TS_SUMMARY || recursion == TS_NESTING_UNKNOWN))
            return false;
    }
    return true;
}

static bool takes_whole(void *context, ts_block_loader *loader, const ts_node *node) {
    const gathering *state = context;
    const ts_selection *selection = loader->filter.selection;
    unsigned parts = state->grouping->kinds;
    /* A sample's cell has its stack, but a span's knows neither its parent nor its depth. */
    if (!(node->extent.kinds & 1 << TS_SPAN))
        parts &= ~(1u << TS_PART_CALLER | 1u << TS_PART_STACK);
    else if (state->grouping->frames)
        return false;
    return node->summary && !(parts & ~(unsigned)SUMMARISED) &&
           ts_selection_covers(state->plan, selection, node) &&
           tells_recursion(loader, node, ts_recursion_rule_of(selection, state->grouping));
}

static tseek_status add_cell(gatherer *own, ts_cell_key cell, const ts_sums *found, bool nested) {
    ts_row_table *table = &own->sums->table;
    const ts_grouping *grouping = table->grouping;
    ts_filter *filter = &own->loader->filter;
    uint32_t cat = ts_groups_by(grouping, TS_PART_CAT) ? cell.cat : TS_NONE;
    if (cell.kind == TS_SPAN) {
        TS_TRY(ts_selection_rename(filter->selection, &cell.name, filter->error));
        ts_row_key key = {ts_groups_by(grouping, TS_PART_NAME) ? cell.name : TS_NONE,
                          ts_needs_tracks(grouping) ? cell.track : TS_NONE,
                          {TS_NONE},
                          {cat}};
        /* Only a summary that belies its node's kinds has a span here. */
        if (ts_groups_by(grouping, TS_PART_STACK))
            return ts_fail_index(filter->error);
        uint32_t row = ts_row_of(table, key, false);
        ts_row_sums_add(&table->sums.items[row], &(ts_row_sums){*found, nested ? found->sum : 0});
        return TSEEK_OK;
    }
    bool selected = true;
    if (grouping->frames) {
        TS_TRY(ts_cut_stack(&own->finder, filter, grouping->frames, &cell.name, &cell.callers));
        TS_TRY(ts_filter_cell(filter, cell, &selected));
    }
    TS_TRY(ts_selection_rename(filter->selection, &cell.name, filter->error));
    ts_row_key key = {cell.name, cell.track, {cell.callers}, {cat}};
    if (selected)
        add_samples(own->sums, ts_key_of_samples(table, key), found);
    return TSEEK_OK;
}

static tseek_status add_summary(const gathering *state, gatherer *own, const ts_node *node) {
    const ts_filter *filter = &own->loader->filter;
    ts_recursion_rule rule = ts_recursion_rule_of(filter->selection, state->grouping);
    ts_cursor rows;
    TS_TRY(ts_index_summary(ts_loader_index(own->loader), node, &rows, filter->error));
    ts_cell_key key = {0};
    for (size_t taken = 0; ts_cursor_left(&rows); taken++) {
        if (taken % SUMMARY_ROWS_AT_ONCE == 0) {
            TS_TRY(make_room(state, own->loader));
            TS_TRY(ts_row_table_reserve(&own->sums->table, SUMMARY_ROWS_AT_ONCE, filter->error));
            if (!TS_TABLE_RESERVE(&own->sums->stacks, SUMMARY_ROWS_AT_ONCE))
                return ts_fail_memory(filter->error);
        }
        ts_sums found;
        bool selected;
        TS_TRY(take_cell(own->loader, &rows, &key, &found, &selected));
        if (!selected)
            continue;
        TS_TRY(add_cell(own, key, &found, ts_recursion_of(rule, key.nesting) == TS_NESTED));
        if (key.is_unfinished)
            ts_sums_add(&own->unfinished, &found);
    }
    return TSEEK_OK;
}

/* ---- Blocks, row by row ---- */

static int64_t clipped(const ts_selection *selection, int64_t start, int64_t end) {
    int64_t to = ts_selection_end(selection);
    return TS_MAX(TS_MIN(end, to), selection->from) - TS_MIN(TS_MAX(start, selection->from), to);
}

/* A run has been cut to the events that meet the window, so only its first and last stick out. */
static TS_ALWAYS_INLINE ts_sums sums_of_row(const ts_filter *filter, const ts_batch *batch,
                                            size_t row) {
    int64_t start = batch->start[row], dur = batch->end[row] - start;
    int64_t repeat = ts_batch_repeat(batch, row), end = start + dur * repeat;
    const ts_selection *selection = filter->selection;
    int64_t sum = ts_filter_followed(filter, row) ? end - start : clipped(selection, start, end);
    int64_t longest = sum;
    if (repeat == 2)
        longest =
            TS_MAX(clipped(selection, start, start + dur), clipped(selection, end - dur, end));
    else if (repeat > 2)
        longest = dur;
    return (ts_sums){.sum = sum, .count = (uint64_t)repeat, .longest = longest};
}

static tseek_status add_samples_of_block(gatherer *own) {
    const ts_batch *batch = &own->loader->decoder.batch;
    if (!TS_TABLE_RESERVE(&own->sums->stacks, batch->count))
        return ts_fail_memory(own->loader->filter.error);
    for (size_t row = 0; row < batch->count; row++) {
        if (!own->loader->keep.items[row] || batch->kind[row] != TS_SAMPLE)
            continue;
        ts_sums found = sums_of_row(&own->loader->filter, batch, row);
        add_samples(own->sums, own->finder.keys.items[row], &found);
    }
    return TSEEK_OK;
}

static TS_ALWAYS_INLINE void add_span(ts_row_sums *sums, int64_t time, uint8_t marks) {
    ts_add_wide(&sums->all.sum, (uint64_t)time);
    sums->all.count++;
    sums->all.longest = TS_MAX(sums->all.longest, time);
    if (TS_UNLIKELY(marks & TS_HAS_LIKE_ANCESTOR))
        ts_add_wide(&sums->nested, time);
}

/* Adds each span to its own row, and its time to its parent's. What is not selected goes to the
 * sums at `no_row`, which nobody reads. */
static void add_spans(gatherer *own) {
    const ts_filter *filter = &own->loader->filter;
    const ts_batch batch = own->loader->decoder.batch;
    const ts_selection window = {.from = filter->selection->from, .last = filter->selection->last};
    const uint32_t *rows = own->finder.rows.items, no_row = own->finder.no_row;
    const uint8_t *marks = own->ancestry.marks.items;
    uint64_t frames = own->sums->table.grouping->frames;
    ts_row_sums *sums = own->sums->table.sums.items;
    for (size_t row = 0; row < batch.count; row++) {
        __builtin_prefetch(&sums[rows[TS_MIN(row + PREFETCH_DISTANCE, batch.count - 1)]]);
        int64_t whole = batch.end[row] - batch.start[row];
        int64_t inside = clipped(&window, batch.start[row], batch.end[row]);
        int64_t time = ts_filter_followed(filter, row) ? whole : inside;
        add_span(&sums[rows[row]], time, marks[row]);
        if (rows[row] != no_row && ts_batch_is_unfinished(&batch, row))
            ts_sums_add(&own->unfinished, &(ts_sums){.sum = time, .count = 1, .longest = time});

        uint32_t parent = ts_batch_parent(&batch, row);
        if (parent == TS_NONE || batch.kind[row] != TS_SPAN ||
            (frames && batch.depth[row] >= frames))
            continue;
        time = ts_filter_followed(filter, parent) ? whole : inside;
        ts_add_wide(&sums[rows[parent]].all.children, time);
        if (rows[parent] != no_row && ts_batch_is_unfinished(&batch, parent))
            own->unfinished.children += time;
    }
}

/* Whether no span of a block is clipped, unfinished, followed or cut off, and all of them together
 * last less than 2^63 ns. */
static bool has_plain_spans(const gatherer *own, const ts_node *block) {
    const ts_filter *filter = &own->loader->filter;
    const ts_batch *batch = &own->loader->decoder.batch;
    uint64_t length = (uint64_t)block->extent.end - (uint64_t)block->extent.start;
    return batch->columns & TS_HAS_TREE && !(batch->columns & TS_HAS_SPAN_TRAITS) &&
           !filter->followed.count && !own->sums->table.grouping->frames &&
           ts_selection_holds(filter->selection, block) && length <= INT64_MAX / batch->count;
}

/* The same as add_spans(), for those. The children's times are first added up within the batch, so
 * that a span visits only its own row of a table that may be far larger than the cache. */
static void add_plain_spans(gatherer *own) {
    const ts_batch batch = own->loader->decoder.batch;
    const uint32_t *rows = own->finder.rows.items;
    const uint8_t *marks = own->ancestry.marks.items;
    ts_row_sums *sums = own->sums->table.sums.items;
    size_t total = batch.count + batch.ancestors;
    /* The last is for the spans that have no parent. */
    int64_t *children = memset(own->children.items, 0, (total + 1) * sizeof *children);
    for (size_t row = 0; row < batch.count; row++)
        children[TS_MIN(batch.parent[row], total)] +=
            (batch.end[row] - batch.start[row]) & -(int64_t)(batch.kind[row] == TS_SPAN);
    for (size_t row = 0; row < batch.count; row++) {
        const ts_sums *soon = &sums[rows[TS_MIN(row + PREFETCH_DISTANCE, total - 1)]].all;
        __builtin_prefetch(&soon->sum);
        __builtin_prefetch(&soon->longest);
        ts_row_sums *of_row = &sums[rows[row]];
        ts_add_wide(&of_row->all.children, (uint64_t)children[row]);
        add_span(of_row, batch.end[row] - batch.start[row], marks[row]);
    }
    for (size_t row = batch.count; row < total; row++)
        ts_add_wide(&sums[rows[row]].all.children, children[row]);
}

static tseek_status add_block(const gathering *state, gatherer *own, const ts_node *block) {
    const ts_batch *batch = &own->loader->decoder.batch;
    ts_row_finder *finder = &own->finder;
    TS_TRY(make_room(state, own->loader));
    TS_TRY(ts_find_rows(finder, &own->sums->table, own->loader, block->position, TS_HAS_TREE));
    if (finder->has_samples)
        TS_TRY(add_samples_of_block(own));
    if (!batch->count || !memchr(batch->kind, TS_SPAN, batch->count))
        return TSEEK_OK;
    /* A span's stack is never that of its ancestor. */
    ts_batch tree = *batch;
    if (ts_groups_by(state->grouping, TS_PART_STACK))
        tree.columns &= ~(unsigned)TS_HAS_TREE;
    if (!ts_mark_recursion(&own->ancestry, &tree, finder->rows.items, finder->no_row,
                           finder->no_row + 1) ||
        !TS_RESERVE(&own->children, batch->count + batch->ancestors + 1))
        return ts_fail_memory(own->loader->filter.error);
    own->sums->table.sums.items[finder->no_row] = (ts_row_sums){0};
    if (has_plain_spans(own, block))
        add_plain_spans(own);
    else
        add_spans(own);
    return TSEEK_OK;
}

static tseek_status visit_for_sums(void *context, ts_block_loader *loader, const ts_node *node) {
    gatherer *own = gatherer_of(context, loader);
    return node->level ? add_summary(context, own, node) : add_block(context, own, node);
}

static tseek_status visit_for_durations(void *context, ts_block_loader *loader,
                                        const ts_node *node) {
    gatherer *own = gatherer_of(context, loader);
    ts_accumulator *sums = own->sums;
    const ts_batch *batch = &loader->decoder.batch;
    TS_TRY(make_room(context, loader));
    TS_TRY(ts_find_rows(&own->finder, &sums->table, loader, node->position, 0));
    TS_TRY(ts_find_rows_of_samples(&own->finder, &sums->table, loader));
    if (!TS_TABLE_RESERVE(&sums->durations, batch->count))
        return ts_fail_memory(loader->filter.error);
    for (size_t row = 0; row < batch->count; row++) {
        ts_duration_entry wanted = {
            .key = {own->finder.rows.items[row], (uint64_t)(batch->end[row] - batch->start[row])}};
        if (wanted.key.row == own->finder.no_row)
            continue;
        uint32_t position = TS_TABLE_ADD(&sums->durations, wanted.key);
        sums->durations.items[position].count += ts_batch_repeat(batch, row);
    }
    return TSEEK_OK;
}

/* A stack that is cut ends in another name, which is the one that the name filter must see. */
void ts_plan_for_durations(ts_plan *plan, const ts_grouping *grouping) {
    plan->with_children = false;
    plan->names_spare_samples = plan->filters & TS_FILTER_NAME && grouping->frames;
}

/* Durations need only the blocks that hold selected events. The sums need the blocks of their
 * children too. By name, the name filter chooses rows and not samples, since a sample counts for
 * each name in its stack. */
static tseek_status sweep(ts_plan *plan, gathering *state, bool with_durations, bool *found_any,
                          tseek_error *error) {
    ts_plan_for_durations(plan, state->grouping);
    if (with_durations)
        TS_TRY(ts_sweep(plan, (ts_sweeper){state, NULL, visit_for_durations}, error));
    plan->with_children = true;
    plan->names_spare_samples |=
        plan->filters & TS_FILTER_NAME && ts_groups_by(state->grouping, TS_PART_NAME);
    TS_TRY(ts_sweep(plan, (ts_sweeper){state, takes_whole, visit_for_sums}, error));
    return ts_accumulators_settle(state->sums, found_any, error);
}

tseek_status ts_top_gather(ts_plan *plan, ts_accumulators *sums, bool with_durations,
                           ts_sums *unfinished, tseek_error *error) {
    TS_ASSERT(plan == sums->plan);
    gathering state = {plan, sums->grouping, sums, calloc(sums->count, sizeof *state.gatherers)};
    if (!state.gatherers)
        return ts_fail_memory(error);
    ts_plan_add_up(plan);
    bool found_any;
    tseek_status status = sweep(plan, &state, with_durations, &found_any, error);
    if (status == TSEEK_OK && ts_plan_fall_back_on_async(plan, found_any))
        status = sweep(plan, &state, with_durations, &found_any, error);
    for (gatherer *own = state.gatherers; own < state.gatherers + sums->count; own++) {
        ts_sums_add(unfinished, &own->unfinished);
        ts_row_finder_release(&own->finder);
        ts_ancestry_release(&own->ancestry);
        free(own->children.items);
    }
    free(state.gatherers);
    return status;
}
