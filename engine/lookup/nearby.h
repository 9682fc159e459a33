/* Answers a small question from the page of the one before, and reads ahead for the next. */
#ifndef TS_NEARBY_H
#define TS_NEARBY_H

#include "engine/lookup/pager.h"

/* Start it with ts_nearby_init(), after which it must not move. */
typedef struct {
    const ts_plan *plan;
    ts_plan covered; /* a copy with the times that the page was read for */
    ts_pager pager;
    bool has_page;
} ts_nearby;

void ts_nearby_init(ts_nearby *nearby, const ts_plan *plan, ts_event_order ordering);
void ts_nearby_release(ts_nearby *nearby);

/* Puts in `found` the first `wanted` events at the plan's present times, or all if there are fewer.
 * They are valid until the next call. With `found` full, more may follow. */
tseek_status ts_nearby_find(ts_nearby *nearby, size_t wanted, ts_found *found, tseek_error *error);

#endif
