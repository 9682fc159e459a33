/* Symbian PI files that are cut, damaged or something else. */
#include "bench/generate/generate.h"
#include "tests/formats/symbian_pi/files.h"

#include <stdio.h>

/* Each record stands for one sample. */
static const tseek_text gfc_records[] = {
    {GFC_HEADER, 17},
    {"\x84\x82\x01\x00\x10\x00\x80\x01\x20", 9},
    {"\xff\x00\x01", 3},
    {"\x01\x81\xff\x10\x00\x00\x02\x00\x00", 9},
    {"\x81\x81\x01\x02\x02", 5},
    {0},
};
static const tseek_text gpp_records[] = {
    {GPP_HEADER, 17},
    {"\x01\x20\x00\x00\xf8\x10\x81\x8c\2ab\2cd", 14},
    {"\x80\x81", 2},
    {"\x81\x91\x8c\1e", 5},
    {"\x02\x81", 2},
    {"\x81\x10\x81", 3},
    {0},
};

static tseek_text stream_of(const tseek_text *records) {
    ts_buffer stream = {0};
    for (; records->size; records++)
        ts_put(&stream, records->bytes, records->size);
    return keep(stream);
}

static void expect_every_cut_keeps_whole_records(const tseek_text *records) {
    tseek_text stream = stream_of(records);
    size_t whole = 0, whole_size = 0;
    for (size_t size = 8; size <= stream.size; size++) {
        if (size == whole_size + records[whole].size)
            whole_size += records[whole++].size;
        listing got = LIST(((tseek_text){stream.bytes, size}), NULL);
        if (!whole) {
            expect_message(got, TSEEK_E_FORMAT, "cut short");
            continue;
        }
        cr_expect_eq(got.count, whole - 1, "size %zu", size);
        char offset[32];
        snprintf(offset, sizeof offset, "byte %zu", whole_size);
        if (size == whole_size)
            cr_expect_str_eq(got.messages, "");
        else
            expect_message(got, TSEEK_OK, offset);
    }
}

Test(symbian_damage, every_cut_of_gfc_keeps_the_whole_records) {
    expect_every_cut_keeps_whole_records(gfc_records);
}

Test(symbian_damage, every_cut_of_gpp_keeps_the_whole_records) {
    expect_every_cut_keeps_whole_records(gpp_records);
}

Test(symbian_damage, every_cut_inside_a_chunk_is_reported_and_keeps_a_prefix) {
    tseek_text file = joined(26, stream_of(gpp_records), stream_of(gfc_records));
    listing_request request = {"start track args", .option = "stream=gpp"};
    const char *all = list_bytes(file, request).rows;
    size_t chunk_end = 0, rows = 0;
    for (size_t size = 1; size <= file.size; size++) {
        if (size > chunk_end)
            chunk_end += 4 + (uint8_t)file.bytes[chunk_end];
        listing got = list_bytes((tseek_text){file.bytes, size}, request);
        cr_expect_eq(got.status, size < 4 + 17 ? TSEEK_E_FORMAT : TSEEK_OK, "size %zu", size);
        cr_expect(size == chunk_end || *got.messages, "size %zu", size);
        cr_expect(got.count >= rows && !strncmp(got.rows, all, strlen(got.rows)), "size %zu", size);
        rows = got.count;
    }
    cr_expect_eq(rows, 5);
}

Test(symbian_damage, changed_bytes_give_an_index_that_verifies_or_a_clear_refusal) {
    tseek_text gpp = stream_of(gpp_records), gfc = stream_of(gfc_records);
    const tseek_text files[] = {gpp, gfc, joined(26, gpp, gfc)};
    uint64_t random = 1;
    for (size_t round = 0; round < 150; round++) {
        listing got = LIST(damaged(files[round % 3], &random), NULL, .reader = "symbian-pi",
                           .question = TSEEK_VERIFY);
        if (got.status != TSEEK_OK)
            expect_message(got, TSEEK_E_FORMAT, "the header");
    }
}

static void expect_unrecognised(tseek_text file, const char *what) {
    listing got = LIST(file, NULL);
    cr_expect(got.status == TSEEK_E_FORMAT && !strstr(got.messages, ": byte ") &&
                  !strstr(got.messages, "symbol file"),
              "%s: status %d: %s", what, got.status, got.messages);
}

/* Raw GFC, the container and PROX have no signature at the start, so this guards them all. */
Test(symbian_detection, ordinary_files_are_taken_for_nothing) {
    static const char zeros[100000];
    ts_buffer lines = {0}, numbers = {0};
    for (uint32_t i = 0; i < 1000; i++) {
        ts_put_format(&lines, "line %06u\n", i);
        ts_put_le32(&numbers, i);
    }
    expect_unrecognised(keep(lines), "text");
    expect_unrecognised(keep(numbers), "rising numbers");
    expect_unrecognised((tseek_text){zeros, sizeof zeros}, "zeros");
    expect_unrecognised(BYTES("From ann@example.org Mon Jan  1 00:00:00 2001\nSubject: hi\n"),
                        "mail");
    expect_unrecognised(BYTES("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08\0\0\0\0:~\x9bU"
                              "\0\0\0\nIDATx\x9c"
                              "c`\0\0\0\2\0\1H\xaf\xa4q\0\0\0\0IEND\xae"
                              "B`\x82"),
                        "PNG");
    static char program[65536];
    FILE *self = fopen("/proc/self/exe", "rb");
    cr_assert_not_null(self);
    expect_unrecognised((tseek_text){program, fread(program, 1, sizeof program, self)}, "ELF");
    fclose(self);
    for (uint64_t seed = 0; seed < 50; seed++) {
        ts_buffer noise = {0};
        for (uint64_t random = seed; noise.size < 64 * (seed + 1);)
            ts_put_le64(&noise, random_next(&random));
        expect_unrecognised(keep(noise), "random bytes");
    }
}
