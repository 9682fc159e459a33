/* Reading any range of a gzip file, with either library. */
#include "engine/base/gzip/gzip.h"

#include "bench/generate/generate.h"
#include "engine/base/gzip/isal.h"
#include "tests/support/listing.h"

#include <zlib.h>

static tseek_error error;
static uint64_t bytes_viewed;

static tseek_status view_text(void *context, uint64_t offset, size_t size, ts_buffer *spare,
                              ts_cursor *view, tseek_error *unused) {
    (void)spare, (void)unused;
    const tseek_text *text = context;
    offset = TS_MIN(offset, text->size);
    *view = (ts_cursor){.base = (const uint8_t *)text->bytes + offset,
                        .size = TS_MIN(size, text->size - offset)};
    bytes_viewed += view->size;
    return TSEEK_OK;
}

/* For a first pass if there are no `points`. */
static ts_gzip *open_text(tseek_text *file, tseek_text *points, size_t budget) {
    ts_layer_setup setup = {.budget = budget,
                            .folder = "/tmp",
                            .saved = {view_text, points},
                            .saved_size = points ? points->size : 0};
    ts_gzip *gzip;
    cr_assert_eq(ts_gzip_open((ts_bytes){view_text, file}, setup, &gzip, &error), TSEEK_OK);
    return gzip;
}

static tseek_text saved_points(ts_gzip *gzip) {
    ts_store store = ts_store_make("/tmp", 64 * TS_MIB);
    cr_assert_eq(ts_gzip_save(gzip, &store, &error), TSEEK_OK, "%s", error.message);
    return keep(store.head);
}

static void expect_bytes(ts_gzip *gzip, uint64_t offset, size_t size, tseek_text expected) {
    ts_buffer got = {0};
    cr_assert_eq(ts_gzip_read(gzip, offset, size, &got, &error), TSEEK_OK, "%s", error.message);
    cr_assert(ts_text_equal(ts_buffer_text(&got), expected), "%zu bytes from %llu", size,
              (unsigned long long)offset);
    ts_buffer_release(&got);
}

/* Random bytes, and copies from as far back as deflate reaches. */
static tseek_text sample(size_t size, uint64_t random) {
    ts_buffer text = {0};
    cr_assert(ts_buffer_reserve(&text, size + 64));
    while (text.size < size) {
        size_t back = 64 + random_below(&random, 32000);
        if (back > text.size || back % 4 == 0)
            ts_put_le32(&text, (uint32_t)random_next(&random) & 0x3f3f3f3f);
        else
            ts_put(&text, text.data + text.size - back, 3 + random_below(&random, 60));
    }
    text.size = size;
    return keep(text);
}

static void put_deflated(ts_buffer *out, z_stream *zlib, tseek_text text, int flush) {
    cr_assert(ts_buffer_reserve(out, 2 * text.size + 200));
    zlib->next_in = (Bytef *)text.bytes;
    zlib->avail_in = (uInt)text.size;
    zlib->next_out = out->data + out->size;
    zlib->avail_out = (uInt)(out->capacity - out->size);
    cr_assert_geq(deflate(zlib, flush), Z_OK);
    out->size = (size_t)(zlib->next_out - out->data);
}

/* Members with every header field, and blocks of every type: long, short and empty. */
static tseek_text varied_gzip(tseek_text text, size_t longest_part, uint64_t random) {
    ts_buffer file = {0};
    gz_header header = {.extra = (Bytef *)"ex",
                        .extra_len = 2,
                        .name = (Bytef *)"name",
                        .comment = (Bytef *)"",
                        .hcrc = 1};
    for (unsigned member = 0; text.size; member++) {
        z_stream zlib = {0};
        cr_assert_eq(deflateInit2(&zlib, member % 4 == 2 ? 0 : 1, Z_DEFLATED, 16 + MAX_WBITS, 8,
                                  member % 4 == 1 ? Z_FIXED : Z_DEFAULT_STRATEGY),
                     Z_OK);
        if (member % 2)
            deflateSetHeader(&zlib, &header);
        for (int part = member == 3 ? 6 : 0; part < 6 && text.size; part++) {
            size_t size = 1 + random_below(&random, part == 3 ? 20 : longest_part);
            size = TS_MIN(size, text.size);
            put_deflated(&file, &zlib, (tseek_text){text.bytes, size},
                         part == 1 ? Z_SYNC_FLUSH : Z_BLOCK);
            text = (tseek_text){text.bytes + size, text.size - size};
        }
        put_deflated(&file, &zlib, BYTES(""), Z_FINISH);
        deflateEnd(&zlib);
    }
    return keep(file);
}

static void use_isal(bool wanted) {
    cr_assert_eq(wanted ? unsetenv("TRACESEEK_PORTABLE") : setenv("TRACESEEK_PORTABLE", "1", 1), 0);
}

Test(gzip, either_library_makes_the_same_points_and_reads_any_range_from_them) {
    tseek_text text = sample(7 * TS_MIB + 5, 1), points[2];
    tseek_text file = concatenated(varied_gzip(text, 500000, 1), BYTES("\0\0 not a member"));
    for (int isal = 0; isal < 2; isal++) {
        use_isal(isal);
        ts_gzip *gzip = open_text(&file, NULL, 0);
        expect_bytes(gzip, 0, text.size + 1, text);
        expect_bytes(gzip, 3 * TS_MIB, 9, (tseek_text){text.bytes + 3 * TS_MIB, 9});
        for (ts_layer_fault fault = 0; fault < TS_FAULTS; fault++)
            cr_expect_eq(ts_gzip_damage_of(gzip, fault).count, 0);
        points[isal] = saved_points(gzip);
        ts_gzip_close(gzip);

        uint64_t random = 1;
        gzip = open_text(&file, &points[isal], isal ? TS_MIB : 0);
        cr_expect_eq(ts_gzip_passed(gzip), text.size);
        bytes_viewed = 0;
        expect_bytes(gzip, text.size - 1, 2, (tseek_text){text.bytes + text.size - 1, 1});
        cr_expect_lt(bytes_viewed, file.size / 2);
        for (int i = 0; i < 25; i++) {
            size_t size = random_skewed(&random, 200000);
            size_t offset = random_below(&random, text.size - size);
            expect_bytes(gzip, offset, size, (tseek_text){text.bytes + offset, size});
        }
        ts_gzip_close(gzip);
    }
    cr_expect(ts_text_equal(points[0], points[1]));
}

/* Appends bits to deflate data that has *used bits, the lowest first. */
static void put_bits(ts_buffer *out, uint64_t *used, unsigned bits, int count) {
    for (int i = 0; i < count; i++, ++*used) {
        if (*used % 8 == 0)
            ts_put_byte(out, 0);
        out->data[out->size - 1] |= (uint8_t)((bits >> i & 1) << *used % 8);
    }
}

/* A Huffman code is written from its highest bit. */
static void put_code(ts_buffer *out, uint64_t *used, unsigned code, int length) {
    while (length--)
        put_bits(out, used, code >> length, 1);
}

/* Blocks with the fixed codes of RFC 1951, which end where `text` reaches each of `ends`. */
static tseek_text gzip_of_blocks(const size_t *ends, size_t count, ts_buffer *text) {
    ts_buffer file = {0};
    uint64_t used = 0, random = 1;
    ts_put(&file, "\x1f\x8b\x08\0\0\0\0\0\0\x03", 10);
    for (size_t block = 0; block < count; block++) {
        put_bits(&file, &used, 2 | (block + 1 == count), 3);
        while (text->size < ends[block]) {
            if (text->size < 4 || random_below(&random, 32)) {
                uint8_t literal = (uint8_t)random_below(&random, 128);
                put_code(&file, &used, 0x30 + literal, 8);
                ts_put_byte(text, literal);
                continue;
            }
            put_code(&file, &used, 0xc5, 8); /* 258 bytes */
            put_code(&file, &used, 3, 5);    /* from 4 back */
            for (int i = 0; i < 258; i++)
                ts_put_byte(text, text->data[text->size - 4]);
        }
        put_code(&file, &used, 0, 7);
    }
    ts_put_le32(&file, (uint32_t)crc32_z(0, text->data, text->size));
    ts_put_le32(&file, (uint32_t)text->size);
    return keep(file);
}

Test(gzip, a_huge_block_has_restart_points_inside_it) {
    const size_t ends[] = {8 * TS_MIB, 24 * TS_MIB};
    ts_buffer built = {0};
    tseek_text file = gzip_of_blocks(ends, 2, &built), text = keep(built), points[2];
    for (int isal = 0; isal < 2; isal++) {
        use_isal(isal);
        ts_gzip *gzip = open_text(&file, NULL, 0);
        expect_bytes(gzip, 0, text.size + 1, text);
        points[isal] = saved_points(gzip);
        ts_gzip_close(gzip);
    }
    cr_expect(ts_text_equal(points[0], points[1]));
    ts_gzip *gzip = open_text(&file, &points[0], 0);
    for (size_t mib = 1; mib < 24; mib++) {
        size_t offset = mib * TS_MIB - 100;
        bytes_viewed = 0;
        expect_bytes(gzip, offset, 999, (tseek_text){text.bytes + offset, 999});
        if (mib <= 8 || mib > 18)
            cr_expect_lt(bytes_viewed, 400 * TS_KIB, "at %zu MiB", mib);
    }
    ts_gzip_close(gzip);
}

/* Gives the faults as bits. */
static unsigned hold_isal_against_zlib(tseek_text file) {
    ts_buffer got[2] = {{0}};
    unsigned faults = 0;
    for (int isal = 0; isal < 2; isal++) {
        use_isal(isal);
        ts_gzip *gzip = open_text(&file, NULL, 0);
        cr_assert_eq(ts_gzip_read(gzip, 0, SIZE_MAX, &got[isal], &error), TSEEK_OK);
        for (ts_layer_fault fault = 0; fault < TS_FAULTS; fault++) {
            ts_layer_damage damage = ts_gzip_damage_of(gzip, fault);
            ts_put(&got[isal], &damage, sizeof damage);
            faults |= (unsigned)(damage.count > 0) << fault;
        }
        ts_gzip_close(gzip);
    }
    cr_assert(ts_text_equal(ts_buffer_text(&got[0]), ts_buffer_text(&got[1])));
    ts_buffer_release(&got[0]);
    ts_buffer_release(&got[1]);
    return faults;
}

Test(gzip, both_libraries_give_the_same_of_damaged_data) {
    ts_isal *isal = ts_isal_open();
    if (!isal)
        cr_skip_test("ISA-L is not installed");
    ts_isal_close(isal);
    /* Long blocks in few bytes, so that damage often hits a header. */
    ts_buffer text = {0};
    for (unsigned i = 0; i < 1200; i++)
        ts_put_format(&text, "%*u", 200 + (int)(i % 7), i % 13);
    tseek_text file = varied_gzip(keep(text), 70000, 3);
    uint64_t random = 1;
    unsigned faults = hold_isal_against_zlib(concatenated(file, BYTES("\x1f\x8a")));
    cr_expect_eq(faults, 1u << TS_FAULT_TRAILING);
    for (int i = 0; i < 400; i++)
        faults |= hold_isal_against_zlib(damaged(file, &random));
    for (size_t cut = 1; cut < file.size; cut += cut < 20 ? 1 : 23)
        faults |= hold_isal_against_zlib((tseek_text){file.bytes, file.size - cut});
    cr_expect_eq(faults, (1u << TS_FAULTS) - 1);
}

Test(gzip, one_member_may_pass_4_gib) {
    /* A part that ends with a full flush refers to nothing before it, so it can be repeated. */
    enum { PARTS = 1025, PART_SIZE = 4 << 20 };
    tseek_text unit = sample(4096, 1);
    ts_buffer text = {0}, part = {0}, built = {0};
    while (text.size < PART_SIZE)
        ts_put(&text, unit.bytes, unit.size);
    z_stream zlib = {0};
    cr_assert_eq(deflateInit2(&zlib, 6, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY), Z_OK);
    put_deflated(&part, &zlib, ts_buffer_text(&text), Z_FULL_FLUSH);
    uLong part_crc = crc32_z(0, text.data, text.size), crc = 0;
    ts_put(&built, "\x1f\x8b\x08\0\0\0\0\0\0\x03", 10);
    for (int i = 0; i < PARTS; i++) {
        ts_put(&built, part.data, part.size);
        crc = crc32_combine(crc, part_crc, PART_SIZE);
    }
    put_deflated(&built, &zlib, BYTES("end"), Z_FINISH);
    deflateEnd(&zlib);
    uint64_t size = (uint64_t)PARTS * PART_SIZE + 3;
    ts_put_le32(&built, (uint32_t)crc32_z(crc, (const Bytef *)"end", 3));
    ts_put_le32(&built, (uint32_t)size);
    ts_buffer_release(&text);
    ts_buffer_release(&part);

    tseek_text file = keep(built);
    ts_gzip *gzip = open_text(&file, NULL, 0);
    tseek_text points = saved_points(gzip);
    cr_expect_eq(ts_gzip_damage_of(gzip, TS_FAULT_BAD_CHECKSUM).count, 0);
    ts_gzip_close(gzip);
    gzip = open_text(&file, &points, 0);
    cr_expect_eq(ts_gzip_passed(gzip), size);
    expect_bytes(gzip, size - 3 - unit.size, 9999, concatenated(unit, BYTES("end")));
    ts_gzip_close(gzip);
}

Test(gzip, binary_traces_are_read_through_it) {
    generator *const shapes[] = {generate_easy_mixed, generate_symbian, generate_prox};
    for (size_t i = 0; i < TS_COUNT_OF(shapes); i++) {
        generate_request request = {.path = scratch_file("plain", BYTES("")), .events = 20000};
        cr_assert(shapes[i](&request));
        listing_request all = {.columns = "track start dur name args"};
        listing plain = list_file(request.path, all);
        cr_assert_gt(plain.count, 10000);
        cr_expect(strcmp(list_bytes(gzipped(file_contents(request.path)), all).rows, plain.rows) ==
                  0);
    }
    expect_message(LIST(gzipped(BYTES("HPCTOOLKITmeta")), ""), TSEEK_E_FORMAT, "gzip -d");
}

Test(gzip, a_cut_gives_the_events_before_it_and_corruption_is_refused) {
    tseek_text first = gzipped(BYTES("[{\"ph\":\"i\",\"ts\":1},{\"ph\":"));
    tseek_text file = concatenated(first, gzipped(BYTES("\"i\",\"ts\":2}]")));
    expect_rows(LIST(file, "start"), "1000\n2000\n");
    listing cut = LIST(((tseek_text){file.bytes, first.size + 5}), "start");
    cr_expect_str_eq(cut.rows, "1000\n");
    expect_message(cut, TSEEK_OK, "byte 25: the gzip data is cut short");
    ((char *)file.bytes)[file.size - 8] ^= 1;
    expect_message(LIST(file, "start"), TSEEK_E_FORMAT,
                   "byte 25: the gzip member that begins here fails its checksum");
    ((char *)file.bytes)[first.size + 10] |= 6; /* a block type that does not exist */
    expect_message(LIST(file, "start"), TSEEK_E_FORMAT, "byte 25: the gzip data is corrupt");
    expect_message(LIST(((tseek_text){file.bytes, 10}), ""), TSEEK_E_FORMAT, "cut short");
}
