/* A damaged database gives what is whole in it, or is refused with the cause. */
#include "tests/formats/hpctoolkit/folder.h"

#include "bench/generate/generate.h"

#include <inttypes.h>

TestSuite(hpctoolkit_damage, .init = make_folder, .fini = clean_up);

Test(hpctoolkit_damage, a_time_past_64_bit_nanoseconds_is_skipped_and_not_wrapped) {
    const hpc_line line = HPC_LINE({1, IN_MAIN}, {INT64_MAX / 1000 + 1, IN_MAIN}, {3, IN_MAIN});
    save_usual(LEGACY);
    save("trace.db", hpc_legacy_trace(&line, 1, usual_widths));
    cr_expect_eq(ask(".", 0, (tseek_query){0}), 2);
    cr_expect_str_eq(text(&listing), "1000 0 0 RANK 1 THREAD 0\n3000 0 0 RANK 1 THREAD 0\n");
    EXPECT_IN(messages, "does not fit");
    cr_expect_eq(ask(".", TSEEK_OPEN_STRICT, (tseek_query){0}), TSEEK_E_FORMAT);
}

Test(hpctoolkit_damage, a_cycle_or_a_stray_pointer_in_the_tree_costs_only_the_names) {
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

Test(hpctoolkit_damage, xml_of_another_kind_or_with_entities_gives_no_names) {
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

Test(hpctoolkit_damage, a_header_that_cannot_be_read_is_refused_with_its_cause) {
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

Test(hpctoolkit_damage, a_database_without_lines_or_without_a_trace_says_so) {
    save_usual(V4);
    save("trace.db", hpc_v4_trace(NULL, 0));
    cr_expect_eq(list("."), 0);
    EXPECT_IN(messages, "no lines");
    remove(path_of("trace.db"));
    expect_failure(TSEEK_E_FORMAT, "-t");
}

Test(hpctoolkit_damage, one_bad_line_does_not_hide_the_others) {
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

Test(hpctoolkit_damage, lines_that_share_their_records_are_refused) {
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

Test(hpctoolkit_damage, every_cut_of_a_trace_gives_its_whole_records_and_a_message) {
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

Test(hpctoolkit_damage, a_cut_sibling_costs_no_sample_and_never_goes_unsaid) {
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

Test(hpctoolkit_damage, damaged_bytes_give_an_answer_or_a_refusal) {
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
