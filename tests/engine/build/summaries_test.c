/* The summaries that an index keeps for `top`. */
#include "index/layout.h"
#include "tests/support/prof_writer.h"

/* easy_profiler makes the last record the parent of all before it, although it ended long ago. */
Test(summaries, a_parent_outside_the_window_has_no_row_for_its_children_inside) {
    enum { CHILDREN = 2 * TS_GROUP_BLOCKS * 1024 };
    prof_writer out = {.version = PROF_LATEST};
    uint32_t child = prof_descriptor(&out, PROF_BLOCK, "child");
    prof_thread(&out, 1, "Main");
    for (uint64_t time = 100; time < 100 + CHILDREN; time++)
        prof_record(&out, time, time + 1, child, "");
    prof_record(&out, 1, 2, child, "parent");
    tseek_text file = prof_finish(&out);
    expect_rows(LIST(file, "name count", .question = TSEEK_TOP), "child 65536\nparent 1\n");
    expect_rows(LIST(file, "name count", .question = TSEEK_TOP, .from = {50, TSEEK_ON_CLOCK}),
                "child 65536\n");
}
