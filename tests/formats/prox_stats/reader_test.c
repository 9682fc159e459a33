/* PROX logs: their counters, their clock, and cut or impossible files. */
#include "bench/generate/generate.h"
#include "formats/prox_stats/clock.h"
#include "tests/support/listing.h"

#include <stdio.h>

#define L4 "\4\4\10\10\10\10\10"
#define DPI "\4\4\10\10\10\10"

enum { GHZ = 1000000000, FIRST_TICK = 1000 };

typedef struct {
    const char *sizes; /* NULL for v025 */
    uint64_t entries, snapshots;
    uint64_t hz; /* default: 1 GHz */
} log_shape;

/* Entry e is core 3 + e / 2, task e % 2. Later entries of a snapshot have earlier times, and field
 * f of record r holds 10 r + f. */
static ts_buffer write_log(log_shape shape) {
    const char *sizes = shape.sizes ? shape.sizes : DPI;
    size_t fields = strlen(sizes);
    ts_buffer file = {0};
    ts_put_le64(&file, shape.hz ? shape.hz : GHZ);
    ts_put_le64(&file, FIRST_TICK);
    if (shape.sizes) {
        ts_put_le64(&file, shape.entries);
        ts_put_le64(&file, fields);
        ts_put_string(&file, sizes);
    }
    for (uint64_t record = 0; record < shape.entries * shape.snapshots; record++) {
        uint64_t entry = record % shape.entries;
        for (size_t field = 0; field < fields; field++) {
            uint64_t value = field == 0   ? 3 + entry / 2
                             : field == 1 ? entry % 2
                                          : 10 * record + field;
            if (field == fields - 1)
                value = FIRST_TICK * (2 + record / shape.entries) - entry;
            ts_put(&file, &value, (size_t)sizes[field]);
        }
    }
    return file;
}

#define LOG(...) keep(write_log((log_shape){.sizes = __VA_ARGS__}))

static tseek_text patched(log_shape shape, size_t offset, uint64_t value, size_t width) {
    ts_buffer file = write_log(shape);
    memcpy(file.data + offset, &value, width);
    return keep(file);
}

Test(prox, a_record_gives_a_counter_for_each_measured_field) {
    expect_rows(LIST(LOG(DPI, 2, 1), "start dur track track_name kind name value args"),
                "1999 0 1 core 3 task 1 counter rx_bytes 12 {\"lcore_id\":3,\"task_id\":1}\n"
                "1999 0 1 core 3 task 1 counter tx_bytes 13 {\"lcore_id\":3,\"task_id\":1}\n"
                "1999 0 1 core 3 task 1 counter drop_bytes 14 {\"lcore_id\":3,\"task_id\":1}\n"
                "2000 0 0 core 3 task 0 counter rx_bytes 2 {\"lcore_id\":3,\"task_id\":0}\n"
                "2000 0 0 core 3 task 0 counter tx_bytes 3 {\"lcore_id\":3,\"task_id\":0}\n"
                "2000 0 0 core 3 task 0 counter drop_bytes 4 {\"lcore_id\":3,\"task_id\":0}\n");
}

Test(prox, each_layout_names_its_fields) {
    expect_rows(LIST(LOG(L4, 1, 1), "name value"),
                "active_connections 2\nbundles_created 3\nrx_bytes 4\ntx_bytes 5\n");
    expect_rows(LIST(LOG(NULL, 3, 2), "track name value", .from = {3000, TSEEK_ON_CLOCK}),
                "0 drop_tx_fail 32\n0 rx_bytes 33\n0 tx_bytes 34\n");
    expect_rows(LIST(LOG("\10\4\4\10\4", 1, 1), "start name value args"),
                "2000 field2 2 {\"lcore_id\":3,\"task_id\":0}\n"
                "2000 field3 3 {\"lcore_id\":3,\"task_id\":0}\n");
}

Test(prox, only_the_gauge_is_signed) {
    ts_buffer file = write_log((log_shape){L4, 1, 1, 0});
    memset(file.data + 39 + 8, 0xff, 16);
    expect_rows(LIST(keep(file), "value"), "-1\n18446744073709551615\n4\n5\n");
}

Test(prox, the_widest_snapshot_is_read) {
    char sizes[65] = {0};
    memset(sizes, 8, 64);
    listing got = LIST(LOG(sizes, 64, 2), NULL);
    cr_expect_str_eq(got.messages, "");
    cr_expect_eq(got.count, (size_t)2 * 64 * 61);
}

Test(prox, the_clock_equals_a_128_bit_division) {
    uint64_t random = 1;
    for (size_t round = 0; round < 200000; round++) {
        uint64_t hz = random_next(&random) >> (1 + random_below(&random, 63));
        prox_clock clock = prox_clock_make(round % 4 && hz ? hz : 2500000000);
        uint64_t ticks = random_next(&random) >> random_below(&random, 64);
        ticks = TS_MIN(round % 3 ? ticks : ticks - ticks % clock.hz, clock.last_tick);
        ts_uint128 exact = (ts_uint128)ticks * GHZ / clock.hz;
        ts_uint128 past_last = ((ts_uint128)clock.last_tick + 1) * GHZ / clock.hz;
        if (exact > INT64_MAX || prox_clock_ns(&clock, ticks) != (int64_t)exact ||
            (clock.last_tick < UINT64_MAX && past_last <= INT64_MAX))
            cr_assert_fail("round %zu", round);
    }
}

Test(prox, a_long_uptime_is_exact_and_an_impossible_one_is_left_out) {
    enum { FIRST_TIME = 38 + 32 };
    expect_rows(
        LIST(patched((log_shape){DPI, 1, 1, 3000000000}, FIRST_TIME, UINT64_MAX - 1, 8), "start"),
        "6148914691236517204\n6148914691236517204\n6148914691236517204\n");
    listing late = LIST(patched((log_shape){DPI, 1, 2, 0}, FIRST_TIME, 1ULL << 63, 8), "value");
    expect_message(late, TSEEK_OK, "292 years");
    cr_expect_str_eq(late.rows, "12\n13\n14\n");
    expect_message(LIST(patched((log_shape){DPI, 1, 1, 0}, FIRST_TIME, 1ULL << 63, 8), NULL),
                   TSEEK_OK, "292 years");
}

Test(prox, every_cut_keeps_the_whole_snapshots) {
    enum { HEADER = 38, SNAPSHOT = 80 };
    tseek_text file = LOG(DPI, 2, 2);
    for (size_t size = 1; size <= file.size; size++) {
        listing got = LIST(((tseek_text){file.bytes, size}), NULL, .reader = "prox-stats");
        if (size < HEADER && size != 16) { /* which is an empty v025 log */
            expect_message(got, TSEEK_E_FORMAT, "ends inside the header");
        } else if (size >= HEADER) {
            size_t snapshots = (size - HEADER) / SNAPSHOT;
            char offset[32];
            snprintf(offset, sizeof offset, "byte %zu", HEADER + snapshots * SNAPSHOT);
            cr_expect_eq(got.count, snapshots * 6, "size %zu", size);
            cr_expect_eq(strstr(got.messages, offset) != NULL, (size - HEADER) % SNAPSHOT != 0);
        }
    }
}

Test(prox, a_header_that_leaves_nothing_to_list_says_why) {
    expect_message(LIST(LOG(L4, 0, 0), NULL), TSEEK_OK, "no entries");
    expect_message(LIST(patched((log_shape){L4, 1, 2, 0}, 16, 0, 8), NULL), TSEEK_OK, "byte 39");
    expect_message(LIST(LOG("\10", 2, 2), NULL), TSEEK_OK, "no field between");
}

Test(prox, an_impossible_header_is_refused_at_its_field) {
    log_shape shape = {L4, 2, 2, 0};
    expect_message(LIST(patched(shape, 0, 0, 8), NULL), TSEEK_E_FORMAT, "clock rate");
    expect_message(LIST(patched(shape, 16, UINT64_MAX, 8), NULL), TSEEK_E_FORMAT, "byte 16");
    expect_message(LIST(patched(shape, 24, 1ULL << 32 | 7, 8), NULL, .reader = "prox-stats"),
                   TSEEK_E_FORMAT, "byte 24");
    expect_message(LIST(patched(shape, 34, 5, 1), NULL, .reader = "prox-stats"), TSEEK_E_FORMAT,
                   "byte 34");
}

Test(prox, an_unknown_layout_is_only_found_if_it_is_plausible) {
    tseek_text slow = LOG("\4\4\4\10", 1, 1, 1000);
    cr_expect_eq(LIST(slow, NULL).status, TSEEK_E_FORMAT);
    listing forced = LIST(slow, "start", .reader = "prox-stats");
    expect_message(forced, TSEEK_OK, "clock rate");
    cr_expect_str_eq(forced.rows, "2000000000\n");
}

Test(prox, a_record_of_another_task_is_reported_and_left_out) {
    listing got = LIST(patched((log_shape){L4, 2, 2000, 0}, 39 + 3001 * 48, 9, 4), NULL);
    expect_message(got, TSEEK_OK, "byte 144087");
    cr_expect_eq(got.count, 15996);
}

Test(prox, records_that_lost_bytes_have_shifted_give_no_values) {
    enum { HEADER = 39, RECORD = 48, WHOLE = 4, LOST = 8 };
    tseek_text whole = LOG(L4, 2, 10);
    size_t at = HEADER + WHOLE * RECORD;
    listing got = LIST(concatenated((tseek_text){whole.bytes, at},
                                    (tseek_text){whole.bytes + at + LOST, whole.size - at - LOST}),
                       "start value");
    expect_message(got, TSEEK_OK, "the record is left out");
    cr_expect_str_eq(got.rows, LIST(LOG(L4, 2, 2), "start value").rows);
}

Test(prox, changed_bytes_give_an_index_that_verifies_or_a_clear_refusal) {
    const tseek_text files[] = {LOG(L4, 1, 2), LOG(NULL, 2, 2), LOG("\4\4\4\10", 2, 2)};
    uint64_t random = 1;
    for (size_t round = 0; round < 150; round++) {
        listing got = LIST(damaged(files[round % 3], &random), NULL, .reader = "prox-stats",
                           .question = TSEEK_VERIFY);
        if (got.status != TSEEK_OK)
            expect_message(got, TSEEK_E_FORMAT, "not a readable PROX log");
    }
}

Test(prox, a_generated_log_is_whole) {
    generate_request request = {scratch_file("stats_dump", BYTES("")), .seed = 1, .events = 32000};
    cr_assert(generate_prox(&request));
    expect_rows(list_file(request.path,
                          (listing_request){"version events tracks names", .question = TSEEK_INFO}),
                "L4 32000 8 4\n");
}
