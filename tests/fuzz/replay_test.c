/* Gives each target its seeds, and every input in finds/TARGET/: those once found a fault. */
#include "tests/fuzz/fuzz.h"

#include <criterion/criterion.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

static const fuzz_target *replayed;
static size_t runs;

/* On a copy of the exact size, as libFuzzer does it. */
static void replay(tseek_text input) {
    char *copy = malloc(TS_MAX(input.size, 1));
    cr_assert_not_null(copy);
    replayed->run((tseek_text){memcpy(copy, input.bytes, input.size), input.size});
    free(copy);
    runs++;
}

static void replay_all(const fuzz_target *target) {
    replayed = target;
    target->seed(replay);
    cr_assert_gt(runs, 0);
    char pattern[4096];
    snprintf(pattern, sizeof pattern, "%s/%s/*", FUZZ_FINDS, target->name);
    glob_t finds = {0};
    glob(pattern, 0, NULL, &finds);
    for (size_t i = 0; i < finds.gl_pathc; i++) {
        cr_log_info("%s", finds.gl_pathv[i]);
        ts_buffer input = fuzz_read(finds.gl_pathv[i]);
        replay(ts_buffer_text(&input));
        ts_buffer_release(&input);
    }
    globfree(&finds);
}

#define REPLAY(name)                                                                               \
    Test(replay, name) {                                                                           \
        replay_all(&fuzz_##name);                                                                  \
    }
FUZZ_TARGETS(REPLAY)
