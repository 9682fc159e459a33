/* Hands the writer each counter's value from before the window, then the selected events, then the
 * frames of the samples, the events that it held back, and last the flows. */
#include "engine/slice/from_events.h"

#include "engine/listing/listed.h"

tseek_status ts_slice_events_open(ts_slice_events *events, ts_slice_part *part) {
    tseek_error *error = ts_slice_part_error(part);
    TS_TRY(ts_slice_writer_open(&events->writer, part));
    TS_TRY(ts_async_lanes_open(&events->lanes, &events->writer));
    TS_TRY(ts_slice_flows_open(&events->flows, part));
    events->unsampled = ts_plan_part(&part->plan, part->plan.selections, ~(1u << TS_SAMPLE));
    TS_TRY(ts_frontier_open(&events->blocks, &events->unsampled, error));
    ts_lookback_open(&events->before, &part->plan, part->plan.selections);
    return TSEEK_OK;
}

typedef struct {
    uint64_t track_order, start, end, place, extra; /* the key */
    ts_event record;
} earlier_value;

/* The search gives them by the ids of tracks and names, which differ from build to build. */
static tseek_status sort_earlier_values(ts_slice_events *events, tseek_error *error) {
    ts_slice_part *part = events->writer.part;
    ts_sorter_shape shape = {.record_size = sizeof(earlier_value),
                             .key_words = offsetof(earlier_value, record) / sizeof(uint64_t),
                             .budget = part->job.memory / 2,
                             .folder = part->job.spill_folder};
    TS_TRY(ts_sorter_open(shape, &events->earlier_values, error));
    ts_event record;
    tseek_status status;
    while ((status = ts_lookback_next(&events->before, &record, error)) == TSEEK_OK) {
        ts_track track;
        TS_TRY(ts_index_track(ts_loader_index(&part->loader), record.track, &track, error));
        earlier_value value = {track.order,
                               ts_key_of_signed(record.start),
                               ts_key_of_signed(record.end),
                               record.place,
                               record.extra,
                               record};
        TS_TRY(ts_sorter_add(events->earlier_values, 0, &value, error));
    }
    ts_lookback_close(&events->before);
    return status;
}

static tseek_status write_earlier_value(ts_slice_events *events) {
    tseek_error *error = ts_slice_error(&events->writer);
    if (!events->earlier_values)
        TS_TRY(sort_earlier_values(events, error));
    const void *next;
    tseek_status status = ts_sorter_next(events->earlier_values, &next, NULL, error);
    if (status == TSEEK_OK)
        return ts_slice_put_event(&events->writer, &((const earlier_value *)next)->record, 0,
                                  false);
    ts_sorter_close(events->earlier_values);
    events->earlier_values = NULL;
    return status;
}

static tseek_status read_block(ts_slice_events *events) {
    const ts_selection *selection;
    uint32_t block;
    tseek_status status = ts_frontier_next(&events->blocks, UINT64_MAX, &selection, &block,
                                           ts_slice_error(&events->writer));
    if (status != TSEEK_OK)
        return status;
    events->row = 0;
    return ts_loader_select(&events->writer.part->loader, block,
                            TS_LISTED_COLUMNS | ts_async_lanes_columns(&events->lanes));
}

/* Viewers sort a trace themselves, and a block's args lie together, so blocks are not merged. */
static tseek_status write_event(ts_slice_events *events) {
    ts_block_loader *loader = &events->writer.part->loader;
    ts_batch *batch = &loader->decoder.batch;
    if (events->row >= batch->count)
        return read_block(events);
    size_t row = events->row++;
    if (!loader->keep.items[row] || batch->kind[row] == TS_SAMPLE)
        return TSEEK_OK;
    ts_event event = ts_batch_event(batch, row);
    if (event.repeat > 1) {
        /* The row becomes the rest of its run, and is visited again. */
        batch->start[row] = event.end;
        batch->end[row] += event.end - event.start;
        batch->repeat[row]--;
        events->row = row;
    }
    uint32_t parent = ts_batch_parent(batch, row), tid;
    TS_TRY(ts_async_lane_for(&events->lanes, batch, row, &tid));
    return ts_slice_put_event(&events->writer, &event, tid,
                              parent != TS_NONE && batch->start[parent] == event.start);
}

static tseek_status write_flow_end(ts_slice_events *events) {
    ts_slice_flow_end end;
    tseek_status status = ts_slice_flows_next(&events->flows, &end);
    if (status != TSEEK_OK)
        return status;
    uint32_t tid;
    TS_TRY(ts_async_lane_given(&events->lanes, end.id, &tid));
    return ts_slice_put_flow_end(&events->writer, &end, tid);
}

static tseek_status step_in_stage(ts_slice_events *events) {
    switch (events->stage) {
    case TS_EARLIER_VALUES:
        return write_earlier_value(events);
    case TS_UNSAMPLED_EVENTS:
        return write_event(events);
    case TS_SAMPLED_FRAMES:
        return ts_slice_samples_step(&events->samples, &events->writer);
    case TS_HELD_EVENTS:
        return ts_slice_put_held_event(&events->writer);
    default:
        return write_flow_end(events);
    }
}

tseek_status ts_slice_events_step(ts_slice_events *events) {
    tseek_status status = step_in_stage(events);
    if (status != TSEEK_END || events->stage == TS_FLOW_ENDS)
        return status;
    events->stage++;
    return TSEEK_OK;
}

void ts_slice_events_close(ts_slice_events *events) {
    ts_lookback_close(&events->before);
    ts_sorter_close(events->earlier_values);
    ts_frontier_release(&events->blocks);
    ts_slice_samples_release(&events->samples);
    ts_async_lanes_close(&events->lanes);
    ts_slice_flows_close(&events->flows);
    ts_slice_writer_close(&events->writer);
    *events = (ts_slice_events){0};
}
