#include "tests/engine/overview_oracle.h"

#include "bench/generate/generate.h"

#include <stdio.h>
#include <unistd.h>

#define ONE(...)                                                                                   \
    { (const char *[]){__VA_ARGS__}, 1 }

static const char *generated(generator *generate, generate_request request) {
    char name[32];
    snprintf(name, sizeof name, "trace%u", (unsigned)request.seed);
    request.path = scratch_file(name, BYTES(""));
    cr_assert(unlink(request.path) == 0 && generate(&request));
    return request.path;
}

static tseek_trace *opened(const char *const *paths, size_t count, uint32_t flags) {
    tseek_options options = {.size = sizeof options, .flags = flags, .threads = 3};
    tseek_trace *trace;
    cr_assert_eq(tseek_open(paths, count, &options, &trace, NULL), TSEEK_OK);
    return trace;
}

static int64_t length_of(const char *path) {
    char *end;
    const char *row =
        list_file(path, (listing_request){.columns = "start end", .question = TSEEK_INFO}).rows;
    int64_t start = strtoll(row, &end, 10);
    return strtoll(end, NULL, 10) - start;
}

/* The whole trace, and then ever narrower windows, down to a few nanoseconds. */
static void check_zooms(generator *generate, generate_request request) {
    const char *path = generated(generate, request);
    tseek_trace *trace = opened(&path, 1, 0);
    cr_expect_gt(check_overview(trace, (tseek_query){.pixels = 40}).merged, 0);
    uint64_t random = request.seed;
    int64_t whole = length_of(path);
    for (int64_t length = whole / 2; length; length /= 3) {
        int64_t from = (int64_t)random_below(&random, (uint64_t)(whole - length / 2)) - length / 4;
        check_overview(trace, (tseek_query){.from = {from, TSEEK_FROM_START},
                                            .length = length,
                                            .pixels = 1 + random_skewed(&random, 2000),
                                            .levels = random_below(&random, 2) * 4});
    }
    tseek_close(trace);
}

Test(overview, agrees_with_spans_instants_counters_and_switches) {
    check_zooms(generate_easy_mixed, (generate_request){.seed = 1, .events = 150000, .tracks = 2});
}

Test(overview, agrees_with_deep_stacks) {
    check_zooms(generate_hpctoolkit, (generate_request){.seed = 2, .events = 30000, .tracks = 2});
}

Test(overview, agrees_with_repeated_samples_of_interleaved_threads) {
    check_zooms(generate_symbian, (generate_request){.seed = 3, .events = 100000});
}

Test(overview, agrees_with_interleaved_counters) {
    check_zooms(generate_prox, (generate_request){.seed = 4, .events = 300000, .tracks = 1});
}

Test(overview, takes_every_filter_and_several_traces) {
    const char *paths[] = {
        generated(generate_easy_mixed, (generate_request){.seed = 5, .events = 20000}),
        generated(generate_easy_mixed, (generate_request){.seed = 6, .events = 30000}),
    };
    tseek_trace *trace = opened(paths, 2, TSEEK_OPEN_ALIGN_START);
    tseek_query queries[] = {
        {.tracks = ONE("Worker [12]")},
        {.names = ONE("SaveGame")},
        {.grep = ONE("^Audio")},
        {.exclude = ONE("::")},
        {.under = ONE("Net::sort")},
        {.kinds = ONE("counter")},
        {.min_dur = 20000},
        {.levels = 3},
        {.flags = TSEEK_QUERY_ABSOLUTE},
        {.during = "Frame", .nth = 2},
    };
    for (size_t i = 0; i < TS_COUNT_OF(queries); i++) {
        queries[i].pixels = 200;
        cr_expect_gt(check_overview(trace, queries[i]).marks, 0, "query %zu", i);
    }
    tseek_result *result;
    cr_expect_eq(tseek_ask(trace, TSEEK_OVERVIEW, NULL, &result, NULL), TSEEK_E_USAGE);
    tseek_close(trace);
}
