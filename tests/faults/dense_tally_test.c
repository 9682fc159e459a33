/* The plain tally orders cells differently, so a lack of memory must not switch a build to it. */
#include "engine/build/dense_tally.h"

#include "tests/faults/inject.h"

#include <criterion/criterion.h>
#include <errno.h>

enum { ROWS = 1000 };

static void make_chain(ts_batch *batch) {
    batch->count = ROWS;
    batch->columns = TS_HAS_TREE;
    for (uint32_t row = 0; row < ROWS; row++) {
        batch->start[row] = row;
        batch->end[row] = 2 * ROWS - row;
        batch->name[row] = row % 7;
        batch->kind[row] = TS_SPAN;
        batch->depth[row] = (uint16_t)row;
        batch->parent[row] = row - 1;
    }
}

Test(dense_tally, fails_whichever_allocation_does) {
    tseek_error error;
    ts_batch batch = {0};
    cr_assert_eq(ts_batch_reserve(&batch, ROWS, &error), TSEEK_OK);
    make_chain(&batch);
    ts_extent extent = ts_batch_extent(&batch, false);
    long at = 0;
    for (bool was_hit = true; was_hit;) {
        static call_record record;
        ts_dense_tally dense = {0};
        ts_tally tally = {0};
        ts_tally_scratch scratch = {0};
        record.calls = 0;
        inject((fault){.kinds = ALLOCATE, .at = ++at, .error = ENOMEM}, &record);
        tseek_status status =
            ts_dense_add(&dense, &tally, &batch, &extent, 1, false, &scratch, &error);
        was_hit = record.calls >= at;
        inject((fault){0}, &record);
        cr_expect_eq(status, was_hit ? TSEEK_E_MEMORY : TSEEK_OK, "allocation %ld", at);
        ts_dense_release(&dense);
        ts_tally_release(&tally);
        ts_tally_scratch_release(&scratch);
    }
    cr_expect_gt(at, 2);
    ts_batch_release(&batch);
}
