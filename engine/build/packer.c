/* Sorts loose events by track and time, nests them, and cuts them into packed blocks. */
#include "engine/build/scan.h"

#include "index/packed.h"

#include <inttypes.h>

enum { PACKED_ROWS = 1024 };

typedef TS_ARRAY(ts_event) event_list;

typedef struct {
    ts_scan *scan;
    tseek_error *error;
    uint32_t track;
    bool nests;
    event_list open;      /* the spans around the latest event, outermost first */
    event_list rows;      /* of the block being filled */
    event_list ancestors; /* the spans around its first event */
    ts_buffer scratch, packed;
} packer;

tseek_status ts_scan_events(ts_scan *scan, ts_reading *reading, const ts_event *events,
                            size_t count) {
    for (const ts_event *event = events; event < events + count; event++) {
        ts_loose_event loose;
        memset(&loose, 0, sizeof loose); /* the padding goes to disk too */
        loose.track = event->track;
        loose.start = ts_key_of_signed(event->start);
        loose.longest_first = ~ts_key_of_signed(event->end);
        loose.place = event->place;
        loose.extra = event->extra;
        loose.value = event->value;
        loose.name = event->name;
        loose.cat = event->cat;
        loose.kind = event->kind;
        loose.traits = event->traits;
        TS_TRY(ts_sorter_add(scan->loose, reading->host->worker, &loose, reading->error));
    }
    scan->loose_count += count;
    return TSEEK_OK;
}

static ts_event event_of(const ts_loose_event *loose) {
    return (ts_event){.start = ts_signed_of_key(loose->start),
                      .end = ts_signed_of_key(~loose->longest_first),
                      .place = loose->place,
                      .extra = loose->extra,
                      .value = loose->value,
                      .track = (uint32_t)loose->track,
                      .name = loose->name,
                      .cat = loose->cat,
                      .kind = loose->kind,
                      .traits = loose->traits};
}

static bool append_events(event_list *list, const event_list *more) {
    if (!TS_RESERVE(list, list->count + more->count))
        return false;
    for (size_t i = 0; i < more->count; i++)
        list->items[list->count++] = more->items[i];
    return true;
}

static tseek_status end_block(packer *state) {
    size_t count = state->rows.count;
    if (!count)
        return TSEEK_OK;
    if (!append_events(&state->rows, &state->ancestors))
        return ts_fail_memory(state->error);
    TS_TRY(ts_packed_encode(state->rows.items, count, state->ancestors.count, &state->scratch,
                            &state->packed, state->error));
    state->rows.count = state->ancestors.count = 0;
    ts_scan *scan = state->scan;
    ts_block block = {.file = TS_NONE,
                      .track = state->track,
                      .rows = (uint32_t)count,
                      .size =
                          (uint64_t)((ts_uint128)scan->scanned_bytes * count / scan->loose_count),
                      .state = state->packed.data,
                      .state_size = state->packed.size};
    return ts_survey_add(&scan->survey, &block, state->error);
}

static tseek_status add_event(packer *state, ts_event event) {
    event_list *open = &state->open;
    if (event.track != state->track || state->rows.count == PACKED_ROWS)
        TS_TRY(end_block(state));
    if (event.track != state->track) {
        state->track = event.track;
        state->nests = state->scan->tracks.items[event.track].flags & TS_TRACK_NESTS;
        open->count = 0;
    }
    while (open->count && (open->items[open->count - 1].end <= event.start ||
                           open->items[open->count - 1].end < event.end))
        open->count--;
    if (open->count > TS_MAX_DEPTH)
        return ts_fail(state->error, TSEEK_E_LIMIT,
                       "byte %" PRIu64 ": spans nest deeper than the limit of %d", event.place,
                       TS_MAX_DEPTH);
    event.depth = (uint16_t)open->count;
    if ((!state->rows.count && !append_events(&state->ancestors, open)) ||
        !TS_PUSH(&state->rows, event) ||
        (state->nests && event.kind == TS_SPAN && !TS_PUSH(open, event)))
        return ts_fail_memory(state->error);
    return TSEEK_OK;
}

static tseek_status pack_all(packer *state) {
    const void *loose;
    tseek_status status;
    while ((status = ts_sorter_next(state->scan->loose, &loose, NULL, state->error)) == TSEEK_OK)
        TS_TRY(add_event(state, event_of(loose)));
    TS_TRY(status);
    return end_block(state);
}

tseek_status ts_pack_loose_events(ts_scan *scan, tseek_error *error) {
    packer state = {.scan = scan, .error = error, .track = TS_NONE};
    tseek_status status = pack_all(&state);
    free(state.open.items);
    free(state.rows.items);
    free(state.ancestors.items);
    ts_buffer_release(&state.scratch);
    ts_buffer_release(&state.packed);
    ts_sorter_close(scan->loose);
    scan->loose = NULL;
    return status;
}
