/* TSEEK_COUNTERS. */
#include "engine/answers/values.h"
#include "engine/counters/stretches.h"

typedef struct {
    tseek_column *trace, *track, *label, *name, *start, *count, *first, *last, *min, *max, *mean,
        *delta, *rate;
    int64_t every;
    uint32_t traces_begun;
    ts_stretches rows; /* of the last of those */
} counters;

static tseek_status start(tseek_result *result, const tseek_query *query, tseek_error *error) {
    counters *out = result->state;
    for (size_t i = 0; i < query->by.count; i++)
        if (strcmp(query->by.items[i], "name") != 0)
            return ts_fail(error, TSEEK_E_USAGE, "counters can be added up by name, not by \"%s\"",
                           query->by.items[i]);
    out->every = query->every;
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
    return TSEEK_OK;
}

static void set_if_number(const tseek_result *result, tseek_column *column, double value) {
    if (!isnan(value))
        ts_set_double(result, column, value);
}

static tseek_status set_row(tseek_result *result, const ts_stretch *row, tseek_error *error) {
    counters *out = result->state;
    const ts_selection *selection = out->rows.plan.selections;
    ts_member *member = selection->member;
    ts_set_trace(result, out->trace, member);
    if (out->track) {
        ts_track track;
        TS_TRY(ts_index_track(&member->index, row->track, &track, error));
        ts_set_text(result, out->track, track.key);
        ts_set_text(result, out->label, track.label);
    }
    tseek_text name;
    TS_TRY(ts_index_name(&member->index, row->name, &name, error));
    ts_set_text(result, out->name, name);
    ts_int128 start = ts_shown_time(&result->plan, member, selection->from) +
                      ts_interval_offset(&out->rows, row->interval);
    ts_set_int(result, out->start, (int64_t)TS_MAX(start, INT64_MIN));
    const ts_course *course = &row->course;
    ts_set_int(result, out->count, (int64_t)course->count);
    ts_set_number(result, out->first, ts_level_number(course->first.level));
    ts_set_number(result, out->last, ts_level_number(course->last.level));
    ts_set_number(result, out->min, ts_level_number(course->least));
    ts_set_number(result, out->max, ts_level_number(course->most));
    set_if_number(result, out->mean, ts_course_mean(course));
    ts_set_number(result, out->delta, row->change.delta);
    set_if_number(result, out->rate, row->change.rate);
    result->rows++;
    return TSEEK_OK;
}

static tseek_status fill(tseek_result *result, tseek_error *error) {
    counters *out = result->state;
    const ts_plan *plan = &result->plan;
    while (ts_result_has_room(result)) {
        ts_stretch row;
        tseek_status status =
            out->traces_begun ? ts_stretches_next(&out->rows, &row, error) : TSEEK_END;
        if (status != TSEEK_END) {
            TS_TRY(status < 0 ? status : set_row(result, &row, error));
            continue;
        }
        if (out->traces_begun == plan->count)
            return TSEEK_END;
        ts_stretches_close(&out->rows);
        out->rows.plan =
            ts_plan_part(plan, &plan->selections[out->traces_begun++], 1 << TS_COUNTER);
        out->rows.every = out->every;
        out->rows.by_name = !out->track;
        TS_TRY(ts_stretches_open(&out->rows, error));
    }
    return TSEEK_OK;
}

static void release(void *state) {
    ts_stretches_close(&((counters *)state)->rows);
}

const ts_answer ts_answer_counters = {sizeof(counters), start, fill, release};
