/* Fills a slice from the events of one trace, for a format that has no cutter. */
#ifndef TS_SLICE_FROM_EVENTS_H
#define TS_SLICE_FROM_EVENTS_H

#include "engine/query/frontier.h"
#include "engine/query/lookback.h"
#include "engine/slice/async_lanes.h"
#include "engine/slice/samples.h"

/* It must not move once open. */
typedef struct {
    enum {
        TS_EARLIER_VALUES,
        TS_UNSAMPLED_EVENTS,
        TS_SAMPLED_FRAMES,
        TS_HELD_EVENTS,
        TS_FLOW_ENDS
    } stage;
    ts_slice_writer writer;
    ts_lookback before;
    ts_sorter *earlier_values; /* the counters' values that `before` finds, sorted */
    ts_plan unsampled;
    ts_frontier blocks;
    size_t row; /* in the batch of the part's loader */
    ts_async_lanes lanes;
    ts_slice_samples samples;
    ts_slice_flows flows;
} ts_slice_events;

/* Close it even after a failure. */
tseek_status ts_slice_events_open(ts_slice_events *events, ts_slice_part *part);
/* Writes a little more, or gives TSEEK_END. */
tseek_status ts_slice_events_step(ts_slice_events *events);
void ts_slice_events_close(ts_slice_events *events); /* accepts a zeroed one */

#endif
