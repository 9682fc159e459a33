#include "tools/cli/progress.h"

#include <criterion/criterion.h>
#include <criterion/redirect.h>

TestSuite(progress, .init = cr_redirect_stderr);

static void draw_at_once(uint64_t done, uint64_t total) {
    progress bar = {.enabled = true, .next_draw = monotonic_seconds()};
    progress_update(&bar, "runs/game.prof", done, total);
}

Test(progress, the_bar_shows_the_share_that_is_done) {
    draw_at_once(250, 1000);
    cr_expect_stderr_eq_str("\r 25% [#####...............] indexing game.prof\033[K");
}

Test(progress, waiting_for_another_builder_is_not_shown_as_done) {
    draw_at_once(0, 0);
    cr_expect_stderr_eq_str("\rwaiting for another process to index game.prof\033[K");
}
