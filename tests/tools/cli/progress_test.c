/* The progress bar on a terminal. */
#include "tools/cli/progress.h"

#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <fnmatch.h>
#include <unistd.h>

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

Test(progress, the_end_of_a_part_leaves_the_bar_of_the_whole) {
    progress bar = {.enabled = true, .next_draw = monotonic_seconds()};
    progress_update_task(&bar, "listing events", 1, 2);
    progress_update_task(&bar, "reading args", 5, 5);
    cr_expect_stderr_eq_str("\r 50% [##########..........] listing events\033[K");
}

Test(progress, work_without_a_measure_shows_its_time_until_rows_come) {
    progress quick = {.enabled = true}, slow = {.enabled = true, .began = monotonic_seconds() - 2};
    progress_show_life(&quick);
    progress_show_life(&slow);
    drain_to_terminal(&(int){STDERR_FILENO}, "half a row", strlen("half a row"));
    slow.next_draw = 0;
    progress_show_life(&slow);
    close(STDERR_FILENO);
    char shown[99] = "";
    cr_assert(fread(shown, 1, sizeof shown - 1, cr_get_redirected_stderr()));
    cr_expect(!fnmatch("\rworking for *s\033[[]K\r\033[[]Khalf a row", shown, 0), "%s", shown);
}

Test(progress, the_bar_of_a_task_is_erased_when_it_ends) {
    progress bar = {.enabled = true, .next_draw = monotonic_seconds()};
    progress_update_task(&bar, "sketching game.prof", 1, 2);
    progress_update_task(&bar, "sketching game.prof", 2, 2);
    cr_expect_stderr_eq_str("\r 50% [##########..........] sketching game.prof\033[K\r\033[K");
}
