/* `traceseek bench`: times indexing, decoding and look-ups on the user's own trace. */
#include "tools/cli/command.h"

#include "tools/cli/bench/measures.h"
#include "tools/cli/signals.h"

#include <errno.h>
#include <ftw.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool introduce(bench *run) {
    if (!session_open(&run->state, run->why) || !survey_trace(run))
        return false;
    sink *out = run->state.out;
    if (run->asked.format != &format_table)
        return true;
    put_printf(out, "%.0f events in ", run->events);
    put_size(out, run->trace_bytes);
    put_string(out, "; the index takes ");
    put_size(out, run->index_bytes);
    put_printf(out, " (%.2f%%)\n", 100 * run->index_bytes / run->trace_bytes);
    return true;
}

/* What --stats reports is one decoding of the whole trace. */
static bool report_work(bench *run) {
    request decoding = run->asked;
    decoding.question = TSEEK_DECODE;
    decoding.format = &format_nothing;
    decoding.query.cancelled = is_interrupted;
    return !decoding.stats || session_answer(&run->state, &decoding, NULL, run->why);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

static bool run_bench(session *state, const request *asked, problem *why) {
    const char *parent = asked->open.index_dir ? asked->open.index_dir : temporary_folder();
    /* The library makes the folder, as it does any for indexes. Nobody can guess its name. */
    uint64_t nonce;
    if (getentropy(&nonce, sizeof nonce) != 0)
        return FAIL(why, TSEEK_E_IO, "cannot name a temporary folder: %s", strerror(errno));
    char folder[PATH_MAX];
    int size = snprintf(folder, sizeof folder, "%s/traceseek-bench-%016" PRIx64, parent, nonce);
    if (size >= PATH_MAX) /* cut short, it might name a folder of the user's */
        return FAIL(why, TSEEK_E_IO, "%s: %s", parent, strerror(ENAMETOOLONG));
    bench run = {.asked = *asked, .why = why};
    run.asked.open.index_dir = folder;
    run.state = (session){.given = &run.asked, .out = state->out, .file = state->file};
    signals_defer(); /* so that the folder is removed */
    bool done = introduce(&run) && take_measures(&run) && report_work(&run);
    if (done && run.was_busy && !asked->quiet)
        report("", "the machine is too busy to judge threads: in the rows marked busy, they did "
                   "not get a core each");
    subjects_release(&run.tracks);
    subjects_release(&run.names);
    session_close(&run.state);
    nftw(folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
    signals_resume();
    return done;
}

static bool prepare_bench(request *asked, problem *why) {
    for (size_t i = 0; i < asked->measures.count; i++)
        if (!check_measure(asked->measures.items[i], why))
            return false;
    if (names_a_pipe(asked))
        return FAIL_USAGE(why, "bench reads its trace many times, so save the pipe to a file");
    return (asked->traces.count <= 1 && !asked->files_from.count) ||
           FAIL_USAGE(why, "bench takes one trace");
}

const command command_bench = {
    .name = "bench",
    .summary = "measure speed on this trace and machine",
    .operands = "TRACE [OPTIONS]",
    .description =
        "Times indexing, decoding and look-ups, beside a plain sum over the same file as\n"
        "the machine's limit. Its index is a temporary one: yours stays as it is.\n"
        "The measures are: plain sum, index, decode, deliver, serial part, bulk look-ups,\n"
        "shared look-ups, look-up by time, by track, by name, and look-up nearby.\n",
    .examples = "  traceseek bench game.prof\n"
                "  traceseek bench rank0.json.gz --threads 4 --format jsonl\n",
    .options = OPTIONS_BENCH | OPTIONS_FORMAT | OPTIONS_OUTPUT_FILE,
    .formats = {&format_table, &format_jsonl},
    .prepare = prepare_bench,
    .run = run_bench,
};
