/* Watches the size of the threads' tables, credits samples to the frames of their stacks, and in
 * the end either merges the tables or flushes them. */
#include "engine/top/accumulator.h"

#include "engine/base/threads.h"
#include "engine/query/sweep.h"
#include "engine/top/spelling.h"

static size_t share_of(const ts_accumulators *sums, ts_share share) {
    return ts_share_of(sums->memory, share);
}

tseek_status ts_accumulators_open(ts_accumulators *sums, const ts_plan *plan,
                                  const ts_grouping *grouping, ts_name_ranks *ranks, size_t memory,
                                  tseek_error *error) {
    *sums = (ts_accumulators){.plan = plan, .grouping = grouping, .memory = memory, .ranks = ranks};
    pthread_mutex_init(&sums->lock, NULL);
    if (!(sums->each = calloc(ts_sweep_workers(plan), sizeof *sums->each)))
        return ts_fail_memory(error);
    sums->count = ts_sweep_workers(plan);
    for (unsigned i = 0; i < sums->count; i++)
        ts_row_table_open(&sums->each[i].table, plan, grouping,
                          share_of(sums, TS_SHARE_TOP_ACCUMULATORS) / sums->count);
    return TSEEK_OK;
}

static void release(ts_accumulator *own) {
    ts_row_table_release(&own->table);
    TS_TABLE_RELEASE(&own->stacks);
    TS_TABLE_RELEASE(&own->durations);
    TS_TABLE_RELEASE(&own->members_flushed);
    ts_buffer_release(&own->key);
}

void ts_accumulators_release(ts_accumulators *sums) {
    for (unsigned i = 0; i < sums->count; i++)
        release(&sums->each[i]);
    free(sums->each);
    ts_sorter_close(sums->partial_sums);
    ts_sorter_close(sums->members);
    pthread_mutex_destroy(&sums->lock);
}

/* ---- Flushing ---- */

static size_t most_ranked_names(const ts_accumulators *sums) {
    return ts_most_ranked_names(share_of(sums, TS_SHARE_TOP_NAME_RANKS));
}

static tseek_status open_sorters(ts_accumulators *sums, const ts_accumulator *first,
                                 tseek_error *error) {
    size_t budget = share_of(sums, TS_SHARE_TOP_PARTIAL_SUMS);
    ts_sorter_shape shape = {.has_text = true,
                             .writers = sums->count,
                             .budget = budget / 8,
                             .folder = ts_plan_spill_folder(sums->plan)};
    if (sums->grouping->has_across) {
        TS_TRY(ts_sorter_open(shape, &sums->members, error));
        budget -= shape.budget;
    }
    shape.record_size = sizeof(ts_partial_sum);
    shape.key_words = 1;
    shape.budget = budget;
    TS_TRY(ts_sorter_open(shape, &sums->partial_sums, error));
    /* Any name may be yet to come. A few stacks are not worth the ranking of very many. */
    enum { NAMES_PER_PATH = 64 };
    size_t worthwhile = first->table.paths.count * NAMES_PER_PATH;
    if (worthwhile && !sums->ranks->width)
        TS_TRY(ts_rank_all_names(sums->ranks, sums->plan,
                                 TS_MIN(worthwhile, most_ranked_names(sums)), error));
    return TSEEK_OK;
}

static tseek_status prepare_to_flush(ts_accumulators *sums, const ts_accumulator *own,
                                     tseek_error *error) {
    pthread_mutex_lock(&sums->lock);
    if (!sums->has_flushed)
        sums->opening = open_sorters(sums, own, &sums->opening_error);
    sums->has_flushed = true;
    pthread_mutex_unlock(&sums->lock);
    if (sums->opening < 0)
        *error = sums->opening_error;
    return sums->opening;
}

static tseek_status begin_partial_sum(ts_accumulators *sums, ts_accumulator *own, uint32_t row,
                                      ts_partial_sum *partial, tseek_error *error) {
    own->key.size = 0;
    TS_TRY(ts_spell_row(&own->table, sums->ranks, row, &own->key, error));
    *partial =
        (ts_partial_sum){.hash = ts_hash(ts_buffer_text(&own->key), 0), .key_size = own->key.size};
    return TSEEK_OK;
}

static tseek_status end_partial_sum(ts_accumulators *sums, const ts_accumulator *own,
                                    const ts_partial_sum *partial, tseek_error *error) {
    TS_TRY(ts_buffer_status(&own->key, error));
    return ts_sorter_add_text(sums->partial_sums, (unsigned)(own - sums->each), partial,
                              ts_buffer_text(&own->key), error);
}

static tseek_status add_member(ts_accumulators *sums, ts_accumulator *own, uint32_t row,
                               tseek_error *error) {
    ts_put_byte(&own->key, TS_MEMBER_FOLLOWS);
    size_t first = own->key.size, known = own->members_flushed.count;
    TS_TRY(ts_spell_member(&own->table, row, &own->key, error));
    if (!TS_TABLE_RESERVE(&own->members_flushed, 1))
        return ts_fail_memory(error);
    if (TS_TABLE_ADD(&own->members_flushed, own->table.rows.items[row].key.track) < known)
        return TSEEK_OK;
    tseek_text member = {(const char *)own->key.data + first, own->key.size - first};
    return ts_sorter_add_text(sums->members, (unsigned)(own - sums->each), NULL, member, error);
}

static tseek_status flush_row(ts_accumulators *sums, ts_accumulator *own, uint32_t row,
                              tseek_error *error) {
    ts_partial_sum partial;
    TS_TRY(begin_partial_sum(sums, own, row, &partial, error));
    partial.has_samples = own->table.rows.items[row].last_stack != 0;
    partial.sums = own->table.sums.items[row];
    if (sums->grouping->has_across)
        TS_TRY(add_member(sums, own, row, error));
    return end_partial_sum(sums, own, &partial, error);
}

static tseek_status flush_duration(ts_accumulators *sums, ts_accumulator *own,
                                   const ts_duration_entry *entry, tseek_error *error) {
    ts_partial_sum partial;
    TS_TRY(begin_partial_sum(sums, own, (uint32_t)entry->key.row, &partial, error));
    partial.sums.all.count = entry->count;
    ts_put_byte(&own->key, TS_DURATION_FOLLOWS);
    ts_key_put_number(&own->key, entry->key.dur);
    return end_partial_sum(sums, own, &partial, error);
}

static tseek_status flush_rows(ts_accumulators *sums, ts_accumulator *own, tseek_error *error) {
    if (own->table.rows.count)
        TS_TRY(prepare_to_flush(sums, own, error));
    for (size_t i = 0; i < own->durations.count; i++) {
        TS_TRY(ts_plan_poll(sums->plan, i, error));
        TS_TRY(flush_duration(sums, own, &own->durations.items[i], error));
    }
    for (uint32_t row = 0; row < own->table.rows.count; row++) {
        TS_TRY(ts_plan_poll(sums->plan, row, error));
        TS_TRY(flush_row(sums, own, row, error));
    }
    TS_TABLE_RELEASE(&own->durations);
    TS_TABLE_RELEASE(&own->members_flushed);
    ts_row_table_clear(&own->table);
    return TSEEK_OK;
}

/* ---- Memory ---- */

/* Gives the bytes of all the tables. */
static size_t update_size(ts_accumulators *sums, ts_accumulator *own) {
    size_t size = ts_row_table_size(&own->table) + TS_TABLE_SIZE(&own->stacks) +
                  TS_TABLE_SIZE(&own->durations);
    size_t growth = size - own->size; /* it wraps if the table has shrunk */
    own->size = size;
    if (growth)
        sums->held += growth;
    return sums->held;
}

/* The threads draw on one share, so one of them may take most of it. A hash table that grows holds
 * its slots twice for a moment, and small tables go on growing, so an eighth is kept free. */
static bool is_full(ts_accumulators *sums, ts_accumulator *own) {
    size_t budget = share_of(sums, TS_SHARE_TOP_ACCUMULATORS) / 8 * 7;
    return update_size(sums, own) > budget && own->size > budget / 8 / sums->count;
}

/* ---- Samples ---- */

/* Adds the samples of one stack to their own row and, by name, their time to the row of each frame
 * above. */
static tseek_status credit_frames(ts_accumulator *own, const ts_stack_entry *samples,
                                  tseek_error *error) {
    ts_row_table *table = &own->table;
    uint32_t number = ++own->stacks_credited;
    ts_sums credit = samples->sums;
    for (ts_row_key key = samples->key;;) {
        uint32_t row;
        TS_TRY(ts_row_of_samples(table, key, &row, error));
        if (row != TS_NONE && table->rows.items[row].last_stack != number) {
            ts_sums_add(&table->sums.items[row].all, &credit);
            table->rows.items[row].last_stack = number;
        }
        if (key.frame == TS_NONE || !ts_groups_by(table->grouping, TS_PART_NAME))
            return TSEEK_OK;
        ts_frame above;
        TS_TRY(ts_selection_frame(table->filter.selection, key.frame, &above, error));
        key.name = above.name;
        key.frame = above.parent;
        credit = (ts_sums){.sum = credit.sum, .children = credit.sum};
    }
}

static tseek_status credit_samples(ts_accumulators *sums, ts_accumulator *own, tseek_error *error) {
    for (size_t i = 0; i < own->stacks.count; i++) {
        TS_TRY(ts_plan_poll(sums->plan, i, error));
        if (own->stacks_credited == UINT32_MAX) {
            TS_TRY(flush_rows(sums, own, error));
            own->stacks_credited = 0;
        }
        TS_TRY(credit_frames(own, &own->stacks.items[i], error));
        if (is_full(sums, own) && own->size > 2 * TS_TABLE_SIZE(&own->stacks))
            TS_TRY(flush_rows(sums, own, error));
    }
    TS_TABLE_RELEASE(&own->stacks);
    return TSEEK_OK;
}

static tseek_status flush(ts_accumulators *sums, ts_accumulator *own, tseek_error *error) {
    TS_TRY(credit_samples(sums, own, error));
    TS_TRY(flush_rows(sums, own, error));
    ts_dictionary_release(&own->table.values);
    update_size(sums, own);
    return TSEEK_OK;
}

tseek_status ts_accumulator_make_room(ts_accumulators *sums, unsigned worker,
                                      const ts_selection *selection, tseek_error *error) {
    ts_accumulator *own = &sums->each[worker];
    size_t most_for_stacks = share_of(sums, TS_SHARE_TOP_ACCUMULATORS) / 4 / sums->count;
    if (TS_TABLE_SIZE(&own->stacks) > most_for_stacks)
        TS_TRY(credit_samples(sums, own, error));
    if (selection != own->table.filter.selection || is_full(sums, own) ||
        ts_row_table_spills(&own->table))
        TS_TRY(flush(sums, own, error));
    own->table.filter.selection = selection;
    return TSEEK_OK;
}

/* ---- The end of a run ---- */

typedef tseek_status accumulator_step(ts_accumulators *sums, ts_accumulator *own,
                                      tseek_error *error);

typedef struct {
    ts_accumulators *sums;
    accumulator_step *step;
    _Atomic unsigned next;
} step_for_all;

static tseek_status take_steps(void *shared, unsigned worker, tseek_error *error) {
    (void)worker;
    step_for_all *job = shared;
    for (unsigned i; (i = job->next++) < job->sums->count;)
        TS_TRY(job->step(job->sums, &job->sums->each[i], error));
    return TSEEK_OK;
}

/* On threads only if the tables are large enough to be worth them. */
static tseek_status for_all(ts_accumulators *sums, accumulator_step *step, tseek_error *error) {
    step_for_all job = {sums, step, 0};
    unsigned large = 0;
    for (ts_accumulator *own = sums->each; own < sums->each + sums->count; own++) {
        update_size(sums, own);
        large += own->size > TS_MIB;
    }
    return large > 1 ? ts_parallel(large, take_steps, &job, error) : take_steps(&job, 0, error);
}

tseek_status ts_accumulators_settle(ts_accumulators *sums, bool *has_rows, tseek_error *error) {
    TS_TRY(for_all(sums, credit_samples, error));
    *has_rows = sums->has_flushed;
    for (unsigned i = 0; i < sums->count; i++)
        *has_rows |= sums->each[i].table.rows.count != 0;
    return TSEEK_OK;
}

/* The table that the others can be merged into, or NULL. */
static ts_accumulator *choose_merged(ts_accumulators *sums) {
    ts_accumulator *largest = sums->each, *end = sums->each + sums->count;
    for (ts_accumulator *own = sums->each; own < end; own++) {
        update_size(sums, own);
        largest = own->table.rows.count > largest->table.rows.count ? own : largest;
    }
    size_t most_copied = 0;
    for (ts_accumulator *own = sums->each; own < end; own++) {
        if (own == largest || !own->table.rows.count)
            continue;
        if (own->table.filter.selection != largest->table.filter.selection)
            return NULL;
        most_copied = TS_MAX(most_copied, own->size);
    }
    return sums->held + most_copied <= share_of(sums, TS_SHARE_TOP_MERGING) ? largest : NULL;
}

tseek_status ts_accumulators_finish(ts_accumulators *sums, bool must_flush, ts_row_table **whole,
                                    tseek_error *error) {
    ts_accumulator *merged = must_flush || sums->has_flushed ? NULL : choose_merged(sums);
    *whole = merged ? &merged->table : NULL;
    if (!merged)
        TS_TRY(for_all(sums, flush, error));
    for (ts_accumulator *own = sums->each; own < sums->each + sums->count; own++) {
        if (own == merged)
            continue;
        if (merged && own->table.rows.count)
            TS_TRY(ts_row_table_merge(&merged->table, &own->table, error));
        release(own);
    }
    return merged && merged->table.paths.count && !sums->ranks->width
               ? ts_rank_names_of_paths(sums->ranks, *whole, most_ranked_names(sums), error)
               : TSEEK_OK;
}
