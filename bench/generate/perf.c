/* perf.data as `perf record -a -g --switch-events` writes it on four processors: their buffers in
 * turns, with a round's end after each turn. All code is the kernel's, so that one list names it.
 */
#include "bench/generate/generate.h"

#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>

enum { CPUS = 4, TURN = 2000, PERIOD = 250000, FUNCTION_BYTES = 256, PID = 4200, DEEPEST = 24 };
enum { USUAL_PATHS = 5000, FINISHED_ROUND = 68, FILE_HEADER_WORDS = 13 };

static const uint64_t text_start = 0xffffffff81000000;

typedef struct {
    const generate_request *request;
    FILE *file;
    uint64_t random, now[CPUS];
    uint32_t threads, running[CPUS];
    bool are_stacks_distinct;
} recorder;

static uint32_t count_functions(const generate_request *request) {
    return request->names ? request->names : 2000;
}

static uint64_t thread_word(uint32_t thread) {
    return (uint64_t)(PID + thread) << 32 | PID;
}

static void put_record(FILE *file, uint32_t type, uint16_t misc, const uint64_t *words,
                       size_t count) {
    struct perf_event_header header = {type, misc, (uint16_t)(sizeof header + 8 * count)};
    fwrite(&header, sizeof header, 1, file);
    fwrite(words, 8, count, file);
}

/* The last three words of each are its trailer: a thread, a time and a processor. */
static void announce(const recorder *state) {
    uint64_t length = (uint64_t)count_functions(state->request) * FUNCTION_BYTES;
    uint64_t mapping[4 + 3 + 3] = {UINT32_MAX, text_start, length, text_start};
    memcpy(&mapping[4], "[kernel.kallsyms]_text", sizeof "[kernel.kallsyms]_text");
    put_record(state->file, PERF_RECORD_MMAP, PERF_RECORD_MISC_KERNEL, mapping, 10);
    for (uint32_t thread = 0; thread < state->threads; thread++) {
        uint64_t naming[1 + 2 + 3] = {thread_word(thread)};
        snprintf((char *)&naming[1], 16, "worker %" PRIu32, thread % 1000000);
        put_record(state->file, PERF_RECORD_COMM, 0, naming, 6);
    }
}

static void put_sample(recorder *state, uint32_t cpu) {
    uint64_t path = state->are_stacks_distinct ? random_next(&state->random)
                                               : random_skewed(&state->random, USUAL_PATHS);
    uint64_t depth = 8 + path % (DEEPEST - 7), caller = 0;
    uint64_t words[7 + DEEPEST] = {0,
                                   thread_word(state->running[cpu]),
                                   state->now[cpu],
                                   cpu,
                                   PERIOD,
                                   1 + depth,
                                   PERF_CONTEXT_KERNEL};
    /* A function has few callees, so paths share their outer frames. */
    for (uint64_t frame = 0; frame < depth; frame++) {
        caller += 1 + random_skewed(&path, (uint32_t)(1 + frame));
        uint64_t seed = caller;
        caller = random_below(&seed, count_functions(state->request));
        words[0] = words[6 + depth - frame] = text_start + caller * FUNCTION_BYTES + 16;
    }
    put_record(state->file, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_KERNEL, words, 7 + depth);
}

static void put_switch(recorder *state, uint32_t cpu, uint16_t misc) {
    uint64_t trailer[] = {thread_word(state->running[cpu]), state->now[cpu]++, cpu};
    put_record(state->file, PERF_RECORD_SWITCH, misc, trailer, 3);
}

static void take_turn(recorder *state, uint32_t cpu, uint64_t samples) {
    for (; samples; samples--) {
        state->now[cpu] += PERIOD + random_below(&state->random, 1000);
        if (!random_below(&state->random, 50)) {
            put_switch(state, cpu, PERF_RECORD_MISC_SWITCH_OUT);
            /* Threads keep to their processors, so none runs twice at once. */
            uint32_t own = (state->threads - cpu + CPUS - 1) / CPUS;
            state->running[cpu] = cpu + CPUS * (uint32_t)random_below(&state->random, own);
            put_switch(state, cpu, 0);
        }
        put_sample(state, cpu);
    }
}

static void put_header(FILE *file, uint64_t file_size) {
    struct perf_event_attr attr = {.type = PERF_TYPE_SOFTWARE,
                                   .size = PERF_ATTR_SIZE_VER5,
                                   .config = PERF_COUNT_SW_CPU_CLOCK,
                                   .sample_period = PERIOD,
                                   .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID |
                                                  PERF_SAMPLE_TIME | PERF_SAMPLE_CPU |
                                                  PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN,
                                   .sample_id_all = 1,
                                   .context_switch = 1};
    const uint64_t no_ids[2] = {0}, size = 8 * (uint64_t)FILE_HEADER_WORDS;
    const uint64_t stride = attr.size + sizeof no_ids, data = size + stride;
    uint64_t header[FILE_HEADER_WORDS] = {0, size, stride, size, stride, data, file_size - data};
    memcpy(header, "PERFILE2", sizeof *header);
    fwrite(header, sizeof header, 1, file);
    fwrite(&attr, attr.size, 1, file);
    fwrite(no_ids, sizeof no_ids, 1, file);
}

static bool record(const generate_request *request, bool are_stacks_distinct) {
    recorder state = {.request = request,
                      .file = fopen(request->path, "wb"),
                      .random = request->seed,
                      .threads = request->tracks > CPUS ? request->tracks : 4 * CPUS,
                      .are_stacks_distinct = are_stacks_distinct};
    if (!state.file)
        return false;
    put_header(state.file, 0);
    announce(&state);
    for (uint32_t cpu = 0; cpu < CPUS; cpu++) {
        state.now[cpu] = 5000000000;
        state.running[cpu] = cpu;
    }
    for (uint64_t left = (request->events + CPUS - 1) / CPUS, turn; left; left -= turn) {
        turn = left < TURN ? left : TURN;
        for (uint32_t cpu = 0; cpu < CPUS; cpu++)
            take_turn(&state, cpu, turn);
        put_record(state.file, FINISHED_ROUND, 0, state.now, 0);
    }
    uint64_t size = (uint64_t)ftello(state.file);
    bool has_rewound = fseeko(state.file, 0, SEEK_SET) == 0;
    put_header(state.file, size);
    return close_written(state.file) && has_rewound;
}

bool generate_perf(const generate_request *request) {
    return record(request, false);
}

bool generate_perf_distinct(const generate_request *request) {
    return record(request, true);
}

bool generate_perf_kallsyms(const generate_request *request) {
    FILE *file = fopen(request->path, "w");
    if (!file)
        return false;
    fprintf(file, "%" PRIx64 " T _text\n", text_start);
    for (uint64_t i = 0; i <= count_functions(request); i++)
        fprintf(file, "%" PRIx64 " T function_%" PRIu64 "\n", text_start + i * FUNCTION_BYTES, i);
    return close_written(file);
}
