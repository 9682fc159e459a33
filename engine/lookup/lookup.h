/* Look-ups: the questions about events that are small, reversed, or at many moments. A long listing
 * in order is better served by engine/listing/, so this declines it. */
#ifndef TS_LOOKUP_H
#define TS_LOOKUP_H

#include "engine/lookup/moments.h"
#include "engine/lookup/nearby.h"

typedef enum {
    TS_LOOKUP_UNBEGUN,
    TS_LOOKUP_DECLINED,
    TS_LOOKUP_MOMENTS,
    TS_LOOKUP_PAGES,
    TS_LOOKUP_ENDED, /* no row follows those that were found */
} ts_lookup_stage;

/* Start it with ts_lookup_init(), after which it must not move. */
typedef struct {
    const ts_plan *plan;
    ts_event_order ordering;
    uint64_t limit;
    uint64_t times_asked;
    bool has_moments;
    tseek_time instant; /* the window, if it is one nanosecond long; otherwise unset */

    ts_lookup_stage stage;
    ts_found found;
    size_t next; /* of those */
    uint64_t rows_found;
    ts_nearby nearby;
    ts_pager pager;
    ts_moments moments;
} ts_lookup;

void ts_lookup_init(ts_lookup *lookup, const ts_plan *plan, ts_listing_order order);
void ts_lookup_release(ts_lookup *lookup); /* accepts a zeroed one */

/* Takes the moments and limit of a query whose times the plan has. It reads nothing yet, and may be
 * called again for other times. */
tseek_status ts_lookup_ask(ts_lookup *lookup, const tseek_query *query, tseek_error *error);

/* Then, once: finds the first rows, or sets the stage to TS_LOOKUP_DECLINED. */
tseek_status ts_lookup_begin(ts_lookup *lookup, tseek_error *error);

/* Replaces the found rows with the next, of which there is one at least; or gives TSEEK_END. */
tseek_status ts_lookup_find_more(ts_lookup *lookup, tseek_error *error);

/* The next row or TSEEK_END. It is valid until the next call. The caller stops at the limit. */
static inline tseek_status ts_lookup_next(ts_lookup *lookup, const ts_found_row **row,
                                          tseek_error *error) {
    if (TS_UNLIKELY(lookup->next == lookup->found.rows.count)) {
        tseek_status status = ts_lookup_find_more(lookup, error);
        if (status != TSEEK_OK)
            return status;
    }
    *row = &lookup->found.rows.items[lookup->next++];
    return TSEEK_OK;
}

#endif
