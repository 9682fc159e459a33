/* TSEEK_COUNTERS: fills the columns from the rows of each trace in turn, or once all are sorted. */
#include "engine/answers/values.h"
#include "engine/counters/by_name.h"
#include "engine/counters/by_series.h"
#include "engine/counters/ranking.h"

/* What the rows of one series share. */
typedef struct {
    const ts_selection *selection;
    ts_series_key key;
    ts_track track;
    tseek_text name;
    uint64_t value_id;
} heading;

typedef struct {
    tseek_column *trace, *track, *label, *name, *start, *count, *first, *last, *min, *max, *mean,
        *delta, *rate, *series;
    uint32_t traces_begun;
    ts_counter_query query; /* of the last of those, as are the rows */
    ts_rows_by_series by_series;
    ts_rows_by_name by_name;
    ts_counter_ranking ranking;
    heading heading; /* of the last row */
    bool is_ranked;  /* it has all the rows */
} counters;

static tseek_status start(tseek_result *result, const tseek_query *query, tseek_error *error) {
    counters *out = result->state;
    for (size_t i = 0; i < query->by.count; i++)
        if (strcmp(query->by.items[i], "name") != 0)
            return ts_fail(error, TSEEK_E_USAGE, "counters can be added up by name, not by \"%s\"",
                           query->by.items[i]);
    out->query = (ts_counter_query){.every = query->every, .by_name = query->by.count};
    out->trace = ts_add_trace_column(result);
    if (!query->by.count) {
        out->track = ts_add_column(result, "track", TSEEK_TEXT, TSEEK_COLUMN_LABEL);
        out->label = ts_add_column(result, "track_name", TSEEK_TEXT, TSEEK_COLUMN_LABEL);
    }
    out->name = ts_add_column(result, "name", TSEEK_TEXT, TSEEK_COLUMN_LABEL);
    out->start = ts_add_column(result, "start", TSEEK_INT64, TSEEK_COLUMN_TIME);
    out->count = ts_add_column(result, "count", TSEEK_INT64, 0);
    out->first = ts_add_column(result, "first", TSEEK_MIXED, TS_NULLABLE);
    out->last = ts_add_column(result, "last", TSEEK_MIXED, TS_NULLABLE);
    out->min = ts_add_column(result, "min", TSEEK_MIXED, TS_NULLABLE);
    out->max = ts_add_column(result, "max", TSEEK_MIXED, TS_NULLABLE);
    out->mean = ts_add_column(result, "mean", TSEEK_DOUBLE, TS_NULLABLE);
    out->delta = ts_add_column(result, "delta", TSEEK_MIXED, TS_NULLABLE);
    out->rate = ts_add_column(result, "rate", TSEEK_DOUBLE, TS_NULLABLE);
    if (!query->by.count)
        out->series = ts_add_column(result, "series", TSEEK_INT128, TSEEK_COLUMN_ID | TS_NULLABLE);
    return ts_counter_ranking_open(&out->ranking, &result->plan, query, error);
}

static void set_if_number(const tseek_result *result, tseek_column *column, double value) {
    if (!isnan(value))
        ts_set_double(result, column, value);
}

static tseek_status look_up_heading(counters *out, ts_series_key key, tseek_error *error) {
    const ts_selection *selection = out->query.plan.selections;
    heading *known = &out->heading;
    if (known->selection == selection && ts_series_equal(known->key, key))
        return TSEEK_OK;
    *known = (heading){.selection = selection, .key = key};
    ts_index *index = &selection->recording->index;
    if (!out->query.by_name) {
        TS_TRY(ts_index_track(index, key.track, &known->track, error));
        TS_TRY(ts_index_value_id(index, (uint32_t)key.series, &known->value_id, error));
    }
    return ts_selection_name(selection, key.name, &known->name, error);
}

static tseek_status set_row(tseek_result *result, const ts_counter_row *row, tseek_error *error) {
    counters *out = result->state;
    ts_recording *recording = out->query.plan.selections->recording;
    TS_TRY(look_up_heading(out, row->key, error));
    ts_set_trace(result, out->trace, recording);
    if (!out->query.by_name) {
        ts_set_text(result, out->track, out->heading.track.key);
        ts_set_text(result, out->label, out->heading.track.label);
    }
    if (out->heading.value_id)
        ts_set_wide(result, out->series, ts_wide(out->heading.value_id));
    ts_set_text(result, out->name, out->heading.name);
    int64_t trace_start = recording->index.facts.extent.start;
    ts_int128 start = ts_interval_start(&out->query, row->interval) - trace_start +
                      ts_shown_time(&result->plan, recording, trace_start);
    ts_set_int(result, out->start, ts_saturated(start));
    ts_set_int(result, out->count, (int64_t)row->count);
    ts_set_number(result, out->first, row->first);
    ts_set_number(result, out->last, row->last);
    ts_set_number(result, out->min, row->min);
    ts_set_number(result, out->max, row->max);
    set_if_number(result, out->mean, row->mean);
    ts_set_number(result, out->delta, row->delta);
    set_if_number(result, out->rate, row->rate);
    result->rows++;
    return TSEEK_OK;
}

static void end_trace(counters *out) {
    ts_by_series_close(&out->by_series);
    ts_by_name_close(&out->by_name);
}

static tseek_status begin_trace(counters *out, const ts_plan *plan, tseek_error *error) {
    end_trace(out);
    out->query.plan = ts_plan_part(plan, &plan->selections[out->traces_begun++], 1 << TS_COUNTER);
    return out->query.by_name ? ts_by_name_open(&out->by_name, &out->query, error)
                              : ts_by_series_open(&out->by_series, &out->query, error);
}

/* In the order of trace, series and time. */
static tseek_status next_row(counters *out, const ts_plan *plan, ts_counter_row *row,
                             tseek_error *error) {
    for (;;) {
        tseek_status status = out->query.by_name ? ts_by_name_next(&out->by_name, row, error)
                                                 : ts_by_series_next(&out->by_series, row, error);
        if (status != TSEEK_END || out->traces_begun == plan->count)
            return status;
        TS_TRY(begin_trace(out, plan, error));
    }
}

static tseek_status rank_all(counters *out, const ts_plan *plan, tseek_error *error) {
    for (uint64_t taken = 1;; taken++) {
        ts_counter_row row;
        tseek_status status = next_row(out, plan, &row, error);
        if (status != TSEEK_OK)
            return status;
        TS_TRY(ts_counter_ranking_add(&out->ranking, out->traces_begun - 1, &row, error));
        TS_TRY(ts_plan_poll(plan, taken, error));
    }
}

static tseek_status next_ranked_row(counters *out, const ts_plan *plan, ts_counter_row *row,
                                    tseek_error *error) {
    if (!out->is_ranked)
        TS_TRY(rank_all(out, plan, error));
    out->is_ranked = true;
    uint32_t trace;
    tseek_status status = ts_counter_ranking_next(&out->ranking, &trace, row, error);
    if (status == TSEEK_OK)
        out->query.plan.selections = &plan->selections[trace];
    return status;
}

static tseek_status fill(tseek_result *result, tseek_error *error) {
    counters *out = result->state;
    while (ts_result_has_room(result)) {
        ts_counter_row row;
        tseek_status status = out->ranking.sorter ? next_ranked_row(out, &result->plan, &row, error)
                                                  : next_row(out, &result->plan, &row, error);
        if (status != TSEEK_OK)
            return status;
        TS_TRY(set_row(result, &row, error));
    }
    return TSEEK_OK;
}

static void release(void *state) {
    counters *out = state;
    end_trace(out);
    ts_counter_ranking_close(&out->ranking);
}

const ts_answer ts_answer_counters = {sizeof(counters), start, fill, release};
