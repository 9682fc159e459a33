/* In each trace, the spans with that name are counted, and then listed from the nearer end up to
 * the one that is meant. */
#include "engine/planner/during.h"

#include "engine/listing/listing.h"
#include "engine/lookup/pager.h"
#include "engine/planner/args.h"
#include "engine/planner/exact_time.h"
#include "engine/planner/filters.h"
#include "engine/planner/naming.h"
#include "engine/planner/suggest.h"
#include "engine/planner/window_spans.h"

#include <inttypes.h>
#include <stdio.h>

/* Lists the spans of the plan, which has one trace, to find the one that `nth` means. */
static tseek_status pick_span(const ts_plan *spans, int64_t nth, ts_listing *listing,
                              ts_event *span, tseek_error *error) {
    bool longest = nth == TSEEK_LONGEST;
    TS_TRY(ts_listing_open(listing, spans, longest ? TS_BY_DURATION : TS_BY_START, longest, error));
    const ts_listed *row = NULL;
    for (int64_t left = longest ? 1 : nth; left; left--) {
        tseek_status status = ts_listing_next(listing, &row, error);
        if (status != TSEEK_OK)
            return status;
    }
    if (row)
        *span = row->event;
    return TSEEK_OK;
}

static tseek_status pick_span_from_end(const ts_plan *spans, size_t nth_last, ts_event *span,
                                       tseek_error *error) {
    ts_pager pager = {.plan = spans, .ordering = {TS_BY_START, .reverse = true}};
    tseek_status status = ts_pager_first(&pager, nth_last, error);
    if (status >= 0 && pager.is_last_page)
        status = TSEEK_END;
    if (status == TSEEK_OK)
        *span = pager.page.items[nth_last - 1].event;
    ts_pager_release(&pager);
    return status;
}

static tseek_status note_span(const ts_plan *plan, const ts_selection *selection, const char *name,
                              int64_t nth, uint64_t count, const ts_event *span,
                              tseek_error *error) {
    ts_track track;
    TS_TRY(ts_index_track(&selection->recording->index, span->track, &track, error));
    char which[32] = "the longest";
    if (nth != TSEEK_LONGEST)
        snprintf(which, sizeof which, "number %" PRId64, nth);
    return ts_note(plan->notes, error,
                   "%s%sthe window is \"%s\", %s of %" PRIu64 ", on track %.*s: from %s%s for %s",
                   plan->count > 1 ? ts_path_shown(selection->recording->given) : "",
                   plan->count > 1 ? ": " : "", name, which, count, (int)track.key.size,
                   track.key.bytes, plan->flags & TSEEK_QUERY_ABSOLUTE ? "@" : "",
                   ts_exact_time(ts_shown_time(plan, selection->recording, span->start)).text,
                   ts_exact_time(span->end - span->start).text);
}

/* `spans` is a plan for the selection's trace alone. *count is how many candidates it has. */
static tseek_status set_window(const ts_plan *plan, ts_selection *selection,
                               const tseek_query *query, ts_plan *spans, uint64_t *count,
                               bool *found, tseek_error *error) {
    ts_int128 candidates;
    TS_TRY(ts_choose_window_spans(spans, query, &candidates, error));
    *count = (uint64_t)candidates;
    int64_t nth = query->nth < 0 ? (int64_t)(candidates + 1 + query->nth) : TS_MAX(query->nth, 1);
    *found = candidates && nth >= 1 && (nth <= candidates || nth == TSEEK_LONGEST);
    if (!*found) {
        ts_selection_set_window(selection, TS_FOREVER, TS_FOREVER);
        return ts_note(plan->notes, error, "%s: it has no such span \"%s\", so it gives no rows",
                       ts_path_shown(selection->recording->given), query->during);
    }
    ts_listing listing = {0};
    ts_event span = {0};
    ts_int128 nth_last = candidates + 1 - nth;
    bool from_end = nth != TSEEK_LONGEST && nth_last < nth && nth_last <= ts_pager_most_rows(spans);
    tseek_status status = from_end ? pick_span_from_end(spans, (size_t)nth_last, &span, error)
                                   : pick_span(spans, nth, &listing, &span, error);
    ts_listing_close(&listing);
    if (status != TSEEK_OK)
        return status == TSEEK_END ? ts_fail_index(error) : status;
    ts_selection_set_window(selection, span.start, span.end);
    TS_TRY(note_span(plan, selection, query->during, nth, *count, &span, error));
    if (!ts_window_spans_were_passed_over(spans))
        return TSEEK_OK;
    return ts_note(plan->notes, error,
                   "summary or async spans with that name were passed over; `on` chooses among "
                   "those of a track");
}

static tseek_status refuse_during(const ts_plan *plan, const tseek_query *query, uint64_t most,
                                  tseek_error *error) {
    if (most)
        return ts_fail(error, TSEEK_E_NOT_FOUND,
                       "`nth` is %" PRId64 ", but only %" PRIu64 " %s named \"%s\"", query->nth,
                       most, most == 1 ? "span is" : "spans are", query->during);
    if (query->on.count)
        return ts_fail(error, TSEEK_E_NOT_FOUND, "no span on the tracks of `on` is named \"%s\"",
                       query->during);
    ts_name_use use;
    TS_TRY(ts_find_name_use(plan->trace, query->during, &use, error));
    if (use != TS_NAME_UNKNOWN)
        return ts_fail(error, TSEEK_E_NOT_FOUND,
                       "no span is named \"%s\", only stack frames or events of other kinds; "
                       "`under` selects those",
                       query->during);
    ts_suggestion near;
    TS_TRY(ts_suggest_name(plan->trace, query->during, &near, error));
    return ts_fail(error, TSEEK_E_NOT_FOUND, "no span is named \"%s\"%s", query->during, near.text);
}

/* `spans` selects the spans with the name, in every trace. */
static tseek_status set_windows(ts_plan *plan, const tseek_query *query, const ts_plan *spans,
                                tseek_error *error) {
    bool found_any = false;
    uint64_t most = 0;
    for (uint32_t i = 0; i < plan->count; i++) {
        if (plan->selections[i].is_left_out)
            continue;
        ts_plan own = ts_plan_part(spans, &spans->selections[i], TS_ALL_KINDS);
        uint64_t count;
        bool found;
        TS_TRY(set_window(plan, &plan->selections[i], query, &own, &count, &found, error));
        most = TS_MAX(most, count);
        found_any |= found;
    }
    return found_any ? TSEEK_OK : refuse_during(plan, query, most, error);
}

tseek_status ts_plan_during(ts_plan *plan, const tseek_query *query, tseek_error *error) {
    if (!query->during)
        return TSEEK_OK;
    const tseek_query by_name = {.names = {&query->during, 1},
                                 .tracks = query->on,
                                 .kinds = {&ts_kind_names[TS_SPAN].bytes, 1}};
    ts_plan spans = ts_plan_helper(plan);
    spans.takes_original_names = true;
    tseek_status status = ts_plan_open(&spans, 0, plan->count, error);
    if (status >= 0)
        status = ts_plan_share_naming(&spans, plan, error);
    if (status >= 0)
        status = ts_plan_filters(&spans, &by_name, error);
    if (status >= 0)
        status = ts_plan_arg_blocks(&spans, error);
    if (status >= 0)
        status = set_windows(plan, query, &spans, error);
    ts_plan_release(&spans);
    return status;
}
