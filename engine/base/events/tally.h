/* Counts and durations of events, added up by what they have in common. */
#ifndef TS_TALLY_H
#define TS_TALLY_H

#include "engine/base/array.h"
#include "engine/base/events/batch.h"

typedef struct {
    uint32_t name, kind;
    uint32_t track, callers;
} ts_cell_key;

typedef struct {
    ts_int128 total;
    ts_int128 children; /* time in direct child spans; a cell may hold nothing else */
    uint64_t count;
    int64_t longest;
} ts_sums;

typedef struct {
    ts_cell_key key;
    int64_t first, last; /* least start and greatest end */
    ts_sums sums;
    uint32_t blocks; /* a bit for each block of a group that holds such an event */
} ts_cell;

/* A zeroed one is empty. Cells stand in the order in which they were first wanted. */
typedef struct {
    TS_ARRAY(ts_cell) cells;
    uint32_t *slots; /* a cell's position + 1, or 0 */
    unsigned slot_bits;
} ts_tally;

static inline void ts_sums_add(ts_sums *sums, const ts_sums *more) {
    /* Unsigned, since numbers from a crafted index must wrap and not be undefined. */
    sums->total = (ts_int128)((ts_uint128)sums->total + (ts_uint128)more->total);
    sums->children = (ts_int128)((ts_uint128)sums->children + (ts_uint128)more->children);
    sums->count += more->count;
    sums->longest = TS_MAX(sums->longest, more->longest);
}

/* Makes sure that `more` cells can be added, and that none moves meanwhile. */
tseek_status ts_tally_reserve(ts_tally *tally, size_t more, tseek_error *error);
void ts_tally_clear(ts_tally *tally);
void ts_tally_release(ts_tally *tally);

/* The cell with this key; or NULL, and then *free_slot is where it belongs. Reserve first. */
static TS_ALWAYS_INLINE ts_cell *ts_tally_probe(const ts_tally *tally, ts_cell_key key,
                                                size_t *free_slot) {
    uint64_t what = (uint64_t)key.kind << 32 | key.name;
    uint64_t where = (uint64_t)key.callers << 32 | key.track;
    uint64_t mixed = where * 0xd6e8feb86659fd93;
    size_t slot = (what + (mixed ^ mixed >> 32)) * 0x9e3779b97f4a7c15 >> (64 - tally->slot_bits);
    for (;; slot = (slot + 1) & (((size_t)1 << tally->slot_bits) - 1)) {
        uint32_t held = tally->slots[slot];
        if (TS_UNLIKELY(!held))
            break;
        ts_cell *cell = &tally->cells.items[held - 1];
        if (TS_LIKELY(((uint64_t)cell->key.kind << 32 | cell->key.name) == what &&
                      ((uint64_t)cell->key.callers << 32 | cell->key.track) == where))
            return cell;
    }
    *free_slot = slot;
    return NULL;
}

static inline ts_cell *ts_tally_find(const ts_tally *tally, ts_cell_key key) {
    size_t slot;
    return tally->slots ? ts_tally_probe(tally, key, &slot) : NULL;
}

/* The cell with this key, added if it is new. Reserve first. */
static TS_ALWAYS_INLINE ts_cell *ts_tally_cell(ts_tally *tally, ts_cell_key key) {
    size_t slot = 0;
    ts_cell *cell = ts_tally_probe(tally, key, &slot);
    if (TS_LIKELY(cell))
        return cell;
    cell = &tally->cells.items[tally->cells.count++];
    *cell = (ts_cell){.key = key, .first = INT64_MAX, .last = INT64_MIN};
    tally->slots[slot] = (uint32_t)tally->cells.count;
    return cell;
}

/* What is known of a block, or of a run of blocks, without decoding it. */
typedef struct {
    int64_t start, end; /* least and greatest; start > end if there are no events */
    uint64_t events;
    uint8_t kinds; /* a bit for each ts_kind that occurs */
} ts_extent;

#define TS_EMPTY_EXTENT ((ts_extent){.start = INT64_MAX, .end = INT64_MIN})

static inline void ts_extent_add(ts_extent *extent, const ts_extent *more) {
    extent->start = TS_MIN(extent->start, more->start);
    extent->end = TS_MAX(extent->end, more->end);
    extent->events += more->events;
    extent->kinds |= more->kinds;
}

ts_extent ts_batch_extent(const ts_batch *batch, bool avx2);

typedef TS_ARRAY(ts_cell *) ts_row_cells;

/* Adds every event of a batch, and marks their cells with `block_bit`. `rows` is scratch space. */
tseek_status ts_tally_batch(ts_tally *tally, const ts_batch *batch, uint32_t block_bit,
                            ts_row_cells *rows, tseek_error *error);

#endif
