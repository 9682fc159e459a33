/* The sorter's order, in memory and once it spills. */
#include "engine/base/spill/sorter.h"

#include "bench/generate/generate.h"
#include "engine/base/order.h"
#include "engine/base/spill/dictionary.h"
#include "engine/base/spill/run_merge.h"
#include "engine/base/text.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

enum { WORDS = 4, MOST_RECORDS = 40000, LONG_TEXT = 100000 };

typedef struct {
    uint64_t key[WORDS];
    uint64_t serial;
} record;

/* Texts are pieces of this, so they share beginnings and differ in NULs at their ends. */
static char letters[2 * LONG_TEXT];
static tseek_text texts[MOST_RECORDS];
static record added[MOST_RECORDS];

static int compare(const ts_sorter_shape *shape, const record *a, const record *b) {
    for (size_t word = 0; word < shape->key_words; word++)
        if (a->key[word] != b->key[word])
            return a->key[word] < b->key[word] ? -1 : 1;
    return ts_text_compare(texts[a->serial], texts[b->serial]);
}

static void add_all(ts_sorter *sorter, const ts_sorter_shape *shape, size_t count) {
    uint64_t random = count;
    for (size_t i = 0; i < sizeof letters; i++)
        letters[i] = "\0\0\0a\xff"[random_below(&random, 5)];
    for (size_t i = 0; i < count; i++) {
        added[i].serial = i;
        for (size_t word = 0; word < WORDS; word++)
            added[i].key[word] = (random_below(&random, 3) - 1) << 8 * word;
        size_t size = random_below(&random, i % 4000 == 7 ? LONG_TEXT : 20);
        texts[i] = (tseek_text){letters + random_below(&random, 50), shape->has_text ? size : 0};
        tseek_error error;
        if (ts_sorter_add_text(sorter, i % shape->writers, &added[i], texts[i], &error) != TSEEK_OK)
            cr_assert_fail("%s", error.message);
    }
}

static void expect_sorted(ts_sorter_shape shape, size_t count) {
    shape.record_size = sizeof(record);
    shape.folder = P_tmpdir;
    ts_sorter *sorter;
    tseek_error error;
    cr_assert_eq(ts_sorter_open(shape, &sorter, &error), TSEEK_OK);
    add_all(sorter, &shape, count);
    bool seen[MOST_RECORDS] = {0};
    const void *next;
    tseek_text text;
    record before = {0};
    for (size_t i = 0; i < count; i++) {
        if (ts_sorter_next(sorter, &next, &text, &error) != TSEEK_OK)
            cr_assert_fail("only %zu of %zu records came", i, count);
        const record *got = next;
        int order = i ? compare(&shape, &before, got) : -1;
        bool one_writer = before.serial % shape.writers == got->serial % shape.writers;
        if (order > 0 || (!order && one_writer && before.serial > got->serial))
            cr_assert_fail("record %zu is out of order, with %zu key words", i, shape.key_words);
        if (seen[got->serial] || memcmp(got, &added[got->serial], sizeof *got) != 0 ||
            !ts_text_equal(text, texts[got->serial]))
            cr_assert_fail("record %zu has changed", i);
        seen[got->serial] = true;
        before = *got;
    }
    for (int again = 0; again < 2; again++)
        cr_expect_eq(ts_sorter_next(sorter, &next, NULL, &error), TSEEK_END);
    ts_sorter_close(sorter);
}

Test(sorter, orders_by_key_words_then_text_and_keeps_equal_records_in_order) {
    for (size_t words = 0; words <= WORDS; words++)
        for (unsigned has_text = 0; has_text < 2; has_text++)
            for (size_t count = 0; count < 2000; count = 40 * count + 1)
                expect_sorted((ts_sorter_shape){.key_words = words,
                                                .has_text = has_text,
                                                .writers = 1 + words % 3,
                                                .budget = TS_MIB},
                              count);
}

Test(sorter, merges_in_several_passes_when_there_is_no_memory) {
    expect_sorted((ts_sorter_shape){.key_words = 3, .writers = 1}, MOST_RECORDS);
    expect_sorted((ts_sorter_shape){.key_words = 1, .has_text = true, .writers = 3}, MOST_RECORDS);
}

/* Records of every size, with differences of every width, and one part that stays empty. */
Test(sorter, gives_each_part_its_own_records) {
    enum { PARTS = 5, EMPTY_PART = 2, COUNT = 20000, MOST_WORDS = 5 };
    for (size_t words = 2; words <= MOST_WORDS; words++) {
        ts_sorter *sorter;
        tseek_error error;
        ts_sorter_shape shape = {8 * words, 2, .writers = 2, .parts = PARTS, .folder = P_tmpdir};
        cr_assert_eq(ts_sorter_open(shape, &sorter, &error), TSEEK_OK);
        uint64_t random = words, added_sum = 0, read_sum = 0, read = 0;
        for (size_t i = 0; i < COUNT; i++) {
            unsigned part = (unsigned)random_below(&random, PARTS - 1);
            uint64_t own[MOST_WORDS] = {ts_key_in_part(part + (part >= EMPTY_PART), i % 3)};
            for (size_t word = 1; word < words; word++)
                own[word] = random_next(&random) >> (i / 300 + word) % 64;
            added_sum += ts_hash((tseek_text){(const char *)own, 8 * words}, 0);
            if (ts_sorter_add(sorter, i % 2, own, &error) != TSEEK_OK)
                cr_assert_fail("%s", error.message);
        }
        cr_assert_eq(ts_sorter_finish(sorter, &error), TSEEK_OK);
        for (unsigned part = PARTS; part--;) {
            ts_run_merge merge;
            cr_expect_eq(ts_sorter_part_bytes(sorter, part) == 0, part == EMPTY_PART);
            cr_assert_eq(ts_sorter_read_part(sorter, part, 2, &merge, &error), TSEEK_OK);
            for (ts_uint128 before = 0; ts_run_merge_next(&merge, &error) == TSEEK_OK; read++) {
                const uint64_t *own = merge.leader->current.words;
                ts_uint128 key = (ts_uint128)own[0] << 64 | own[1];
                if (key < before || own[0] >> TS_SORTER_PART_SHIFT != part)
                    cr_assert_fail("a record of %zu words is out of place", words);
                before = key;
                read_sum += ts_hash((tseek_text){(const char *)own, 8 * words}, 0);
            }
            ts_run_merge_release(&merge);
        }
        cr_expect(read == COUNT && read_sum == added_sum);
        ts_sorter_close(sorter);
    }
}

Test(sorter, signed_keys_keep_their_order) {
    static const int64_t rising[] = {INT64_MIN, -1, 0, 1, INT64_MAX};
    for (size_t i = 0; i < TS_COUNT_OF(rising); i++) {
        cr_expect_eq(ts_signed_of_key(ts_key_of_signed(rising[i])), rising[i]);
        cr_expect(!i || ts_key_of_signed(rising[i - 1]) < ts_key_of_signed(rising[i]));
    }
}

Test(order, sorting_and_the_heap_agree_at_every_size) {
    enum { MOST = 140 };
    uint64_t random = 1;
    for (size_t count = 0; count <= MOST; count++) {
        ts_sort_entry sorted[MOST], spare[MOST], heap[MOST];
        for (size_t i = 0; i < count; i++) {
            sorted[i] = heap[i] = (ts_sort_entry){count % 2 * i / 8 + random_below(&random, 4),
                                                  random_below(&random, 2) << 63, i};
            ts_heap_rise(heap, i + 1, TS_TIES_BY_ITEM);
        }
        ts_sort_entries(sorted, spare, count, TS_TIES_BY_ITEM);
        for (size_t i = 0, left = count; i < count; i++) {
            cr_assert_eq(heap->item, sorted[i].item);
            cr_assert(!i || sorted[i - 1].major <= sorted[i].major);
            ts_heap_pop(heap, &left, TS_TIES_BY_ITEM);
        }
    }
}
