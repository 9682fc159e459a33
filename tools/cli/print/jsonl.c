/* One JSON object a line: the exact form. A batch is spelled column by column, in loops that have
 * nothing to decide and that spell a repeated text once, and the pieces are then joined. */
#include "tools/cli/print/answer.h"

#include <math.h>
#include <stdlib.h>

enum { CHUNK_ROWS = 1024, SHORT_KEY = 16, SHORT_TEXT = 256, STRIDE = 32 };

/* Where the ,"NAME":VALUE of one cell lies in the scratch sink. */
typedef struct {
    uint32_t offset, size;
} piece;

#define NOT_SPELLED UINT32_MAX /* the size of one too long to be worth a second copy */

typedef struct {
    const tseek_column *column;
    piece *pieces;
} field;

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

static void spell_cell(sink *to, const field *member, bool first, size_t base, size_t row) {
    cell value = cell_at(member->column, base + row);
    if ((value.type == CELL_TEXT || value.type == CELL_JSON) && value.text.size > SHORT_TEXT) {
        member->pieces[row] = (piece){0, NOT_SPELLED};
        return;
    }
    size_t offset = to->size;
    put_any_field(to, member->column, first, base + row);
    member->pieces[row] = (piece){(uint32_t)offset, (uint32_t)(to->size - offset)};
}

/* The size of ,"NAME": or 0 if the name is too long or needs escaping. */
static size_t spell_key(char key[SHORT_KEY], const tseek_column *column, bool first) {
    tseek_text name = text_of(column->name);
    if (name.size + 4 > SHORT_KEY || !copy_if_plain(key + 2, name))
        return 0;
    key[0] = first ? '{' : ',';
    key[1] = key[name.size + 2] = '"';
    key[name.size + 3] = ':';
    return name.size + 4;
}

static void spell_integers(sink *to, piece *pieces, const char key[SHORT_KEY], size_t key_size,
                           const int64_t *values, size_t rows) {
    enum { ROOM = SHORT_KEY + INT64_ROOM };
    char *at = sink_reserve(to, rows * ROOM), head[SHORT_KEY];
    if (!at)
        return;
    memcpy(head, key, sizeof head);
    size_t offset = to->size;
    for (size_t row = 0; row < rows; row++, at += ROOM, offset += ROOM) {
        memcpy(at, head, sizeof head);
        pieces[row] =
            (piece){(uint32_t)offset, (uint32_t)(write_int64(at + key_size, values[row]) - at)};
    }
    sink_commit(to, at);
}

static bool spell_plain_text(sink *to, piece *made, const char key[SHORT_KEY], size_t key_size,
                             tseek_text text) {
    char *at = text.size <= SHORT_TEXT ? sink_reserve(to, SHORT_KEY + SHORT_TEXT + 2) : NULL;
    if (!at)
        return false;
    memcpy(at, key, SHORT_KEY);
    if (!copy_if_plain(at + key_size + 1, text))
        return false;
    at[key_size] = at[key_size + 1 + text.size] = '"';
    *made = (piece){(uint32_t)to->size, (uint32_t)(key_size + text.size + 2)};
    to->size += made->size;
    return true;
}

static void spell_column(sink *to, const field *member, bool first, size_t base, size_t rows) {
    const tseek_column *column = member->column;
    char key[SHORT_KEY] = {0};
    size_t key_size = spell_key(key, column, first);
    bool whole = key_size && !(column->present && memchr(column->present + base, false, rows));
    if (whole && column->type == TSEEK_INT64) {
        spell_integers(to, member->pieces, key, key_size, (const int64_t *)column->values + base,
                       rows);
    } else if (whole && column->type == TSEEK_TEXT) {
        const tseek_text *texts = (const tseek_text *)column->values + base;
        piece *pieces = member->pieces;
        uint16_t row_by_address[1024] = {0};
        for (size_t row = 0; row < rows; row++) {
            uint16_t *like =
                &row_by_address[(uintptr_t)texts[row].bytes * 0x9e3779b97f4a7c15 >> 54];
            if (row && texts[*like].bytes == texts[row].bytes &&
                texts[*like].size == texts[row].size) {
                pieces[row] = pieces[*like];
                continue;
            }
            *like = (uint16_t)row;
            if (!spell_plain_text(to, &pieces[row], key, key_size, texts[row]))
                spell_cell(to, member, first, base, row);
        }
    } else {
        for (size_t row = 0; row < rows; row++)
            spell_cell(to, member, first, base, row);
    }
}

static void put_long_piece(sink *out, const char *spelled, const field *member, bool first,
                           size_t base, size_t row) {
    piece own = member->pieces[row];
    if (own.size == NOT_SPELLED)
        put_any_field(out, member->column, first, base + row);
    else
        put_bytes(out, spelled + own.offset, own.size);
}

/* Pieces lie a column after another, `rows` to each. */
static void join_pieces(sink *out, const char *spelled, const field *fields, size_t count,
                        size_t base, size_t rows) {
    const piece *pieces = fields->pieces;
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = 0; i < count;) {
            size_t end =
                i + SINK_RESERVE_MAX / STRIDE < count ? i + SINK_RESERVE_MAX / STRIDE : count;
            char *at = sink_reserve(out, SINK_RESERVE_MAX);
            if (!at)
                return;
            const piece *own = &pieces[i * rows + row];
            for (; i < end && own->size <= STRIDE; i++, own += rows) {
                piece next = *own;
                memcpy(at, spelled + next.offset, STRIDE);
                at += next.size;
            }
            sink_commit(out, at);
            if (i < end) {
                put_long_piece(out, spelled, &fields[i], i == 0, base, row);
                i++;
            }
        }
        put_string(out, "}\n");
    }
}

static bool is_absent_throughout(const tseek_column *column, size_t base, size_t rows) {
    return column->traits & TSEEK_COLUMN_SPARSE && column->present &&
           !memchr(column->present + base, true, rows);
}

static void put_chunk(answer *reply, field *fields, sink *pieces, size_t base, size_t rows) {
    piece *room = (piece *)sink_reserve(pieces, (reply->columns + 1) * rows * sizeof *room);
    size_t count = 0;
    reply->scratch.size = 0;
    for (size_t i = 0; room && i < reply->columns; i++) {
        const tseek_column *column = tseek_column_at(reply->result, i);
        if (i && is_absent_throughout(column, base, rows))
            continue;
        fields[count] = (field){column, room + count * rows};
        spell_column(&reply->scratch, &fields[count++], i == 0, base, rows);
    }
    if (room && sink_reserve(&reply->scratch, STRIDE) && !reply->scratch.error)
        join_pieces(reply->out, reply->scratch.bytes, fields, count, base, rows);
}

static void print_jsonl(answer *reply) {
    field *fields = answer_per_column(reply, sizeof *fields);
    sink pieces = {0};
    for (size_t rows; fields && !pieces.error && (rows = answer_next(reply));)
        for (size_t base = 0; base < rows; base += CHUNK_ROWS)
            put_chunk(reply, fields, &pieces, base,
                      rows - base < CHUNK_ROWS ? rows - base : CHUNK_ROWS);
    answer_release(reply, &pieces);
    free(fields);
}

const format format_jsonl = {"jsonl", print_jsonl};
