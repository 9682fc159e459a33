/* Finds the last record of each counter before a window. All filters but the window apply. */
#ifndef TS_LOOKBACK_H
#define TS_LOOKBACK_H

#include "engine/base/order.h"
#include "engine/base/spill/sorter.h"
#include "engine/query/scanner.h"

/* It must not move once open. */
typedef struct {
    ts_plan plan;
    ts_selection earlier; /* all the time before the window */
    ts_scanner scanner;
    ts_tally series;           /* a cell for each that is sought */
    TS_ARRAY(ts_event) latest; /* for each cell; `repeat` is 0 until a record is met */
    bool exhaustive;           /* there are too many to name, so every block is read */
    TS_ARRAY(ts_ranked) nodes; /* a heap, with the latest first */
    ts_block_set useful;       /* blocks that can hold a series that is still sought */
    ts_sorter *found;
    uint64_t last_given;
} ts_lookback;

void ts_lookback_open(ts_lookback *search, const ts_plan *plan, const ts_selection *selection);
void ts_lookback_close(ts_lookback *search); /* accepts a zeroed one */

/* First say which series to seek: some, one by one, or all that the filters pass. */
tseek_status ts_lookback_want(ts_lookback *search, uint32_t track, uint32_t name,
                              tseek_error *error);
tseek_status ts_lookback_want_all(ts_lookback *search, tseek_error *error);
/* The record of one more series, or TSEEK_END. Series that were not asked for may come too. */
tseek_status ts_lookback_next(ts_lookback *search, ts_event *record, tseek_error *error);

#endif
