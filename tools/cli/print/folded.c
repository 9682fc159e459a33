/* "outer;inner SELF_NS", as flame graph tools read it. */
#include "tools/cli/print/answer.h"
#include "tools/cli/print/json.h"

#include <string.h>

static void put_frame(answer *reply, cell frame) {
    if (frame.type == CELL_JSON)
        frame.text = json_plain(frame.text, &reply->scratch);
    bool named = (frame.type == CELL_JSON || frame.type == CELL_TEXT) && frame.text.size;
    put_escaped(reply->out, named ? frame.text : ts_text_of("-"), ESCAPE_FRAME);
}

/* It has no branches, so that compilers vectorise it. */
static bool is_plain_ascii(tseek_text json) {
    uint8_t has_other = 0;
    for (size_t i = 0; i < json.size; i++) {
        uint8_t byte = (uint8_t)json.bytes[i];
        has_other |= (byte < ' ') | (byte > '~') | (byte == '\\') | (byte == ';');
    }
    return !has_other;
}

static bool has_escapes(tseek_text json) {
    tseek_text rest = json;
    return !is_plain_ascii(json) &&
           (memchr(json.bytes, '\\', json.size) ||
            ts_take_escaped_run(&rest, ESCAPE_FRAME).plain.size < json.size);
}

/* Most stacks have nothing to escape or unescape. Their names are then what lies between quotes. */
static bool put_plain_stack(answer *reply, tseek_text json) {
    if (has_escapes(json))
        return false;
    const char *end = json.bytes + json.size;
    for (const char *name = json.bytes + strlen("[\""); name < end;) {
        const char *quote = memchr(name, '"', (size_t)(end - name));
        put_text(reply->out,
                 quote > name ? (tseek_text){name, (size_t)(quote - name)} : ts_text_of("-"));
        if (quote[1] == ']')
            break;
        put_byte(reply->out, ';');
        name = quote + strlen("\",\"");
    }
    return true;
}

static void put_stack(answer *reply, tseek_text json) {
    if (put_plain_stack(reply, json))
        return;
    ts_json_iterator frames = ts_json_elements(json);
    tseek_text frame;
    for (const char *between = ""; ts_json_next_element(&frames, &frame); between = ";") {
        put_string(reply->out, between);
        put_frame(reply, (cell){CELL_JSON, .text = frame});
    }
}

/* The columns before `stack` are the other groupings, and become the outermost frames. */
static void put_line(answer *reply, const tseek_column *stack, const tseek_column *self,
                     size_t row) {
    const tseek_column *column;
    for (size_t i = 0; (column = tseek_column_at(reply->result, i)) != stack; i++) {
        put_frame(reply, cell_at(column, row));
        put_byte(reply->out, ';');
    }
    put_stack(reply, ((const tseek_text *)stack->values)[row]);
    put_byte(reply->out, ' ');
    put_integer(reply->out, cell_at(self, row).integer);
    put_byte(reply->out, '\n');
}

static void print_folded(answer *reply) {
    const tseek_column *stack = tseek_column_named(reply->result, "stack");
    const tseek_column *self = tseek_column_named(reply->result, "self");
    for (size_t rows; (rows = answer_next(reply));)
        for (size_t row = 0; row < rows; row++)
            put_line(reply, stack, self, row);
}

const format format_folded = {"folded", print_folded};
