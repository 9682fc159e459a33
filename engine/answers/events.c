/* TSEEK_EVENTS and TSEEK_COUNT. */
#include "engine/answers/result.h"

#include "engine/answers/number.h"
#include "engine/query/count.h"
#include "engine/query/listing.h"

enum { CACHED_NAMES = 512, CACHED_TRACKS = 64 };

/* A key of 0 marks an empty slot. */
typedef struct {
    uint64_t key;
    tseek_text text;
} cached_name;

typedef struct {
    uint64_t key;
    tseek_text track, label;
} cached_track;

typedef struct {
    tseek_column *trace, *start, *dur, *track, *label, *kind, *depth, *name, *cat, *unfinished,
        *value, *stack, *args;
    ts_listing listing;
    ts_scanner details;
    ts_stack frames;
    ts_buffer json;
    cached_name names[CACHED_NAMES];
    cached_track tracks[CACHED_TRACKS];
} events;

static tseek_status start_events(tseek_result *result, const tseek_query *query,
                                 tseek_error *error) {
    events *out = result->state;
    bool by_duration = query->sort && strcmp(query->sort, "dur") == 0;
    if (query->sort && !by_duration && strcmp(query->sort, "start") != 0)
        return ts_fail(error, TSEEK_E_USAGE, "events are sorted by start or dur, not \"%s\"",
                       query->sort);
    out->trace = ts_add_trace_column(result);
    out->start = ts_add_column(result, "start", TSEEK_INT64, TSEEK_COLUMN_TIME);
    out->dur = ts_add_column(result, "dur", TSEEK_INT64, TSEEK_COLUMN_DURATION);
    out->track = ts_add_column(result, "track", TSEEK_TEXT, TSEEK_COLUMN_LABEL);
    out->label = ts_add_column(result, "track_name", TSEEK_TEXT, TSEEK_COLUMN_LABEL);
    out->kind = ts_add_column(result, "kind", TSEEK_TEXT, TSEEK_COLUMN_LABEL);
    out->depth = ts_add_column(result, "depth", TSEEK_INT64, 0);
    out->name = ts_add_column(result, "name", TSEEK_TEXT, TSEEK_COLUMN_LABEL);
    out->cat = ts_add_column(result, "cat", TSEEK_TEXT, TSEEK_COLUMN_LABEL | TSEEK_COLUMN_SPARSE);
    out->unfinished = ts_add_column(result, "unfinished", TSEEK_BOOL, TSEEK_COLUMN_SPARSE);
    out->value = ts_add_column(result, "value", TSEEK_MIXED, TSEEK_COLUMN_SPARSE);
    if (query->flags & TSEEK_QUERY_ARGS) {
        out->stack = ts_add_column(result, "stack", TSEEK_JSON, TSEEK_COLUMN_SPARSE);
        out->args = ts_add_column(result, "args", TSEEK_JSON, TSEEK_COLUMN_SPARSE);
    }
    ts_scanner_init(&out->details, &result->plan, 0);
    return ts_listing_open(&out->listing, &result->plan, by_duration ? TS_BY_DURATION : TS_BY_START,
                           query->limit, error);
}

static uint64_t cache_key(const ts_selection *selection, uint32_t id) {
    return (uint64_t)(selection->position + 1) << 32 | id;
}

static TS_ALWAYS_INLINE tseek_status set_name(tseek_result *result, tseek_column *column,
                                              const ts_selection *selection, uint32_t id,
                                              tseek_error *error) {
    cached_name *cached =
        &((events *)result->state)->names[(id + selection->position * 61) % CACHED_NAMES];
    if (TS_UNLIKELY(cached->key != cache_key(selection, id))) {
        TS_TRY(ts_index_name(&selection->member->index, id, &cached->text, error));
        cached->key = cache_key(selection, id);
    }
    ts_set_text(result, column, cached->text);
    return TSEEK_OK;
}

static tseek_status set_track(tseek_result *result, const ts_selection *selection, uint32_t id,
                              tseek_error *error) {
    events *out = result->state;
    cached_track *cached = &out->tracks[(id + selection->position * 11) % CACHED_TRACKS];
    if (TS_UNLIKELY(cached->key != cache_key(selection, id))) {
        ts_track track;
        TS_TRY(ts_index_track(&selection->member->index, id, &track, error));
        *cached = (cached_track){cache_key(selection, id), track.key, track.label};
    }
    ts_set_text(result, out->track, cached->track);
    ts_set_text(result, out->label, cached->label);
    return TSEEK_OK;
}

static tseek_status set_traits(tseek_result *result, const ts_selection *selection,
                               const ts_event *event, tseek_error *error) {
    events *out = result->state;
    if (event->traits & TS_UNFINISHED)
        ts_set_bool(result, out->unfinished, true);
    if (!(event->traits & TS_VALUE_MASK))
        return TSEEK_OK;
    ts_scanner_bind(&out->details, selection, error);
    return ts_set_value(result, out->value, &out->details, event, &out->json);
}

static tseek_status set_details(tseek_result *result, const ts_selection *selection,
                                const ts_event *event, tseek_error *error) {
    events *out = result->state;
    ts_index *index = &selection->member->index;
    if (event->kind == TS_SAMPLE) {
        out->json.size = 0;
        TS_TRY(ts_read_stack(index, event->name, event->callers, &out->frames, error));
        TS_TRY(ts_put_stack(index, &out->frames, &out->json, error));
        TS_TRY(ts_set_copy(result, out->stack, ts_buffer_text(&out->json), error));
    }
    out->json.size = 0;
    ts_scanner_bind(&out->details, selection, error);
    TS_TRY(ts_put_event_args(&out->details, event, &out->json));
    return out->json.size ? ts_set_copy(result, out->args, ts_buffer_text(&out->json), error)
                          : TSEEK_OK;
}

static tseek_status fill_events(tseek_result *result, tseek_error *error) {
    events *out = result->state;
    for (; ts_result_has_room(result); result->rows++) {
        const ts_listed *row;
        tseek_status status = ts_listing_next(&out->listing, &row, error);
        if (status != TSEEK_OK)
            return status;
        const ts_event *event = &row->event;
        const ts_selection *selection = ts_listed_selection(&result->plan, row);
        if (out->trace)
            ts_set_trace(result, out->trace, selection->member);
        ts_set_int(result, out->start,
                   ts_shown_time(&result->plan, selection->member, event->start));
        ts_set_int(result, out->dur, event->end - event->start);
        ts_set_text(result, out->kind, ts_kind_names[event->kind]);
        ts_set_int(result, out->depth, event->depth);
        TS_TRY(set_track(result, selection, event->track, error));
        TS_TRY(set_name(result, out->name, selection, event->name, error));
        if (event->cat != TS_NONE)
            TS_TRY(set_name(result, out->cat, selection, event->cat, error));
        if (event->traits)
            TS_TRY(set_traits(result, selection, event, error));
        if (out->args)
            TS_TRY(set_details(result, selection, event, error));
    }
    return TSEEK_OK;
}

static void release_events(void *state) {
    events *out = state;
    ts_listing_close(&out->listing);
    ts_scanner_release(&out->details);
    free(out->frames.items);
    ts_buffer_release(&out->json);
}

const ts_answer ts_answer_events = {sizeof(events), start_events, fill_events, release_events};

static tseek_status start_count(tseek_result *result, const tseek_query *query,
                                tseek_error *error) {
    (void)error;
    *(uint64_t *)result->state = query->limit;
    ts_add_column(result, "count", TSEEK_INT128, 0);
    return TSEEK_OK;
}

/* It is the number of rows that TSEEK_EVENTS would give, so a limit caps it. */
static tseek_status fill_count(tseek_result *result, tseek_error *error) {
    uint64_t limit = *(const uint64_t *)result->state;
    ts_int128 count;
    TS_TRY(ts_count(&result->plan, &count, error));
    ts_set_wide(result, result->columns.items[0], ts_wide(limit && count > limit ? limit : count));
    result->rows++;
    return TSEEK_END;
}

const ts_answer ts_answer_count = {sizeof(uint64_t), start_count, fill_count, NULL};
