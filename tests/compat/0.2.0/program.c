/* What a program written against 0.2.0 relies on, beyond ../0.1.0/program.c. */
#include <stdio.h>
#include <string.h>
#include <traceseek.h>

/* ---- Constants ---- */

#define IS(constant, value) _Static_assert((constant) == (value), #constant)

IS(TSEEK_E_EXISTS, -10);
IS(TSEEK_ARG_KEYS, 12);
IS(TSEEK_BUSY, 13);
IS(TSEEK_GAPS, 14);
IS(TSEEK_HISTOGRAM, 15);
IS(TSEEK_DIFF, 16);
IS(TSEEK_CALL_TREE, 17);
IS(TSEEK_ON_WALL_CLOCK, 4);
IS(TSEEK_QUERY_KEEP_METADATA, 1 << 5);
IS(TSEEK_QUERY_KEEP_CLOCK, 1 << 6);
IS(TSEEK_QUERY_ASYNC, 1 << 7);
IS(TSEEK_QUERY_REVERSE, 1 << 8);
IS(TSEEK_QUERY_INNERMOST, 1 << 9);
IS(TSEEK_QUERY_EXPLAIN_EMPTY, 1 << 10);
IS(TSEEK_QUERY_SHORT_NAMES, 1 << 11);
IS(TSEEK_QUERY_LANES, 1 << 12);
IS(TSEEK_QUERY_ROUGH, 1 << 13);
IS(TSEEK_QUERY_BOTTOM_UP, 1 << 14);
IS(TSEEK_QUERY_NO_IDLE, 1 << 15);
IS(TSEEK_COLUMN_ID, 1 << 4);
IS(TSEEK_OUTPUT_FORCE, 1 << 0);
IS(TSEEK_OUTPUT_SLICE, 1 << 1);
IS(TSEEK_UNKNOWN_TOTAL, UINT64_MAX);

/* ---- Layouts, where pointers have 64 bits ---- */

#define AT(offset, record, field, ...)                                                             \
    _Static_assert(__builtin_types_compatible_p(__typeof__(((record *)0)->field), __VA_ARGS__) &&  \
                       (sizeof(void *) != 8 || offsetof(record, field) == (offset)),               \
                   #record "." #field)

AT(280, tseek_query, on, tseek_strings);
AT(296, tseek_query, progress, void (*)(void *, const char *, uint64_t, uint64_t));
AT(304, tseek_query, after, tseek_time);
AT(320, tseek_query, before, tseek_time);
AT(336, tseek_query, moments, const tseek_time *);
AT(344, tseek_query, moment_count, size_t);
AT(352, tseek_query, first_line, uint64_t);
AT(360, tseek_query, columns, tseek_strings);
AT(376, tseek_query, arg_filters, tseek_strings);
AT(392, tseek_query, processes, tseek_strings);
AT(408, tseek_query, traces, tseek_strings);
AT(424, tseek_query, max_dur, tseek_optional);
AT(440, tseek_query, id, tseek_optional);
AT(456, tseek_query, linked, tseek_optional);
AT(472, tseek_query, launched_under, tseek_strings);
AT(488, tseek_query, name_from, const char *);
AT(496, tseek_query, rename, tseek_strings);
AT(512, tseek_query, across, const char *);
AT(520, tseek_query, frames, uint64_t);
AT(528, tseek_query, each, const char *);
AT(536, tseek_query, bucket, int64_t);
AT(544, tseek_query, meanwhile, const tseek_query *);
AT(552, tseek_query, baseline, const tseek_trace *);
AT(560, tseek_query, against, const tseek_query *);
AT(568, tseek_query, slowest, const char *);
AT(576, tseek_query, fail_above, const char *);
AT(584, tseek_query, min_change, tseek_optional);
AT(600, tseek_query, min_share, double);

AT(32, tseek_stats, rows_left_out, uint64_t);
AT(40, tseek_stats, regressions, uint64_t);

_Static_assert(sizeof(tseek_optional) == 16, "tseek_optional cannot grow");
AT(0, tseek_optional, value, int64_t);
AT(8, tseek_optional, is_set, bool);

/* ---- Answers ---- */

#if TSEEK_VERSION < TSEEK_MAKE_VERSION(0, 2, 0)
#error "the version went back"
#endif

static bool version_is_the_headers(void) {
    char text[32];
    snprintf(text, sizeof text, "%d.%d.%d", TSEEK_VERSION_MAJOR, TSEEK_VERSION_MINOR,
             TSEEK_VERSION_PATCH);
    return strcmp(text, tseek_version()) == 0;
}

static bool an_error_has_fields(void) {
    const char *path = "absent.json";
    tseek_trace *trace;
    tseek_error *error;
    bool right = tseek_open(&path, 1, NULL, &trace, &error) == TSEEK_E_IO &&
                 tseek_error_status(error) == TSEEK_E_IO &&
                 strcmp(tseek_error_path(error), path) == 0 && tseek_error_offset(error) == -1 &&
                 !tseek_error_needs_reopen(error);
    tseek_error_free(error);
    return right;
}

static bool holds(const char *path, const char *expected) {
    char text[16] = "";
    FILE *file = fopen(path, "r");
    bool was_read = file && fgets(text, sizeof text, file);
    if (file)
        fclose(file);
    return was_read && strcmp(text, expected) == 0;
}

static bool an_output_appears_whole_or_not_at_all(const tseek_trace *trace, const char *folder) {
    char path[4096];
    snprintf(path, sizeof path, "%s/output.txt", folder);
    tseek_output *output;
    bool right = tseek_output_open(path, 0, NULL, &output, NULL) == TSEEK_OK &&
                 tseek_output_check(output, trace, NULL) == TSEEK_OK &&
                 tseek_output_write(output, "kept", 4, NULL) == TSEEK_OK &&
                 tseek_output_commit(output, NULL) == TSEEK_OK;
    tseek_output_close(output);
    if (tseek_output_open(path, TSEEK_OUTPUT_FORCE | TSEEK_OUTPUT_SLICE, NULL, &output, NULL))
        return false;
    right = right && tseek_output_write(output, "lost", 4, NULL) == TSEEK_OK;
    tseek_output_unlink(output);
    tseek_output_close(output);
    return right && holds(path, "kept");
}

static bool an_output_spares_a_trace(const char *path) {
    tseek_output *output;
    tseek_status status = tseek_output_open(path, 0, NULL, &output, NULL);
    tseek_output_close(output);
    return status == TSEEK_E_EXISTS;
}

static bool a_question_can_be_asked_again(const tseek_trace *trace) {
    tseek_time moments[] = {{0, TSEEK_UNSET}, {0, TSEEK_FROM_START}}, wall;
    tseek_query query = {.size = sizeof query,
                         .flags = TSEEK_QUERY_INNERMOST | TSEEK_QUERY_REVERSE,
                         .after = {-1, TSEEK_FROM_START},
                         .before = {1, TSEEK_FROM_END},
                         .moments = moments,
                         .moment_count = 1};
    tseek_result *result;
    size_t rows;
    bool right = tseek_ask(trace, TSEEK_EVENTS, &query, &result, NULL) == TSEEK_OK &&
                 tseek_next(result, &rows, NULL) == TSEEK_END;
    query.moment_count = 2;
    query.first_line = 10;
    right = right && tseek_ask_again(result, &query, NULL) == TSEEK_OK &&
            tseek_next(result, &rows, NULL) == TSEEK_OK &&
            *(const int64_t *)tseek_column_named(result, "line")->values == 11;
    tseek_result_close(result);
    return right && tseek_parse_time("1970-01-01T00:00:01Z", &wall, NULL) == TSEEK_OK &&
           wall.anchor == TSEEK_ON_WALL_CLOCK && wall.ns == 1000000000;
}

static bool a_file_at_rest_needs_no_catching_up(const tseek_trace *trace, const char *path) {
    tseek_open_progress *progress = NULL;
    tseek_trace *newer;
    return tseek_catch_up(trace, progress, NULL, &newer, NULL) == TSEEK_OK && !newer &&
           !tseek_trace_note(trace, 0) && !tseek_is_pipe(path);
}

static bool has_column(const tseek_trace *trace, tseek_question question, tseek_query query,
                       const char *name) {
    tseek_result *result;
    size_t rows;
    query.size = sizeof query;
    bool right = tseek_ask(trace, question, &query, &result, NULL) == TSEEK_OK &&
                 tseek_next(result, &rows, NULL) >= 0 && tseek_column_named(result, name);
    tseek_result_close(result);
    return right;
}

static bool busy_time_can_be_asked(const tseek_trace *trace) {
    const tseek_query all = {.size = sizeof all};
    return has_column(trace, TSEEK_BUSY, (tseek_query){.meanwhile = &all}, "overlap") &&
           has_column(trace, TSEEK_BUSY, (tseek_query){.each = "."}, "each_dur") &&
           has_column(trace, TSEEK_GAPS, (tseek_query){.meanwhile = &all}, "meanwhile") &&
           has_column(trace, TSEEK_HISTOGRAM, (tseek_query){.bucket = 1000}, "total");
}

static bool a_trace_has_not_regressed_from_itself(const tseek_trace *trace) {
    tseek_query query = {
        .size = sizeof query, .baseline = trace, .fail_above = "0%", .min_change = {0, true}};
    tseek_result *result;
    if (tseek_ask(trace, TSEEK_DIFF, &query, &result, NULL) != TSEEK_OK)
        return false;
    tseek_stats stats = {.size = sizeof stats, .regressions = 1};
    tseek_result_stats(result, &stats);
    bool right = !stats.regressions && tseek_column_named(result, "change")->type == TSEEK_INT128;
    tseek_result_close(result);
    return right;
}

static bool names_can_be_rewritten(const tseek_trace *trace) {
    const char *rule = "^forward$=>void step<int>(int)", *name = "step";
    tseek_query query = {.size = sizeof query,
                         .flags = TSEEK_QUERY_SHORT_NAMES,
                         .name_from = "absent",
                         .rename = {&rule, 1},
                         .names = {&name, 1}};
    tseek_result *result;
    size_t rows;
    bool right = tseek_ask(trace, TSEEK_EVENTS, &query, &result, NULL) == TSEEK_OK &&
                 tseek_next(result, &rows, NULL) == TSEEK_OK && rows;
    tseek_result_close(result);
    return right;
}

/* It takes a trace, and a folder for its index. */
int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    tseek_options options = {.size = sizeof options, .index_dir = argv[2]};
    tseek_trace *trace;
    if (tseek_open((const char *const *)&argv[1], 1, &options, &trace, NULL) != TSEEK_OK)
        return 1;
    bool right =
        !tseek_warning_is_damage(trace, 0) && version_is_the_headers() && an_error_has_fields();
    right = right && an_output_appears_whole_or_not_at_all(trace, argv[2]) &&
            an_output_spares_a_trace(argv[1]);
    right = right && a_question_can_be_asked_again(trace);
    right = right && a_file_at_rest_needs_no_catching_up(trace, argv[1]);
    right = right && busy_time_can_be_asked(trace);
    right = right && a_trace_has_not_regressed_from_itself(trace);
    right = right && names_can_be_rewritten(trace);
    tseek_close(trace);
    return !right;
}
