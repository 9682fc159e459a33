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
