/* Seeded writers of realistic traces. The same request always gives the same bytes. */
#ifndef GENERATE_H
#define GENERATE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    const char *path; /* a file, or a folder for formats that have several files */
    uint64_t seed;
    uint64_t events; /* about this many */
    uint32_t tracks; /* 0: the shape's usual number */
    uint32_t names;  /* likewise */
} generate_request;

/* False, with errno set, if the trace could not be written. */
typedef bool generator(const generate_request *request);

/* The shapes that traceseek-generate offers, each made by generate_NAME(). */
#define GENERATE_SHAPES(X)                                                                         \
    X(easy, "easy_profiler: threads of nested calls")                                              \
    X(easy_mixed, "the same with runtime names, values and context switches")                      \
    X(hpctoolkit, "HPCToolkit: a version 4 database of an MPI run with a late rank")               \
    X(hpctoolkit_raw, "the same run as a folder of .hpctrace files")                               \
    X(kineto, "Chrome JSON from PyTorch: operators, launches, kernels on --tracks streams, flows") \
    X(viztracer, "Chrome JSON from VizTracer: one line of short records, ordered by end")          \
    X(distinct_names, "the same, with a new name for every call")                                  \
    X(perf, "perf.data: samples with call chains, and context switches")                           \
    X(perf_distinct, "the same, with a new call chain for every sample")                           \
    X(perf_kallsyms, "the symbols for either, given the same --names")                             \
    X(thread_names, "Chrome JSON that is nearly all metadata: a name for each of many threads")    \
    X(threads, "Chrome JSON with args: threads that ran together, written one after the other")    \
    X(shuffled, "Chrome JSON with args, in no order")                                              \
    X(lost_ends, "Chrome JSON in which one frame in ten lacks the end of its inner span")          \
    X(templates, "Chrome JSON of C++ instantiations: names of 52 KB, 40 deep")                     \
    X(recursion, "Chrome JSON of three functions that call each other, 1,000 deep")                \
    X(ranks, "a folder of Chrome JSON files of 200 events, each with threads of its own")          \
    X(perfetto_chrome, "Perfetto from Chrome: track events with args, flows and thread time")      \
    X(perfetto_android, "Perfetto from Android: the scheduler, atrace and CPU frequency")          \
    X(symbian, "Symbian PI: a container with GFC samples and GPP threads")                         \
    X(symbian_gfc, "Symbian PI: packed GFC alone")                                                 \
    X(symbian_symbols, "the .symbol file for either, given the same --names")                      \
    X(prox, "PROX: counters in the L4 layout")                                                     \
    /* end of the table */

#define GENERATE_DECLARE(name, description) generator generate_##name;
GENERATE_SHAPES(GENERATE_DECLARE)

/* False if any write to the file failed. */
static inline bool close_written(FILE *file) {
    bool written = !ferror(file);
    return fclose(file) == 0 && written;
}

/* SplitMix64; any number is a good first state. */
static inline uint64_t random_next(uint64_t *state) {
    uint64_t mixed = *state += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
}

static inline uint64_t random_below(uint64_t *state, uint64_t bound) {
    return bound ? random_next(state) % bound : 0;
}

/* Below `bound`, with small numbers far more likely, as a program's hot functions are. */
static inline uint32_t random_skewed(uint64_t *state, uint32_t bound) {
    double uniform = (double)(random_next(state) >> 11) * 0x1p-53;
    return (uint32_t)(uniform * uniform * uniform * bound);
}

#endif
