/* Gaps lie between the intervals of the union. Under a limit, a heap has the best so far, and a gap
 * that is worse than all of those never reaches the sorter. */
#include "engine/busy/gaps.h"

#include "engine/base/budget.h"
#include "engine/base/order.h"

typedef struct {
    ts_sorter *gaps;
    uint64_t count;
    size_t most_kept; /* 0 if the heap is not used */
    ts_greatest best;
} gap_finder;

static tseek_status add_gap(gap_finder *finder, const ts_selection *selection, int64_t from,
                            int64_t to, uint32_t before, uint32_t after, tseek_error *error) {
    if (from >= to)
        return TSEEK_OK;
    finder->count++;
    ts_gap gap = {.dur_last = ~(uint64_t)(to - from),
                  .axis_key = ts_key_of_signed(ts_axis_time(selection->recording, from)),
                  .trace = selection->position,
                  .start = from,
                  .before = before,
                  .after = after};
    ts_sort_entry rank = {~gap.dur_last, ~gap.axis_key, ~gap.trace};
    if (finder->most_kept) {
        if (finder->best.count == finder->most_kept &&
            !ts_sort_entry_before(finder->best.items, &rank, TS_TIES_BY_ITEM))
            return TSEEK_OK;
        if (!ts_greatest_add(&finder->best, finder->most_kept, rank))
            return ts_fail_memory(error);
    }
    return ts_sorter_add(finder->gaps, 0, &gap, error);
}

static tseek_status add_gaps(gap_finder *finder, const ts_plan *part, ts_own_window window,
                             ts_interval_runs *runs, tseek_error *error) {
    int64_t free_from = window.from;
    uint32_t before = TS_NONE;
    ts_united_intervals united;
    tseek_status status;
    while ((status = ts_interval_runs_next(runs, &united, error)) == TSEEK_OK) {
        TS_TRY(ts_plan_check_cancelled(part, error));
        for (size_t i = 0; i < united.count; i++) {
            const ts_busy_interval *next = &united.items[i];
            TS_TRY(add_gap(finder, part->selections, free_from, next->from, before,
                           next->opener.name, error));
            free_from = next->to;
            before = next->closer.name;
        }
    }
    TS_TRY(status);
    return add_gap(finder, part->selections, free_from, window.to, before, TS_NONE, error);
}

static tseek_status search_trace(gap_finder *finder, ts_busy_scope *scope, uint32_t trace,
                                 tseek_error *error) {
    ts_own_window window = scope->windows[trace];
    ts_plan part;
    TS_TRY(ts_busy_part(scope, scope->plan, trace, &part, error));
    ts_covering_span covering = {window.from, window.to, {.name = TS_NONE}};
    ts_interval_runs *runs = NULL;
    tseek_status status = ts_cover(
        (ts_cover_request){.plan = &part, .with_edges = true, .covering = &covering}, &runs, error);
    if (status >= 0)
        status = add_gaps(finder, &part, window, runs, error);
    ts_interval_runs_close(runs);
    TS_TRY(status);
    return ts_note_covering_span(scope, trace, covering.span, "window", error);
}

tseek_status ts_find_gaps(ts_busy_scope *scope, uint64_t limit, ts_sorter **gaps, uint64_t *count,
                          tseek_error *error) {
    const ts_plan *plan = scope->plan;
    size_t budget =
        ts_plan_share(plan, scope->second.count ? TS_SHARE_GAPS_ROWS : TS_SHARE_BUSY_ROWS);
    TS_TRY(ts_sorter_open((ts_sorter_shape){.record_size = sizeof(ts_gap),
                                            .key_words = 3,
                                            .budget = budget,
                                            .folder = ts_plan_spill_folder(plan)},
                          gaps, error));
    size_t room = ts_plan_share(plan, TS_SHARE_BUSY_STEPS) / (2 * sizeof(ts_sort_entry));
    gap_finder finder = {.gaps = *gaps, .most_kept = limit <= room ? limit : 0};
    tseek_status status = TSEEK_OK;
    for (uint32_t trace = 0; trace < plan->count && status >= 0; trace++)
        if (scope->windows[trace].exists)
            status = search_trace(&finder, scope, trace, error);
    free(finder.best.items);
    *count = finder.count;
    return status;
}
