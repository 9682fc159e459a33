/* Chrome trace JSON as PyTorch's Kineto and VizTracer lay it out. */
#include "bench/generate/generate.h"

#include <inttypes.h>
#include <stdio.h>

/* Nanoseconds, printed as microseconds. */
#define TIME "%" PRIu64 ".%03u"
#define MICROSECONDS(ns) (ns) / 1000, (unsigned)((ns) % 1000)

enum { PID = 4037, FIRST_STREAM = 7, MOST_TRACKS = 64 };
static const uint64_t first_time = 4458676388068751;

static uint32_t tracks_or(const generate_request *request, uint32_t usual) {
    uint32_t tracks = request->tracks ? request->tracks : usual;
    return tracks < MOST_TRACKS ? tracks : MOST_TRACKS;
}

/* ---- Kineto ---- */

/* An operator calls an inner one, which launches a kernel. */
enum { EVENTS_PER_CALL = 4, CALLS_PER_STEP = 500 };

typedef struct {
    uint64_t start, end;
} interval;

/* Each sweep of the file replays the same run. */
typedef struct {
    FILE *file;
    const generate_request *request;
    uint64_t random, stream_free[MOST_TRACKS];
    uint64_t id; /* of the latest call, from 1; also its correlation */
    uint32_t name, stream;
    interval outer, inner, launch, kernel;
} kineto_run;

static kineto_run begin_run(FILE *file, const generate_request *request) {
    return (kineto_run){
        .file = file, .request = request, .random = request->seed, .outer.end = first_time};
}

static bool next_call(kineto_run *run) {
    if (run->id * EVENTS_PER_CALL >= run->request->events)
        return false;
    uint64_t *random = &run->random;
    run->id++;
    run->name = random_skewed(random, run->request->names ? run->request->names : 200);
    run->stream = random_skewed(random, tracks_or(run->request, 2));
    run->outer.start = run->outer.end + 1000 + random_below(random, 20000);
    run->inner.start = run->outer.start + 500 + random_below(random, 3000);
    run->launch.start = run->inner.start + 500 + random_below(random, 9000);
    run->launch.end = run->launch.start + 3000 + random_below(random, 6000);
    run->inner.end = run->launch.end + 200 + random_below(random, 2000);
    run->outer.end = run->inner.end + 200 + random_below(random, 2000);
    uint64_t *free_at = &run->stream_free[run->stream];
    uint64_t ready = run->launch.end + 2000 + random_below(random, 3000);
    run->kernel.start = *free_at > ready ? *free_at : ready;
    *free_at = run->kernel.end = run->kernel.start + 1000 + random_skewed(random, 140000);
    return true;
}

/* Leaves the record open in its args. The name ends with `number` unless that is negative. */
static void open_span(const kineto_run *run, const char *cat, const char *name, int64_t number,
                      bool on_gpu, interval time) {
    fprintf(run->file, "\n  {\n    \"ph\": \"X\", \"cat\": \"%s\", \"name\": \"%s", cat, name);
    if (number >= 0)
        fprintf(run->file, "%" PRId64, number);
    fprintf(run->file,
            "\", \"pid\": %d, \"tid\": %u,\n    \"ts\": " TIME ", \"dur\": " TIME
            ",\n    \"args\": {\n      \"External id\": %" PRIu64,
            on_gpu ? 0 : PID, on_gpu ? FIRST_STREAM + run->stream : PID, MICROSECONDS(time.start),
            MICROSECONDS(time.end - time.start), run->id);
}

static void close_span(const kineto_run *run) {
    fputs("\n    }\n  },", run->file);
}

static void write_operators(kineto_run run) {
    while (next_call(&run)) {
        for (int inner = 0; inner < 2; inner++) {
            open_span(&run, "cpu_op", inner ? "aten::_native_op_" : "aten::op_", run.name, false,
                      inner ? run.inner : run.outer);
            fprintf(run.file,
                    ",\"Record function id\": 0, \"Input type\": [\"float\", \"Scalar\"], "
                    "\"Input Dims\": [[%u, 768], []], \"Ev Idx\": %" PRIu64,
                    32 * (1 + run.name % 8), 2 * run.id + inner);
            close_span(&run);
        }
    }
}

static void write_flow(const kineto_run *run, bool finishes) {
    uint64_t time = finishes ? run->kernel.start : run->launch.start;
    fprintf(run->file,
            "\n  {\n    \"ph\": \"%c\", \"id\": %" PRIu64
            ", \"pid\": %d, \"tid\": %u, \"ts\": " TIME
            ",\n    \"cat\": \"ac2g\", \"name\": \"ac2g\"%s\n  },",
            finishes ? 'f' : 's', run->id, finishes ? 0 : PID,
            finishes ? FIRST_STREAM + run->stream : PID, MICROSECONDS(time),
            finishes ? ", \"bp\": \"e\"" : "");
}

static void write_gpu_work(kineto_run run) {
    while (next_call(&run)) {
        open_span(&run, "kernel",
                  "void at::native::vectorized_elementwise_kernel<4, at::detail::Array<char*, 3> "
                  ">(int, at::detail::Array<char*, 3>)::variant_",
                  run.name, true, run.kernel);
        fprintf(run.file,
                ",\n      \"queued\": 0, \"device\": 0, \"context\": 1,\n      \"stream\": %u, "
                "\"correlation\": %" PRIu64
                ",\n      \"registers per thread\": %u,\n      \"shared memory\": 0,\n      "
                "\"blocks per SM\": 0.592593,\n      \"grid\": [%u, 1, 1],\n      "
                "\"block\": [128, 1, 1]",
                FIRST_STREAM + run.stream, run.id, 16 + run.name % 48, 1 + run.name);
        close_span(&run);
        write_flow(&run, true);
        open_span(&run, "cuda_runtime", "cudaLaunchKernel", -1, false, run.launch);
        fprintf(run.file, ",\n      \"cbid\": 211, \"correlation\": %" PRIu64, run.id);
        close_span(&run);
        write_flow(&run, false);
    }
}

/* Gives the end of the run. */
static uint64_t write_steps(kineto_run run) {
    uint64_t end = first_time;
    for (int64_t step = 0; next_call(&run); step++) {
        uint64_t start = run.outer.start - 500;
        do {
            end = run.kernel.end > end ? run.kernel.end : end;
        } while (run.id % CALLS_PER_STEP && next_call(&run));
        open_span(&run, "user_annotation", "ProfilerStep#", step, false,
                  (interval){start, run.outer.end + 400});
        close_span(&run);
    }
    return end + 5000;
}

static void open_metadata(FILE *file, const char *name, int pid, unsigned tid) {
    fprintf(file,
            "\n  {\n    \"name\": \"%s\", \"ph\": \"M\", \"ts\": " TIME
            ", \"pid\": %d, \"tid\": %u,\n    \"args\": {",
            name, MICROSECONDS(first_time), pid, tid);
}

static void write_metadata(FILE *file, uint32_t streams) {
    for (int gpu = 0; gpu < 2; gpu++) {
        open_metadata(file, "process_name", gpu ? 0 : PID, 0);
        fputs("\"name\": \"python\"}\n  },", file);
        open_metadata(file, "process_labels", gpu ? 0 : PID, 0);
        fprintf(file, "\"labels\": \"%s\"}\n  },", gpu ? "GPU 0" : "CPU");
    }
    open_metadata(file, "thread_name", PID, PID);
    fprintf(file, "\"name\": \"thread %d (python)\"}\n  },", PID);
    for (unsigned stream = FIRST_STREAM; stream < FIRST_STREAM + streams; stream++) {
        open_metadata(file, "thread_name", 0, stream);
        fprintf(file, "\"name\": \"stream %u\"}\n  },", stream);
    }
}

bool generate_kineto(const generate_request *request) {
    FILE *file = fopen(request->path, "wb");
    if (!file)
        return false;
    fputs("{\n  \"schemaVersion\": 1,\n  \"deviceProperties\": [\n    {\"id\": 0, \"name\": "
          "\"Generated GPU\", \"numSms\": 108}\n  ],\n  \"distributedInfo\": {\"backend\": "
          "\"nccl\", \"rank\": 0, \"world_size\": 1},\n  \"traceEvents\": [",
          file);
    write_operators(begin_run(file, request));
    write_gpu_work(begin_run(file, request));
    uint64_t end = write_steps(begin_run(file, request));
    write_metadata(file, tracks_or(request, 2));
    fprintf(file,
            "\n  {\n    \"ph\": \"X\", \"cat\": \"Trace\", \"ts\": " TIME ", \"dur\": " TIME
            ",\n    \"pid\": \"Spans\", \"tid\": \"PyTorch Profiler\", \"name\": \"PyTorch "
            "Profiler (0)\"\n  }\n  ],\n  \"displayTimeUnit\": \"ms\",\n  "
            "\"baseTimeNanoseconds\": 1711964646000000000\n}\n",
            MICROSECONDS(first_time), MICROSECONDS(end - first_time));
    return close_written(file);
}

/* ---- VizTracer ---- */

enum { MOST_DEPTH = 24, CALLS_PER_TURN = 2000 };

typedef struct {
    FILE *file;
    uint64_t random, now, written;
    uint32_t names;
    bool distinct;
    struct {
        unsigned depth;
        uint64_t starts[MOST_DEPTH];
    } threads[MOST_TRACKS];
} python_run;

/* A call is written when it returns. */
static void leave_call(python_run *run, uint32_t thread) {
    uint64_t start = run->threads[thread].starts[--run->threads[thread].depth];
    uint32_t name = run->distinct ? (uint32_t)(run->written % run->names)
                                  : random_skewed(&run->random, run->names);
    run->now += 50 + random_skewed(&run->random, 2000);
    run->written++;
    fprintf(run->file,
            ",{\"pid\":%d,\"tid\":%u,\"ts\":" TIME ",\"ph\":\"X\",\"cat\":\"fee\",\"dur\":" TIME
            ",\"name\":\"call_%u (app/m%u.py:%u)\"}",
            PID, PID + thread, MICROSECONDS(start), MICROSECONDS(run->now - start), name, name % 37,
            1 + name % 900);
}

static bool write_calls(const generate_request *request, uint32_t usual_names, bool distinct) {
    python_run run = {.file = fopen(request->path, "wb"),
                      .random = request->seed,
                      .now = first_time / 1000,
                      .names = request->names ? request->names : usual_names,
                      .distinct = distinct};
    if (!run.file)
        return false;
    uint32_t threads = tracks_or(request, 4);
    fputs("{\"traceEvents\":[", run.file);
    for (uint32_t thread = 0; thread < threads; thread++)
        fprintf(run.file,
                "%s{\"ph\":\"M\",\"pid\":%d,\"tid\":%u,\"name\":\"thread_name\",\"args\":{"
                "\"name\":\"Thread-%u\"}}",
                thread ? "," : "", PID, PID + thread, thread);
    for (uint64_t calls = 0; calls < request->events;) {
        uint32_t thread = (uint32_t)(calls / CALLS_PER_TURN % threads);
        unsigned *depth = &run.threads[thread].depth;
        if (*depth > 1 && random_below(&run.random, MOST_DEPTH) < *depth) {
            leave_call(&run, thread);
        } else {
            run.now += 50 + random_skewed(&run.random, 1000);
            run.threads[thread].starts[(*depth)++] = run.now;
            calls++;
        }
    }
    for (uint32_t thread = 0; thread < threads; thread++)
        while (run.threads[thread].depth)
            leave_call(&run, thread);
    fputs("],\"viztracer_metadata\":{\"version\":\"0.17.0\",\"overflow\":false},\"file_info\":{"
          "\"files\":{\"app/m0.py\":[\"def call_0():\\n    return {\\\"ph\\\": 0}\\n\",2]}}}",
          run.file);
    return close_written(run.file);
}

bool generate_viztracer(const generate_request *request) {
    return write_calls(request, 1000, false);
}

bool generate_distinct_names(const generate_request *request) {
    return write_calls(request, UINT32_MAX, true);
}

/* A program that starts a thread for each task, of which only a few record anything. */
bool generate_thread_names(const generate_request *request) {
    FILE *file = fopen(request->path, "wb");
    if (!file)
        return false;
    uint64_t busy = request->tracks ? request->tracks : 100;
    fputs("[", file);
    for (uint64_t tid = 0; tid < request->events; tid++) {
        fprintf(file,
                "%s\n{\"ph\":\"M\",\"pid\":%d,\"tid\":%" PRIu64 ",\"name\":\"thread_name\","
                "\"args\":{\"name\":\"Task %" PRIu64 "\"}}",
                tid ? "," : "", PID, tid, tid);
        if (tid % (request->events / busy + 1) == 0)
            fprintf(file,
                    ",\n{\"ph\":\"X\",\"pid\":%d,\"tid\":%" PRIu64
                    ",\"name\":\"run\",\"ts\":%" PRIu64 ",\"dur\":1}",
                    PID, tid, tid);
    }
    fputs("\n]\n", file);
    return close_written(file);
}
