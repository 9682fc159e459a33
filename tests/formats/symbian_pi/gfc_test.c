/* The GFC stream, packed and raw. */
#include "bench/generate/generate.h"
#include "tests/formats/symbian_pi/files.h"

#include <inttypes.h>

#define FIRST_SAMPLE "\x81\x81\x01\x10\x20"

Test(symbian_gfc, deltas_add_or_subtract_and_repeats_copy) {
    expect_rows(LIST(BYTES(GFC_HEADER "\x84\x84\x01\x00\x10\x00\x80\x01\x20\x00\x80"
                                      "\xff\x00\x02"
                                      "\xff\x00\x00"
                                      "\x01\x81\x01\x10\x00"
                                      "\x83\x04\x03\x10\x00\x01\x01\xa0\xff\x7f"),
                     "start dur track kind name args"),
                "1000000 1000000 unknown sample <unknown> "
                "{\"pc\":2147487744,\"lr\":2147491841,\"cpu\":0}\n"
                "2000000 1000000 unknown sample <unknown> "
                "{\"pc\":2147487744,\"lr\":2147491841,\"cpu\":0}\n"
                "3000000 1000000 unknown sample <unknown> "
                "{\"pc\":2147487744,\"lr\":2147491841,\"cpu\":0}\n"
                "4000000 1000000 unknown sample <unknown> "
                "{\"pc\":2147487728,\"lr\":2147491841,\"cpu\":0}\n"
                "7000000 1000000 unknown sample <unknown> "
                "{\"pc\":2147553280,\"lr\":32768,\"cpu\":0}\n");
}

Test(symbian_gfc, every_known_version_is_read_and_no_other) {
    expect_rows(LIST(BYTES("\020Bappea_V0.91_GFC" FIRST_SAMPLE), "start"), "1000000\n");
    expect_rows(LIST(BYTES("\020Bappea_V1.00_GFC" FIRST_SAMPLE), "start"), "1000000\n");
    expect_rows(LIST(BYTES(GFC_HEADER), "reader version events", .question = TSEEK_INFO),
                "symbian-pi GFC 1.10 0\n");
    expect_message(LIST(BYTES("\020Bappea_V2.00_GFC" FIRST_SAMPLE), NULL), TSEEK_E_FORMAT,
                   "GFC version other than");
    expect_message(LIST(BYTES("\020Bappea_V1.22_ITT"), NULL), TSEEK_E_FORMAT,
                   "not that of the GFC or GPP sampler");
}

Test(symbian_gfc, a_time_word_is_absolute_and_the_clock_may_wrap) {
    expect_rows(LIST(BYTES(GFC_HEADER FIRST_SAMPLE "\x81\x81\xff\x00\x00\xff\xff\xff\xff"
                                                   "\xff\x00\x01"
                                                   "\x81\x81\xff\x00\x00\xe8\x03\x00\x00"),
                     "start"),
                "1000000\n4294967295000000\n4294967296000000\n4294968296000000\n");
}

Test(symbian_gfc, a_delta_that_changes_nothing_is_one_sample) {
    expect_rows(LIST(BYTES(GFC_HEADER FIRST_SAMPLE "\x81\x81\x04\x00\x00"), "start"),
                "1000000\n5000000\n");
}

Test(symbian_gfc, the_interval_sets_durations_and_the_step_of_repeats) {
    tseek_text file = BYTES(GFC_HEADER FIRST_SAMPLE "\xff\x00\x02");
    expect_rows(LIST(file, "start dur", .option = "interval=10ms"),
                "1000000 10000000\n11000000 10000000\n21000000 10000000\n");
    static const char *const wrong[] = {"interval=10", "interval=0", "interval=1.5ms",
                                        "interval=end-1s", "interval=5000000s"};
    for (size_t i = 0; i < TS_COUNT_OF(wrong); i++)
        expect_message(LIST(file, NULL, .option = wrong[i]), TSEEK_E_USAGE, "interval=10ms");
}

/* The length of the first sample of a packed stream with these steps. -1 stands for a repeat. */
static int64_t inferred_ms(const int *steps, size_t count) {
    ts_buffer file = {0};
    ts_put_string(&file, GFC_HEADER);
    uint64_t time = 0;
    for (size_t i = 0; i < count; i++) {
        if (steps[i] < 0) {
            put_gfc_repeat(&file, 1);
            time += 300;
        } else {
            time += (uint64_t)steps[i];
            put_gfc_delta(&file, 2, 2, (uint64_t)steps[i], time);
        }
    }
    return strtoll(LIST(keep(file), "dur").rows, NULL, 10) / 1000000;
}

#define INFERRED_MS(...) inferred_ms((int[]){__VA_ARGS__}, TS_COUNT_OF(((int[]){__VA_ARGS__})))

Test(symbian_gfc, the_interval_is_the_commonest_step_and_the_least_of_equals) {
    cr_expect_eq(INFERRED_MS(5, 5, 1, 5, 10), 5);
    cr_expect_eq(INFERRED_MS(8, 4, 8, 4), 4);
    cr_expect_eq(INFERRED_MS(0, 0, 0, 7), 7);
    cr_expect_eq(INFERRED_MS(9000), 1);
    cr_expect_eq(INFERRED_MS(300, 300, -1, 300, -1, 300, -1, 300), 300);
    expect_rows(LIST(BYTES(GFC_HEADER "\x81\x81\x05\x10\x20\xff\x00\x01"), "start dur"),
                "5000000 5000000\n10000000 5000000\n");
}

Test(symbian_gfc, the_interval_of_raw_records_is_inferred_too) {
    ts_buffer file = {0};
    for (uint32_t i = 0; i < 8; i++) {
        ts_put_le64(&file, 100);
        ts_put_le32(&file, 1000 + 20 * i);
    }
    expect_rows(LIST(keep(file), "start dur", .from = MS(1150)), "1140000000 20000000\n");
}

static tseek_text raw_file(size_t records, uint32_t first_time) {
    ts_buffer file = {0};
    for (uint32_t i = 0; i < records; i++) {
        ts_put_le32(&file, 100 + 8 * i);
        ts_put_le32(&file, 7);
        ts_put_le32(&file, first_time + i);
    }
    return keep(file);
}

Test(symbian_gfc, raw_records_are_found_from_eight_and_read_on_request_below_that) {
    expect_rows(LIST(raw_file(8, UINT32_MAX - 6), "start args", .from = MS(UINT32_MAX)),
                "4294967295000000 {\"pc\":148,\"lr\":7,\"cpu\":0}\n"
                "4294967296000000 {\"pc\":156,\"lr\":7,\"cpu\":0}\n");
    cr_expect_eq(LIST(raw_file(7, 1), NULL).status, TSEEK_E_FORMAT);
    listing forced = LIST(raw_file(7, 1), NULL, .reader = "symbian-pi");
    expect_message(forced, TSEEK_OK, "read as raw GFC");
    cr_expect_eq(forced.count, 7);
}

Test(symbian_gfc, a_cut_raw_file_keeps_its_whole_records) {
    tseek_text file = raw_file(10, 1);
    file.size -= 5;
    listing cut = LIST(file, NULL);
    expect_message(cut, TSEEK_OK, "byte 108");
    cr_expect_eq(cut.count, 9);
}

Test(symbian_gfc, a_bad_control_byte_ends_the_stream_with_its_offset) {
    static const uint8_t controls[] = {0x00, 0x05, 0x09, 0x41, 0x80, 0x85, 0xfe};
    for (size_t i = 0; i < 2 * sizeof controls; i++) {
        char file[] = GFC_HEADER FIRST_SAMPLE FIRST_SAMPLE FIRST_SAMPLE FIRST_SAMPLE FIRST_SAMPLE;
        file[22 + i % 2] = (char)controls[i / 2];
        listing got = LIST(BYTES(file), NULL);
        expect_message(got, TSEEK_OK, "malformed");
        expect_message(got, TSEEK_OK, "byte 22");
        cr_expect_eq(got.count, 1);
    }
}

Test(symbian_gfc, times_stop_before_they_overflow) {
    ts_buffer file = {0};
    ts_put_string(&file, GFC_HEADER);
    for (uint64_t i = 1; i < 3000; i++)
        put_gfc_delta(&file, 2, 2, UINT32_MAX, i * UINT32_MAX);
    listing got = LIST(keep(file), NULL);
    expect_message(got, TSEEK_OK, "292 years");
    cr_expect_eq(got.count, INT64_MAX / 1000000 / UINT32_MAX - 1);
}

/* Records of every shape, over several blocks, and the listing that they stand for. */
static void expect_random_stream_is_listed(uint32_t interval, const char *option) {
    ts_buffer file = {0}, expected = {0};
    ts_put_string(&file, GFC_HEADER);
    uint64_t random = interval, time = 0;
    uint32_t pc = 0, lr = 0;
    for (size_t record = 0; record < 10000; record++) {
        uint64_t dice = random_below(&random, 1000), count = 1, step = interval;
        if (dice < 200) {
            count = dice ? random_below(&random, 4) : 256 + random_below(&random, 300);
            put_gfc_repeat(&file, (uint16_t)count);
        } else {
            int64_t deltas[2];
            for (size_t i = 0; i < 2; i++)
                deltas[i] = (int64_t)random_next(&random) >> (32 + random_below(&random, 32));
            step = random_below(&random, dice < 900 ? 3 : 270);
            put_gfc_delta(&file, deltas[0], deltas[1], step, time + step);
            pc += (uint32_t)deltas[0];
            lr += (uint32_t)deltas[1];
        }
        for (; count; count--)
            ts_put_format(&expected,
                          "%" PRIu64 " {\"pc\":%" PRIu32 ",\"lr\":%" PRIu32 ",\"cpu\":0}\n",
                          (time += step) * 1000000, pc, lr);
    }
    listing got = LIST(keep(file), "start args", .option = option);
    cr_expect_str_eq(got.messages, "");
    cr_expect(strcmp(got.rows, keep(expected).bytes) == 0, "interval %" PRIu32, interval);
}

Test(symbian_gfc, random_records_give_back_their_samples) {
    expect_random_stream_is_listed(1, "interval=1ms");
    expect_random_stream_is_listed(254, "interval=254ms");
    expect_random_stream_is_listed(5000, "interval=5s");
}

Test(symbian_gfc, random_records_give_back_their_samples_without_vector_code) {
    setenv("TRACESEEK_PORTABLE", "1", 1);
    expect_random_stream_is_listed(7, "interval=7ms");
}
