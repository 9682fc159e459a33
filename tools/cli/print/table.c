/* Aligned columns for people. Rows are held and measured a page at a time; columns only grow, and
 * the heading is repeated when they do. */
#include "tools/cli/print/answer.h"

#include <stdlib.h>

enum {
    PAGE_BYTES = 1 << 20,
    GAP = 2,
    WIDEST = 72, /* a longer cell is printed whole, and pushes the rest of its own row aside */
};

typedef struct {
    const tseek_column *column;
    size_t width; /* 0 while the column is hidden, as a sparse one is until it has a value */
} table_column;

typedef struct {
    answer *reply;
    table_column *columns;
    sink page; /* cells, each ended by a NUL, which escaping leaves in none of them */
    bool needs_heading;
} table;

static void widen(table *grid, table_column *column, size_t width) {
    width = width < WIDEST ? width : WIDEST;
    if (width > column->width) {
        column->width = width;
        grid->needs_heading = true;
    }
}

static void hold_row(table *grid, size_t row) {
    for (size_t i = 0; i < grid->reply->columns; i++) {
        table_column *column = &grid->columns[i];
        size_t first = grid->page.size;
        bool present = cell_at(column->column, row).type != CELL_NULL;
        if (present || !(column->column->traits & TSEEK_COLUMN_SPARSE)) {
            put_readable(grid->reply, &grid->page, column->column, row);
            put_string(&grid->page, present ? "" : "-");
            tseek_text held = sink_text(&grid->page);
            if (!column->width)
                widen(grid, column, strlen(column->column->name));
            widen(grid, column, display_width((tseek_text){held.bytes + first, held.size - first}));
        }
        put_byte(&grid->page, '\0');
    }
}

/* Spaces are owed until something follows them, so that no line ends in any. */
static void put_aligned(sink *out, const table_column *column, tseek_text text, size_t *owed) {
    if (!column->width)
        return;
    int32_t type = column->column->type;
    bool left = type == TSEEK_TEXT || type == TSEEK_JSON || type == TSEEK_BOOL;
    size_t width = display_width(text), padding = width < column->width ? column->width - width : 0;
    *owed += left ? 0 : padding;
    if (text.size) {
        put_spaces(out, *owed);
        put_text(out, text);
        *owed = 0;
    }
    *owed += GAP + (left ? padding : 0);
}

static void put_heading(table *grid) {
    answer *reply = grid->reply;
    size_t owed = 0;
    answer_bold(reply, true);
    for (size_t i = 0; i < reply->columns; i++) {
        reply->scratch.size = 0;
        put_escaped(&reply->scratch, text_of(grid->columns[i].column->name), ESCAPE_DISPLAY);
        put_aligned(reply->out, &grid->columns[i], sink_text(&reply->scratch), &owed);
    }
    answer_bold(reply, false);
    put_byte(reply->out, '\n');
    grid->needs_heading = false;
}

static void put_page(table *grid) {
    if (grid->page.error)
        return;
    if (grid->needs_heading)
        put_heading(grid);
    for (size_t at = 0; at < grid->page.size;) {
        size_t owed = 0;
        for (size_t i = 0; i < grid->reply->columns; i++) {
            tseek_text text = text_of(grid->page.bytes + at);
            put_aligned(grid->reply->out, &grid->columns[i], text, &owed);
            at += text.size + 1;
        }
        put_byte(grid->reply->out, '\n');
    }
    grid->page.size = 0;
}

static void print_table(answer *reply) {
    table grid = {.reply = reply, .columns = answer_per_column(reply, sizeof *grid.columns)};
    if (!grid.columns)
        return;
    for (size_t i = 0; i < reply->columns; i++)
        grid.columns[i].column = tseek_column_at(reply->result, i);
    for (size_t rows; !grid.page.error && (rows = answer_next(reply));) {
        for (size_t row = 0; row < rows; row++) {
            hold_row(&grid, row);
            if (grid.page.size >= PAGE_BYTES)
                put_page(&grid);
        }
    }
    if (!reply->failed)
        put_page(&grid);
    answer_release(reply, &grid.page);
    free(grid.columns);
}

const format format_table = {"table", print_table};
