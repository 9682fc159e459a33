/* The union's intervals lie in a store with their running sum, and are read a page at a time. */
#include "engine/busy/covered_time.h"

#include "engine/base/budget.h"

static tseek_status store_union(ts_covered_time *covered, const ts_plan *plan,
                                ts_interval_runs *runs, tseek_error *error) {
    ts_united_intervals united;
    ts_covered_interval summed[TS_UNITED_INTERVALS];
    int64_t sum = 0;
    uint64_t count = 0;
    tseek_status status;
    while ((status = ts_interval_runs_next(runs, &united, error)) == TSEEK_OK) {
        TS_TRY(ts_plan_check_cancelled(plan, error));
        for (size_t i = 0; i < united.count; i++) {
            const ts_busy_interval *next = &united.items[i];
            if (count++ % TS_COVERED_PAGE == 0 && !TS_PUSH(&covered->page_starts, next->from))
                return ts_fail_memory(error);
            summed[i] = (ts_covered_interval){next->from, next->to, sum};
            sum += next->to - next->from;
        }
        TS_TRY(ts_store_append(&covered->intervals, summed, united.count * sizeof *summed, error));
    }
    return status < 0 ? status : TSEEK_OK;
}

tseek_status ts_covered_time_open(ts_covered_time *covered, ts_cover_request request,
                                  tseek_error *error) {
    const ts_plan *plan = request.plan;
    size_t budget = ts_plan_share(plan, TS_SHARE_COVER_PIECES);
    *covered =
        (ts_covered_time){.intervals = ts_store_make(ts_plan_spill_folder(plan), budget / 2)};
    ts_interval_runs *runs = NULL;
    tseek_status status = ts_cover(request, &runs, error);
    if (status >= 0)
        status = store_union(covered, plan, runs, error);
    ts_interval_runs_close(runs);
    return status;
}

void ts_covered_time_release(ts_covered_time *covered) {
    ts_store_release(&covered->intervals);
    free(covered->page_starts.items);
    *covered = (ts_covered_time){0};
}

/* Reads the last page that starts at or before the moment. */
static tseek_status read_page(ts_covered_time *covered, int64_t moment, tseek_error *error) {
    const int64_t *starts = covered->page_starts.items;
    size_t page = 0, pages = covered->page_starts.count;
    for (size_t left = pages, half; (half = left / 2); left -= half)
        page += starts[page + half] <= moment ? half : 0;
    uint64_t offset = page * sizeof covered->page;
    size_t size = TS_MIN(sizeof covered->page, covered->intervals.size - offset);
    covered->page_size = size / sizeof *covered->page;
    covered->position = 0;
    covered->page_from = starts[page];
    covered->page_to = page + 1 < pages ? starts[page + 1] : INT64_MAX;
    return ts_store_read(&covered->intervals, offset, covered->page, size, error);
}

tseek_status ts_covered_before(ts_covered_time *covered, int64_t moment, int64_t *time,
                               tseek_error *error) {
    *time = 0;
    if (!covered->page_starts.count || moment <= covered->page_starts.items[0])
        return TSEEK_OK;
    if (moment < covered->page_from || moment >= covered->page_to)
        TS_TRY(read_page(covered, moment, error));
    const ts_covered_interval *page = covered->page;
    size_t at = covered->position;
    while (page[at].from > moment)
        at--;
    while (at + 1 < covered->page_size && page[at + 1].from <= moment)
        at++;
    covered->position = at;
    *time = page[at].covered_before + (TS_MIN(moment, page[at].to) - page[at].from);
    return TSEEK_OK;
}
