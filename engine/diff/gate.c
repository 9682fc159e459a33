/* The least change that counts depends on all the rows. So the changes of those that grew enough
 * are kept, and counted at the end. */
#include "engine/diff/gate.h"

#include "engine/planner/exact_time.h"

#include <inttypes.h>

tseek_status ts_gate_open(ts_gate *gate, const ts_comparison *comparison, const tseek_query *query,
                          tseek_error *error) {
    const ts_plan *plan = comparison->plan;
    *gate = (ts_gate){.is_set = query->fail_above,
                      .has_min_change = query->min_change.is_set,
                      .min_change = query->min_change.value,
                      .growths = ts_store_make(ts_plan_spill_folder(plan),
                                               ts_plan_share(plan, TS_SHARE_DIFF_GROWTH))};
    if (gate->has_min_change && !gate->is_set)
        return ts_fail(error, TSEEK_E_USAGE, "`min_change` needs `fail_above`");
    if (gate->min_change && comparison->compares_counts)
        return ts_fail(error, TSEEK_E_USAGE,
                       "`min_change` is a duration, so for counts it can only be 0");
    return gate->is_set
               ? ts_percent_parse("fail_above", query->fail_above, &gate->most_growth, error)
               : TSEEK_OK;
}

void ts_gate_release(ts_gate *gate) {
    ts_store_release(&gate->growths);
}

static bool grew_too_much(const ts_gate *gate, const ts_compared_row *row) {
    return ts_change_of(row) > ts_percent_of(&gate->most_growth, row->values[TS_BEFORE]);
}

tseek_status ts_gate_take_row(void *context, const ts_compared_row *row, tseek_error *error) {
    ts_gate *gate = context;
    if (!gate->is_set)
        return TSEEK_OK;
    if (row->lacks_values)
        return ts_fail(error, TSEEK_E_NOT_FOUND,
                       "some rows of samples lack the figure that `sort` names, so `fail_above` "
                       "cannot judge them; select spans with `kind`");
    gate->all_before += row->values[TS_BEFORE];
    ts_int128 change = ts_change_of(row);
    return grew_too_much(gate, row) ? ts_store_append(&gate->growths, &change, sizeof change, error)
                                    : TSEEK_OK;
}

static tseek_status note_verdict(const ts_gate *gate, const ts_comparison *comparison,
                                 uint64_t regressions, tseek_error *error) {
    ts_notes *notes = comparison->plan->notes;
    const char *rows = regressions == 1 ? "row" : "rows";
    if (comparison->compares_counts)
        return ts_note(notes, error, "%" PRIu64 " %s grew by more than %s and by at least %.6g",
                       regressions, rows, gate->most_growth.text,
                       (double)gate->min_change / (double)comparison->scale);
    return ts_note(notes, error, "%" PRIu64 " %s grew by more than %s and by at least %s",
                   regressions, rows, gate->most_growth.text,
                   ts_exact_time(ts_saturated(gate->min_change)).text);
}

tseek_status ts_gate_count(ts_gate *gate, const ts_comparison *comparison, uint64_t *regressions,
                           tseek_error *error) {
    if (!gate->is_set)
        return TSEEK_OK;
    if (!gate->has_min_change)
        gate->min_change = (gate->all_before + 99) / 100;
    ts_int128 changes[256];
    for (uint64_t at = 0; at < gate->growths.size; at += sizeof changes) {
        size_t size = (size_t)TS_MIN(gate->growths.size - at, sizeof changes);
        TS_TRY(ts_store_read(&gate->growths, at, changes, size, error));
        for (size_t i = 0; i < size / sizeof *changes; i++)
            *regressions += changes[i] >= gate->min_change;
    }
    ts_store_release(&gate->growths);
    return note_verdict(gate, comparison, *regressions, error);
}

bool ts_is_regression(const ts_gate *gate, const ts_compared_row *row) {
    return grew_too_much(gate, row) && ts_change_of(row) >= gate->min_change;
}
