/* The search for ranks agrees with a sort, however few buckets it may have. */
#include "engine/top/rank_search.h"

#include "bench/generate/generate.h"

#include <criterion/criterion.h>
#include <string.h>

enum { SETS = 4, TARGETS = 5, THREADS = 2, VALUES = 40000 };

static uint64_t values[SETS][VALUES], sorted[SETS][VALUES];
static const uint64_t ranks[TARGETS] = {1, VALUES / 2, VALUES / 2, VALUES / 2 + 1, VALUES};

static int compare(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* Of any size; few and small; close together and large; and all the greatest that can be. */
static void make_values(void) {
    uint64_t random = 1;
    for (size_t i = 0; i < VALUES; i++) {
        values[0][i] = random_below(&random, (uint64_t)1 << random_below(&random, 64));
        values[1][i] = random_below(&random, 3);
        values[2][i] = ((uint64_t)5 << 50) + random_below(&random, 1000000);
        values[3][i] = INT64_MAX;
    }
    memcpy(sorted, values, sizeof values);
    for (size_t set = 0; set < SETS; set++)
        qsort(sorted[set], VALUES, sizeof(uint64_t), compare);
}

static ts_rank_search open_search(size_t budget) {
    ts_rank_search search = {.sets = SETS, .targets_per_set = TARGETS, .threads = THREADS};
    tseek_error error;
    for (search.budget = budget; !ts_rank_search_fits(&search);)
        search.budget++;
    cr_assert_eq(ts_rank_search_open(&search, &error), TSEEK_OK);
    for (size_t i = 0; i < (size_t)SETS * TARGETS; i++)
        search.targets[i] = (ts_target){0, INT64_MAX, ranks[i % TARGETS], VALUES};
    return search;
}

static void show_values(ts_rank_search *search, size_t count) {
    for (uint32_t set = 0; set < SETS; set++)
        for (size_t i = 0; i < count; i++)
            ts_rank_search_show(search, i % THREADS, &(ts_counted_number){values[set][i], set, 1},
                                1);
}

static unsigned count_rounds(size_t budget) {
    ts_rank_search search = open_search(budget);
    tseek_error error;
    while (ts_rank_search_begin_round(&search, &error) == TSEEK_OK) {
        show_values(&search, VALUES);
        cr_assert(ts_rank_search_end_round(&search));
    }
    for (size_t i = 0; i < (size_t)SETS * TARGETS; i++)
        cr_assert_eq(search.targets[i].low, sorted[i / TARGETS][ranks[i % TARGETS] - 1]);
    ts_rank_search_release(&search);
    return search.rounds;
}

Test(rank_search, less_memory_takes_more_rounds_for_the_same_values) {
    make_values();
    unsigned least = count_rounds(64 * TS_MIB);
    cr_expect_leq(least, 5);
    cr_expect_gt(count_rounds(100 * TS_KIB), least);
    cr_expect_leq(count_rounds(0), 17);
}

Test(rank_search, a_round_that_lacks_a_number_is_noticed) {
    make_values();
    ts_rank_search search = open_search(TS_MIB);
    tseek_error error;
    cr_assert_eq(ts_rank_search_begin_round(&search, &error), TSEEK_OK);
    show_values(&search, VALUES - 1);
    cr_expect_not(ts_rank_search_end_round(&search));
    ts_rank_search_release(&search);
}
