/* The GPP stream, and the threads that it gives to GFC's samples. */
#include "tests/formats/symbian_pi/files.h"

#include <inttypes.h>

/* At pc 64, thread 16 of a new process; two bytes on, thread 17 of the same one. */
#define MAIN "\x41\x80\x90\x8c\011wserv[8c]\016Main[c8a1f3d0]"
#define WORKER "\x83\x91\x8c\011IO[1][zz]"

Test(symbian_gpp, threads_are_defined_once_and_then_only_named) {
    tseek_text file = BYTES(GPP_HEADER MAIN WORKER "\x80\x82"
                                                   "\xfd\x90"
                                                   "\xfe");
    expect_rows(LIST(file, "start track track_name args"),
                "1000000 16 wserv[8c]::Main_16 {\"pc\":64,\"cpu\":0}\n"
                "2000000 17 wserv[8c]::IO[1][zz]_17 {\"pc\":66,\"cpu\":0}\n"
                "3000000 17 wserv[8c]::IO[1][zz]_17 {\"pc\":66,\"cpu\":0}\n"
                "4000000 17 wserv[8c]::IO[1][zz]_17 {\"pc\":66,\"cpu\":0}\n"
                "5000000 16 wserv[8c]::Main_16 {\"pc\":62,\"cpu\":0}\n"
                "6000000 16 wserv[8c]::Main_16 {\"pc\":60,\"cpu\":0}\n");
    expect_rows(LIST(file, "track", .question = TSEEK_TRACKS), "16\n17\n");
}

Test(symbian_gpp, samples_before_the_first_thread_have_none) {
    expect_rows(LIST(BYTES("\020Bappea_GPP_V1.10\x82\x80\x82" MAIN), "track"),
                "unknown\nunknown\nunknown\n16\n");
}

Test(symbian_gpp, the_interval_word_is_found_under_any_version) {
    expect_rows(LIST(BYTES("\020Bappea_GPP_V2.01\0\0\0\1" MAIN), "start dur"), "1000000 1000000\n");
    expect_rows(LIST(BYTES("\020Bappea_GPP_V1.64\0\0\1\0" MAIN), "start dur"),
                "256000000 256000000\n");
    expect_message(LIST(BYTES("\020Bappea_GPP_V2.01\0\0\0\0" MAIN), NULL), TSEEK_E_FORMAT,
                   "interval of 0");
    expect_message(LIST(BYTES("\020Bappea_GPP_V3.00" MAIN), NULL), TSEEK_E_FORMAT, "GPP version");
    listing overruled = LIST(BYTES(GPP_HEADER "\0\0\0\4" MAIN), "dur", .option = "interval=9ms");
    expect_message(overruled, TSEEK_OK, "records its own interval");
    cr_expect_str_eq(overruled.rows, "4000000\n");
}

Test(symbian_gpp, billions_of_repeats_are_counted_and_entered_anywhere) {
    ts_buffer bytes = {0};
    ts_put(&bytes, GPP_HEADER MAIN, sizeof(GPP_HEADER MAIN) - 1);
    for (int i = 0; i < 20; i++) {
        ts_put_byte(&bytes, 0x80);
        put_gpp_number(&bytes, 30000000000);
    }
    tseek_text file = keep(bytes);
    expect_rows(LIST(file, "count", .question = TSEEK_COUNT), "600000000001\n");
    expect_rows(LIST(file, "start", .from = MS(4294967295), .to = MS(4294967298)),
                "4294967295000000\n4294967296000000\n4294967297000000\n");
}

Test(symbian_gpp, a_repeat_that_overflows_time_or_an_endless_number_ends_the_stream) {
    listing late =
        LIST(BYTES("\020Bappea_GPP_V2.01\x80\0\0\0" MAIN "\x80\0\0\0\0\xa0"), NULL); /* 2^64 ms */
    expect_message(late, TSEEK_OK, "292 years");
    cr_expect_eq(late.count, 1);
    listing endless = LIST(BYTES(GPP_HEADER MAIN "\1\2\3\4\5\x86"), NULL);
    expect_message(endless, TSEEK_OK, "malformed");
    cr_expect_eq(endless.count, 1);
}

#define GFC_AT_64 GFC_HEADER "\x81\x81\x01\x40\x09"

Test(symbian_container, gfc_samples_take_the_thread_of_the_gpp_sample_of_their_time) {
    tseek_text gpp = BYTES(GPP_HEADER MAIN "\x80\x81"
                                           "\x81\x91\x8c\1W"
                                           "\x80\x81"
                                           "\x81\x90");
    tseek_text gfc = BYTES(GFC_AT_64 "\xff\x00\x02"
                                     "\x81\x81\x02\x00\x00"
                                     "\xff\x00\x02");
    for (size_t chunk_size = 1; chunk_size < 70; chunk_size += 1 + chunk_size / 4)
        expect_rows(LIST(joined(chunk_size, gpp, gfc), "start track"),
                    "1000000 16\n2000000 16\n3000000 17\n5000000 16\n"
                    "6000000 unknown\n7000000 unknown\n");
    expect_rows(LIST(joined(9, gpp, gfc), "track", .option = "stream=gpp"), "16\n16\n17\n17\n16\n");
}

Test(symbian_container, a_gfc_sample_between_ticks_has_no_thread) {
    tseek_text gpp = BYTES(GPP_HEADER "\0\0\0\4" MAIN "\x80\x89");
    tseek_text gfc = BYTES(GFC_HEADER "\x81\x81\x00\x40\x00"
                                      "\xff\x00\x01"
                                      "\x81\x81\x01\x00\x00"
                                      "\xff\x00\x01");
    expect_rows(LIST(joined(100, gpp, gfc), "start dur track"),
                "0 4000000 unknown\n4000000 4000000 16\n"
                "5000000 4000000 unknown\n9000000 4000000 unknown\n");
}

Test(symbian_container, other_cpus_come_from_gpp_and_other_samplers_are_skipped) {
    const tseek_text streams[] = {BYTES("filler"), BYTES(GPP_HEADER_CPU("3") MAIN),
                                  BYTES(GFC_AT_64), BYTES(GPP_HEADER MAIN),
                                  BYTES(GPP_HEADER_CPU("0") MAIN)};
    expect_rows(LIST(container_of(5, 5, (unsigned[]){200, 61, 2, 21, 1}, streams), "track args"),
                "16 {\"pc\":64,\"lr\":9,\"cpu\":0}\n"
                "16 {\"pc\":64,\"cpu\":1}\n"
                "16 {\"pc\":64,\"cpu\":3}\n");
}

Test(symbian_container, a_stream_that_is_asked_for_must_be_there) {
    expect_message(LIST(BYTES(GFC_AT_64), NULL, .option = "stream=gpp"), TSEEK_E_FORMAT,
                   "no GPP stream");
    expect_message(LIST(BYTES(GPP_HEADER), NULL, .option = "stream=gfc"), TSEEK_E_FORMAT,
                   "no GFC stream");
    expect_message(LIST(BYTES(GPP_HEADER), NULL, .option = "stream=mem"), TSEEK_E_USAGE,
                   "gfc and gpp");
}

Test(symbian_container, gpp_is_used_where_gfc_disagrees_with_it) {
    tseek_text file = joined(99, BYTES(GPP_HEADER MAIN "\x82"), BYTES(GFC_AT_64 "\xff\0\1"));
    listing got = LIST(file, "args");
    expect_message(got, TSEEK_OK, "GPP is used");
    cr_expect_str_eq(got.rows, "{\"pc\":64,\"cpu\":0}\n{\"pc\":66,\"cpu\":0}\n");
    listing chosen = LIST(file, "args", .option = "stream=gfc");
    expect_message(chosen, TSEEK_OK, "different addresses");
    cr_expect_not_null(strstr(chosen.rows, "\"lr\":9"));
}

static tseek_text gpp_longer_by(int64_t samples, tseek_text gfc) {
    ts_buffer gpp = copy_of(BYTES(GPP_HEADER MAIN "\x80"));
    put_gpp_number(&gpp, samples);
    return joined(99, keep(gpp), gfc);
}

Test(symbian_container, gpp_is_used_where_gfc_ends_over_1000_samples_before_it) {
    expect_rows(LIST(gpp_longer_by(1000, BYTES(GFC_AT_64)), "start"), "1000000\n");
    tseek_text file = gpp_longer_by(1001, BYTES(GFC_AT_64));
    cr_expect_eq(LIST(file, NULL).count, 1002);
    listing chosen = LIST(file, NULL, .option = "stream=gfc");
    expect_message(chosen, TSEEK_OK, "past the end of GFC");
    cr_expect_eq(chosen.count, 1);
}

Test(symbian_container, damage_in_gfc_is_reported_although_gpp_replaces_it) {
    listing got = LIST(gpp_longer_by(1001, BYTES(GFC_AT_64 "\x07\x07\x07\x07")), NULL);
    expect_message(got, TSEEK_OK, "malformed");
    cr_expect_eq(got.count, 1002);
}

Test(symbian_container, a_stream_with_a_bad_header_costs_only_itself) {
    listing got = LIST(joined(99, BYTES(GPP_HEADER MAIN), BYTES("\020Bappea_V9.99_GFC")), "args");
    expect_message(got, TSEEK_OK, "its stream is left out");
    cr_expect_str_eq(got.rows, "{\"pc\":64,\"cpu\":0}\n");
}

/* One GFC run spans several blocks, while threads whose ids share their low bits come and go. */
Test(symbian_container, blocks_resume_inside_a_run_and_know_which_threads_are_new) {
    enum { SAMPLES = 14000, SAMPLES_PER_NEW_THREAD = 25, ID_STEP = 128 };
    ts_buffer gpp = {0}, gfc = {0}, expected = {0};
    ts_put_string(&gpp, GPP_HEADER);
    ts_put_string(&gfc, GFC_HEADER);
    put_gfc_repeat(&gfc, SAMPLES);
    for (int i = 0; i < SAMPLES; i++) {
        int newest = i / SAMPLES_PER_NEW_THREAD, turn = i % SAMPLES_PER_NEW_THREAD;
        int thread = turn ? i * 31 % (newest + 1) : newest;
        ts_put_byte(&gpp, 0x81);
        put_gpp_number(&gpp, (int64_t)thread * ID_STEP);
        if (!turn) {
            put_gpp_number(&gpp, thread / 2);
            if (thread % 2 == 0)
                ts_put_format(&gpp, "\4p%03d", thread / 2);
            ts_put_string(&gpp, "\1t");
        }
        ts_put_format(&expected, "%d000000 p%03d::t_%d\n", i + 1, thread / 2, thread * ID_STEP);
    }
    tseek_text file = joined(9996, keep(gpp), keep(gfc));
    const char *rows = keep(expected).bytes;
    cr_expect(strcmp(LIST(file, "start track_name").rows, rows) == 0);
    cr_expect(strcmp(LIST(file, "start track_name", .option = "stream=gpp").rows, rows) == 0);
}
