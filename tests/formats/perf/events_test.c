/* What becomes a sample, an instant, a counter or a switch. */
#include "tests/formats/perf/recorder.h"

#include "tests/support/slicing.h"

Test(perf_events, a_thread_has_the_name_of_its_time) {
    ts_buffer file = begin_recording();
    put_sample(&file, USER, THREAD(2, 2), 30, 1);
    put_sample(&file, USER, THREAD(2, 2), 50, 0xab);
    put_sample(&file, USER, 0, 60, 1);
    put_comm(&file, THREAD(1, 1), 10, "shell");
    put_fork(&file, PERF_FORK, 2, 1, 20);
    put_comm(&file, THREAD(2, 2), 40, "cc");
    cr_expect_str_eq(LIST(keep(file), "start dur track track_name args").rows,
                     "30 10 2/2 cc {\"comm\":\"shell\",\"ip\":\"0x1\",\"period\":10}\n"
                     "50 10 2/2 cc {\"comm\":\"cc\",\"ip\":\"0xab\",\"period\":10}\n"
                     "60 10 0/0 swapper {\"comm\":\"swapper\",\"ip\":\"0x1\",\"period\":10}\n");
}

Test(perf_events, thread_0_is_idle_in_a_slice_too) {
    ts_buffer file = begin_recording();
    put_sample(&file, USER, THREAD(2, 2), 30, 1);
    put_sample(&file, USER, 0, 60, 1);
    tseek_text recording = keep(file), slice = slice_of_file(recording);
    cr_expect_str_eq(LIST(recording, "busy idle", .question = TSEEK_BUSY).rows, "10 30\n");
    expect_rows(LIST(slice, "busy idle", .question = TSEEK_BUSY), "10 30\n");
    const listing_request work = {"track self", .question = TSEEK_TOP,
                                  .query = {.flags = TSEEK_QUERY_NO_IDLE, .by = ONLY("track")}};
    cr_expect_str_eq(list_bytes(recording, work).rows, "2/2 10\n");
    expect_rows(list_bytes(slice, work), "2/2 10\n");
    expect_rows(LIST(slice, "start dur", .query.cats = ONLY("sample")), "30 10\n60 10\n");
}

static tseek_text two_events(void) {
    ts_buffer file = begin_pipe();
    put_attr(&file, 1, HARDWARE, 0, 0, 0);
    put_attr(&file, 2, SOFTWARE, 2, 0, 0);
    /* The gaps give 3, 2.5 and 100 ns for each count. */
    static const uint64_t times[] = {100, 130, 180, 680}, periods[] = {1, 10, 20, 5};
    for (size_t i = 0; i < TS_COUNT_OF(times); i++)
        put_record(&file, PERF_SAMPLE, USER, WORDS(1, 1, THREAD(1, 1), times[i], periods[i]),
                   BYTES(""));
    put_record(&file, PERF_SAMPLE, USER, WORDS(2, 1, THREAD(1, 1), 700, 4), BYTES(""));
    return keep(file);
}

Test(perf_events, one_is_shown_at_the_weighted_median_of_its_rate) {
    listing got = LIST(two_events(), "kind name dur");
    cr_expect_str_eq(got.rows, "sample [unknown] 3\nsample [unknown] 25\nsample [unknown] 50\n"
                               "sample [unknown] 13\ninstant page-faults 0\n");
    expect_message(got, TSEEK_OK, "(estimated: 4)");
    expect_message(got, TSEEK_OK, "(other_events: 1)");
}

Test(perf_events, another_can_be_chosen) {
    cr_expect_str_eq(LIST(two_events(), "name dur", .option = "event=page-faults").rows,
                     "cycles 0\ncycles 0\ncycles 0\ncycles 0\n[unknown] 4\n");
    expect_message(LIST(two_events(), "name", .option = "event=page"), TSEEK_E_USAGE,
                   "no event is named \"page\"; it has cycles, page-faults");
}

Test(perf_events, a_group_gives_a_sample_and_counters_where_its_counts_rise) {
    enum { GROUP_WITH_IDS = 8 | 4 };
    ts_buffer file = begin_pipe();
    put_attr(&file, 1, SOFTWARE, 0, PERF_HAS_READ, GROUP_WITH_IDS);
    put_attr(&file, 2, SOFTWARE, 2, PERF_HAS_READ, GROUP_WITH_IDS);
    static const uint64_t clock[] = {10, 25, 25}, faults[] = {3, 3, 7};
    for (uint64_t i = 0; i < 3; i++)
        put_record(&file, PERF_SAMPLE, USER,
                   WORDS(1, 1, THREAD(1, 1), 100 * i, 0, 2, clock[i], 1, faults[i], 2), BYTES(""));
    cr_expect_str_eq(LIST(keep(file), "start kind dur value").rows,
                     "0 sample 10 -\n0 counter 0 3\n100 sample 15 -\n200 counter 0 7\n");
}

static void put_switch(ts_buffer *file, uint16_t misc, uint32_t tid, uint64_t time) {
    put_timed(file, PERF_SWITCH, misc, NULL, 0, NULL, THREAD(tid, tid), time);
}

Test(perf_events, a_switch_lasts_until_the_thread_arrives) {
    ts_buffer file = begin_recording();
    put_switch(&file, 0, 1, 30);
    put_switch(&file, 0, 1, 5);
    put_switch(&file, PERF_MISC_LEAVING | PERF_MISC_PREEMPTED, 1, 10);
    put_switch(&file, PERF_MISC_LEAVING, 1, 40);
    put_fork(&file, PERF_EXIT, 2, 1, 50);
    put_switch(&file, PERF_MISC_LEAVING, 2, 60);
    put_switch(&file, PERF_MISC_LEAVING, 0, 90);
    expect_rows(LIST(keep(file), "track name start dur unfinished"),
                "1/1 preempted 10 20 -\n1/1 blocked 40 50 1\n");
}

Test(perf_events, lost_records_are_an_instant_and_a_warning) {
    ts_buffer file = begin_recording();
    put_timed(&file, PERF_LOST, 0, WORDS(1, 12), NULL, THREAD(1, 1), 5);
    listing got = LIST(keep(file), "kind name args");
    cr_expect_str_eq(got.rows, "instant [lost] {\"records\":12}\n");
    expect_message(got, TSEEK_OK, "(lost_records: 12");
}

Test(perf_events, a_tracepoint_has_its_fields_as_args) {
    static const char format[] =
        "name: demo\nID: 7\nformat:\n"
        "\tfield:int common_pid;\toffset:0;\tsize:4;\tsigned:1;\n\n"
        "\tfield:char comm[4];\toffset:4;\tsize:4;\tsigned:1;\n"
        "\tfield:short pair[2];\toffset:8;\tsize:4;\tsigned:1;\n"
        "\tfield:__rel_loc char[] path;\toffset:12;\tsize:4;\tsigned:1;\n"
        "\tfield:__data_loc u8[] bytes;\toffset:16;\tsize:4;\tsigned:0;\n\nprint fmt: \"\"\n";
    ts_buffer formats = copy_of(BYTES("\027\010Dtracing0.6\0\0\010\0\020\0\0header_page\0"
                                      "\0\0\0\0\0\0\0\0header_event\0\0\0\0\0\0\0\0\0"
                                      "\0\0\0\0\1\0\0\0app\0\1\0\0\0"));
    ts_put_le64(&formats, sizeof format - 1);
    ts_put_string(&formats, format);
    ts_buffer file = begin_pipe();
    put_record(&file, PERF_TRACING_DATA, 0, WORDS(formats.size), BYTES(""));
    ts_put(&file, formats.data, formats.size);
    ts_buffer_release(&formats);
    put_attr(&file, 1, TRACEPOINT, 7, PERF_HAS_RAW, 0);
    put_record(&file, PERF_SAMPLE, USER, WORDS(1, 1, THREAD(1, 1), 5, 1),
               BYTES("\030\0\0\0....ab\0\0\377\377\2\0\4\0\2\0\026\0\2\0p\0\1\377"));
    cr_expect_str_eq(
        LIST(keep(file), "name args").rows,
        "app:demo {\"comm\":\"\",\"ip\":\"0x1\",\"period\":1,\"function\":\"[unknown]\","
        "\"field_comm\":\"ab\",\"pair\":[-1,2],\"path\":\"p\",\"bytes\":[1,255]}\n");
}
