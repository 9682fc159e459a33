/* Aligned columns for people. Rows are held and measured a page at a time; columns only grow, and
 * the heading is repeated when they do. */
#include "tools/cli/print/chunk.h"
#include "tools/cli/print/fitting.h"
#include "tools/cli/print/table_layout.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    PAGE_BYTES = 1 << 20,
    USUAL_CELL_BYTES = 8,
    SHARE_BAR = 10,
    HISTOGRAM_BAR = 40,
    STRIDE = 32, /* so much of a cell, or of the spaces before it, is copied at once */
};

/* Where a cell lies in the page. That of a bar holds a double. */
typedef struct {
    uint32_t offset, size, width;
} held_cell;

typedef struct {
    table_column *columns;
    sink *cells; /* a held_cell for each row of the page, for each column that has had a value */
    size_t count;
    answer *reply;
    sink page;
    size_t rows, load; /* of the page; its load is about its bytes */
    bool has_grown;
} table;

static bool is_share(const tseek_column *column) {
    return column->type == TSEEK_DOUBLE && strcmp(column->name, "share") == 0;
}

static void add_bar(table *grid, const tseek_column *source, size_t width) {
    grid->columns[grid->count++] = (table_column){
        .source = source, .is_bar = true, .is_left = true, .wanted = width, .full_bar = 1};
}

static void add_columns(table *grid) {
    const answer *reply = grid->reply;
    for (size_t i = 0; i < reply->columns; i++) {
        const tseek_column *source = tseek_column_at(reply->result, i);
        bool is_text = source->type == TSEEK_TEXT || source->type == TSEEK_JSON;
        grid->columns[grid->count++] =
            (table_column){.source = source,
                           .is_text = is_text || source->type == TSEEK_MIXED,
                           .is_left = is_text || source->type == TSEEK_BOOL};
        if (is_share(source) && reply->out->terminal_width)
            add_bar(grid, source, SHARE_BAR);
    }
    const tseek_column *count = tseek_column_named(reply->result, "count");
    if (reply->question == TSEEK_HISTOGRAM && count)
        add_bar(grid, count, HISTOGRAM_BAR);
}

/* ---- Holding a page, a column at a time ---- */

static void hold_bars(table *grid, table_column *column, held_cell *cells, size_t base,
                      size_t rows) {
    for (size_t row = 0; row < rows; row++) {
        cell value = cell_at(column->source, base + row);
        double length = value.type == CELL_REAL      ? value.real
                        : value.type == CELL_INTEGER ? (double)value.integer
                                                     : 0;
        grid->has_grown |= length > column->full_bar;
        column->full_bar = fmax(column->full_bar, length);
        cells[row] = (held_cell){(uint32_t)grid->page.size, sizeof length, 0};
        put_bytes(&grid->page, (const char *)&length, sizeof length);
    }
}

static held_cell hold_any_cell(table *grid, const tseek_column *source, size_t row) {
    sink *page = &grid->page;
    size_t first = page->size;
    cell value = cell_at(source, row);
    if (value.type == CELL_NULL)
        put_string(page, source->traits & TSEEK_COLUMN_SPARSE ? "" : "-");
    else if (value.type == CELL_REAL && is_share(source))
        put_percentage(page, value.real);

    else
        put_readable_cell(grid->reply, page, value, source->traits);
    tseek_text held = ts_text_after(sink_text(page), first);
    bool is_text = value.type == CELL_TEXT || value.type == CELL_JSON;
    return (held_cell){(uint32_t)first, (uint32_t)held.size,
                       (uint32_t)(is_text ? display_width(held) : held.size)};
}

static void hold_integers(table *grid, const tseek_column *source, held_cell *cells, size_t base,
                          size_t rows) {
    char *at = sink_reserve(&grid->page, rows * NUMBER_ROOM), *page = grid->page.bytes;
    if (!at)
        return;
    const int64_t *values = (const int64_t *)source->values + base;
    uint32_t traits = source->traits;
    bool absolute = grid->reply->absolute;
    for (size_t row = 0; row < rows; row++) {
        char *end = write_readable_int64(at, values[row], traits, absolute);
        cells[row] = (held_cell){(uint32_t)(at - page), (uint32_t)(end - at), (uint32_t)(end - at)};
        at = end;
    }
    sink_commit(&grid->page, at);
}

static void hold_texts(table *grid, const tseek_column *source, held_cell *cells, size_t base,
                       size_t rows) {
    const tseek_text *texts = (const tseek_text *)source->values + base;
    repeats seen = {0};
    for (size_t row = 0; row < rows; row++) {
        size_t like = first_with_same_text(&seen, texts, row);
        cells[row] = like < row ? cells[like] : hold_any_cell(grid, source, base + row);
    }
}

static void hold_cells(table *grid, table_column *column, held_cell *cells, size_t base,
                       size_t rows) {
    const tseek_column *source = column->source;
    bool is_whole = has_every_value(source, base, rows);
    if (column->is_bar)
        hold_bars(grid, column, cells, base, rows);
    else if (is_whole && source->type == TSEEK_INT64)
        hold_integers(grid, source, cells, base, rows);
    else if (is_whole && source->type == TSEEK_TEXT)
        hold_texts(grid, source, cells, base, rows);
    else
        for (size_t row = 0; row < rows; row++)
            cells[row] = row && repeats_row_before(source, base + row)
                             ? cells[row - 1]
                             : hold_any_cell(grid, source, base + row);
}

static void hold_column(table *grid, size_t position, size_t base, size_t rows) {
    table_column *column = &grid->columns[position];
    if (!column->wanted && is_absent_throughout(column->source, base, rows))
        return;
    /* A sparse column that appears only now is empty in the page's earlier rows. */
    sink *held = &grid->cells[position];
    size_t missing = grid->rows * sizeof(held_cell) - held->size;
    char *room = sink_reserve(held, missing + rows * sizeof(held_cell));
    if (!room) {
        grid->page.error = held->error;
        return;
    }
    held_cell *cells = (held_cell *)(void *)((char *)memset(room, 0, missing) + missing);
    hold_cells(grid, column, cells, base, rows);
    sink_commit(held, (char *)(cells + rows));
    if (grid->page.error)
        return;
    size_t widest =
        column->wanted ? column->wanted : display_width(ts_text_of(column->source->name));
    for (size_t row = 0; row < rows; row++)
        widest = cells[row].width > widest ? cells[row].width : widest;
    column->wanted = widest;
}

/* ---- Printing it ---- */

/* Spaces are owed until something follows them, so that no line ends in any. */
static void put_aligned(sink *out, const table_column *column, tseek_text text, size_t width,
                        size_t *owed) {
    bool is_shortened = width > column->width && out->terminal_width;
    size_t padding = width < column->width ? column->width - width : 0;
    *owed += column->is_left ? 0 : padding;
    if (text.size) {
        put_spaces(out, *owed);
        *owed = 0;
    }
    if (is_shortened)
        *owed += column->width - put_shortened(out, text, column->width);
    else
        put_text(out, text);
    *owed += COLUMN_GAP + (column->is_left ? padding : 0);
}

static void put_bar_cell(sink *out, const table_column *column, const char *held, size_t *owed) {
    double length;
    memcpy(&length, held, sizeof length);
    if (length > 0) {
        put_spaces(out, *owed);
        *owed = 0;
    }
    *owed += column->width + COLUMN_GAP - put_bar(out, length / column->full_bar, column->width);
}

static void put_heading(table *grid) {
    answer *reply = grid->reply;
    size_t owed = 0;
    answer_bold(reply, true);
    for (const table_column *column = grid->columns; column < grid->columns + grid->count;
         column++) {
        reply->scratch.size = 0;
        put_escaped(&reply->scratch, ts_text_of(column->is_bar ? "" : column->source->name),
                    ESCAPE_DISPLAY);
        tseek_text name = sink_text(&reply->scratch);
        if (column->width)
            put_aligned(reply->out, column, name, display_width(name), &owed);
    }
    answer_bold(reply, false);
    put_byte(reply->out, '\n');
}

static void put_row(const table *grid, size_t row) {
    sink *out = grid->reply->out;
    size_t owed = 0;
    for (size_t i = 0; i < grid->count; i++) {
        const table_column *column = &grid->columns[i];
        if (!column->width)
            continue;
        held_cell held = ((const held_cell *)(void *)grid->cells[i].bytes)[row];
        const char *bytes = grid->page.bytes + held.offset;
        size_t padding = column->width - held.width,
               before = owed + (column->is_left ? 0 : padding);
        bool is_usual = held.size && held.size <= STRIDE && held.width <= column->width &&
                        before <= STRIDE && out->capacity - out->size > 2 * (size_t)STRIDE;
        if (column->is_bar) {
            put_bar_cell(out, column, bytes, &owed);
        } else if (is_usual) {
            char *at = memset(out->bytes + out->size, ' ', STRIDE);
            memcpy(at + before, bytes, STRIDE);
            out->size += before + held.size;
            owed = COLUMN_GAP + (column->is_left ? padding : 0);
        } else {
            put_aligned(out, column, (tseek_text){bytes, held.size}, held.width, &owed);
        }
    }
    put_byte(out, '\n');
}

static size_t sum_of_widths(const table *grid) {
    size_t sum = 0;
    for (size_t i = 0; i < grid->count; i++)
        sum += grid->columns[i].width * (2 * i + 1); /* weighted, since one may give to another */
    return sum;
}

static void put_page(table *grid) {
    if (!grid->rows || !sink_reserve(&grid->page, STRIDE) || grid->page.error)
        return;
    size_t before = sum_of_widths(grid);
    lay_out_table(grid->reply, grid->columns, grid->count);
    if (grid->has_grown || sum_of_widths(grid) != before)
        put_heading(grid);
    for (size_t row = 0; row < grid->rows; row++)
        put_row(grid, row);
    for (size_t i = 0; i < grid->count; i++)
        grid->cells[i].size = 0;
    grid->page.size = grid->rows = grid->load = 0;
    grid->has_grown = false;
}

/* What a terminal does not show, and how to get it. */
static void put_omissions(const table *grid) {
    answer *reply = grid->reply;
    const char *between = "(no room for ";
    for (size_t i = 0; i < grid->count; i++) {
        if (grid->columns[i].is_dropped && !grid->columns[i].is_bar) {
            put_printf(reply->out, "%s%s", between, grid->columns[i].source->name);
            between = ", ";
        }
    }
    put_string(reply->out, *between == ',' ? "; --columns chooses)\n" : "");
    tseek_stats stats = {.size = sizeof stats};
    tseek_result_stats(reply->result, &stats);
    if ((reply->rows_told_left_out = stats.rows_left_out))
        put_printf(reply->out, "… and %" PRIu64 " more row%s; --limit 0 shows all\n",
                   stats.rows_left_out, plural(stats.rows_left_out));
}

/* How many of these rows the page takes. It goes by the values alone, so that a page ends at the
 * same row however the answer is cut into batches. */
static size_t admit_rows(table *grid, size_t base, size_t rows) {
    size_t text_bytes[CHUNK_ROWS] = {0};
    for (const table_column *column = grid->columns; column < grid->columns + grid->count;
         column++) {
        if (!column->is_text || is_absent_throughout(column->source, base, rows))
            continue;
        for (size_t row = 0; row < rows; row++) {
            cell value = cell_at(column->source, base + row);
            text_bytes[row] +=
                value.type == CELL_TEXT || value.type == CELL_JSON ? value.text.size : 0;
        }
    }
    size_t admitted = 0;
    while (admitted < rows && grid->load < PAGE_BYTES)
        grid->load += text_bytes[admitted++] + grid->count * USUAL_CELL_BYTES;
    return admitted;
}

static void hold_batch(table *grid, size_t rows) {
    for (size_t base = 0, count; base < rows && !grid->page.error; base += count) {
        count = admit_rows(grid, base, rows - base < CHUNK_ROWS ? rows - base : CHUNK_ROWS);
        for (size_t i = 0; i < grid->count; i++)
            hold_column(grid, i, base, count);
        grid->rows += count;
        if (grid->load >= PAGE_BYTES)
            put_page(grid);
    }
}

static void print_table(answer *reply) {
    enum { MOST_PER_COLUMN = 2 }; /* itself and a bar */
    table grid = {.reply = reply,
                  .columns = answer_per_column(reply, MOST_PER_COLUMN * sizeof *grid.columns),
                  .cells = answer_per_column(reply, MOST_PER_COLUMN * sizeof *grid.cells)};
    if (!reply->failed)
        add_columns(&grid);
    for (size_t rows; !grid.page.error && (rows = answer_next(reply));)
        hold_batch(&grid, rows);
    if (!reply->failed)
        put_page(&grid);
    if (!reply->failed && reply->out->terminal_width)
        put_omissions(&grid);
    for (size_t i = 0; i < grid.count; i++)
        sink_release(&grid.cells[i]);
    answer_release(reply, &grid.page);
    free(grid.cells);
    free(grid.columns);
}

const format format_table = {"table", print_table};
