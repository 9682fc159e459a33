/* What the brute-force model leaves out: doubles, values that are no numbers, and pictures. */
#include "engine/counters/exact_sum.h"
#include "tests/engine/overview/oracle.h"
#include "tests/support/prof_writer.h"

#include "bench/generate/generate.h"

enum { F64 = 11 };

typedef struct {
    uint64_t time, value_id;
    double value;
} reading;

/* One thread with one name. */
static tseek_text capture_of(const reading *readings, size_t count) {
    prof_writer file = {.version = PROF_LATEST};
    uint32_t name = prof_descriptor(&file, PROF_VALUE, "level");
    prof_thread(&file, 1, "main");
    for (const reading *each = readings; each < readings + count; each++)
        prof_value_with_id(&file, each->time, name, F64, false,
                           (tseek_text){(const char *)&each->value, sizeof each->value},
                           each->value_id);
    return prof_finish(&file);
}

#define CAPTURE(...)                                                                               \
    capture_of((const reading[]){__VA_ARGS__},                                                     \
               sizeof((const reading[]){__VA_ARGS__}) / sizeof(reading))
#define AT(ns)                                                                                     \
    { ns, TSEEK_ON_CLOCK }

Test(counters, a_huge_value_leaves_nothing_behind_in_a_sum) {
    tseek_text file = CAPTURE({10, 1, 0.25}, {10, 2, 1e300}, {20, 2, INFINITY}, {30, 2, 0.5});
    listing found =
        LIST(file, "count last min", .question = TSEEK_COUNTERS, .query = {.by = ONLY("name")});
    cr_expect_str_eq(found.rows, "4 0.75 0.75\n");
}

Test(counters, a_series_adds_nothing_while_its_value_is_no_number) {
    tseek_text file = CAPTURE({10, 1, 0.5}, {10, 2, 2}, {20, 2, NAN}, {30, 2, 4});
    listing found =
        LIST(file, "first last min max", .question = TSEEK_COUNTERS, .query = {.by = ONLY("name")});
    cr_expect_str_eq(found.rows, "2.5 4.5 0.5 4.5\n");
}

Test(counters, values_hold_between_records_and_after_the_last) {
    tseek_text file = CAPTURE({10, 7, 1.5}, {20, UINT64_MAX, 2.5}, {90, 7, 3.5});
    const char *columns = "series count last delta";
    cr_expect_str_eq(
        LIST(file, columns, .question = TSEEK_COUNTERS, .from = AT(50), .to = AT(51)).rows,
        "7 0 1.5 0\n18446744073709551615 0 2.5 0\n");
    cr_expect_str_eq(LIST(file, columns, .question = TSEEK_COUNTERS, .from = AT(500)).rows,
                     "7 0 3.5 0\n18446744073709551615 0 2.5 0\n");
}

Test(counters, the_range_includes_the_carried_value_unless_a_record_lies_at_the_start) {
    tseek_text file = CAPTURE({10, 0, 9}, {30, 0, 2}, {40, 0, 3});
    expect_rows(LIST(file, "min max", .question = TSEEK_COUNTERS, .from = AT(20)), "2 9\n");
    expect_rows(LIST(file, "min max", .question = TSEEK_COUNTERS, .from = AT(30)), "2 3\n");
}

/* Both series rise by 1 in each nanosecond, and the second has no record in the first interval. */
Test(counters, a_series_with_no_record_in_an_interval_adds_its_slope_to_the_rate) {
    tseek_text file = ts_text_of("{\"ph\":\"C\",\"pid\":1,\"ts\":0,\"args\":{\"n\":0}}"
                                 "{\"ph\":\"C\",\"pid\":2,\"ts\":0,\"args\":{\"n\":0}}"
                                 "{\"ph\":\"C\",\"pid\":1,\"ts\":1,\"args\":{\"n\":1000}}"
                                 "{\"ph\":\"C\",\"pid\":1,\"ts\":2,\"args\":{\"n\":2000}}"
                                 "{\"ph\":\"C\",\"pid\":2,\"ts\":2,\"args\":{\"n\":2000}}");
    expect_rows(LIST(file, "start rate", .question = TSEEK_COUNTERS, .from = AT(1000),
                     .query = {.by = ONLY("name"), .every = 1000}),
                "1000 2000000000\n2000 2000000000\n");
}

Test(counters, each_value_id_is_a_series) {
    tseek_text file = CAPTURE({10, 7, 1.5}, {20, 0, 2.5}, {30, 7, 3.5});
    expect_rows(LIST(file, "count last series", .question = TSEEK_COUNTERS), "1 2.5 -\n2 3.5 7\n");
}

Test(counters, rows_are_sorted_with_equal_ones_in_order_and_undefined_ones_last) {
    tseek_text file = CAPTURE({10, 1, 5}, {10, 2, NAN}, {10, 3, -0.0}, {10, 4, 0}, {10, 5, 1},
                              {20, 1, 3}, {20, 5, INFINITY});
    const struct {
        const char *sort, *greatest_first, *least_first;
    } orders[] = {{"max", "5\n1\n3\n4\n2\n", "3\n4\n1\n5\n2\n"},
                  {"delta", "5\n3\n4\n1\n2\n", "1\n3\n4\n5\n2\n"},
                  {"rate", "5\n1\n2\n3\n4\n", "1\n5\n2\n3\n4\n"}};
    for (size_t i = 0; i < TS_COUNT_OF(orders); i++) {
        tseek_query query = {.sort = orders[i].sort};
        cr_expect_str_eq(LIST(file, "series", .question = TSEEK_COUNTERS, .query = query).rows,
                         orders[i].greatest_first);
        query.flags = TSEEK_QUERY_REVERSE;
        cr_expect_str_eq(LIST(file, "series", .question = TSEEK_COUNTERS, .query = query).rows,
                         orders[i].least_first);
    }
}

static const char *series_of_slice(tseek_text file) {
    const char *pieces = LIST(file, "json", .question = TSEEK_SLICE, .from = AT(25)).rows;
    return LIST(ts_text_of(pieces), "name first last", .question = TSEEK_COUNTERS).rows;
}

Test(counters, a_slice_gives_value_ids_to_series_that_share_a_name) {
    cr_expect_str_eq(series_of_slice(CAPTURE({10, 7, 1.5}, {20, 8, 2.5}, {30, 7, 3.5})),
                     "level id: 7 main (1) 1.5 3.5\nlevel id: 8 main (1) 2.5 2.5\n");
    cr_expect_str_eq(series_of_slice(CAPTURE({10, 7, 1.5}, {30, 7, 3.5})),
                     "level main (1) 1.5 3.5\n");
}

static const char *marks_between(tseek_text file, int64_t from, int64_t to, uint64_t pixels) {
    return LIST(file, "series start min max last", .question = TSEEK_OVERVIEW, .from = AT(from),
                .to = AT(to), .pixels = pixels)
        .rows;
}

Test(counters, a_picture_begins_with_the_carried_values) {
    tseek_text file = CAPTURE({10, 7, 1.5}, {20, 8, 2.5}, {30, 7, 3.5}, {900, 7, 4.5});
    cr_expect_str_eq(marks_between(file, 100, 200, 10), "7 30 3.5 3.5 3.5\n8 20 2.5 2.5 2.5\n");
    /* A record at the very start hides the one before it. */
    cr_expect_str_eq(marks_between(file, 30, 200, 10), "7 30 3.5 3.5 3.5\n8 20 2.5 2.5 2.5\n");
}

Test(counters, a_merged_mark_tells_its_last_value) {
    tseek_text file = CAPTURE({10, 7, 1.5}, {11, 7, 9.5}, {12, 7, 4.5}, {9000, 7, 0.5});
    cr_expect_str_eq(marks_between(file, 10, 8000, 10), "7 10 1.5 9.5 4.5\n");
}

Test(counters, sketches_keep_series_apart) {
    enum { COUNT = 150000 };
    static reading readings[COUNT];
    uint64_t random = 1;
    for (uint64_t i = 0; i < COUNT; i++)
        readings[i] =
            (reading){1 + 10 * i, random_below(&random, 3), (double)random_below(&random, 1000)};
    const char *path = scratch_file("values.prof", capture_of(readings, COUNT));
    tseek_trace *trace;
    cr_assert_eq(tseek_open(&path, 1, NULL, &trace, NULL), TSEEK_OK);
    check_overview(trace, (tseek_query){.pixels = 10});
    cr_expect_lt(check_overview(trace, (tseek_query){.pixels = 10}).blocks_decoded, 32);
    tseek_close(trace);
}

static ts_number random_real(uint64_t *random) {
    double fraction = (double)(int64_t)random_next(random);
    return ts_number_of_real(ldexp(fraction, (int)random_below(random, 2090) - 1130));
}

Test(counters, an_exact_sum_is_its_one_term_once_the_others_are_removed) {
    uint64_t random = 2;
    for (int round = 0; round < 2000; round++) {
        ts_number terms[5];
        ts_exact_sum sum = {0};
        for (size_t i = 0; i < TS_COUNT_OF(terms); i++) {
            terms[i] = random_real(&random);
            ts_exact_sum_add(&sum, terms[i]);
        }
        for (size_t i = 1; i < TS_COUNT_OF(terms); i++)
            ts_exact_sum_remove(&sum, terms[i]);
        cr_assert_eq(ts_exact_sum_value(&sum).real, terms[0].real);
    }
}
