/* Spans, events, values, switches and bookmarks, in blocks that stay in place. */
#include "tests/engine/model/model.h"

#include "tests/support/prof_writer.h"

enum { I64 = 8, FIRST_THREAD_ID = 8, TYPES = 2 };

typedef struct {
    uint64_t frequency, first_tick, ticks_per_step;
} tick_clock;

/* The first few keep the model's times. The others round, and the last makes many times equal. */
enum { EXACT_CLOCKS = 2 };
static const tick_clock clocks[] = {{0, 0, 1},
                                    {2000000000, 0, 2},
                                    {24000000, 0, 1},
                                    {3999968000, 5172080032436044, 3},
                                    {1000000000, 1798195309452255792, 100}};

typedef struct {
    model_trace *trace;
    const model_shape *shape;
    uint64_t *random;
    prof_writer file;
    const tick_clock *clock;
    uint64_t odds_of_variety; /* that a record is a value or has its own name; 0: never */
    int64_t begin;            /* of the capture, in ns */
    uint64_t section; /* of the file; a thread's switches are one, and its records the next */
    uint32_t value_descriptor;
    TS_ARRAY(uint32_t) orphans; /* of the thread being written */
} capture;

static uint64_t ticks(const capture *out, int64_t time) {
    return out->clock->first_tick + (uint64_t)time * out->clock->ticks_per_step;
}

static int64_t nanoseconds(const capture *out, int64_t time) {
    uint64_t frequency = out->clock->frequency, count = ticks(out, time);
    return frequency ? (int64_t)((double)count * (1e9 / (double)frequency)) : (int64_t)count;
}

static model_event converted(const capture *out, model_event event) {
    event.start = nanoseconds(out, event.start);
    event.end = nanoseconds(out, event.end);
    return event;
}

static void add_event(capture *out, model_event event) {
    event.start = TS_MAX(event.start, out->begin);
    event.place = out->section << 32 | out->trace->events.count;
    MUST_PUSH(&out->trace->events, event);
}

/* The rule as easy_profiler states it, forwards; the reader works backwards. */
static void adopt_orphans(capture *out) {
    model_event *events = out->trace->events.items;
    uint32_t latest = (uint32_t)out->trace->events.count - 1, *orphans = out->orphans.items;
    size_t *count = &out->orphans.count;
    if (*count && events[latest].start < events[orphans[*count - 1]].end)
        do
            events[orphans[--*count]].parent = latest;
        while (*count && events[orphans[*count - 1]].start >= events[latest].start);
    MUST_PUSH(&out->orphans, latest);
}

static void write_call(capture *out, model_event call) {
    bool varied = one_in(out->random, out->odds_of_variety);
    if (call.kind == TS_SPAN && one_in(out->random, 4 * out->shape->disorder))
        call.end = call.start - out->shape->tick;
    uint32_t type = call.kind == TS_SPAN ? PROF_BLOCK : PROF_EVENT;
    if (varied && call.kind == TS_INSTANT && one_in(out->random, 2)) {
        call.kind = TS_COUNTER;
        call.name = COUNTER_NAME;
        call.value = (int64_t)random_next(out->random);
        call.value_id = random_value_id(out->random);
        prof_value_with_id(&out->file, ticks(out, call.start), out->value_descriptor, I64, false,
                           (tseek_text){(const char *)&call.value, sizeof call.value},
                           call.value_id);
    } else {
        prof_record(&out->file, ticks(out, call.start), ticks(out, call.end),
                    (varied ? COUNTER_NAME : call.name) * TYPES + type,
                    varied ? name_text(call.name) : "");
    }
    call = converted(out, call);
    if (call.end < out->begin)
        return;
    add_event(out, call);
    adopt_orphans(out);
}

static void write_switches(capture *out, const model_events *calls) {
    for (size_t i = 0; i < calls->count / 50; i++) {
        const model_event *call = &calls->items[i * 50];
        prof_switch(&out->file, ticks(out, call->start), ticks(out, call->end),
                    name_text(call->name));
        model_event wait =
            converted(out, make_event(TS_SWITCH, call->track, call->start, call->end, call->name));
        if (wait.end > out->begin)
            add_event(out, wait);
    }
}

static void write_thread(capture *out, uint32_t track, int64_t start) {
    model_events calls = random_calls(out->shape, track, start, out->random);
    prof_thread(&out->file, FIRST_THREAD_ID + track, out->trace->tracks.items[track].label);
    out->section++;
    write_switches(out, &calls);
    out->section++;
    out->orphans.count = 0;
    size_t split = out->shape->disorder && !track ? calls.count / 3 : SIZE_MAX;
    for (size_t i = 0; i < calls.count; i++) {
        if (i == split)
            prof_thread(&out->file, FIRST_THREAD_ID + track, NULL);
        write_call(out, calls.items[i]);
    }
    free(calls.items);
}

static void write_bookmarks(capture *out) {
    uint32_t track = add_track(out->trace, "bookmarks", "bookmarks");
    for (int i = 0; i < 3; i++) {
        int64_t time = out->begin + (int64_t)random_below(out->random, 9) * out->shape->tick;
        uint32_t name = random_name(out->shape, out->random);
        prof_bookmark(&out->file, (uint64_t)time, name_text(name));
        add_event(out, make_event(TS_INSTANT, track, time, time, name));
    }
}

void write_easy(model_trace *trace, const model_shape *shape, const char *name, uint64_t *random) {
    static const char *const labels[] = {"worker", "", "render", "worker", "9"};
    int64_t start = (int64_t)(2 + random_below(random, 50)) * shape->tick;
    capture out = {.trace = trace, .shape = shape, .random = random};
    /* Long ticks are for traces that should meet others in time. */
    out.clock =
        &clocks[random_below(random, shape->tick > 1000 ? EXACT_CLOCKS : TS_COUNT_OF(clocks))];
    out.odds_of_variety = (uint64_t[]){0, 5, 40, 2000}[random_below(random, 4)];
    int64_t begin = start + (int64_t)random_below(random, 8) * shape->tick;
    out.begin = nanoseconds(&out, begin);
    out.file.version = one_in(random, 3) ? PROF_VERSION(1, 2, 0) : PROF_LATEST;
    out.file.frequency = out.clock->frequency;
    out.file.begin = ticks(&out, begin);
    for (uint32_t i = 0; i < (FIRST_USUAL_NAME + shape->names) * TYPES; i++)
        prof_descriptor(&out.file, i % TYPES, name_text(i / TYPES));
    out.value_descriptor = prof_descriptor(&out.file, PROF_VALUE, name_text(COUNTER_NAME));

    for (uint32_t track = 0; track <= shape->tracks; track++) {
        add_track(trace, labels[track % TS_COUNT_OF(labels)], "%u", FIRST_THREAD_ID + track);
        set_process(trace, track, PROF_PID);
    }
    prof_thread(&out.file, FIRST_THREAD_ID + shape->tracks,
                trace->tracks.items[shape->tracks].label);
    for (uint32_t track = shape->tracks; track--;)
        write_thread(&out, track, start);
    if (out.file.version == PROF_LATEST)
        write_bookmarks(&out);

    for (size_t i = trace->events.count; i--;) {
        model_event *event = &trace->events.items[i];
        event->end = TS_MAX(event->end, event->start);
        event->depth = event->parent == TS_NONE ? 0 : trace->events.items[event->parent].depth + 1;
    }
    free(out.orphans.items);
    trace->counters_span_tracks = true;
    trace->path = scratch_file(name, prof_finish(&out.file));
}
