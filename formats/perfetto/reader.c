/* Perfetto's protobuf traces. docs/perfetto.md says how they are read, and scan.h in what stages.
 * The format is defined by github.com/google/perfetto, protos/perfetto/trace/trace_packet.proto. */
#include "formats/perfetto/scan.h"

#include "engine/base/text/bytes.h"
#include "formats/perfetto/args.h"
#include "formats/perfetto/lookup.h"
#include "formats/shared/workers.h"

/* The reader's memory, in 64ths. Track events and ftrace each have a trace mostly to themselves,
 * but the shares of one stage fit the whole even if they do not. */
enum {
    WHOLE = 64,
    /* Throughout. */
    SHARE_EDGES = 16,
    SHARE_ATRACE = 8,
    SHARE_SCHEDULING = 8,
    SHARE_REFS = 12,
    SHARE_TIDS = 2,
    SHARE_SMALL = 1, /* each of a few */
    /* In the first stage. */
    SHARE_ENTRIES = 8,
    SHARE_NOTES = 4,
    SHARE_CLOCKS = 2,
    /* In the second. */
    SHARE_LANES = 6,
    SHARE_TASK = 2, /* each of at most four */
};

static size_t share(const perfetto_scan *shared, size_t parts) {
    return shared->memory / WHOLE * parts;
}

static tseek_status hire_workers(perfetto_scan *shared, tseek_error *error) {
    unsigned count = TS_MIN(ts_scan_workers(shared->scan), PERFETTO_MOST_WORKERS);
    shared->workers = calloc(count, sizeof *shared->workers);
    shared->value_counts = calloc(TS_MAX_TRACKS, sizeof *shared->value_counts);
    shared->is_declared = calloc(TS_MAX_TRACKS, sizeof *shared->is_declared);
    if (!shared->workers || !shared->value_counts || !shared->is_declared)
        return ts_fail_memory(error);
    shared->worker_count = count;
    for (unsigned i = 0; i < count; i++) {
        perfetto_worker *worker = &shared->workers[i];
        worker->shared = shared;
        worker->number = i;
        worker->reading = ts_scan_reading(shared->scan, i);
        worker->trace_end = INT64_MIN;
    }
    return TSEEK_OK;
}

static void make_tables(perfetto_scan *shared) {
    const char *folder = shared->folder;
    size_t small = share(shared, SHARE_SMALL);
    tseek_error *error = &shared->state_error;
    shared->sequences = ts_map_make(sizeof(perfetto_sequence), folder, small, error);
    shared->own_clocks = ts_map_make(sizeof(perfetto_own_clock), folder, small, error);
    shared->sums = ts_map_make(sizeof(perfetto_sum), folder, small, error);
    shared->entries =
        ts_map_make(sizeof(perfetto_entry), folder, share(shared, SHARE_ENTRIES), error);
    ts_perfetto_refs_init(&shared->refs, folder, share(shared, SHARE_REFS), error);
    shared->clocks = ts_perfetto_clocks_make(folder, share(shared, SHARE_CLOCKS));
    shared->tids = ts_map_make(sizeof(perfetto_tid_facts), folder, share(shared, SHARE_TIDS),
                               &shared->tid_error);
    shared->held = ts_store_make(folder, small / 2);
    shared->declared = ts_store_make(folder, small / 2);
}

static tseek_status open_sorters(perfetto_scan *shared, tseek_error *error) {
    unsigned workers = shared->worker_count;
    shared->pairing_count = TS_MIN(workers, PERFETTO_MOST_PAIRINGS);
    for (unsigned i = 0; i < shared->pairing_count; i++)
        TS_TRY(ts_pairing_open(shared->scan, workers,
                               share(shared, SHARE_EDGES) / shared->pairing_count,
                               &shared->pairings[i], error));
    TS_TRY(ts_pairing_open(shared->scan, workers, share(shared, SHARE_ATRACE), &shared->atrace,
                           error));
    TS_TRY(ts_sorter_open((ts_sorter_shape){.record_size = sizeof(perfetto_sched_record),
                                            .key_words = 2,
                                            .writers = workers,
                                            .budget = share(shared, SHARE_SCHEDULING),
                                            .folder = shared->folder},
                          &shared->scheduling, error));
    return ts_perfetto_notes_open(shared->folder, share(shared, SHARE_NOTES), &shared->notes,
                                  error);
}

static tseek_status start_scan(perfetto_scan *shared, ts_reading *reading) {
    ts_source_expect_bulk(ts_file(reading, 0));
    uint32_t derived;
    TS_TRY(ts_scan_derive(shared->scan, &derived));
    TS_ASSERT(derived == PERFETTO_INFLATED_FILE);
    TS_TRY(ts_name(reading, ts_text_of(""), &shared->empty_name));
    TS_TRY(ts_name(reading, ts_text_of("atrace"), &shared->atrace_name));
    TS_TRY(hire_workers(shared, reading->error));
    make_tables(shared);
    TS_TRY(ts_perfetto_state_status(shared->workers));
    return open_sorters(shared, reading->error);
}

static void release_sequence_state(perfetto_scan *shared) {
    ts_map_release(&shared->sequences);
    ts_map_release(&shared->own_clocks);
    ts_map_release(&shared->sums);
    ts_map_release(&shared->entries);
    ts_perfetto_clocks_release(&shared->clocks);
    ts_sorter_close(shared->notes);
    shared->notes = NULL;
}

static tseek_status end_first_stage(perfetto_scan *shared, ts_reading *reading) {
    int64_t origin;
    tseek_status status = ts_perfetto_clocks_origin(&shared->clocks, &origin, reading->error);
    TS_TRY(status);
    if (status == TSEEK_OK)
        ts_scan_origin(shared->scan, origin);
    shared->trace_end = INT64_MIN;
    for (unsigned i = 0; i < shared->worker_count; i++)
        shared->trace_end = TS_MAX(shared->trace_end, shared->workers[i].trace_end);
    TS_TRY(ts_perfetto_save_notes(shared->scan, reading, shared->notes, shared->has_flows,
                                  share(shared, SHARE_SMALL)));
    release_sequence_state(shared);
    TS_TRY(ts_perfetto_release_held(shared->workers));
    return ts_perfetto_lanes_open(shared->workers, share(shared, SHARE_LANES));
}

/* The tasks of the second stage, which workers draw. The pairings of track events come last. */
enum { TASK_SCHEDULING, TASK_ATRACE, TASK_EDGES };

typedef struct {
    perfetto_scan *shared;
    atomic_uint next;
} task_list;

static tseek_status run_task(perfetto_worker *worker, unsigned task) {
    size_t budget = share(worker->shared, SHARE_TASK);
    if (task == TASK_SCHEDULING)
        TS_TRY(ts_perfetto_play_scheduling(worker, budget));
    else if (task == TASK_ATRACE)
        TS_TRY(ts_perfetto_pair_atrace(worker, budget));
    else
        TS_TRY(ts_perfetto_pair_edges(worker, worker->shared->pairings[task - TASK_EDGES], budget));
    return ts_perfetto_flush(worker);
}

static tseek_status run_tasks(void *context, unsigned number) {
    task_list *tasks = context;
    perfetto_worker *worker = &tasks->shared->workers[number];
    tseek_status status = TSEEK_OK;
    for (unsigned task;
         status >= 0 && (task = tasks->next++) < TASK_EDGES + tasks->shared->pairing_count;)
        status = run_task(worker, task);
    return status;
}

static tseek_status run_scan(perfetto_scan *shared, ts_reading *reading) {
    TS_TRY(start_scan(shared, reading));
    TS_TRY(ts_perfetto_scan_pieces(shared));
    if (!shared->packets)
        return ts_fail_at(reading, TSEEK_E_FORMAT, 0, 0,
                          "not a Perfetto trace: it has no whole, well-formed packet");
    if (shared->must_try_again)
        return ts_scan_try_again(shared->scan);
    TS_TRY(end_first_stage(shared, reading));
    TS_TRY(ts_scan_in_parallel(shared->scan, shared->worker_count, run_tasks,
                               &(task_list){.shared = shared}));
    TS_TRY(ts_perfetto_assign_lanes(shared->workers));
    TS_TRY(ts_perfetto_label_tracks(shared->workers));
    return ts_perfetto_report_left_out(shared);
}

static void release_scan(perfetto_scan *shared) {
    for (unsigned i = 0; i < shared->worker_count; i++) {
        perfetto_worker *worker = &shared->workers[i];
        free(worker->comms.items);
        ts_buffer_release(&worker->text);
        ts_buffer_release(&worker->copy);
        TS_TABLE_RELEASE(&worker->left_out);
    }
    free(shared->workers);
    free(shared->value_counts);
    free(shared->is_declared);
    release_sequence_state(shared);
    ts_perfetto_refs_release(&shared->refs);
    ts_map_release(&shared->tids);
    ts_map_release(&shared->lane_sets);
    ts_store_release(&shared->held);
    ts_store_release(&shared->declared);
    for (size_t i = 0; i < PERFETTO_MOST_PAIRINGS; i++)
        ts_pairing_close(shared->pairings[i]);
    ts_pairing_close(shared->atrace);
    ts_sorter_close(shared->scheduling);
    ts_sorter_close(shared->laned);
}

static tseek_status scan(ts_scan *scan, ts_reading *reading) {
    perfetto_scan shared = {
        .scan = scan, .folder = ts_scan_spill_folder(scan), .memory = ts_scan_memory(scan)};
    pthread_mutex_init(&shared.lock, NULL);
    tseek_status status = run_scan(&shared, reading);
    release_scan(&shared);
    pthread_mutex_destroy(&shared.lock);
    return status;
}

const ts_reader ts_reader_perfetto = {
    .name = "perfetto",
    .revision = 1,
    .probe = ts_perfetto_probe,
    .scan = scan,
    .open = ts_perfetto_open_lookup,
    .close = free,
    .args = ts_perfetto_args,
    .offset_of_place = ts_perfetto_offset_of_place,
    .linker = &ts_perfetto_linker,
};
