/* One JSON object a line: the exact form. */
#include "tools/cli/print/answer.h"

#include <math.h>
#include <stdlib.h>

enum {
    SHORT_KEY = 16,
    SHORT_TEXT = 512,
    SHORT_FIELD = SHORT_KEY + SHORT_TEXT + 2,
};

typedef struct {
    const tseek_column *column;
    char key[SHORT_KEY]; /* "NAME": */
    size_t key_size;     /* 0 if the name is too long for that, or needs escapes */
} field;

static field field_for(const tseek_column *column) {
    field made = {.column = column};
    tseek_text name = text_of(column->name);
    if (name.size + 3 <= SHORT_KEY && copy_if_plain(made.key + 1, name)) {
        made.key[0] = made.key[name.size + 1] = '"';
        made.key[name.size + 2] = ':';
        made.key_size = name.size + 3;
    }
    return made;
}

static void put_value(sink *out, cell value) {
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

static void put_any_field(sink *out, char separator, const field *member, size_t row) {
    put_byte(out, separator);
    if (member->key_size) {
        put_bytes(out, member->key, member->key_size);
    } else {
        put_json_string(out, text_of(member->column->name));
        put_byte(out, ':');
    }
    put_value(out, cell_at(member->column, row));
}

/* Nearly every field is an integer or short plain text. Gives its end, or NULL for any other. */
static inline char *write_usual_field(char *at, const field *member, size_t row) {
    const tseek_column *column = member->column;
    if (!member->key_size)
        return NULL;
    memcpy(at, member->key, SHORT_KEY);
    at += member->key_size;
    if (column->type == TSEEK_INT64)
        return write_int64(at, ((const int64_t *)column->values)[row]);
    if (column->type != TSEEK_TEXT)
        return NULL;
    tseek_text text = ((const tseek_text *)column->values)[row];
    if (text.size > SHORT_TEXT || !copy_if_plain(at + 1, text))
        return NULL;
    at[0] = at[text.size + 1] = '"';
    return at + text.size + 2;
}

static void put_row(sink *out, const field *fields, size_t count, size_t row) {
    char separator = '{';
    for (const field *member = fields; member < fields + count; member++) {
        const tseek_column *column = member->column;
        bool present = !column->present || column->present[row];
        if (!present && column->traits & TSEEK_COLUMN_SPARSE)
            continue;
        char *at = sink_reserve(out, 1 + SHORT_FIELD);
        char *end = at && present ? write_usual_field(at + 1, member, row) : NULL;
        if (end) {
            *at = separator;
            sink_commit(out, end);
        } else {
            put_any_field(out, separator, member, row);
        }
        separator = ',';
    }
    put_string(out, "}\n");
}

static void print_jsonl(answer *reply) {
    field *fields = answer_per_column(reply, sizeof *fields);
    if (!fields)
        return;
    size_t count = reply->columns;
    for (size_t i = 0; i < count; i++)
        fields[i] = field_for(tseek_column_at(reply->result, i));
    for (size_t rows; (rows = answer_next(reply));)
        for (size_t row = 0; row < rows; row++)
            put_row(reply->out, fields, count, row);
    free(fields);
}

const format format_jsonl = {"jsonl", print_jsonl};
