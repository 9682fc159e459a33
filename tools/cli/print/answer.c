/* Hands a result's rows to a format. */
#include "tools/cli/print/answer.h"

#include "tools/cli/print/json.h"

#include <stdlib.h>

static void run_out_of_memory(answer *reply) {
    reply->failed = !FAIL_MEMORY(reply->why);
}

bool answer_print(answer *reply, const format *layout) {
    while (tseek_column_at(reply->result, reply->columns))
        reply->columns++;
    layout->print(reply);
    answer_release(reply, &reply->scratch);
    return !reply->failed;
}

size_t answer_next(answer *reply) {
    if (reply->failed || reply->out->error || reply->scratch.error)
        return 0;
    size_t rows = 0;
    tseek_status status;
    do {
        if (reply->next_batch) {
            status = reply->next_batch(reply, &rows);
        } else {
            tseek_error *error;
            status = tseek_next(reply->result, &rows, &error);
            library_succeeded(status, error, reply->why);
        }
        reply->failed = status < 0;
    } while (status == TSEEK_END && reply->ask_more && reply->ask_more(reply));
    if (status != TSEEK_OK)
        return 0;
    reply->rows += rows;
    return rows;
}

void *answer_per_column(answer *reply, size_t element_size) {
    void *elements = calloc(reply->columns, element_size);
    if (!elements)
        run_out_of_memory(reply);
    return elements;
}

void answer_release(answer *reply, sink *memory) {
    if (memory->error)
        run_out_of_memory(reply);
    sink_release(memory);
}

void answer_bold(answer *reply, bool on) {
    if (reply->colour)
        put_string(reply->out, on ? "\033[1m" : "\033[0m");
}

static void put_readable_integer(sink *out, int128 value, uint32_t traits, bool absolute) {
    if (traits & TSEEK_COLUMN_DURATION) {
        put_duration(out, value);
    } else if (traits & TSEEK_COLUMN_TIME) {
        put_string(out, absolute ? "@" : "");
        put_seconds(out, value);
    } else {
        put_integer(out, value);
    }
}

/* The column `meanwhile` of gaps holds rows of top. People get each one's name and self time. */
static void put_readable_rows(answer *reply, sink *out, tseek_text rows) {
    ts_json_iterator rest = ts_json_elements(rows);
    const char *separator = "";
    for (tseek_text row; ts_json_next_element(&rest, &row); separator = ", ") {
        tseek_text name = ts_json_member(row, ts_text_of("name"));
        tseek_text digits = ts_json_member(row, ts_text_of("self"));
        int128 self = 0;
        for (size_t i = 0; i < digits.size; i++)
            self = self * 10 + (digits.bytes[i] - '0');
        put_string(out, separator);
        put_escaped(out, json_plain(name, &reply->scratch), ESCAPE_DISPLAY);
        put_byte(out, ' ');
        put_duration(out, self);
    }
}

void put_readable_json(answer *reply, sink *out, tseek_text value) {
    if (reply->question == TSEEK_GAPS)
        put_readable_rows(reply, out, value);
    else
        put_escaped(out, json_plain(value, &reply->scratch), ESCAPE_DISPLAY);
}

void put_readable(answer *reply, sink *out, const tseek_column *column, size_t row) {
    put_readable_cell(reply, out, cell_at(column, row), column ? column->traits : 0);
}

void put_readable_cell(answer *reply, sink *out, cell value, uint32_t traits) {
    switch (value.type) {
    case CELL_NULL:
        break;
    case CELL_INTEGER:
        put_readable_integer(out, value.integer, traits, reply->absolute);
        break;
    case CELL_REAL:
        put_rounded(out, value.real);
        break;
    case CELL_BOOL:
        put_string(out, value.truth ? "yes" : "no");
        break;
    case CELL_TEXT:
        put_escaped(out, value.text, ESCAPE_DISPLAY);
        break;
    case CELL_JSON:
        put_readable_json(reply, out, value.text);
        break;
    }
}
