/* An error's path is the file at fault and nothing else, and a note names the trace that it is
 * about. */
#include "tests/faults/subject.h"

#include "engine/base/error.h"
#include "engine/base/limits.h"

WORKSHOP_SUITE(error_fields);

static tseek_trace *open_all(const char *const *paths, size_t count) {
    tseek_trace *trace;
    cr_assert_eq(tseek_open(paths, count, NULL, &trace, NULL), TSEEK_OK);
    return trace;
}

static void expect_path(tseek_error *error, const char *path) {
    cr_assert_not_null(tseek_error_path(error), "%s", tseek_error_message(error));
    cr_expect_str_eq(tseek_error_path(error), path);
    tseek_error_free(error);
}

Test(error_fields, a_failed_output_gives_its_path) {
    write_file("a.json", BYTES("[{\"ph\":\"i\",\"ts\":1}]"));
    tseek_output *output;
    tseek_error *error;
    cr_assert_eq(tseek_output_open("none/out", 0, NULL, &output, &error), TSEEK_E_IO);
    expect_path(error, "none/out");
    cr_assert_eq(tseek_output_open("a.json", 0, NULL, &output, &error), TSEEK_E_EXISTS);
    expect_path(error, "a.json");
    tseek_strings inputs = {(const char *[]){"a.json"}, 1};
    cr_assert_eq(tseek_output_open("a.json", 0, &inputs, &output, &error), TSEEK_E_USAGE);
    expect_path(error, "a.json");
}

Test(error_fields, the_side_of_a_diff_is_no_path) {
    write_file("a.json", BYTES("[{\"ph\":\"X\",\"name\":\"f\",\"ts\":1,\"dur\":2}]"));
    tseek_trace *trace = open_all((const char *[]){"a.json"}, 1);
    tseek_query against = {.size = sizeof against, .during = "g"};
    tseek_query query = {.size = sizeof query, .against = &against};
    tseek_result *result;
    tseek_error *error;
    cr_assert_eq(tseek_ask(trace, TSEEK_DIFF, &query, &result, &error), TSEEK_E_NOT_FOUND);
    cr_expect_not_null(strstr(tseek_error_message(error), "before: no span"));
    cr_expect_null(tseek_error_path(error));
    tseek_error_free(error);
    tseek_close(trace);
}

Test(error_fields, a_file_is_named_even_if_the_message_begins_like_its_name) {
    tseek_error error;
    (void)ts_fail_memory(&error);
    ts_error_prefix(&error, "out");
    ts_error_prefix(&error, "out");
    cr_expect_str_eq(error.message, "out: out of memory");
}

Test(error_fields, a_flaw_in_one_arg_is_noted_for_its_own_trace) {
    write_file("a.json",
               BYTES("[{\"ph\":\"B\",\"ts\":1,\"args\":{\"x\":1,5}},{\"ph\":\"E\",\"ts\":2}]"));
    tseek_trace *trace = open_all((const char *[]){"a.json"}, 1);
    tseek_query query = {.size = sizeof query, .columns = {(const char *[]){"arg:x"}, 1}};
    tseek_result *result;
    size_t rows;
    cr_assert_eq(tseek_ask(trace, TSEEK_EVENTS, &query, &result, NULL), TSEEK_OK);
    while (tseek_next(result, &rows, NULL) == TSEEK_OK)
        continue;
    cr_assert_not_null(tseek_note(result, 0));
    cr_expect_not_null(
        strstr(tseek_note(result, 0), "a.json: byte 1: a number has a decimal comma"));
    tseek_result_close(result);
    tseek_close(trace);
}

static void expect_one_note_of_a_comma(const tseek_trace *trace, tseek_question question,
                                       tseek_query query) {
    tseek_result *result;
    size_t rows;
    query.size = sizeof query;
    cr_assert_eq(tseek_ask(trace, question, &query, &result, NULL), TSEEK_OK);
    while (tseek_next(result, &rows, NULL) == TSEEK_OK)
        continue;
    const char *note = tseek_note(result, 0);
    cr_expect(note && strstr(note, "a.json: byte 27: a number has a decimal comma"), "%s", note);
    cr_expect_null(tseek_note(result, 1));
    tseek_result_close(result);
}

Test(error_fields, a_flaw_in_a_key_is_noted_once_by_every_question_that_its_column_serves) {
    write_file("a.json",
               BYTES("[{\"ph\":\"X\",\"ts\":0,\"dur\":1},{\"ph\":\"X\",\"ts\":1,\"dur\":1,"
                     "\"args\":{\"x\":1,5,\"o\":{\"y\":2,5}}}]"));
    tseek_trace *trace = open_all((const char *[]){"a.json"}, 1);
    for (int use = 0; use < 2; use++) {
        expect_one_note_of_a_comma(trace, TSEEK_EVENTS,
                                   (tseek_query){.arg_filters = ONLY("x=1.5")});
        expect_one_note_of_a_comma(trace, TSEEK_TOP, (tseek_query){.by = ONLY("arg:o.y")});
        expect_one_note_of_a_comma(
            trace, TSEEK_EVENTS,
            (tseek_query){.arg_filters = ONLY("x>1"), .columns = ONLY("arg:o.y")});
    }
    tseek_close(trace);
}

Test(error_fields, spans_that_nest_too_deep_give_the_offset_of_the_first_too_many) {
    ts_buffer json = {0};
    size_t last = 0;
    for (int depth = 0; depth <= TS_MAX_DEPTH + 1; depth++) {
        last = json.size;
        ts_put_format(&json, "{\"ph\":\"X\",\"ts\":%d,\"dur\":%d}\n", depth, 1000000 - 2 * depth);
    }
    write_file("a.json", keep(json));
    tseek_trace *trace;
    tseek_error *error;
    cr_assert_eq(tseek_open((const char *[]){"a.json"}, 1, NULL, &trace, &error), TSEEK_E_LIMIT);
    cr_expect_eq(tseek_error_offset(error), (int64_t)last, "%s", tseek_error_message(error));
    expect_path(error, "a.json");
}

static bool slice_tells_of_damage(const tseek_trace *trace, const char *only) {
    tseek_query query = {.size = sizeof query, .traces = {&only, 1}};
    tseek_result *result;
    size_t rows;
    cr_assert_eq(tseek_ask(trace, TSEEK_SLICE, &query, &result, NULL), TSEEK_OK);
    cr_assert_eq(tseek_next(result, &rows, NULL), TSEEK_OK);
    const tseek_text *json = tseek_column_at(result, 0)->values;
    bool tells = memmem(json->bytes, json->size, "\"damage\"", strlen("\"damage\""));
    tseek_result_close(result);
    return tells;
}

Test(error_fields, a_slice_inherits_no_damage_from_a_trace_that_it_leaves_out) {
    write_file("whole.json", BYTES("[{\"ph\":\"i\",\"ts\":1}]"));
    write_file("cut.json", BYTES("[{\"ph\":\"i\",\"ts\":1},{\"ph\":"));
    tseek_trace *trace = open_all((const char *[]){"whole.json", "cut.json"}, 2);
    cr_expect(slice_tells_of_damage(trace, "cut.json"));
    cr_expect(!slice_tells_of_damage(trace, "whole.json"));
    tseek_close(trace);
}
