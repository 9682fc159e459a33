/* Holds the dense tally against a plain one. */
#include "bench/generate/generate.h"
#include "engine/base/cpu.h"
#include "engine/build/dense_tally.h"

#include <criterion/criterion.h>

enum { MOST_ROWS = 700, ANCESTORS = 3, BLOCKS = 32 };

static void make_block(ts_batch *batch, int64_t *now, uint64_t *seed) {
    uint64_t scale = (uint64_t)1 << (20 + random_below(seed, 12));
    uint64_t names = random_below(seed, 10) ? 40 : 5000;
    batch->count = 200 + random_below(seed, MOST_ROWS - 200);
    batch->ancestors = ANCESTORS;
    batch->columns = TS_HAS_TREE;
    batch->only_track = random_below(seed, 8) == 0;
    *now += (int64_t)random_below(seed, 2 * scale) - (int64_t)scale;
    for (size_t row = 0, rows = batch->count + ANCESTORS; row < rows; row++) {
        batch->start[row] = *now + (int64_t)random_below(seed, scale);
        batch->end[row] = batch->start[row] + (int64_t)random_below(seed, scale);
        batch->name[row] = (uint32_t)random_below(seed, names);
        batch->kind[row] = (uint8_t)random_below(seed, TS_KINDS);
    }
    for (size_t rows = batch->count + ANCESTORS, row = rows; row--;) {
        size_t parent = row + 1 + random_below(seed, 30);
        batch->parent[row] = parent < rows ? (uint32_t)parent : TS_NONE;
        batch->depth[row] = parent < rows ? batch->depth[parent] + 1 : 0;
    }
}

static bool cells_equal(const ts_cell *a, const ts_cell *b) {
    return a->first == b->first && a->last == b->last && a->blocks == b->blocks &&
           a->sums.sum == b->sums.sum && a->sums.children == b->sums.children &&
           a->sums.count == b->sums.count && a->sums.longest == b->sums.longest;
}

Test(dense_tally, adds_up_as_a_plain_tally_does) {
    tseek_error error;
    ts_batch batch = {0};
    ts_tally_scratch scratch = {0};
    ts_dense_tally dense = {0};
    cr_assert_eq(ts_batch_reserve(&batch, MOST_ROWS + ANCESTORS, &error), TSEEK_OK);
    for (uint64_t turn = 0, seed = 7; turn < 40; turn++) {
        bool avx2 = turn % 2 && ts_cpu_has_avx2();
        int64_t now = ((int64_t)random_below(&seed, 3) - 1) * (INT64_MAX / 4);
        ts_tally plain = {0}, quick = {0};
        for (uint32_t block = 0; block < BLOCKS; block++) {
            make_block(&batch, &now, &seed);
            ts_extent extent = ts_batch_extent(&batch, avx2);
            cr_assert_eq(ts_tally_batch(&plain, &batch, 1u << block, &scratch, &error), TSEEK_OK);
            cr_assert_eq(
                ts_dense_add(&dense, &quick, &batch, &extent, 1u << block, avx2, &scratch, &error),
                TSEEK_OK);
        }
        cr_assert_eq(ts_dense_flush(&dense, &quick, &error), TSEEK_OK);
        cr_assert_eq(ts_tally_reserve(&quick, plain.cells.count, &error), TSEEK_OK);
        for (const ts_cell *cell = plain.cells.items; cell < plain.cells.items + plain.cells.count;
             cell++)
            if (!cells_equal(cell, ts_tally_cell(&quick, cell->key)))
                cr_assert_fail("turn %d, name %u", (int)turn, cell->key.name);
        cr_assert_eq(quick.cells.count, plain.cells.count);
        ts_tally_release(&plain);
        ts_tally_release(&quick);
    }
    cr_expect_not_null(dense.table);
    ts_dense_release(&dense);
    ts_batch_release(&batch);
    ts_tally_scratch_release(&scratch);
}
