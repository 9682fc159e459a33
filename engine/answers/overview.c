/* TSEEK_OVERVIEW: a row for each mark of the picture, a trace after another. */
#include "engine/answers/result.h"

#include "engine/overview/picture.h"

#include <math.h>

enum { MOST_PIXELS = 1000000 };

typedef struct {
    tseek_column *trace, *track, *label, *kind, *depth, *start, *dur, *name, *merged, *min, *max,
        *from, *to, *last, *series, *lane;
    ts_int128 axis_from, axis_to; /* the stretch that the pixels divide */
    int64_t grain;
    uint64_t pixels;
    uint32_t opened; /* selections */
    ts_picture picture;
    bool was_rough;
    uint32_t latest_id;
    ts_track latest;
} overview;

/* With `during` each trace has a window of its own, and the picture spans them all. */
static void find_stretch(const ts_plan *plan, overview *out) {
    bool found = false;
    for (const ts_selection *each = plan->selections; each < plan->selections + plan->count;
         each++) {
        if (each->is_empty)
            continue;
        ts_int128 shift =
            (ts_int128)each->recording->axis_offset - each->recording->index.facts.extent.start;
        ts_int128 from = each->asked_from + shift;
        ts_int128 to = each->asked_to == TS_FOREVER ? plan->trace->length : each->asked_to + shift;
        out->axis_from = found ? TS_MIN(out->axis_from, from) : from;
        out->axis_to = found ? TS_MAX(out->axis_to, to) : to;
        found = true;
    }
}

static tseek_status start_overview(tseek_result *result, const tseek_query *query,
                                   tseek_error *error) {
    overview *out = result->state;
    if (!query->pixels || query->pixels > MOST_PIXELS)
        return ts_fail(error, TSEEK_E_USAGE, "an overview is from 1 to %d pixels wide",
                       MOST_PIXELS);
    find_stretch(&result->plan, out);
    out->pixels = query->pixels;
    out->grain = ts_saturated((out->axis_to - out->axis_from) / query->pixels);
    out->trace = ts_add_trace_column(result);
    out->track = ts_add_column(result, "track", TSEEK_TEXT, TSEEK_COLUMN_LABEL);
    out->label = ts_add_column(result, "track_name", TSEEK_TEXT, TSEEK_COLUMN_LABEL);
    out->kind = ts_add_column(result, "kind", TSEEK_TEXT, TSEEK_COLUMN_LABEL);
    out->depth = ts_add_column(result, "depth", TSEEK_INT64, 0);
    out->start = ts_add_column(result, "start", TSEEK_INT64, TSEEK_COLUMN_TIME);
    out->dur = ts_add_column(result, "dur", TSEEK_INT64, TSEEK_COLUMN_DURATION);
    out->name = ts_add_column(result, "name", TSEEK_TEXT, TSEEK_COLUMN_LABEL);
    out->merged = ts_add_column(result, "merged", TSEEK_BOOL, 0);
    out->min = ts_add_column(result, "min", TSEEK_DOUBLE, TS_NULLABLE);
    out->max = ts_add_column(result, "max", TSEEK_DOUBLE, TS_NULLABLE);
    out->from = ts_add_column(result, "from", TSEEK_INT64, TSEEK_COLUMN_TIME);
    out->to = ts_add_column(result, "to", TSEEK_INT64, TSEEK_COLUMN_TIME);
    out->last = ts_add_column(result, "last", TSEEK_DOUBLE, TS_NULLABLE);
    out->series = ts_add_column(result, "series", TSEEK_INT128, TSEEK_COLUMN_ID | TS_NULLABLE);
    if (query->flags & TSEEK_QUERY_LANES)
        out->lane = ts_add_column(result, "lane", TSEEK_INT64, 0);
    return TSEEK_OK;
}

static tseek_status set_mark(tseek_result *result, const ts_selection *selection,
                             const ts_mark *mark, uint32_t lane, tseek_error *error) {
    overview *out = result->state;
    ts_recording *recording = selection->recording;
    ts_index *index = &recording->index;
    if (out->latest_id != ts_lane_track(mark->lane)) {
        out->latest_id = ts_lane_track(mark->lane);
        TS_TRY(ts_index_track(index, out->latest_id, &out->latest, error));
    }
    tseek_text name;
    TS_TRY(ts_selection_name(selection, mark->name, &name, error));
    unsigned kind = ts_lane_kind(mark->lane);
    int64_t shown_start = ts_shown_time(&result->plan, recording, index->facts.extent.start);
    ts_set_trace(result, out->trace, recording);
    ts_set_text(result, out->track, out->latest.key);
    ts_set_text(result, out->label, out->latest.label);
    ts_set_text(result, out->kind, ts_kind_names[kind]);
    ts_set_int(result, out->depth, kind == TS_COUNTER ? 0 : ts_lane_level(mark->lane));
    ts_set_int(result, out->start, shown_start + mark->start);
    ts_set_int(result, out->dur, mark->end - mark->start);
    ts_set_text(result, out->name, name);
    ts_set_bool(result, out->merged, mark->form != TS_SINGLE);
    if (kind == TS_COUNTER && mark->min <= mark->max) {
        ts_set_double(result, out->min, mark->min);
        ts_set_double(result, out->max, mark->max);
    }
    if (kind == TS_COUNTER && !isnan(mark->last))
        ts_set_double(result, out->last, mark->last);
    if (mark->value_id)
        ts_set_wide(result, out->series, ts_wide(mark->value_id));
    if (out->lane)
        ts_set_int(result, out->lane, lane);
    ts_set_int(result, out->from,
               ts_saturated(out->axis_from - recording->axis_offset + shown_start));
    ts_set_int(result, out->to, ts_saturated(out->axis_to - recording->axis_offset + shown_start));
    result->rows++;
    return TSEEK_OK;
}

static tseek_status fill_overview(tseek_result *result, tseek_error *error) {
    overview *out = result->state;
    const ts_plan *plan = &result->plan;
    while (ts_result_has_room(result)) {
        ts_mark mark;
        uint32_t lane;
        tseek_status status = ts_picture_next(&out->picture, &mark, &lane, error);
        if (status == TSEEK_OK) {
            TS_TRY(set_mark(result, &plan->selections[out->opened - 1], &mark, lane, error));
            continue;
        }
        if (status < 0 || out->opened == plan->count)
            return status;
        ts_picture_close(&out->picture);
        out->latest_id = TS_NONE;
        TS_TRY(ts_picture_open(&out->picture, plan, &plan->selections[out->opened++], out->grain,
                               out->pixels, error));
        if (out->picture.is_rough && !out->was_rough)
            TS_TRY(ts_note(plan->notes, error, "the picture is rough: it shows only some events"));
        out->was_rough |= out->picture.is_rough;
    }
    return TSEEK_OK;
}

static void release_overview(void *state) {
    ts_picture_close(&((overview *)state)->picture);
}

const ts_answer ts_answer_overview = {sizeof(overview), start_overview, fill_overview,
                                      release_overview};
