/* Sorts loose events by track and time, nests them, and cuts them into packed blocks. Two workers
 * take turns: while one encodes the blocks that it has cut, the other cuts the next. */
#include "engine/build/scan.h"

#include "engine/base/threads.h"
#include "index/packed.h"

#include <inttypes.h>

enum { PACKED_ROWS = 1024, ROWS_PER_TURN = 8192, STAGES = 2 };

typedef struct {
    size_t rows, ancestors;
} cut_block;

/* What a worker has cut in its turn. */
typedef struct {
    TS_ARRAY(ts_event) rows; /* of each block, its ancestors and then its events */
    TS_ARRAY(cut_block) blocks;
} load;

typedef struct {
    ts_scan *scan;
    atomic_bool failed;

    pthread_mutex_t cutting;
    const ts_loose_event *next; /* NULL after the last */
    uint32_t track;
    TS_ARRAY(ts_event) open; /* the spans around the latest event, outermost first */

    pthread_mutex_t encoding; /* taken before `cutting` is left, which keeps blocks in order */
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

static tseek_status advance(packer *state, tseek_error *error) {
    const void *next = NULL;
    tseek_status status = ts_sorter_next(state->scan->loose, &next, NULL, error);
    state->next = next;
    return status;
}

/* Leaves open only the spans that enclose the event. */
static void close_spans(packer *state, const ts_event *event) {
    const ts_event *open = state->open.items;
    size_t count = state->open.count;
    while (count && (open[count - 1].end <= event->start || open[count - 1].end < event->end))
        count--;
    state->open.count = count;
}

static tseek_status cut_next_block(packer *state, load *cut, tseek_error *error) {
    ts_event first = event_of(state->next);
    if (first.track != state->track)
        state->open.count = 0;
    state->track = first.track;
    close_spans(state, &first);
    cut_block block = {.ancestors = state->open.count};
    if (!TS_RESERVE(&cut->rows, cut->rows.count + block.ancestors + PACKED_ROWS) ||
        !TS_RESERVE(&state->open, block.ancestors + PACKED_ROWS))
        return ts_fail_memory(error);
    ts_event *row = cut->rows.items + cut->rows.count;
    /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): it supposes that 0 were reserved */
    row = mempcpy(row, state->open.items, block.ancestors * sizeof *row);
    bool nests = state->scan->tracks.items[first.track].flags & TS_TRACK_NESTS;
    for (; block.rows < PACKED_ROWS && state->next && state->next->track == first.track;
         block.rows++) {
        ts_event event = event_of(state->next);
        close_spans(state, &event);
        if (state->open.count > TS_MAX_DEPTH)
            return ts_fail(error, TSEEK_E_LIMIT,
                           "byte %" PRIu64 ": spans nest deeper than the limit of %d", event.place,
                           TS_MAX_DEPTH);
        event.depth = (uint16_t)state->open.count;
        row[block.rows] = state->open.items[state->open.count] = event;
        state->open.count += nests && event.kind == TS_SPAN;
        TS_TRY(advance(state, error));
    }
    cut->rows.count += block.ancestors + block.rows;
    return TS_PUSH(&cut->blocks, block) ? TSEEK_OK : ts_fail_memory(error);
}

static tseek_status cut_blocks(packer *state, load *cut, tseek_error *error) {
    cut->rows.count = cut->blocks.count = 0;
    while (!state->failed && state->next && cut->rows.count < ROWS_PER_TURN)
        TS_TRY(cut_next_block(state, cut, error));
    return cut->blocks.count ? TSEEK_OK : TSEEK_END;
}

static tseek_status encode_blocks(packer *state, const load *cut, tseek_error *error) {
    ts_scan *scan = state->scan;
    const ts_event *rows = cut->rows.items;
    for (size_t i = 0; i < cut->blocks.count && !state->failed; i++) {
        cut_block next = cut->blocks.items[i];
        TS_TRY(ts_packed_encode(rows, next.ancestors, next.rows, &state->scratch, &state->packed,
                                error));
        ts_uint128 share = (ts_uint128)scan->scanned_bytes * next.rows / scan->loose_count;
        ts_block block = {.file = TS_NONE,
                          .track = rows->track,
                          .rows = (uint32_t)next.rows,
                          .size = (uint64_t)share,
                          .state = state->packed.data,
                          .state_size = state->packed.size};
        TS_TRY(ts_survey_add(&scan->survey, &block, error));
        rows += next.ancestors + next.rows;
    }
    return TSEEK_OK;
}

static void leave_stage(packer *state, pthread_mutex_t *stage, tseek_status status) {
    if (status < 0)
        state->failed = true;
    pthread_mutex_unlock(stage);
}

static tseek_status take_turns(void *shared, unsigned worker, tseek_error *error) {
    (void)worker;
    packer *state = shared;
    load cut = {0};
    tseek_status status = TSEEK_OK;
    while (status == TSEEK_OK) {
        pthread_mutex_lock(&state->cutting);
        status = cut_blocks(state, &cut, error);
        pthread_mutex_lock(&state->encoding);
        leave_stage(state, &state->cutting, status);
        if (status == TSEEK_OK)
            status = encode_blocks(state, &cut, error);
        leave_stage(state, &state->encoding, status);
    }
    free(cut.rows.items);
    free(cut.blocks.items);
    return status < 0 ? status : TSEEK_OK;
}

tseek_status ts_pack_loose_events(ts_scan *scan, tseek_error *error) {
    packer state = {.scan = scan, .track = TS_NONE};
    pthread_mutex_init(&state.cutting, NULL);
    pthread_mutex_init(&state.encoding, NULL);
    tseek_status status = advance(&state, error);
    if (status == TSEEK_OK)
        status = ts_parallel(TS_MIN(scan->workers, STAGES), take_turns, &state, error);
    pthread_mutex_destroy(&state.cutting);
    pthread_mutex_destroy(&state.encoding);
    free(state.open.items);
    ts_buffer_release(&state.scratch);
    ts_buffer_release(&state.packed);
    ts_sorter_close(scan->loose);
    scan->loose = NULL;
    return status < 0 ? status : TSEEK_OK;
}
