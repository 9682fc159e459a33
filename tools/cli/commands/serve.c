/* `traceseek serve`: the timeline page. */
#include "tools/cli/command.h"
#include "tools/cli/serve/server.h"

#include <signal.h>

static bool decline_to_build(void *context, const char *path, uint64_t done, uint64_t total) {
    (void)context, (void)path, (void)done, (void)total;
    return false;
}

/* The address comes before any index is built, but not for files that are no traces. */
static bool look_like_traces(const request *asked, problem *why) {
    if (names_a_pipe(asked)) /* a look would use it up */
        return true;
    tseek_options opening = asked->open;
    opening.progress = decline_to_build;
    tseek_trace *trace;
    tseek_error *error;
    tseek_status status =
        tseek_open(asked->traces.items, asked->traces.count, &opening, &trace, &error);
    tseek_close(trace);
    return library_succeeded(status, error, why) || status == TSEEK_E_CANCELLED;
}

static bool announce(session *state, const server *running) {
    put_printf(state->out, "http://127.0.0.1:%u/%s/\n", running->port, running->token);
    return sink_flush(state->out);
}

/* The page's questions are quiet, so what any listing would note of the time axis is told here. */
static void report_axis(const tseek_trace *trace) {
    tseek_result *listing;
    if (tseek_ask(trace, TSEEK_EVENTS, NULL, &listing, NULL) != TSEEK_OK)
        return; /* the page will meet the failure too, and show it */
    for (size_t i = 0; tseek_note(listing, i); i++)
        report_remark("", tseek_note(listing, i));
    tseek_result_close(listing);
}

/* Builds the indexes with all of the memory, and shows their progress and warnings once. */
static bool index_traces(session *state, problem *why) {
    bool opened = session_open(state, why);
    if (opened && !state->given->quiet)
        report_axis(state->trace);
    if (opened && !names_a_pipe(state->given))
        session_close(state);
    return opened;
}

static bool run_serve(session *state, const request *asked, problem *why) {
    if (!look_like_traces(asked, why))
        return false;
    sigset_t ending;
    sigemptyset(&ending);
    sigaddset(&ending, SIGINT);
    sigaddset(&ending, SIGTERM);

    server running;
    pthread_sigmask(SIG_BLOCK, &ending, NULL); /* the server's threads inherit this */
    bool sound = server_start(&running, asked, why);
    pthread_sigmask(SIG_UNBLOCK, &ending, NULL);
    if (sound && announce(state, &running) && (sound = index_traces(state, why))) {
        pthread_sigmask(SIG_BLOCK, &ending, NULL);
        pool_start(&running.sessions, state->trace);
        if (!asked->quiet)
            report("", "open that address in a browser; Ctrl-C ends the server");
        sigwait(&ending, &(int){0});
        pthread_sigmask(SIG_UNBLOCK, &ending, NULL);
    }
    server_stop(&running);
    return sound;
}

const command command_serve = {
    .name = "serve",
    .summary = "explore a timeline in the browser",
    .operands = "TRACE... [OPTIONS]",
    .description = "Prints the address of a zoomable timeline, and serves it until Ctrl-C. It\n"
                   "listens on 127.0.0.1 only, and the address holds a secret token. To reach it\n"
                   "from another machine: ssh -L PORT:127.0.0.1:PORT HOST\n",
    .examples = "  traceseek serve game.prof\n"
                "  traceseek serve rank*.json.gz --port 8080\n",
    .options = OPTIONS_SERVE,
    .is_server = true,
    .run = run_serve,
};
