/* TSEEK_BUSY. It is worked out in rounds, each of which fills a sorter with rows. Without steps,
 * one round takes all the traces. With them, a round takes as many of one trace's as fit in memory.
 */
#include "engine/answers/key_columns.h"

#include "engine/answers/step_columns.h"
#include "engine/base/budget.h"
#include "engine/busy/rows.h"

enum { BYTES_PER_STEP = 160 }; /* in the tree and the sums, with their room to grow */

typedef struct {
    ts_busy_scope scope;
    ts_grouping grouping;
    ts_steps spans;
    ts_key_columns keys;
    ts_step_columns step_columns;
    tseek_column *busy, *idle, *share, *overlap;

    uint32_t trace;
    ts_plan part, second;
    uint64_t first_step; /* of this round, within the trace */
    ts_step_tree steps;
    ts_sorter *rows;

    uint64_t step, rows_of_step; /* of the last row */
    uint64_t all_rows, rows_given;
    bool is_done;
} busy;

static tseek_status choose_grouping(busy *out, const ts_plan *plan, tseek_strings by,
                                    tseek_error *error) {
    static const char *const offered[] = {"trace", "track", "process", "name", "cat"};
    if (plan->count > 1)
        TS_TRY(ts_grouping_parse(&out->grouping, (tseek_strings){offered, 1}, error));
    for (size_t i = 0; i < by.count; i++) {
        size_t known = 0;
        while (known < TS_COUNT_OF(offered) && strcmp(by.items[i], offered[known]) != 0)
            known++;
        if (known == TS_COUNT_OF(offered))
            return ts_fail(error, TSEEK_E_USAGE,
                           "busy groups by track, process, name or cat, not by \"%s\"",
                           by.items[i]);
    }
    return by.count ? ts_grouping_parse(&out->grouping, by, error) : TSEEK_OK;
}

static tseek_status count_steps(const tseek_result *result, uint32_t trace, uint64_t others,
                                uint64_t *count, tseek_error *error) {
    const busy *out = result->state;
    ts_own_window window = out->scope.windows[trace];
    int64_t every = result->first_query.every;
    if (every)
        return ts_count_intervals(window, every, others, count, error);
    *count =
        out->spans.count ? out->spans.firsts[trace + 1] - out->spans.firsts[trace] : window.exists;
    return TSEEK_OK;
}

static tseek_status start(tseek_result *result, const tseek_query *query, tseek_error *error) {
    busy *out = result->state;
    TS_TRY(choose_grouping(out, &result->plan, query->by, error));
    TS_TRY(ts_busy_scope_open(&out->scope, &result->plan, query, error));
    if (query->each)
        TS_TRY(ts_steps_of_each(&out->spans, &result->plan, query, TS_MAX_STEPS, error));
    for (uint64_t trace = 0, all = 0, count; trace < result->plan.count; trace++, all += count)
        TS_TRY(count_steps(result, (uint32_t)trace, all, &count, error));
    out->step_columns = ts_add_step_columns(result, query);
    ts_key_columns_add(&out->keys, result, &out->grouping);
    ts_key_columns_add_track_name(&out->keys, result);
    TS_TRY(ts_key_columns_add_process_name(&out->keys, result, error));
    out->busy = ts_add_column(result, "busy", TSEEK_INT64, TSEEK_COLUMN_DURATION);
    out->idle = ts_add_column(result, "idle", TSEEK_INT64, TSEEK_COLUMN_DURATION);
    out->share = ts_add_column(result, "share", TSEEK_DOUBLE, TS_NULLABLE);
    if (query->meanwhile)
        out->overlap = ts_add_column(result, "overlap", TSEEK_INT64, TSEEK_COLUMN_DURATION);
    return TSEEK_OK;
}

/* ---- Rounds ---- */

/* The whole window is a step too. */
static tseek_status load_steps(tseek_result *result, size_t count, tseek_error *error) {
    busy *out = result->state;
    if (!TS_RESERVE(&out->steps.steps, count))
        return ts_fail_memory(error);
    out->steps.steps.count = count;
    ts_step *steps = out->steps.steps.items;
    int64_t every = result->first_query.every ? result->first_query.every : INT64_MAX;
    if (out->spans.count)
        TS_TRY(ts_steps_read(&out->spans, out->spans.firsts[out->trace] + out->first_step, count,
                             steps, error));
    else
        for (size_t i = 0; i < count; i++)
            steps[i] = ts_interval_of(out->scope.windows[out->trace], every, out->first_step + i);
    return ts_step_tree_build(&out->steps, error);
}

static tseek_status add_rows(tseek_result *result, size_t step_count, tseek_error *error) {
    busy *out = result->state;
    ts_busy_scope *scope = &out->scope;
    TS_TRY(load_steps(result, step_count, error));
    bool is_first = !out->first_step;
    if (is_first)
        TS_TRY(ts_busy_part(scope, &result->plan, out->trace, &out->part, error));
    if (is_first && out->overlap)
        TS_TRY(ts_busy_part(scope, &scope->second, out->trace, &out->second, error));
    const ts_step *first = out->steps.steps.items;
    ts_covering_span covering = {first->from,
                                 out->spans.count ? first->to : scope->windows[out->trace].to,
                                 {.name = TS_NONE}};
    TS_TRY(ts_add_busy_rows((ts_busy_request){&out->part, out->overlap ? &out->second : NULL,
                                              &out->steps, &out->grouping,
                                              is_first ? &covering : NULL},
                            out->rows, &out->all_rows, error));
    return ts_note_covering_span(scope, out->trace, covering.span,
                                 out->spans.count ? "first step" : "window", error);
}

/* Leaves `rows` NULL if no round is left. */
static tseek_status next_round(tseek_result *result, tseek_error *error) {
    busy *out = result->state;
    size_t most = ts_plan_share(&result->plan, TS_SHARE_BUSY_STEPS) / BYTES_PER_STEP;
    out->first_step += out->steps.steps.count;
    out->rows_of_step = 0;
    for (; out->trace < result->plan.count; out->trace++, out->first_step = 0) {
        uint64_t count;
        TS_TRY(count_steps(result, out->trace, 0, &count, error));
        if (out->first_step == count)
            continue;
        if (!out->rows)
            TS_TRY(ts_busy_rows_open(&result->plan, &out->rows, error));
        TS_TRY(add_rows(result, TS_MIN(count - out->first_step, most), error));
        if (out->step_columns.start)
            return TSEEK_OK;
    }
    out->is_done = true;
    TS_TRY(ts_busy_scope_note_roles(&out->scope, error));
    uint64_t given = out->step_columns.start ? out->rows_given : result->rows_left;
    return ts_note_rows_beyond(result, given, out->all_rows, error);
}

/* ---- Rows ---- */

static tseek_status set_row(tseek_result *result, const ts_busy_row *row, tseek_text key,
                            tseek_error *error) {
    busy *out = result->state;
    int64_t time = (int64_t)~row->busy_last;
    ts_set_int(result, out->busy, time);
    ts_set_int(result, out->idle, row->length - time);
    if (row->length)
        ts_set_double(result, out->share, (double)time / (double)row->length);
    if (out->overlap)
        ts_set_int(result, out->overlap, row->overlap);
    if (out->step_columns.start)
        TS_TRY(ts_set_step(result, &out->step_columns, &result->plan.selections[out->trace],
                           out->first_step + row->step, out->steps.steps.items[row->step], error));
    return ts_key_columns_set(&out->keys, result, key, error);
}

static tseek_status fill(tseek_result *result, tseek_error *error) {
    busy *out = result->state;
    uint64_t limit = result->first_query.limit;
    while (ts_result_has_room(result)) {
        if (!out->rows && !out->is_done)
            TS_TRY(next_round(result, error));
        if (!out->rows)
            return TSEEK_END;
        const void *record;
        tseek_text key;
        tseek_status status = ts_sorter_next(out->rows, &record, &key, error);
        TS_TRY(status);
        if (status == TSEEK_END) {
            ts_sorter_close(out->rows);
            out->rows = NULL;
            continue;
        }
        const ts_busy_row *row = record;
        out->rows_of_step = row->step == out->step ? out->rows_of_step + 1 : 1;
        out->step = row->step;
        if (limit && out->rows_of_step > limit)
            continue;
        TS_TRY(set_row(result, row, key, error));
        result->rows++;
        out->rows_given++;
    }
    return TSEEK_OK;
}

static void release(void *state) {
    busy *out = state;
    ts_sorter_close(out->rows);
    ts_step_tree_release(&out->steps);
    ts_key_columns_release(&out->keys);
    ts_steps_release(&out->spans);
    ts_grouping_release(&out->grouping);
    ts_busy_scope_release(&out->scope);
}

const ts_answer ts_answer_busy = {sizeof(busy), start, fill, release};
