/* The events that a plan selects, a page at a time, in any order or its reverse. */
#ifndef TS_PAGER_H
#define TS_PAGER_H

#include "engine/lookup/found.h"

/* A block with selected events, which start within these times on the axis. */
typedef struct {
    ts_selection *selection;
    uint32_t block;
    int64_t least, greatest;
} ts_scouted_block;

/* Set the first two fields and zero the rest. It must not move once it has been used. */
typedef struct {
    const ts_plan *plan; /* whose times may change before each ts_pager_first() */
    ts_event_order ordering;

    ts_listed_rows page; /* in order, an event to a row */
    bool is_last_page;   /* otherwise it is full, and the next may still be empty */

    ts_plan narrowed; /* to the starts that can still be on the page */
    ts_block_loader loader;
    ts_listed_rows block_rows, spare;
    ts_found sorted;
    bool is_scouting;
    TS_ARRAY(ts_scouted_block) scouted;
    size_t page_size;
    bool has_cutoff;
    ts_listed cutoff; /* the page can be filled without this event and those after it */
    ts_listed last_given;
    uint64_t equals_given, equals_to_skip; /* events that the order cannot tell from `last_given` */
} ts_pager;

void ts_pager_release(ts_pager *pager);

/* The most events that a page can hold within the memory limit. */
size_t ts_pager_most_rows(const ts_plan *plan);

/* Each fills the page with at most `size` events. */
tseek_status ts_pager_first(ts_pager *pager, size_t size, tseek_error *error);
tseek_status ts_pager_next(ts_pager *pager, size_t size, tseek_error *error);

/* Replaces what was found with the page's rows. */
tseek_status ts_pager_refer(const ts_pager *pager, uint64_t line, ts_found *found,
                            tseek_error *error);

#endif
