#include "bench/generate/generate.h"
#include "engine/base/text.h"
#include "tests/formats/hpctoolkit/files.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#define RAW_1 "my-app-000001-000-a8c0-77-0.hpctrace"
#define RAW_2 "my-app-000002-000-a8c0-78.hpctrace"
#define RAW_3 "my-app-000003-000-a8c0-79-0.hpctrace"
#define MAIN "[\"<program root>\",\"main\""
#define SOLVE MAIN ",\"solve<int>\""

typedef enum { V4, PROF2, LEGACY, MERGED, RAW, FORMS } form;

static const char *const files_of[FORMS][4] = {
    [V4] = {"trace.db", "meta.db", "profile.db"},
    [PROF2] = {"trace.db", "experiment.xml", "profile.db"},
    [LEGACY] = {"trace.db", "experiment.xml", "threads.db"},
    [MERGED] = {"experiment.mt", "experiment.xml"},
    [RAW] = {RAW_3, "experiment.xml"},
};

static const hpc_line usual_lines[] = {
    HPC_LINE({1000, IN_MAIN}, {3000, IN_INLINED}, {3000, IN_SOLVE}),
    {0},
    HPC_LINE({2000, IN_NAMELESS}, {7000, IN_FAR_MAIN}),
};
static const char usual_listing[] =
    "1000 2000 0 RANK 1 THREAD 0 " MAIN "] {\"context\":3}\n"
    "2000 5000 2 RANK 3 THREAD 0 " SOLVE ",\"[I] inlined from a.c: 12\"] {\"context\":11}\n"
    "3000 0 0 RANK 1 THREAD 0 " SOLVE ",\"[I] dot\"] {\"context\":9}\n"
    "3000 0 0 RANK 1 THREAD 0 " SOLVE "] {\"context\":7}\n"
    "7000 0 2 RANK 3 THREAD 0 " MAIN "] {\"context\":4000000000}\n";
static const uint8_t usual_widths[] = {8, 8, 8, 8, 4};

/* ---- Files ---- */

static char folder[] = P_tmpdir "/traceseek-XXXXXX";
static ts_buffer listing, messages;

static void make_folder(void) {
    cr_assert_not_null(mkdtemp(folder));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type;
    return walk->level ? remove(path) : 0;
}

static void empty_folder(void) {
    cr_assert_eq(nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS), 0);
}

static void clean_up(void) {
    empty_folder();
    rmdir(folder);
    ts_buffer_release(&listing);
    ts_buffer_release(&messages);
}

TestSuite(hpctoolkit, .init = make_folder, .fini = clean_up);

static const char *path_of(const char *name) {
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static void write_start(const char *name, const ts_buffer *bytes, size_t size) {
    remove(path_of(name));
    FILE *file = fopen(path_of(name), "wb");
    cr_assert(file && (!size || fwrite(bytes->data, size, 1, file) == 1) && fclose(file) == 0);
}

static void save(const char *name, ts_buffer bytes) {
    write_start(name, &bytes, bytes.size);
    ts_buffer_release(&bytes);
}

static ts_buffer load(const char *name) {
    ts_buffer bytes = {0};
    FILE *file = fopen(path_of(name), "rb");
    cr_assert_not_null(file);
    for (int byte; (byte = fgetc(file)) != EOF;)
        ts_put_byte(&bytes, (uint8_t)byte);
    fclose(file);
    return bytes;
}

static void change(const char *name, size_t at, uint64_t value, size_t width, bool big_endian) {
    ts_buffer bytes = load(name);
    hpc_poke(&bytes, at, value, width, big_endian);
    save(name, bytes);
}

static void save_usual_legacy(const uint8_t widths[static 5]) {
    const hpc_line lines[] = {HPC_LINE({1, IN_MAIN}, {3, IN_INLINED}, {3, IN_SOLVE}),
                              {0},
                              HPC_LINE({2, IN_NAMELESS}, {7, IN_FAR_MAIN})};
    save("trace.db", hpc_legacy_trace(lines, 3, widths));
    save("experiment.xml", hpc_experiment_xml("3.0", ""));
    save("threads.db", hpc_threads_db(3));
}

static void save_usual(form kind) {
    empty_folder();
    if (kind == V4) {
        save("trace.db", hpc_v4_trace(usual_lines, 3));
        save("meta.db", hpc_meta_db());
        save("profile.db", hpc_v4_profile_db(3));
    } else if (kind == PROF2) {
        save("trace.db", hpc_prof2_trace(usual_lines, 3));
        save("experiment.xml", hpc_experiment_xml("4.0", ""));
        save("profile.db", hpc_prof2_profile_db(3));
    } else if (kind == LEGACY) {
        save_usual_legacy(usual_widths);
    } else if (kind == MERGED) {
        save("experiment.mt", hpc_merged_trace(usual_lines, 3));
        save("experiment.xml", hpc_experiment_xml("2.2", "u='1000000000'"));
    } else {
        save(RAW_1, hpc_raw_trace(usual_lines[0], 0, 0));
        save(RAW_2, hpc_raw_trace(usual_lines[1], 1, 4));
        save(RAW_3, hpc_raw_trace(usual_lines[2], 1, 1));
        save("experiment.xml", hpc_experiment_xml("2.2", ""));
    }
}

static void save_v4_line(hpc_line line) {
    save_usual(V4);
    save("trace.db", hpc_v4_trace(&line, 1));
}

/* ---- Questions ---- */

static void put_row(const tseek_result *result, size_t row) {
    static const char *const names[] = {"start", "dur", "track", "track_name", "stack", "args"};
    for (size_t i = 0; i < TS_COUNT_OF(names); i++) {
        const tseek_column *column = tseek_column_named(result, names[i]);
        if (!column)
            break;
        ts_put_string(&listing, i ? " " : "");
        if (column->type == TSEEK_INT64) {
            ts_put_json_integer(&listing, ((const int64_t *)column->values)[row]);
        } else {
            tseek_text text = ((const tseek_text *)column->values)[row];
            ts_put(&listing, text.bytes, text.size);
        }
    }
    ts_put_format(&listing, "\n");
}

/* Fills `listing` and `messages`, and gives the number of events or a failure. */
static int64_t ask(const char *name, uint32_t flags, tseek_query query) {
    listing.size = messages.size = 0;
    ts_put_format(&listing, "%s", "");
    ts_put_format(&messages, "%s", "");
    query.size = sizeof query;
    query.flags |= TSEEK_QUERY_ABSOLUTE;
    tseek_options options = {.size = sizeof options, .flags = flags, .threads = 1};
    const char *path = path_of(name);
    tseek_trace *trace = NULL;
    tseek_result *result = NULL;
    tseek_error *error = NULL;
    int64_t events = 0;
    tseek_status status = tseek_open(&path, 1, &options, &trace, &error);
    for (size_t i = 0; trace && tseek_warning(trace, i); i++)
        ts_put_format(&messages, "%s\n", tseek_warning(trace, i));
    if (status == TSEEK_OK)
        status = tseek_ask(trace, TSEEK_EVENTS, &query, &result, &error);
    for (size_t rows; status == TSEEK_OK && !(status = tseek_next(result, &rows, &error));)
        for (size_t row = 0; row < rows; row++, events++)
            put_row(result, row);
    if (error)
        ts_put_format(&messages, "%s\n", tseek_error_message(error));
    tseek_error_free(error);
    tseek_result_close(result);
    tseek_close(trace);
    return status < 0 ? status : events;
}

static int64_t list(const char *name) {
    return ask(name, 0, (tseek_query){.flags = TSEEK_QUERY_ARGS});
}

static const char *text(const ts_buffer *buffer) {
    return (const char *)buffer->data;
}

#define EXPECT_IN(buffer, part)                                                                    \
    cr_expect(strstr(text(&(buffer)), part), "no \"%s\" in: %s", part, text(&(buffer)))

static void expect_usual(const char *name) {
    list(name);
    cr_expect_str_eq(text(&messages), "", "%s: %s", name, text(&messages));
    cr_expect_str_eq(text(&listing), usual_listing, "%s: %s", name, text(&listing));
}

static void expect_failure(tseek_status status, const char *cause) {
    cr_expect_eq(list("."), status, "%s", cause);
    EXPECT_IN(messages, cause);
}

static void expect_no_names(const char *cause) {
    cr_expect_eq(list("."), 5, "%s", text(&messages));
    EXPECT_IN(listing, "[\"<context 3>\"]");
    cr_expect_null(strstr(text(&listing), "main"));
    EXPECT_IN(messages, cause);
}

/* ---- Whole databases ---- */

Test(hpctoolkit, every_form_gives_the_same_samples_from_its_folder_or_any_of_its_files) {
    for (form kind = 0; kind < FORMS; kind++) {
        save_usual(kind);
        expect_usual(".");
        for (const char *const *name = files_of[kind]; *name; name++)
            expect_usual(*name);
    }
}

Test(hpctoolkit, legacy_fields_have_the_widths_that_the_header_states) {
    static const uint8_t widths[][5] = {{2, 1, 1, 1, 4}, {4, 4, 2, 8, 8}, {3, 5, 7, 6, 5}};
    for (size_t i = 0; i < TS_COUNT_OF(widths); i++) {
        save_usual_legacy(widths[i]);
        expect_usual(".");
    }
}

Test(hpctoolkit, version_4_names_idle_time_instructions_and_unknown_functions) {
    save_v4_line((hpc_line)HPC_LINE({1, 0}, {2, AT_INSTRUCTION}, {3, IN_UNKNOWN}, {4, 1}));
    cr_assert_eq(list("."), 4);
    EXPECT_IN(listing, "[\"<no activity>\"] {\"context\":0}");
    EXPECT_IN(listing, MAIN ",\"libm.so@0xbeef\"]");
    EXPECT_IN(listing, MAIN ",\"<unknown>\"]");
    EXPECT_IN(listing, "[\"<program root>\"] {\"context\":1}");
}

Test(hpctoolkit, an_id_that_the_tree_lacks_is_named_by_its_number) {
    save_v4_line((hpc_line)HPC_LINE({1, 8}, {2, IN_MAIN}, {3, 8 + (1 << 20)}, {4, UINT32_MAX}));
    cr_assert_eq(ask(".", TSEEK_OPEN_STRICT, (tseek_query){.flags = TSEEK_QUERY_ARGS}), 4);
    EXPECT_IN(listing, "[\"<context 8>\"]");
    EXPECT_IN(listing, "[\"<context 1048584>\"]");
    EXPECT_IN(listing, "[\"<context 4294967295>\"]");
    EXPECT_IN(messages, "not in the call tree");
}

Test(hpctoolkit, the_unit_of_raw_files_comes_from_the_xml_or_else_from_their_times) {
    static const struct {
        const char *version, *unit;
        uint64_t time;
        const char *start;
    } cases[] = {
        {"2.0", "", 5, "5000 0"},
        {"2.2", "", 5, "5 0"},
        {"2.2", "u='1000000'", 5, "5000 0"},
        {NULL, NULL, 1305720300693987, "1305720300693987000 0"},
        {NULL, NULL, 1598383463041403001, "1598383463041403001 0"},
    };
    for (size_t i = 0; i < TS_COUNT_OF(cases); i++) {
        empty_folder();
        save(RAW_1, hpc_raw_trace((hpc_line)HPC_LINE({cases[i].time, IN_MAIN}), 1, 0));
        if (cases[i].version)
            save("experiment.xml", hpc_experiment_xml(cases[i].version, cases[i].unit));
        cr_expect_eq(list("."), 1);
        EXPECT_IN(listing, cases[i].start);
    }
}

Test(hpctoolkit, a_file_that_its_folder_would_not_pick_is_read_by_itself) {
    save_usual(PROF2);
    save(RAW_3, hpc_raw_trace(usual_lines[2], 1, 0));
    save("copy.bin", hpc_raw_trace(usual_lines[0], 1, 0));
    save("experiment.mt", hpc_merged_trace(usual_lines, 1));
    cr_expect_eq(list(RAW_3), 2);
    EXPECT_IN(listing, "7000 0 0 RANK 3 THREAD 0 " MAIN);
    cr_expect_eq(list("copy.bin"), 3);
    EXPECT_IN(listing, "1000 2000 0 copy.bin " MAIN);
    cr_expect_eq(list("experiment.mt"), 3);
    expect_usual(".");
}

Test(hpctoolkit, a_sibling_that_goes_or_comes_makes_the_index_stale) {
    for (form kind = 0; kind < FORMS; kind++) {
        save_usual(kind);
        for (const char *const *name = files_of[kind] + 1; *name; name++) {
            expect_usual(".");
            ts_buffer sibling = load(*name);
            remove(path_of(*name));
            cr_expect_eq(ask(".", TSEEK_OPEN_STRICT, (tseek_query){.flags = TSEEK_QUERY_ARGS}), 5);
            EXPECT_IN(messages, *name);
            const char *label = kind == LEGACY ? " 2 THREAD 3 " : " 2 PROFILE 3 ";
            EXPECT_IN(listing, name == files_of[kind] + 1 ? "<context 3>" : label);
            save(*name, sibling);
        }
        expect_usual(".");
    }
}

Test(hpctoolkit, a_folder_is_read_anew_when_hpcviewer_joins_its_files) {
    save_usual(RAW);
    remove(path_of(RAW_3));
    cr_expect_eq(list("."), 3);
    save("experiment.mt", hpc_merged_trace(usual_lines, 3));
    expect_usual(".");
}

Test(hpctoolkit, xml_with_a_byte_order_mark_and_crlf_gives_the_same_names) {
    save_usual(MERGED);
    ts_buffer plain = load("experiment.xml"), saved = {0};
    ts_put_string(&saved, "\xef\xbb\xbf");
    for (size_t i = 0; i < plain.size; i++) {
        ts_put_string(&saved, plain.data[i] == '\n' ? "\r" : "");
        ts_put_byte(&saved, plain.data[i]);
    }
    ts_buffer_release(&plain);
    save("experiment.xml", saved);
    expect_usual("experiment.xml");
}

Test(hpctoolkit, windows_on_a_long_line_out_of_order_equal_brute_force) {
    enum { RECORDS = 7000 };
    static hpc_record records[RECORDS];
    uint64_t random = 1;
    for (size_t i = 0; i < RECORDS; i++)
        records[i] = (hpc_record){random_below(&random, 50) ? 10 * i : random_below(&random, 70000),
                                  IN_MAIN};
    save_v4_line((hpc_line){records, RECORDS});
    for (uint64_t round = 0; round < 30; round++) {
        /* The first rounds ask about the last samples of blocks. */
        uint64_t at = round < 3 ? 20480 * (round + 1) - 5 : random_below(&random, 70000);
        int64_t expected = 0;
        for (size_t i = 0; i < RECORDS; i++)
            expected += records[i].time == at ||
                        (records[i].time < at && i + 1 < RECORDS && records[i + 1].time > at);
        tseek_query query = {.from = {(int64_t)at, TSEEK_ON_CLOCK}, .length = 1};
        cr_expect_eq(ask(".", 0, query), expected, "at %" PRIu64, at);
    }
    cr_expect_str_neq(text(&messages), "");
}

Test(hpctoolkit, more_raw_files_than_may_be_open_equal_the_same_run_in_version_4) {
    generate_request request = {.path = folder, .events = 3000, .tracks = 300, .names = 20};
    cr_assert(generate_hpctoolkit_raw(&request));
    cr_assert_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){128, 128}), 0);
    tseek_query query = {.flags = TSEEK_QUERY_ARGS};
    cr_assert_eq(ask(".", 0, query), 3000, "%s", text(&messages));
    char *raw = strdup(text(&listing));
    cr_assert(raw && generate_hpctoolkit(&request));
    cr_assert_eq(ask(".", 0, query), 3000, "%s", text(&messages));
    cr_expect_str_eq(text(&messages), "");
    /* Only version 4 has a node in its labels. */
    const char *expected = raw;
    for (const char *line = text(&listing); *line;) {
        const char *node = strstr(line, "NODE"), *rank = strstr(node, "RANK");
        size_t before = (size_t)(node - line), after = strcspn(rank, "\n") + 1;
        cr_assert(!strncmp(expected, line, before) && !strncmp(expected + before, rank, after));
        expected += before + after;
        line = rank + after;
    }
    free(raw);
}

/* ---- Bad input ---- */

Test(hpctoolkit, a_time_past_64_bit_nanoseconds_is_skipped_and_not_wrapped) {
    const hpc_line line = HPC_LINE({1, IN_MAIN}, {INT64_MAX / 1000 + 1, IN_MAIN}, {3, IN_MAIN});
    save_usual(LEGACY);
    save("trace.db", hpc_legacy_trace(&line, 1, usual_widths));
    cr_expect_eq(ask(".", 0, (tseek_query){0}), 2);
    cr_expect_str_eq(text(&listing), "1000 0 0 RANK 1 THREAD 0\n3000 0 0 RANK 1 THREAD 0\n");
    EXPECT_IN(messages, "does not fit");
    cr_expect_eq(ask(".", TSEEK_OPEN_STRICT, (tseek_query){0}), TSEEK_E_FORMAT);
}

Test(hpctoolkit, a_cycle_or_a_stray_pointer_in_the_tree_costs_only_the_names) {
    save_usual(V4);
    change("meta.db", META_MAIN_AT, 40, 8, false);
    change("meta.db", META_MAIN_AT + 8, META_MAIN_AT, 8, false);
    expect_no_names("cycle");
    EXPECT_IN(listing, "PROFILE 3");
    static const size_t pointers[] = {META_TREE_AT, META_MAIN_AT + 8, META_MAIN_AT + 32};
    for (size_t i = 0; i < TS_COUNT_OF(pointers); i++) {
        save_usual(V4);
        change("meta.db", pointers[i], 152, 8, false);
        expect_no_names("meta.db");
    }
}

Test(hpctoolkit, xml_of_another_kind_or_with_entities_gives_no_names) {
    static const char *const documents[] = {
        "<html/>",
        "<!DOCTYPE x [<!ENTITY a 'main'>]><HPCToolkitExperiment version='4.0'>"
        "<PF n='&a;'><S it='3'/></PF></HPCToolkitExperiment>",
    };
    for (size_t i = 0; i < TS_COUNT_OF(documents); i++) {
        save_usual(PROF2);
        ts_buffer xml = {0};
        ts_put_string(&xml, documents[i]);
        save("experiment.xml", xml);
        expect_no_names("malformed");
    }
}

Test(hpctoolkit, a_header_that_cannot_be_read_is_refused_with_its_cause) {
    static const struct {
        form kind;
        size_t at, width;
        uint64_t value;
        const char *cause;
    } cases[] = {
        {V4, 14, 1, 5, "byte 14: version 5"},
        {V4, V4_LINE_COUNT_AT, 4, UINT32_MAX, "byte 40: a table of 4294967295 lines"},
        {V4, V4_LINE_COUNT_AT + 4, 1, 0, "too few"},
        {LEGACY, 32, 4, 0x06870630, "draft"},
        {LEGACY, 80, 8, UINT64_MAX, "does not fit"},
        {LEGACY, 320, 4, 9, "byte 320: a field width is 9"},
        {PROF2, 18, 4, 4, "does not fit"},
        {MERGED, 4, 4, UINT32_MAX, "does not fit"},
        {RAW, 31, 1, 2, "experimental"},
        {RAW, 22, 1, '2', "01.01"},
    };
    for (size_t i = 0; i < TS_COUNT_OF(cases); i++) {
        form kind = cases[i].kind;
        save_usual(kind);
        change(files_of[kind][0], cases[i].at, cases[i].value, cases[i].width, kind != V4);
        expect_failure(TSEEK_E_FORMAT, cases[i].cause);
    }
}

Test(hpctoolkit, a_database_without_lines_or_without_a_trace_says_so) {
    save_usual(V4);
    save("trace.db", hpc_v4_trace(NULL, 0));
    cr_expect_eq(list("."), 0);
    EXPECT_IN(messages, "no lines");
    remove(path_of("trace.db"));
    expect_failure(TSEEK_E_FORMAT, "-t");
}

Test(hpctoolkit, one_bad_line_does_not_hide_the_others) {
    save_usual(V4);
    change("trace.db", V4_TABLE_AT + 8, V4_TABLE_AT, 8, false);
    cr_expect_eq(list("."), 2);
    EXPECT_IN(messages, "outside");
    save_usual(RAW);
    save(RAW_1, (ts_buffer){0});
    cr_expect_eq(list("."), 2);
    EXPECT_IN(listing, "7000 0 2 RANK 3");
    EXPECT_IN(messages, RAW_1);
}

Test(hpctoolkit, lines_that_share_their_records_are_refused) {
    static const hpc_record records[100];
    save("trace.db", hpc_v4_trace((hpc_line[]){{records, 100}, {0}}, 2));
    change("trace.db", V4_TABLE_AT + 32 + 8, V4_TABLE_AT + 64, 8, false);
    expect_failure(TSEEK_E_FORMAT, "overlap");
}

/* How many of the usual records end within `size` bytes of the trace, found by their content. */
static int64_t whole_records(form kind, const ts_buffer *trace, size_t size) {
    int64_t count = kind == RAW ? 3 : 0; /* in the other files */
    for (size_t i = kind == RAW ? 2 : 0; i < TS_COUNT_OF(usual_lines); i++) {
        for (size_t k = 0; k < usual_lines[i].count; k++) {
            hpc_record record = usual_lines[i].records[k];
            ts_buffer bytes = {0};
            hpc_poke(&bytes, 0, record.time / (kind == LEGACY ? 1000 : 1), 8, kind != V4);
            hpc_poke(&bytes, 8, record.context, 4, kind != V4);
            const uint8_t *found = memmem(trace->data, trace->size, bytes.data, bytes.size);
            cr_assert_not_null(found);
            count += (size_t)(found - trace->data) + (kind == RAW ? 16 : 12) <= size;
            ts_buffer_release(&bytes);
        }
    }
    return count;
}

Test(hpctoolkit, every_cut_of_a_trace_gives_its_whole_records_and_a_message) {
    for (form kind = 0; kind < FORMS; kind++) {
        save_usual(kind);
        ts_buffer trace = load(files_of[kind][0]);
        for (size_t size = 0; size < trace.size; size++) {
            write_start(files_of[kind][0], &trace, size);
            int64_t events = ask(".", TSEEK_OPEN_REBUILD, (tseek_query){0});
            int64_t whole = whole_records(kind, &trace, size);
            cr_assert(events == whole || (events == TSEEK_E_FORMAT && !whole),
                      "form %d, %zu bytes: %" PRId64 " %s", kind, size, events, text(&messages));
            bool looks_whole = kind == RAW && size >= 32 && size % 16 == 0;
            cr_assert(looks_whole || messages.size, "form %d, %zu bytes", kind, size);
        }
        ts_buffer_release(&trace);
    }
}

Test(hpctoolkit, a_cut_sibling_costs_no_sample_and_never_goes_unsaid) {
    for (form kind = V4; kind <= LEGACY; kind++) {
        save_usual(kind);
        for (const char *const *name = files_of[kind] + 1; *name; name++) {
            ts_buffer sibling = load(*name);
            for (size_t size = 0; size < sibling.size; size += 17) {
                write_start(*name, &sibling, size);
                cr_assert_eq(list("."), 5, "%s, %zu bytes: %s", *name, size, text(&messages));
                cr_assert(strstr(text(&messages), *name) || !strcmp(text(&listing), usual_listing),
                          "%s, %zu bytes", *name, size);
            }
            save(*name, sibling);
        }
    }
}

Test(hpctoolkit, damaged_bytes_give_an_answer_or_a_refusal) {
    uint64_t random = 1;
    for (form kind = 0; kind < FORMS; kind++) {
        save_usual(kind);
        for (const char *const *name = files_of[kind]; *name; name++) {
            ts_buffer whole = load(*name);
            for (int round = 0; round < 40; round++) {
                write_start(*name, &whole, whole.size);
                for (int i = 0; i <= round % 3; i++)
                    change(*name, random_below(&random, whole.size), random_next(&random), 1,
                           false);
                int64_t events =
                    ask(".", TSEEK_OPEN_REBUILD, (tseek_query){.flags = TSEEK_QUERY_ARGS});
                bool refused = events == TSEEK_E_FORMAT || events == TSEEK_E_LIMIT;
                cr_assert(name == files_of[kind] ? events >= 0 || refused : events == 5,
                          "form %d, %s, round %d: %s", kind, *name, round, text(&messages));
            }
            save(*name, whole);
        }
    }
}
