/* A damaged easy_profiler capture gives every whole event before the damage, and says where. */
#include "tests/support/prof_writer.h"

#include <stdio.h>
#include <zlib.h>

enum { CALL, GAUGE, EMPTY_SLOT, DESCRIPTORS };
enum { HEADER_SIZE = 72, RECORDS_AT = 56, DESCRIPTORS_AT = 60, THREADS_AT = 64, BOOKMARKS_AT = 68 };
enum { STRING = 12 };

/* The events end with these texts, in the order of the file. */
static const char *const endings[] = {"<0>", "<1>", "<2>", "<3>", "<4>", "<5>", "<6>"};
enum { SWITCH, FIRST_CALL, VALUE, OUTER_CALL, OTHER_THREAD, BOOKMARK, EVENTS = BOOKMARK + 2 };

static tseek_text capture(uint32_t version) {
    prof_writer out = {.version = version};
    prof_descriptor(&out, PROF_BLOCK, "call");
    prof_descriptor(&out, PROF_VALUE, "gauge");
    prof_frame(&out.descriptors, BYTES(""));
    prof_thread(&out, 1, "Main");
    prof_switch(&out, 1, 2, endings[SWITCH]);
    prof_record(&out, 3, 4, CALL, endings[FIRST_CALL]);
    prof_value(&out, 5, GAUGE, STRING, true, (tseek_text){endings[VALUE], 4});
    prof_record(&out, 2, 6, CALL, endings[OUTER_CALL]);
    prof_thread(&out, 2, "Other");
    prof_record(&out, 7, 8, CALL, endings[OTHER_THREAD]);
    for (int i = BOOKMARK; version >= PROF_LATEST && i < EVENTS; i++)
        prof_bookmark(&out, 9, endings[i]);
    return prof_finish(&out);
}

/* Where the text and its NUL end; past the file if it is not there. */
static size_t after(tseek_text file, const char *text) {
    const char *found = memmem(file.bytes, file.size, text, strlen(text) + 1);
    return found ? (size_t)(found - file.bytes) + strlen(text) + 1 : SIZE_MAX;
}

static void expect_every_cut_to_be_noticed(uint32_t version, size_t header_size) {
    tseek_text whole = capture(version);
    expect_rows(LIST(whole, "count", .question = TSEEK_COUNT),
                version < PROF_LATEST ? "5\n" : "7\n");
    for (size_t size = 1; size < whole.size; size++) {
        listing got = LIST(((tseek_text){whole.bytes, size}), NULL);
        size_t events = 0;
        while (events < EVENTS && after(whole, endings[events]) <= size)
            events++;
        cr_expect_eq(got.count, events, "size %zu", size);
        cr_expect_eq(got.status, size < header_size ? TSEEK_E_FORMAT : TSEEK_OK, "size %zu", size);
        const char *offset = strstr(got.messages, ": byte ");
        cr_expect(size < 4 || (offset && strtoul(offset + 7, NULL, 10) <= size), "size %zu: %s",
                  size, got.messages);
    }
}

Test(easy_damage, a_cut_at_any_byte) {
    expect_every_cut_to_be_noticed(PROF_LATEST, HEADER_SIZE);
}

Test(easy_damage, a_cut_at_any_byte_of_a_version_without_end_marks) {
    expect_every_cut_to_be_noticed(PROF_VERSION(1, 0, 0), 56);
}

static tseek_text poked(tseek_text file, size_t at, uint64_t value, size_t width) {
    ts_buffer copy = copy_of(file);
    memcpy(copy.data + at, &value, width);
    return keep(copy);
}

static void expect_stop(tseek_text file, size_t events, size_t offset, const char *code) {
    listing got = LIST(file, NULL);
    char place[32];
    snprintf(place, sizeof place, ": byte %zu: ", offset);
    cr_expect_eq(got.count, events, "%zu events: %s", got.count, got.messages);
    expect_message(got, TSEEK_OK, place);
    expect_message(got, TSEEK_OK, code);

    const char *path = scratch_file("strict", file);
    tseek_options strict = {.size = sizeof strict, .flags = TSEEK_OPEN_STRICT};
    tseek_trace *trace;
    cr_expect_eq(tseek_open(&path, 1, &strict, &trace, NULL), TSEEK_E_FORMAT);
    tseek_close(trace);
}

Test(easy_damage, an_impossible_record_ends_the_reading_at_its_first_byte) {
    tseek_text file = capture(PROF_LATEST);
    size_t call = after(file, endings[VALUE]), value = after(file, endings[FIRST_CALL]);
    size_t first_switch = after(file, "Main") + 4, bookmark = after(file, endings[BOOKMARK]);
    const struct {
        size_t event, record, field;
        uint64_t value;
        size_t width;
    } cases[] = {
        {OUTER_CALL, call, 0, 0, 2},
        {OUTER_CALL, call, 0, 20, 2},
        {OUTER_CALL, call, 0, 21, 2}, /* which cuts off the end of its name */
        {OUTER_CALL, call, 2 + 16, DESCRIPTORS, 4},
        {OUTER_CALL, call, 2 + 16, UINT32_MAX, 4},
        {OUTER_CALL, call, 2 + 16, EMPTY_SLOT, 4},
        {OUTER_CALL, call, 2 + 16, GAUGE, 4}, /* too short for a value */
        {OUTER_CALL, call, 2 + 23, 'x', 1},
        {VALUE, value, 2 + 22, 5, 2},
        {VALUE, value, 2 + 24, STRING + 1, 1},
        {VALUE, value, 2 + 24, 8, 2}, /* a scalar of 8 bytes in 4 */
        {SWITCH, first_switch, 0, 24, 2},
        {SWITCH, first_switch, 2 + 27, 'x', 1},
        {BOOKMARK + 1, bookmark, 0, 12, 2},
        {BOOKMARK + 1, bookmark, 2 + 15, 'x', 1},
    };
    for (size_t i = 0; i < TS_COUNT_OF(cases); i++)
        expect_stop(poked(file, cases[i].record + cases[i].field, cases[i].value, cases[i].width),
                    cases[i].event, cases[i].record, "(damaged: 1)");
    expect_stop(poked(file, call, UINT16_MAX, 2), OUTER_CALL, call, "(cut_short: 1)");
}

Test(easy_damage, a_bad_descriptor_matters_only_once_it_is_used) {
    tseek_text file = capture(PROF_LATEST);
    size_t gauge = after(file, "a.c");
    expect_stop(poked(file, gauge + 2 + 12, 3, 1), VALUE, gauge, "(bad_descriptor: 1)");
    expect_stop(poked(file, gauge + 2 + 14, 500, 2), VALUE, gauge, "(bad_descriptor: 1)");
    expect_stop(poked(file, gauge + 2 + 14, 2, 2), VALUE, gauge, "(bad_descriptor: 1)");
}

Test(easy_damage, a_thread_name_needs_its_nul) {
    tseek_text file = capture(PROF_LATEST);
    expect_stop(poked(file, after(file, "Other") - 1, 'x', 1), OTHER_THREAD,
                after(file, endings[OUTER_CALL]), "(damaged: 1)");
}

Test(easy_damage, both_end_marks_are_checked_and_later_bytes_are_not) {
    tseek_text file = capture(PROF_LATEST);
    size_t mark = after(file, endings[OTHER_THREAD]);
    expect_stop(poked(file, mark, 0, 1), BOOKMARK, mark, "no_end_mark");
    expect_stop(poked(file, file.size - 1, 0, 1), EVENTS, file.size - 4, "no_end_mark");
    expect_rows(LIST(((tseek_text){file.bytes, file.size + 1}), "count", .question = TSEEK_COUNT),
                "7\n");
}

Test(easy_damage, no_count_is_trusted) {
    tseek_text file = capture(PROF_LATEST);
    size_t mark = after(file, endings[OTHER_THREAD]), other = after(file, "Other");
    expect_stop(poked(file, RECORDS_AT, UINT32_MAX, 4), EVENTS, mark + 4, "record_count");
    expect_stop(poked(file, RECORDS_AT, 0, 4), EVENTS, mark + 4, "(record_count: 5");
    expect_stop(poked(file, THREADS_AT, 1, 4), OTHER_THREAD, after(file, endings[OUTER_CALL]),
                "no_end_mark");
    expect_stop(poked(file, BOOKMARKS_AT, UINT16_MAX, 2), EVENTS, file.size - 4, "cut_short");
    expect_stop(poked(file, other + 4, UINT32_MAX, 4), BOOKMARK, mark, "cut_short");
    const struct {
        size_t at, least_events;
    } counts[] = {{DESCRIPTORS_AT, 0}, {THREADS_AT, BOOKMARK}, {other, OTHER_THREAD}};
    for (size_t i = 0; i < TS_COUNT_OF(counts); i++) {
        listing got = LIST(poked(file, counts[i].at, UINT32_MAX, 4), NULL);
        cr_expect_eq(got.count, counts[i].least_events);
        expect_message(got, TSEEK_OK, ": byte ");
    }
}

Test(easy_damage, a_header_that_cannot_be_is_refused) {
    tseek_text file = capture(PROF_LATEST);
    expect_message(LIST(poked(file, 4, PROF_VERSION(0, 0, 65535), 4), NULL), TSEEK_E_FORMAT,
                   "byte 4: captures older than 0.1.0");
    expect_message(LIST(poked(file, 70, 1, 2), NULL), TSEEK_E_FORMAT, "byte 70: a reserved field");
    expect_message(LIST(poked(file, 24, UINT64_MAX, 8), NULL), TSEEK_E_FORMAT,
                   "byte 16: the header's clock");
    expect_message(LIST(poked(file, 0, 'E', 1), NULL, .reader = "easy-profiler"), TSEEK_E_FORMAT,
                   "not an easy_profiler capture");
}

Test(easy_damage, a_gzipped_capture_is_read_as_the_plain_one) {
    tseek_text file = capture(PROF_LATEST);
    const char *path = scratch_file("capture.prof.gz", BYTES(""));
    gzFile packed = gzopen(path, "wb");
    cr_assert(gzfwrite(file.bytes, file.size, 1, packed) == 1 && gzclose(packed) == Z_OK);
    listing_request all = {.columns = "start dur track depth name value args"};
    const char *plain = list_bytes(file, all).rows;
    expect_rows(list_file(path, all), plain);
}

/* The format has no checksums, so all that can be asked is an answer or an honest refusal. */
Test(easy_damage, changed_bytes_give_an_answer_or_a_format_error) {
    tseek_text file = capture(PROF_LATEST);
    uint64_t random = 1;
    for (int i = 0; i < 200; i++) {
        listing got = LIST(damaged(file, &random), "name value args");
        cr_expect(got.status == TSEEK_OK || got.status == TSEEK_E_FORMAT, "%s", got.messages);
    }
}
