/* Asks the library a summary's questions, and reads their rows by the names of the columns. */
#include "tools/cli/summary/survey.h"

#include "tools/cli/print/answer.h"

#include <assert.h>
#include <math.h>

inquiry inquire(survey *owner, tseek_question question, tseek_query query) {
    inquiry asked = {.owner = owner};
    const tseek_query *callbacks = owner->subject->callbacks;
    query.size = sizeof query;
    query.cancelled = callbacks->cancelled;
    query.progress = callbacks->progress;
    query.context = callbacks->context;
    if (owner->status >= 0)
        owner->status =
            tseek_ask(owner->subject->trace, question, &query, &asked.result, &owner->error);
    return asked;
}

static void end_inquiry(inquiry *asked) {
    tseek_stats stats = {.size = sizeof stats}, *sum = &asked->owner->made->stats;
    tseek_result_stats(asked->result, &stats);
    sum->blocks = stats.blocks;
    sum->blocks_decoded += stats.blocks_decoded;
    sum->bytes_decoded += stats.bytes_decoded;
    tseek_result_close(asked->result);
    asked->result = NULL;
}

bool next_row(inquiry *asked) {
    survey *owner = asked->owner;
    if (!asked->result)
        return false;
    if (++asked->row < asked->rows)
        return true;
    asked->row = 0;
    if (owner->status >= 0)
        owner->status = tseek_next(asked->result, &asked->rows, &owner->error);
    if (owner->status != TSEEK_OK)
        end_inquiry(asked);
    return asked->result;
}

static cell cell_in(const inquiry *asked, const char *column) {
    return cell_at(tseek_column_named(asked->result, column), asked->row);
}

int128 integer_in(const inquiry *asked, const char *column) {
    cell value = cell_in(asked, column);
    return value.type == CELL_INTEGER ? value.integer : value.type == CELL_BOOL && value.truth;
}

double real_in(const inquiry *asked, const char *column) {
    cell value = cell_in(asked, column);
    if (value.type == CELL_INTEGER)
        return (double)value.integer;
    return value.type == CELL_REAL ? value.real : NAN;
}

tseek_text text_in(const inquiry *asked, const char *column) {
    cell value = cell_in(asked, column);
    return value.type == CELL_NULL ? ts_text_of("") : value.text;
}

static bool has_row(survey *owner, tseek_question question, tseek_query query) {
    bool found = false;
    query.limit = 1;
    for (inquiry first = inquire(owner, question, query); next_row(&first);)
        found = true;
    return found;
}

bool has_any(survey *owner, tseek_query filters) {
    /* The index lists no blocks for `under`, so a search in vain would decode them all. */
    if (filters.under.count)
        return has_row(owner, TSEEK_NAMES, (tseek_query){.grep = filters.under});
    return has_row(owner, TSEEK_EVENTS, filters);
}

void release_line(summary_line *line) {
    sink_release(&line->text);
    sink_release(&line->figure);
    sink_release(&line->command);
    sink_release(&line->track);
    sink_release(&line->name);
}

summary_line *add_line(survey *owner, const char *section) {
    summary *made = owner->made;
    assert(made->count < SUMMARY_MOST_LINES); /* every section has a limit */
    summary_line *line = &made->lines[made->count++];
    *line = (summary_line){.section = section, .share = -1};
    return line;
}

void put_count(sink *out, int128 count, const char *noun) {
    int128 unit = 1;
    while (count / unit >= 1000)
        unit *= 1000;
    put_integer(out, count / unit);
    while (unit /= 1000)
        put_printf(out, ",%03d", (int)(count / unit % 1000));
    put_printf(out, " %s%s", noun, plural((uint64_t)count));
}
