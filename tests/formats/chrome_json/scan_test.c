/* However a scan is shared out and whatever code runs it, it gives the same events and warnings. */
#include "tests/formats/chrome_json/files.h"

#include "formats/chrome_json/scan.h"

static const char *outcome(const char *path, unsigned threads, uint64_t memory) {
    listing got = list_file(
        path, (listing_request){.columns = ALL_COLUMNS, .threads = threads, .memory = memory});
    return concatenated(ts_text_of(got.messages), ts_text_of(got.rows)).bytes;
}

/* Look-alike records inside a string, inside args and after the list, and damage between. */
#define R "{'ph':'i','ts':9}"
static const char tricky[] =
    "{'ph':'B','ts':1,'name':'},{\\'ph\\':\\'i\\'}'},"
    "{'ph':'i','ts':2,'args':{'in':[" R "," R "]}}, {'ph':'i','name':'a'b','ts':3},"
    "{'ph':'i','ts':4}{},{'ph':'E','ts':5}],'after':[" R R "]}";

Test(chrome_scan, a_piece_may_end_at_any_byte) {
    tseek_text head = quoted("{'traceEvents':["), tail = quoted(tricky);
    char *trace = malloc(CHROME_PIECE_BYTES + tail.size);
    cr_assert_not_null(trace);
    for (size_t before = 0; before <= tail.size; before++) {
        size_t start = CHROME_PIECE_BYTES - before;
        memset(trace, ' ', start);
        memcpy(trace, head.bytes, head.size);
        memcpy(trace + start, tail.bytes, tail.size);
        listing got = LIST(((tseek_text){trace, start + tail.size}), "start dur", .threads = 2);
        cr_assert_str_eq(got.rows, "1000 4000\n2000 0\n4000 0\n", "%zu: %s", before, got.rows);
        expect_warning(got, (unsigned)start + 115, "damaged: 1");
    }
    free(trace);
}

/* Pairs, async spans and counters, in no order. */
static tseek_text shuffled_trace(unsigned records) {
    uint64_t random = 2;
    ts_buffer trace = {0};
    ts_put_byte(&trace, '[');
    for (unsigned i = 0; i < records; i++) {
        uint64_t bits = random_next(&random);
        ts_put_format(
            &trace, "{'ph':'%c','ts':%u,'dur':%u,'tid':%u,'id':%u,'name':'%.*s','args':{'v':%u}},",
            "BEXXibeC"[bits & 7], (unsigned)(bits >> 3 & 0x3fff), (unsigned)(bits >> 20 & 63),
            (unsigned)(bits >> 26 & 63), (unsigned)(bits >> 32 & 1023), (int)(bits >> 42 & 3),
            "abc", i);
    }
    return quoted(keep(trace).bytes);
}

Test(chrome_scan, threads_and_memory_change_nothing) {
    const char *path = scratch_file("trace", shuffled_trace(30000));
    const char *expected = outcome(path, 1, 0);
    cr_assert_gt(strlen(expected), 500000);
    for (unsigned threads = 2; threads <= 5; threads++)
        expect_same_rows(outcome(path, threads, 0), expected, "threads");
    expect_same_rows(outcome(path, 2, 1), expected, "least memory");
    expect_same_rows(outcome(path, 2, TS_MIB << 30), expected, "more memory than there is");
    cr_expect_eq(list_file(path, (listing_request){.question = TSEEK_VERIFY}).status, TSEEK_OK);
}

/* Overwrites one byte in `spacing` with one that means something to the scanner. */
static tseek_text mangled(tseek_text trace, unsigned spacing) {
    uint64_t random = spacing;
    char *copy = (char *)concatenated(trace, BYTES("")).bytes;
    for (size_t at = 1000; (at += random_below(&random, 2 * (uint64_t)spacing)) < trace.size;)
        copy[at] = "\"\\{}[],: \n\0x\xfb-."[random_below(&random, 15)];
    return (tseek_text){copy, trace.size};
}

Test(chrome_scan, threads_and_vector_code_read_damage_alike) {
    /* As a bare list, so that a stray bracket does not end the scan. */
    tseek_text trace = generated(generate_kineto, 3000);
    const char *list = strchr(strstr(trace.bytes, "traceEvents"), '[');
    for (unsigned spacing = 40; spacing < 20000; spacing *= 7) {
        const char *path = scratch_file("trace", mangled(ts_text_of(list), spacing));
        setenv("TRACESEEK_PORTABLE", "1", 1);
        const char *expected = outcome(path, 1, 0);
        cr_assert_not_null(strstr(expected, "(damaged: "), "%.300s", expected);
        unsetenv("TRACESEEK_PORTABLE");
        expect_same_rows(outcome(path, 1, 0), expected, "vector code");
        expect_same_rows(outcome(path, 3, 0), expected, "threads");
    }
}

Test(chrome_scan, a_cut_anywhere_keeps_every_whole_record) {
    tseek_text head = quoted("{'traceEvents':[{'ph':'i','ts':1},");
    tseek_text last = quoted("{'ph':'X','name':'a\\'}','args':{'k':[1]},'ts':2,'dur':30}");
    tseek_text trace = concatenated(concatenated(head, last), quoted("],'more':[2]}"));
    for (size_t size = head.size; size <= trace.size; size++) {
        listing got = LIST(((tseek_text){trace.bytes, size}), "dur");
        bool whole = size >= head.size + last.size;
        cr_expect_str_eq(got.rows, whole ? "0\n30000\n" : "0\n", "size %zu", size);
        if (!whole)
            expect_warning(got, (unsigned)head.size,
                           size > head.size ? "damaged: 1" : "cut_short: 1");
    }
}

/* Counts the bytes that failed parses read, since a test must not depend on a clock. */
static uint64_t bytes_wasted(const char *unit, size_t size) {
    tseek_text text = quoted(unit);
    ts_buffer trace = {0};
    ts_put_byte(&trace, '[');
    while (trace.size < size)
        ts_put(&trace, text.bytes, text.size);
    const char *path = scratch_file("trace", keep(trace));
    struct stat status;
    cr_assert_eq(stat(path, &status), 0);
    ts_stamp stamp = ts_stamp_of(&status);
    tseek_error error;
    ts_residency *residency = ts_residency_open(0);
    chrome_walk walk = {.error = &error};
    cr_assert_eq(ts_source_open((ts_path){path, 0}, &stamp, residency, &walk.source, &error), 0);
    chrome_item item;
    while (ts_chrome_walk_next(&walk, UINT64_MAX, &item) == TSEEK_OK)
        cr_assert_neq(item.find, CHROME_RECORD);
    cr_expect_eq(walk.pos, (uint64_t)status.st_size);
    ts_chrome_walk_release(&walk);
    ts_source_close(walk.source);
    ts_residency_close(residency);
    return walk.wasted;
}

Test(chrome_scan, resuming_after_damage_takes_linear_time) {
    /* From each brace, a parse reads on for thousands of bytes, or to the end, before it fails. */
    static const char *const units[] = {"{'a':", "{'a':[", "'k':'{',':',", "{\\'", "'{':':',"};
    for (size_t i = 0; i < TS_COUNT_OF(units); i++)
        cr_expect_leq(bytes_wasted(units[i], 256 * TS_KIB), 24 * TS_MIB, "%s", units[i]);
}

Test(chrome_scan, records_and_members_may_be_longer_than_a_piece) {
    int long_size = (int)(2 * CHROME_PIECE_BYTES);
    tseek_text trace = quotedf("{'files':'%*s','traceEvents':[" R ",{'ph':'i','args':{'a':'%*s'},"
                               "'ts':10}," R "],'beginningOfTime':1}",
                               long_size, "{", long_size, "}");
    for (unsigned threads = 1; threads <= 3; threads += 2) {
        expect_rows(LIST(trace, "start", .threads = threads), "9000\n9000\n10000\n");
        cr_expect_gt(strlen(LIST(gzipped(trace), "args", .threads = threads).rows),
                     (size_t)long_size);
    }
    expect_rows(LIST(trace, "origin", .question = TSEEK_INFO), "1000\n");
}
