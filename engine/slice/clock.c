/* Perfetto drops negative times, and reads a time with a fraction through a double, which holds
 * every nanosecond only up to about 2^42 microseconds. A slice that would suffer from either counts
 * from its first record. The traces' extents usually show that it would not. Otherwise blocks are
 * read in order of their starts, until no later one can change the answer. */
#include "engine/slice/clock.h"

#include "engine/query/frontier.h"
#include "engine/query/lookback.h"
#include "engine/slice/part.h"

#define LAST_EXACT_NS (((ts_int128)1 << 42) * 1000)

/* What is known so far of the times in the slice, on the shared clock. */
typedef struct {
    ts_int128 first;
    bool has_fractions; /* some trace has times that are not whole microseconds */
    bool ends_late;
} time_range;

ts_int128 ts_slice_clock_offset(const ts_slice_clock *clock, const ts_plan *plan,
                                const ts_recording *recording) {
    if (plan->flags & TSEEK_QUERY_ABSOLUTE)
        return recording->clock_origin - clock->shift;
    const ts_recording *reference = plan->selections[clock->reference].recording;
    return (ts_int128)reference->index.facts.extent.start + recording->axis_offset -
           reference->axis_offset - recording->index.facts.extent.start - clock->shift;
}

static void widen(time_range *range, ts_int128 start, ts_int128 end) {
    range->first = TS_MIN(range->first, start);
    range->ends_late |= end > LAST_EXACT_NS;
}

static bool needs_shift(const time_range *range) {
    return range->first < 0 || (range->has_fractions && range->ends_late);
}

/* Records that are no events may lie outside the extent of their trace. */
static tseek_status measure_other_records(ts_slice_part *part, ts_int128 offset,
                                          time_range *range) {
    int64_t earliest = INT64_MAX;
    if (part->cutter)
        TS_TRY(part->cutter->earliest_other_record(&part->job, &earliest));
    if (earliest != INT64_MAX)
        widen(range, earliest + offset, earliest + offset);
    return TSEEK_OK;
}

static tseek_status measure_earlier_values(ts_slice_part *part, ts_int128 offset,
                                           time_range *range) {
    tseek_error *error = ts_slice_part_error(part);
    ts_lookback before;
    ts_lookback_open(&before, &part->plan, part->plan.selections);
    tseek_status status = TSEEK_OK;
    ts_event record;
    while (status >= 0 && (status = ts_lookback_next(&before, &record, error)) == TSEEK_OK)
        widen(range, record.start + offset, record.end + offset);
    ts_lookback_close(&before);
    return status;
}

static tseek_status measure_block(ts_slice_part *part, uint32_t block, ts_int128 offset,
                                  time_range *range) {
    TS_TRY(ts_loader_select(&part->loader, block, 0));
    const ts_batch *batch = &part->loader.decoder.batch;
    for (size_t row = 0; row < batch->count; row++) {
        if (!part->loader.keep.items[row])
            continue;
        ts_int128 start = batch->start[row] + offset;
        ts_int128 length = batch->end[row] - batch->start[row];
        widen(range, start, start + length * ts_batch_repeat(batch, row));
    }
    return TSEEK_OK;
}

static tseek_status measure_events(ts_slice_part *part, ts_int128 offset, time_range *range) {
    const ts_selection *selection = part->plan.selections;
    const ts_extent *extent = &selection->recording->index.facts.extent;
    bool may_end_late = range->has_fractions && extent->end + offset > LAST_EXACT_NS;
    ts_int128 axis_start = extent->start + offset - selection->recording->axis_offset;
    tseek_error *error = ts_slice_part_error(part);
    ts_frontier blocks;
    tseek_status status = ts_frontier_open(&blocks, &part->plan, error);
    while (status == TSEEK_OK && (axis_start + ts_frontier_start(&blocks) < range->first ||
                                  (may_end_late && !range->ends_late))) {
        uint32_t block;
        status = ts_frontier_next(&blocks, UINT64_MAX, &selection, &block, error);
        if (status == TSEEK_OK)
            status = measure_block(part, block, offset, range);
    }
    ts_frontier_release(&blocks);
    return status;
}

typedef tseek_status measurement(ts_slice_part *part, ts_int128 offset, time_range *range);

static tseek_status measure_traces(const ts_slice_clock *clock, const ts_plan *plan,
                                   measurement *measure, time_range *range, tseek_error *error) {
    for (uint32_t position = 0; position < plan->count; position++) {
        ts_slice_part part;
        ts_slice_part_open(&part, plan, position, NULL, error);
        tseek_status status = measure(
            &part, ts_slice_clock_offset(clock, plan, plan->selections[position].recording), range);
        ts_slice_part_close(&part);
        TS_TRY(status);
    }
    return TSEEK_OK;
}

static tseek_status choose_shift(ts_slice_clock *clock, const ts_plan *plan, tseek_error *error) {
    time_range selected = {.first = TS_FOREVER};
    TS_TRY(measure_traces(clock, plan, measure_other_records, &selected, error));
    time_range widest = selected;
    for (uint32_t position = 0; position < plan->count; position++) {
        const ts_recording *recording = plan->selections[position].recording;
        const ts_facts *facts = &recording->index.facts;
        ts_int128 offset = ts_slice_clock_offset(clock, plan, recording);
        if (!facts->extent.events)
            continue;
        widest.has_fractions |= facts->flags & TS_FACT_SUB_MICROSECOND || offset % 1000;
        widen(&widest, facts->extent.start + offset, facts->extent.end + offset);
    }
    if (!needs_shift(&widest))
        return TSEEK_OK;
    selected.has_fractions = widest.has_fractions;
    TS_TRY(measure_traces(clock, plan, measure_earlier_values, &selected, error));
    TS_TRY(measure_traces(clock, plan, measure_events, &selected, error));
    if (needs_shift(&selected))
        clock->shift = selected.first;
    return TSEEK_OK;
}

/* The position of the selected trace that starts first. One without events comes after all others.
 */
static uint32_t first_to_start(const ts_plan *plan) {
    uint32_t first = 0;
    ts_int128 least = TS_FOREVER;
    for (uint32_t position = plan->count; position--;) {
        const ts_recording *recording = plan->selections[position].recording;
        ts_int128 start =
            recording->index.facts.extent.events ? recording->axis_offset : TS_FOREVER;
        if (!plan->selections[position].is_left_out && start <= least) {
            first = position;
            least = start;
        }
    }
    return first;
}

tseek_status ts_slice_clock_choose(ts_slice_clock *clock, const ts_plan *plan, tseek_error *error) {
    *clock = (ts_slice_clock){.reference = first_to_start(plan)};
    const ts_recording *reference = plan->selections[clock->reference].recording;
    clock->has_origin = reference->index.facts.flags & TS_FACT_ORIGIN;
    clock->origin = reference->index.facts.origin - ts_slice_clock_offset(clock, plan, reference);
    return plan->flags & TSEEK_QUERY_KEEP_CLOCK ? TSEEK_OK : choose_shift(clock, plan, error);
}
