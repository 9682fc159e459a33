/* Finds the last record of each counter series before a window, which holds the value that is
 * carried into it. Turned around, it finds the first record after a window. All filters but the
 * window apply. */
#ifndef TS_LOOKBACK_H
#define TS_LOOKBACK_H

#include "engine/base/events/series.h"
#include "engine/base/order.h"
#include "engine/base/spill/sorter.h"
#include "engine/base/table.h"
#include "engine/query/block_loader.h"

typedef enum { TS_LOOK_BACK, TS_LOOK_AHEAD } ts_look_direction;

typedef struct {
    ts_series_key key;
    ts_event record; /* the nearest so far */
    bool has_record;
    bool is_settled; /* no block that is left can hold a nearer one */
} ts_sought_series;

/* It must not move once open. */
typedef struct {
    ts_plan plan;
    ts_selection range; /* the time that is searched */
    ts_look_direction direction;
    ts_block_loader loader;
    TS_TABLE(ts_sought_series) sought;
    bool exhaustive;               /* there are too many to list, so every block is read */
    TS_ARRAY(ts_sort_entry) nodes; /* a heap, with the nearest first */
    ts_block_set useful;           /* blocks that can hold a series that is not settled */
    ts_sorter *found;
    ts_series_key last_given;
} ts_lookback;

/* Looks back from the start of the selection's window. An empty selection has no such records. */
void ts_lookback_open(ts_lookback *search, const ts_plan *plan, const ts_selection *selection);
/* Looks for records before a time of the file's own clock, or for those from that time on. */
void ts_lookback_open_at(ts_lookback *search, const ts_plan *plan, const ts_selection *selection,
                         ts_int128 time, ts_look_direction direction);
void ts_lookback_close(ts_lookback *search); /* accepts a zeroed one */

/* The record of one more series, or TSEEK_END. */
tseek_status ts_lookback_next(ts_lookback *search, ts_event *record, tseek_error *error);

#endif
