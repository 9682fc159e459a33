/* Flows, and slices. */
#include "tests/formats/perfetto/files.h"

#include "tests/support/slicing.h"

/* A trace has a line for each packet. */
/* clang-format off */

static const char flows[] = APP
                            TRACK(3, THREAD(7, 9, "io"))
                            BEGIN(10, 2, "post", "")
                            END(20, 2, "47=f5")
                            INSTANT(50, 2, "post again", "36=5")
                            INSTANT(30, 3, "run", "47=f5")
                            INSTANT(40, 3, "finish", "48=f5")
                            INSTANT(60, 3, "run again", "42=5");

static const char two_processes[] = APP
                                    TRACK(3, PROCESS(1, "init"))
                                    TRACK(4, UNDER(3) NAMED("heap") "8{}")
                                    BEGIN(1000, 2, "work", ARG("k", "4=1"))
                                    VALUE(1500, 4, "30=9")
                                    END(2000, 2, "")
                                    INSTANT(3000, 0, "nobody", "");

static const char with_async[] = APP
                                 BEGIN(10, 2, "work", "")
                                 END(20, 2, "")
                                 BEGIN(10, 5, "request", "")
                                 END(60, 5, "");

/* By their times alone, "request" would hold "timer" and "tick", and "timer" would hold "parse". */
static const char overlapping[] = APP
                                  BEGIN(10, 5, "request", "")
                                  BEGIN(10, 5, "connect", "")
                                  END(15, 5, "")
                                  BEGIN(20, 6, "timer", "")
                                  BEGIN(21, 6, "callback", "47=f5")
                                  END(22, 6, "")
                                  BEGIN(30, 5, "parse", "48=f5")
                                  END(40, 5, "")
                                  END(50, 6, "")
                                  INSTANT(55, 7, "tick", "")
                                  BEGIN(55, 8, "late", "")
                                  END(60, 5, "")
                                  END(90, 8, "");

/* clang-format on */

Test(perfetto_slices, async_spans_stay_out_of_the_sums) {
    tseek_text slice = slice_of_file(trace_of(with_async));
    expect_rows(LIST(slice, "name self", .question = TSEEK_TOP), "work 10\n");
    expect_rows(LIST(slice, "name self", .question = TSEEK_TOP, .query.flags = TSEEK_QUERY_ASYNC),
                "request 50\nwork 10\n");
}

Test(perfetto_flows, events_that_share_an_id_are_one_flow_until_one_ends_it) {
    tseek_text slice = slice_of_file(trace_of(flows));
    ts_buffer ends = {0};
    ts_json_iterator records = ts_json_elements(ts_json_member(slice, BYTES("traceEvents")));
    for (tseek_text record; ts_json_next_element(&records, &record);) {
        tseek_text event = ts_json_member(record, BYTES("event"));
        tseek_text name = ts_json_member(event, BYTES("name"));
        if (event.bytes)
            ts_put_format(&ends, "%c%c%.*s ", ts_json_member(record, BYTES("ph")).bytes[1],
                          ts_json_member(record, BYTES("id")).bytes[0], (int)name.size, name.bytes);
    }
    cr_expect_str_eq(keep(ends).bytes,
                     "s1\"post\" t1\"run\" f1\"finish\" s2\"post again\" f2\"run again\" ");
}

static const char *names_linked_to(tseek_text file, const char *name) {
    listing found = LIST(file, "id", .query.columns = ONLY("id"), .query.names = ONLY(name));
    return LIST(file, "name", .query.linked = {strtoll(found.rows, NULL, 10), true}).rows;
}

Test(perfetto_flows, linked_gives_the_rest_of_a_flow_in_a_trace_and_in_its_slice) {
    const tseek_text files[] = {trace_of(flows), slice_of_file(trace_of(flows))};
    for (size_t i = 0; i < TS_COUNT_OF(files); i++) {
        cr_expect_str_eq(names_linked_to(files[i], "post"), "run\nfinish\n");
        cr_expect_str_eq(names_linked_to(files[i], "run"), "post\nfinish\n");
        cr_expect_str_eq(names_linked_to(files[i], "run again"), "post again\n");
    }
}

Test(perfetto_slices, processes_keep_their_ids_names_threads_and_counters) {
    tseek_text slice = slice_of_file(trace_of(two_processes));
    expect_rows(
        LIST(
            slice, "start dur track process_name name",
            .query.columns = {(const char *[]){"start", "dur", "track", "process_name", "name"}, 5},
            .to = {2500, TSEEK_ON_CLOCK}),
        "1000 1000 7/8 app work\n1500 0 1//counters init heap\n");
    expect_rows(LIST(slice, "track_name name", .from = {2500, TSEEK_ON_CLOCK}), "global nobody\n");
}

Test(perfetto_slices, async_spans_nest_as_in_the_source_and_keep_their_flows) {
    tseek_text source = trace_of(overlapping), both[] = {source, slice_of_file(source)};
    for (size_t i = 0; i < TS_COUNT_OF(both); i++) {
        expect_rows(LIST(both[i], "stack self", .question = TSEEK_TOP, .query.by = ONLY("stack")),
                    "[\"late\"] 35\n[\"request\"] 35\n[\"timer\"] 29\n[\"request\",\"parse\"] 10\n"
                    "[\"request\",\"connect\"] 5\n[\"timer\",\"callback\"] 1\n");
        expect_rows(LIST(both[i], "depth", .query.names = ONLY("tick")), "0\n");
        cr_expect_str_eq(names_linked_to(both[i], "callback"), "parse\n");
    }
}
