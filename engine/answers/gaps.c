/* TSEEK_GAPS: the rows that engine/busy/ finds, and for each the `top` of the second selection. */
#include "engine/answers/result.h"

#include "engine/base/text.h"
#include "engine/busy/gaps.h"
#include "engine/top/top.h"

enum { ROWS_MEANWHILE = 3 };

typedef struct {
    ts_busy_scope scope;
    ts_top *top; /* of the second selection, or NULL */
    ts_sorter *gaps;
    uint64_t rows_to_give;
    tseek_column *trace, *start, *dur, *before, *after, *meanwhile;
    ts_buffer json, name;
} gaps;

static tseek_status start(tseek_result *result, const tseek_query *query, tseek_error *error) {
    gaps *out = result->state;
    TS_TRY(ts_busy_scope_open(&out->scope, &result->plan, query, error));
    out->trace = ts_add_trace_column(result);
    out->start = ts_add_column(result, "start", TSEEK_INT64, TSEEK_COLUMN_TIME);
    out->dur = ts_add_column(result, "dur", TSEEK_INT64, TSEEK_COLUMN_DURATION);
    out->before = ts_add_column(result, "before", TSEEK_TEXT, TSEEK_COLUMN_LABEL | TS_NULLABLE);
    out->after = ts_add_column(result, "after", TSEEK_TEXT, TSEEK_COLUMN_LABEL | TS_NULLABLE);
    if (!query->meanwhile)
        return TSEEK_OK;
    out->meanwhile = ts_add_column(result, "meanwhile", TSEEK_JSON, 0);
    TS_TRY(ts_top_open(&out->scope.second, &(tseek_query){0}, &out->top, error));
    ts_top_leave_memory(out->top, TS_SHARE_GAPS_ROWS);
    return TSEEK_OK;
}

static tseek_status put_top_row(gaps *out, const ts_top_row *row, tseek_error *error) {
    ts_buffer *json = &out->json;
    ts_cursor key = ts_cursor_over(row->key);
    ts_put_string(json, "{\"name\":");
    ts_put_json_string(json, ts_key_take_text(&key, &out->name));
    for (ts_figure figure = 0; figure <= TS_SUM; figure++) {
        ts_put_string(json, ",\"");
        ts_put_string(json, ts_figure_names[figure]);
        ts_put_string(json, "\":");
        ts_put_json_integer(json, row->figures[figure]);
    }
    ts_int128 all_self = ts_top_totals_of(out->top).self;
    ts_put_string(json, ",\"share\":");
    if (all_self)
        ts_put_json_double(json, (double)row->figures[TS_SELF] / (double)all_self);
    else
        ts_put_string(json, "null");
    ts_put_string(json, ",\"mean\":");
    if (row->has_mean)
        ts_put_json_integer(json, row->figures[TS_MEAN]);
    else
        ts_put_string(json, "null");
    ts_put_byte(json, '}');
    return ts_buffer_status(&out->name, error);
}

static tseek_status set_meanwhile(tseek_result *result, const ts_gap *gap, tseek_error *error) {
    gaps *out = result->state;
    ts_selection *selection = &out->scope.second.selections[gap->trace];
    ts_selection_set_window(selection, gap->start, gap->start + (int64_t)~gap->dur_last);
    ts_plan part = ts_plan_part(&out->scope.second, selection, TS_ALL_KINDS);
    TS_TRY(ts_top_run(out->top, &part, ROWS_MEANWHILE, error));
    out->json.size = 0;
    ts_put_byte(&out->json, '[');
    ts_top_row row;
    tseek_status status;
    while ((status = ts_top_next(out->top, &row, error)) == TSEEK_OK) {
        ts_put_string(&out->json, out->json.size > 1 ? "," : "");
        TS_TRY(put_top_row(out, &row, error));
    }
    TS_TRY(status);
    ts_put_byte(&out->json, ']');
    TS_TRY(ts_buffer_status(&out->json, error));
    return ts_set_copy(result, out->meanwhile, ts_buffer_text(&out->json), error);
}

static tseek_status set_name(tseek_result *result, tseek_column *column,
                             const ts_selection *selection, uint32_t name, tseek_error *error) {
    if (name == TS_NONE)
        return TSEEK_OK;
    tseek_text text;
    TS_TRY(ts_selection_name(selection, name, &text, error));
    ts_set_text(result, column, text);
    return TSEEK_OK;
}

static tseek_status set_row(tseek_result *result, const ts_gap *gap, tseek_error *error) {
    gaps *out = result->state;
    const ts_selection *selection = &result->plan.selections[gap->trace];
    ts_set_trace(result, out->trace, selection->recording);
    ts_set_int(result, out->start, ts_shown_time(&result->plan, selection->recording, gap->start));
    ts_set_int(result, out->dur, (int64_t)~gap->dur_last);
    TS_TRY(set_name(result, out->before, selection, gap->before, error));
    TS_TRY(set_name(result, out->after, selection, gap->after, error));
    return out->top ? set_meanwhile(result, gap, error) : TSEEK_OK;
}

static tseek_status fill(tseek_result *result, tseek_error *error) {
    gaps *out = result->state;
    if (!out->gaps) {
        uint64_t count;
        TS_TRY(ts_find_gaps(&out->scope, result->first_query.limit, &out->gaps, &count, error));
        out->rows_to_give = TS_MIN(count, result->rows_left);
        TS_TRY(ts_note_rows_left_out(result, count, error));
    }
    for (; out->rows_to_give && ts_result_has_room(result); out->rows_to_give--, result->rows++) {
        const void *gap;
        TS_TRY(ts_sorter_next(out->gaps, &gap, NULL, error));
        TS_TRY(set_row(result, gap, error));
    }
    if (out->rows_to_give)
        return TSEEK_OK;
    TS_TRY(ts_busy_scope_note_roles(&out->scope, error));
    return TSEEK_END;
}

static void release(void *state) {
    gaps *out = state;
    ts_sorter_close(out->gaps);
    ts_top_close(out->top);
    ts_busy_scope_release(&out->scope);
    ts_buffer_release(&out->json);
    ts_buffer_release(&out->name);
}

const ts_answer ts_answer_gaps = {sizeof(gaps), start, fill, release};
