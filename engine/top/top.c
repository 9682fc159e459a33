/* One run gathers sums, makes rows of them, puts those in order, and then finds the percentiles of
 * the rows that will be given. */
#include "engine/top/top.h"

#include "engine/query/all_names.h"
#include "engine/query/block_cache.h"
#include "engine/query/roles.h"
#include "engine/top/gather.h"
#include "engine/top/merging.h"
#include "engine/top/percentiles.h"
#include "engine/top/spelling.h"

#include <inttypes.h>

struct ts_top {
    const ts_plan *opened;
    ts_plan plan; /* a view of the one being run, narrowed to what is added up */
    ts_grouping grouping;
    ts_ordering ordering;
    size_t memory;
    bool allows_json_stacks;
    bool shares_ranks;  /* which then outlast a run */
    ts_top_taker taker; /* or zeros */

    /* Of the last run. */
    ts_name_ranks ranks;
    ts_members members;
    ts_sorted_rows rows;
    ts_stack_writer stacks;
    ts_buffer key;
    uint64_t rows_left;
    ts_top_totals totals;

    /* Over all runs. */
    bool has_run;
    ts_block_cache *blocks; /* NULL until the second run */
    ts_sums unfinished;
    ts_int128 all_self;
    uint8_t roles_always_taken;
};

/* Summaries serve the names that no other shares, and it takes all names to know which those are.
 */
static tseek_status survey_new_names(const ts_plan *plan, tseek_error *error) {
    if (!(plan->filters & TS_FILTER_RENAMED) || plan->filters & TS_FILTER_NAME_FROM)
        return TSEEK_OK;
    for (uint32_t i = 0; i < plan->count; i++)
        if (!plan->selections[i].is_empty &&
            ts_all_names_are_worth_trying(plan, &plan->selections[i]))
            TS_TRY(ts_survey_new_names(plan, &plan->selections[i], error));
    return TSEEK_OK;
}

tseek_status ts_top_open(ts_plan *plan, const tseek_query *query, ts_top **out,
                         tseek_error *error) {
    ts_top *top = *out = calloc(1, sizeof *top);
    if (!top)
        return ts_fail_memory(error);
    top->opened = plan;
    top->memory = plan->trace->settings.memory;
    top->roles_always_taken = UINT8_MAX;
    top->grouping.frames = query->frames;
    TS_TRY(ts_grouping_parse(&top->grouping, query->by, error));
    if (query->across)
        TS_TRY(ts_grouping_parse_across(&top->grouping, query->across, error));
    TS_TRY(ts_ordering_parse(&top->ordering, query, error));
    TS_TRY(survey_new_names(plan, error));
    return ts_grouping_open_look_ups(&top->grouping, plan, error);
}

void ts_top_leave_memory(ts_top *top, unsigned shares) {
    TS_ASSERT(shares < TS_SHARE_QUESTION);
    top->memory =
        top->opened->trace->settings.memory / TS_SHARE_QUESTION * (TS_SHARE_QUESTION - shares);
}

void ts_top_allow_json_stacks(ts_top *top) {
    top->allows_json_stacks = true;
}

const ts_name_ranks *ts_top_set_taker(ts_top *top, ts_top_taker taker) {
    top->taker = taker;
    return &top->ranks;
}

tseek_status ts_top_share_ranks(ts_top *top, ts_top *other, bool *other_failed,
                                tseek_error *error) {
    if (!ts_groups_by(&top->grouping, TS_PART_STACK))
        return TSEEK_OK;
    size_t most = ts_most_ranked_names(ts_share_of(top->memory, TS_SHARE_TOP_NAME_RANKS));
    TS_TRY(ts_rank_names_together(&top->ranks, top->opened, other ? &other->ranks : NULL,
                                  other ? other->opened : NULL, most, other_failed, error));
    top->shares_ranks = top->ranks.width;
    if (other)
        other->shares_ranks = top->shares_ranks;
    return TSEEK_OK;
}

static void forget_run(ts_top *top) {
    ts_stack_writer_release(&top->stacks);
    ts_sorted_rows_release(&top->rows);
    if (!top->shares_ranks)
        ts_name_ranks_release(&top->ranks);
    ts_dictionary_release(&top->members);
}

void ts_top_close(ts_top *top) {
    if (!top)
        return;
    ts_grouping_release(&top->grouping);
    ts_ordering_release(&top->ordering);
    forget_run(top);
    ts_name_ranks_release(&top->ranks);
    ts_block_cache_close(top->blocks);
    ts_buffer_release(&top->key);
    free(top);
}

const ts_grouping *ts_top_grouping(const ts_top *top) {
    return &top->grouping;
}

const ts_ordering *ts_top_ordering(const ts_top *top) {
    return &top->ordering;
}

ts_top_totals ts_top_totals_of(const ts_top *top) {
    return top->totals;
}

uint32_t ts_top_count_members(const ts_top *top) {
    return top->members.count;
}

tseek_status ts_top_member(ts_top *top, uint32_t number, tseek_text *key, tseek_error *error) {
    return ts_dictionary_text(&top->members, number, key, error);
}

static tseek_status open_order(const ts_top *top, ts_sorted_rows *order, bool has_percentiles,
                               tseek_error *error) {
    *order = (ts_sorted_rows){.ordering = &top->ordering,
                              .limit = top->rows_left,
                              .has_spread = top->grouping.has_across,
                              .has_percentiles = has_percentiles};
    return ts_sorted_rows_open(order, ts_plan_spill_folder(&top->plan),
                               ts_share_of(top->memory, TS_SHARE_TOP_ROWS), error);
}

static tseek_status make_rows(ts_top *top, ts_accumulators *sums, bool with_durations,
                              tseek_error *error) {
    bool has_across = top->grouping.has_across;
    /* A table has a row for each track of a process. Only their spelled keys bring them together.
     */
    bool must_flush = with_durations || has_across || ts_groups_by(&top->grouping, TS_PART_PROCESS);
    ts_row_table *whole;
    TS_TRY(ts_accumulators_finish(sums, must_flush, &whole, error));
    TS_TRY(open_order(top, &top->rows, with_durations, error));
    if (whole && top->taker.take_table) {
        tseek_status status =
            top->taker.take_table(top->taker.context, whole, &top->rows.totals, error);
        if (status != TSEEK_END)
            return status;
    }
    if (whole)
        return ts_rows_of_table(whole, &top->ranks, &top->rows, error);
    if (!sums->has_flushed)
        return TSEEK_OK;
    if (has_across) {
        top->members = ts_dictionary_make(ts_plan_spill_folder(&top->plan),
                                          ts_share_of(top->memory, TS_SHARE_TOP_MEMBERS));
        TS_TRY(ts_members_read(&top->members, sums->members, error));
    }
    top->rows.take = top->taker.take_row;
    top->rows.taker = top->taker.context;
    return ts_rows_of_partial_sums(sums, has_across ? &top->members : NULL, &top->rows, error);
}

/* `with_durations` finds the percentiles too, by sorting each row's durations. */
static tseek_status add_up(ts_top *top, const ts_plan *plan, bool with_durations,
                           ts_sums *unfinished, tseek_error *error) {
    forget_run(top);
    top->plan = *plan;
    top->plan.block_cache = top->blocks;
    ts_accumulators sums;
    tseek_status status =
        ts_accumulators_open(&sums, &top->plan, &top->grouping, &top->ranks, top->memory, error);
    if (status == TSEEK_OK)
        status = ts_top_gather(&top->plan, &sums, with_durations, unfinished, error);
    if (status == TSEEK_OK)
        status = make_rows(top, &sums, with_durations, error);
    ts_accumulators_release(&sums);
    top->totals = top->rows.totals;
    return status;
}

/* Rows that are too many for buckets have few events each, or are so many that the answer is as
 * long as a sort. */
static tseek_status find_percentiles(ts_top *top, const ts_plan *plan, tseek_error *error) {
    ts_percentile_job job = {&top->plan, &top->grouping, &top->ranks, top->memory};
    if (!ts_percentiles_fit(job, &top->rows))
        return add_up(top, plan, true, &(ts_sums){0}, error);
    ts_sorted_rows without = top->rows;
    tseek_status status = open_order(top, &top->rows, true, error);
    if (status == TSEEK_OK)
        status = ts_add_percentiles(job, &without, &top->rows, error);
    ts_sorted_rows_release(&without);
    return status;
}

/* A second run shows that there are many windows. From then on, a part of the memory keeps blocks.
 */
static tseek_status begin_window(ts_top *top, tseek_error *error) {
    if (top->has_run && !top->blocks) {
        if (!(top->blocks =
                  ts_block_cache_open(ts_share_of(top->memory, TS_SHARE_TOP_BLOCK_CACHE))))
            return ts_fail_memory(error);
        top->memory -= top->memory / TS_SHARE_QUESTION * TS_SHARE_TOP_BLOCK_CACHE;
    }
    top->has_run = true;
    if (top->blocks)
        ts_block_cache_next_window(top->blocks);
    return TSEEK_OK;
}

tseek_status ts_top_run(ts_top *top, const ts_plan *plan, uint64_t limit, tseek_error *error) {
    TS_TRY(begin_window(top, error));
    top->rows_left = limit ? limit : UINT64_MAX;
    TS_TRY(add_up(top, plan, false, &top->unfinished, error));
    if (top->ordering.percentile_count)
        TS_TRY(find_percentiles(top, plan, error));
    ts_add_wide(&top->all_self, top->totals.self);
    top->roles_always_taken &= top->plan.roles;
    return TSEEK_OK;
}

static tseek_status unpack_stack(ts_top *top, tseek_text *key, tseek_text *stack,
                                 tseek_error *error) {
    /* The partial sums are gone by now. */
    top->stacks.budget = ts_share_of(top->memory, TS_SHARE_TOP_PARTIAL_SUMS) / 2;
    TS_TRY(ts_unpack_stack(&top->stacks, &top->grouping, &top->ranks, key, &top->key, error));
    *stack = ts_buffer_text(&top->stacks.json);
    return TSEEK_OK;
}

tseek_status ts_top_next(ts_top *top, ts_top_row *row, tseek_error *error) {
    const ts_finished_row *found;
    tseek_status status =
        top->rows_left ? ts_sorted_rows_next(&top->rows, &found, &row->key, error) : TSEEK_END;
    if (status != TSEEK_OK)
        return status;
    top->rows_left--;
    TS_TRY(ts_plan_poll(&top->plan, top->rows_left, error));
    for (ts_figure figure = 0; figure < TS_FIGURES; figure++)
        row->figures[figure] = ts_figure_of(found, figure);
    row->has_mean = ts_has_mean(found);
    row->percentiles = found->count && top->rows.has_percentiles ? found->percentiles : NULL;
    row->has_measure = ts_measure_of(&top->rows, found, &row->measure);
    if (top->grouping.has_across)
        row->spread = found->spread;
    row->stack = (tseek_text){0};
    if (top->taker.take_table || top->shares_ranks)
        return TSEEK_OK;
    if (!top->allows_json_stacks || !top->ranks.width)
        return ts_unpack_key(&top->grouping, &top->ranks, &row->key, &top->key, error);
    return unpack_stack(top, &row->key, &row->stack, error);
}

tseek_status ts_top_unpack_shared(ts_top *top, tseek_text *key, tseek_text *stack,
                                  tseek_error *error) {
    *stack = (tseek_text){0};
    return top->shares_ranks ? unpack_stack(top, key, stack, error) : TSEEK_OK;
}

static tseek_status note_unfinished(const ts_top *top, tseek_error *error) {
    const ts_sums *unfinished = &top->unfinished;
    if (!unfinished->count)
        return TSEEK_OK;
    double self = TS_MAX((double)unfinished->sum - (double)unfinished->children, 0);
    unsigned per_mille =
        top->all_self > 0 ? (unsigned)(TS_MIN(self / (double)top->all_self, 1) * 1000 + 0.5) : 0;
    return ts_note(top->opened->notes, error,
                   "%u.%u%% of the self time is in %" PRIu64
                   " unfinished %s, whose real end is not known",
                   per_mille / 10, per_mille % 10, unfinished->count,
                   unfinished->count == 1 ? "span" : "spans");
}

tseek_status ts_top_add_notes(const ts_top *top, tseek_error *error) {
    ts_plan all_runs = *top->opened;
    all_runs.roles = top->roles_always_taken;
    TS_TRY(ts_note_roles_left_out(&all_runs, error));
    return note_unfinished(top, error);
}
