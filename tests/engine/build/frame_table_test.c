/* The call tree of an index being built. */
#include "engine/build/frame_table.h"

#include "engine/base/limits.h"

#include <criterion/criterion.h>

Test(frame_table, every_thread_learns_why_the_first_one_failed) {
    static const uint32_t names[TS_MAX_DEPTH + 1];
    ts_frame_table table;
    ts_frame_table_init(&table, ".", 64 * TS_MIB, NULL);
    for (size_t thread = 0; thread < 2; thread++) {
        ts_frame_cache cache = {0};
        tseek_error error;
        uint32_t frame = TS_NONE;
        size_t depth = thread ? 1 : TS_COUNT_OF(names);
        cr_expect_eq(ts_frame_table_descend(&table, &cache, names, depth, &frame, &error),
                     TSEEK_E_LIMIT);
        cr_expect_not_null(strstr(error.message, "deeper than the limit"), "%s", error.message);
        free(cache.slots);
    }
    ts_frame_table_release(&table);
}
