/* What a sound database gives, in each of its forms. */
#include "tests/formats/hpctoolkit/folder.h"

#include "bench/generate/generate.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/resource.h>

TestSuite(hpctoolkit, .init = make_folder, .fini = clean_up);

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

Test(hpctoolkit, raw_files_win_over_an_experiment_mt_that_hpcviewer_did_not_finish) {
    ts_buffer merged = hpc_merged_trace(usual_lines, 3);
    const size_t sizes[] = {0, 100, merged.size - 1};
    for (size_t i = 0; i < TS_COUNT_OF(sizes); i++) {
        save_usual(RAW);
        write_start("experiment.mt", &merged, sizes[i]);
        cr_expect_eq(list(RAW_1), 5);
        cr_expect_eq(ask(".", TSEEK_OPEN_STRICT, (tseek_query){.flags = TSEEK_QUERY_ARGS}), 5);
        cr_expect_str_eq(text(&listing), usual_listing);
        EXPECT_IN(messages, "did not finish");
    }
    ts_buffer_release(&merged);
}

static void save_xml(const char *prolog, const char *body) {
    ts_buffer xml = {0};
    ts_put_format(&xml, "%s<HPCToolkitExperiment version='2.2'>%s</HPCToolkitExperiment>", prolog,
                  body);
    save("experiment.xml", xml);
}

Test(hpctoolkit, the_bytes_of_the_xml_are_kept_whatever_it_declares) {
    static const char *const prologs[] = {
        "<?xml version='1.0'?>",
        "<?xml version='1.0' encoding='windows-1252'?>",
        "<?xml version='1.0' encoding='ISO-8859-1'?>",
        "\r\n<?xml version='1.0'?>",
        "\xef\xbb\xbf\n <?xml version='1.0' encoding='UTF-8'?>",
    };
    save(RAW_1, hpc_raw_trace((hpc_line)HPC_LINE({1, 1}, {2, 2}), 1, 0));
    for (size_t i = 0; i < TS_COUNT_OF(prologs); i++) {
        save_xml(prologs[i], "<PF n='\xc3\xa9&#233;'><S it='1'/></PF>"
                             "<PF n='caf\xe9\x80\xff'><S it='2'/></PF>");
        cr_expect_eq(list("experiment.xml"), 2);
        cr_expect_str_eq(text(&messages), "");
        EXPECT_IN(listing, "[\"\xc3\xa9\xc3\xa9\"]");
        const char *name = "caf\xe9\x80\xff";
        cr_expect_eq(ask(".", 0, (tseek_query){.names = {&name, 1}}), 1, "%s", text(&messages));
    }
}

Test(hpctoolkit, samples_in_two_loops_of_a_function_have_their_own_file_and_line) {
    save(RAW_1, hpc_raw_trace((hpc_line)HPC_LINE({1, 1}, {2, 2}, {3, 3}, {4, 4}), 1, 0));
    save_xml("", "<File i='1' n='a.c'/><File i='2' n='b.h'/><PF n='f' f='1'>"
                 "<L><S it='1' l='10'/></L><L f='2'><S it='2' l='20'/></L><S it='3' l='0'/>"
                 "<C><PF n='g'><S it='4' l='30'/></PF></C></PF>");
    cr_expect_eq(list("."), 4);
    EXPECT_IN(listing, "{\"context\":1,\"file\":\"a.c\",\"line\":10}");
    EXPECT_IN(listing, "{\"context\":2,\"file\":\"b.h\",\"line\":20}");
    EXPECT_IN(listing, "{\"context\":3}");
    EXPECT_IN(listing, "{\"context\":4,\"line\":30}");
}

Test(hpctoolkit, a_call_tree_need_not_fit_in_memory) {
    enum { CONTEXTS = 30000 };
    save(RAW_1, hpc_raw_trace((hpc_line)HPC_LINE({1, 3}, {2, 90000}, {3, IN_FAR_MAIN}), 1, 0));
    ts_buffer tree = {0};
    ts_put_format(&tree, "<PF n='f' f='a.c'><S it='%u' l='7'/>", IN_FAR_MAIN);
    for (int i = 1; i <= CONTEXTS; i++)
        ts_put_format(&tree, "<S it='%d' l='%d'/>", 3 * i, i);
    ts_put_format(&tree, "</PF>");
    save_xml("", text(&tree));
    ts_buffer_release(&tree);
    memory_limit = 4 * TS_MIB;
    cr_expect_eq(list("."), 3, "%s", text(&messages));
    EXPECT_IN(listing, "{\"context\":3,\"file\":\"a.c\",\"line\":1}");
    EXPECT_IN(listing, "{\"context\":90000,\"file\":\"a.c\",\"line\":30000}");
    EXPECT_IN(listing, "{\"context\":4000000000,\"file\":\"a.c\",\"line\":7}");
}

enum { IDLE = 1, KERNEL = 2 };

static void save_stream(hpc_line line) {
    save(RAW_1, hpc_raw_trace(line, 1, 4));
    save_xml("", "<PF n='&lt;no activity>'><S it='1'/></PF><PF n='kernel'><S it='2'/></PF>");
}

Test(hpctoolkit, an_operation_that_is_written_late_ends_the_idle_time_before_it) {
    save_stream((hpc_line)HPC_LINE({80, KERNEL}, {130, IDLE}, {10, KERNEL}, {40, IDLE},
                                   {180, KERNEL}, {230, IDLE}, {90, KERNEL}, {100, IDLE}));
    const char *idle = "<no activity>";
    cr_expect_eq(ask(".", TSEEK_OPEN_STRICT, (tseek_query){.names = {&idle, 1}}), 4);
    cr_expect_str_eq(text(&listing), "40 40 0 RANK 1 THREAD 0\n100 0 0 RANK 1 THREAD 0\n"
                                     "130 50 0 RANK 1 THREAD 0\n230 0 0 RANK 1 THREAD 0\n");
}

Test(hpctoolkit, a_moment_of_a_shuffled_stream_is_idle_just_if_no_operation_covers_it) {
    enum { OPERATIONS = 3000, LENGTH = 200000 };
    static hpc_record records[2 * OPERATIONS];
    static bool busy[LENGTH + 100];
    uint64_t random = 1;
    for (size_t i = 0; i < OPERATIONS; i++) {
        uint64_t start = i < 2 ? i * LENGTH : random_below(&random, LENGTH);
        uint64_t length = random_below(&random, 100);
        records[2 * i] = (hpc_record){start, KERNEL};
        records[2 * i + 1] = (hpc_record){start + length, IDLE};
        memset(busy + start, true, length);
    }
    save_stream((hpc_line){records, TS_COUNT_OF(records)});
    const char *idle = "<no activity>";
    ask(".", 0, (tseek_query){.names = {&idle, 1}});
    cr_expect_str_eq(text(&messages), "");
    static uint8_t idle_samples[LENGTH + 100];
    for (const char *row = text(&listing); *row; row = strchr(row, '\n') + 1) {
        char *after_start;
        uint64_t start = strtoull(row, &after_start, 10);
        uint64_t end = start + strtoull(after_start, NULL, 10);
        for (uint64_t time = start; time < end; time++)
            idle_samples[time]++;
    }
    size_t wrong = 0;
    for (size_t time = 0; time < LENGTH; time++)
        wrong += idle_samples[time] != !busy[time];
    cr_expect_eq(wrong, 0);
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
    /* Only version 4 has a node in its labels, and source lines in its args. */
    const char *expected = raw;
    for (const char *line = text(&listing); *line;) {
        const char *node = strstr(line, "NODE"), *rank = strstr(node, "RANK");
        size_t before = (size_t)(node - line), after = strcspn(rank, "{");
        after += strcspn(rank + after, ",}");
        cr_assert(!strncmp(expected, line, before) && !strncmp(expected + before, rank, after));
        expected = strchr(expected, '\n') + 1;
        line = strchr(line, '\n') + 1;
    }
    free(raw);
}
