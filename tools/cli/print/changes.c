/* JSON lines that leave out each field whose value is that of the row before. */
#include "tools/cli/print/answer.h"

static bool same_cell(cell a, cell b) {
    if (a.type != b.type)
        return false;
    switch (a.type) {
    case CELL_NULL:
        return true;
    case CELL_INTEGER:
        return a.integer == b.integer;
    case CELL_REAL:
        return a.real == b.real;
    case CELL_BOOL:
        return a.truth == b.truth;
    default:
        return a.text.size == b.text.size &&
               (a.text.bytes == b.text.bytes || !memcmp(a.text.bytes, b.text.bytes, a.text.size));
    }
}

/* The first row of a batch is whole, since the row before it is gone. */
static void put_changes(answer *reply, size_t row) {
    sink *out = reply->out;
    const char *opener = "\"";
    put_byte(out, '{');
    for (size_t i = 0; i < reply->columns; i++) {
        const tseek_column *column = tseek_column_at(reply->result, i);
        cell value = cell_at(column, row);
        if (row && same_cell(value, cell_at(column, row - 1)))
            continue;
        put_string(out, opener);
        put_escaped(out, ts_text_of(column->name), ESCAPE_JSON_STRING);
        put_string(out, "\":");
        put_json_cell(out, value);
        opener = ",\"";
    }
    put_string(out, "}\n");
}

static void print_changes(answer *reply) {
    for (size_t rows; (rows = answer_next(reply));)
        for (size_t row = 0; row < rows; row++)
            put_changes(reply, row);
}

const format format_changes = {"changes", print_changes};
