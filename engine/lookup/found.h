/* The rows that a look-up has found, and the order in which they are given. */
#ifndef TS_FOUND_H
#define TS_FOUND_H

#include "engine/listing/listed.h"

typedef struct {
    ts_listing_order by;
    bool reverse;
} ts_event_order;

/* Below 0 if `a` is given before `b`. */
int ts_event_order_compare(ts_event_order ordering, const ts_listed *a, const ts_listed *b);

typedef struct {
    const ts_listed *row; /* one event, whatever its `repeat` says */
    uint64_t line;        /* of its moment, if the question has moments */
} ts_found_row;

/* A zeroed one is empty. */
typedef struct {
    TS_ARRAY(ts_found_row) rows;
    TS_ARRAY(ts_sort_entry) scratch;
} ts_found;

void ts_found_release(ts_found *found);

/* Both work on the rows from `first` on, which share a line, and are false if memory ran out. */
bool ts_found_sort(ts_found *found, size_t first, ts_event_order ordering);
/* Keeps the innermost row of each track, in no order. */
bool ts_found_keep_innermost(ts_found *found, size_t first);

static inline bool ts_share_a_track(const ts_listed *a, const ts_listed *b) {
    return a->where >> TS_WHERE_TRACK == b->where >> TS_WHERE_TRACK;
}

/* For two events of one track: whether `a` is deeper, or as deep and listed later. */
static inline bool ts_is_further_in(const ts_listed *a, const ts_listed *b) {
    if (a->where != b->where)
        return a->where > b->where;
    return ts_event_order_compare((ts_event_order){TS_BY_START, false}, a, b) > 0;
}

/* Turns a repeated row into its event with this number, counted from 0. */
static inline ts_listed ts_nth_repeat(ts_listed row, uint32_t nth) {
    ts_listed_move(&row, nth);
    row.event.repeat = 1;
    return row;
}

#endif
