/* The events that a plan selects, one at a time and in order, within the memory budget. */
#ifndef TS_LISTING_H
#define TS_LISTING_H

#include "engine/query/frontier.h"
#include "engine/query/listed.h"

typedef struct {
    const ts_plan *plan;
    ts_listing_order order;
    ts_frontier frontier;
    ts_scanner scanner;
    ts_listed_rows rows;
    TS_ARRAY(ts_ranked) ranks;
    TS_ARRAY(ts_ranked) heap; /* of open runs, each ranked by its next row */
    size_t open_bytes;
    ts_sorter *sorter; /* once there is one, it has all that is not in an open run */
    bool first_given;
} ts_listing;

/* `limit` is a hint: the caller will stop after so many events (0: it may want all). Close it even
 * after a failure. */
tseek_status ts_listing_open(ts_listing *listing, const ts_plan *plan, ts_listing_order order,
                             uint64_t limit, tseek_error *error);
void ts_listing_close(ts_listing *listing);

/* The next event or TSEEK_END. The row is valid until the next call. Of a repeated row, only the
 * first event is meant: the others follow in their turn. */
tseek_status ts_listing_next(ts_listing *listing, const ts_listed **row, tseek_error *error);

#endif
