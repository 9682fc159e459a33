/* Connects a run's sink to standard output, or to the file of -o. */
#include "tools/cli/output.h"

#include "tools/cli/print/fitting.h"
#include "tools/cli/progress.h"
#include "tools/cli/signals.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Takes what a call that writes has just given. Gives 0, or an errno value. */
static int note_failure(output *to, tseek_status status, tseek_error *error) {
    int cause = errno;
    return library_succeeded(status, error, &to->failure) ? 0 : cause;
}

static int drain_to_file(void *context, const char *bytes, size_t size) {
    output *to = context;
    tseek_error *error;
    tseek_status status = tseek_output_write(to->file, bytes, size, &error);
    return note_failure(to, status, error);
}

/* The files that the run is known to read before any trace is open. */
static bool list_inputs(request *asked, tseek_strings *inputs, problem *why) {
    tseek_strings options = asked->open.reader_options;
    bool listed = request_append(asked, inputs, "/dev/stdin", why);
    if (listed && asked->baseline)
        listed = request_append(asked, inputs, asked->baseline, why);
    for (size_t i = 0; listed && i < asked->traces.count; i++)
        listed = request_append(asked, inputs, asked->traces.items[i], why);
    for (size_t i = 0; listed && i < asked->files_from.count; i++)
        listed = request_append(asked, inputs, asked->files_from.items[i], why);
    if (listed && asked->at_from)
        listed = request_append(asked, inputs, asked->at_from, why);
    for (size_t i = 0; listed && i < options.count; i++) {
        const char *equals = strchr(options.items[i], '=');
        listed = !equals || request_append(asked, inputs, equals + 1, why);
    }
    return listed;
}

/* The ending of the name before any .gz or .zst, without its dot. */
static tseek_text ending_of(const char *path) {
    tseek_text name = ts_text_of(basename(path));
    const char *dot = strrchr(name.bytes, '.');
    if (dot && (strcmp(dot, ".gz") == 0 || strcmp(dot, ".zst") == 0)) {
        name.size = (size_t)(dot - name.bytes);
        dot = memrchr(name.bytes, '.', name.size);
    }
    return dot ? (tseek_text){dot + 1, (size_t)(name.bytes + name.size - dot - 1)} : ts_text_of("");
}

/* What the run writes, in the words of `promises` below. */
static const char *content_of(const request *asked) {
    if (asked->question == TSEEK_SLICE || asked->format == &format_jsonl)
        return "JSON";
    if (asked->format == &format_csv)
        return "CSV";
    return asked->format && strcmp(asked->format->name, "svg") == 0 ? "SVG" : "plain text";
}

static void note_false_promise(const request *asked) {
    static const struct {
        const char *ending, *content; /* NULL for what no command writes */
    } promises[] = {
        {"json", "JSON"},
        {"jsonl", "JSON"},
        {"csv", "CSV"},
        {"svg", "SVG"},
        {"html", NULL},
        {"htm", NULL},
        {"xml", NULL},
        {"tsv", NULL},
        {"xlsx", NULL},
        {"parquet", NULL},
        {"arrow", NULL},
        {"png", NULL},
        {"jpg", NULL},
        {"pdf", NULL},
        {"prof", NULL},
        {"pftrace", NULL},
        {"perfetto-trace", NULL},
        {"zip", NULL},
        {"tar", NULL},
        {"tgz", NULL},
        {"xz", NULL},
        {"bz2", NULL},
        {"lz4", NULL},
        {"zstd", NULL},
    };
    tseek_text ending = ending_of(asked->output);
    const char *content = content_of(asked);
    for (size_t i = 0; i < COUNT_OF(promises); i++) {
        if (strlen(promises[i].ending) != ending.size ||
            strncasecmp(promises[i].ending, ending.bytes, ending.size) != 0 ||
            (promises[i].content && strcmp(promises[i].content, content) == 0))
            continue;
        char note[128];
        snprintf(note, sizeof note, "the output is %s, although its name says .%s", content,
                 promises[i].ending);
        report_remark("", note);
    }
}

static bool open_file(output *to, request *asked, problem *why) {
    tseek_strings inputs = {0};
    if (!list_inputs(asked, &inputs, why))
        return false;
    uint32_t flags = (asked->force ? TSEEK_OUTPUT_FORCE : 0) |
                     (asked->question == TSEEK_SLICE ? TSEEK_OUTPUT_SLICE : 0);
    tseek_error *error;
    signals_defer();
    tseek_status status = tseek_output_open(asked->output, flags, &inputs, &to->file, &error);
    signals_remove_on_exit(to->file);
    signals_resume();
    if (library_succeeded(status, error, why)) {
        to->sink = sink_over(to->room, sizeof to->room, drain_to_file, to);
        if (!asked->quiet)
            note_false_promise(asked);
        return true;
    }
    if (status != TSEEK_E_EXISTS)
        return false;
    return FAIL_USAGE(why, "%s; choose another name, or give --force to replace it",
                      problem_message(why));
}

bool output_open(output *to, request *asked, problem *why) {
    to->sink = sink_over(to->room, sizeof to->room, drain_to_descriptor, &to->descriptor);
    to->descriptor = STDOUT_FILENO;
    to->file = NULL;
    to->failure = (problem){0};
    if (asked->output && strcmp(asked->output, "-") != 0)
        return open_file(to, asked, why);
    to->sink.terminal_width = terminal_width(STDOUT_FILENO);
    if (to->sink.terminal_width)
        to->sink.drain = drain_to_terminal;
    return true;
}

/* Gives 0, or an errno value. */
static int close_file(output *to, bool commit) {
    int cause = 0;
    signals_defer();
    if (commit) {
        tseek_error *error;
        tseek_status status = tseek_output_commit(to->file, &error);
        cause = note_failure(to, status, error);
    }
    signals_remove_on_exit(NULL);
    tseek_output_close(to->file);
    signals_resume();
    return cause;
}

bool output_close(output *to, bool whole, problem *why) {
    bool flushed = sink_flush(&to->sink);
    int cause = to->file ? close_file(to, whole && flushed) : 0;
    if (!flushed)
        cause = to->sink.error;
    bool failed = whole && cause && cause != EPIPE;
    if (failed && to->file)
        problem_set(why, TSEEK_E_IO, "%s", problem_message(&to->failure));
    else if (failed)
        problem_set(why, TSEEK_E_IO, "cannot write to standard output: %s", strerror(cause));
    problem_clear(&to->failure);
    return whole && !failed;
}

bool output_has_colour(const output *to) {
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return !(refusal && *refusal) && !(terminal && strcmp(terminal, "dumb") == 0) && !to->file &&
           isatty(STDOUT_FILENO);
}
