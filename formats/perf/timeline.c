/* Follows one thread after another. A switch lasts from leaving the processor until next arriving.
 */
#include "formats/perf/timeline.h"

#include "engine/base/text.h"
#include "formats/perf/rows.h"
#include "formats/perf/tracks.h"

enum { STEPS_PER_CHECK = 1 << 16 };
enum { BYTES_PER_ROW = 64 }; /* about what the records of a switch take */

typedef struct {
    uint64_t thread; /* for which the sum holds */
    uint64_t sum;
} running_sum;

typedef struct {
    const perf_recording *recording;
    uint64_t last_time;
    uint32_t blocked, preempted; /* names */
    running_sum *sums;           /* by attr */

    uint64_t thread;
    uint32_t track; /* TS_NONE until the thread has an event */
    bool has_switched, has_exited, is_away;
    perf_step leaving;
    perf_rows rows;
} follower;

static tseek_status flush(follower *state) {
    perf_rows *rows = &state->rows;
    TS_TRY(ts_buffer_status(&rows->bytes, state->recording->reading->error));
    TS_TRY(
        ts_perf_declare_rows(state->recording->scan, rows, (uint64_t)rows->count * BYTES_PER_ROW));
    *rows = (perf_rows){.bytes = rows->bytes};
    rows->bytes.size = 0;
    return TSEEK_OK;
}

static tseek_status emit(follower *state, ts_event event) {
    const perf_recording *recording = state->recording;
    if (state->track == TS_NONE) {
        TS_TRY(ts_perf_add_track(recording, recording->reading, state->thread, &state->track));
        TS_TRY(ts_perf_describe_track(recording, state->thread, state->track));
    }
    event.track = state->track;
    event.cat = event.callers = TS_NONE;
    ts_perf_add_row(&state->rows, &event);
    return state->rows.count == PERF_PIECE_ROWS ? flush(state) : TSEEK_OK;
}

static tseek_status end_switch(follower *state, uint64_t end, uint8_t traits) {
    const perf_step *leaving = &state->leaving;
    return emit(state, (ts_event){.kind = TS_SWITCH,
                                  .start = (int64_t)leaving->moment.time,
                                  .end = (int64_t)end,
                                  .name = leaving->kind == PERF_STEP_BLOCKS ? state->blocked
                                                                            : state->preempted,
                                  .place = leaving->moment.place,
                                  .traits = traits});
}

static tseek_status count(follower *state, const perf_step *step) {
    uint32_t attr = perf_attr_of(step->moment.place);
    running_sum *own = &state->sums[attr];
    *own = (running_sum){step->thread, (own->thread == step->thread ? own->sum : 0) + step->count};
    return emit(state, (ts_event){.kind = TS_COUNTER,
                                  .start = (int64_t)step->moment.time,
                                  .end = (int64_t)step->moment.time,
                                  .name = state->recording->events.list.items[attr].name_id,
                                  .place = step->moment.place,
                                  .extra = own->sum,
                                  .traits = TS_VALUE_UNSIGNED});
}

static tseek_status take_step(follower *state, const perf_step *step) {
    if (step->kind == PERF_STEP_COUNTS)
        return count(state, step);
    if (step->kind == PERF_STEP_STARTS || step->kind == PERF_STEP_EXITS) {
        /* A thread leaves the processor once more after it has exited, and its id may be reused. */
        if (step->kind == PERF_STEP_STARTS && state->has_exited)
            state->has_switched = state->is_away = false;
        state->has_exited = step->kind == PERF_STEP_EXITS;
        return TSEEK_OK;
    }
    bool arrives = step->kind == PERF_STEP_ARRIVES;
    if (arrives && state->is_away)
        TS_TRY(end_switch(state, step->moment.time, 0));
    else if (state->is_away || (arrives && state->has_switched))
        ts_perf_warn(state->recording->reading, PERF_LONE_SWITCH,
                     state->is_away ? state->leaving.moment.place : step->moment.place, 1);
    state->has_switched = true;
    state->is_away = !arrives;
    state->leaving = *step;
    return TSEEK_OK;
}

static tseek_status end_thread(follower *state) {
    if (state->is_away && !state->has_exited)
        TS_TRY(end_switch(state, state->last_time, TS_UNFINISHED));
    state->track = TS_NONE;
    state->has_switched = state->has_exited = state->is_away = false;
    return flush(state);
}

static tseek_status follow(follower *state) {
    const perf_recording *recording = state->recording;
    TS_TRY(ts_name(recording->reading, ts_text_of("blocked"), &state->blocked));
    TS_TRY(ts_name(recording->reading, ts_text_of("preempted"), &state->preempted));
    for (uint64_t steps = 0;; steps++) {
        const void *next;
        tseek_status status =
            ts_sorter_next(recording->steps, &next, NULL, recording->reading->error);
        if (status != TSEEK_OK)
            return status < 0 ? status : end_thread(state);
        const perf_step *step = next;
        if (step->thread != state->thread)
            TS_TRY(end_thread(state));
        state->thread = step->thread;
        TS_TRY(take_step(state, step));
        if (steps % STEPS_PER_CHECK == 0)
            TS_TRY(ts_scan_progress(recording->scan, recording->reading, 0));
    }
}

tseek_status ts_perf_follow_threads(const perf_recording *recording, uint64_t last_time) {
    follower state = {.recording = recording,
                      .last_time = last_time,
                      .sums = calloc(recording->events.list.count + 1, sizeof *state.sums),
                      .track = TS_NONE};
    tseek_status status = state.sums ? follow(&state) : ts_fail_memory(recording->reading->error);
    free(state.sums);
    ts_buffer_release(&state.rows.bytes);
    return status;
}
