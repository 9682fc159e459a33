/* The events of one block, as columns. */
#ifndef TS_BATCH_H
#define TS_BATCH_H

#include "engine/base/error.h"

#include <string.h>

typedef enum { TS_SPAN, TS_INSTANT, TS_SAMPLE, TS_COUNTER, TS_SWITCH, TS_KINDS } ts_kind;

/* Whether a span's time is its own. Summary spans repeat time that other events hold, and async
 * spans overlap the work of threads, so neither is added up unless it is asked for. */
typedef enum { TS_ORDINARY, TS_SUMMARY, TS_ASYNC, TS_ROLES } ts_role;

/* An event's traits: how to read its `value`, and flags. */
enum {
    TS_VALUE_NONE = 0,
    TS_VALUE_SIGNED = 1,
    TS_VALUE_UNSIGNED = 2,
    TS_VALUE_DOUBLE = 3, /* its bits */
    TS_VALUE_OTHER = 4,  /* a string or an array, which the reader's `value` function gives */
    TS_VALUE_MASK = 7,
    TS_UNFINISHED = 8,
    TS_ROLE_SHIFT = 4,
    TS_SUMMARY_SPAN = TS_SUMMARY << TS_ROLE_SHIFT,
    TS_ASYNC_SPAN = TS_ASYNC << TS_ROLE_SHIFT, /* the engine also sets it, on an async track */
    TS_ROLE_MASK = 3 << TS_ROLE_SHIFT,
    TS_MAY_ENCLOSE = 64,   /* a loose async span under which others of its family may lie */
    TS_READER_TRAIT = 128, /* means what the reader likes */
};

/* One row of a batch. */
typedef struct {
    int64_t start, end; /* on the file's own clock; start <= end */
    /* Together they order events that tie on start, track and depth (so a CPU number belongs in
     * the top bits of `place`), and let the reader find the event's args again. */
    uint64_t place, extra;
    union {
        uint64_t value;  /* of a counter */
        uint64_t family; /* of a loose async span or instant: only those of one family nest */
    };
    uint32_t track, name;
    uint32_t cat; /* a name, or TS_NONE */
    union {
        uint32_t callers; /* samples: the frame above `name` in the stack, or TS_NONE */
        /* Counters: the name that spells the value id in decimal, or TS_NONE. A value id tells
         * apart the series that have one name on one track. */
        uint32_t series;
    };
    uint32_t repeat; /* the row stands for this many events, laid end to end; at least 1 */
    uint16_t depth;
    uint8_t kind, traits;
} ts_event;

/* Columns that a batch may leave out, and what then holds for every row. */
enum {
    TS_HAS_TRACK = 1 << 0,   /* the block's track */
    TS_HAS_TREE = 1 << 1,    /* depth 0 and no parent */
    TS_HAS_CAT = 1 << 2,     /* TS_NONE */
    TS_HAS_CALLERS = 1 << 3, /* TS_NONE; the column has the `series` of counters too */
    TS_HAS_REPEAT = 1 << 4,  /* 1 */
    TS_HAS_PLACE = 1 << 5,   /* 0 */
    TS_HAS_EXTRA = 1 << 6,   /* 0 */
    TS_HAS_VALUE = 1 << 7,   /* no value and no traits */
    TS_HAS_SPAN_TRAITS =
        1 << 8,         /* ordinary and finished; otherwise `traits` is filled, wanted or not */
    TS_HAS_ID = 1 << 9, /* only if it is wanted; the engine fills it */
};

/* Among wanted columns, says that `parent` will not be read, so a decoder may leave it unset. */
enum { TS_DEPTHS_ALONE = 1 << 10 };
/* Among a batch's columns, promises that the rows below each row come right before it. */
enum { TS_IN_POST_ORDER = 1 << 11 };

/* Rows [0, count) are the events, in any order. With TS_HAS_TREE, `ancestors` more rows follow:
 * the events of other blocks that enclose these, up to depth 0. So a block alone tells each
 * event's whole ancestry. */
typedef struct {
    size_t count, ancestors, capacity;
    unsigned columns; /* TS_HAS_* */
    uint32_t only_track;

    int64_t *start, *end;
    uint32_t *name;
    uint8_t *kind;

    uint32_t *track;
    uint16_t *depth;
    uint32_t *parent; /* a row, or TS_NONE */
    uint32_t *cat, *repeat;
    union {
        uint32_t *callers, *series; /* as in ts_event, by the kind of each row */
    };
    uint64_t *place, *extra, *value, *id;
    uint8_t *traits;
} ts_batch;

enum { TS_BATCH_SLACK = 8 }; /* rows past `capacity` that vector code may read and write */

/* Makes every column hold `rows`. Their contents are lost. */
tseek_status ts_batch_reserve(ts_batch *batch, size_t rows, tseek_error *error);
void ts_batch_release(ts_batch *batch);

static inline uint32_t ts_batch_track(const ts_batch *batch, size_t row) {
    return batch->columns & TS_HAS_TRACK ? batch->track[row] : batch->only_track;
}

static inline uint32_t ts_batch_parent(const ts_batch *batch, size_t row) {
    return batch->columns & TS_HAS_TREE ? batch->parent[row] : TS_NONE;
}

static inline uint32_t ts_batch_cat(const ts_batch *batch, size_t row) {
    return batch->columns & TS_HAS_CAT ? batch->cat[row] : TS_NONE;
}

static inline uint32_t ts_batch_callers(const ts_batch *batch, size_t row) {
    return batch->columns & TS_HAS_CALLERS ? batch->callers[row] : TS_NONE;
}

static inline uint32_t ts_batch_series(const ts_batch *batch, size_t row) {
    return batch->columns & TS_HAS_CALLERS ? batch->series[row] : TS_NONE;
}

static inline ts_role ts_batch_role(const ts_batch *batch, size_t row) {
    return batch->columns & TS_HAS_SPAN_TRAITS
               ? (batch->traits[row] & TS_ROLE_MASK) >> TS_ROLE_SHIFT
               : TS_ORDINARY;
}

static inline bool ts_batch_is_unfinished(const ts_batch *batch, size_t row) {
    return batch->columns & TS_HAS_SPAN_TRAITS && batch->traits[row] & TS_UNFINISHED;
}

static inline uint32_t ts_batch_repeat(const ts_batch *batch, size_t row) {
    return batch->columns & TS_HAS_REPEAT ? batch->repeat[row] : 1;
}

/* Where the last of the row's events ends. It wraps, since the batch may not have been checked. */
static TS_ALWAYS_INLINE int64_t ts_batch_last_end(const ts_batch *batch, size_t row) {
    uint64_t start = (uint64_t)batch->start[row], dur = (uint64_t)batch->end[row] - start;
    return (int64_t)(start + dur * ts_batch_repeat(batch, row));
}

/* The first counter from `row` on, or `count` if there is none. */
static inline size_t ts_batch_next_counter(const ts_batch *batch, size_t row) {
    if (row < batch->count && batch->kind[row] == TS_COUNTER)
        return row;
    const uint8_t *found = memchr(batch->kind + row, TS_COUNTER, batch->count - row);
    return found ? (size_t)(found - batch->kind) : batch->count;
}

static inline ts_event ts_batch_event(const ts_batch *batch, size_t row) {
    unsigned has = batch->columns;
    return (ts_event){
        .start = batch->start[row],
        .end = batch->end[row],
        .place = has & TS_HAS_PLACE ? batch->place[row] : 0,
        .extra = has & TS_HAS_EXTRA ? batch->extra[row] : 0,
        .value = has & TS_HAS_VALUE ? batch->value[row] : 0,
        .track = ts_batch_track(batch, row),
        .name = batch->name[row],
        .cat = ts_batch_cat(batch, row),
        .callers = ts_batch_callers(batch, row),
        .repeat = ts_batch_repeat(batch, row),
        .depth = has & TS_HAS_TREE ? batch->depth[row] : 0,
        .kind = batch->kind[row],
        .traits = has & TS_HAS_VALUE ? batch->traits[row] : 0,
    };
}

enum { TS_MAX_BLOCK_ROWS = 4096 };

/* A piece of a trace that can be decoded alone. */
typedef struct {
    uint32_t file;   /* as the scan numbered them; TS_NONE if the events are packed in `state` */
    uint32_t track;  /* TS_NONE if it holds several */
    uint32_t rows;   /* at most this many, and at most TS_MAX_BLOCK_ROWS */
    uint64_t offset; /* where its records begin */
    uint64_t size;   /* their bytes; the index's share of space is counted from this */
    const uint8_t *state; /* whatever else the reader needs to resume here */
    size_t state_size;
} ts_block;

/* Events that end before the first, or start after the second, may be left out. */
typedef struct {
    int64_t first_end, last_start;
} ts_block_cut;

#endif
