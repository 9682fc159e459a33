/* Pieces are taken a round at a time: the workers fill in their rows side by side, and then the
 * blocks are declared in order. An event's `extra` is the period of a sample that came from READ,
 * or the name of an instant's function. */
#include "formats/perf/samples.h"

#include "engine/base/text.h"
#include "formats/perf/rows.h"
#include "formats/perf/stacks.h"
#include "formats/perf/timeline.h"
#include "formats/perf/tracks.h"
#include "formats/shared/workers.h"

#include <stdatomic.h>

enum { PIECES_PER_ROUND = 256 };

typedef struct {
    uint64_t key; /* a thread */
    uint32_t track;
    perf_generation mappings;
} known_thread;

typedef struct {
    _Alignas(64) perf_stacks stacks; /* which has the recording, and this worker's reading */
    unsigned number;
    perf_rate rate;
    TS_TABLE(known_thread) threads;
    perf_generation kernel;
    perf_counts counts;
    uint64_t last_time;
    uint64_t *unnamed; /* samples, by module */
    perf_rows *rows;   /* of the piece at hand */
} worker;

typedef struct {
    perf_recording *recording;
    worker *workers;
    size_t first_piece, piece_count; /* of this round */
    atomic_size_t next;
    _Atomic uint64_t bytes_done;
    perf_rows rows[PIECES_PER_ROUND];
} second_pass;

/* Begins an event on the sample's track, and turns the worker to its address space. */
static TS_ALWAYS_INLINE tseek_status enter_thread(worker *self, const perf_sample *sample,
                                                  uint64_t place, ts_event *event) {
    perf_stacks *stacks = &self->stacks;
    uint64_t key = perf_thread(sample->pid, sample->tid);
    uint32_t position = TS_TABLE_FIND(&self->threads, key), track;
    if (TS_UNLIKELY(position == TS_NONE)) {
        TS_TRY(ts_perf_add_track(stacks->recording, stacks->reading, key, &track));
        if (!TS_TABLE_RESERVE(&self->threads, 1))
            return ts_fail_memory(stacks->reading->error);
        position = TS_TABLE_ADD(&self->threads, key, .track = track);
    }
    known_thread *thread = &self->threads.items[position];
    const perf_mappings *mappings = &stacks->recording->mappings;
    perf_moment moment = {sample->time, place};
    stacks->user = perf_renew_generation(&thread->mappings, mappings, sample->pid, moment);
    stacks->kernel = perf_renew_generation(&self->kernel, mappings, PERF_KERNEL_PID, moment);
    *event = (ts_event){.kind = TS_INSTANT,
                        .start = (int64_t)sample->time,
                        .end = (int64_t)sample->time,
                        .place = place,
                        .track = thread->track,
                        .cat = TS_NONE,
                        .callers = TS_NONE};
    return TSEEK_OK;
}

static TS_ALWAYS_INLINE void count_if_unnamed(worker *self, const perf_location *location) {
    if (location->why_unnamed == PERF_NO_WARNING)
        return;
    ts_perf_warn(self->stacks.reading, location->why_unnamed, PERF_NOWHERE, 1);
    if (location->module != TS_NONE)
        self->unnamed[location->module]++;
}

static tseek_status add_sample(worker *self, const perf_layout *layout, unsigned mode,
                               const perf_sample *sample, uint64_t place) {
    ts_reading *reading = self->stacks.reading;
    ts_uint128 end = sample->time + perf_duration(self->rate, sample->period);
    if (end >= INT64_MAX) {
        ts_perf_warn(reading, PERF_BAD_TIME, place, 1);
        return TSEEK_OK;
    }
    ts_event event;
    perf_stack stack;
    TS_TRY(enter_thread(self, sample, place, &event));
    TS_TRY(ts_perf_find_stack(&self->stacks, layout, mode, sample, place, &stack));
    event.kind = TS_SAMPLE;
    event.end = (int64_t)end;
    event.name = stack.location.name;
    event.cat = stack.location.module_name;
    event.callers = stack.callers;
    event.extra = layout->sample_type & PERF_HAS_READ ? sample->period : 0;
    ts_perf_add_row(self->rows, &event);
    count_if_unnamed(self, &stack.location);
    if (stack.is_deferred)
        ts_perf_warn(reading, PERF_DEFERRED, place, 1);
    if (layout->sample_type & PERF_HAS_BRANCH_STACK)
        ts_perf_warn(reading, PERF_BRANCHES, place, 1);
    return TSEEK_OK;
}

static tseek_status add_instant(worker *self, uint32_t name, unsigned mode,
                                const perf_sample *sample, uint64_t place) {
    ts_event event;
    perf_location location;
    TS_TRY(enter_thread(self, sample, place, &event));
    TS_TRY(ts_perf_locate_ip(&self->stacks, mode, sample->ip, &location));
    event.name = name;
    event.cat = location.module_name;
    event.extra = location.name;
    ts_perf_add_row(self->rows, &event);
    return TSEEK_OK;
}

static tseek_status add_step(worker *self, perf_step step) {
    return ts_sorter_add(self->stacks.recording->steps, self->number, &step,
                         self->stacks.reading->error);
}

static tseek_status read_group(worker *self, unsigned mode, perf_sample *sample, uint64_t place) {
    const perf_events *events = &self->stacks.recording->events;
    ts_reading *reading = self->stacks.reading;
    uint32_t attr = perf_attr_of(place);
    perf_step step = {
        perf_thread(sample->pid, sample->tid), {sample->time, place}, PERF_STEP_COUNTS, 0};
    tseek_status status;
    sample->period = 0;
    for (perf_rise rise; (status = ts_perf_next_rise(events, &self->counts, attr, sample, &rise,
                                                     reading->error)) == TSEEK_OK;) {
        step.moment.place = place - attr + rise.attr;
        step.count = rise.period;
        if (rise.attr == TS_NONE)
            ts_perf_warn(reading, PERF_UNKNOWN_ID, place, 1);
        else if (step.count != rise.period)
            ts_perf_warn(reading, PERF_BAD_COUNT, place, 1);
        else if (rise.attr == events->shown)
            sample->period += rise.period;
        else
            TS_TRY(add_step(self, step));
    }
    TS_TRY(status);
    return sample->period ? add_sample(self, &events->list.items[attr].layout, mode, sample, place)
                          : TSEEK_OK;
}

static tseek_status read_lost(worker *self, ts_cursor body, const perf_sample *trailer,
                              uint64_t place) {
    ts_take(&body, 8); /* an id */
    uint64_t count = ts_take_le(&body, 8);
    ts_perf_warn(self->stacks.reading, body.overrun ? PERF_SHORT_RECORD : PERF_LOST_RECORDS, place,
                 body.overrun ? 1 : TS_MIN(count, UINT32_MAX));
    if (body.overrun || !trailer)
        return TSEEK_OK;
    ts_event event;
    TS_TRY(enter_thread(self, trailer, place, &event));
    TS_TRY(ts_name(self->stacks.reading, ts_text_of("[lost]"), &event.name));
    ts_perf_add_row(self->rows, &event);
    return TSEEK_OK;
}

static tseek_status read_step(worker *self, perf_record *record, const perf_sample *trailer,
                              uint64_t place) {
    perf_step step = {
        perf_thread(trailer->pid, trailer->tid), {trailer->time, place}, PERF_STEP_ARRIVES, 0};
    if (record->type == PERF_FORK || record->type == PERF_EXIT) {
        /* Each id is followed by the parent's. */
        int32_t pid = (int32_t)ts_take_le(&record->body, 8);
        step.thread = perf_thread(pid, (int32_t)ts_take_le(&record->body, 8));
        step.kind = record->type == PERF_FORK ? PERF_STEP_STARTS : PERF_STEP_EXITS;
    } else {
        self->last_time = TS_MAX(self->last_time, trailer->time);
        if (record->misc & PERF_MISC_LEAVING)
            step.kind =
                record->misc & PERF_MISC_PREEMPTED ? PERF_STEP_IS_PREEMPTED : PERF_STEP_BLOCKS;
    }
    return perf_tid_of(step.thread) > 0 ? add_step(self, step) : TSEEK_OK;
}

static tseek_status read_record(worker *self, perf_record *record, uint64_t place) {
    const perf_events *events = &self->stacks.recording->events;
    uint32_t type = record->type, attr;
    bool is_switch = type == PERF_SWITCH || type == PERF_SWITCH_CPU_WIDE;
    if (type != PERF_SAMPLE && !is_switch && type != PERF_LOST && type != PERF_FORK &&
        type != PERF_EXIT)
        return TSEEK_OK;
    perf_sample fields;
    perf_warning fault = perf_identify(events, record, &attr, &fields);
    if (fault != PERF_NO_WARNING) {
        /* The first pass has reported a damaged fork. */
        ts_perf_warn(self->stacks.reading, fault, place, type != PERF_FORK);
        return TSEEK_OK;
    }
    const perf_event *event = &events->list.items[attr];
    bool is_placed =
        perf_has_time_and_thread(&event->layout) && (type == PERF_SAMPLE || event->has_trailers);
    place |= attr;
    if (type == PERF_LOST)
        return read_lost(self, record->body, is_placed ? &fields : NULL, place);
    if (!is_placed) {
        ts_perf_warn(self->stacks.reading, PERF_UNPLACED, place, type == PERF_SAMPLE || is_switch);
        return TSEEK_OK;
    }
    if (type != PERF_SAMPLE)
        return read_step(self, record, &fields, place);
    unsigned mode = record->misc & PERF_MODE_MASK;
    self->last_time = TS_MAX(self->last_time, fields.time);
    if (event->layout.sample_type & PERF_HAS_READ)
        return read_group(self, mode, &fields, place);
    return attr == events->shown ? add_sample(self, &event->layout, mode, &fields, place)
                                 : add_instant(self, event->name_id, mode, &fields, place);
}

static tseek_status read_piece(second_pass *pass, worker *self, size_t position) {
    const perf_recording *recording = pass->recording;
    ts_reading *reading = self->stacks.reading;
    perf_piece piece = recording->pieces.items[pass->first_piece + position];
    ts_cursor bytes;
    perf_record record;
    TS_TRY(ts_view(reading, 0, piece.file, piece.offset, piece.size, &bytes));
    /* Neighbours in the round would share a cache line. */
    perf_rows rows = {.bytes = pass->rows[position].bytes};
    rows.bytes.size = 0;
    self->rows = &rows;
    tseek_status status = TSEEK_OK;
    for (size_t at = 0; status == TSEEK_OK && perf_take_record(&bytes, &record); at = bytes.pos)
        status = read_record(self, &record, perf_place(piece.file, piece.offset + at, 0));
    self->rows = NULL;
    pass->rows[position] = rows;
    TS_TRY(status);
    if (ts_cursor_left(&bytes) || rows.count > PERF_PIECE_ROWS)
        return ts_fail_index(reading->error);
    TS_TRY(ts_buffer_status(&rows.bytes, reading->error));
    uint64_t whole = recording->bytes_walked;
    uint64_t done = atomic_fetch_add(&pass->bytes_done, piece.size) + piece.size;
    ts_uint128 share = (ts_uint128)(whole - whole / 4) * done / recording->bytes_in_pieces;
    return ts_scan_progress(recording->scan, reading, whole / 4 + (uint64_t)share);
}

static tseek_status read_pieces(void *shared, unsigned number) {
    second_pass *pass = shared;
    worker *self = &pass->workers[number];
    tseek_status status = TSEEK_OK;
    for (size_t position; status == TSEEK_OK && (position = pass->next++) < pass->piece_count;)
        status = read_piece(pass, self, position);
    if (status < 0)
        pass->next = pass->piece_count;
    return status;
}

static tseek_status run_rounds(second_pass *pass, unsigned workers, uint64_t *last_time) {
    perf_recording *recording = pass->recording;
    perf_modules *modules = &recording->modules;
    for (unsigned i = 0; i < workers; i++)
        if (!(pass->workers[i].unnamed = calloc(modules->list.count + 1, sizeof(uint64_t))))
            return ts_fail_memory(recording->reading->error);
    for (; pass->first_piece < recording->pieces.count; pass->first_piece += pass->piece_count) {
        pass->piece_count = TS_MIN(PIECES_PER_ROUND, recording->pieces.count - pass->first_piece);
        pass->next = 0;
        TS_TRY(ts_scan_in_parallel(recording->scan, workers, read_pieces, pass));
        for (size_t i = 0; i < pass->piece_count; i++)
            TS_TRY(ts_perf_declare_rows(recording->scan, &pass->rows[i],
                                        recording->pieces.items[pass->first_piece + i].size));
    }
    for (const worker *each = pass->workers; each < pass->workers + workers; each++) {
        *last_time = TS_MAX(*last_time, each->last_time);
        for (size_t i = 0; i < modules->list.count; i++)
            modules->list.items[i].unnamed_samples += each->unnamed[i];
        for (size_t i = 0; i < each->threads.count; i++)
            TS_TRY(ts_perf_describe_track(recording, each->threads.items[i].key,
                                          each->threads.items[i].track));
    }
    return TSEEK_OK;
}

static unsigned count_workers(const perf_recording *recording) {
    for (size_t i = 0; i < recording->events.list.count; i++)
        if (recording->events.list.items[i].layout.sample_type & PERF_HAS_READ)
            return 1; /* a rise depends on the record before it */
    return ts_scan_workers(recording->scan);
}

tseek_status ts_perf_read_samples(perf_recording *recording, perf_rate rate, bool unwinds,
                                  uint64_t *last_time) {
    unsigned workers = count_workers(recording);
    second_pass *pass = calloc(1, sizeof *pass);
    worker *all = aligned_alloc(_Alignof(worker), workers * sizeof *all);
    if (!pass || !all) {
        free(pass);
        free(all);
        return ts_fail_memory(recording->reading->error);
    }
    pass->recording = recording;
    pass->workers = all;
    for (unsigned i = 0; i < workers; i++)
        all[i] = (worker){.stacks = {.recording = recording,
                                     .reading = ts_scan_reading(recording->scan, i),
                                     .unwinds = unwinds},
                          .number = i,
                          .rate = rate};
    *last_time = 0;
    tseek_status status = run_rounds(pass, workers, last_time);
    for (worker *each = all; each < all + workers; each++) {
        ts_perf_close_stacks(&each->stacks);
        TS_TABLE_RELEASE(&each->threads);
        TS_TABLE_RELEASE(&each->counts);
        free(each->unnamed);
    }
    for (size_t i = 0; i < PIECES_PER_ROUND; i++)
        ts_buffer_release(&pass->rows[i].bytes);
    free(all);
    free(pass);
    return status;
}
