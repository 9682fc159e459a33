/* An async span lies only below spans of its own id, but on a thread any span that covers it would
 * be its parent, and Perfetto drops one that overlaps another in part. So each outermost event
 * takes a lane that is free for all of its time, and whatever lies below it goes there too. A heap
 * gives the lane that has been free longest. Events come by start, so a track gets no more lanes
 * than it has outermost events at once. */
#include "engine/slice/async_lanes.h"

#include <stdio.h>

tseek_status ts_async_lanes_open(ts_async_lanes *lanes, ts_slice_writer *writer) {
    const ts_slice_part *part = writer->part;
    ts_index *index = ts_loader_index(&part->loader);
    size_t budget = ts_share_of(part->plan.trace->settings.memory, TS_SHARE_SLICE_LANES);
    *lanes = (ts_async_lanes){.writer = writer,
                              .tids = ts_map_make(sizeof(uint32_t), part->job.spill_folder, budget,
                                                  ts_slice_error(writer))};
    for (uint32_t id = 0; id < index->tracks; id++) {
        ts_track track;
        TS_TRY(ts_index_track(index, id, &track, ts_slice_error(writer)));
        if (!(track.roles & 1 << TS_ASYNC))
            continue;
        if (!TS_TABLE_RESERVE(&lanes->tracks, 1))
            return ts_fail_memory(ts_slice_error(writer));
        (void)TS_TABLE_ADD(&lanes->tracks, (uint64_t)id);
    }
    return TSEEK_OK;
}

void ts_async_lanes_close(ts_async_lanes *lanes) {
    for (size_t i = 0; i < lanes->tracks.count; i++)
        free(lanes->tracks.items[i].heap.items);
    TS_TABLE_RELEASE(&lanes->tracks);
    ts_map_release(&lanes->tids);
}

static tseek_status add_lane(ts_slice_writer *writer, ts_async_track *track, uint64_t free_from,
                             uint32_t *tid) {
    char number[24];
    snprintf(number, sizeof number, "%zu", track->heap.count + 1);
    ts_viewer_thread thread;
    TS_TRY(track->heap.count ? ts_slice_add_thread(writer, (uint32_t)track->key, number, &thread)
                             : ts_slice_thread(writer, (uint32_t)track->key, &thread));
    *tid = thread.tid;
    if (!TS_PUSH(&track->heap, (ts_sort_entry){.major = free_from, .item = thread.tid}))
        return ts_fail_memory(ts_slice_error(writer));
    ts_heap_rise(track->heap.items, track->heap.count, TS_TIES_BY_ITEM);
    return TSEEK_OK;
}

static tseek_status take_lane(ts_slice_writer *writer, ts_async_track *track, int64_t start,
                              int64_t end, uint32_t *tid) {
    /* An event of no length would lie below a span that starts with it. */
    uint64_t free_from = ts_key_of_signed(end) + (end == start && end < INT64_MAX);
    ts_sort_entry *first = track->heap.items;
    if (!track->heap.count || first->major > ts_key_of_signed(start))
        return add_lane(writer, track, free_from, tid);
    *tid = (uint32_t)first->item;
    first->major = free_from;
    ts_heap_sink(first, track->heap.count, TS_TIES_BY_ITEM);
    return TSEEK_OK;
}

static uint32_t *tid_of(ts_async_lanes *lanes, uint64_t id) {
    return ts_map_value_of(&lanes->tids, (ts_map_key){.low = id});
}

tseek_status ts_async_lane_for(ts_async_lanes *lanes, const ts_batch *batch, size_t row,
                               uint32_t *tid) {
    uint64_t track = ts_batch_track(batch, row);
    uint32_t position = TS_TABLE_FIND(&lanes->tracks, track);
    *tid = 0;
    if (position == TS_NONE)
        return TSEEK_OK;
    size_t outermost = row;
    while (ts_batch_parent(batch, outermost) != TS_NONE)
        outermost = batch->parent[outermost];
    uint32_t *shared = tid_of(lanes, batch->id[outermost]);
    if (!*shared)
        TS_TRY(take_lane(lanes->writer, &lanes->tracks.items[position], batch->start[outermost],
                         batch->end[outermost], shared));
    *tid = *shared;
    *tid_of(lanes, batch->id[row]) = *tid;
    return lanes->tids.status;
}

tseek_status ts_async_lane_given(ts_async_lanes *lanes, uint64_t id, uint32_t *tid) {
    uint32_t entry = ts_map_find(&lanes->tids, (ts_map_key){.low = id});
    *tid = entry == TS_NONE ? 0 : *(const uint32_t *)ts_map_value(&lanes->tids, entry);
    return lanes->tids.status;
}
