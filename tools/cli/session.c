#include "tools/cli/session.h"

#include "tools/cli/command.h"
#include "tools/cli/inputs.h"
#include "tools/cli/progress.h"
#include "tools/cli/signals.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

static bool keep_building(void *bar, const char *path, uint64_t done, uint64_t total) {
    progress_update(bar, path, done, total);
    return !signals_pending();
}

bool session_open(session *state, problem *why) {
    if (state->trace)
        return true;
    const request *given = state->given;
    progress bar = {.enabled = !given->quiet && isatty(STDERR_FILENO)};
    tseek_options opening = given->open;
    opening.progress = keep_building;
    opening.context = &bar;

    tseek_error *error;
    signals_defer();
    tseek_status status =
        tseek_open(given->traces.items, given->traces.count, &opening, &state->trace, &error);
    progress_erase(&bar);
    signals_resume();
    if (!library_succeeded(status, error, why))
        return false;
    if (state->replaced && !spares_implied_folders(given, state->trace, state->replaced, why)) {
        session_close(state);
        return false;
    }
    const char *warning;
    for (size_t i = 0; !given->quiet && (warning = tseek_warning(state->trace, i)); i++)
        report("warning: ", warning);
    return true;
}

void session_close(session *state) {
    tseek_close(state->trace);
    state->trace = NULL;
}

/* Rows are flushed first, so that on a terminal the remarks come after them. */
static void report_notes(const request *asked, const answer *reply) {
    const char *note;
    for (size_t i = 0; (note = tseek_note(reply->result, i)) && sink_flush(reply->out); i++)
        report("", note);
    bool for_people = asked->format == &format_table || asked->format == &format_tree;
    if (for_people && !reply->rows && asked->command->no_rows)
        report("", asked->command->no_rows);
}

static void report_stats(session *state, const tseek_result *result, double began) {
    tseek_stats stats = {.size = sizeof stats};
    tseek_result_stats(result, &stats);
    sink_flush(state->out);
    dprintf(STDERR_FILENO,
            "{\"blocks_decoded\":%" PRIu64 ",\"blocks\":%" PRIu64 ",\"bytes_decoded\":%" PRIu64
            ",\"seconds\":%.6f}\n",
            stats.blocks_decoded, stats.blocks, stats.bytes_decoded, monotonic_seconds() - began);
}

static bool answer_once(session *state, const request *asked, double began, uint64_t *rows,
                        problem *why) {
    answer reply = {.out = state->out,
                    .why = why,
                    .colour = state->colour,
                    .collector = asked->collector,
                    .absolute = asked->query.flags & TSEEK_QUERY_ABSOLUTE};
    tseek_error *error;
    tseek_status status =
        tseek_ask(state->trace, asked->question, &asked->query, &reply.result, &error);
    if (!library_succeeded(status, error, why))
        return false;
    bool answered = answer_print(&reply, asked->format);
    if (answered && !asked->quiet && !state->given->quiet)
        report_notes(asked, &reply);
    if (answered && (asked->stats || state->given->stats))
        report_stats(state, reply.result, began);
    if (rows)
        *rows = reply.rows;
    tseek_result_close(reply.result);
    return answered;
}

bool session_answer(session *state, const request *asked, uint64_t *rows, problem *why) {
    double began = monotonic_seconds();
    sink *out = state->out;
    size_t held = out->size;
    uint64_t drained = out->drained;
    /* Each trace may have a damaged index of its own; one that keeps changing is given up on. */
    size_t rebuilds_left = state->given->traces.count, changes_left = 1;
    while (session_open(state, why)) {
        if (answer_once(state, asked, began, rows, why))
            return true;
        bool unseen = out->drained == drained;
        if (unseen)
            out->size = held;
        if (why->status != TSEEK_E_INDEX && why->status != TSEEK_E_CHANGED)
            break;
        session_close(state);
        size_t *left = why->status == TSEEK_E_INDEX ? &rebuilds_left : &changes_left;
        if (!unseen || state->given->open.flags & TSEEK_OPEN_NO_BUILD || !(*left)--)
            break;
        problem_clear(why);
    }
    return false;
}
