/* Plays the scheduler's switches and wakings in order of time. Each CPU gets a span for whatever
 * ran on it, and each thread a `switch` event for each wait. Tid 0 is the idle task, and gets
 * neither. */
#include "formats/perfetto/scan.h"

#include "engine/base/text/bytes.h"
#include "formats/perfetto/args.h"

typedef enum { RUNNABLE, SLEEPING, UNINTERRUPTIBLE, STOPPED, IDLE, WAITS, EXITED = WAITS } wait;

/* A CPU's span or a thread's wait. */
typedef struct {
    bool is_open, has_track;
    uint32_t track, name;
    int64_t start;
    uint64_t extra;
    uint64_t record_place;
    uint64_t ties; /* how many before it on the track began at the same time */
} open_event;

typedef struct {
    open_event span;
    int32_t tid;
    bool has_switched;
} cpu_state;

typedef struct {
    open_event wait;
    uint32_t comm;
    bool has_comm, is_running;
} thread_state;

typedef struct {
    perfetto_worker *worker;
    ts_map cpus, threads;
    uint32_t cat, wait_names[WAITS];
} scheduler;

/* The bits are those of the kernel's task states. */
static wait wait_of_state(uint8_t state) {
    static const struct {
        uint8_t bits;
        wait meaning;
    } states[] = {
        {0x70, EXITED}, {0x01, SLEEPING}, {0x02, UNINTERRUPTIBLE}, {0x0c, STOPPED}, {0x80, IDLE}};
    for (size_t i = 0; i < TS_COUNT_OF(states); i++)
        if (state & states[i].bits)
            return states[i].meaning;
    return RUNNABLE;
}

static void begin(open_event *open, const perfetto_sched_record *record, uint32_t name,
                  uint64_t extra) {
    int64_t time = ts_signed_of_key(record->time);
    open->ties = open->start == time ? open->ties + 1 : 0;
    open->is_open = true;
    open->start = time;
    open->name = name;
    open->extra = extra;
    open->record_place = record->place;
}

/* These events keep their args in `extra`, so their places need only order ties. */
static tseek_status end(const scheduler *state, open_event *open, ts_kind kind, int64_t time,
                        uint8_t traits) {
    if (!open->is_open)
        return TSEEK_OK;
    open->is_open = false;
    ts_event *event;
    TS_TRY(perfetto_new_event(state->worker, &event));
    perfetto_make_event(event, open->start, open->ties, kind);
    event->end = time;
    event->track = open->track;
    event->name = open->name;
    event->cat = state->cat;
    event->extra = open->extra;
    event->traits = traits | (kind == TS_SPAN ? TS_SUMMARY_SPAN : 0);
    return TSEEK_OK;
}

/* Valid until the next call. */
static thread_state *find_thread(scheduler *state, int32_t tid, uint32_t comm) {
    thread_state *thread = ts_map_value_of(&state->threads, (ts_map_key){0, (uint64_t)tid});
    if (comm != state->worker->shared->empty_name) {
        thread->comm = comm;
        thread->has_comm = true;
    }
    return thread;
}

static tseek_status begin_wait(scheduler *state, thread_state *thread, int32_t tid,
                               const perfetto_sched_record *record, wait kind, uint64_t extra) {
    if (!thread->wait.has_track)
        TS_TRY(ts_perfetto_track_of_tid(state->worker, tid, &thread->wait.track));
    thread->wait.has_track = true;
    begin(&thread->wait, record, state->wait_names[kind], extra);
    return TSEEK_OK;
}

static tseek_status begin_on_cpu(scheduler *state, cpu_state *cpu,
                                 const perfetto_sched_record *record) {
    if (!cpu->span.has_track) {
        perfetto_track track = {{.kind = PERFETTO_CPU, .cpu = record->cpu},
                                .kind = PERFETTO_OWN_EVENTS};
        TS_TRY(ts_perfetto_track(state->worker, &track, &cpu->span.track));
    }
    cpu->span.has_track = true;
    begin(&cpu->span, record, record->comm, perfetto_extra_of_run(record->tid, record->priority));
    return TSEEK_OK;
}

static tseek_status take_switch(scheduler *state, cpu_state *cpu,
                                const perfetto_sched_record *record) {
    int64_t time = ts_signed_of_key(record->time);
    int32_t old_tid = record->has_other ? record->other : cpu->tid;
    TS_TRY(end(state, &cpu->span, TS_SPAN, time, 0));
    cpu->tid = record->tid;
    cpu->has_switched = true;
    if (record->tid) {
        TS_TRY(begin_on_cpu(state, cpu, record));
        thread_state *next = find_thread(state, record->tid, record->comm);
        next->is_running = true;
        TS_TRY(end(state, &next->wait, TS_SWITCH, time, 0));
    }
    if (!old_tid)
        return TSEEK_OK;
    thread_state *old = find_thread(state, old_tid, record->other_comm);
    old->is_running = old_tid == record->tid;
    TS_TRY(end(state, &old->wait, TS_SWITCH, time, 0));
    wait kind = wait_of_state(record->other_state);
    return kind == EXITED ? TSEEK_OK : begin_wait(state, old, old_tid, record, kind, 0);
}

static tseek_status take_waking(scheduler *state, const cpu_state *cpu,
                                const perfetto_sched_record *record) {
    thread_state *thread = record->tid ? find_thread(state, record->tid, record->comm) : NULL;
    if (!thread || thread->is_running ||
        (thread->wait.is_open && thread->wait.name == state->wait_names[RUNNABLE]))
        return ts_perfetto_leave_out(state->worker, PERFETTO_LEFT_WAKING, 0);
    TS_TRY(end(state, &thread->wait, TS_SWITCH, ts_signed_of_key(record->time), 0));
    uint32_t waker = (uint32_t)(record->has_other ? record->other : cpu->tid);
    uint64_t extra = record->has_other || cpu->has_switched ? perfetto_extra_of_number(waker) : 0;
    return begin_wait(state, thread, record->tid, record, RUNNABLE, extra);
}

static tseek_status end_unfinished(scheduler *state, open_event *open, ts_kind kind) {
    if (!open->is_open)
        return TSEEK_OK;
    uint64_t offset;
    TS_TRY(ts_offset_of_place(state->worker->reading, open->record_place, &offset));
    ts_warn(state->worker->reading, &ts_warning_unfinished, 0, offset, 1);
    return end(state, open, kind, state->worker->shared->trace_end, TS_UNFINISHED);
}

static tseek_status end_trace(scheduler *state) {
    for (uint32_t i = 0; i < state->cpus.count; i++)
        TS_TRY(end_unfinished(state, &((cpu_state *)ts_map_value(&state->cpus, i))->span, TS_SPAN));
    for (uint32_t i = 0; i < state->threads.count; i++) {
        int64_t tid = (int64_t)ts_map_key_at(&state->threads, i).low;
        thread_state *thread = ts_map_value(&state->threads, i);
        TS_TRY(end_unfinished(state, &thread->wait, TS_SWITCH));
        if (thread->has_comm)
            TS_TRY(ts_perfetto_set_comm(state->worker, tid, thread->comm));
    }
    return TS_MIN(state->cpus.status, state->threads.status);
}

static tseek_status name_waits(scheduler *state) {
    static const char *const names[WAITS] = {[RUNNABLE] = "Runnable",
                                             [SLEEPING] = "Sleeping",
                                             [UNINTERRUPTIBLE] = "Uninterruptible",
                                             [STOPPED] = "Stopped",
                                             [IDLE] = "Idle"};
    for (size_t i = 0; i < WAITS; i++)
        TS_TRY(ts_name(state->worker->reading, ts_text_of(names[i]), &state->wait_names[i]));
    return ts_name(state->worker->reading, ts_text_of("sched"), &state->cat);
}

static tseek_status play(scheduler *state) {
    perfetto_worker *worker = state->worker;
    TS_TRY(name_waits(state));
    const void *next;
    tseek_status status;
    while (!(status =
                 ts_sorter_next(worker->shared->scheduling, &next, NULL, worker->reading->error))) {
        const perfetto_sched_record *record = next;
        cpu_state *cpu = ts_map_value_of(&state->cpus, (ts_map_key){0, (uint64_t)record->cpu});
        TS_TRY(record->is_waking ? take_waking(state, cpu, record)
                                 : take_switch(state, cpu, record));
        TS_TRY(TS_MIN(state->cpus.status, state->threads.status));
    }
    return status < 0 ? status : end_trace(state);
}

tseek_status ts_perfetto_play_scheduling(perfetto_worker *worker, size_t budget) {
    const char *folder = worker->shared->folder;
    tseek_error *error = worker->reading->error;
    scheduler state = {.worker = worker,
                       .cpus = ts_map_make(sizeof(cpu_state), folder, budget / 8, error),
                       .threads = ts_map_make(sizeof(thread_state), folder, budget / 8 * 7, error)};
    tseek_status status = play(&state);
    ts_map_release(&state.cpus);
    ts_map_release(&state.threads);
    return status;
}
