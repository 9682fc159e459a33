/* The events at each of many moments, in the order of the list. */
#ifndef TS_MOMENTS_H
#define TS_MOMENTS_H

#include "engine/lookup/matcher.h"
#include "engine/lookup/pager.h"

/* Set the first two fields and zero the rest. */
typedef struct {
    const ts_plan *plan;
    ts_event_order ordering;

    TS_ARRAY(tseek_time) times;
    uint64_t first_line;
    size_t next; /* the first moment whose rows have not been given */

    size_t chunk_first, chunk_end; /* the moments that `matches` has */
    size_t next_chunk_size;
    ts_matches matches;
    TS_ARRAY(uint32_t) heads;
    TS_ARRAY(ts_probe_time) probes;
    TS_ARRAY(ts_matcher *) matchers; /* by worker */

    bool is_paging; /* through the next moment, which has more events than `matches` can hold */
    ts_plan at_moment;
    ts_pager pager;
} ts_moments;

void ts_moments_release(ts_moments *moments);

/* Starts over with a copy of these times. */
tseek_status ts_moments_set(ts_moments *moments, const tseek_time *times, size_t count,
                            uint64_t first_line, tseek_error *error);
/* Adds the rows of the next moments to an empty `found`, perhaps none. They are valid until the
 * next call. TSEEK_END if no moment follows those. */
tseek_status ts_moments_next(ts_moments *moments, ts_found *found, tseek_error *error);

#endif
