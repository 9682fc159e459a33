/* Each row is one varint. A value that the block has had before is given by how many distinct
 * values back it lies, and a new integer by its difference from the last one, so ids that count up
 * take a byte each. Any other new value is followed by its JSON. LZ4 then finds what repeats. */
#include "index/arg_block.h"

#include "engine/base/events/arg_value.h"
#include "engine/base/events/batch.h"
#include "engine/base/spill/dictionary.h"
#include "engine/base/text.h"

#include <lz4.h>

/* A row is one of the first two, or FIRST_VALUE + operand * FORMS + form. */
enum { ROW_ABSENT, ROW_NOT_STORED, FIRST_VALUE };
enum { FORM_EARLIER, FORM_INTEGER, FORM_TEXT, FORMS };

/* The difference of two integers below this fits a row's varint. */
#define INTEGER_BOUND INT64_C(1000000000000000000)

enum { MOST_ROWS = 2 * (TS_MAX_BLOCK_ROWS + UINT16_MAX), MOST_VARINT_BYTES = 10 };
enum { MOST_UNPACKED = MOST_ROWS * (MOST_VARINT_BYTES + TS_ARG_MOST_STORED) };

static void put_row(ts_buffer *out, unsigned form, uint64_t operand) {
    ts_put_varint(out, FIRST_VALUE + operand * FORMS + form);
}

static void put_new_value(ts_buffer *out, tseek_text value, int64_t *last_integer) {
    ts_int128 integer;
    if (!ts_arg_integer(value, &integer) || integer >= INTEGER_BOUND || integer <= -INTEGER_BOUND) {
        put_row(out, FORM_TEXT, value.size);
        ts_put(out, value.bytes, value.size);
        return;
    }
    int64_t change = (int64_t)integer - *last_integer;
    put_row(out, FORM_INTEGER, ts_zigzag((uint64_t)change));
    *last_integer = (int64_t)integer;
}

static void put_value(ts_arg_encoder *encoder, tseek_text value, int64_t *last_integer) {
    size_t mask = encoder->slots.count - 1, slot = ts_hash(value, encoder->seed) & mask;
    for (uint32_t known; (known = encoder->slots.items[slot]); slot = (slot + 1) & mask) {
        if (ts_text_equal(encoder->distinct.items[known - 1], value)) {
            put_row(&encoder->unpacked, FORM_EARLIER, encoder->distinct.count - known);
            return;
        }
    }
    encoder->distinct.items[encoder->distinct.count++] = value;
    encoder->slots.items[slot] = (uint32_t)encoder->distinct.count;
    put_new_value(&encoder->unpacked, value, last_integer);
}

static tseek_status pack(const ts_buffer *unpacked, ts_buffer *stored, tseek_error *error) {
    TS_TRY(ts_buffer_status(unpacked, error));
    int bound = LZ4_compressBound((int)unpacked->size);
    ts_put_varint(stored, unpacked->size);
    if (!ts_buffer_reserve(stored, (size_t)bound))
        return ts_fail_memory(error);
    stored->size += (size_t)LZ4_compress_default((const char *)unpacked->data,
                                                 (char *)stored->data + stored->size,
                                                 (int)unpacked->size, bound);
    return ts_buffer_status(stored, error);
}

tseek_status ts_arg_block_encode(ts_arg_encoder *encoder, const tseek_text *values, size_t rows,
                                 size_t own_rows, ts_buffer *stored, tseek_error *error) {
    size_t slots = (size_t)2 << ts_bit_length(rows);
    if (!TS_RESERVE(&encoder->slots, slots) || !TS_RESERVE(&encoder->distinct, rows + 1))
        return ts_fail_memory(error);
    memset(encoder->slots.items, 0, slots * sizeof *encoder->slots.items);
    encoder->slots.count = slots;
    encoder->seed = encoder->seed ? encoder->seed : ts_random_seed();
    encoder->distinct.count = encoder->unpacked.size = stored->size = 0;

    ts_put_varint(&encoder->unpacked, rows);
    ts_put_varint(&encoder->unpacked, own_rows);
    int64_t last_integer = 0;
    bool has_value = false;
    for (const tseek_text *value = values; value < values + rows; value++) {
        has_value |= value->size > 0;
        if (!value->size || value->size > TS_ARG_MOST_STORED)
            ts_put_varint(&encoder->unpacked, value->size ? ROW_NOT_STORED : ROW_ABSENT);
        else
            put_value(encoder, *value, &last_integer);
    }
    return has_value ? pack(&encoder->unpacked, stored, error) : TSEEK_OK;
}

void ts_arg_encoder_release(ts_arg_encoder *encoder) {
    free(encoder->slots.items);
    free(encoder->distinct.items);
    ts_buffer_release(&encoder->unpacked);
}

/* Gives the row's code. What makes no sense counts as an overrun. */
static uint32_t take_row(ts_cursor *rows, ts_arg_block *block, uint64_t *last_integer) {
    uint64_t head = ts_take_varint(rows);
    if (head < FIRST_VALUE)
        return head == ROW_ABSENT ? TS_ARG_ABSENT : TS_ARG_NOT_STORED;
    uint64_t form = (head - FIRST_VALUE) % FORMS, operand = (head - FIRST_VALUE) / FORMS;
    if (form == FORM_EARLIER) {
        rows->overrun |= operand >= block->ends.count;
        return (uint32_t)(block->ends.count - 1 - operand);
    }
    if (form == FORM_INTEGER) {
        *last_integer += ts_unzigzag(operand);
        ts_put_json_integer(&block->texts, (int64_t)*last_integer);
    } else {
        const uint8_t *json = ts_take(rows, operand);
        rows->overrun |= !operand;
        ts_put(&block->texts, json, json ? operand : 0);
    }
    block->ends.items[block->ends.count] = (uint32_t)block->texts.size;
    return (uint32_t)block->ends.count++;
}

tseek_status ts_arg_block_decode(ts_cursor stored, ts_arg_block *block, tseek_error *error) {
    uint64_t size = ts_take_varint(&stored);
    if (!size || size > MOST_UNPACKED || ts_cursor_left(&stored) > LZ4_MAX_INPUT_SIZE)
        return ts_fail_index(error);
    if (!ts_buffer_reserve(&block->unpacked, size))
        return ts_fail_memory(error);
    if (LZ4_decompress_safe((const char *)stored.base + stored.pos, (char *)block->unpacked.data,
                            (int)ts_cursor_left(&stored), (int)size) != (int)size)
        return ts_fail_index(error);

    ts_cursor rows = {.base = block->unpacked.data, .size = size};
    uint64_t count = ts_take_varint(&rows), last_integer = 0;
    block->own_rows = ts_take_varint(&rows);
    if (count > MOST_ROWS || block->own_rows > count)
        return ts_fail_index(error);
    if (!TS_RESERVE(&block->codes, count + 1) || !TS_RESERVE(&block->ends, count + 1))
        return ts_fail_memory(error);
    block->ends.count = block->texts.size = 0;
    block->codes.count = count;
    for (size_t row = 0; row < count; row++)
        block->codes.items[row] = take_row(&rows, block, &last_integer);
    return rows.overrun ? ts_fail_index(error) : ts_buffer_status(&block->texts, error);
}

void ts_arg_block_release(ts_arg_block *block) {
    free(block->codes.items);
    free(block->ends.items);
    ts_buffer_release(&block->texts);
    ts_buffer_release(&block->unpacked);
}
