/* Prints a line for each row. A chunk is spelled column by column into pieces, which are then
 * joined with copies of one fixed size. */
#include "tools/cli/print/lines.h"

#include "tools/cli/print/chunk.h"

#include <math.h>
#include <stdlib.h>

enum { SHORT_PREFIX = 16, SHORT_TEXT = 256, STRIDE = 32 };

/* Where the prefix and value of one cell lie among the spelled bytes. */
typedef struct {
    uint32_t offset, size;
} piece;

#define NOT_SPELLED UINT32_MAX /* the size of one too long to be worth a second copy */

typedef struct {
    const tseek_column *column;
    sink prefix;
    bool may_be_omitted;
} field;

typedef struct {
    answer *reply;
    const line_syntax *syntax;
    field *fields;
    const field **shown; /* those that the chunk has */
    sink spelled;
    sink pieces; /* a column after another */
    size_t base, rows;
} printer;

static void put_field(const printer *self, sink *out, const field *member, cell value) {
    if (value.type == CELL_NULL && member->may_be_omitted)
        return;
    put_text(out, sink_text(&member->prefix));
    self->syntax->put_value(self->reply, out, value);
}

static piece spell_cell(printer *self, const field *member, size_t row) {
    cell value = cell_at(member->column, self->base + row);
    if ((value.type == CELL_TEXT || value.type == CELL_JSON) && value.text.size > SHORT_TEXT)
        return (piece){0, NOT_SPELLED};
    size_t offset = self->spelled.size;
    put_field(self, &self->spelled, member, value);
    return (piece){(uint32_t)offset, (uint32_t)(self->spelled.size - offset)};
}

static void spell_integers(printer *self, const field *member, piece *pieces) {
    enum { ROOM = SHORT_PREFIX + NUMBER_ROOM };
    size_t rows = self->rows, offset = self->spelled.size, prefix_size = member->prefix.size;
    char *at = sink_reserve(&self->spelled, rows * ROOM), prefix[SHORT_PREFIX] = {0};
    if (!at)
        return;
    memcpy(prefix, sink_text(&member->prefix).bytes, prefix_size);
    const int64_t *values = (const int64_t *)member->column->values + self->base;
    for (size_t row = 0; row < rows; row++, at += ROOM, offset += ROOM) {
        memcpy(at, prefix, sizeof prefix);
        pieces[row] =
            (piece){(uint32_t)offset, (uint32_t)(write_int64(at + prefix_size, values[row]) - at)};
    }
    sink_commit(&self->spelled, at);
}

/* Integers of 64 bits and finite doubles are the same in every syntax. NULL for any other value. */
static inline char *write_usual_number(char *at, cell value) {
    if (value.type == CELL_INTEGER && value.integer == (int64_t)value.integer)
        return write_int64(at, (int64_t)value.integer);
    return value.type == CELL_REAL && isfinite(value.real) ? write_double(at, value.real) : NULL;
}

static void spell_numbers(printer *self, const field *member, piece *pieces) {
    const tseek_column column = *member->column;
    size_t base = self->base, prefix_size = member->prefix.size;
    char prefix[SHORT_PREFIX] = {0};
    memcpy(prefix, sink_text(&member->prefix).bytes, prefix_size);
    for (size_t row = 0, rows = self->rows; row < rows; row++) {
        if (row && repeats_row_before(&column, base + row)) {
            pieces[row] = pieces[row - 1];
            continue;
        }
        size_t offset = self->spelled.size;
        char *at = sink_reserve(&self->spelled, SHORT_PREFIX + DOUBLE_ROOM);
        if (!at)
            return;
        memcpy(at, prefix, sizeof prefix);
        char *end = write_usual_number(at + prefix_size, cell_at(&column, base + row));
        if (end)
            sink_commit(&self->spelled, end);
        pieces[row] =
            end ? (piece){(uint32_t)offset, (uint32_t)(end - at)} : spell_cell(self, member, row);
    }
}

static void spell_texts(printer *self, const field *member, piece *pieces) {
    const tseek_text *texts = (const tseek_text *)member->column->values + self->base;
    repeats seen = {0};
    for (size_t row = 0; row < self->rows; row++) {
        size_t like = first_with_same_text(&seen, texts, row);
        pieces[row] = like < row ? pieces[like] : spell_cell(self, member, row);
    }
}

static void spell_column(printer *self, const field *member, piece *pieces) {
    const tseek_column *column = member->column;
    bool is_whole = has_every_value(column, self->base, self->rows);
    if (is_whole && column->type == TSEEK_INT64 && member->prefix.size <= SHORT_PREFIX) {
        spell_integers(self, member, pieces);
    } else if (is_whole && column->type == TSEEK_TEXT) {
        spell_texts(self, member, pieces);
    } else if (column->type != TSEEK_TEXT && column->type != TSEEK_JSON &&
               member->prefix.size <= SHORT_PREFIX) {
        spell_numbers(self, member, pieces);
    } else {
        for (size_t row = 0; row < self->rows; row++)
            pieces[row] = row && repeats_row_before(column, self->base + row)
                              ? pieces[row - 1]
                              : spell_cell(self, member, row);
    }
}

static void put_long_piece(const printer *self, const field *member, piece own, size_t row) {
    sink *out = self->reply->out;
    if (own.size == NOT_SPELLED)
        put_field(self, out, member, cell_at(member->column, self->base + row));
    else
        put_bytes(out, self->spelled.bytes + own.offset, own.size);
}

static void join_pieces(const printer *self, const piece *pieces, size_t count) {
    enum { AT_ONCE = SINK_RESERVE_MAX / STRIDE };
    sink *out = self->reply->out;
    const char *spelled = self->spelled.bytes;
    for (size_t row = 0, rows = self->rows; row < rows; row++) {
        for (size_t i = 0; i < count;) {
            size_t end = i + AT_ONCE < count ? i + AT_ONCE : count;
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
            if (i < end)
                put_long_piece(self, self->shown[i++], *own, row);
        }
        char *at = sink_reserve(out, sizeof self->syntax->ending);
        if (!at)
            return;
        memcpy(at, self->syntax->ending, sizeof self->syntax->ending);
        sink_commit(out, at + self->syntax->ending_size);
    }
}

static void put_chunk(printer *self) {
    size_t columns = self->reply->columns, count = 0;
    piece *pieces =
        (piece *)(void *)sink_reserve(&self->pieces, columns * self->rows * sizeof *pieces);
    self->spelled.size = 0;
    for (const field *member = self->fields; pieces && member < self->fields + columns; member++) {
        if (member->may_be_omitted && is_absent_throughout(member->column, self->base, self->rows))
            continue;
        spell_column(self, member, pieces + count * self->rows);
        self->shown[count++] = member;
    }
    if (pieces && sink_reserve(&self->spelled, STRIDE) && !self->spelled.error)
        join_pieces(self, pieces, count);
}

void print_lines(answer *reply, const line_syntax *syntax) {
    printer self = {.reply = reply,
                    .syntax = syntax,
                    .fields = answer_per_column(reply, sizeof *self.fields),
                    .shown = answer_per_column(reply, sizeof(const field *))};
    size_t columns = reply->failed ? 0 : reply->columns;
    for (size_t i = 0; i < columns; i++) {
        field *member = &self.fields[i];
        member->column = tseek_column_at(reply->result, i);
        member->may_be_omitted =
            syntax->omits_sparse && i && member->column->traits & TSEEK_COLUMN_SPARSE;
        syntax->put_prefix(&member->prefix, member->column, !i);
        self.spelled.error |= member->prefix.error;
    }
    for (size_t rows; !self.pieces.error && !self.spelled.error && (rows = answer_next(reply));) {
        for (self.base = 0; self.base < rows; self.base += CHUNK_ROWS) {
            self.rows = rows - self.base < CHUNK_ROWS ? rows - self.base : CHUNK_ROWS;
            put_chunk(&self);
        }
    }
    for (size_t i = 0; i < columns; i++)
        sink_release(&self.fields[i].prefix);
    answer_release(reply, &self.pieces);
    answer_release(reply, &self.spelled);
    free(self.shown);
    free(self.fields);
}
