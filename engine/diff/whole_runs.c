/* Refuses the sides of a diff that `fail_above` cannot judge. */
#include "engine/diff/whole_runs.h"

#include "engine/base/text.h"

#include <inttypes.h>

#define REFUSAL "; `fail_above` compares only whole runs"

/* Some warnings belong to no trace, such as that a file in a folder could not be read. */
static tseek_status check_warnings(const ts_plan *plan, tseek_error *error) {
    const tseek_trace *trace = plan->trace;
    const ts_selection *owner = plan->selections, *end = owner + plan->count;
    for (size_t i = 0; i < trace->warnings.count; i++) {
        while (owner < end &&
               i >= owner->recording->first_warning + owner->recording->warning_count)
            owner++;
        bool is_left_out =
            owner < end && i >= owner->recording->first_warning && owner->is_left_out;
        if (trace->warnings.items[i].is_damage && !is_left_out)
            return ts_fail(error, TSEEK_E_FORMAT, "%s" REFUSAL, trace->warnings.items[i].text);
    }
    return TSEEK_OK;
}

static bool has_unfinished_spans(const ts_facts *facts) {
    ts_cursor warnings = ts_cursor_over(facts->warnings);
    while (ts_cursor_left(&warnings) && !warnings.overrun)
        if (ts_text_equal(ts_warning_take(&warnings).code, ts_text_of(TS_UNFINISHED_CODE)))
            return true;
    return false;
}

static tseek_status check_recording(ts_recording *recording, tseek_error *error) {
    const ts_facts *facts = &recording->index.facts;
    const char *path = ts_path_shown(recording->given);
    if (facts->flags & TS_FACT_OPEN_ENDED && has_unfinished_spans(facts))
        return ts_fail_file(error, TSEEK_E_FORMAT, path,
                            "it ends with its list and some spans still open, as after a "
                            "crash" REFUSAL);
    if (ts_recording_is_growing(recording))
        return ts_fail_file(error, TSEEK_E_FORMAT, path, "it is still being written" REFUSAL);
    return facts->extent.events
               ? TSEEK_OK
               : ts_fail_file(error, TSEEK_E_FORMAT, path, "it has no events" REFUSAL);
}

tseek_status ts_check_side_is_whole(const ts_plan *plan, tseek_error *error) {
    TS_TRY(check_warnings(plan, error));
    for (uint32_t i = 0; i < plan->count; i++)
        if (!plan->selections[i].is_left_out)
            TS_TRY(check_recording(plan->selections[i].recording, error));
    return TSEEK_OK;
}

tseek_status ts_check_trace_counts(const ts_plan *before, const ts_plan *after, bool is_gated,
                                   tseek_error *error) {
#define UNEQUAL                                                                                    \
    "the sides have unequal numbers of traces: %" PRIu32 " before, and %" PRIu32 " after"
    uint32_t counts[TS_SIDES] = {ts_plan_traces_selected(before), ts_plan_traces_selected(after)};
    if (counts[TS_BEFORE] == counts[TS_AFTER])
        return TSEEK_OK;
    return is_gated ? ts_fail(error, TSEEK_E_NOT_FOUND, UNEQUAL REFUSAL, counts[TS_BEFORE],
                              counts[TS_AFTER])
                    : ts_note(after->notes, error, UNEQUAL, counts[TS_BEFORE], counts[TS_AFTER]);
}

tseek_status ts_check_sides_have_rows(const ts_comparison *comparison, tseek_error *error) {
    for (ts_side side = 0; side < TS_SIDES; side++)
        if (!comparison->rows_added[side])
            return ts_fail(error, TSEEK_E_NOT_FOUND,
                           "the side \"%s\" selects no span or sample, so `fail_above` has nothing "
                           "to compare",
                           side == TS_BEFORE ? "before" : "after");
    return TSEEK_OK;
}
