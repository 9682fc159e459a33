/* Runs the target that FUZZ_TARGET names, after writing its seeds into the folder FUZZ_SEEDS.
 * Without a target, lists them. */
#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>

static const fuzz_target *chosen;

static void write_seed(tseek_text input) {
    static unsigned written;
    char path[4096];
    snprintf(path, sizeof path, "%s/seed-%u", getenv("FUZZ_SEEDS"), written++);
    FILE *file = fopen(path, "wb");
    fuzz_require(file && fwrite(input.bytes, 1, input.size, file) == input.size && !fclose(file),
                 "cannot write %s", path);
}

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    (void)argc, (void)argv;
    const char *name = getenv("FUZZ_TARGET");
    for (const fuzz_target *const *target = fuzz_targets; *target; target++) {
        if (!name)
            puts((*target)->name);
        else if (strcmp(name, (*target)->name) == 0)
            chosen = *target;
    }
    if (!name)
        exit(EXIT_SUCCESS);
    fuzz_require(chosen, "there is no target %s", name);
    if (getenv("FUZZ_SEEDS"))
        chosen->seed(write_seed);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    chosen->run((tseek_text){(const char *)bytes, size});
    return 0;
}
