/* Invents the events of a model trace. */
#include "tests/engine/model/model.h"

#include <stdio.h>

enum { MOST_OPEN_CALLS = 12 };

const char *name_text(uint32_t name) {
    static const char *const chosen[] = {[RARE_NAME] = "rare",
                                         [COUNTER_NAME] = "heap size",
                                         "solve",
                                         "draw",
                                         "Solve",
                                         "draw frame",
                                         "io,wait",
                                         "na\xc3\xafve",
                                         "main"};
    static char numbered[MODEL_NAMES][8];
    if (name < TS_COUNT_OF(chosen))
        return chosen[name];
    if (!*numbered[name])
        snprintf(numbered[name], sizeof *numbered, "f%u", name % MODEL_NAMES);
    return numbered[name];
}

const char *kind_text(ts_kind kind) {
    static const char *const texts[] = {"span", "instant", "sample", "counter", "switch"};
    return texts[kind];
}

static void put_callers(ts_buffer *json, const model_trace *trace, uint32_t frame) {
    if (frame == TS_NONE)
        return;
    put_callers(json, trace, trace->frames.items[frame].parent);
    ts_put_format(json, "\"%s\",", name_text(trace->frames.items[frame].name));
}

void put_stack(ts_buffer *json, const model_trace *trace, const model_event *sample) {
    ts_put_byte(json, '[');
    put_callers(json, trace, sample->callers);
    ts_put_format(json, "\"%s\"]", name_text(sample->name));
}

void *must_allocate(size_t size) {
    void *bytes = calloc(size + 1, 1);
    if (!bytes)
        abort();
    return bytes;
}

uint32_t random_name(const model_shape *shape, uint64_t *random) {
    if (one_in(random, (uint64_t)shape->tracks * shape->events / 6))
        return RARE_NAME;
    return FIRST_USUAL_NAME + random_skewed(random, shape->names);
}

model_event make_event(ts_kind kind, uint32_t track, int64_t start, int64_t end, uint32_t name) {
    return (model_event){.start = start,
                         .end = end,
                         .track = track,
                         .name = name,
                         .parent = TS_NONE,
                         .callers = TS_NONE,
                         .kind = kind};
}

uint32_t add_track(model_trace *trace, const char *label, const char *key_format, ...) {
    model_track track = {0};
    va_list arguments;
    va_start(arguments, key_format);
    vsnprintf(track.key, sizeof track.key, key_format, arguments);
    va_end(arguments);
    snprintf(track.label, sizeof track.label, "%s", label);
    MUST_PUSH(&trace->tracks, track);
    return (uint32_t)trace->tracks.count - 1;
}

void set_process(model_trace *trace, uint32_t track, uint32_t process) {
    model_track *member = &trace->tracks.items[track];
    snprintf(member->process, sizeof member->process, "%u", process);
}

uint32_t *last_launches(const model_trace *trace) {
    const model_event *events = trace->events.items;
    size_t count = 1;
    for (size_t i = 0; i < trace->events.count; i++)
        count = TS_MAX(count, events[i].correlation + (size_t)1);
    uint32_t *launches = must_allocate(count * sizeof *launches);
    memset(launches, 0xff, count * sizeof *launches);
    for (uint32_t i = 0; i < trace->events.count; i++) {
        uint32_t *last = &launches[events[i].correlation];
        if (is_launch(&events[i]) && (*last == TS_NONE || events[i].start > events[*last].start))
            *last = i;
    }
    return launches;
}

static void displace(model_event *call, const model_shape *shape, int64_t start, uint64_t *random) {
    call->start = start + (int64_t)random_below(random, 2 * shape->events) * shape->tick;
    call->end = call->start;
    if (call->kind == TS_SPAN)
        call->end += (int64_t)random_skewed(random, shape->events) * shape->tick;
}

model_events random_calls(const model_shape *shape, uint32_t track, int64_t start,
                          uint64_t *random) {
    model_events calls = {0};
    int64_t open[MOST_OPEN_CALLS], now = start + (int64_t)random_below(random, 9) * shape->tick;
    const uint64_t odds_of_ending[] = {0, 2 * shape->events, shape->events / 20 + 2};
    for (size_t depth = 0; depth || calls.count < shape->events;) {
        now += (int64_t)random_below(random, 3) * shape->tick;
        model_event call = make_event(TS_INSTANT, track, now, now, random_name(shape, random));
        if (calls.count >= shape->events || depth == MOST_OPEN_CALLS ||
            one_in(random, depth < TS_COUNT_OF(odds_of_ending) ? odds_of_ending[depth] : 2)) {
            call.kind = TS_SPAN;
            call.start = depth ? open[--depth] : now;
        } else if (!one_in(random, 5)) {
            open[depth++] = now;
            continue;
        }
        if (one_in(random, shape->disorder))
            displace(&call, shape, start, random);
        MUST_PUSH(&calls, call);
    }
    return calls;
}

model_trace model_make(const model_shape *shape, uint64_t *random) {
    static unsigned made;
    char name[32];
    snprintf(name, sizeof name, "trace-%u", made++);
    model_trace trace = {.start = INT64_MAX, .end = INT64_MIN};
    shape->write(&trace, shape, name, random);
    for (size_t i = 0; i < trace.events.count; i++) {
        trace.start = TS_MIN(trace.start, trace.events.items[i].start);
        trace.end = TS_MAX(trace.end, trace.events.items[i].end);
    }
    return trace;
}

void model_release(model_trace *trace) {
    free(trace->tracks.items);
    free(trace->frames.items);
    free(trace->events.items);
}
