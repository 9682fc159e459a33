/* Once all descriptors are known: pairs the edges of track events and samples, and puts what comes
 * of them on tracks. */
#include "formats/perfetto/scan.h"

#include "formats/perfetto/args.h"
#include "formats/perfetto/lookup.h"

static tseek_status release_async(perfetto_worker *worker, perfetto_held_edge *held) {
    perfetto_scan *shared = worker->shared;
    ts_event *event = &held->edge.event;
    uint32_t process = ts_perfetto_owning_process(&shared->refs, event->track);
    event->track = ts_perfetto_ref_within(&shared->refs, PERFETTO_REF_ASYNC, process);
    struct {
        perfetto_async_key key;
        uint64_t process;
    } scoped = {held->key, held->key.is_local ? process : 0};
    tseek_text key = {(const char *)&scoped, sizeof scoped};
    return ts_pairing_add(perfetto_pairing_of(shared, held->key.cat), worker->number, event,
                          held->edge.role, (ts_edge_group){.key = &key}, worker->reading->error);
}

static tseek_status release(perfetto_worker *worker, perfetto_held_edge *held) {
    ts_event *event = &held->edge.event;
    if (held->is_async)
        return release_async(worker, held);
    if (event->kind == TS_COUNTER)
        return ts_perfetto_place_value(worker, *event);
    uint32_t stands_for = perfetto_ref_at(&worker->shared->refs, event->track)->stands_for;
    if (stands_for)
        event->track = stands_for;
    return perfetto_queue_edge(worker, &held->edge);
}

tseek_status ts_perfetto_release_held(perfetto_worker *worker) {
    ts_store *store = &worker->shared->held;
    perfetto_held_edge batch[256];
    for (uint64_t offset = 0; offset < store->size; offset += sizeof batch) {
        size_t size = TS_MIN(sizeof batch, store->size - offset);
        TS_TRY(ts_store_read(store, offset, batch, size, worker->reading->error));
        for (size_t i = 0; i < size / sizeof *batch; i++)
            TS_TRY(release(worker, &batch[i]));
        TS_TRY(ts_perfetto_state_status(worker));
    }
    ts_store_release(store);
    return ts_perfetto_flush(worker);
}

/* Events come reference by reference, so where the last one leads is kept. */
typedef struct {
    perfetto_worker *worker;
    uint32_t ref;
    perfetto_track track;
    uint32_t track_id; /* TS_NONE until an event needs it */
    uint32_t lane_set; /* if its lane depends on other tracks; otherwise TS_NONE */
    bool is_uuid;
} span_placer;

static perfetto_track async_track_of(perfetto_refs *refs, uint32_t process) {
    return (perfetto_track){ts_perfetto_owner_of(refs, process), .kind = PERFETTO_ASYNC};
}

static void follow_locked(span_placer *placer, uint32_t ref) {
    perfetto_scan *shared = placer->worker->shared;
    perfetto_refs *refs = &shared->refs;
    perfetto_ref_parts parts = ts_perfetto_ref_parts(refs, ref);
    *placer = (span_placer){placer->worker, ref, .track_id = TS_NONE, .lane_set = TS_NONE,
                            .is_uuid = parts.kind == PERFETTO_REF_UUID};
    if (parts.kind == PERFETTO_REF_SAMPLES)
        placer->track =
            (perfetto_track){ts_perfetto_owner_of(refs, parts.within), .kind = PERFETTO_SAMPLES};
    else if (parts.kind == PERFETTO_REF_ASYNC)
        placer->track = async_track_of(refs, parts.within);
    else if (!placer->is_uuid)
        placer->track =
            (perfetto_track){ts_perfetto_owner_of(refs, ref), .kind = PERFETTO_OWN_EVENTS};
    else if (perfetto_ref_at(refs, ref)->name == PERFETTO_EMPTY_TEXT)
        placer->track = async_track_of(refs, ts_perfetto_owning_process(refs, ref));
    else
        placer->lane_set = ts_perfetto_first_lane(shared, ref, &placer->track);
}

static tseek_status follow(span_placer *placer, uint32_t ref) {
    perfetto_worker *worker = placer->worker;
    pthread_mutex_lock(&worker->shared->lock);
    follow_locked(placer, ref);
    tseek_status status = ts_perfetto_state_status(worker);
    pthread_mutex_unlock(&worker->shared->lock);
    return status;
}

static tseek_status place_event(void *context, const ts_event *paired) {
    span_placer *placer = context;
    perfetto_worker *worker = placer->worker;
    if (TS_UNLIKELY(paired->track != placer->ref))
        TS_TRY(follow(placer, paired->track));
    if (placer->lane_set != TS_NONE)
        return ts_perfetto_await_lane(worker, paired, placer->lane_set);
    bool is_async = placer->track.kind == PERFETTO_ASYNC;
    if (placer->track_id == TS_NONE || (is_async && placer->track.cat != paired->cat)) {
        if (is_async)
            placer->track.cat = paired->cat;
        TS_TRY(ts_perfetto_track(worker, &placer->track, &placer->track_id));
    }
    ts_event *event;
    TS_TRY(perfetto_new_event(worker, &event));
    *event = *paired;
    event->track = placer->track_id;
    if (is_async && placer->is_uuid) {
        event->family = placer->ref;
        event->traits |= PERFETTO_HAS_UUID_AS_ID;
        if (event->traits & TS_UNFINISHED)
            event->end = worker->shared->trace_end;
    }
    return TSEEK_OK;
}

tseek_status ts_perfetto_pair_edges(perfetto_worker *worker, ts_pairing *pairing, size_t budget) {
    span_placer placer = {.worker = worker, .ref = TS_NONE};
    ts_pairing_rules rules = {
        .emit = place_event, .context = &placer, .trace_end = worker->shared->trace_end};
    return ts_pairing_finish(pairing, worker->reading, &rules, budget);
}
