/* Stores act as arrays of bytes, within their budget. */
#include "engine/base/spill/store.h"

#include "bench/generate/generate.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_BYTES = 3 << 20 };

static uint8_t expected[2 * MOST_BYTES], got[2 * MOST_BYTES];

static size_t random_size(uint64_t *random) {
    return random_below(random, (uint64_t)1 << random_below(random, 21));
}

static void fill(uint8_t *bytes, size_t size, uint64_t *random) {
    uint64_t noise = random_next(random);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)((noise + i) * 0x9e3779b97f4a7c15 >> 56);
}

static void expect_range(const ts_store *store, size_t offset, size_t size) {
    tseek_error error;
    cr_assert_eq(ts_store_read(store, offset, got, size, &error), TSEEK_OK);
    cr_assert_eq(memcmp(got, expected + offset, size), 0, "%zu bytes at %zu", size, offset);
}

static void change_at_random(ts_store *store, uint64_t *random) {
    tseek_error error;
    size_t size = random_size(random), offset = store->size;
    bool zeros = !random_below(random, 4);
    memset(expected + offset, 0, size);
    fill(expected + offset, zeros ? 0 : size, random);
    cr_assert_eq(ts_store_append(store, zeros ? NULL : expected + offset, size, &error), TSEEK_OK);
    cr_assert_eq(store->size, offset + size);

    offset = random_below(random, store->size);
    size = random_size(random);
    size = TS_MIN(size, store->size - offset);
    fill(expected + offset, size, random);
    cr_assert_eq(ts_store_write(store, offset, expected + offset, size, &error), TSEEK_OK);
}

Test(store, acts_as_an_array_of_bytes_whatever_its_budget) {
    static const size_t budgets[] = {0, 1, 5000, 300000, SIZE_MAX};
    uint64_t random = 1;
    for (size_t i = 0; i < TS_COUNT_OF(budgets); i++) {
        ts_store store = ts_store_make(P_tmpdir, budgets[i]);
        for (int use = 0; use < 2; use++) {
            while (store.size < MOST_BYTES) {
                change_at_random(&store, &random);
                size_t offset = random_below(&random, store.size);
                expect_range(&store, offset, random_below(&random, store.size - offset));
            }
            expect_range(&store, 0, store.size);
            cr_expect_leq(store.head.size, budgets[i]);
            cr_expect_eq(store.has_file, budgets[i] < SIZE_MAX);
            ts_store_release(&store);
        }
    }
}

Test(store, needs_its_folder_only_once_it_spills_and_then_names_it) {
    tseek_error error;
    setenv("TMPDIR", "/no/such/folder", true);
    ts_store store = ts_store_make("/no/such/folder", 100);
    cr_expect_eq(ts_store_append(&store, expected, 100, &error), TSEEK_OK);
    cr_expect_eq(ts_store_append(&store, expected, MOST_BYTES, &error), TSEEK_E_IO);
    cr_expect_not_null(strstr(error.message, "/no/such/folder"));
    ts_store_release(&store);
}

Test(store, stores_that_share_a_pool_hold_no_more_than_it_has) {
    enum { POOL = 1000, NUMBERS = 100000 };
    ts_pool pool = {POOL};
    ts_store stores[2] = {{.folder = ".", .budget = POOL, .pool = &pool}};
    stores[1] = ts_store_like(&stores[0]);
    tseek_error error;
    for (uint32_t number = 0; number < 2 * NUMBERS; number++)
        cr_assert_eq(ts_store_append(&stores[number % 2], &number, 3, &error), TSEEK_OK);
    cr_expect_eq(stores[0].head.size + stores[1].head.size, POOL);
    ts_store_release(&stores[0]);
    for (uint32_t i = 0; i < NUMBERS; i++) {
        uint32_t number = 0;
        cr_assert_eq(ts_store_read(&stores[1], 3 * (uint64_t)i, &number, 3, &error), TSEEK_OK);
        cr_assert_eq(number, 2 * i + 1);
    }
    ts_store_release(&stores[1]);
    cr_expect_eq(pool.bytes_left, POOL);
}
