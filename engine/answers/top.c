/* TSEEK_TOP: the columns of its answer, filled from the rows that engine/top/ works out. */
#include "engine/answers/key_columns.h"

#include "engine/answers/spread_columns.h"
#include "engine/answers/step_columns.h"
#include "engine/links/follow.h"
#include "engine/planner/step_walk.h"
#include "engine/top/top.h"

typedef struct {
    ts_top *rows;
    ts_step_walk walk;
    bool has_rows; /* of the current step */
    uint64_t all_rows, rows_given;
    ts_step_columns steps;
    tseek_column *trace; /* of the step */
    ts_key_columns keys;
    ts_spread_columns spread;
    tseek_column *figures[TS_FIGURES], *percentiles[TS_MAX_PERCENTILES], *share;
} top;

static void add_figure_column(tseek_result *result, ts_figure figure) {
    bool is_narrow = figure == TS_LONGEST || figure == TS_MEAN;
    ((top *)result->state)->figures[figure] = ts_add_column(
        result, ts_figure_names[figure], is_narrow ? TSEEK_INT64 : TSEEK_INT128,
        (figure == TS_COUNT ? 0 : TSEEK_COLUMN_DURATION) | (figure == TS_MEAN ? TS_NULLABLE : 0));
}

static tseek_status start(tseek_result *result, const tseek_query *query, tseek_error *error) {
    top *out = result->state;
    TS_TRY(ts_top_open(&result->plan, query, &out->rows, error));
    ts_top_allow_json_stacks(out->rows);
    const ts_ordering *ordering = ts_top_ordering(out->rows);
    TS_TRY(ts_step_walk_open(&out->walk, &result->plan, query, error));
    if (query->each)
        ts_top_leave_memory(out->rows, TS_SHARE_STEPS);
    if (query->each && !ts_groups_by(ts_top_grouping(out->rows), TS_PART_TRACE))
        out->trace = ts_add_trace_column(result);
    out->steps = ts_add_step_columns(result, query);
    ts_key_columns_add(&out->keys, result, ts_top_grouping(out->rows));
    for (ts_figure figure = 0; figure <= TS_LONGEST; figure++)
        add_figure_column(result, figure);
    for (size_t i = 0; i < ordering->percentile_count; i++)
        out->percentiles[i] = ts_add_column(result, ordering->percentile_names[i], TSEEK_INT64,
                                            TSEEK_COLUMN_DURATION | TS_NULLABLE);
    ts_key_columns_add_track_name(&out->keys, result);
    if (out->walk.count == 1) /* the tables of the only run are gone before a row is given */
        out->keys.labels.spare_memory =
            ts_share_of(result->plan.trace->settings.memory, TS_SHARE_TOP_ACCUMULATORS) / 2;
    add_figure_column(result, TS_SUM);
    TS_TRY(ts_key_columns_add_process_name(&out->keys, result, error));
    out->share = ts_add_column(result, "share", TSEEK_DOUBLE, TS_NULLABLE);
    add_figure_column(result, TS_MEAN);
    ts_spread_columns_add(&out->spread, result, out->rows);
    return ts_plan_suggest_follow(&result->plan, error);
}

/* Runs it for the next step. The notes come with the last, since the limit may end the answer
 * there. */
static tseek_status run(tseek_result *result, tseek_error *error) {
    top *out = result->state;
    uint64_t limit = result->first_query.limit;
    TS_TRY(ts_step_walk_next(&out->walk, error));
    TS_TRY(ts_top_run(out->rows, &out->walk.part, limit, error));
    out->has_rows = true;
    uint64_t rows = ts_top_totals_of(out->rows).rows;
    out->all_rows += rows;
    out->rows_given += limit ? TS_MIN(limit, rows) : rows;
    if (out->walk.next < out->walk.count)
        return TSEEK_OK;
    TS_TRY(ts_top_add_notes(out->rows, error));
    return ts_note_rows_beyond(result, out->rows_given, out->all_rows, error);
}

static tseek_status set_row(tseek_result *result, const ts_top_row *row, tseek_error *error) {
    top *out = result->state;
    for (ts_figure figure = 0; figure < TS_FIGURES; figure++) {
        tseek_column *column = out->figures[figure];
        if (column->type == TSEEK_INT128)
            ts_set_wide(result, column, ts_wide(row->figures[figure]));
        else if (figure != TS_MEAN || row->has_mean)
            ts_set_int(result, column, (int64_t)row->figures[figure]);
    }
    for (size_t i = 0; row->percentiles && i < ts_top_ordering(out->rows)->percentile_count; i++)
        ts_set_int(result, out->percentiles[i], row->percentiles[i]);
    ts_int128 all_self = ts_top_totals_of(out->rows).self;
    if (all_self)
        ts_set_double(result, out->share, (double)row->figures[TS_SELF] / (double)all_self);
    TS_TRY(ts_spread_columns_set(&out->spread, result, out->rows, row, error));
    const ts_selection *selection = &result->plan.selections[out->walk.trace];
    ts_set_trace(result, out->trace, selection->recording);
    TS_TRY(ts_set_step(result, &out->steps, selection, out->walk.position, out->walk.step, error));
    TS_TRY(ts_key_columns_set(&out->keys, result, row->key, error));
    return row->stack.bytes ? ts_key_columns_set_stack(&out->keys, result, row->stack, error)
                            : TSEEK_OK;
}

static tseek_status fill(tseek_result *result, tseek_error *error) {
    top *out = result->state;
    while (ts_result_has_room(result)) {
        if (!out->has_rows && out->walk.next == out->walk.count)
            return TSEEK_END;
        if (!out->has_rows)
            TS_TRY(run(result, error));
        ts_top_row row;
        tseek_status status = ts_top_next(out->rows, &row, error);
        TS_TRY(status);
        out->has_rows = status == TSEEK_OK;
        if (out->has_rows)
            TS_TRY(set_row(result, &row, error));
        result->rows += out->has_rows;
    }
    return TSEEK_OK;
}

static void release(void *state) {
    top *out = state;
    ts_key_columns_release(&out->keys);
    ts_spread_columns_release(&out->spread);
    ts_step_walk_release(&out->walk);
    ts_top_close(out->rows);
}

const ts_answer ts_answer_top = {sizeof(top), start, fill, release};
