/* One JSON object a line: the exact form. */
#include "tools/cli/print/answer.h"

#include <math.h>
#include <stdlib.h>

enum {
    SHORT_KEY = 16,
    SHORT_TEXT = 512,
    SHORT_FIELD = SHORT_KEY + SHORT_TEXT + 2,
};

/* A column, made ready for one batch. */
typedef struct {
    const tseek_column *column;
    const int64_t *integers; /* one of these is set if the quick way applies */
    const tseek_text *texts;
    char key[SHORT_KEY]; /* ,"NAME": or, for the first, {"NAME": */
    size_t key_size;
} field;

static field field_for(const tseek_column *column, bool first, size_t rows) {
    field made = {.column = column, .key = {first ? '{' : ',', '"'}};
    tseek_text name = text_of(column->name);
    if (name.size + 4 > SHORT_KEY || !copy_if_plain(made.key + 2, name) ||
        (column->present && memchr(column->present, false, rows)))
        return made;
    made.key[name.size + 2] = '"';
    made.key[name.size + 3] = ':';
    made.key_size = name.size + 4;
    made.integers = column->type == TSEEK_INT64 ? column->values : NULL;
    made.texts = column->type == TSEEK_TEXT ? column->values : NULL;
    return made;
}

void put_json_cell(sink *out, cell value) {
    switch (value.type) {
    case CELL_NULL:
        put_string(out, "null");
        break;
    case CELL_INTEGER:
        put_integer(out, value.integer);
        break;
    case CELL_REAL:
        put_string(out, isfinite(value.real) ? "" : "\"");
        put_double(out, value.real);
        put_string(out, isfinite(value.real) ? "" : "\"");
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

/* The first field opens the object, so it is never left out. */
static void put_any_field(sink *out, const tseek_column *column, bool first, size_t row) {
    cell value = cell_at(column, row);
    if (value.type == CELL_NULL && column->traits & TSEEK_COLUMN_SPARSE && !first)
        return;
    put_byte(out, first ? '{' : ',');
    put_json_string(out, text_of(column->name));
    put_byte(out, ':');
    put_json_cell(out, value);
}

/* Nearly every field is an integer or short plain text. Gives its end, or NULL for any other. */
static inline char *write_usual_field(char *at, const field *member, size_t row) {
    memcpy(at, member->key, SHORT_KEY);
    at += member->key_size;
    if (member->integers)
        return write_int64(at, member->integers[row]);
    if (!member->texts)
        return NULL;
    tseek_text text = member->texts[row];
    if (text.size > SHORT_TEXT || !copy_if_plain(at + 1, text))
        return NULL;
    at[0] = at[text.size + 1] = '"';
    return at + text.size + 2;
}

/* Writes fields for as long as they are usual and fit, and gives the first that is left. */
static inline const field *put_usual_fields(sink *out, const field *member, const field *end,
                                            size_t row) {
    char *at = sink_reserve(out, SHORT_FIELD);
    if (!at)
        return end;
    const char *last = out->bytes + out->capacity - SHORT_FIELD;
    for (char *next; member < end && at <= last; member++, at = next)
        if (!(next = write_usual_field(at, member, row)))
            break;
    sink_commit(out, at);
    return member;
}

static void put_rows(sink *out, const field *fields, const field *end, size_t rows) {
    for (size_t row = 0; row < rows; row++) {
        for (const field *member = fields; member < end; member++) {
            member = put_usual_fields(out, member, end, row);
            if (member == end)
                break;
            put_any_field(out, member->column, member == fields, row);
        }
        put_string(out, "}\n");
    }
}

static bool is_absent_throughout(const tseek_column *column, size_t rows) {
    return column->traits & TSEEK_COLUMN_SPARSE && column->present &&
           !memchr(column->present, true, rows);
}

static void print_jsonl(answer *reply) {
    field *fields = answer_per_column(reply, sizeof *fields);
    for (size_t rows; fields && (rows = answer_next(reply));) {
        size_t count = 0;
        for (size_t i = 0; i < reply->columns; i++) {
            const tseek_column *column = tseek_column_at(reply->result, i);
            if (i == 0 || !is_absent_throughout(column, rows))
                fields[count++] = field_for(column, i == 0, rows);
        }
        put_rows(reply->out, fields, fields + count, rows);
    }
    free(fields);
}

const format format_jsonl = {"jsonl", print_jsonl};
