/* Compares open traces with the disk, and finds the cause of a failed answer. */
#include "engine/trace/watch.h"

#include <errno.h>
#include <time.h>
#include <unistd.h>

/* A look at a file takes a microsecond or two, so this keeps looking below a tenth of the time. */
enum { FEW_FILES = 32, REST_NS_PER_FILE = 20000 };

/* Cutting a mapped file short takes longer than this. So in a run of look-ups, the look that ends
 * one answer also serves as the look before the next. */
enum { SHORTEST_CHANGE_NS = 2000 };

static int64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * TS_NS_PER_SECOND + now.tv_nsec;
}

/* A race can only shorten the time, which costs one more look. */
static void trust_files_for(const tseek_trace *trace, int64_t ns) {
    int64_t until = now_ns() + ns;
    if (until > trace->trusted_until_ns)
        atomic_store_explicit(&((tseek_trace *)trace)->trusted_until_ns, until,
                              memory_order_relaxed);
}

void ts_watch_start(tseek_trace *trace) {
    int64_t files = 0;
    for (uint32_t i = 0; i < trace->count; i++)
        files += (int64_t)trace->recordings[i].inputs.dependencies + 1;
    trace->rest_ns = files > FEW_FILES ? files * REST_NS_PER_FILE : 0;
    trust_files_for(trace, trace->rest_ns);
}

static tseek_status report_discarded(const char *path, bool gone, tseek_error *error) {
    ts_error_surround(error, path,
                      gone ? "; it has been discarded, and will be built again"
                           : "; remove it, or name another folder with `index_dir`");
    error->status = TSEEK_E_INDEX;
    error->needs_reopen = gone;
    return TSEEK_E_INDEX;
}

static tseek_status discard(ts_recording *recording, tseek_error *error) {
    bool gone =
        ts_index_path_discard(&recording->index_path, recording->index.container.stamp.inode);
    return report_discarded(recording->index_path.read, gone, error);
}

typedef tseek_status inputs_check(const ts_inputs *inputs, tseek_error *error);

static tseek_status check_recording(ts_recording *recording, inputs_check *check,
                                    tseek_error *error) {
    TS_TRY(check(&recording->inputs, error));
    if (!ts_container_was_overwritten(&recording->index.container, recording->index_path.read))
        return TSEEK_OK;
    ts_error_set(error, TSEEK_E_INDEX, "the index was written to while it was open");
    return discard(recording, error);
}

static tseek_status check_recordings(const tseek_trace *trace, inputs_check *check,
                                     tseek_error *error) {
    for (uint32_t i = 0; i < trace->count; i++)
        TS_TRY(check_recording(&trace->recordings[i], check, error));
    return TSEEK_OK;
}

tseek_status ts_watch_before_reading(const tseek_trace *trace, tseek_error *error) {
    if (now_ns() < trace->trusted_until_ns)
        return TSEEK_OK;
    TS_TRY(check_recordings(trace, ts_inputs_check_stamps, error));
    trust_files_for(trace, trace->rest_ns);
    return TSEEK_OK;
}

tseek_status ts_watch_after_reading(const tseek_trace *trace, tseek_error *error) {
    TS_TRY(check_recordings(trace, ts_inputs_check_quickly, error));
    trust_files_for(trace, SHORTEST_CHANGE_NS);
    return TSEEK_OK;
}

tseek_status ts_watch_one_after_reading(ts_recording *recording, tseek_error *error) {
    return check_recording(recording, ts_inputs_check_quickly, error);
}

/* The recording whose index the error names, or whose trace it finds malformed; or NULL. */
static ts_recording *blamed_recording(const tseek_trace *trace, const tseek_error *error) {
    for (ts_recording *recording = trace->recordings; recording < trace->recordings + trace->count;
         recording++) {
        if (strcmp(error->path, recording->index_path.read) == 0)
            return recording;
        for (uint32_t file = 0; file < recording->inputs.count; file++)
            if (strcmp(error->path, ts_source_path(ts_inputs_file(&recording->inputs, file))) == 0)
                return recording;
    }
    return NULL;
}

static bool blames_sidecar(const tseek_trace *trace, const tseek_error *error) {
    char path[PATH_MAX];
    for (uint32_t i = 0; i < trace->count; i++) {
        for (ts_sidecar_kind kind = 0; kind < TS_SIDECAR_KINDS; kind++) {
            ts_index_path_sidecar(&trace->recordings[i].index_path, kind, path);
            if (strcmp(error->path, path) == 0)
                return true;
        }
    }
    return false;
}

/* Contents that cannot be may show only far from where they were read. Among several traces, each
 * index is then held against its trace, until one differs. NULL if none does. */
static ts_recording *find_unsound(const tseek_trace *trace, ts_soundness_test *is_unsound) {
    for (ts_recording *recording = trace->recordings; recording < trace->recordings + trace->count;
         recording++)
        if (trace->count == 1 || is_unsound(trace, recording))
            return recording;
    return NULL;
}

tseek_status ts_watch_diagnose(const tseek_trace *trace, tseek_status status,
                               ts_soundness_test *is_unsound, tseek_error *error) {
    if (status == TSEEK_E_USAGE || status == TSEEK_E_CANCELLED || status == TSEEK_E_MEMORY)
        return status;
    TS_TRY(ts_watch_after_reading(trace, error));
    /* A trace that could be indexed, and has not changed, is not malformed. */
    if (status != TSEEK_E_INDEX && status != TSEEK_E_FORMAT)
        return status;
    if (blames_sidecar(trace, error))
        return report_discarded(error->path, unlink(error->path) == 0 || errno == ENOENT, error);
    ts_recording *recording = blamed_recording(trace, error);
    if (!recording && !(recording = find_unsound(trace, is_unsound)))
        return status;
    error->path[0] = '\0';
    error->offset = -1;
    return discard(recording, error);
}
