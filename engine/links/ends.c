/* Asks the reader for all ends, in three rounds that each run on all threads.
 *
 * 1. Spans and instants are sorted by place, so that their records are read in the order of the
 *    file, which inflates a compressed one only once. The reader says which ends each has.
 * 2. The reader goes through the parts of the file that have flow records.
 * 3. Those are sorted by track and time, and bound to their events (binding.c). */
#include "engine/base/text.h"
#include "engine/base/threads.h"
#include "engine/links/binding.h"
#include "engine/query/progress.h"
#include "engine/query/sweep.h"

#include <xxhash.h>

enum { RECORDS_AT_ONCE = 4096, CACHED_TRACKS = 64 };

typedef struct {
    uint64_t place; /* the sorter's key */
    uint64_t extra, id;
    int64_t start, length;
    uint32_t block, process, parent_name;
    uint8_t kind, traits;
    uint16_t is_ancestor;
} placed_event;

typedef struct {
    tseek_text key; /* in the index; `bytes` is NULL in an empty slot */
    uint32_t track;
} cached_track;

typedef struct gathering gathering;

/* One worker's. */
struct ts_link_sink {
    gathering *shared;
    ts_links_build *build;
    ts_block_loader loader;
    tseek_error *error;
    const placed_event *event; /* that the reader is being asked about */
    cached_track tracks[CACHED_TRACKS];

    /* The worker's current piece of work. */
    size_t count;
    union {
        placed_event events[RECORDS_AT_ONCE];
        ts_link_part part;
        ts_unbound_end ends[RECORDS_AT_ONCE];
    };
};

typedef struct {
    tseek_status (*take)(ts_link_sink *sink); /* under the lock; sets `count`, to 0 at the end */
    tseek_status (*work)(ts_link_sink *sink);
} round_steps;

struct gathering {
    ts_links_build *build;
    ts_plan quiet_plan; /* whose blocks do not count as progress */
    ts_sorter *events, *unbound;
    round_steps round;

    pthread_mutex_t lock; /* over reading those sorters, and what follows */
    bool failed;
    size_t parts_taken;
    const void *end_ahead; /* taken from `unbound`, and not yet handed to a worker */
};

/* ---- What formats/linker.h offers ---- */

static ts_hashed_key hash_key(ts_link_key key) {
    XXH128_hash_t hash = XXH3_128bits(key.scope.bytes, key.scope.size);
    return (ts_hashed_key){hash.high64, hash.low64 + key.id};
}

tseek_status ts_link_event(ts_link_sink *sink, ts_link_role role, ts_link_key key) {
    ts_links_build *build = sink->build;
    const placed_event *event = sink->event;
    unsigned worker = sink->loader.worker;
    uint64_t start = ts_key_of_signed(event->start);
    if (role >= TS_LINK_FLOW_START) {
        ts_flow_end end = {
            hash_key(key), start, role, TS_NO_FLOW_RECORD, {event->id, event->block}};
        return event->is_ancestor ? TSEEK_OK
                                  : ts_sorter_add(build->flow_ends, worker, &end, sink->error);
    }
    if (!build->has_launches || event->kind != TS_SPAN ||
        (event->is_ancestor && role == TS_LINK_LAUNCH))
        return TSEEK_OK;
    if (role == TS_LINK_WORK_COPY)
        return ts_links_add_row(build, TS_WORK_ROWS, worker, event->block,
                                &(ts_work_row){.id = event->id}, sink->error);
    ts_launch_end end = {.key = hash_key(key),
                         .is_work = role == TS_LINK_WORK,
                         .start = start,
                         .id = event->id,
                         .place = event->place,
                         .length = (uint64_t)event->length,
                         .block = event->block,
                         .process = event->process,
                         .parent_name = event->parent_name,
                         .is_ancestor = event->is_ancestor};
    return ts_sorter_add(build->launch_ends, worker, &end, sink->error);
}

static tseek_status find_track(ts_link_sink *sink, tseek_text key, uint32_t *track) {
    ts_index *index = &sink->build->recording->index;
    cached_track *cached = &sink->tracks[XXH3_64bits(key.bytes, key.size) % CACHED_TRACKS];
    *track = cached->track;
    if (cached->key.bytes && ts_text_equal(cached->key, key))
        return TSEEK_OK;
    TS_TRY(ts_index_find_track(index, key, track, sink->error));
    if (*track == TS_NONE)
        return TSEEK_OK;
    ts_track found;
    TS_TRY(ts_index_track(index, *track, &found, sink->error));
    *cached = (cached_track){found.key, *track};
    return TSEEK_OK;
}

tseek_status ts_link_record(ts_link_sink *sink, const ts_flow_record *record) {
    ts_unbound_end end = {.binding = record->binding,
                          .time = ts_key_of_signed(record->time),
                          .key = hash_key(record->key),
                          .place = record->place,
                          .length = record->length,
                          .role = record->role};
    TS_TRY(find_track(sink, record->track, &end.track));
    if (record->binding == TS_BINDS_TO_NAMED)
        TS_TRY(ts_index_find_name(&sink->build->recording->index, record->name, &end.name,
                                  sink->error));
    return ts_sorter_add(sink->shared->unbound, sink->loader.worker, &end, sink->error);
}

/* ---- Round 1: events ---- */

/* The filter must know of work that encloses a block's events, so ancestors are asked about too. */
static tseek_status sort_block(void *context, ts_block_loader *loader, const ts_node *node) {
    gathering *shared = context;
    tseek_error *error = loader->filter.error;
    TS_TRY(ts_loader_decode(loader, node->position, TS_HAS_TREE | TS_HAS_ID | TS_COLUMNS_FOR_ARGS));
    const ts_batch *batch = &loader->decoder.batch;
    size_t rows = batch->count + (shared->build->has_launches ? batch->ancestors : 0);
    uint32_t known_track = TS_NONE;
    ts_track track = {0};
    for (size_t row = 0; row < rows; row++) {
        ts_event event = ts_batch_event(batch, row);
        if (event.kind != TS_SPAN && event.kind != TS_INSTANT)
            continue;
        if (event.track != known_track)
            TS_TRY(ts_index_track(ts_loader_index(loader), event.track, &track, error));
        known_track = event.track;
        uint32_t parent = ts_batch_parent(batch, row);
        placed_event placed = {.place = event.place,
                               .extra = event.extra,
                               .id = batch->id[row],
                               .start = event.start,
                               .length = event.end - event.start,
                               .block = node->position,
                               .process = track.process,
                               .parent_name = parent == TS_NONE ? TS_NONE : batch->name[parent],
                               .kind = event.kind,
                               .traits = event.traits,
                               .is_ancestor = row >= batch->count};
        TS_TRY(ts_sorter_add(shared->events, loader->worker, &placed, error));
    }
    return TSEEK_OK;
}

static tseek_status take_events(ts_link_sink *sink) {
    const void *next;
    tseek_status status = TSEEK_OK;
    while (sink->count < RECORDS_AT_ONCE &&
           !(status = ts_sorter_next(sink->shared->events, &next, NULL, sink->error)))
        sink->events[sink->count++] = *(const placed_event *)next;
    return status;
}

static tseek_status ask_about_events(ts_link_sink *sink) {
    for (size_t i = 0; i < sink->count; i++) {
        const placed_event *placed = sink->event = &sink->events[i];
        ts_event event = {.start = placed->start,
                          .end = placed->start + placed->length,
                          .place = placed->place,
                          .extra = placed->extra,
                          .kind = placed->kind,
                          .traits = placed->traits};
        TS_TRY(sink->build->linker->links_of_event(&sink->loader.decoder.reading, &event, sink));
    }
    return TSEEK_OK;
}

/* ---- Round 2: flow records ---- */

static tseek_status take_part(ts_link_sink *sink) {
    const ts_link_sources *sources = &sink->build->sources;
    sink->count = sink->shared->parts_taken < sources->parts.count;
    if (sink->count)
        sink->part = sources->parts.items[sink->shared->parts_taken++];
    return TSEEK_OK;
}

static tseek_status read_part(ts_link_sink *sink) {
    return sink->build->linker->loose_links(&sink->loader.decoder.reading, sink->part, sink);
}

/* ---- Round 3: binding ---- */

static tseek_status take_unbound_ends(ts_link_sink *sink) {
    gathering *shared = sink->shared;
    while (sink->count < RECORDS_AT_ONCE) {
        if (!shared->end_ahead)
            TS_TRY(ts_sorter_next(shared->unbound, &shared->end_ahead, NULL, sink->error));
        const ts_unbound_end *end = shared->end_ahead;
        if (!end || (sink->count &&
                     (end->track != sink->ends->track || end->binding != sink->ends->binding)))
            break;
        sink->ends[sink->count++] = *end;
        shared->end_ahead = NULL;
    }
    return TSEEK_OK;
}

static tseek_status bind_ends(ts_link_sink *sink) {
    return ts_bind_flow_ends(sink->build, &sink->loader, sink->ends, sink->count);
}

/* ---- Running a round ---- */

static tseek_status take_turns(ts_link_sink *sink) {
    gathering *shared = sink->shared;
    for (;;) {
        sink->count = 0;
        pthread_mutex_lock(&shared->lock);
        tseek_status status = shared->failed ? TSEEK_END : shared->round.take(sink);
        shared->failed |= status < 0;
        pthread_mutex_unlock(&shared->lock);
        if (status < 0 || !sink->count)
            return status;
        TS_TRY(ts_plan_check_cancelled(&sink->build->plan, sink->error));
        TS_TRY(shared->round.work(sink));
        ts_progress_advance(sink->build->plan.task, 1);
    }
}

static tseek_status run_worker(void *context, unsigned worker, tseek_error *error) {
    gathering *shared = context;
    ts_link_sink *sink = calloc(1, sizeof *sink);
    if (!sink)
        return ts_fail_memory(error);
    sink->shared = shared;
    sink->build = shared->build;
    sink->error = error;
    ts_loader_init(&sink->loader, &shared->quiet_plan, worker);
    ts_loader_bind(&sink->loader, shared->quiet_plan.selections, error);
    tseek_status status = take_turns(sink);
    ts_loader_release(&sink->loader);
    free(sink);
    pthread_mutex_lock(&shared->lock);
    shared->failed |= status < 0;
    pthread_mutex_unlock(&shared->lock);
    return status < 0 ? status : TSEEK_OK;
}

static tseek_status run_round(gathering *shared, round_steps round, tseek_error *error) {
    shared->round = round;
    return ts_parallel(shared->build->workers, run_worker, shared, error);
}

static tseek_status run_rounds(gathering *shared, tseek_error *error) {
    ts_links_build *build = shared->build;
    if (build->sources.in_events) {
        TS_TRY(ts_links_open_sorter(build, sizeof(placed_event), 1, &shared->events, error));
        TS_TRY(ts_sweep(&build->plan, (ts_sweeper){shared, NULL, sort_block}, error));
        TS_TRY(run_round(shared, (round_steps){take_events, ask_about_events}, error));
    }
    if (!build->sources.parts.count)
        return TSEEK_OK;
    TS_TRY(ts_links_open_sorter(build, sizeof(ts_unbound_end), TS_UNBOUND_END_KEY_WORDS,
                                &shared->unbound, error));
    TS_TRY(run_round(shared, (round_steps){take_part, read_part}, error));
    return run_round(shared, (round_steps){take_unbound_ends, bind_ends}, error);
}

tseek_status ts_links_gather_ends(ts_links_build *build, tseek_error *error) {
    /* Progress counts blocks and turns. The last round and the joins are guessed to take as many
     * turns as the first round. */
    const ts_index *index = &build->recording->index;
    uint64_t event_turns = index->facts.extent.events / RECORDS_AT_ONCE + 1;
    ts_progress_set_total(build->plan.task,
                          index->blocks + 2 * event_turns + build->sources.parts.count);

    gathering shared = {.build = build, .quiet_plan = build->plan};
    shared.quiet_plan.task = NULL;
    pthread_mutex_init(&shared.lock, NULL);
    tseek_status status = run_rounds(&shared, error);
    pthread_mutex_destroy(&shared.lock);
    ts_sorter_close(shared.events);
    ts_sorter_close(shared.unbound);
    return status;
}
