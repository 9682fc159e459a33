/* easy_profiler 2.1.0 captures: each thread runs frames of nested calls inside one long block. */
#include "bench/generate/generate.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EVENT, BLOCK, VALUE };
/* Positions in the descriptor table; the ordinary functions follow. */
enum { THREAD_MAIN, FRAME, RARE, RUNTIME_NAMED, QUEUE_DEPTH, LOAD, MARK, FIRST_FUNCTION };
enum { MAX_CALL_DEPTH = 12, RECORDS_PER_SWITCH = 400 };
enum { TICKS_PER_RECORD = 2900 }; /* on average, as measured from the output */

static const uint32_t magic = 0x45617379;
static const uint64_t ticks_per_second = 2994375000, first_tick = 5172080032436044;

typedef struct {
    FILE *file;
    bool mixed;
    uint32_t functions;
    uint64_t random, now, last_tick;
    uint64_t left; /* records that this thread may still start */
    uint64_t records, record_bytes, descriptor_bytes;
} capture;

static void put(capture *out, uint64_t value, size_t width) {
    fwrite_unlocked(&value, width, 1, out->file);
}

static void put_string(capture *out, const char *string) {
    fwrite_unlocked(string, strlen(string) + 1, 1, out->file);
}

static void put_descriptor(capture *out, uint32_t id, int type, const char *name) {
    static const char source[] = "src/game.cpp";
    size_t size = 16 + strlen(name) + 1 + sizeof source;
    put(out, size, 2);
    put(out, id, 4);
    put(out, 10 + 7 * (uint64_t)id, 4);
    put(out, 0xff000000 | id * 0x9e3779, 4);
    put(out, (uint64_t)type, 1);
    put(out, 1, 1);
    put(out, strlen(name) + 1, 2);
    put_string(out, name);
    put_string(out, source);
    out->descriptor_bytes += size;
}

static void put_descriptors(capture *out) {
    static const char *const systems[] = {"Physics", "Render", "Audio", "Net", "Script", "Scene"};
    static const char *const verbs[] = {"update", "cull", "submit", "sort",
                                        "decode", "mix",  "step"};
    put_descriptor(out, THREAD_MAIN, BLOCK, "ThreadMain");
    put_descriptor(out, FRAME, BLOCK, "Frame");
    put_descriptor(out, RARE, BLOCK, "SaveGame");
    put_descriptor(out, RUNTIME_NAMED, BLOCK, "game.cpp:31");
    put_descriptor(out, QUEUE_DEPTH, VALUE, "queue depth");
    put_descriptor(out, LOAD, VALUE, "load");
    put_descriptor(out, MARK, EVENT, "vsync");
    for (uint32_t i = 0; i < out->functions; i++) {
        char name[48];
        int length = snprintf(name, sizeof name, "%s::%s", systems[i % 6], verbs[i % 7]);
        if (i >= 42)
            snprintf(name + length, sizeof name - (size_t)length, "%u", i / 42 + 1);
        put_descriptor(out, FIRST_FUNCTION + i, BLOCK, name);
    }
}

static void put_times(capture *out, size_t size, uint64_t begin, uint64_t end) {
    put(out, size, 2);
    put(out, begin, 8);
    put(out, end, 8);
    out->records++;
    out->record_bytes += size;
}

static void put_block(capture *out, uint64_t begin, uint32_t descriptor, const char *name) {
    put_times(out, 21 + strlen(name), begin, out->now);
    put(out, descriptor, 4);
    put_string(out, name);
}

static void put_value(capture *out) {
    enum { I32 = 6, F64 = 11 };
    bool real = random_below(&out->random, 2);
    double load = (double)random_below(&out->random, 1000) / 1000;
    uint64_t bits = random_below(&out->random, 64);
    if (real)
        memcpy(&bits, &load, sizeof bits);
    size_t width = real ? 8 : 4;
    put_times(out, 34 + width, out->now, out->now);
    put(out, real ? LOAD : QUEUE_DEPTH, 4);
    put(out, 0, 2);
    put(out, width, 2);
    put(out, real ? F64 : I32, 2);
    put(out, 0, 8);
    put(out, bits, width);
}

static void work(capture *out) {
    out->now += 200 + random_below(&out->random, 2500);
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MAX_CALL_DEPTH deep */
static void call(capture *out, unsigned depth) {
    out->left--;
    work(out);
    uint64_t begin = out->now, sort = out->mixed ? random_below(&out->random, 100) : 100;
    if (sort < 5) {
        put_value(out);
        return;
    }
    if (sort < 6) {
        put_block(out, begin, MARK, "");
        return;
    }
    bool leaf = depth >= MAX_CALL_DEPTH || random_below(&out->random, 12) < 3 + depth;
    for (uint64_t calls = leaf ? 0 : 1 + random_below(&out->random, 4); calls && out->left; calls--)
        call(out, depth + 1);
    work(out);
    if (sort < 16) {
        char name[32];
        snprintf(name, sizeof name, "load asset %u", random_skewed(&out->random, 1000));
        put_block(out, begin, RUNTIME_NAMED, name);
    } else {
        put_block(out, begin, FIRST_FUNCTION + random_skewed(&out->random, out->functions), "");
    }
}

static void put_switches(capture *out, uint64_t count) {
    static const char process[] = "kworker/0:1";
    const uint64_t period = (uint64_t)RECORDS_PER_SWITCH * TICKS_PER_RECORD;
    put(out, count, 4);
    for (uint64_t i = 0; i < count; i++) {
        uint64_t begin = first_tick + i * period + random_below(&out->random, period / 2);
        put_times(out, 24 + sizeof process, begin, begin + 1 + random_below(&out->random, 30000));
        put(out, 77, 8);
        put_string(out, process);
    }
}

static void put_thread(capture *out, uint32_t position, uint64_t records) {
    char name[32] = "Main";
    if (position)
        snprintf(name, sizeof name, "Worker %u", position);
    put(out, 4200 + (uint64_t)position, 8);
    put(out, strlen(name) + 1, 2);
    put_string(out, name);
    uint64_t switches = out->mixed ? records / RECORDS_PER_SWITCH : 0;
    put_switches(out, switches);
    put(out, records - switches, 4);

    out->now = first_tick;
    out->left = records - switches - 2;
    uint64_t rare_at = random_below(&out->random, out->left + 1);
    for (bool rare_due = true; out->left || rare_due;) {
        work(out);
        uint64_t begin = out->now;
        if (rare_due && out->left <= rare_at) {
            out->now += 30000;
            put_block(out, begin, RARE, "");
            rare_due = false;
            continue;
        }
        out->left--;
        for (uint64_t calls = 100 + random_below(&out->random, 800); calls && out->left; calls--)
            call(out, 2);
        work(out);
        put_block(out, begin, FRAME, "");
    }
    work(out);
    put_block(out, first_tick, THREAD_MAIN, "");
    out->last_tick = out->now > out->last_tick ? out->now : out->last_tick;
}

static void put_header(capture *out, uint32_t threads) {
    put(out, magic, 4);
    put(out, 0x02010000, 4);
    put(out, 4200, 8);
    put(out, ticks_per_second, 8);
    put(out, first_tick, 8);
    put(out, out->last_tick, 8);
    put(out, out->record_bytes, 8);
    put(out, out->descriptor_bytes, 8);
    put(out, out->records, 4);
    put(out, FIRST_FUNCTION + out->functions, 4);
    put(out, threads, 4);
    put(out, 0, 4);
}

static bool generate(const generate_request *request, bool mixed) {
    uint32_t threads = request->tracks ? request->tracks : 8;
    uint32_t names = request->names ? request->names : 200;
    capture out = {.file = fopen(request->path, "wb"),
                   .mixed = mixed,
                   .functions = names > 3 ? names - 3 : 1,
                   .random = request->seed};
    if (!out.file)
        return false;
    static char buffer[1 << 20];
    setvbuf(out.file, buffer, _IOFBF, sizeof buffer);
    put_header(&out, threads);
    put_descriptors(&out);
    uint64_t each = request->events / threads;
    for (uint32_t i = 0; i < threads; i++)
        put_thread(&out, i, each < 2 ? 2 : each);
    put(&out, magic, 4);
    bool has_rewound = fseek(out.file, 0, SEEK_SET) == 0;
    put_header(&out, threads);
    return close_written(out.file) && has_rewound;
}

bool generate_easy(const generate_request *request) {
    return generate(request, false);
}

bool generate_easy_mixed(const generate_request *request) {
    return generate(request, true);
}
