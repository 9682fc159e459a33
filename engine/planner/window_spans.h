/* The spans that may serve as windows, for `during` and `each`. Summary and async spans may only on
 * the tracks of `on`, or in a trace where no other span matches. */
#ifndef TS_WINDOW_SPANS_H
#define TS_WINDOW_SPANS_H

#include "engine/query/plan.h"

/* `spans` selects the matching spans of one trace. This narrows it to those that may serve, and
 * counts them. */
tseek_status ts_choose_window_spans(ts_plan *spans, const tseek_query *query, ts_int128 *count,
                                    tseek_error *error);

/* Whether that left any out. */
static inline bool ts_window_spans_were_passed_over(const ts_plan *spans) {
    return spans->filters & TS_FILTER_ROLE && spans->selections->roles_left_out;
}

#endif
