/* An input is a whole database: each file is a marker, a digit that names it, and its bytes. */
#include "tests/fuzz/fuzz.h"

#include "tests/formats/hpctoolkit/files.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static const char marker[] = "@FILE";
enum { MARKER_SIZE = sizeof marker - 1 };

enum { TRACE, META, PROFILE, THREADS, XML, MERGED, RAW, OTHER_RAW, FILES };
static const char *const names[FILES] = {
    [TRACE] = "database/trace.db",
    [META] = "database/meta.db",
    [PROFILE] = "database/profile.db",
    [THREADS] = "database/threads.db",
    [XML] = "database/experiment.xml",
    [MERGED] = "database/experiment.mt",
    [RAW] = "database/solver-000000-000-a8c00280-4000-0.hpctrace",
    [OTHER_RAW] = "database/solver-000001-000-a8c00280-4001-0.hpctrace",
};

static void empty_database(void) {
    mkdir(fuzz_path_of("database").text, 0700);
    for (size_t file = 0; file < FILES; file++)
        unlink(fuzz_path_of(names[file]).text);
}

static void run(tseek_text input) {
    empty_database();
    const char *end = input.bytes + input.size;
    const char *at = memmem(input.bytes, input.size, marker, MARKER_SIZE);
    while (at && end - at > MARKER_SIZE) {
        const char *bytes = at + MARKER_SIZE + 1;
        at = memmem(bytes, (size_t)(end - bytes), marker, MARKER_SIZE);
        fuzz_write(names[(uint8_t)bytes[-1] % FILES],
                   (tseek_text){bytes, (size_t)((at ? at : end) - bytes)});
    }
    fuzz_examine("database", NULL, NULL);
}

/* Releases the buffers. */
static void take_files(fuzz_consumer *take, ts_buffer files[FILES]) {
    ts_buffer input = {0};
    for (size_t file = 0; file < FILES; file++) {
        if (files[file].size)
            ts_put_format(&input, "%s%zu", marker, file);
        ts_put(&input, files[file].data, files[file].size);
        ts_buffer_release(&files[file]);
    }
    take(ts_buffer_text(&input));
    ts_buffer_release(&input);
}

static void take_generated(fuzz_consumer *take, generator *generate, uint64_t events) {
    empty_database();
    fuzz_generate("database", generate, (generate_request){NULL, 1, events, 2, 1});
    ts_buffer files[FILES] = {{0}};
    for (size_t file = 0; file < FILES; file++)
        if (access(fuzz_path_of(names[file]).text, F_OK) == 0)
            files[file] = fuzz_read(fuzz_path_of(names[file]).text);
    take_files(take, files);
}

static void seed(fuzz_consumer *take) {
    take_generated(take, generate_hpctoolkit, 20);
    take_generated(take, generate_hpctoolkit_raw, 2200);
    const hpc_line lines[] = {
        HPC_LINE({10, IN_MAIN}, {20, IN_SOLVE}, {30, 0}, {40, IN_INLINED}, {50, AT_INSTRUCTION}),
        HPC_LINE({35, IN_NAMELESS}, {15, IN_FAR_MAIN}, {25, IN_UNKNOWN}),
    };
    static const uint8_t widths[] = {8, 8, 8, 8, 4};
    take_files(take, (ts_buffer[FILES]){[TRACE] = hpc_v4_trace(lines, 2),
                                        [META] = hpc_meta_db(),
                                        [PROFILE] = hpc_v4_profile_db(2)});
    take_files(take, (ts_buffer[FILES]){[TRACE] = hpc_legacy_trace(lines, 2, widths),
                                        [THREADS] = hpc_threads_db(2),
                                        [XML] = hpc_experiment_xml("2.0", "")});
    take_files(take, (ts_buffer[FILES]){[TRACE] = hpc_prof2_trace(lines, 2),
                                        [PROFILE] = hpc_prof2_profile_db(2),
                                        [XML] = hpc_experiment_xml("4.0", "u='1000000000'")});
    take_files(take, (ts_buffer[FILES]){[MERGED] = hpc_merged_trace(lines, 2)});
    take_files(take, (ts_buffer[FILES]){[RAW] = hpc_raw_trace(lines[0], 0, 0),
                                        [OTHER_RAW] = hpc_raw_trace(lines[1], 1, 1),
                                        [XML] = hpc_experiment_xml("2.2", "u='1000000'")});
}

const fuzz_target fuzz_hpctoolkit = {"hpctoolkit", run, seed};
