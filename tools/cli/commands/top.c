/* `traceseek top`: where the time went. */
#include "tools/cli/command.h"

/* A stack ends with the name, and comes after the other groupings. */
static bool group_by_stack(request *asked, problem *why) {
    if (asked->query.percentiles.count || asked->query.across)
        return FAIL_USAGE(why, "--format folded has no place for --percentiles or --across");
    if (asked->query.columns.count)
        return FAIL_USAGE(why, "--format folded is a stack and its time: leave out --columns");
    tseek_strings given = asked->query.by;
    asked->query.by = (tseek_strings){0};
    for (size_t i = 0; i < given.count; i++) {
        const char *key = given.items[i];
        bool in_stack = !strcmp(key, "name") || !strcmp(key, "caller") || !strcmp(key, "stack");
        if (!in_stack && !request_append(asked, &asked->query.by, key, why))
            return false;
    }
    return request_append(asked, &asked->query.by, "stack", why);
}

static bool prepare_tree(request *asked, problem *why) {
    const tseek_query *query = &asked->query;
    asked->question = TSEEK_CALL_TREE;
    if (asked->format == &format_table && !asked->tree)
        asked->format = &format_call_tree;
    if (asked->format == &format_folded)
        return FAIL_USAGE(why, "--format folded gives whole stacks, not a tree; try --format tree");
    if (query->sort || query->percentiles.count || query->across || query->each || query->every)
        return FAIL_USAGE(
            why, "a tree has no place for --sort, --percentiles, --across, --each or --every");
    if (asked->format == &format_call_tree && (query->columns.count || query->limit))
        return FAIL_USAGE(why,
                          "--format tree takes no --columns or --limit; --min-share shortens it");
    return true;
}

static bool prepare_top(request *asked, problem *why) {
    if (asked->format == &format_call_tree || asked->tree || asked->query.min_share > 0 ||
        asked->query.flags & TSEEK_QUERY_BOTTOM_UP)
        return prepare_tree(asked, why);
    if (asked->format == &format_folded)
        return group_by_stack(asked, why);
    if (!asked->has_limit)
        asked->query.limit = DEFAULT_ROWS;
    return true;
}

const command command_top = {
    .name = "top",
    .summary = "show where the time went",
    .operands = "TRACE... [FILTERS] [OPTIONS]",
    .description = "Adds up the selected spans and samples, each clipped to the window. 'total'\n"
                   "includes the time spent in children, and 'self' does not. A span inside\n"
                   "another of its row adds nothing to 'total'; 'sum' is the plain sum.\n"
                   "For GPU work, --by also takes launcher, launcher.stack and launcher.arg:KEY.\n",
    .examples = "  traceseek top game.prof --during Frame --nth longest\n"
                "  traceseek top game.prof --name Frame --percentiles 50,99\n"
                "  traceseek top rank*.json.gz --under nccl --by trace --sort total\n"
                "  traceseek top rank*.json.gz --across trace\n"
                "  traceseek top game.prof --format tree --bottom-up\n"
                "  traceseek top game.prof --format folded -o game.folded\n",
    .options = OPTIONS_TOP | OPTIONS_FILTERS | OPTIONS_OUTPUT,
    .formats = {&format_table, &format_jsonl, &format_csv, &format_folded, &format_call_tree},
    .question = TSEEK_TOP,
    .answers_lines = true,
    .prepare = prepare_top,
};
