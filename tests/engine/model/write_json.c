/* Spans with categories, some unfinished or async, in shuffled records that the engine packs. */
#include "tests/engine/model/model.h"

#include <inttypes.h>

enum { FIRST_TID = 8 };

/* Work runs a little after its launch. A correlation may have several launches, or none. */
static void tie_to_gpu(model_event *call, const model_shape *shape, size_t number, int64_t start) {
    uint32_t period = (uint32_t)((call->start - start) / shape->tick / 16);
    if (call->kind != TS_SPAN || number % 5 > 1)
        return;
    call->cat = number % 15 ? call->cat : "cuda_runtime";
    call->correlation = 1 + (is_launch(call) ? period + 2 : period);
}

/* No rule says which of two launches that start together is the last, so one becomes work. */
static void break_ties_of_launches(model_trace *trace) {
    uint32_t *launches = last_launches(trace);
    model_event *events = trace->events.items;
    for (size_t i = 0; i < trace->events.count; i++) {
        uint32_t last = launches[events[i].correlation];
        if (is_launch(&events[i]) && i != last && events[i].start == events[last].start)
            events[i].cat = "gpu";
    }
    free(launches);
}

static void add_thread(model_trace *trace, const model_shape *shape, uint32_t tid, int64_t start,
                       uint64_t *random) {
    static const char *const cats[] = {NULL, "cpu", "cpu", "gpu", "cpu,gpu"};
    uint32_t track = add_track(trace, tid % 2 ? "render" : "worker", "1/%u", tid);
    model_events calls = random_calls(shape, track, start, random);
    for (model_event *call = calls.items; call < calls.items + calls.count; call++) {
        call->cat = cats[random_below(random, TS_COUNT_OF(cats))];
        call->unfinished = call->kind == TS_SPAN && one_in(random, 2 * shape->events);
        tie_to_gpu(call, shape, (size_t)(call - calls.items), start);
        if (call->unfinished)
            call->end = call->start;
        MUST_PUSH(&trace->events, *call);
    }
    free(calls.items);
}

/* Their keys come before those of threads. */
static void add_process_tracks(model_trace *trace, const model_shape *shape, int64_t start,
                               uint64_t *random) {
    uint32_t async = add_track(trace, "async/net", "1//async/net");
    uint32_t counters = add_track(trace, "counters", "1//counters");
    trace->tracks.items[async].async = true;
    for (uint32_t i = 0; i <= shape->events / 10; i++) {
        int64_t from = start + (int64_t)random_below(random, 2 * shape->events) * shape->tick;
        int64_t to = from + (int64_t)(1 + random_skewed(random, 300)) * shape->tick;
        model_event request = make_event(TS_SPAN, async, from, to, random_name(shape, random));
        model_event reading = make_event(TS_COUNTER, counters, to, to, COUNTER_NAME);
        request.cat = "net";
        reading.value = (int64_t)random_below(random, 2000) - 1000;
        MUST_PUSH(&trace->events, request);
        MUST_PUSH(&trace->events, reading);
    }
}

static void put_time(ts_buffer *file, const char *key, int64_t ns) {
    ts_put_format(file, ",\"%s\":%" PRId64 "e-3", key, ns);
}

static void begin_record(ts_buffer *file, char phase, int64_t time, const model_event *event) {
    ts_put_format(file, "{\"ph\":\"%c\",\"pid\":1,\"tid\":%u,\"name\":\"%s\"", phase,
                  FIRST_TID + event->track - 2, phase == 'C' ? "heap" : name_text(event->name));
    put_time(file, "ts", time);
    if (event->cat)
        ts_put_format(file, ",\"cat\":\"%s\"", event->cat);
}

static void put_event(ts_buffer *file, const model_event *event, bool async) {
    if (async) {
        begin_record(file, 'b', event->start, event);
        ts_put_format(file, ",\"id\":%" PRIu64 "},", event->place);
        begin_record(file, 'e', event->end, event);
        ts_put_format(file, ",\"id\":%" PRIu64, event->place);
    } else if (event->kind == TS_COUNTER) {
        begin_record(file, 'C', event->start, event);
        ts_put_format(file, ",\"args\":{\"size\":%" PRId64 "}", event->value);
    } else {
        begin_record(file, event->kind == TS_SPAN ? 'X' : 'i', event->start, event);
        if (event->kind == TS_SPAN && !event->unfinished)
            put_time(file, "dur", event->end - event->start);
        if (event->correlation)
            ts_put_format(file, ",\"args\":{\"correlation\":%u}", event->correlation);
    }
    ts_put_string(file, "},\n");
}

static tseek_text shuffle_and_write(model_trace *trace, uint64_t *random) {
    ts_buffer file = {0};
    ts_put_format(&file, "{\"baseTimeNanoseconds\":%" PRId64 ",\"traceEvents\":[", trace->origin);
    model_event *events = trace->events.items;
    for (size_t i = 0; i < trace->events.count; i++) {
        size_t other = i + random_below(random, trace->events.count - i);
        model_event event = events[other];
        events[other] = events[i];
        event.place = i;
        events[i] = event;
        put_event(&file, &event, trace->tracks.items[event.track].async);
    }
    for (size_t track = 2; track < trace->tracks.count; track++)
        ts_put_format(&file,
                      "{\"ph\":\"M\",\"pid\":1,\"tid\":%zu,\"name\":\"thread_name\","
                      "\"args\":{\"name\":\"%s\"}},",
                      FIRST_TID + track - 2, trace->tracks.items[track].label);
    ts_put_string(&file, "{}]}");
    return keep(file);
}

static int compare_for_nesting(const void *a, const void *b) {
    const model_event *x = a, *y = b;
    ORDER_BY(x->track, y->track);
    ORDER_BY(x->start, y->start);
    ORDER_BY(y->end, x->end);
    ORDER_BY(x->place, y->place);
    return 0;
}

/* A child may end one unit after its parent, if more than that lies inside. */
static bool holds(const model_event *span, const model_event *event) {
    bool in_whole_us =
        !(span->start % 1000 || span->end % 1000 || event->start % 1000 || event->end % 1000);
    int64_t overrun = event->end - span->end, inside = span->end - event->start;
    return span->track == event->track && inside > TS_MAX(overrun, 0) &&
           (overrun <= 1 || (in_whole_us && overrun == 1000));
}

static void nest(model_trace *trace) {
    model_event *events = trace->events.items;
    int64_t trace_end = INT64_MIN;
    for (size_t i = 0; i < trace->events.count; i++)
        trace_end = TS_MAX(trace_end, events[i].end);
    for (size_t i = 0; i < trace->events.count; i++)
        events[i].end = events[i].unfinished ? trace_end : events[i].end;
    qsort(events, trace->events.count, sizeof *events, compare_for_nesting);
    for (uint32_t i = 0, top = TS_NONE; i < trace->events.count; i++) {
        model_event *event = &events[i];
        while (top != TS_NONE && !holds(&events[top], event))
            top = events[top].parent;
        event->parent = top;
        event->depth = top == TS_NONE ? 0 : events[top].depth + 1;
        if (event->kind == TS_SPAN && !trace->tracks.items[event->track].async)
            top = i;
    }
}

void write_json(model_trace *trace, const model_shape *shape, const char *name, uint64_t *random) {
    trace->origin = (int64_t)random_below(random, 100) * shape->tick;
    int64_t start = -(int64_t)random_below(random, 100) * shape->tick;
    add_process_tracks(trace, shape, start, random);
    for (uint32_t thread = 0; thread < shape->tracks; thread++)
        add_thread(trace, shape, FIRST_TID + thread, start, random);
    for (uint32_t track = 0; track < trace->tracks.count; track++)
        set_process(trace, track, 1);
    break_ties_of_launches(trace);
    trace->path = scratch_file(name, shuffle_and_write(trace, random));
    nest(trace);
}
