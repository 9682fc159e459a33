/* Opens the traces, asks a question, and prints its rows and notes. */
#include "tools/cli/session.h"

#include "tools/cli/parse/syntax.h"
#include "tools/cli/progress.h"
#include "tools/cli/signals.h"
#include "tools/cli/stamp.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

static bool keep_building(void *bar, const char *path, uint64_t done, uint64_t total) {
    progress_update(bar, path, done, total);
    return !signals_pending();
}

/* Checks traces that have just been opened against -o, and reports what is wrong with them. */
static bool admit(const session *state, const tseek_trace *opened, problem *why) {
    tseek_error *error = NULL;
    tseek_status status = state->file ? tseek_output_check(state->file, opened, &error) : TSEEK_OK;
    if (!library_succeeded(status, error, why))
        return false;
    const char *line;
    for (size_t i = 0; !state->damage && (line = tseek_warning(opened, i)); i++)
        if (!state->given->quiet || tseek_warning_is_damage(opened, i))
            report_remark("warning: ", line);
    for (size_t i = 0; !state->given->quiet && (line = tseek_trace_note(opened, i)); i++)
        report_remark("", line);
    return true;
}

/* Takes them over, with the baseline that goes with them, if any. */
static bool adopt(session *state, tseek_trace *opened, tseek_trace *baseline, problem *why) {
    session_close(state);
    state->trace = opened;
    state->baseline = baseline;
    if ((!baseline || admit(state, baseline, why)) && admit(state, opened, why) &&
        (!state->given->command->is_server || read_stamp(opened, &state->stamp, why)))
        return true;
    session_close(state);
    return false;
}

static bool open_paths(const request *given, tseek_strings paths, tseek_trace **opened,
                       problem *why) {
    progress bar = {.enabled = !given->quiet && isatty(STDERR_FILENO)};
    tseek_options opening = given->open;
    opening.progress = keep_building;
    opening.context = &bar;

    tseek_error *error;
    signals_defer();
    tseek_status status = tseek_open(paths.items, paths.count, &opening, opened, &error);
    progress_erase(&bar);
    signals_resume();
    return library_succeeded(status, error, why);
}

bool session_open(session *state, problem *why) {
    if (state->trace)
        return true;
    const request *given = state->given;
    state->shows_progress = !given->quiet && !given->command->is_server && isatty(STDERR_FILENO);
    tseek_trace *opened, *baseline = NULL;
    if (given->baseline && !open_paths(given, (tseek_strings){&given->baseline, 1}, &baseline, why))
        return false;
    if (open_paths(given, given->traces, &opened, why))
        return adopt(state, opened, baseline, why);
    tseek_close(baseline);
    return false;
}

static bool keep_building_quietly(void *context, const char *path, uint64_t done, uint64_t total) {
    (void)context, (void)path, (void)done, (void)total;
    return !signals_pending();
}

bool session_catch_up(session *state, problem *why) {
    if (!state->trace)
        return true;
    tseek_trace *newer;
    tseek_error *error;
    signals_defer();
    tseek_status status = tseek_catch_up(state->trace, keep_building_quietly, NULL, &newer, &error);
    signals_resume();
    return library_succeeded(status, error, why) && (!newer || adopt(state, newer, NULL, why));
}

void session_list_damage(const session *state, damage_report *damage) {
    damage->count = damage->texts.size = 0;
    damage->stamp = state->stamp;
    const char *warning;
    for (size_t i = 0; (warning = tseek_warning(state->trace, i)); i++) {
        if (!tseek_warning_is_damage(state->trace, i))
            continue;
        damage->count++;
        size_t before = damage->texts.size;
        put_string(&damage->texts, before ? "," : "");
        put_json_string(&damage->texts, ts_text_of(warning));
        if (damage->texts.size > damage->most_bytes)
            damage->texts.size = before;
    }
}

void session_close(session *state) {
    if (state->kept)
        kept_results_clear(state->kept);
    tseek_close(state->trace);
    tseek_close(state->baseline);
    state->trace = state->baseline = NULL;
}

/* Rows are flushed first, so that on a terminal the remarks come after them. */
static void report_notes(const answer *reply) {
    char told[sizeof "18446744073709551615 more "]; /* how the note on rows left out begins */
    snprintf(told, sizeof told, "%" PRIu64 " more ", reply->rows_told_left_out);
    const char *note;
    for (size_t i = 0; (note = tseek_note(reply->result, i)) && sink_flush(reply->out); i++)
        if (!reply->rows_told_left_out || !ts_text_starts_with(ts_text_of(note), told))
            report_remark("", note);
}

/* Asking again starts a result's counts over, so those of its questions are added up. */
static void add_stats(tseek_stats *sum, const tseek_result *result) {
    tseek_stats stats = {.size = sizeof stats};
    tseek_result_stats(result, &stats);
    sum->blocks = stats.blocks;
    sum->blocks_decoded += stats.blocks_decoded;
    sum->bytes_decoded += stats.bytes_decoded;
}

static void report_stats(session *state, tseek_stats stats, double began) {
    sink_flush(state->out);
    dprintf(STDERR_FILENO,
            "{\"blocks_decoded\":%" PRIu64 ",\"blocks\":%" PRIu64 ",\"bytes_decoded\":%" PRIu64
            ",\"seconds\":%.6f}\n",
            stats.blocks_decoded, stats.blocks, stats.bytes_decoded, monotonic_seconds() - began);
}

/* What the callbacks of the library and of the answer need, while a request is answered. */
typedef struct {
    const session *state;
    const request *asked;
    tseek_stats stats;
    progress bar;
} watcher;

static void show_progress(void *context, const char *task, uint64_t done, uint64_t total) {
    watcher *watching = context;
    progress_update_task(&watching->bar, task, done, total);
}

static bool is_cancelled(void *context) {
    watcher *watching = context;
    const tseek_query *query = &watching->asked->query;
    progress_show_life(&watching->bar);
    return signals_pending() || (query->cancelled && query->cancelled(query->context));
}

/* Gives the query its callbacks. It gets no `progress` if it is to be quiet. */
static void watch(watcher *watching, tseek_query *query) {
    const request *given = watching->state->given;
    /* A server answers several questions at once, and has one terminal. */
    bool is_quiet = watching->asked->quiet || given->quiet || given->command->is_server;
    query->cancelled = is_cancelled;
    query->progress = is_quiet && !watching->bar.enabled ? NULL : show_progress;
    query->context = watching;
}

/* What tseek_ask_again() takes. A kept result has its own copy of the rest. */
static tseek_query times_of(const tseek_query *query) {
    return (tseek_query){.size = sizeof *query,
                         .from = query->from,
                         .to = query->to,
                         .length = query->length,
                         .after = query->after,
                         .before = query->before,
                         .limit = query->limit};
}

/* Asks the reply's result again, if it has one. A question may build a file beside the index, whose
 * draft a request to end must not leave. */
static bool ask(watcher *watching, answer *reply) {
    const session *state = watching->state;
    const request *asked = watching->asked;
    tseek_query query = reply->result ? times_of(&asked->query) : asked->query;
    query.limit -= query.limit ? reply->rows : 0;
    query.baseline = state->baseline;
    watch(watching, &query);
    /* The lines of a batch are a program's, to which an empty answer is nothing unusual. */
    if (query.progress && !asked->quiet && !reply->result &&
        asked->command == state->given->command)
        query.flags |= TSEEK_QUERY_EXPLAIN_EMPTY;
    if (state->moments && !moment_list_give(state->moments, &query, reply->why))
        return false;
    tseek_error *error;
    signals_defer();
    tseek_status status =
        reply->result ? tseek_ask_again(reply->result, &query, &error)
                      : tseek_ask(state->trace, asked->question, &query, &reply->result, &error);
    signals_resume();
    return library_succeeded(status, error, reply->why);
}

/* Like ask(), it may be building a file beside the index. */
static tseek_status take_next_batch(answer *reply, size_t *rows) {
    tseek_error *error;
    signals_defer();
    tseek_status status = tseek_next(reply->result, rows, &error);
    signals_resume();
    library_succeeded(status, error, reply->why);
    return status;
}

static bool ask_about_more_moments(answer *reply) {
    watcher *watching = reply->asker;
    const moment_list *moments = watching->state->moments;
    uint64_t limit = watching->asked->query.limit;
    if (moments->given == moments->count || (limit && reply->rows == limit))
        return false;
    add_stats(&watching->stats, reply->result);
    reply->failed = !ask(watching, reply);
    return !reply->failed;
}

/* The library knows the verdict of --fail-above before the first row. */
static void take_verdict(session *state, const tseek_result *result) {
    tseek_stats stats = {.size = sizeof stats};
    tseek_result_stats(result, &stats);
    state->regressions = stats.regressions;
    if (state->damage)
        state->damage->regressions = stats.regressions;
}

static bool answer_once(session *state, const request *asked, double began, uint64_t *rows,
                        problem *why) {
    watcher watching = {.state = state, .asked = asked, .bar.enabled = state->shows_progress};
    answer reply = {.result = state->kept ? kept_results_take(state->kept, asked) : NULL,
                    .question = asked->question,
                    .query = &asked->query,
                    .out = state->out,
                    .why = why,
                    .colour = state->colour,
                    .collector = asked->collector,
                    .columns_shown = asked->columns_shown,
                    .absolute = asked->query.flags & TSEEK_QUERY_ABSOLUTE,
                    .ask_more = state->moments ? ask_about_more_moments : NULL,
                    .next_batch = take_next_batch,
                    .asker = &watching};
    if (state->moments)
        state->moments->given = 0;
    bool answered = ask(&watching, &reply);
    progress_erase(&watching.bar);
    if (answered && asked->query.fail_above)
        take_verdict(state, reply.result);
    answered = answered && answer_print(&reply, asked->format);
    if (answered && !asked->quiet && !state->given->quiet)
        report_notes(&reply);
    if (answered && (asked->stats || state->given->stats)) {
        add_stats(&watching.stats, reply.result);
        report_stats(state, watching.stats, began);
    }
    if (rows)
        *rows = reply.rows;
    if (answered && state->kept)
        kept_results_put(state->kept, asked, reply.result, reply.rows, state->given->open.memory);
    else
        tseek_result_close(reply.result);
    return answered;
}

static bool compose_once(session *state, const request *asked, double began, uint64_t *rows,
                         problem *why) {
    watcher watching = {.state = state, .asked = asked};
    tseek_query callbacks = {0};
    watch(&watching, &callbacks);
    composition work = {0};
    signals_defer();
    bool answered = asked->command->compose(state, asked, &callbacks, &work, why);
    signals_resume();
    if (answered && (asked->stats || state->given->stats))
        report_stats(state, work.stats, began);
    if (rows)
        *rows = work.rows;
    return answered;
}

/* Adds the path to a list of NUL-terminated ones. False if it is there, or cannot be added. */
static bool add_if_new(sink *paths, const char *path) {
    for (size_t at = 0; at < paths->size; at += strlen(paths->bytes + at) + 1)
        if (strcmp(paths->bytes + at, path) == 0)
            return false;
    put_bytes(paths, path, strlen(path) + 1);
    return !paths->error;
}

bool session_answer(session *state, const request *asked, uint64_t *rows, problem *why) {
    double began = monotonic_seconds();
    sink *out = state->out;
    size_t held = out->size;
    uint64_t drained = out->drained;
    sink forgiven = {0}; /* each file may prove damaged or changed once */
    bool answered = false;
    while (session_open(state, why)) {
        if (state->damage)
            session_list_damage(state, state->damage);
        answered =
            (asked->command->compose ? compose_once : answer_once)(state, asked, began, rows, why);
        if (answered)
            break;
        bool unseen = out->drained == drained;
        if (unseen)
            out->size = held;
        if (why->status != TSEEK_E_INDEX && why->status != TSEEK_E_CHANGED)
            break;
        if (names_a_pipe(state->given)) /* which cannot be opened again */
            break;
        session_close(state);
        if (!why->stale_path || !unseen || state->given->open.flags & TSEEK_OPEN_NO_BUILD ||
            !add_if_new(&forgiven, why->stale_path))
            break;
        problem_clear(why);
    }
    sink_release(&forgiven);
    return answered;
}

bool names_a_pipe(const request *asked) {
    for (size_t i = 0; i < asked->traces.count; i++)
        if (tseek_is_pipe(asked->traces.items[i]))
            return true;
    return asked->baseline && tseek_is_pipe(asked->baseline);
}
