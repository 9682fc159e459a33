/* The wanted rows are numbered by key. In each round of the search, the threads go through the
 * selected events; a row of a thread's table is spelled out and looked up once, and from then on
 * its events go straight to their buckets. */
#include "engine/top/percentiles.h"

#include "engine/query/sweep.h"
#include "engine/top/gather.h"
#include "engine/top/rank_search.h"
#include "engine/top/row_finder.h"
#include "engine/top/spelling.h"

typedef struct {
    ts_row_table table;
    ts_row_finder finder;
    TS_ARRAY(uint32_t) numbers;            /* for each row of the table: a wanted row, or TS_NONE */
    TS_ARRAY(ts_counted_number) durations; /* of a block's events in wanted rows */
    ts_buffer key;
    char apart[64]; /* keeps threads off each other's cache lines */
} looker;

typedef struct {
    ts_percentile_job job;
    ts_plan plan;
    const ts_ordering *ordering;
    uint8_t by_rank[TS_MAX_PERCENTILES]; /* positions among the percentiles, from the least */
    ts_rank_search search;
    looker *lookers;
    ts_buffer rows; /* the wanted ones, less their percentiles */
    pthread_mutex_t lock;
    ts_dictionary keys; /* of the same */
} second_look;

#define ROW_SIZE offsetof(ts_finished_row, percentiles)

static ts_rank_search search_for(ts_percentile_job job, const ts_sorted_rows *rows) {
    uint64_t all = rows->totals.rows;
    size_t wanted = ts_sorts_by_percentile(rows->ordering) ? all : TS_MIN(all, rows->limit);
    size_t budget = ts_share_of(job.memory, TS_SHARE_TOP_BUCKETS);
    return (ts_rank_search){.sets = wanted,
                            .targets_per_set = rows->ordering->percentile_count,
                            .threads = ts_sweep_workers(job.plan),
                            .budget = budget - TS_MIN(budget, wanted * ROW_SIZE)};
}

bool ts_percentiles_fit(ts_percentile_job job, const ts_sorted_rows *rows) {
    ts_rank_search search = search_for(job, rows);
    return ts_rank_search_fits(&search);
}

/* ---- Looking at the events ---- */

static tseek_status look_up(second_look *look, looker *own, uint32_t row, tseek_error *error) {
    own->key.size = 0;
    TS_TRY(ts_spell_row(&own->table, look->job.ranks, row, &own->key, error));
    pthread_mutex_lock(&look->lock);
    tseek_status status =
        ts_dictionary_find(&look->keys, ts_buffer_text(&own->key), &own->numbers.items[row], error);
    pthread_mutex_unlock(&look->lock);
    return status;
}

static size_t budget_of_table(const second_look *look) {
    return ts_share_of(look->job.memory, TS_SHARE_TOP_SECOND_LOOK) / look->search.threads;
}

static tseek_status find_rows(second_look *look, looker *own, ts_block_loader *loader,
                              uint32_t block) {
    ts_row_table *table = &own->table;
    if (table->filter.selection != loader->filter.selection || ts_row_table_spills(table) ||
        ts_row_table_size(table) > budget_of_table(look) / 4 * 3) {
        ts_row_table_clear(table);
        ts_dictionary_release(&table->values);
        own->numbers.count = 0;
        table->filter.selection = loader->filter.selection;
    }
    TS_TRY(ts_find_rows(&own->finder, table, loader, block, 0));
    TS_TRY(ts_find_rows_of_samples(&own->finder, table, loader));
    if (!TS_RESERVE(&own->numbers, own->finder.no_row + 1))
        return ts_fail_memory(loader->filter.error);
    while (own->numbers.count < table->rows.count)
        TS_TRY(look_up(look, own, (uint32_t)own->numbers.count++, loader->filter.error));
    own->numbers.items[own->finder.no_row] = TS_NONE;
    return TSEEK_OK;
}

/* Wanted and unwanted events alternate at random. So each is written, and only a wanted one moves
 * the end on. */
static tseek_status visit(void *context, ts_block_loader *loader, const ts_node *node) {
    second_look *look = context;
    looker *own = &look->lookers[loader->worker];
    TS_TRY(find_rows(look, own, loader, node->position));
    const ts_batch batch = loader->decoder.batch;
    if (!TS_RESERVE(&own->durations, batch.count + 1))
        return ts_fail_memory(loader->filter.error);
    const uint32_t *rows = own->finder.rows.items, *numbers = own->numbers.items;
    ts_counted_number *durations = own->durations.items;
    size_t wanted = 0;
    for (size_t row = 0; row < batch.count; row++) {
        uint32_t set = numbers[rows[row]];
        durations[wanted] = (ts_counted_number){(uint64_t)(batch.end[row] - batch.start[row]), set,
                                                ts_batch_repeat(&batch, row)};
        wanted += set != TS_NONE;
    }
    ts_rank_search_show(&look->search, loader->worker, durations, wanted);
    return TSEEK_OK;
}

static tseek_status search(second_look *look, tseek_error *error) {
    tseek_status status;
    while ((status = ts_rank_search_begin_round(&look->search, error)) == TSEEK_OK) {
        TS_TRY(ts_sweep(&look->plan, (ts_sweeper){look, NULL, visit}, error));
        if (!ts_rank_search_end_round(&look->search)) /* the counts came from summaries */
            return ts_fail_index(error);
    }
    return status < 0 ? status : TSEEK_OK;
}

/* ---- The rows ---- */

static void order_by_rank(second_look *look) {
    const uint64_t *percentiles = look->ordering->percentiles;
    for (size_t i = 0; i < look->ordering->percentile_count; i++) {
        size_t lesser = 0;
        for (size_t other = 0; other < look->ordering->percentile_count; other++)
            lesser += percentiles[other] < percentiles[i];
        look->by_rank[lesser] = (uint8_t)i;
    }
}

static uint64_t longest_trace(const ts_plan *plan) {
    uint64_t longest = 0;
    for (uint32_t i = 0; i < plan->count; i++) {
        const ts_extent *extent = &plan->selections[i].recording->index.facts.extent;
        if (extent->events)
            longest = TS_MAX(longest, (uint64_t)extent->end - (uint64_t)extent->start);
    }
    return TS_MIN(longest, INT64_MAX);
}

static tseek_status take_rows(second_look *look, ts_sorted_rows *rows, tseek_error *error) {
    uint64_t longest = longest_trace(&look->plan);
    ts_target *target = look->search.targets;
    for (size_t set = 0; set < look->search.sets; set++) {
        const ts_finished_row *row;
        tseek_text key;
        uint32_t number;
        tseek_status status = ts_sorted_rows_next(rows, &row, &key, error);
        TS_ASSERT(status != TSEEK_END);
        TS_TRY(status);
        TS_TRY(ts_dictionary_add(&look->keys, key, &number, error));
        if (number != set) /* a sound index has each name and track once */
            return ts_fail_index(error);
        ts_finished_row copy = {0};
        memcpy(&copy, row, rows->record_size);
        ts_put(&look->rows, &copy, ROW_SIZE);
        uint64_t count = (uint64_t)row->count;
        for (size_t i = 0; i < look->search.targets_per_set; i++) {
            uint64_t percentile = look->ordering->percentiles[look->by_rank[i]];
            *target++ = (ts_target){.width = count ? longest : 0,
                                    .rank = (uint64_t)ts_nearest_rank(count, percentile),
                                    .inside = count};
        }
    }
    return ts_buffer_status(&look->rows, error);
}

static tseek_status give_rows(second_look *look, ts_sorted_rows *out, tseek_error *error) {
    const ts_target *target = look->search.targets;
    for (uint32_t set = 0; set < look->search.sets; set++) {
        ts_finished_row row;
        tseek_text key;
        memcpy(&row, look->rows.data + set * ROW_SIZE, ROW_SIZE);
        for (size_t i = 0; i < look->search.targets_per_set; i++)
            row.percentiles[look->by_rank[i]] = (int64_t)target++->low;
        ts_sorted_rows_place(out, &row);
        TS_TRY(ts_dictionary_text(&look->keys, set, &key, error));
        TS_TRY(ts_sorted_rows_add(out, &row, key, error));
    }
    return TSEEK_OK;
}

static tseek_status work_out(second_look *look, ts_sorted_rows *rows, ts_sorted_rows *out,
                             tseek_error *error) {
    TS_TRY(ts_rank_search_open(&look->search, error));
    order_by_rank(look);
    TS_TRY(take_rows(look, rows, error));
    ts_sorted_rows_release(rows);
    TS_TRY(search(look, error));
    return give_rows(look, out, error);
}

tseek_status ts_add_percentiles(ts_percentile_job job, ts_sorted_rows *rows, ts_sorted_rows *out,
                                tseek_error *error) {
    if (!rows->totals.rows)
        return TSEEK_OK;
    second_look look = {.job = job,
                        .plan = *job.plan,
                        .ordering = rows->ordering,
                        .search = search_for(job, rows),
                        .keys = ts_dictionary_make(ts_plan_spill_folder(job.plan),
                                                   ts_share_of(job.memory, TS_SHARE_TOP_KEYS))};
    unsigned threads = look.search.threads;
    if (!(look.lookers = calloc(threads, sizeof *look.lookers)))
        return ts_fail_memory(error);
    ts_plan_for_durations(&look.plan, job.grouping);
    for (unsigned i = 0; i < threads; i++)
        ts_row_table_open(&look.lookers[i].table, &look.plan, job.grouping, budget_of_table(&look));
    pthread_mutex_init(&look.lock, NULL);
    tseek_status status = work_out(&look, rows, out, error);
    pthread_mutex_destroy(&look.lock);
    for (looker *own = look.lookers; own < look.lookers + threads; own++) {
        ts_row_table_release(&own->table);
        ts_row_finder_release(&own->finder);
        free(own->numbers.items);
        free(own->durations.items);
        ts_buffer_release(&own->key);
    }
    free(look.lookers);
    ts_rank_search_release(&look.search);
    ts_buffer_release(&look.rows);
    ts_dictionary_release(&look.keys);
    return status;
}
