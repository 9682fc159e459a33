/* Counts the ordinary spans, and all of them if there are none of those. */
#include "engine/planner/window_spans.h"

#include "engine/query/count.h"

tseek_status ts_choose_window_spans(ts_plan *spans, const tseek_query *query, ts_int128 *count,
                                    tseek_error *error) {
    if (!query->on.count) {
        spans->filters |= TS_FILTER_ROLE;
        spans->roles = 1 << TS_ORDINARY;
        TS_TRY(ts_count(spans, count, error));
        if (*count)
            return TSEEK_OK;
        spans->filters &= ~(unsigned)TS_FILTER_ROLE;
    }
    return ts_count(spans, count, error);
}
