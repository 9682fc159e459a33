/* What formats/reader.h offers a scan for declaring tracks and processes. These never go to disk;
 * TS_MAX_TRACKS with ordinary labels fit the default memory. */
#include "engine/build/scan.h"

#include "engine/base/text.h"

#define LEAST_TABLE_MEMORY (16 * TS_MIB)

static tseek_status spend(ts_scan *scan, size_t bytes, tseek_error *error) {
    size_t memory = TS_MAX(scan->job.memory, scan->job.trace->settings.memory);
    scan->track_bytes += bytes;
    ts_pool_overdraw(&scan->pool, bytes);
    if (scan->track_bytes <= TS_MAX(ts_share_of(memory, TS_SHARE_POOL_TRACKS), LEAST_TABLE_MEMORY))
        return TSEEK_OK;
    return ts_fail(error, TSEEK_E_LIMIT, "its tracks do not fit the memory limit; raise `memory`");
}

/* Copies the text into *kept, unless that is equal already. */
static tseek_status keep_text(ts_scan *scan, tseek_text text, tseek_text *kept,
                              tseek_error *error) {
    if (kept->bytes && ts_text_equal(*kept, text))
        return TSEEK_OK;
    if (text.size > TS_MAX_NAME_BYTES)
        return ts_fail(error, TSEEK_E_LIMIT, "a track's name of %zu bytes is past the limit of %d",
                       text.size, TS_MAX_NAME_BYTES);
    TS_TRY(spend(scan, text.size, error));
    const char *copy = ts_arena_copy(&scan->texts, text);
    if (!copy)
        return ts_fail_memory(error);
    *kept = (tseek_text){copy, text.size};
    return TSEEK_OK;
}

static tseek_status add_track_locked(ts_scan *scan, tseek_text key, unsigned flags, uint32_t *track,
                                     tseek_error *error) {
    TS_TRY(ts_dictionary_add(&scan->track_keys, key, track, error));
    if (*track < scan->drafts.tracks.count)
        return TSEEK_OK;
    if (*track >= TS_MAX_TRACKS)
        return ts_fail(error, TSEEK_E_LIMIT, "it has more than the limit of %d tracks",
                       TS_MAX_TRACKS);
    ts_track_draft added = {.label = {"", 0}, .process = TS_NONE, .flags = flags};
    TS_TRY(spend(scan, sizeof added + sizeof(ts_occurrences), error));
    TS_TRY(keep_text(scan, key, &added.key, error));
    return TS_PUSH(&scan->drafts.tracks, added) ? TSEEK_OK : ts_fail_memory(error);
}

tseek_status ts_scan_track(ts_scan *scan, ts_reading *reading, tseek_text key, unsigned flags,
                           uint32_t *track) {
    pthread_mutex_lock(&scan->track_lock);
    tseek_error *failure = &scan->track_failure;
    tseek_status status =
        failure->status ? failure->status : add_track_locked(scan, key, flags, track, failure);
    if (status < 0)
        *reading->error = *failure;
    pthread_mutex_unlock(&scan->track_lock);
    return status;
}

tseek_status ts_scan_label(ts_scan *scan, uint32_t track, tseek_text label) {
    TS_ASSERT(track < scan->drafts.tracks.count);
    return keep_text(scan, label, &scan->drafts.tracks.items[track].label, ts_scan_error(scan));
}

void ts_scan_flag_track(ts_scan *scan, uint32_t track, unsigned more_flags) {
    TS_ASSERT(track < scan->drafts.tracks.count);
    scan->drafts.tracks.items[track].flags |= more_flags;
}

tseek_status ts_scan_find_process(ts_scan *scan, tseek_text key, uint32_t *process) {
    tseek_error *error = ts_scan_error(scan);
    TS_TRY(ts_dictionary_add(&scan->process_keys, key, process, error));
    if (*process < scan->drafts.processes.count)
        return TSEEK_OK;
    if (*process >= TS_MAX_TRACKS)
        return ts_fail(error, TSEEK_E_LIMIT, "it has more than the limit of %d processes",
                       TS_MAX_TRACKS);
    ts_process_draft added = {0};
    TS_TRY(spend(scan, sizeof added, error));
    TS_TRY(keep_text(scan, key, &added.texts.key, error));
    return TS_PUSH(&scan->drafts.processes, added) ? TSEEK_OK : ts_fail_memory(error);
}

tseek_status ts_scan_process(ts_scan *scan, uint32_t track, int64_t track_sort_index,
                             const ts_process_facts *process) {
    TS_ASSERT(track < scan->drafts.tracks.count);
    ts_track_draft *placed = &scan->drafts.tracks.items[track];
    placed->sort_index = track_sort_index;
    if (!process)
        return TSEEK_OK;
    TS_TRY(ts_scan_find_process(scan, process->key, &placed->process));
    ts_process_draft *draft = &scan->drafts.processes.items[placed->process];
    draft->sort_index = process->sort_index;
    return process->name.bytes
               ? keep_text(scan, process->name, &draft->texts.name, ts_scan_error(scan))
               : TSEEK_OK;
}
