/* Shares a terminal's width among the columns of a table.
 *
 * Numbers are never shortened. The text columns take what those leave, and the widest give way
 * first. If that leaves too little of a name to know it by, the bars shrink, and then the columns
 * that say least are dropped. A table that is still too wide wraps. */
#include "tools/cli/print/table_layout.h"

enum {
    WIDEST_IN_PIPE = 72, /* a longer cell is printed whole, and pushes the rest of its row aside */
    LEGIBLE_TEXT = 32,
    NARROWEST_TEXT = 10,
    NARROWEST_BAR = 5,
};

/* In the order in which they are dropped. */
static const char *const expendable[] = {"sum",   "kind", "display_order", "mean",      "max",
                                         "depth", "cat",  "first",         "each_start"};

/* These go next where `across` or a second selection has added the columns that were asked for. */
static const char *const beside_spread[] = {"count", "total", "share", "average"};
static const char *const beside_meanwhile[] = {"before", "after"};

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Gives the width of a line. */
static size_t set_widths(table_column *columns, size_t count, size_t text, size_t bar) {
    size_t line = 0;
    for (table_column *column = columns; column < columns + count; column++) {
        size_t most = column->is_bar ? bar : column->is_text ? text : SIZE_MAX;
        column->width = column->is_dropped ? 0 : least(column->wanted, most);
        line += column->width ? column->width + (line ? COLUMN_GAP : 0) : 0;
    }
    return line;
}

/* What the question names is what it is about. */
static bool was_asked_for(const tseek_query *query, const char *name) {
    for (size_t i = 0; i < query->by.count; i++)
        if (strcmp(query->by.items[i], name) == 0)
            return true;
    return query->columns.count || (query->sort && strcmp(query->sort, name) == 0);
}

static void drop_while_too_wide(const answer *reply, table_column *columns, size_t count,
                                tseek_strings names) {
    for (size_t i = 0; i < names.count; i++) {
        if (set_widths(columns, count, LEGIBLE_TEXT, NARROWEST_BAR) <= reply->out->terminal_width)
            return;
        for (table_column *column = columns; column < columns + count; column++)
            if (column->wanted && strcmp(column->source->name, names.items[i]) == 0)
                column->is_dropped = !was_asked_for(reply->query, names.items[i]);
    }
}

static void drop_columns(const answer *reply, table_column *columns, size_t count) {
    for (size_t i = 0; i < count; i++)
        columns[i].is_dropped = false;
    drop_while_too_wide(reply, columns, count, (tseek_strings){expendable, COUNT_OF(expendable)});
    if (reply->query->across)
        drop_while_too_wide(reply, columns, count,
                            (tseek_strings){beside_spread, COUNT_OF(beside_spread)});
    if (reply->query->meanwhile)
        drop_while_too_wide(reply, columns, count,
                            (tseek_strings){beside_meanwhile, COUNT_OF(beside_meanwhile)});
}

void lay_out_table(const answer *reply, table_column *columns, size_t count) {
    size_t room = reply->out->terminal_width;
    if (!room) {
        set_widths(columns, count, WIDEST_IN_PIPE, SIZE_MAX);
        return;
    }
    drop_columns(reply, columns, count);
    size_t bar = room, text = room;
    while (bar > NARROWEST_BAR && set_widths(columns, count, LEGIBLE_TEXT, bar) > room)
        bar--;
    while (set_widths(columns, count, text, bar) > room && text > NARROWEST_TEXT)
        text--;
}
