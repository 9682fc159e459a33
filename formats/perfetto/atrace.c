/* Makes events of atrace lines. They have a pairing of their own, since a thread's atrace spans and
 * its track events know nothing of each other. There an edge's `track` is its thread's tid, or for
 * an async edge its pid. */
#include "formats/perfetto/scan.h"

#include "formats/perfetto/atrace_line.h"

enum { IS_ASYNC = TS_READER_TRAIT };

tseek_status ts_perfetto_add_ftrace_value(perfetto_worker *worker, perfetto_owner owner,
                                          ts_event *value) {
    value->kind = TS_COUNTER;
    value->traits = TS_VALUE_SIGNED;
    value->extra = 1; /* the values of track events count their places in another way */
    perfetto_reach(worker, value->start);
    TS_TRY(ts_perfetto_track(worker, &(perfetto_track){owner, .kind = PERFETTO_COUNTERS},
                             &value->track));
    return perfetto_queue_event(worker, value);
}

static tseek_status add_edge(perfetto_worker *worker, const ts_event *event, ts_edge_role role,
                             ts_edge_group group) {
    perfetto_reach(worker, event->start);
    return ts_pairing_add(worker->shared->atrace, worker->number, event, role, group,
                          worker->reading->error);
}

static tseek_status add_on_thread(perfetto_worker *worker, const atrace_line *line, int32_t tid,
                                  ts_event *event) {
    if (line->pid)
        TS_TRY(
            ts_perfetto_claim_pid(worker, tid, line->pid, event->place, PERFETTO_PID_FROM_ATRACE));
    ts_edge_role role = line->letter == 'B' ? TS_BEGINS : line->letter == 'E' ? TS_ENDS : TS_WHOLE;
    event->kind = role == TS_WHOLE ? TS_INSTANT : TS_SPAN;
    event->track = (uint32_t)tid;
    return add_edge(worker, event, role, (ts_edge_group){.thread = event->track});
}

static tseek_status add_async(perfetto_worker *worker, const atrace_line *line, ts_edge_role role,
                              ts_event *event) {
    ts_buffer *key = &worker->text;
    tseek_text subject = line->track.bytes ? line->track : line->name;
    key->size = 0;
    ts_put_byte(key, role == TS_WHOLE ? 'N' : line->track.bytes ? 'G' : 'S');
    ts_put_le32(key, (uint32_t)line->pid);
    ts_put_le64(key, (uint64_t)line->number);
    ts_put(key, subject.bytes, subject.size);
    TS_TRY(ts_buffer_status(key, worker->reading->error));
    event->kind = role == TS_WHOLE ? TS_INSTANT : TS_SPAN;
    event->track = (uint32_t)line->pid;
    event->traits = IS_ASYNC;
    tseek_text key_text = ts_buffer_text(key);
    return add_edge(worker, event, role, (ts_edge_group){.key = &key_text});
}

tseek_status ts_perfetto_take_print(perfetto_worker *worker, tseek_text text, int32_t tid,
                                    ts_event *event) {
    atrace_line line;
    if (!ts_perfetto_parse_atrace(text, &line))
        return ts_perfetto_leave_out(worker, PERFETTO_LEFT_PRINT, 0);
    event->name = TS_NONE;
    if (line.letter != 'E' && line.letter != 'F' && line.letter != 'H')
        TS_TRY(ts_name(worker->reading, line.name, &event->name));
    if (line.letter == 'C') {
        event->value = (uint64_t)line.number;
        return ts_perfetto_add_ftrace_value(
            worker, (perfetto_owner){.kind = PERFETTO_PROCESS, .pid = line.pid}, event);
    }
    event->cat = worker->shared->atrace_name;
    switch (line.letter) {
    case 'S':
        return add_async(worker, &line, TS_BEGINS_UNLESS_OPEN, event);
    case 'G':
        return add_async(worker, &line, TS_BEGINS, event);
    case 'F':
    case 'H':
        return add_async(worker, &line, TS_ENDS, event);
    case 'N':
        return add_async(worker, &line, TS_WHOLE, event);
    default:
        return add_on_thread(worker, &line, tid, event);
    }
}

/* Events come thread by thread, so the last one's track is kept. */
typedef struct {
    perfetto_worker *worker;
    uint32_t tid, track;
} atrace_placer;

static tseek_status place_event(void *context, const ts_event *paired) {
    atrace_placer *placer = context;
    perfetto_worker *worker = placer->worker;
    uint32_t id;
    if (paired->traits & IS_ASYNC) {
        perfetto_track track = {{.kind = PERFETTO_PROCESS, .pid = (int32_t)paired->track},
                                .kind = PERFETTO_ASYNC,
                                .cat = paired->cat};
        TS_TRY(ts_perfetto_track(worker, &track, &id));
    } else {
        if (placer->track == TS_NONE || placer->tid != paired->track)
            TS_TRY(ts_perfetto_track_of_tid(worker, (int32_t)paired->track, &placer->track));
        placer->tid = paired->track;
        id = placer->track;
    }
    ts_event *event;
    TS_TRY(perfetto_new_event(worker, &event));
    *event = *paired;
    event->track = id;
    event->traits = paired->traits & (uint8_t)~IS_ASYNC;
    event->extra = 0; /* an end has no args */
    return TSEEK_OK;
}

static tseek_status count_reopened(void *context) {
    return ts_perfetto_leave_out(((atrace_placer *)context)->worker, PERFETTO_LEFT_PRINT, 0);
}

tseek_status ts_perfetto_pair_atrace(perfetto_worker *worker, size_t budget) {
    atrace_placer placer = {.worker = worker, .track = TS_NONE};
    ts_pairing_rules rules = {.emit = place_event,
                              .drop_reopened = count_reopened,
                              .context = &placer,
                              .trace_end = worker->shared->trace_end};
    return ts_pairing_finish(worker->shared->atrace, worker->reading, &rules, budget);
}
