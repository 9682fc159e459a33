/* The lists of where each name occurs. */
#include "index/postings.h"

#include "bench/generate/generate.h"
#include "index/layout.h"

#include <criterion/criterion.h>

enum { GROUPS = 150, BLOCKS = GROUPS * TS_GROUP_BLOCKS };

static bool has(const uint32_t *words, uint32_t block) {
    return words[block / 32] >> block % 32 & 1;
}

/* Stretches of empty, sparse, mixed and full groups, so that every form of entry is used. */
static void choose_blocks(uint32_t *words, uint64_t *random) {
    for (uint32_t group = 0, style = 0; group < GROUPS; group++) {
        style = random_below(random, 4) ? style : (uint32_t)random_below(random, 6);
        words[group] = style == 1   ? 1U << random_below(random, 32)
                       : style == 2 ? (uint32_t)random_next(random)
                       : style == 3 ? UINT32_MAX
                                    : 0;
    }
    words[random_below(random, 2)] |= 1;
}

/* The list is made coarser `shift` times on the way. */
static ts_block_set through_a_list(const uint32_t *words, unsigned shift, uint64_t *random) {
    ts_postings list = {0};
    for (uint32_t group = 0; group < GROUPS; group++) {
        if (words[group])
            cr_assert(ts_postings_add(&list, group, words[group]));
        while (list.latest.bits && list.shift < shift &&
               (group == GROUPS - 1 || !random_below(random, 20)))
            ts_postings_coarsen(&list);
    }
    ts_buffer encoded = {0};
    ts_postings_encode(&list, &encoded);
    ts_block_set set;
    tseek_error error;
    cr_assert_eq(ts_block_set_open(&set, BLOCKS, &error), TSEEK_OK);
    cr_assert_eq(
        ts_block_set_add(&set, (ts_cursor){.base = encoded.data, .size = encoded.size}, &error),
        TSEEK_OK);
    ts_buffer_release(&encoded);
    ts_postings_release(&list);
    return set;
}

static bool has_any(const uint32_t *words, uint64_t first, uint64_t count) {
    for (uint64_t block = first; block < TS_MIN(first + count, BLOCKS); block++)
        if (has(words, (uint32_t)block))
            return true;
    return false;
}

Test(postings, a_list_names_exactly_the_units_that_hold_its_blocks) {
    uint64_t random = 1;
    for (unsigned round = 0; round < 70; round++) {
        uint32_t words[GROUPS], shift = round % 14, unit = 1U << shift;
        choose_blocks(words, &random);
        ts_block_set set = through_a_list(words, shift, &random);
        for (uint32_t block = 0, wanted = 0; block < BLOCKS; block++) {
            wanted = block % unit ? wanted : has_any(words, block, unit);
            if (ts_block_set_meets(&set, 0, block) != wanted)
                cr_assert_fail("block %u, with a shift of %u", block, shift);
        }
        ts_block_set_release(&set);
    }
}

Test(postings, an_intersection_meets_the_nodes_above_its_blocks) {
    uint64_t random = 2;
    for (unsigned round = 0; round < 30; round++) {
        uint32_t words[2][GROUPS];
        ts_block_set all = {0};
        cr_expect(ts_block_set_meets(&all, 0, 77));
        for (int i = 0; i < 2; i++) {
            choose_blocks(words[i], &random);
            ts_block_set set = through_a_list(words[i], 0, &random);
            ts_block_set_intersect(&all, &set);
        }
        for (uint32_t group = 0; group < GROUPS; group++)
            words[0][group] &= words[1][group];
        for (unsigned level = 0; level < 5; level++)
            for (uint64_t size = ts_level_blocks(level), node = 0; node * size < BLOCKS; node++)
                if (ts_block_set_meets(&all, level, node) != has_any(words[0], node * size, size))
                    cr_assert_fail("a node of level %u", level);
        ts_block_set_release(&all);
    }
}

Test(postings, a_list_that_cannot_be_is_damage) {
    static const char *const lists[] = {"\40\1\1\1\1\1", "\1\1\7", "\1\xfc\x7f\1", "\1\2\xff\x7f",
                                        "\1\x80"};
    for (size_t i = 0; i < TS_COUNT_OF(lists); i++) {
        ts_block_set set;
        tseek_error error;
        cr_assert_eq(ts_block_set_open(&set, BLOCKS, &error), TSEEK_OK);
        ts_cursor list = {.base = (const uint8_t *)lists[i], .size = strlen(lists[i])};
        cr_expect_eq(ts_block_set_add(&set, list, &error), TSEEK_E_INDEX, "list %zu", i);
        ts_block_set_release(&set);
    }
}
