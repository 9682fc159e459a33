/* `traceseek diff`: what got slower or faster between two traces, two windows, or among steps. */
#include "tools/cli/command.h"

/* Of two traces, the first becomes the baseline and the second stays the trace that is asked. */
static bool take_baseline(request *asked, problem *why) {
    if (asked->traces.count != 2 || asked->files_from.count)
        return FAIL_USAGE(why,
                          "diff needs two sides: BEFORE AFTER, each a trace or a folder of "
                          "them; or --against '--from 0 --to 2s'; or --each REGEX --slowest 5%%");
    asked->baseline = asked->traces.items[0];
    asked->traces = (tseek_strings){asked->traces.items + 1, 1};
    return true;
}

static bool prepare_diff(request *asked, problem *why) {
    tseek_query *query = &asked->query;
    if (!asked->has_limit)
        query->limit = DEFAULT_ROWS;
    if (!request_parse_selection(asked, "--against", "--from 0 --to 2s", &query->against, why))
        return false;
    if (query->against && query->each)
        return FAIL_USAGE(why, "--against and --each both give the side before: leave one out");
    return query->against || query->each || query->slowest || take_baseline(asked, why);
}

const command command_diff = {
    .name = "diff",
    .summary = "compare two traces, two windows, or slow steps with the rest",
    .operands = "BEFORE AFTER [FILTERS] [OPTIONS]\n"
                "       traceseek diff TRACE... --against SELECTION [FILTERS] [OPTIONS]\n"
                "       traceseek diff TRACE... --each REGEX --slowest PERCENT [FILTERS] [OPTIONS]",
    .description =
        "Adds up each side as top does, and shows the greatest changes first. Filters\n"
        "apply to each side by itself. BEFORE and AFTER may be folders of traces.\n"
        "With --fail-above the exit status is 3 if any row grew by more than that, and 1\n"
        "if a side is damaged, cut short or empty.\n",
    .examples = "  traceseek diff before.json after.json --fail-above 10%\n"
                "  traceseek diff game.prof --each '^Frame$' --slowest 5%\n"
                "  traceseek diff game.prof --from 1m --for 5s --against '--from 0 --for 5s'\n",
    .options = OPTIONS_DIFF | OPTIONS_FILTERS | OPTIONS_OUTPUT,
    .formats = {&format_table, &format_jsonl, &format_csv},
    .question = TSEEK_DIFF,
    .answers_lines = true,
    .prepare = prepare_diff,
};
