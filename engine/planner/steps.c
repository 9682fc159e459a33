/* The spans are counted first, mostly from summaries, so that too many are refused quickly. */
#include "engine/planner/steps.h"

#include "engine/base/budget.h"
#include "engine/listing/listing.h"
#include "engine/planner/args.h"
#include "engine/planner/filters.h"
#include "engine/planner/naming.h"
#include "engine/planner/window_spans.h"

#include <inttypes.h>

static tseek_status append_spans(ts_steps *steps, const ts_plan *spans, tseek_error *error) {
    ts_listing listing;
    tseek_status status = ts_listing_open(&listing, spans, TS_BY_START, 0, error);
    const ts_listed *row;
    while (status == TSEEK_OK && (status = ts_listing_next(&listing, &row, error)) == TSEEK_OK) {
        ts_step step = {row->event.start, row->event.end, row->event.name, row->event.track};
        status = ts_store_append(&steps->spans, &step, sizeof step, error);
        steps->count++;
    }
    ts_listing_close(&listing);
    return status < 0 ? status : TSEEK_OK;
}

static tseek_status note_traces_without(const ts_steps *steps, const ts_plan *plan,
                                        tseek_error *error) {
    for (uint32_t i = 0; i < plan->count; i++)
        if (steps->firsts[i] == steps->firsts[i + 1] && !plan->selections[i].is_left_out)
            TS_TRY(ts_note(plan->notes, error,
                           "%s: `each` matches none of its spans, so it gives no rows",
                           ts_path_shown(plan->selections[i].recording->given)));
    return TSEEK_OK;
}

static tseek_status list_spans(ts_steps *steps, const ts_plan *plan, const tseek_query *query,
                               const ts_plan *spans, uint64_t most, tseek_error *error) {
    bool passed_over = false;
    for (uint32_t i = 0; i < plan->count; i++) {
        ts_plan own = ts_plan_part(spans, &spans->selections[i], TS_ALL_KINDS);
        ts_int128 count;
        TS_TRY(ts_choose_window_spans(&own, query, &count, error));
        if (steps->count + count > most)
            return ts_fail(error, TSEEK_E_LIMIT,
                           "`each` matches more than %" PRIu64 " spans; match one name, as in "
                           "'^Frame$', choose tracks with `on`, or give a shorter window",
                           most);

        TS_TRY(append_spans(steps, &own, error));
        steps->firsts[i + 1] = steps->count;
        passed_over |= ts_window_spans_were_passed_over(&own);
    }
    if (!steps->count)
        return ts_fail(error, TSEEK_E_NOT_FOUND, "no span%s%s has a name that matches \"%s\"",
                       query->on.count ? " on the tracks of `on`" : "",
                       plan->has_window ? " in the window" : "", query->each);
    if (passed_over)
        TS_TRY(ts_note(plan->notes, error,
                       "summary or async spans that `each` matches were passed over; `on` chooses "
                       "among those of a track"));
    return note_traces_without(steps, plan, error);
}

static tseek_status plan_spans(ts_plan *spans, const ts_plan *plan, const tseek_query *query,
                               tseek_error *error) {
    TS_TRY(ts_plan_open(spans, 0, plan->count, error));
    TS_TRY(ts_plan_share_naming(spans, plan, error));
    spans->takes_original_names = true;
    spans->has_window = plan->has_window;
    for (uint32_t i = 0; i < plan->count; i++)
        ts_selection_set_window(&spans->selections[i], plan->selections[i].asked_from,
                                plan->selections[i].asked_to);
    const tseek_query by_name = {.flags = query->flags & TSEEK_QUERY_IGNORE_CASE,
                                 .grep = {&query->each, 1},
                                 .tracks = query->on,
                                 .kinds = {&ts_kind_names[TS_SPAN].bytes, 1}};
    TS_TRY(ts_plan_filters(spans, &by_name, error));
    for (uint32_t i = 0; i < plan->count; i++)
        if (plan->selections[i].is_left_out)
            ts_selection_set_window(&spans->selections[i], TS_FOREVER, TS_FOREVER);
    return ts_plan_arg_blocks(spans, error);
}

tseek_status ts_steps_of_each(ts_steps *steps, const ts_plan *plan, const tseek_query *query,
                              uint64_t most, tseek_error *error) {
    size_t budget = ts_plan_share(plan, TS_SHARE_STEPS);
    *steps = (ts_steps){ts_store_make(ts_plan_spill_folder(plan), budget),
                        calloc((size_t)plan->count + 1, sizeof *steps->firsts), 0};
    if (!steps->firsts)
        return ts_fail_memory(error);
    ts_plan spans = ts_plan_helper(plan);
    tseek_status status = plan_spans(&spans, plan, query, error);
    if (status >= 0)
        status = list_spans(steps, plan, query, &spans, most, error);
    ts_plan_release(&spans);
    return status;
}

void ts_steps_release(ts_steps *steps) {
    ts_store_release(&steps->spans);
    free(steps->firsts);
    *steps = (ts_steps){0};
}
