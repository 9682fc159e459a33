/* Shares out the events of async tracks among threads, so that on each they nest by their times
 * just as they do in the source. */
#ifndef TS_SLICE_ASYNC_LANES_H
#define TS_SLICE_ASYNC_LANES_H

#include "engine/base/order.h"
#include "engine/base/spill/map.h"
#include "engine/slice/writer.h"

typedef struct {
    uint64_t key;                 /* the track */
    TS_ARRAY(ts_sort_entry) heap; /* each lane's tid, by the time from which it is free */
} ts_async_track;

typedef struct {
    ts_slice_writer *writer;
    TS_TABLE(ts_async_track) tracks;
    ts_map tids; /* by the id of an event */
} ts_async_lanes;

/* Close it even after a failure. */
tseek_status ts_async_lanes_open(ts_async_lanes *lanes, ts_slice_writer *writer);
void ts_async_lanes_close(ts_async_lanes *lanes); /* accepts a zeroed one */

/* The columns that a batch needs for the next function. */
static inline unsigned ts_async_lanes_columns(const ts_async_lanes *lanes) {
    return lanes->tracks.count ? TS_HAS_TREE | TS_HAS_ID : 0;
}

/* Gives *tid, or 0 for a row that is not on an async track. */
tseek_status ts_async_lane_for(ts_async_lanes *lanes, const ts_batch *batch, size_t row,
                               uint32_t *tid);
/* What that gave for the event with this id. */
tseek_status ts_async_lane_given(ts_async_lanes *lanes, uint64_t id, uint32_t *tid);

#endif
