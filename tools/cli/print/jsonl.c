/* One JSON object a line: the exact form. */
#include "tools/cli/print/lines.h"

#include <math.h>

void put_json_cell(sink *out, cell value) {
    switch (value.type) {
    case CELL_NULL:
        put_string(out, "null");
        break;
    case CELL_INTEGER:
        put_integer(out, value.integer);
        break;
    case CELL_REAL:
        if (!isfinite(value.real))
            put_byte(out, '"');
        put_double(out, value.real);
        if (!isfinite(value.real))
            put_byte(out, '"');
        break;
    case CELL_BOOL:
        put_string(out, value.truth ? "true" : "false");
        break;
    case CELL_TEXT:
        put_json_string(out, value.text);
        break;
    case CELL_JSON:
        put_escaped(out, value.text, ESCAPE_JSON_VALUE);
        break;
    }
}

static void put_key(sink *out, const tseek_column *column, bool first) {
    put_byte(out, first ? '{' : ',');
    put_json_string(out, ts_text_of(column->name));
    put_byte(out, ':');
}

static void put_value(answer *reply, sink *out, cell value) {
    (void)reply;
    put_json_cell(out, value);
}

static void print_jsonl(answer *reply) {
    print_lines(reply, &(line_syntax){put_key, put_value, .omits_sparse = true,
                                      .ending = {'}', '\n'}, .ending_size = 2});
}

const format format_jsonl = {"jsonl", print_jsonl};
