/* tseek_open(): opens each trace, and lays them on one time axis. */
#include "engine/open/indexes.h"
#include "engine/open/operands.h"
#include "engine/open/recording.h"
#include "engine/open/remarks.h"
#include "engine/trace/watch.h"

const char *tseek_version(void) {
    return TS_VERSION;
}

/* Where the recording starts on the clock that lines the traces up. */
static ts_int128 aligned_start(const tseek_trace *trace, const ts_recording *recording) {
    if (trace->settings.flags & TSEEK_OPEN_ALIGN_START)
        return 0;
    return (ts_int128)recording->index.facts.extent.start + recording->clock_origin;
}

static tseek_status lay_axis(tseek_trace *trace, tseek_error *error) {
    ts_int128 start = INT64_MAX, end = INT64_MIN, last_start = INT64_MIN, first_end = INT64_MAX;
    for (ts_recording *recording = trace->recordings; recording < trace->recordings + trace->count;
         recording++) {
        const ts_facts *facts = &recording->index.facts;
        if (trace->count > 1 && !(trace->settings.flags & TSEEK_OPEN_ALIGN_START))
            recording->clock_origin = facts->origin;
        if (!facts->extent.events)
            continue;
        ts_int128 from = aligned_start(trace, recording);
        ts_int128 to = from + (facts->extent.end - facts->extent.start);
        start = TS_MIN(start, from);
        end = TS_MAX(end, to);
        last_start = TS_MAX(last_start, from);
        first_end = TS_MIN(first_end, to);
    }
    if (start < INT64_MIN || end > INT64_MAX || end - start >= INT64_MAX)
        return ts_fail(error, TSEEK_E_LIMIT,
                       "the traces' clocks do not fit one 64-bit time axis; set `align` to start");
    trace->length = (int64_t)TS_MAX(end - start, 0);
    for (ts_recording *recording = trace->recordings; recording < trace->recordings + trace->count;
         recording++)
        if (recording->index.facts.extent.events)
            recording->axis_offset = (int64_t)(aligned_start(trace, recording) - start);
    trace->lie_apart = last_start > first_end;
    return TSEEK_OK;
}

/* Goes on from the settings and the operands. */
static tseek_status open_operands(tseek_trace *trace, tseek_error *error) {
    trace->residency =
        ts_residency_open(ts_share_of(trace->settings.memory, TS_SHARE_MAPPED_PAGES));
    if (!trace->residency)
        return ts_fail_memory(error);
    ts_origin_list origins = {0};
    tseek_status status = ts_expand_operands(trace, &origins, error);
    if (status >= 0)
        status = ts_open_indexes(trace, &origins, error);
    free(origins.items);
    TS_TRY(status);
    TS_TRY(ts_report_folders(trace, error));
    trace->settings.progress = NULL;
    ts_watch_start(trace);
    for (uint32_t i = 0; i < trace->count; i++)
        TS_TRY(ts_remark_on(trace, &trace->recordings[i], error));
    return lay_axis(trace, error);
}

static tseek_status make_operands(tseek_trace *trace, size_t count, tseek_error *error) {
    if (!(trace->operands = calloc(count, sizeof *trace->operands)))
        return ts_fail_memory(error);
    trace->operand_count = count;
    return TSEEK_OK;
}

static tseek_status open_paths(tseek_trace *trace, const char *const *paths, size_t count,
                               const tseek_options *options, tseek_error *error) {
    TS_TRY(ts_settings_init(&trace->settings, options, error));
    if (!paths || !count)
        return ts_fail(error, TSEEK_E_USAGE, "no trace was named");
    if (count > TS_MAX_TRACES)
        return ts_fail(error, TSEEK_E_LIMIT, "%zu traces are past the limit of %d", count,
                       TS_MAX_TRACES);
    TS_TRY(make_operands(trace, count, error));
    for (size_t i = 0; i < count; i++) {
        if (!paths[i] || !*paths[i])
            return ts_fail(error, TSEEK_E_USAGE, "a trace's path is empty");
        TS_TRY(ts_path_make(&trace->texts, paths[i], &trace->operands[i].path, error));
    }
    return open_operands(trace, error);
}

static tseek_status hand_over(tseek_trace *trace, tseek_status status, const tseek_error *cause,
                              tseek_trace **out, tseek_error **error) {
    if (status < 0)
        tseek_close(trace);
    *out = status < 0 ? NULL : trace;
    return ts_error_export(status, cause, error);
}

tseek_status tseek_open(const char *const *paths, size_t count, const tseek_options *options,
                        tseek_trace **out, tseek_error **error) {
    tseek_error cause;
    tseek_trace *trace = calloc(1, sizeof *trace);
    tseek_status status =
        trace ? open_paths(trace, paths, count, options, &cause) : ts_fail_memory(&cause);
    return hand_over(trace, status, &cause, out, error);
}

static bool reads_pipe(const tseek_trace *trace) {
    for (size_t i = 0; i < trace->operand_count; i++)
        if (trace->operands[i].is_pipe)
            return true;
    return false;
}

static bool can_catch_up(const tseek_trace *trace) {
    for (uint32_t i = 0; i < trace->count; i++)
        if (ts_inputs_have_grown(&trace->recordings[i].inputs))
            return !reads_pipe(trace);
    return false;
}

/* The paths and settings are absolute by now, so the working folder may have changed since. */
static tseek_status open_again(tseek_trace *trace, const tseek_trace *old,
                               tseek_open_progress *progress, void *context, tseek_error *error) {
    TS_TRY(ts_settings_copy(&trace->settings, &old->settings, error));
    trace->settings.progress = progress;
    trace->settings.context = context;
    TS_TRY(make_operands(trace, old->operand_count, error));
    for (size_t i = 0; i < old->operand_count; i++) {
        ts_path path = old->operands[i].path;
        if (!(path.full = ts_arena_format(&trace->texts, "%s", path.full)))
            return ts_fail_memory(error);
        trace->operands[i].path = path;
    }
    return open_operands(trace, error);
}

tseek_status tseek_catch_up(const tseek_trace *old, tseek_open_progress *progress, void *context,
                            tseek_trace **out, tseek_error **error) {
    tseek_error cause;
    if (!can_catch_up(old))
        return hand_over(NULL, TSEEK_OK, &cause, out, error);
    tseek_trace *trace = calloc(1, sizeof *trace);
    tseek_status status =
        trace ? open_again(trace, old, progress, context, &cause) : ts_fail_memory(&cause);
    return hand_over(trace, status, &cause, out, error);
}

void tseek_close(tseek_trace *trace) {
    if (!trace || trace->results--)
        return;
    for (uint32_t i = 0; i < trace->count; i++)
        ts_recording_close(&trace->recordings[i]);
    free(trace->recordings);
    for (size_t i = 0; i < trace->operand_count; i++)
        ts_pipe_close(trace->operands[i].pipe);
    free(trace->operands);
    free(trace->warnings.items);
    free(trace->notes.items);
    ts_arena_release(&trace->texts);
    ts_residency_close(trace->residency);
    ts_settings_release(&trace->settings);
    free(trace);
}
