/* Turns the sorted loose events into packed blocks, on all workers.
 *
 * The tracks are shared out among the parts of the sorter. A worker cuts a few blocks from the
 * largest part that is free, lets go of that part, and then encodes the blocks. So even a single
 * track keeps two or three workers busy.
 *
 * An overview paints neighbouring blocks together, so their order must not depend on the threads.
 * The packed blocks are therefore sorted once more, by when their tracks begin, which also keeps
 * the time tree tight. */
#include "engine/build/scan.h"

#include "engine/base/threads.h"
#include "engine/build/block_cutter.h"

/* Nesting has one share of memory. So only one part at a time goes on past this many open spans. */
enum { FEW_OPEN_SPANS = 4096 };

/* The sorter's key for a packed block. Its text is the block's record. */
typedef struct {
    uint64_t track_start, track_key_hash, ordinal;
} block_order;

typedef struct {
    ts_block_cutter cutter;
    unsigned number; /* in the sorter */
    uint64_t bytes;
    bool is_open, is_taken, is_done;
    char apart[64]; /* keeps workers off each other's cache lines */
} part;

typedef struct {
    ts_scan *scan;
    unsigned workers, part_count;
    ts_sorter *blocks;

    pthread_mutex_t lock; /* over the rest */
    pthread_cond_t changed;
    bool has_failed;
    const part *refused; /* the first whose nesting passed a limit, or NULL */
    tseek_error refusal;
    const part *deep_part;            /* the one that may have many open spans, or NULL */
    part parts[TS_MOST_SORTER_PARTS]; /* largest first */
} packer;

typedef struct {
    unsigned number;
    ts_cut_blocks cut;
    ts_buffer scratch, packed, record;
} packing_worker;

tseek_status ts_scan_events(ts_scan *scan, ts_reading *reading, const ts_event *events,
                            size_t count) {
    enum { AT_ONCE = 64 };
    unsigned parts = ts_loose_parts(scan->workers);
    for (size_t first = 0; first < count; first += AT_ONCE) {
        size_t some = TS_MIN(AT_ONCE, count - first);
        void *records;
        TS_TRY(ts_sorter_add_blanks(scan->loose, reading->host->worker, some, &records,
                                    reading->error));
        for (size_t i = 0; i < some; i++)
            ts_loosen(&events[first + i], parts, (ts_loose_event *)records + i);
    }
    scan->loose_count += count;
    return TSEEK_OK;
}

static tseek_status encode_block(packer *state, packing_worker *worker,
                                 const ts_packed_draft *draft, int64_t track_start,
                                 tseek_error *error) {
    ts_scan *scan = state->scan;
    TS_TRY(ts_packed_encode(draft, &worker->scratch, &worker->packed, error));
    ts_uint128 share = (ts_uint128)scan->scanned_bytes * draft->count / scan->loose_count;
    ts_block block = {.file = TS_NONE,
                      .track = draft->rows->event.track,
                      .rows = (uint32_t)draft->count,
                      .offset = draft->rows->ordinal,
                      .size = (uint64_t)share,
                      .state = worker->packed.data,
                      .state_size = worker->packed.size};
    block_order order = {ts_key_of_signed(track_start),
                         ts_hash(scan->drafts.tracks.items[block.track].key, 0), block.offset};
    worker->record.size = 0;
    ts_block_encode(&block, &worker->record);
    TS_TRY(ts_buffer_status(&worker->record, error));
    return ts_sorter_add_text(state->blocks, worker->number, &order,
                              ts_buffer_text(&worker->record), error);
}

static tseek_status encode_blocks(packer *state, packing_worker *worker, tseek_error *error) {
    const ts_cut_blocks *cut = &worker->cut;
    for (size_t i = 0, row = 0, ancestor = 0; i < cut->blocks.count; i++) {
        ts_cut_block block = cut->blocks.items[i];
        ts_packed_draft draft = {.rows = &cut->rows.items[row],
                                 .ancestors =
                                     block.ancestors ? &cut->ancestors.items[ancestor] : NULL,
                                 .count = block.rows,
                                 .ancestor_count = block.ancestors};
        TS_TRY(encode_block(state, worker, &draft, block.track_start, error));
        row += block.rows;
        ancestor += block.ancestors;
    }
    /* Nothing else asks meanwhile whether the build is cancelled. */
    return ts_scan_progress(state->scan, &(ts_reading){.error = error}, 0);
}

/* Parts are opened in order, and only while the open ones are taken or wait for the deep one. So no
 * more are open than there are workers. */
static part *find_free_part(packer *state, bool *is_any_left) {
    unsigned open = 0;
    *is_any_left = false;
    for (part *each = state->parts; each < state->parts + state->part_count; each++) {
        if (each->is_done)
            continue;
        *is_any_left = true;
        if (open++ == state->workers)
            break;
        if (each->is_taken)
            continue;
        bool is_deep = each->cutter.nesting.spans.capacity > FEW_OPEN_SPANS;
        if (is_deep && !state->deep_part)
            state->deep_part = each;
        if (!is_deep || state->deep_part == each)
            return each;
    }
    return NULL;
}

/* NULL once there is nothing left to do. */
static part *take_part(packer *state) {
    part *found = NULL;
    bool is_any_left;
    pthread_mutex_lock(&state->lock);
    while (!state->has_failed && !(found = find_free_part(state, &is_any_left)) && is_any_left)
        pthread_cond_wait(&state->changed, &state->lock);
    if (found)
        found->is_taken = true;
    pthread_mutex_unlock(&state->lock);
    return found;
}

/* `taken` is NULL if the worker only has a failure to tell of. */
static void let_go(packer *state, part *taken, bool is_done, tseek_status status) {
    pthread_mutex_lock(&state->lock);
    state->has_failed |= status < 0;
    if (taken) {
        taken->is_taken = false;
        taken->is_done = is_done;
        if (is_done && state->deep_part == taken)
            state->deep_part = NULL;
    }
    pthread_cond_broadcast(&state->changed);
    pthread_mutex_unlock(&state->lock);
}

static void keep_refusal(packer *state, const part *refused, const tseek_error *refusal) {
    pthread_mutex_lock(&state->lock);
    if (!state->refused) {
        state->refused = refused;
        state->refusal = *refusal;
    }
    pthread_mutex_unlock(&state->lock);
}

/* Runs after the workers end, since only the scan's own thread can turn a place into an offset. */
static tseek_status locate_refusal(const packer *state, tseek_error *error) {
    ts_reading *reading = ts_scan_reading(state->scan, 0);
    TS_ASSERT(reading->error == error);
    uint64_t offset;
    TS_TRY(ts_offset_of_place(reading, state->refused->cutter.nesting.refused_place, &offset));
    return ts_fail_at(reading, TSEEK_E_LIMIT, 0, offset, "%s", state->refusal.message);
}

static tseek_status cut_from(packer *state, part *taken, ts_cut_blocks *cut, tseek_error *error) {
    ts_scan *scan = state->scan;
    ts_block_cutter *cutter = &taken->cutter;
    if (!taken->is_open) {
        taken->is_open = true;
        cutter->tracks = scan->drafts.tracks.items;
        cutter->nesting.budget = ts_share_of(scan->job.memory, TS_SHARE_BUILD_NESTING);
        TS_TRY(ts_sorter_read_part(scan->loose, taken->number,
                                   TS_MIN(state->workers, state->part_count), &cutter->events,
                                   error));
    }
    tseek_status status = ts_cut_some_blocks(cutter, cut, error);
    if (status == TSEEK_E_LIMIT)
        keep_refusal(state, taken, error);
    TS_TRY(status);
    if (!cut->blocks.count)
        ts_block_cutter_release(cutter);
    return TSEEK_OK;
}

static tseek_status pack(void *shared, unsigned number, tseek_error *error) {
    packer *state = shared;
    packing_worker worker = {.number = number};
    tseek_status status = TSEEK_OK;
    for (part *taken; status >= 0 && (taken = take_part(state));) {
        status = cut_from(state, taken, &worker.cut, error);
        let_go(state, taken, !worker.cut.blocks.count, status);
        if (status >= 0 && (status = encode_blocks(state, &worker, error)) < 0)
            let_go(state, NULL, false, status);
    }
    ts_cut_blocks_release(&worker.cut);
    ts_buffer_release(&worker.scratch);
    ts_buffer_release(&worker.packed);
    ts_buffer_release(&worker.record);
    return status;
}

static int compare_sizes(const void *a, const void *b) {
    const part *x = a, *y = b;
    return (x->bytes < y->bytes) - (x->bytes > y->bytes);
}

static tseek_status pack_all_parts(packer *state, tseek_error *error) {
    ts_sorter *loose = state->scan->loose;
    TS_TRY(ts_sorter_finish(loose, error));
    for (unsigned number = 0; number < ts_loose_parts(state->workers); number++) {
        part added = {.number = number, .bytes = ts_sorter_part_bytes(loose, number)};
        if (added.bytes)
            state->parts[state->part_count++] = added;
    }
    qsort(state->parts, state->part_count, sizeof *state->parts, compare_sizes);
    pthread_mutex_init(&state->lock, NULL);
    pthread_cond_init(&state->changed, NULL);
    tseek_status status = ts_parallel(state->workers, pack, state, error);
    if (state->refused)
        status = locate_refusal(state, error);
    pthread_cond_destroy(&state->changed);
    pthread_mutex_destroy(&state->lock);
    for (unsigned i = 0; i < state->part_count; i++)
        ts_block_cutter_release(&state->parts[i].cutter);
    return status;
}

static tseek_status summarise_in_order(packer *state, tseek_error *error) {
    const void *order;
    tseek_text record;
    tseek_status status;
    while ((status = ts_sorter_next(state->blocks, &order, &record, error)) == TSEEK_OK) {
        ts_cursor cursor = ts_cursor_over(record);
        ts_block block;
        if (!ts_block_take(&cursor, &block))
            return ts_fail_index(error);
        TS_TRY(ts_summariser_add(&state->scan->summariser, &block, error));
    }
    return status;
}

tseek_status ts_pack_loose_events(ts_scan *scan, tseek_error *error) {
    if (!scan->loose_count)
        return TSEEK_OK;
    ts_sorter_shape shape = {.record_size = sizeof(block_order),
                             .key_words = sizeof(block_order) / sizeof(uint64_t),
                             .has_text = true,
                             .writers = scan->workers,
                             .budget = ts_share_of(scan->job.memory, TS_SHARE_BUILD_PACKED_BLOCKS),
                             .folder = scan->job.recording->spill_folder};
    packer state = {.scan = scan, .workers = scan->workers};
    TS_TRY(ts_sorter_open(shape, &state.blocks, error));
    tseek_status status = pack_all_parts(&state, error);
    ts_sorter_close(scan->loose);
    scan->loose = NULL;
    if (status >= 0)
        status = summarise_in_order(&state, error);
    ts_sorter_close(state.blocks);
    return status < 0 ? status : TSEEK_OK;
}
