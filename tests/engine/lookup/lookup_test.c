/* What the random tests of look-ups do not reach: their effort, their refusals, the wall clock, and
 * more moments than fit in memory. */
#include "tests/engine/model/check.h"

#include <stdio.h>
#include <unistd.h>

static session opened;

static void open_capture(uint32_t threads, uint32_t events, uint64_t memory) {
    session_open(&opened,
                 (model_shape[MOST_SESSION_TRACES]){{write_easy, threads, events, 8, 0, 1}},
                 (tseek_options){.memory = memory}, &(uint64_t){1});
}

/* Reads the rest of an answer, and gives how many blocks it took. */
static uint64_t finish(tseek_result *result) {
    tseek_status status = TSEEK_OK;
    for (size_t rows; status == TSEEK_OK;)
        status = tseek_next(result, &rows, NULL);
    cr_assert_eq(status, TSEEK_END);
    tseek_stats stats = {.size = sizeof stats};
    tseek_result_stats(result, &stats);
    return stats.blocks_decoded;
}

static tseek_result *ask(tseek_question question, tseek_query query) {
    query.size = sizeof query;
    tseek_result *result;
    cr_assert_eq(tseek_ask(opened.library, question, &query, &result, NULL), TSEEK_OK);
    return result;
}

static uint64_t blocks_for(tseek_question question, tseek_query query) {
    tseek_result *result = ask(question, query);
    uint64_t blocks = finish(result);
    tseek_result_close(result);
    return blocks;
}

Test(lookup, the_next_and_the_previous_event_cost_a_few_blocks) {
    open_capture(3, 55000, 0);
    tseek_time middle = {opened.length / 2, TSEEK_FROM_START};
    cr_expect_leq(blocks_for(TSEEK_EVENTS, (tseek_query){.after = middle, .limit = 1}), 24);
    cr_expect_leq(
        blocks_for(TSEEK_EVENTS,
                   (tseek_query){.flags = TSEEK_QUERY_REVERSE, .before = middle, .limit = 1}),
        24);
    cr_expect_leq(blocks_for(TSEEK_COUNT, (tseek_query){.during = "solve", .nth = -1}), 48);
    session_close(&opened);
}

Test(lookup, the_shortest_first_take_one_pass_however_many_they_are) {
    open_capture(3, 55000, 1 << 20);
    uint64_t one_pass = blocks_for(TSEEK_EVENTS, (tseek_query){.sort = "dur"});
    cr_expect_eq(
        blocks_for(TSEEK_EVENTS, (tseek_query){.flags = TSEEK_QUERY_REVERSE, .sort = "dur"}),
        one_pass);
    session_close(&opened);
}

Test(lookup, look_ups_that_come_close_together_share_their_blocks) {
    enum { STEPS = 1000 };
    open_capture(3, 55000, 0);
    tseek_query query = {
        .size = sizeof query, .from = {opened.length / 2, TSEEK_FROM_START}, .length = 1};
    tseek_result *result = ask(TSEEK_EVENTS, query);
    uint64_t first = finish(result), later = 0;
    for (int i = 0; i < STEPS; i++) {
        query.from.ns += opened.length / (int64_t)opened.rows.count + 1;
        cr_assert_eq(tseek_ask_again(result, &query, NULL), TSEEK_OK);
        later += finish(result);
    }
    cr_expect_gt(first, 0);
    cr_expect_leq(later, 20 * first);
    tseek_result_close(result);
    session_close(&opened);
}

Test(lookup, a_changed_trace_is_noticed_though_nothing_is_read_from_it) {
    open_capture(1, 3000, 0);
    tseek_query query = {
        .size = sizeof query, .from = {opened.length / 2, TSEEK_FROM_START}, .length = 1};
    tseek_result *result = ask(TSEEK_EVENTS, query);
    finish(result);
    FILE *file = fopen(opened.traces[0].model.path, "r+e");
    cr_assert(file && ftruncate(fileno(file), 100) == 0 && fclose(file) == 0);
    cr_assert_eq(tseek_ask_again(result, &query, NULL), TSEEK_OK);
    size_t rows;
    cr_expect_eq(tseek_next(result, &rows, NULL), TSEEK_E_CHANGED);
    cr_expect_eq(tseek_ask_again(result, &query, NULL), TSEEK_E_CHANGED);
    tseek_result_close(result);
    session_close(&opened);
}

static void expect_not_again(tseek_question question, tseek_query first, tseek_query second,
                             const char *cause) {
    tseek_result *result = ask(question, first);
    tseek_error *error;
    second.size = sizeof second;
    cr_assert_eq(tseek_ask_again(result, &second, &error), TSEEK_E_USAGE, "%s", cause);
    cr_expect_not_null(strstr(tseek_error_message(error), cause), "%s", tseek_error_message(error));
    tseek_error_free(error);
    tseek_result_close(result);
}

Test(lookup, only_times_change_when_a_question_is_asked_again) {
    open_capture(1, 300, 0);
    tseek_query none = {0}, at = {.from = {5, TSEEK_FROM_START}, .length = 1};
    expect_not_again(TSEEK_EVENTS, none, (tseek_query){.names = ONLY("solve")}, "not `names`");
    expect_not_again(TSEEK_EVENTS, none, (tseek_query){.min_dur = 1}, "not `min_dur`");
    expect_not_again(TSEEK_EVENTS, none, (tseek_query){.flags = TSEEK_QUERY_ARGS}, "not `flags`");
    expect_not_again(TSEEK_EVENTS, none, (tseek_query){.moments = &at.from}, "always or never");
    expect_not_again(TSEEK_EVENTS, (tseek_query){.during = "solve"}, at, "cannot be moved");
    expect_not_again(TSEEK_TOP, none, at, "only events and their count");
    at.flags = TSEEK_QUERY_INNERMOST;
    expect_not_again(TSEEK_EVENTS, at, none, "needs a moment");
    session_close(&opened);
}

Test(lookup, more_moments_than_fit_in_memory_come_in_the_order_of_the_list) {
    enum { DISTINCT = 1000, MOMENTS = 150 * DISTINCT };
    open_capture(3, 5000, 1);
    tseek_time *moments = must_allocate(MOMENTS * sizeof *moments);
    session_rows rows[DISTINCT] = {0};
    uint64_t random = 1;
    for (size_t i = 0; i < DISTINCT; i++) {
        moments[i] = (tseek_time){random_time(&opened, &random), TSEEK_FROM_START};
        add_rows_in_time(&opened, &(tseek_query){.from = moments[i], .length = 1}, &opened.rows,
                         &rows[i]);
    }
    for (size_t i = DISTINCT; i < MOMENTS; i++)
        moments[i] = moments[i % DISTINCT];
    tseek_query query = {.size = sizeof query, .moments = moments, .moment_count = MOMENTS};
    answer got;
    answer_open(&got, &opened, TSEEK_EVENTS, &query, TSEEK_OK);
    const tseek_column *line = column(&got, "line"), *start = column(&got, "start");
    for (size_t i = 0; i < MOMENTS; i++) {
        for (size_t row = 0; row < rows[i % DISTINCT].count && answer_next(&got); row++) {
            expect_number(&got, line, i + 1);
            expect_number(&got, start, rows[i % DISTINCT].items[row].axis_start);
        }
    }
    cr_expect_gt(got.rows_read, 2 * MOMENTS);
    answer_close(&got);
    for (size_t i = 0; i < DISTINCT; i++)
        free(rows[i].items);
    free(moments);
    session_close(&opened);
}

static listing at_wall_time(tseek_text file, const char *text) {
    tseek_query query = {.length = 1};
    tseek_time time;
    cr_assert_eq(tseek_parse_time(text, &time, NULL), TSEEK_OK);
    return LIST(file, "name", .from = time, .query = query);
}

Test(lookup, the_wall_clock_needs_an_origin_or_a_clock_from_1970) {
    tseek_text with_origin = BYTES("{\"baseTimeNanoseconds\":1772366400000000000,\"traceEvents\":["
                                   "{\"ph\":\"X\",\"name\":\"a\",\"ts\":10,\"dur\":199990},"
                                   "{\"ph\":\"X\",\"name\":\"b\",\"ts\":200000,\"dur\":100000}]}");
    expect_rows(at_wall_time(with_origin, "2026-03-01T12:00:00.199999999Z"), "a\n");
    expect_rows(at_wall_time(with_origin, "2026-03-01 13:00:00.2+01:00"), "b\n");
    listing missed = at_wall_time(with_origin, "2026-03-01T13:00:00.2Z");
    cr_expect_not_null(strstr(missed.notes, "from 2026-03-01T12:00:00.000010000Z to "
                                            "2026-03-01T12:00:00.300000000Z"),
                       "%s", missed.notes);
    expect_rows(
        at_wall_time(BYTES("[{\"ph\":\"X\",\"name\":\"c\",\"ts\":1772366400000000,\"dur\":9}]"),
                     "2026-03-01T12:00:00Z"),
        "c\n");
    expect_message(at_wall_time(BYTES("[{\"ph\":\"X\",\"name\":\"d\",\"ts\":5,\"dur\":9}]"),
                                "1970-01-01T00:00:00.000006Z"),
                   TSEEK_E_USAGE, "gives no origin");
}
