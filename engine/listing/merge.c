/* Blocks are opened by least start, and each becomes a run. A batch opens the next few blocks, and
 * then has every row that starts before the first block not yet opened: its horizon.
 *
 * One thread decodes, sorts and gathers a batch, so that its rows stay in that core's cache. Only
 * the step between, which takes the rows from the open runs, is done by turns. A round makes
 * several batches, and no thread outlasts it. If too many rows are open at once, they and all that
 * is left go through the external sorter. */
#include "engine/listing/merge.h"

#include "engine/base/threads.h"
#include "engine/query/sweep.h"

/* Work is counted in rows, and a block costs as much as some rows do. */
enum { WORK_PER_BLOCK = 128, WORK_PER_BATCH = 20000, LEAST_SHARED_BATCHES = 2 };
/* It costs something to take even one row from a run. So where many are open, a block is opened for
 * every few of them before rows are taken again. */
enum { RUNS_PER_BLOCK_OWED = 4 };
enum { ROWS_FROM_SORTER = 2048, MOST_KEPT_BYTES = 2 << 20 };
enum {
    MOST_BYTES_PER_BLOCK = TS_MAX_BLOCK_ROWS * (2 * sizeof(ts_listed) + TS_ORDER_BYTES_PER_ROW),
    MOST_BLOCKS_PER_ROUND = TS_BATCHES_PER_ROUND * (WORK_PER_BATCH / WORK_PER_BLOCK + 1),
};

/* ---- The open runs ---- */

static ts_run *run_of(ts_sort_entry entry) {
    return (ts_run *)entry.item; /* NOLINT(performance-no-int-to-ptr) */
}

/* With its share of a batch that takes every row. */
static size_t bytes_of(const ts_run *run) {
    return 2 * (size_t)run->size - sizeof *run + run->rows.count * TS_ORDER_BYTES_PER_ROW +
           4 * sizeof(ts_sort_entry);
}

static void let_go(ts_merge *merge, ts_run *run) {
    if (--run->holders)
        return;
    merge->open_bytes -= bytes_of(run);
    free(run);
}

/* The heap has room for it. */
static void put_in_heap(ts_merge *merge, ts_run *run) {
    TS_ASSERT(merge->open.count < merge->open.capacity);
    merge->open.items[merge->open.count++] = (ts_sort_entry){run->least, run->where, (size_t)run};
    ts_heap_rise(merge->open.items, merge->open.count, TS_TIES_BY_ITEM);
}

static bool is_full(const ts_merge *merge) {
    return merge->open_bytes > merge->budget / 4 * 3;
}

/* ---- A batch ---- */

typedef struct {
    size_t number; /* in the round */
    uint64_t horizon;
    ts_row_refs taken;
    unsigned needs;
} batch_job;

/* Chooses its blocks, or gives TSEEK_END if the round is over. Under the lock. */
static tseek_status begin_batch(ts_merge *merge, ts_merge_worker *own, batch_job *job,
                                tseek_error *error) {
    bool has_enough = merge->batches_begun == merge->batches_wanted || is_full(merge) ||
                      merge->round_bytes > merge->budget / 8 || !merge->frontier.nodes.count;
    if (merge->has_failed || (merge->batches_begun && has_enough))
        return TSEEK_END;
    own->pending.count = 0;
    for (ts_pending_block next = {0}; own->pending.count < merge->blocks_per_batch;) {
        tseek_status status =
            ts_frontier_next(&merge->frontier, UINT64_MAX, &next.selection, &next.block, error);
        TS_TRY(status);
        if (status == TSEEK_END)
            break;
        if (!TS_PUSH(&own->pending, next))
            return ts_fail_memory(error);
    }
    merge->blocks_opened += own->pending.count;
    *job = (batch_job){.number = merge->batches_begun++,
                       .horizon = ts_frontier_start(&merge->frontier)};
    merge->batches[job->number].rows.count = 0;
    return TSEEK_OK;
}

static tseek_status make_runs(ts_merge *merge, ts_merge_worker *own, tseek_error *error) {
    unsigned columns = merge->needs & TS_HAS_VALUE ? TS_NEEDS_WHOLE_ROWS : merge->needs;
    for (size_t i = 0; i < own->pending.count; i++) {
        ts_pending_block *next = &own->pending.items[i];
        TS_TRY(ts_make_run(&own->maker, next->selection, next->block, columns, &next->run, error));
        merge->work_done += WORK_PER_BLOCK + own->maker.loader.decoder.batch.count;
        merge->open_bytes += next->run ? bytes_of(next->run) : 0;
    }
    return TSEEK_OK;
}

/* Runs are numbered by their tracks, so that rows which start together are mostly in order. */
static bool hold_runs_before(ts_merge *merge, ts_merge_worker *own, uint64_t horizon) {
    size_t count = 0;
    if (!TS_RESERVE(&merge->leaving, 2 * merge->open.count) ||
        !TS_RESERVE(&own->held, merge->open.count))
        return false;
    ts_sort_entry *leaving = merge->leaving.items;
    while (merge->open.count && merge->open.items->major < horizon) {
        ts_sort_entry first = merge->open.items[0];
        leaving[count++] = (ts_sort_entry){first.minor, first.major, first.item};
        ts_heap_pop(merge->open.items, &merge->open.count, TS_TIES_BY_ITEM);
    }
    if (count)
        ts_sort_entries(leaving, leaving + count, count, TS_TIES_BY_ITEM);
    for (size_t i = 0; i < count; i++)
        own->held.items[i] = run_of(leaving[i]);
    own->held.count = count;
    return true;
}

/* False if memory ran out. */
static bool take_turn(ts_merge *merge, ts_merge_worker *own, batch_job *job) {
    if (!TS_RESERVE(&merge->open, merge->open.count + own->pending.count))
        return false;
    for (size_t i = 0; i < own->pending.count; i++)
        if (own->pending.items[i].run)
            put_in_heap(merge, own->pending.items[i].run);
    merge->blocks_owed -= TS_MIN(merge->blocks_owed, own->pending.count);
    own->pending.count = 0;
    if (merge->blocks_owed && job->horizon != UINT64_MAX && !is_full(merge))
        return true;
    if (!hold_runs_before(merge, own, job->horizon) ||
        !ts_take_rows(&own->order, own->held.items, own->held.count, job->horizon, &job->taken))
        return false;
    size_t runs_left = 0;
    for (size_t i = 0; i < own->held.count; i++) {
        ts_run *run = own->held.items[i];
        if (run->taken == run->rows.count)
            continue;
        run->holders++;
        put_in_heap(merge, run);
        runs_left++;
    }
    merge->blocks_owed = runs_left / RUNS_PER_BLOCK_OWED;
    /* The later events of a repeated row are put in order among the rows of later batches. */
    merge->has_met_repeats |= job->taken.columns & TS_HAS_REPEAT;
    bool is_whole = merge->has_met_repeats || job->taken.columns & merge->needs & TS_HAS_VALUE;
    job->needs = is_whole ? TS_NEEDS_WHOLE_ROWS : merge->needs;
    return true;
}

/* False if another thread has failed. */
static bool await_turn(ts_merge *merge, size_t number) {
    pthread_mutex_lock(&merge->lock);
    while (merge->turn != number && !merge->has_failed)
        pthread_cond_wait(&merge->turn_passed, &merge->lock);
    bool has_turn = !merge->has_failed;
    pthread_mutex_unlock(&merge->lock);
    return has_turn;
}

static void pass_turn(ts_merge *merge, bool has_failed) {
    pthread_mutex_lock(&merge->lock);
    merge->turn += !has_failed;
    merge->has_failed |= has_failed;
    pthread_cond_broadcast(&merge->turn_passed);
    pthread_mutex_unlock(&merge->lock);
}

static tseek_status make_batch(ts_merge *merge, ts_merge_worker *own, batch_job *job,
                               tseek_error *error) {
    TS_TRY(make_runs(merge, own, error));
    if (!await_turn(merge, job->number))
        return TSEEK_END;
    if (!take_turn(merge, own, job))
        return ts_fail_memory(error);
    pass_turn(merge, false);
    ts_merged *batch = &merge->batches[job->number];
    if (!job->taken.count)
        return TSEEK_OK;
    if (!ts_order_rows(&own->order, &job->taken) ||
        !ts_merged_gather(batch, merge->plan, job->taken, job->needs))
        return ts_fail_memory(error);
    merge->round_bytes += batch->size;
    return TSEEK_OK;
}

static size_t most_kept_bytes(const ts_merge *merge) {
    return TS_MIN(merge->budget / 4 / TS_BATCHES_PER_ROUND, MOST_KEPT_BYTES);
}

static void end_batch(ts_merge *merge, ts_merge_worker *own) {
    for (size_t i = 0; i < own->pending.count; i++)
        if (own->pending.items[i].run)
            let_go(merge, own->pending.items[i].run);
    for (size_t i = 0; i < own->held.count; i++)
        let_go(merge, own->held.items[i]);
    own->pending.count = own->held.count = 0;
    if (own->order.refs.capacity * sizeof(ts_row_ref) > most_kept_bytes(merge))
        ts_row_order_release(&own->order);
}

static tseek_status make_batches(void *shared, unsigned worker, tseek_error *error) {
    ts_merge *merge = shared;
    ts_merge_worker *own = &merge->workers[worker];
    tseek_status status = TSEEK_OK;
    while (status == TSEEK_OK) {
        batch_job job;
        pthread_mutex_lock(&merge->lock);
        status = begin_batch(merge, own, &job, error);
        pthread_mutex_unlock(&merge->lock);
        if (status == TSEEK_OK)
            status = make_batch(merge, own, &job, error);
        end_batch(merge, own);
    }
    if (status < 0)
        pass_turn(merge, true);
    return status < 0 ? status : TSEEK_OK;
}

/* Reads ahead only as the listing grows long, since the caller may stop at any time. */
static tseek_status run_round(ts_merge *merge, tseek_error *error) {
    size_t work = merge->work_done / 8, batches = work / WORK_PER_BATCH;
    size_t work_per_block = merge->work_done / TS_MAX(merge->blocks_opened, 1);
    size_t blocks = TS_MIN(work, WORK_PER_BATCH) / TS_MAX(work_per_block, WORK_PER_BLOCK);
    unsigned workers = TS_MIN(ts_sweep_workers(merge->plan), TS_MOST_MERGE_WORKERS);
    if (batches < LEAST_SHARED_BATCHES)
        workers = 1;
    merge->batches_wanted = workers > 1 ? TS_MIN(batches, TS_BATCHES_PER_ROUND) : 1;
    merge->blocks_per_batch =
        1 + TS_MIN(blocks, merge->budget / 3 / MOST_BYTES_PER_BLOCK / workers);
    merge->batches_given = merge->batches_begun = merge->turn = 0;
    merge->round_bytes = 0;
    for (size_t i = 0; i < TS_BATCHES_PER_ROUND; i++)
        if (merge->batches[i].size > most_kept_bytes(merge))
            ts_merged_release(&merge->batches[i]);
    return ts_parallel(workers, make_batches, merge, error);
}

/* ---- The sorter ---- */

static tseek_status spill_run(ts_merge *merge, const ts_run *run, tseek_error *error) {
    for (size_t row = 0; row < run->rows.count; row++) {
        if (ts_run_start(run, row) < run->least)
            continue;
        ts_listed listed = ts_run_row(run, row);
        TS_TRY(ts_listed_sorter_add(merge->sorter, 0, &listed, TS_BY_START, error));
    }
    return TSEEK_OK;
}

static tseek_status spill_the_rest(ts_merge *merge, tseek_error *error) {
    TS_TRY(ts_listed_sorter_open(merge->plan, 1, &merge->sorter, error));
    while (merge->open.count) {
        ts_run *last = run_of(merge->open.items[merge->open.count - 1]);
        TS_TRY(ts_plan_check_cancelled(merge->plan, error));
        TS_TRY(spill_run(merge, last, error));
        merge->open.count--;
        let_go(merge, last);
    }
    ts_pending_block next;
    tseek_status status;
    while ((status = ts_frontier_next(&merge->frontier, UINT64_MAX, &next.selection, &next.block,
                                      error)) == TSEEK_OK) {
        TS_TRY(ts_make_run(&merge->workers->maker, next.selection, next.block, TS_NEEDS_WHOLE_ROWS,
                           &next.run, error));
        status = next.run ? spill_run(merge, next.run, error) : TSEEK_OK;
        free(next.run);
        TS_TRY(status);
    }
    return status;
}

static tseek_status take_from_sorter(ts_merge *merge, tseek_error *error) {
    ts_listed_rows *rows = &merge->from_sorter;
    if (!TS_RESERVE(rows, ROWS_FROM_SORTER))
        return ts_fail_memory(error);
    tseek_status status = TSEEK_OK;
    for (rows->count = 0; rows->count < ROWS_FROM_SORTER && status == TSEEK_OK;) {
        status = ts_listed_sorter_next(merge->sorter, &rows->items[rows->count], error);
        rows->count += status == TSEEK_OK;
    }
    TS_TRY(status);
    return rows->count ? TSEEK_OK : TSEEK_END;
}

tseek_status ts_merge_next(ts_merge *merge, tseek_error *error) {
    while (!merge->sorter) {
        while (merge->batches_given < merge->batches_begun)
            if ((merge->batch = &merge->batches[merge->batches_given++])->rows.count)
                return TSEEK_OK;
        merge->batch = NULL;
        if (!merge->frontier.nodes.count) {
            TS_ASSERT(!merge->open.count);
            return TSEEK_END;
        }
        bool spills = is_full(merge) || merge->open.count > TS_MOST_RUNS - MOST_BLOCKS_PER_ROUND;
        TS_TRY(spills ? spill_the_rest(merge, error) : run_round(merge, error));
    }
    return take_from_sorter(merge, error);
}

tseek_status ts_merge_open(ts_merge *merge, const ts_plan *plan, ts_listing_order order,
                           uint64_t limit, tseek_error *error) {
    *merge = (ts_merge){.needs = TS_NEEDS_WHOLE_ROWS,
                        .budget = ts_plan_share(plan, TS_SHARE_LISTING_ROWS),
                        .plan = plan};
    pthread_mutex_init(&merge->lock, NULL);
    pthread_cond_init(&merge->turn_passed, NULL);
    for (unsigned i = 0; i < TS_MOST_MERGE_WORKERS; i++) {
        ts_loader_init(&merge->workers[i].maker.loader, plan, i);
        merge->workers[i].order.avx2 = plan->trace->settings.avx2;
    }
    return order == TS_BY_START ? ts_frontier_open(&merge->frontier, plan, error)
                                : ts_sort_by_duration(plan, order, limit, &merge->sorter, error);
}

void ts_merge_close(ts_merge *merge) {
    if (!merge->plan)
        return;
    for (size_t i = 0; i < merge->open.count; i++)
        let_go(merge, run_of(merge->open.items[i]));
    free(merge->open.items);
    free(merge->leaving.items);
    free(merge->from_sorter.items);
    for (size_t i = 0; i < TS_BATCHES_PER_ROUND; i++)
        ts_merged_release(&merge->batches[i]);
    for (ts_merge_worker *each = merge->workers; each < merge->workers + TS_MOST_MERGE_WORKERS;
         each++) {
        ts_run_maker_release(&each->maker);
        ts_row_order_release(&each->order);
        free(each->pending.items);
        free((void *)each->held.items);
    }
    ts_sorter_close(merge->sorter);
    ts_frontier_release(&merge->frontier);
    pthread_cond_destroy(&merge->turn_passed);
    pthread_mutex_destroy(&merge->lock);
}
