/* Overviews agree with the events that they stand for. */
#include "tests/engine/overview/oracle.h"

#include "bench/generate/generate.h"
#include "engine/overview/sketch.h"
#include "tests/formats/symbian_pi/files.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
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
    int64_t total = length_of(path);
    for (int64_t length = total / 2; length; length /= 3) {
        int64_t from = (int64_t)random_below(&random, (uint64_t)(total - length / 2)) - length / 4;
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

Test(overview, agrees_with_packed_blocks) {
    check_zooms(generate_viztracer, (generate_request){.seed = 7, .events = 100000});
}

static const char *json_file(ts_buffer records) {
    records.data[0] = '[';
    ts_put_byte(&records, ']');
    return scratch_file("trace.json", keep(records));
}

static void put_span(ts_buffer *records, const char *name, uint64_t start, uint64_t dur) {
    ts_put_format(records, ",{\"ph\":\"X\",\"name\":\"%s\",\"ts\":%" PRIu64 ",\"dur\":%" PRIu64 "}",
                  name, start, dur);
}

static const char *marks_of(const char *path, uint64_t pixels, const char *columns) {
    return list_file(
               path,
               (listing_request){.columns = columns, .question = TSEEK_OVERVIEW, .pixels = pixels})
        .rows;
}

Test(overview, a_crowd_takes_the_name_with_most_of_its_time) {
    ts_buffer records = {0};
    for (uint64_t start = 0; start < 200; start += 10) {
        put_span(&records, "rare", start, 1);
        put_span(&records, "slow", start + 1, 7);
        put_span(&records, "quick", start + 8, 1);
    }
    put_span(&records, "alone", 5000, 0);
    put_span(&records, "long", 7000, 3000);
    cr_expect_str_eq(marks_of(json_file(records), 10, "start dur name"),
                     "0 199000 slow\n5000000 0 alone\n7000000 3000000 long\n");
}

/* Names get ids as they are met, which threads do in any order. Here they are first met, in one
 * order or the other, in a crowd that its first event names. Then many instants coincide. */
static const char *marks_after_meeting_names(bool backwards) {
    enum { NAMES = 300, LEAD = 600, INSTANTS = 270000 };
    ts_buffer records = {0};
    char name[8];
    put_span(&records, "first", 0, LEAD);
    for (unsigned i = 0; i < NAMES; i++) {
        snprintf(name, sizeof name, "n%u", backwards ? NAMES - 1 - i : i);
        put_span(&records, name, LEAD + i, 0);
    }
    uint64_t random = 11;
    for (uint64_t i = 0; i < INSTANTS; i++) {
        ts_put_format(&records, ",{\"ph\":\"i\",\"name\":\"n%u\",\"ts\":1000000}",
                      (unsigned)random_below(&random, 100));
    }
    listing_request request = {.columns = "kind start dur name",
                               .question = TSEEK_OVERVIEW,
                               .threads = backwards ? 4 : 1,
                               .pixels = 1000}; /* so many that no sketches are made */
    listing got = list_file(json_file(records), request);
    cr_assert_gt(got.count, 1, "%s", got.messages);
    return got.rows;
}

Test(overview, marks_that_coincide_vote_in_an_order_that_ids_do_not_change) {
    cr_expect_str_eq(marks_after_meeting_names(false), marks_after_meeting_names(true));
}

Test(overview, the_weight_of_a_sketch_does_not_depend_on_ids) {
    ts_buffer bytes[2] = {0};
    size_t weights[2];
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t id = 1 + 70000 * i;
        const ts_mark marks[] = {{.lane = ts_lane(id, TS_SPAN, 0), .end = 9, .name = id},
                                 {.lane = ts_lane(id, TS_COUNTER, id), .name = id}};
        weights[i] = ts_sketch_encode(marks, TS_COUNT_OF(marks), 0, &bytes[i]);
    }
    cr_expect_lt(keep(bytes[0]).size, keep(bytes[1]).size);
    cr_expect_eq(weights[0], weights[1]);
}

Test(overview, keeps_a_rare_depth_a_pause_and_a_spike_among_many_events) {
    ts_buffer records = {0};
    for (uint64_t i = 0; i < 80000; i++) {
        if (i / 1000 != 41)
            put_span(&records, "step", 10 * i, 9);
        if (i % 8 == 0)
            ts_put_format(&records,
                          ",{\"ph\":\"C\",\"name\":\"load\",\"ts\":%" PRIu64
                          ",\"args\":{\"v\":%s}}",
                          10 * i, i == 5000 ? "-1e300" : "0.5");
    }
    put_span(&records, "needle", 123451, 1);
    const char *path = json_file(records);
    tseek_trace *trace = opened(&path, 1, 0);
    check_overview(trace, (tseek_query){.pixels = 90});
    cr_expect_eq(draw_overview(trace, (tseek_query){.pixels = 90}).blocks_decoded, 0);
    cr_expect(strstr(marks_of(path, 90, "depth start dur name"), "\n1 123451000 1000 needle\n"));
    tseek_close(trace);
}

Test(overview, overlapping_spans_are_bounded_too) {
    ts_buffer records = {0};
    uint64_t random = 8;
    for (unsigned id = 0; id < 5000; id++) {
        uint64_t time = random_below(&random, 100000);
        for (const char *phase = "be"; *phase; phase++, time += random_skewed(&random, 50000))
            ts_put_format(
                &records,
                ",{\"ph\":\"%c\",\"cat\":\"net\",\"id\":%u,\"name\":\"get%u\",\"ts\":%" PRIu64 "}",
                *phase, id, id % 7, time);
    }
    const char *path = json_file(records);
    tseek_trace *trace = opened(&path, 1, 0);
    check_overview(trace, (tseek_query){.pixels = 50});
    check_overview(
        trace,
        (tseek_query){.pixels = 50, .from = {70000000, TSEEK_FROM_START}, .length = 1000000});
    tseek_query dealt = {.pixels = 50, .flags = TSEEK_QUERY_LANES};
    cr_expect_eq(check_overview(trace, dealt).lanes, TS_MOST_LANES);
    tseek_close(trace);
}

Test(overview, spans_that_overlap_get_lanes_from_blocks_and_from_sketches) {
    ts_buffer records = {0};
    for (uint64_t i = 0; i < 80000; i++)
        put_span(&records, "step", 10 * i, 9);
    for (unsigned id = 0; id < 3; id++)
        ts_put_format(&records,
                      ",{\"ph\":\"b\",\"cat\":\"net\",\"id\":%u,\"name\":\"get\",\"ts\":5000}"
                      ",{\"ph\":\"e\",\"cat\":\"net\",\"id\":%u,\"name\":\"get\",\"ts\":%u}",
                      id, id, 300000 + 100000 * id);
    const char *path = json_file(records);
    tseek_trace *trace = opened(&path, 1, 0);
    tseek_query query = {.pixels = 40, .flags = TSEEK_QUERY_LANES};
    cr_expect_eq(check_overview(trace, query).lanes, 3);
    query.from = (tseek_time){350000000, TSEEK_FROM_START};
    query.length = 1000000;
    cr_expect_eq(check_overview(trace, query).lanes, 2);
    query.grep = (tseek_strings)ONE("step");
    cr_expect_eq(check_overview(trace, query).lanes, 1);
    tseek_close(trace);
}

Test(overview, billions_of_like_samples_are_one_mark) {
    ts_buffer file = {0};
    ts_put_string(&file, GFC_HEADER);
    put_gfc_delta(&file, 16, 32, 1, 1);
    for (int i = 0; i < 50000; i++)
        put_gfc_repeat(&file, 60000);
    cr_expect_str_eq(marks_of(scratch_file("idle.dat", keep(file)), 1000, "depth start dur"),
                     "0 1000000 3000000001000000\n");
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

/* ---- The pyramid ---- */

static const tseek_query whole = {.pixels = 30};

static const char *large_trace(void) {
    return generated(generate_easy, (generate_request){.seed = 9, .events = 300000, .tracks = 2});
}

static const char *pyramid_of(const char *trace) {
    ts_buffer path = {0};
    ts_put_format(&path, "%s.tseek-overview", trace);
    return keep(path).bytes;
}

static overview_facts draw_afresh(const char *path, uint32_t flags, tseek_query query) {
    tseek_trace *trace = opened(&path, 1, flags);
    overview_facts facts = draw_overview(trace, query);
    tseek_close(trace);
    return facts;
}

Test(overview, a_pyramid_is_built_once_for_each_index_and_only_when_it_pays) {
    const char *path = large_trace();
    uint64_t blocks = draw_afresh(path, 0, (tseek_query){.pixels = 1000}).blocks_decoded;
    cr_expect_eq(draw_afresh(path, TSEEK_OPEN_NO_BUILD, whole).blocks_decoded, blocks);
    cr_expect_neq(access(pyramid_of(path), F_OK), 0);

    overview_facts first = draw_afresh(path, 0, whole), again = draw_afresh(path, 0, whole);
    overview_facts alone =
        draw_afresh(path, TSEEK_OPEN_REBUILD, (tseek_query){.pixels = whole.pixels, .threads = 1});
    cr_expect(first.blocks_decoded == blocks && !again.blocks_decoded &&
              alone.blocks_decoded == blocks);
    cr_expect(again.checksum == first.checksum && alone.checksum == first.checksum);
}

Test(overview, a_rough_picture_is_true_and_builds_nothing) {
    const char *path = large_trace();
    tseek_trace *trace = opened(&path, 1, 0);
    tseek_query rough = {.pixels = whole.pixels, .flags = TSEEK_QUERY_ROUGH};
    overview_facts first = check_overview(trace, rough);
    cr_expect(first.has_note && first.marks && first.blocks_decoded <= 64);
    cr_expect_neq(access(pyramid_of(path), F_OK), 0);

    uint64_t exact = draw_overview(trace, whole).checksum;
    overview_facts later = draw_overview(trace, rough);
    cr_expect(later.checksum == exact && !later.has_note);
    tseek_close(trace);
}

Test(overview, sketches_serve_tracks_kinds_and_levels_within_the_least_memory) {
    const char *path = generated(generate_easy_mixed,
                                 (generate_request){.seed = 10, .events = 250000, .tracks = 2});
    tseek_options options = {.size = sizeof options, .memory = 1};
    tseek_trace *trace;
    cr_assert_eq(tseek_open(&path, 1, &options, &trace, NULL), TSEEK_OK);
    uint64_t blocks = draw_overview(trace, whole).blocks_decoded;
    tseek_query queries[] = {{.tracks = ONE("Main")},
                             {.kinds = ONE("counter")},
                             {.kinds = ONE("span"), .levels = 3},
                             {.rename = ONE("^[A-Za-z]+::=>any::")}};
    for (size_t i = 0; i < TS_COUNT_OF(queries); i++) {
        queries[i].pixels = whole.pixels;
        cr_expect_lt(check_overview(trace, queries[i]).blocks_decoded, blocks / 4, "query %zu", i);
    }
    tseek_close(trace);
}

Test(overview, a_damaged_pyramid_is_built_again_and_one_that_cannot_be_is_done_without) {
    const char *path = large_trace(), *pyramid = pyramid_of(path);
    uint64_t checksum = draw_afresh(path, 0, whole).checksum;
    cr_assert_eq(truncate(pyramid, 5000), 0);
    cr_expect_eq(draw_afresh(path, 0, whole).checksum, checksum);
    cr_expect_eq(draw_afresh(path, 0, whole).blocks_decoded, 0);

    cr_assert(unlink(pyramid) == 0 && mkdir(pyramid, 0700) == 0);
    tseek_trace *trace = opened(&path, 1, 0);
    cr_expect(check_overview(trace, whole).has_note);
    tseek_close(trace);
}

static bool after_a_while(void *polls) {
    return ++*(atomic_int *)polls > 100;
}

Test(overview, a_cancelled_question_leaves_no_pyramid) {
    const char *path = large_trace();
    tseek_trace *trace = opened(&path, 1, 0);
    atomic_int polls = 0;
    tseek_query query = {
        .size = sizeof query, .pixels = 30, .cancelled = after_a_while, .context = &polls};
    tseek_result *result;
    size_t rows;
    cr_assert_eq(tseek_ask(trace, TSEEK_OVERVIEW, &query, &result, NULL), TSEEK_OK);
    cr_expect_eq(tseek_next(result, &rows, NULL), TSEEK_E_CANCELLED);
    cr_expect_neq(access(pyramid_of(path), F_OK), 0);
    tseek_result_close(result);
    tseek_close(trace);
}
