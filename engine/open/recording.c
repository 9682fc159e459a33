/* Opens a trace's index if that is fresh, and otherwise builds it under a lock. */
#include "engine/open/recording.h"

#include "engine/base/text.h"
#include "engine/build/build.h"
#include "engine/build/folder_progress.h"
#include "engine/open/detect.h"
#include "engine/trace/access.h"
#include "engine/trace/saved_layers.h"
#include "index/locked_draft.h"

static tseek_status check_identity(tseek_trace *trace, ts_recording *recording,
                                   tseek_error *error) {
    ts_cursor identity;
    TS_TRY(ts_index_view_all(&recording->index, TS_SECTION_IDENTITY, &identity, error));
    const ts_reader *reader = ts_reader_named(ts_take_text(&identity));
    if (!reader || ts_take_varint(&identity) != reader->revision)
        return ts_fail(error, TSEEK_E_INDEX, "the index is from another version of traceseek");
    if (!ts_text_equal(ts_take_text(&identity), ts_text_of(trace->settings.reading)))
        return ts_fail(error, TSEEK_E_INDEX, "the index was built with other options");
    TS_TRY(ts_recording_init_inputs(trace, recording, &recording->inputs, error));
    TS_TRY(ts_inputs_restore(&recording->inputs, identity, error));
    size_t budget = ts_share_of(trace->settings.memory, TS_SHARE_INFLATED_PAGES) / trace->count;
    TS_TRY(ts_layers_restore(&recording->inputs, &recording->index, budget, error));
    recording->reader = reader;
    if (!recording->is_folder)
        recording->layers = *ts_source_layer_kinds(ts_inputs_file(&recording->inputs, 0));
    return TSEEK_OK;
}

static void close_index(ts_recording *recording) {
    ts_inputs_release(&recording->inputs);
    ts_index_close(&recording->index);
    recording->is_open = false;
}

/* An index that cannot be used is no failure: is_open stays false, and `error` has the reason. */
static tseek_status try_index(tseek_trace *trace, ts_recording *recording, tseek_error *error) {
    tseek_status status =
        ts_index_open(&recording->index, recording->index_path.read, trace->residency, error);
    if (status >= 0)
        status = check_identity(trace, recording, error);
    recording->is_open = status >= 0;
    if (status < 0) {
        recording->index_is_outgrown = ts_inputs_have_grown(&recording->inputs);
        close_index(recording);
    } else {
        ts_access_narrow(recording->index_path.read, &recording->index_path, &recording->inputs);
    }
    return status == TSEEK_E_INDEX || status == TSEEK_E_CHANGED ? TSEEK_OK : status;
}

/* What does not fit in memory goes beside the index. */
static tseek_status set_spill_folder(ts_recording *recording, tseek_error *error) {
    ts_path folder;
    TS_TRY(ts_path_folder(&recording->texts, (ts_path){recording->index_path.read, 0}, &folder,
                          error));
    recording->spill_folder = folder.full;
    return TSEEK_OK;
}

static tseek_status look_for_index(tseek_trace *trace, ts_recording *recording,
                                   tseek_error *error) {
    TS_TRY(ts_index_path_find(&trace->settings, recording->root, recording->is_folder,
                              &recording->texts, &recording->index_path, error));
    TS_TRY(set_spill_folder(recording, error));
    if (recording->index_path.write)
        ts_locked_draft_sweep(recording->index_path.write);
    return trace->settings.flags & TSEEK_OPEN_REBUILD ? TSEEK_OK
                                                      : try_index(trace, recording, error);
}

/* ---- Pipes ---- */

typedef struct {
    ts_build_job job;
    const char *path;
} piped_build;

static tseek_status fill_piped_index(void *context, int file, tseek_error *error) {
    const piped_build *build = context;
    TS_TRY(ts_pipe_finish(build->job.recording->operand->pipe, error));
    return ts_build_index(build->job, file, build->path, error);
}

static tseek_status open_piped_index(tseek_trace *trace, ts_build_job job, tseek_error *error) {
    ts_recording *recording = job.recording;
    piped_build build = {job, recording->index_path.read};
    int file;
    TS_TRY(
        ts_pipe_file(recording->operand->pipe, build.path, fill_piped_index, &build, &file, error));
    TS_TRY(ts_index_open_file(&recording->index, file, build.path, trace->residency, error));
    TS_TRY(check_identity(trace, recording, error));
    recording->is_open = true;
    return TSEEK_OK;
}

static tseek_status find_piped(tseek_trace *trace, ts_recording *recording, tseek_error *error) {
    recording->root = recording->given;
    recording->device = recording->operand->device;
    recording->inode = recording->operand->inode;
    recording->spill_folder = ts_pipe_folder(recording->operand->pipe);
    /* It is only for messages, and for the names of sidecars. */
    recording->index_path.read =
        ts_arena_format(&recording->texts, "%s/(nameless)", recording->spill_folder);
    if (!recording->index_path.read)
        return ts_fail_memory(error);
    bool whole_folder;
    return ts_detect(trace, recording, &whole_folder, error);
}

/* ---- Files and folders ---- */

tseek_status ts_recording_find(tseek_trace *trace, ts_recording *recording, ts_origin origin,
                               tseek_error *error) {
    recording->given = origin.path;
    recording->operand = origin.operand;
    recording->is_doubtful = origin.is_doubtful;
    recording->prefix = origin.prefix_to_read;
    recording->has_prefix = origin.prefix_to_read.stamp.size;
    if (origin.operand->pipe)
        return find_piped(trace, recording, error);
    const char *path = ts_path_shown(origin.path);
    struct stat status;
    if (stat(recording->given.full, &status) != 0)
        return ts_fail_errno(error, path, "open it");
    recording->root = recording->given;
    recording->detected = ts_stamp_of(&status);
    recording->is_folder = S_ISDIR(status.st_mode);
    recording->device = status.st_dev;
    recording->inode = status.st_ino;
    if (!recording->is_folder && !S_ISREG(status.st_mode))
        return ts_fail(error, TSEEK_E_IO,
                       "%s: a device or socket cannot be indexed; save it to a file", path);
    /* A fresh index knows its reader, which spares most runs the detection. */
    TS_TRY(look_for_index(trace, recording, error));
    if (recording->is_open)
        return TSEEK_OK;

    if (!recording->is_folder)
        ts_stamp_settle(&recording->detected);
    bool whole_folder;
    TS_TRY(ts_detect(trace, recording, &whole_folder, error));
    if (!whole_folder || recording->is_folder)
        return TSEEK_OK;
    TS_TRY(ts_path_folder(&recording->texts, recording->given, &recording->root, error));
    if (stat(recording->root.full, &status) != 0)
        return ts_fail_errno(error, ts_path_shown(recording->root), "open it");
    recording->is_folder = true;
    recording->device = status.st_dev;
    recording->inode = status.st_ino;
    return look_for_index(trace, recording, error);
}

static tseek_status refuse_to_build(tseek_trace *trace, ts_recording *recording,
                                    tseek_error *error) {
    TS_TRY(try_index(trace, recording, error));
    tseek_error reason = *error;
    return recording->is_open ? TSEEK_OK
                              : ts_fail(error, TSEEK_E_IO, "%s: %s; `traceseek index` builds one",
                                        ts_path_shown(recording->given), reason.message);
}

typedef struct {
    ts_settings *settings;
    const char *path;
} waiting;

static bool report_waiting(void *context) {
    const waiting *on = context;
    return ts_settings_report(on->settings, on->path, 0, 0);
}

static tseek_status build_locked(tseek_trace *trace, ts_recording *recording, ts_build_job job,
                                 ts_locked_draft *locked, tseek_error *error) {
    bool any_will_do = !(trace->settings.flags & TSEEK_OPEN_REBUILD);
    if (any_will_do)
        TS_TRY(try_index(trace, recording, error));
    if (recording->is_open)
        return TSEEK_OK;
    TS_TRY(ts_build_index(job, locked->draft.file, recording->index_path.write, error));
    /* Where locks fail to keep builders apart, the first to finish may have readers by now. */
    if (any_will_do)
        TS_TRY(try_index(trace, recording, error));
    if (recording->is_open)
        return TSEEK_OK;
    ts_index_path_remove_sidecars(&recording->index_path);
    TS_TRY(ts_locked_draft_publish(locked, error));
    /* Under the lock, since the next builder of a growing file replaces the index at once. */
    return try_index(trace, recording, error);
}

static tseek_status build_at_index_path(tseek_trace *trace, ts_recording *recording,
                                        unsigned threads, size_t memory, tseek_error *error) {
    TS_TRY(ts_index_path_prepare(&recording->index_path, error));
    recording->index_path.read = recording->index_path.write;
    TS_TRY(set_spill_folder(recording, error));

    ts_locked_draft locked;
    waiting on = {&trace->settings, ts_path_shown(recording->given)};
    TS_TRY(ts_locked_draft_open(&locked, recording->index_path.write,
                                (ts_wait_callback){report_waiting, &on}, error));
    tseek_status status =
        build_locked(trace, recording, (ts_build_job){trace, recording, threads, .memory = memory},
                     &locked, error);
    ts_locked_draft_close(&locked);
    if (status < 0 || recording->is_open)
        return status;
    return ts_fail(error, TSEEK_E_CHANGED,
                   "%s: it changed while it was being indexed; try again once it is complete",
                   on.path);
}

static tseek_status build_anywhere(tseek_trace *trace, ts_recording *recording, unsigned threads,
                                   size_t memory, tseek_error *error) {
    tseek_status status = build_at_index_path(trace, recording, threads, memory, error);
    const char *tried = recording->index_path.write;
    if (!tried || (status != TSEEK_E_IO && status != TSEEK_E_CHANGED))
        return status;
    /* Another user who built it at the same time may have taken its name. */
    TS_TRY(ts_index_path_find(&trace->settings, recording->root, recording->is_folder,
                              &recording->texts, &recording->index_path, error));
    if (!recording->index_path.write || strcmp(recording->index_path.write, tried) == 0)
        return status;
    return build_at_index_path(trace, recording, threads, memory, error);
}

/* From now on only what the file holds at this moment is read, and it may grow. */
static tseek_status fix_prefix(tseek_trace *trace, ts_recording *recording, tseek_error *error) {
    TS_TRY(ts_prefix_take(recording->root, &recording->prefix, error));
    recording->has_prefix = true;
    recording->detected = recording->prefix.stamp;
    bool whole_folder;
    return ts_detect(trace, recording, &whole_folder, error);
}

static bool has_grown_since_detected(const ts_recording *recording) {
    struct stat status;
    if (recording->is_folder || stat(recording->root.full, &status) != 0)
        return false;
    ts_stamp now = ts_stamp_of(&status);
    return ts_stamp_is_outgrown(&recording->detected, &now);
}

/* To let a file grow costs a hash of all of it, so that is done only once it has been seen to. */
static tseek_status build_even_if_growing(tseek_trace *trace, ts_recording *recording,
                                          unsigned threads, size_t memory, tseek_error *error) {
    if (!recording->index_is_outgrown && !recording->has_prefix) {
        tseek_status status = build_anywhere(trace, recording, threads, memory, error);
        if (status != TSEEK_E_CHANGED || !has_grown_since_detected(recording))
            return status;
        recording->grew_while_opening = true;
    }
    TS_TRY(fix_prefix(trace, recording, error));
    return build_anywhere(trace, recording, threads, memory, error);
}

tseek_status ts_recording_build(tseek_trace *trace, ts_recording *recording, unsigned threads,
                                size_t memory, tseek_error *error) {
    if (recording->operand->pipe)
        return open_piped_index(trace, (ts_build_job){trace, recording, threads, .memory = memory},
                                error);
    if (trace->settings.flags & TSEEK_OPEN_NO_BUILD)
        return refuse_to_build(trace, recording, error);
    TS_TRY(build_even_if_growing(trace, recording, threads, memory, error));
    if (recording->operand->is_searched &&
        !ts_report_part_of_folder(&trace->settings, recording, UINT64_MAX))
        return ts_fail_cancelled(error);
    return TSEEK_OK;
}

void ts_recording_close(ts_recording *recording) {
    close_index(recording);
    ts_arena_release(&recording->texts);
}
