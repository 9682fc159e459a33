/* `traceseek query`: lists or counts the selected events. */
#include "tools/cli/command.h"
#include "tools/cli/parse/lines.h"

static bool prepare_moments(request *asked, problem *why) {
    if (strcmp(asked->at_from, "-") == 0 &&
        (names_standard_input(asked->traces) || names_standard_input(asked->files_from)))
        return FAIL_USAGE(why, "standard input cannot give both the traces and --at-from");
    if (asked->count) /* a long list is several questions, with one count between them */
        asked->format = &format_row_count;
    return asked->format != &format_tree ||
           FAIL_USAGE(why, "--format tree has no place for the lines of --at-from");
}

/* A tree is laid out by columns that it need not show. */
static bool add_tree_columns(request *asked, problem *why) {
    static const char *const needed[] = {"trace", "track", "track_name", "depth"};
    tseek_strings *columns = &asked->query.columns;
    asked->columns_shown = columns->count;
    for (size_t i = 0; asked->columns_shown && i < COUNT_OF(needed); i++) {
        bool is_named = false;
        for (size_t j = 0; j < columns->count; j++)
            is_named |= strcmp(columns->items[j], needed[i]) == 0;
        if (!is_named && !request_append(asked, columns, needed[i], why))
            return false;
    }
    return true;
}

static bool prepare_query(request *asked, problem *why) {
    if (asked->count && asked->query.columns.count)
        return FAIL_USAGE(why, "--count prints one number: leave out --columns");
    if (asked->at_from)
        return prepare_moments(asked, why);
    if (asked->count) {
        asked->question = TSEEK_COUNT;
        asked->format = &format_bare;
        asked->query.sort = NULL;
    }
    if (asked->format == &format_tree && asked->query.sort && !strcmp(asked->query.sort, "dur"))
        return FAIL_USAGE(why, "--format tree is in order of time: leave out --sort dur");
    return asked->format != &format_tree || add_tree_columns(asked, why);
}

static bool run_query(session *state, const request *asked, problem *why) {
    if (!asked->at_from)
        return session_answer(state, asked, NULL, why);
    moment_list moments;
    state->moments = &moments;
    bool answered =
        moment_list_read(&moments, asked, why) && session_answer(state, asked, NULL, why);
    state->moments = NULL;
    moment_list_release(&moments);
    return answered;
}

const command command_query = {
    .name = "query",
    .summary = "list or count events",
    .operands = "TRACE... [FILTERS] [OPTIONS]",
    .description = "Lists the events that the filters select, in order of start. An event that\n"
                   "overlaps the window comes whole.\n",
    .examples = "  traceseek query game.prof --at 1.5s\n"
                "  traceseek query game.prof --from 1s --for 1ms --track Main --format tree\n"
                "  traceseek query game.prof --name Frame --sort dur --limit 5\n"
                "  traceseek query game.prof --name Frame --after 2s --limit 1\n"
                "  traceseek query game.prof --at-from times.txt --track Main --innermost\n"
                "  traceseek query step.json.gz --cat kernel --count\n",
    .options = OPTIONS_QUERY | OPTIONS_FILTERS | OPTIONS_OUTPUT,
    .formats = {&format_table, &format_jsonl, &format_csv, &format_tree},
    .question = TSEEK_EVENTS,
    .answers_lines = true,
    .prepare = prepare_query,
    .run = run_query,
};
