/* Whole files: detection, compression, damage, limits, and the same answer however it is worked
 * out. */
#include "tests/formats/perfetto/files.h"

#include "bench/generate/generate.h"
#include "engine/base/cursor.h"
#include "engine/base/libraries/libzstd.h"
#include "engine/base/limits.h"

#include <stdio.h>
#include <zlib.h>

#define MARKER                                                                                     \
    BYTES("\x0a\x13\xa2\x02\x10\x82\x47\x7a\x76\xb2\x8d\x42\xba\x81\xdc\x33\x32\x6d\x57\xa0\x79")
#define EVERYTHING "start dur track track_name kind depth name cat value args"
#define FOUR_PACKETS APP INSTANT(1, 2, "a", "") INSTANT(2, 2, "b", "")

typedef enum { ZLIB = 50, ZSTANDARD = 133 } compression;

static tseek_text squeezed(tseek_text bytes, compression kind) {
    ts_buffer out = {0};
    uLongf size = compressBound(bytes.size) + 512;
    cr_assert(ts_buffer_reserve(&out, size));
    if (kind == ZLIB) {
        cr_assert_eq(compress2(out.data, &size, (const Bytef *)bytes.bytes, bytes.size, 1), Z_OK);
        out.size = size;
        return keep(out);
    }
    const ts_libzstd *zstd;
    tseek_error error;
    cr_assert_eq(ts_libzstd_load(&zstd, &error), TSEEK_OK);
    ZSTD_CCtx *context = zstd->createCCtx();
    ZSTD_outBuffer output = {out.data, size, 0};
    ZSTD_inBuffer input = {bytes.bytes, bytes.size, 0};
    cr_assert_eq(zstd->compressStream2(context, &output, &input, ZSTD_e_end), 0);
    zstd->freeCCtx(context);
    out.size = output.pos;
    return keep(out);
}

static tseek_text field_with(unsigned number, tseek_text bytes) {
    ts_buffer field = {0};
    ts_put_varint(&field, number << 3 | 2);
    ts_put_text(&field, bytes);
    return keep(field);
}

static tseek_text compressed(tseek_text packets, compression kind) {
    return field_with(1, field_with(kind, squeezed(packets, kind)));
}

static tseek_text generated(generator *generate, uint64_t events) {
    const char *path = scratch_file("generated", BYTES(""));
    cr_assert(generate(&(generate_request){path, 1, events, 20, 30}));
    return file_contents(path);
}

/* Stretches of about this size are left plain, or compressed in either way, by turns. */
static tseek_text partly_compressed(tseek_text file, size_t stretch) {
    ts_buffer out = {0};
    ts_cursor cursor = ts_cursor_over(file);
    for (size_t turn = 0; ts_cursor_left(&cursor); turn++) {
        size_t start = cursor.pos;
        while (ts_cursor_left(&cursor) && cursor.pos - start < stretch) {
            ts_take_varint(&cursor);
            ts_take_text(&cursor);
        }
        tseek_text part = {file.bytes + start, cursor.pos - start};
        if (turn % 3 < 2)
            part = compressed(part, turn % 3 ? ZLIB : ZSTANDARD);
        ts_put(&out, part.bytes, part.size);
    }
    return keep(out);
}

static void expect_same_by_every_way(generator *generate) {
    tseek_text file = generated(generate, 60000);
    listing plain = LIST(file, EVERYTHING, .threads = 1);
    cr_assert_geq(plain.count, 50000);
    const listing others[] = {
        LIST(file, EVERYTHING, .threads = 4),
        LIST(file, EVERYTHING, .threads = 2, .memory = TS_MIB),
        LIST(gzipped(file), EVERYTHING, .threads = 3),
        LIST(partly_compressed(file, 3000), EVERYTHING, .threads = 3),
        LIST(partly_compressed(file, 400000), EVERYTHING, .threads = 3),
    };
    for (size_t i = 0; i < TS_COUNT_OF(others); i++)
        cr_expect(strcmp(others[i].rows, plain.rows) == 0, "way %zu: %s", i, others[i].messages);
}

Test(perfetto_files, chrome_gives_the_same_by_every_way) {
    expect_same_by_every_way(generate_perfetto_chrome);
}

Test(perfetto_files, android_gives_the_same_by_every_way) {
    expect_same_by_every_way(generate_perfetto_android);
}

Test(perfetto_files, tracks_and_entries_that_outgrow_memory_give_the_same) {
    ts_buffer notation = {0};
    for (int i = 1; i <= 3000; i++)
        ts_put_format(&notation,
                      "1{10=%d 13=1 60{1=%d 2='lane %d'} 12{2{1=%d 2='n%d'}} 8=%d 11{9=1 11=%d}}"
                      "1{10=%d 8=%d 11{9=3 10=%d 11=%d}} 1{8=%d 11{9=2 11=%d}}",
                      i, i, i % 7, i, i, i, i, i / 2 + 1, i, i / 2 + 1, i, i + 30, i);
    tseek_text file = trace_of(keep(notation).bytes);
    listing roomy = LIST(file, EVERYTHING, .threads = 1);
    cr_expect_eq(roomy.count, 6000);
    cr_expect(!strcmp(LIST(file, EVERYTHING, .threads = 1, .memory = TS_MIB).rows, roomy.rows));
}

Test(perfetto_files, other_files_that_begin_with_a_newline_are_not_taken_for_one) {
    expect_message(LIST(BYTES("\n\nSome text that goes on.\n"), "name"), TSEEK_E_FORMAT,
                   "not a trace");
    expect_message(LIST_TRACE("1{1=1 2=2} 1{1=3 2=4}", "name"), TSEEK_E_FORMAT, "not a trace");
    expect_rows(LIST(BYTES("\n[{\"ph\":\"i\",\"ts\":1,\"name\":\"json\"}]"), "name"), "json\n");
    expect_message(LIST(BYTES("text"), "name", .reader = "perfetto"), TSEEK_E_FORMAT,
                   "not a Perfetto trace");
}

Test(perfetto_damage, a_cut_at_any_byte_keeps_the_whole_packets) {
    tseek_text head = trace_of(FOUR_PACKETS), last = trace_of(INSTANT(3, 2, "c", ""));
    for (size_t size = 1; size < last.size; size++) {
        listing got = LIST(concatenated(head, (tseek_text){last.bytes, size}), "name");
        expect_warned(got, "a\nb\n", "cut_short: 1");
    }
}

Test(perfetto_damage, reading_resumes_after_a_marker_and_without_state) {
    tseek_text before = trace_of(FOUR_PACKETS PACKET(CLEARS));
    tseek_text after = trace_of(PACKET(AT(4) NEEDS_STATE EVENT("9=3")) INSTANT(5, 2, "c", ""));
    tseek_text lost = concatenated(BYTES("\0\0\0"), trace_of(INSTANT(3, 2, "lost", "")));
    listing got =
        LIST(concatenated(concatenated(before, lost), concatenated(MARKER, after)), "name");
    char where[64];
    snprintf(where, sizeof where, "byte %zu: a packet is malformed", before.size);
    expect_warned(got, "a\nb\nc\n", where);
    expect_message(got, TSEEK_OK, "no_state: 1");
}

Test(perfetto_damage, a_bad_packet_is_dropped_alone) {
    tseek_text hidden = trace_of(INSTANT(3, 2, "hidden", "")), whole = squeezed(hidden, ZLIB);
    const tseek_text bad[] = {
        BYTES("\x0a\x02\x5a\x7f"),
        field_with(1, field_with(ZLIB, (tseek_text){whole.bytes, whole.size - 5})),
        field_with(1, field_with(ZSTANDARD, whole)),
        compressed(compressed(hidden, ZLIB), ZSTANDARD),
    };
    for (size_t i = 0; i < TS_COUNT_OF(bad); i++) {
        tseek_text rest = concatenated(bad[i], trace_of(INSTANT(4, 2, "c", "")));
        expect_warned(LIST(concatenated(trace_of(FOUR_PACKETS), rest), "name"), "a\nb\nc\n",
                      "damaged: 1");
    }
}

Test(perfetto_damage, a_warning_gives_the_offset_in_the_file) {
    tseek_text head = compressed(trace_of(FOUR_PACKETS), ZLIB);
    tseek_text open = trace_of(BEGIN(3, 2, "open", ""));
    char where[64];
    snprintf(where, sizeof where, "byte %zu: a span never ends", head.size);
    expect_message(LIST(concatenated(head, open), "name"), TSEEK_OK, where);
    expect_message(LIST(concatenated(head, compressed(open, ZLIB)), "name"), TSEEK_OK, where);
}

Test(perfetto_damage, changed_bytes_never_give_an_impossible_failure) {
    tseek_text file = concatenated(generated(generate_perfetto_chrome, 60),
                                   generated(generate_perfetto_android, 30));
    uint64_t random = 1;
    for (int round = 0; round < 60; round++) {
        listing got = LIST(damaged(file, &random), EVERYTHING, .reader = "perfetto");
        cr_expect(got.status == TSEEK_OK || got.status == TSEEK_E_FORMAT ||
                      got.status == TSEEK_E_LIMIT,
                  "%s", got.messages);
    }
}

Test(perfetto_limits, a_packet_that_inflates_too_far_is_refused) {
    ts_buffer zeros = {0};
    zeros.size = 65 * TS_MIB;
    cr_assert(zeros.data = calloc(1, zeros.size));
    tseek_text bomb = compressed(ts_buffer_text(&zeros), ZSTANDARD);
    ts_buffer_release(&zeros);
    expect_message(LIST(bomb, "name"), TSEEK_E_LIMIT,
                   "byte 0: a compressed packet inflates past the limit of 64 MiB");
}

Test(perfetto_files, spans_that_nest_too_deep_are_refused_at_their_compressed_packet) {
    ts_buffer packets = {0}, expected = {0};
    for (int depth = 0; depth <= TS_MAX_DEPTH + 1; depth++)
        put_notation(&packets, BEGIN(1, 2, "f", ""));
    put_notation(&packets, INSTANT(9, 2, "last", ""));
    tseek_text head = trace_of(APP), file = concatenated(head, compressed(keep(packets), ZLIB));
    ts_put_format(&expected, "byte %zu: spans nest deeper", head.size);
    expect_message(LIST(file, "name"), TSEEK_E_LIMIT, keep(expected).bytes);
}
