/* The dictionary gives each distinct text one number. */
#include "engine/base/spill/dictionary.h"

#include "engine/base/text.h"

#include <criterion/criterion.h>
#include <stdio.h>

/* The first is empty, and every other one is the one before it with a NUL added. */
static tseek_text text_number(uint32_t number, char digits[static 16]) {
    size_t size = (size_t)snprintf(digits, 16, "%.0u", number / 2);
    return (tseek_text){digits, size + number % 2};
}

static void expect_ids_in_order_of_arrival(size_t budget, uint32_t count) {
    ts_dictionary dictionary = ts_dictionary_make(P_tmpdir, budget);
    tseek_error error;
    for (uint32_t i = 0; i < 2 * count; i++) {
        char digits[16];
        uint32_t id = TS_NONE;
        tseek_text text = text_number(i % count, digits), held = {0};
        if (ts_dictionary_add(&dictionary, text, &id, &error) != TSEEK_OK || id != i % count ||
            ts_dictionary_text(&dictionary, id, &held, &error) != TSEEK_OK ||
            !ts_text_equal(held, text))
            cr_assert_fail("text %u has the id %u", i, id);
    }
    cr_expect_eq(dictionary.count, count);
    cr_expect_eq(dictionary.slots.has_file, !budget);
    ts_dictionary_release(&dictionary);
}

Test(dictionary, numbers_distinct_texts_in_memory) {
    expect_ids_in_order_of_arrival(64 * TS_MIB, 20000);
}

Test(dictionary, numbers_distinct_texts_on_disk) {
    expect_ids_in_order_of_arrival(0, 26000);
}

/* Slots hold only the top half of a hash. */
Test(dictionary, tells_apart_texts_that_its_slots_cannot) {
    enum { BITS = 20 };
    static uint32_t by_hash[1 << BITS];
    ts_dictionary dictionary = ts_dictionary_make(P_tmpdir, TS_MIB);
    dictionary.seed = 1;
    uint32_t pair[2] = {0}, ids[2];
    while (!pair[0]) {
        pair[1]++;
        uint64_t hash = ts_hash((tseek_text){(char *)&pair[1], 4}, 1);
        uint32_t *earlier = &by_hash[hash >> (64 - BITS)];
        if (ts_hash((tseek_text){(char *)earlier, 4}, 1) >> 32 == hash >> 32)
            pair[0] = *earlier;
        *earlier = pair[1];
    }
    tseek_error error;
    for (int i = 0; i < 2; i++)
        cr_assert_eq(
            ts_dictionary_add(&dictionary, (tseek_text){(char *)&pair[i], 4}, &ids[i], &error),
            TSEEK_OK);
    cr_expect_neq(ids[0], ids[1]);
    ts_dictionary_release(&dictionary);
}

Test(dictionary, finding_adds_nothing_and_adding_stops_at_the_limit) {
    ts_dictionary dictionary = ts_dictionary_make(P_tmpdir, TS_MIB);
    const tseek_text held = {"held", 4}, other = {"other", 5};
    tseek_error error;
    uint32_t id;
    cr_expect(ts_dictionary_find(&dictionary, held, &id, &error) == TSEEK_OK && id == TS_NONE);
    cr_assert_eq(ts_dictionary_add(&dictionary, held, &id, &error), TSEEK_OK);
    cr_expect(ts_dictionary_find(&dictionary, other, &id, &error) == TSEEK_OK && id == TS_NONE);
    cr_expect(ts_dictionary_find(&dictionary, held, &id, &error) == TSEEK_OK && id == 0);
    cr_expect_eq(dictionary.count, 1);
    dictionary.count = 1000000000;
    cr_expect_eq(ts_dictionary_add(&dictionary, held, &id, &error), TSEEK_OK);
    cr_expect_eq(ts_dictionary_add(&dictionary, other, &id, &error), TSEEK_E_LIMIT);
    ts_dictionary_release(&dictionary);
}
