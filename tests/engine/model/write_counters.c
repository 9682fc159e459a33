/* Many series of values, some of which begin late, pause for long or stop early. */
#include "tests/engine/model/model.h"

#include "tests/support/prof_writer.h"

enum { I64 = 8, FIRST_THREAD_ID = 8 };

uint64_t random_value_id(uint64_t *random) {
    static const uint64_t ids[] = {0, 9, 10, 0xb400007a3c01e2f0};
    return ids[random_below(random, TS_COUNT_OF(ids))];
}

static void write_thread(model_trace *trace, const model_shape *shape, prof_writer *file,
                         uint32_t track, uint64_t *random) {
    prof_thread(file, FIRST_THREAD_ID + track, trace->tracks.items[track].label);
    int64_t now = 1 + (int64_t)random_below(random, shape->events) * shape->tick;
    for (uint32_t i = 0; i < shape->events; i++) {
        now += (int64_t)random_below(random, 3) * shape->tick;
        uint32_t name = random_name(shape, random);
        if (name % 3 == 1 && i / (shape->events / 4 + 1) != (name + track) % 4)
            name--;
        model_event value = make_event(TS_COUNTER, track, now, now, name);
        value.value = (int64_t)random_next(random) >> (name % 2 ? 0 : 50);
        value.value_id = name % 4 ? random_value_id(random) : 0;
        value.place = trace->events.count;
        prof_value_with_id(file, (uint64_t)now, name, I64, false,
                           (tseek_text){(const char *)&value.value, sizeof value.value},
                           value.value_id);
        MUST_PUSH(&trace->events, value);
    }
}

void write_counters(model_trace *trace, const model_shape *shape, const char *name,
                    uint64_t *random) {
    prof_writer file = {.version = PROF_LATEST};
    for (uint32_t i = 0; i < FIRST_USUAL_NAME + shape->names; i++)
        prof_descriptor(&file, PROF_VALUE, name_text(i));
    for (uint32_t track = 0; track < shape->tracks; track++) {
        add_track(trace, "worker", "%u", FIRST_THREAD_ID + track);
        set_process(trace, track, PROF_PID);
        write_thread(trace, shape, &file, track, random);
    }
    trace->counters_span_tracks = true;
    trace->path = scratch_file(name, prof_finish(&file));
}
