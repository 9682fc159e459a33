/* `traceseek gaps`: when none of the events ran. */
#include "tools/cli/command.h"

static bool prepare_gaps(request *asked, problem *why) {
    if (!asked->has_limit)
        asked->query.limit = DEFAULT_ROWS;
    return request_parse_selection(asked, "--while", "--cat cpu_op", &asked->query.meanwhile, why);
}

const command command_gaps = {
    .name = "gaps",
    .summary = "list the longest times in which nothing ran",
    .operands = "TRACE... [FILTERS] [OPTIONS]",
    .description =
        "Lists the stretches of the window in which no selected span or sample runs, longest\n"
        "first, with the names of the events before and after each. --while adds 'meanwhile':\n"
        "the first three rows of a second selection's `top` in that gap.\n",
    .examples = "  traceseek gaps game.prof --name Frame --track Main\n"
                "  traceseek gaps step.json.gz --cat kernel --while '--cat cpu_op'\n",
    .options = OPTIONS_GAPS | OPTIONS_FILTERS | OPTIONS_OUTPUT,
    .formats = {&format_table, &format_jsonl, &format_csv},
    .question = TSEEK_GAPS,
    .answers_lines = true,
    .prepare = prepare_gaps,
};
