/* TSEEK_DIFF: runs `top` on each side, and fills the columns from the compared rows. */
#include "engine/answers/key_columns.h"

#include "engine/answers/diagnosis.h"
#include "engine/base/files/lost_pages.h"
#include "engine/diff/before.h"
#include "engine/diff/gate.h"
#include "engine/diff/slowest.h"
#include "engine/diff/whole_runs.h"
#include "engine/links/follow.h"
#include "engine/query/args_warnings.h"
#include "engine/trace/watch.h"

typedef struct {
    ts_before before;   /* without `each` */
    ts_slowest slowest; /* with it */
    ts_top *tops[TS_SIDES];
    ts_comparison comparison;
    ts_gate gate;
    bool has_run;
    ts_key_columns keys[TS_SIDES]; /* the same columns; a side looks labels up in its own traces */
    tseek_column *values[TS_SIDES], *counts[TS_SIDES], *change, *ratio, *regressed;
} diff;

static bool has_own_before(const diff *out) {
    return out->before.plan.trace;
}

/* A failure of the side `before` may lie in other traces than the result's. */
static tseek_status blame_before(tseek_result *result, tseek_status status, tseek_error *error) {
    diff *out = result->state;
    if (status >= 0 || !has_own_before(out))
        return status;
    if (status == TSEEK_E_NOT_FOUND)
        ts_error_reword(error, "before", "");
    result->is_diagnosed = true;
    return ts_diagnose(out->before.plan.trace, status, error);
}

/* Fails if the files of the side `before` have changed. */
static tseek_status watch_before(tseek_result *result, tseek_error *error) {
    const diff *out = result->state;
    if (!has_own_before(out))
        return TSEEK_OK;
    return blame_before(result, ts_watch_before_reading(out->before.plan.trace, error), error);
}

static tseek_status run_before(diff *out, tseek_error *error) {
    ts_plan *plan = &out->before.plan;
    TS_TRY(ts_comparison_add_run(&out->comparison, TS_BEFORE, out->tops[TS_BEFORE], plan, error));
    TS_TRY(ts_top_add_notes(out->tops[TS_BEFORE], error));
    TS_TRY(ts_note_args_warnings(plan, error));
    /* The other side needs the memory. */
    ts_top_close(out->tops[TS_BEFORE]);
    out->tops[TS_BEFORE] = NULL;
    if (plan->trace != out->comparison.plan->trace)
        ts_residency_empty(plan->trace->residency);
    return ts_watch_after_reading(plan->trace, error);
}

static tseek_status run_sides(tseek_result *result, tseek_error *error) {
    diff *out = result->state;
    ts_top *top = out->tops[TS_AFTER];
    TS_TRY(watch_before(result, error));
    bool before_failed = false;
    tseek_status status = ts_top_share_ranks(top, out->tops[TS_BEFORE], &before_failed, error);
    TS_TRY(before_failed ? blame_before(result, status, error) : status);
    if (!has_own_before(out)) {
        TS_TRY(ts_slowest_compare(&out->slowest, top, &out->comparison, error));
        return ts_top_add_notes(top, error);
    }
    size_t first_note = result->notes.lines.count;
    TS_TRY(blame_before(result, run_before(out, error), error));
    TS_TRY(ts_comparison_add_run(&out->comparison, TS_AFTER, top, &result->plan, error));
    TS_TRY(ts_top_add_notes(top, error));
    return ts_before_merge_notes(&out->before, &result->notes, first_note, error);
}

static tseek_status run(tseek_result *result, tseek_error *error) {
    diff *out = result->state;
    out->has_run = true;
    TS_TRY(run_sides(result, error));
    if (out->gate.is_set)
        TS_TRY(ts_check_sides_have_rows(&out->comparison, error));
    TS_TRY(ts_comparison_join(&out->comparison, ts_gate_take_row, &out->gate, error));
    TS_TRY(ts_note_rows_left_out(result, out->comparison.rows, error));
    return ts_gate_count(&out->gate, &out->comparison, &result->regressions, error);
}

static tseek_status open_before(diff *out, const ts_plan *after, const tseek_query *query,
                                tseek_error *error) {
    TS_TRY(ts_before_open(&out->before, after, query, error));
    TS_TRY(ts_top_open(&out->before.plan, query, &out->tops[TS_BEFORE], error));
    ts_top_leave_memory(out->tops[TS_BEFORE], TS_SHARE_DIFF_BESIDE_TOP);
    return ts_key_columns_share(&out->keys[TS_BEFORE], &out->keys[TS_AFTER], &out->before.plan,
                                error);
}

static tseek_status check_runs_are_whole(tseek_result *result, tseek_error *error) {
    diff *out = result->state;
    result->is_diagnosed = true; /* the damage is the trace's own, so no index is to blame */
    if (has_own_before(out))
        TS_TRY(ts_check_side_is_whole(&out->before.plan, error));
    TS_TRY(ts_check_side_is_whole(&result->plan, error));
    result->is_diagnosed = false;
    return TSEEK_OK;
}

static tseek_status add_columns(tseek_result *result, bool has_means, tseek_error *error) {
    diff *out = result->state;
    ts_key_columns *keys = &out->keys[TS_AFTER];
    tseek_type count_type = has_means ? TSEEK_DOUBLE : TSEEK_INT128;
    bool are_counts = out->comparison.compares_counts;
    tseek_type type = are_counts ? count_type : TSEEK_INT128;
    uint32_t traits = TS_NULLABLE | (are_counts ? 0 : TSEEK_COLUMN_DURATION);
    ts_key_columns_add(keys, result, ts_top_grouping(out->tops[TS_AFTER]));
    out->values[TS_BEFORE] = ts_add_column(result, "before", type, traits);
    out->values[TS_AFTER] = ts_add_column(result, "after", type, traits);
    out->change = ts_add_column(result, "change", type, traits);
    out->ratio = ts_add_column(result, "ratio", TSEEK_DOUBLE, TS_NULLABLE);
    out->counts[TS_BEFORE] = ts_add_column(result, "count_before", count_type, 0);
    out->counts[TS_AFTER] = ts_add_column(result, "count_after", count_type, 0);
    ts_key_columns_add_track_name(keys, result);
    TS_TRY(ts_key_columns_add_process_name(keys, result, error));
    if (out->gate.is_set)
        out->regressed = ts_add_column(result, "regressed", TSEEK_BOOL, 0);
    return TSEEK_OK;
}

static tseek_status start(tseek_result *result, const tseek_query *query, tseek_error *error) {
    diff *out = result->state;
    ts_plan *plan = &result->plan;
    TS_TRY(ts_check_diff_form(query, error));
    TS_TRY(ts_top_open(plan, query, &out->tops[TS_AFTER], error));
    ts_top_leave_memory(out->tops[TS_AFTER], TS_SHARE_DIFF_BESIDE_TOP);
    TS_TRY(ts_comparison_open(&out->comparison, plan, ts_top_ordering(out->tops[TS_AFTER]), error));
    TS_TRY(ts_gate_open(&out->gate, &out->comparison, query, error));
    TS_TRY(add_columns(result, query->each, error));
    if (query->each) {
        TS_TRY(ts_slowest_open(&out->slowest, plan, query, error));
    } else {
        TS_TRY(blame_before(result, open_before(out, plan, query, error), error));
        TS_TRY(ts_before_merge_notes(&out->before, &result->notes, 0, error));
        TS_TRY(ts_check_trace_counts(&out->before.plan, plan, out->gate.is_set, error));
    }
    TS_TRY(ts_plan_suggest_follow(plan, error));
    if (!out->gate.is_set)
        return TSEEK_OK;
    /* The verdict is ready before the first row, since a caller may never read them all. */
    TS_TRY(check_runs_are_whole(result, error));
    TS_TRY(run(result, error));
    return ts_watch_after_reading(plan->trace, error);
}

/* A column of doubles gets the quotient. */
static void set_amount(const tseek_result *result, tseek_column *column, ts_int128 amount,
                       ts_int128 divisor) {
    if (column->type == TSEEK_DOUBLE)
        ts_set_double(result, column, (double)amount / (double)divisor);
    else
        ts_set_wide(result, column, ts_wide(amount));
}

static void set_figures(const tseek_result *result, const ts_compared_row *row) {
    const diff *out = result->state;
    const ts_comparison *comparison = &out->comparison;
    for (ts_side side = 0; side < TS_SIDES; side++)
        set_amount(result, out->counts[side], row->counts[side], comparison->runs[side]);
    if (row->lacks_values)
        return;
    for (ts_side side = 0; side < TS_SIDES; side++)
        set_amount(result, out->values[side], row->values[side], comparison->scale);
    set_amount(result, out->change, ts_change_of(row), comparison->scale);
    if (row->values[TS_BEFORE])
        set_amount(result, out->ratio, row->values[TS_AFTER], row->values[TS_BEFORE]);
    if (out->regressed)
        ts_set_bool(result, out->regressed, ts_is_regression(&out->gate, row));
}

static tseek_status set_key(tseek_result *result, const ts_compared_row *row, tseek_text key,
                            tseek_error *error) {
    diff *out = result->state;
    tseek_text stack;
    TS_TRY(ts_top_unpack_shared(out->tops[TS_AFTER], &key, &stack, error));
    if (stack.bytes)
        TS_TRY(ts_key_columns_set_stack(&out->keys[TS_AFTER], result, stack, error));
    if (row->is_on[TS_AFTER] || !has_own_before(out))
        return ts_key_columns_set(&out->keys[TS_AFTER], result, key, error);
    return blame_before(result, ts_key_columns_set(&out->keys[TS_BEFORE], result, key, error),
                        error);
}

static tseek_status add_rows(tseek_result *result, tseek_error *error) {
    diff *out = result->state;
    for (; ts_result_has_room(result); result->rows++) {
        ts_compared_row row;
        tseek_text key;
        tseek_status status = ts_comparison_next(&out->comparison, &row, &key, error);
        if (status != TSEEK_OK)
            return status;
        set_figures(result, &row);
        TS_TRY(set_key(result, &row, key, error));
    }
    return TSEEK_OK;
}

static tseek_status fill(tseek_result *result, tseek_error *error) {
    diff *out = result->state;
    TS_TRY(out->has_run ? watch_before(result, error) : run(result, error));
    tseek_status status = add_rows(result, error);
    if (has_own_before(out))
        TS_TRY(ts_lost_pages_check(out->before.plan.trace->residency, error));
    return status;
}

static void release(void *state) {
    diff *out = state;
    for (ts_side side = 0; side < TS_SIDES; side++) {
        ts_key_columns_release(&out->keys[side]);
        ts_top_close(out->tops[side]);
    }
    ts_gate_release(&out->gate);
    ts_comparison_close(&out->comparison);
    ts_slowest_release(&out->slowest);
    ts_before_release(&out->before);
}

const ts_answer ts_answer_diff = {sizeof(diff), start, fill, release};
