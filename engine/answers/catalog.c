/* TSEEK_TRACKS and TSEEK_NAMES: the index's two tables, a trace after another. */
#include "engine/answers/result.h"

#include "engine/base/spill/sorter.h"
#include "engine/base/text.h"
#include "engine/query/all_names.h"

typedef struct {
    tseek_column *trace, *key, *label, *events, *start, *end, *process, *process_name, *order;
    uint32_t selection, next_rank;
    ts_sorter *sorter;     /* of the current trace's names */
    const int64_t *record; /* its next one, or NULL past the last */
    tseek_text name;
    ts_buffer last_name;
} catalog;

static void add_extent_columns(tseek_result *result, uint32_t traits) {
    catalog *out = result->state;
    out->events = ts_add_column(result, "events", TSEEK_INT64, 0);
    out->start = ts_add_column(result, "start", TSEEK_INT64, TSEEK_COLUMN_TIME | traits);
    out->end = ts_add_column(result, "end", TSEEK_INT64, TSEEK_COLUMN_TIME | traits);
}

static void end_row(tseek_result *result, const ts_recording *recording, const ts_extent *extent) {
    catalog *out = result->state;
    ts_set_trace(result, out->trace, recording);
    ts_set_int(result, out->events, (int64_t)extent->events);
    if (extent->start <= extent->end) {
        ts_set_int(result, out->start, ts_shown_time(&result->plan, recording, extent->start));
        ts_set_int(result, out->end, ts_shown_time(&result->plan, recording, extent->end));
    }
    result->rows++;
}

static tseek_status start_tracks(tseek_result *result, const tseek_query *query,
                                 tseek_error *error) {
    (void)query, (void)error;
    catalog *out = result->state;
    out->trace = ts_add_trace_column(result);
    out->key = ts_add_column(result, "track", TSEEK_TEXT, 0);
    out->label = ts_add_column(result, "track_name", TSEEK_TEXT, 0);
    add_extent_columns(result, TS_NULLABLE);
    out->process = ts_add_column(result, "process", TSEEK_TEXT, TS_NULLABLE);
    out->process_name = ts_add_column(result, "process_name", TSEEK_TEXT, TS_NULLABLE);
    out->order = ts_add_column(result, "display_order", TSEEK_INT64, 0);
    return TSEEK_OK;
}

static tseek_status fill_tracks(tseek_result *result, tseek_error *error) {
    catalog *out = result->state;
    for (; out->selection < result->plan.count; out->selection++, out->next_rank = 0) {
        const ts_selection *selection = &result->plan.selections[out->selection];
        ts_index *index = &selection->recording->index;
        for (; out->next_rank < index->tracks; out->next_rank++) {
            if (!ts_result_has_room(result))
                return TSEEK_OK;
            uint32_t id;
            ts_track track;
            TS_TRY(ts_index_track_in_order(index, out->next_rank, &id, error));
            if (selection->tracks && !selection->tracks[id])
                continue;
            TS_TRY(ts_index_track(index, id, &track, error));
            ts_set_text(result, out->key, track.key);
            ts_set_text(result, out->label, track.label);
            ts_process process;
            TS_TRY(ts_index_process(index, track.process, &process, error));
            if (process.key.bytes)
                ts_set_text(result, out->process, process.key);
            if (process.name.bytes)
                ts_set_text(result, out->process_name, process.name);
            ts_set_int(result, out->order, track.display_order);
            end_row(result, selection->recording, &track.extent);
        }
    }
    return TSEEK_END;
}

static tseek_status start_names(tseek_result *result, const tseek_query *query,
                                tseek_error *error) {
    (void)query, (void)error;
    catalog *out = result->state;
    out->trace = ts_add_trace_column(result);
    out->key = ts_add_column(result, "name", TSEEK_TEXT, 0);
    add_extent_columns(result, 0);
    return TSEEK_OK;
}

static tseek_status add_names(ts_filter *filter, ts_sorter *sorter) {
    ts_index *index = &filter->selection->recording->index;
    const ts_selection *selection = filter->selection;
    ts_match_cache *exact =
        filter->plan->exact_names && !selection->naming ? selection->names : NULL;
    if (selection->naming)
        TS_TRY(ts_survey_new_names(filter->plan, selection, filter->error));
    for (uint32_t name = 0; name < index->names; name++) {
        bool selected = !exact || exact[name] == TS_YES;
        if (selected)
            TS_TRY(ts_filter_name(filter, name, &selected));
        if (!selected)
            continue;
        ts_extent extent;
        tseek_text text;
        TS_TRY(ts_index_name_extent(index, name, &extent, filter->error));
        TS_TRY(ts_selection_name(selection, name, &text, filter->error));
        const int64_t record[] = {extent.start, extent.end, (int64_t)extent.events};
        if (extent.start <= extent.end)
            TS_TRY(ts_sorter_add_text(sorter, 0, record, text, filter->error));
    }
    return TSEEK_OK;
}

/* Ids depend on which thread met a name first, so names are given in the order of their bytes. */
static tseek_status sort_names(const ts_plan *plan, const ts_selection *selection,
                               ts_sorter **sorter, tseek_error *error) {
    TS_TRY(ts_sorter_open((ts_sorter_shape){.record_size = 3 * sizeof(int64_t),
                                            .has_text = true,
                                            .budget = ts_plan_share(plan, TS_SHARE_CATALOG_SORTER),
                                            .folder = selection->recording->spill_folder},
                          sorter, error));
    ts_filter filter = {.plan = plan, .selection = selection, .error = error};
    tseek_status status = add_names(&filter, *sorter);
    ts_filter_release(&filter);
    return status;
}

static tseek_status advance(catalog *out, tseek_error *error) {
    const void *record;
    tseek_status status = ts_sorter_next(out->sorter, &record, &out->name, error);
    out->record = status == TSEEK_OK ? record : NULL;
    return status < 0 ? status : TSEEK_OK;
}

/* Several names may have become one. As in the index, the range of the samples below a frame counts
 * only for a name that no event has. */
static tseek_status take_name(catalog *out, ts_extent *extent, tseek_error *error) {
    out->last_name.size = 0;
    ts_put(&out->last_name, out->name.bytes, out->name.size);
    TS_TRY(ts_buffer_status(&out->last_name, error));
    *extent = TS_EMPTY_EXTENT;
    while (out->record && ts_text_equal(out->name, ts_buffer_text(&out->last_name))) {
        ts_extent more = {out->record[0], out->record[1], (uint64_t)out->record[2], 0};
        if (more.events && !extent->events)
            *extent = more;
        else if (more.events || !extent->events)
            ts_extent_add(extent, &more);
        TS_TRY(advance(out, error));
    }
    return TSEEK_OK;
}

static tseek_status fill_names(tseek_result *result, tseek_error *error) {
    catalog *out = result->state;
    while (out->selection < result->plan.count && ts_result_has_room(result)) {
        const ts_selection *selection = &result->plan.selections[out->selection];
        if (!out->sorter) {
            TS_TRY(sort_names(&result->plan, selection, &out->sorter, error));
            TS_TRY(advance(out, error));
        }
        if (!out->record) {
            ts_sorter_close(out->sorter);
            out->sorter = NULL;
            out->selection++;
            continue;
        }
        ts_extent extent;
        TS_TRY(take_name(out, &extent, error));
        TS_TRY(ts_set_copy(result, out->key, ts_buffer_text(&out->last_name), error));
        end_row(result, selection->recording, &extent);
    }
    return out->selection < result->plan.count ? TSEEK_OK : TSEEK_END;
}

static void release(void *state) {
    catalog *out = state;
    ts_sorter_close(out->sorter);
    ts_buffer_release(&out->last_name);
}

const ts_answer ts_answer_tracks = {sizeof(catalog), start_tracks, fill_tracks, release};
const ts_answer ts_answer_names = {sizeof(catalog), start_names, fill_names, release};
