/* Runs of equal samples from two CPUs, whose threads share blocks and whose runs interleave. */
#include "tests/engine/model/model.h"

#include "tests/formats/symbian_pi/files.h"

#include <stdio.h>

enum { FIRST_THREAD_ID = 8, FIRST_ADDRESS = 0x1000, FUNCTION_SIZE = 0x100, INTERVAL = 1000000 };
enum { MOST_THREADS = 64 };

static const char *symbols_option(void) {
    ts_buffer symbols = {0}, option = {0};
    ts_put_string(&symbols, "From    a.dll\n");
    for (uint32_t name = 0; name < MODEL_NAMES; name++)
        ts_put_format(&symbols, "%08x    %04x    %s    a.in(.text)\n",
                      FIRST_ADDRESS + name * FUNCTION_SIZE, FUNCTION_SIZE, name_text(name));
    ts_put_format(&option, "symbols=%s", scratch_file("rom.symbol", keep(symbols)));
    return keep(option).bytes;
}

static void put_thread(ts_buffer *stream, uint32_t track, uint64_t *defined) {
    put_gpp_number(stream, FIRST_THREAD_ID + track);
    if (*defined >> track & 1)
        return;
    put_gpp_number(stream, 1);
    ts_put_string(stream, *defined ? "\1t" : "\3app\1t");
    *defined |= (uint64_t)1 << track;
}

static tseek_text gpp_stream(model_trace *trace, const model_shape *shape, unsigned cpu,
                             uint64_t *random) {
    ts_buffer stream = {0};
    ts_put_format(&stream, GPP_HEADER_CPU("%u"), cpu);
    uint64_t defined = 0;
    uint32_t track = TS_NONE;
    int64_t pc = 0, now = INTERVAL;
    for (uint32_t i = 0; i < shape->tracks * (1 + shape->events / 8); i++) {
        uint32_t name = random_name(shape, random), before = track;
        if (i < shape->tracks || one_in(random, 4))
            track = i < shape->tracks ? i : (uint32_t)random_below(random, shape->tracks);
        int64_t address = FIRST_ADDRESS + name * FUNCTION_SIZE + i % 2 * 2;
        put_gpp_number(&stream, (address - pc) | (track != before));
        pc = address;
        if (track != before)
            put_thread(&stream, track, &defined);
        uint32_t repeats = one_in(random, 2) ? random_skewed(random, 25) : 0;
        if (repeats) {
            put_gpp_number(&stream, 0);
            put_gpp_number(&stream, repeats);
        }
        for (uint32_t copy = 0; copy <= repeats; copy++, now += INTERVAL) {
            model_event sample = make_event(TS_SAMPLE, track, now, now + INTERVAL, name);
            sample.place = cpu;
            MUST_PUSH(&trace->events, sample);
        }
    }
    return keep(stream);
}

void write_symbian(model_trace *trace, const model_shape *shape, const char *name,
                   uint64_t *random) {
    static const char *option;
    trace->reader_option = option = option ? option : symbols_option();
    cr_assert_leq(shape->tracks, MOST_THREADS);
    for (uint32_t id = FIRST_THREAD_ID; id < FIRST_THREAD_ID + shape->tracks; id++) {
        char label[32];
        snprintf(label, sizeof label, "app::t_%u", id);
        set_process(trace, add_track(trace, label, "%u", id), 1);
    }
    tseek_text streams[2];
    for (unsigned cpu = 0; cpu < 2; cpu++)
        streams[cpu] = gpp_stream(trace, shape, cpu, random);
    trace->path = scratch_file(name, container_of(1000, 2, (unsigned[]){1, 21}, streams));
}
