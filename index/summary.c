#include "index/summary.h"

/* Bit 0 of the first varint says whether one follows for the bits from 63 up. */
static void put_wide(ts_buffer *out, ts_int128 value) {
    uint64_t high = (uint64_t)((ts_uint128)value >> 63);
    ts_put_varint(out, (uint64_t)value << 1 | (high != 0));
    if (high)
        ts_put_varint(out, high);
}

static ts_int128 take_wide(ts_cursor *rows) {
    uint64_t low = ts_take_varint(rows);
    return (ts_int128)((ts_uint128)(low & 1 ? ts_take_varint(rows) : 0) << 63 | low >> 1);
}

void ts_summary_encode(const ts_tally *tally, ts_buffer *out) {
    uint32_t track = 0;
    for (size_t i = 0; i < tally->cells.count; i++) {
        const ts_cell *cell = &tally->cells.items[i];
        ts_put_signed_varint(out, (int64_t)cell->key.track - track);
        track = cell->key.track;
        ts_put_varint(out, cell->key.name);
        ts_put_varint(out, (uint64_t)(uint32_t)(cell->key.callers + 1) << 3 | cell->key.kind);
        ts_put_varint(out, cell->sums.count);
        if (cell->key.kind == TS_SPAN || cell->key.kind == TS_SAMPLE) {
            put_wide(out, cell->sums.total);
            ts_put_varint(out, (uint64_t)cell->sums.longest);
        }
        if (cell->key.kind == TS_SPAN)
            put_wide(out, cell->sums.children);
    }
}

void ts_summary_take_row(ts_cursor *rows, ts_cell_key *key, ts_sums *sums) {
    key->track += (uint32_t)ts_take_signed_varint(rows);
    key->name = (uint32_t)ts_take_varint(rows);
    uint64_t callers_and_kind = ts_take_varint(rows);
    key->callers = (uint32_t)(callers_and_kind >> 3) - 1;
    key->kind = callers_and_kind & 7;
    *sums = (ts_sums){.count = ts_take_varint(rows)};
    if (key->kind == TS_SPAN || key->kind == TS_SAMPLE) {
        sums->total = take_wide(rows);
        sums->longest = (int64_t)ts_take_varint(rows);
    }
    if (key->kind == TS_SPAN)
        sums->children = take_wide(rows);
}
