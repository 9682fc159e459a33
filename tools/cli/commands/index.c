/* `traceseek index`: builds the indexes that are not fresh. */
#include "tools/cli/command.h"

static void put_summary(answer *reply, size_t row) {
    static const struct {
        const char *column, *noun, *after;
    } parts[] = {
        {"trace", NULL, ": "},   {"events", "event", ", "}, {"tracks", "track", ", "},
        {"names", "name", "; "}, {"index", NULL, ", "},
    };
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const tseek_column *column = tseek_column_named(reply->result, parts[i].column);
        put_readable(reply, reply->out, column, row);
        if (parts[i].noun)
            put_printf(reply->out, " %s%s", parts[i].noun,
                       plural((uint64_t)cell_at(column, row).integer));
        put_string(reply->out, column ? parts[i].after : "");
    }
    cell bytes = cell_at(tseek_column_named(reply->result, "index_bytes"), row);
    put_size(reply->out, (double)bytes.integer);
    put_byte(reply->out, '\n');
}

static void print_summaries(answer *reply) {
    for (size_t rows; (rows = answer_next(reply));)
        for (size_t row = 0; row < rows; row++)
            put_summary(reply, row);
}

static const format format_summaries = {"table", print_summaries};

static bool prepare_index(request *asked, problem *why) {
    (void)why;
    if (asked->force)
        asked->open.flags |= TSEEK_OPEN_REBUILD;
    return true;
}

const command command_index = {
    .name = "index",
    .summary = "build the index now",
    .operands = "TRACE... [OPTIONS]",
    .description =
        "Builds each index that is missing or stale, and says what it holds. The other\n"
        "commands do so too, so this only saves their first run the wait. With --force,\n"
        "a fresh index is built again too.\n",
    .examples = "  traceseek index game.prof\n"
                "  traceseek index --force --index-dir ~/indexes rank*.json.gz\n",
    .options = OPTIONS_OUTPUT,
    .formats = {&format_summaries, &format_jsonl, &format_csv},
    .question = TSEEK_INFO,
    .prepare = prepare_index,
};
