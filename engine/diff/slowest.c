/* The steps' durations are sorted only to find where the slow ones end. The steps are then visited
 * in the order of time, which is the order of the file. */
#include "engine/diff/slowest.h"

#include "engine/planner/exact_time.h"
#include "engine/query/progress.h"

#include <inttypes.h>

typedef struct {
    uint64_t inverted_dur, number;
} ranked_step;

static uint64_t dur_of(ts_step step) {
    return (uint64_t)step.to - (uint64_t)step.from;
}

static tseek_status find_last_slow(ts_slowest *slowest, const ts_plan *plan, uint64_t slow,
                                   ts_sorter *sorter, tseek_error *error) {
    for (uint64_t number = 0; number < slowest->walk.count; number++) {
        ts_step step;
        TS_TRY(ts_steps_read(&slowest->walk.spans, number, 1, &step, error));
        TS_TRY(ts_sorter_add(sorter, 0, &(ranked_step){~dur_of(step), number}, error));
        TS_TRY(ts_plan_poll(plan, number, error));
    }
    for (; slow; slow--) {
        const void *next;
        TS_TRY(ts_sorter_next(sorter, &next, NULL, error));
        slowest->least_dur = ~((const ranked_step *)next)->inverted_dur;
        slowest->last_number = ((const ranked_step *)next)->number;
    }
    return TSEEK_OK;
}

tseek_status ts_slowest_open(ts_slowest *slowest, ts_plan *plan, const tseek_query *query,
                             tseek_error *error) {
    ts_percent share;
    TS_TRY(ts_percent_parse("slowest", query->slowest, &share, error));
    if (share.millionths >= TS_HUNDRED_PERCENT)
        return ts_fail(error, TSEEK_E_USAGE,
                       "`slowest` must be below 100%%, to leave some spans "
                       "to compare with");
    TS_TRY(ts_step_walk_open(&slowest->walk, plan, query, error));
    uint64_t count = slowest->walk.count;
    ts_int128 rounded_up =
        ((ts_int128)count * share.millionths + TS_HUNDRED_PERCENT - 1) / TS_HUNDRED_PERCENT;
    uint64_t slow = TS_MAX((uint64_t)rounded_up, 1);
    if (slow == count)
        return ts_fail(error, TSEEK_E_NOT_FOUND,
                       "`each` matches only %" PRIu64 " %s, so the slowest %s leave none to "
                       "compare with",
                       count, count == 1 ? "span" : "spans", share.text);
    ts_sorter *sorter;
    TS_TRY(ts_sorter_open((ts_sorter_shape){.record_size = sizeof(ranked_step),
                                            .key_words = 2,
                                            .budget = ts_plan_share(plan, TS_SHARE_DIFF_ROWS),
                                            .folder = ts_plan_spill_folder(plan)},
                          &sorter, error));
    tseek_status status = find_last_slow(slowest, plan, slow, sorter, error);
    ts_sorter_close(sorter);
    TS_TRY(status);
    return ts_note(plan->notes, error,
                   "\"after\" is the mean over the slowest %" PRIu64 " of %" PRIu64
                   " spans, which take %s or more; \"before\" is the mean over the other %" PRIu64,
                   slow, count, ts_exact_time((int64_t)slowest->least_dur).text, count - slow);
}

static tseek_status add_next_step(ts_slowest *slowest, ts_top *top, ts_comparison *comparison,
                                  tseek_error *error) {
    ts_step_walk *walk = &slowest->walk;
    uint64_t number = walk->next;
    TS_TRY(ts_step_walk_next(walk, error));
    uint64_t dur = dur_of(walk->step);
    bool is_slow =
        dur > slowest->least_dur || (dur == slowest->least_dur && number <= slowest->last_number);
    return ts_comparison_add_run(comparison, is_slow ? TS_AFTER : TS_BEFORE, top, &walk->part,
                                 error);
}

tseek_status ts_slowest_compare(ts_slowest *slowest, ts_top *top, ts_comparison *comparison,
                                tseek_error *error) {
    ts_step_walk *walk = &slowest->walk;
    ts_progress task;
    ts_progress_begin(&task, walk->plan, walk->count, "comparing %" PRIu64 " spans", walk->count);
    tseek_status status = TSEEK_OK;
    while (status >= 0 && walk->next < walk->count) {
        status = add_next_step(slowest, top, comparison, error);
        ts_progress_advance(&task, 1);
    }
    ts_progress_end(&task);
    return status;
}

void ts_slowest_release(ts_slowest *slowest) {
    ts_step_walk_release(&slowest->walk);
}
