/* `traceseek batch`: answers a question for each line of standard input. */
#include "tools/cli/command.h"
#include "tools/cli/parse/lines.h"

static bool prepare_batch(request *asked, problem *why) {
    if (names_standard_input(asked->files_from))
        return FAIL_USAGE(why, "batch reads commands from standard input, not --files-from");
    for (size_t i = 0; i < asked->traces.count; i++)
        if (strcmp(asked->traces.items[i], "-") == 0 ||
            strcmp(asked->traces.items[i], "/dev/stdin") == 0)
            return FAIL_USAGE(
                why,
                "batch reads commands from standard input; give it a piped trace as <(COMMAND)");
    return true;
}

static void put_error(sink *out, const char *message) {
    put_string(out, "{\"error\":");
    put_json_string(out, ts_text_of(message));
    put_string(out, "}\n");
}

static void put_done(session *state, const request *asked, uint64_t rows) {
    damage_report damage = {.most_bytes = SIZE_MAX};
    session_list_damage(state, &damage);
    if (damage.texts.error) {
        put_error(state->out, "out of memory");
    } else {
        put_string(state->out, "{\"done\":");
        put_integer(state->out, rows);
        if (asked->query.fail_above) {
            put_string(state->out, ",\"regressions\":");
            put_integer(state->out, state->regressions);
        }
        put_string(state->out, damage.count ? ",\"warnings\":[" : "");
        put_text(state->out, sink_text(&damage.texts));
        put_string(state->out, damage.count ? "]}\n" : "}\n");
    }
    sink_release(&damage.texts);
}

static void answer_line(session *state, tseek_text line) {
    request asked;
    problem why = {0};
    uint64_t rows = 0;
    bool parsed = request_parse_line(&asked, NULL, line, &why);
    asked.query.flags |= state->given->query.flags & TSEEK_QUERY_ABSOLUTE;
    if (!parsed || (asked.command && !(session_catch_up(state, &why) &&
                                       session_answer(state, &asked, &rows, &why)))) {
        put_error(state->out, problem_message(&why));
    } else if (asked.command) {
        put_done(state, &asked, rows);
    }
    problem_clear(&why);
    request_release(&asked);
}

static bool run_batch(session *state, const request *asked, problem *why) {
    (void)asked;
    if (!session_open(state, why))
        return false;
    kept_results kept = {0};
    state->kept = &kept;
    line_reader lines = {.file = stdin};
    for (tseek_text line; sink_flush(state->out) && lines_next(&lines, &line);) {
        if (lines.too_long)
            put_error(state->out, "the line is longer than 1 MiB");
        else
            answer_line(state, line);
    }
    lines_release(&lines);
    kept_results_clear(&kept);
    state->kept = NULL;
    return !lines.error || FAIL(why, TSEEK_E_IO, "standard input: %s", strerror(lines.error));
}

const command command_batch = {
    .name = "batch",
    .summary = "answer many questions in one process",
    .operands = "TRACE... [OPTIONS]",
    .description =
        "Reads one command a line from standard input, in shell quoting and without a\n"
        "trace: any that prints rows, such as query, top or busy. Each answer is JSON lines,\n"
        "then {\"done\":ROWS} or {\"error\":\"...\"}, and is flushed at once. If a trace is\n"
        "damaged, the line with \"done\" also has \"warnings\".\n",
    .examples = "  echo 'query --at 1s --count' | traceseek batch game.prof\n"
                "  traceseek batch game.prof < questions.txt\n",
    .options = OPTIONS_OUTPUT & ~OPTIONS_COLUMNS,
    .formats = {&format_jsonl},
    .prepare = prepare_batch,
    .run = run_batch,
};
