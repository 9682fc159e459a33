/* Comma-separated values that no spreadsheet takes for a formula. */
#include "tools/cli/print/json.h"
#include "tools/cli/print/lines.h"

#include <math.h>

static bool opens_formula(tseek_text text) {
    return text.size && text.bytes[0] && strchr("=+-@\t\r", text.bytes[0]);
}

/* Some spreadsheets also split at semicolons and tabs, which would start a cell of their own. */
static bool needs_quotes(tseek_text text) {
    for (size_t i = 0; i < text.size; i++) {
        char byte = text.bytes[i];
        if (byte == ',' || byte == '"' || byte == ';' || (uint8_t)byte < ' ')
            return true;
    }
    return false;
}

static void put_text_cell(sink *out, tseek_text text, bool guarded) {
    bool quoted = needs_quotes(text);
    if (quoted)
        put_byte(out, '"');
    if (guarded && opens_formula(text))
        put_byte(out, '\'');
    put_escaped(out, text, ESCAPE_CSV);
    if (quoted)
        put_byte(out, '"');
}

static void put_cell(answer *reply, sink *out, cell value) {
    switch (value.type) {
    case CELL_NULL:
        break;
    case CELL_INTEGER:
        put_integer(out, value.integer);
        break;
    case CELL_REAL:
        if (value.real == -INFINITY)
            put_byte(out, '\'');
        put_double(out, value.real);
        break;
    case CELL_BOOL:
        put_string(out, value.truth ? "true" : "false");
        break;
    case CELL_TEXT:
        put_text_cell(out, value.text, true);
        break;
    case CELL_JSON: /* only a string is text: a negative number stays a number */
        put_text_cell(out, json_plain(value.text, &reply->scratch), value.text.bytes[0] == '"');
        break;
    }
}

static void put_comma(sink *out, const tseek_column *column, bool first) {
    (void)column;
    put_string(out, first ? "" : ",");
}

static void print_csv(answer *reply) {
    for (size_t i = 0; i < reply->columns; i++) {
        put_text_cell(reply->out, ts_text_of(tseek_column_at(reply->result, i)->name), true);
        put_byte(reply->out, i + 1 < reply->columns ? ',' : '\n');
    }
    print_lines(reply, &(line_syntax){put_comma, put_cell, .ending = "\n", .ending_size = 1});
}

const format format_csv = {"csv", print_csv};
