/* TSEEK_VERIFY: a row for each trace whose index is right. */
#include "engine/answers/result.h"

#include "engine/build/build.h"

typedef struct {
    tseek_column *trace, *events, *blocks;
    uint32_t next;
} matches;

static tseek_status start(tseek_result *result, const tseek_query *query, tseek_error *error) {
    (void)query, (void)error;
    matches *out = result->state;
    out->trace = ts_add_trace_column(result);
    out->events = ts_add_column(result, "events", TSEEK_INT64, 0);
    out->blocks = ts_add_column(result, "blocks", TSEEK_INT64, 0);
    return TSEEK_OK;
}

static bool watch(void *context, uint64_t done, uint64_t total) {
    ts_progress *task = context;
    ts_progress_reach(task, done, total);
    return !ts_plan_is_cancelled(task->plan);
}

static tseek_status fill(tseek_result *result, tseek_error *error) {
    matches *out = result->state;
    const ts_plan *plan = &result->plan;
    ts_recording *recording = plan->selections[out->next++].recording;
    ts_progress task;
    ts_progress_begin(&task, plan, 1, "verifying %s", basename(recording->root.full));
    tseek_status status = ts_verify_index(
        (ts_build_job){plan->trace, recording, plan->threads, .watch = watch, .context = &task},
        error);
    ts_progress_end(&task);
    if (status == TSEEK_E_INDEX)
        ts_error_blame(error, recording->index_path.read);
    TS_TRY(status);
    result->work.blocks_decoded += recording->index.blocks;
    result->work.bytes_decoded += recording->inputs.bytes;
    ts_set_trace(result, out->trace, recording);
    ts_set_int(result, out->events, (int64_t)recording->index.facts.extent.events);
    ts_set_int(result, out->blocks, recording->index.blocks);
    result->rows++;
    return out->next < plan->count ? TSEEK_OK : TSEEK_END;
}

const ts_answer ts_answer_verify = {sizeof(matches), start, fill, NULL};
