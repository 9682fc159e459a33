/* Opens a sidecar, checks that it belongs to the index, and builds it if not. */
#include "engine/query/sidecar.h"

#include "engine/base/files/lost_pages.h"
#include "engine/query/progress.h"
#include "engine/trace/access.h"
#include "index/locked_draft.h"

typedef struct {
    const ts_sidecar *sidecar;
    const ts_plan *plan;
    const ts_selection *selection;
    ts_container *container;
    const char *path;
} opening;

static bool try_open(const opening *job) {
    ts_container *container = job->container;
    tseek_error reason;
    ts_cursor owner;
    bool usable =
        ts_container_open(container, job->path, job->plan->trace->residency, &reason) >= 0 &&
        ts_container_view(container, ts_container_section(container, "OWNR"), 0, 16, &owner,
                          &reason) >= 0 &&
        ts_take_le(&owner, 8) == job->selection->recording->index.container.build &&
        ts_take_le(&owner, 8) == job->sidecar->revision;
    if (!usable)
        ts_container_close(container);
    return usable;
}

tseek_status ts_sidecar_store(const ts_recording *recording, ts_sidecar_contents contents, int file,
                              const char *path, tseek_error *error) {
    ts_section_draft drafts[16];
    TS_ASSERT(contents.count <= TS_COUNT_OF(drafts) && !contents.sections->size);
    TS_TRY(ts_inputs_check_quickly(&recording->inputs, error));
    const uint64_t owner[] = {recording->index.container.build, contents.revision};
    TS_TRY(ts_store_append(contents.sections, owner, sizeof owner, error));
    for (size_t i = 0; i < contents.count; i++)
        drafts[i] = (ts_section_draft){contents.tags[i], &contents.sections[i]};
    return ts_container_write(file, path, drafts, contents.count, error);
}

static bool is_still_wanted(void *context) {
    const ts_plan *plan = ((const opening *)context)->plan;
    ts_progress_wait(plan->task);
    return !ts_plan_is_cancelled(plan);
}

/* The file that we wrote is the one that we use, whatever takes its name afterwards. */
static tseek_status build_locked(const opening *job, ts_locked_draft *locked, tseek_error *error) {
    const ts_recording *recording = job->selection->recording;
    int file = locked->draft.file;
    TS_TRY(job->sidecar->write(job->plan, job->selection, file, job->path, error));
    TS_TRY(ts_lost_pages_check(job->plan->trace->residency, error));
    if (try_open(job)) /* where locks fail to keep builders apart, another was quicker */
        return TSEEK_OK;
    ts_access_grant(file, &recording->index_path, &recording->inputs);
    TS_TRY(ts_locked_draft_publish(locked, error));
    return ts_container_open_file(job->container, file, job->path, job->plan->trace->residency,
                                  error);
}

static tseek_status fill_nameless(void *context, int file, tseek_error *error) {
    const opening *job = context;
    return job->sidecar->write(job->plan, job->selection, file, job->path, error);
}

/* A pipe's sidecars last as long as it is open. Without `fill`, none may be found. */
static tseek_status open_nameless(opening *job, ts_file_filler *fill, tseek_error *error) {
    int file;
    TS_TRY(
        ts_pipe_file(job->selection->recording->operand->pipe, job->path, fill, job, &file, error));
    if (file < 0)
        return TSEEK_OK;
    return ts_container_open_file(job->container, file, job->path, job->plan->trace->residency,
                                  error);
}

static tseek_status build(opening *job, tseek_error *error) {
    ts_locked_draft locked;
    if (job->selection->recording->operand->pipe)
        return open_nameless(job, fill_nameless, error);
    TS_TRY(ts_index_path_prepare(&job->selection->recording->index_path, error));
    TS_TRY(
        ts_locked_draft_open(&locked, job->path, (ts_wait_callback){is_still_wanted, job}, error));
    tseek_status status = try_open(job) ? TSEEK_OK : build_locked(job, &locked, error);
    ts_locked_draft_close(&locked);
    return status;
}

static tseek_status build_as_task(opening job, tseek_error *error) {
    const ts_recording *recording = job.selection->recording;
    ts_progress task;
    ts_progress_begin(&task, job.plan, recording->index.blocks, "%s %s", job.sidecar->task,
                      basename(recording->root.full));
    ts_plan reporting = *job.plan;
    reporting.task = &task;
    job.plan = &reporting;
    tseek_status status = build(&job, error);
    ts_progress_end(&task);
    return status;
}

tseek_status ts_sidecar_open(const ts_sidecar *sidecar, const ts_plan *plan,
                             const ts_selection *selection, bool may_build, ts_container *container,
                             tseek_error *error) {
    const ts_recording *recording = selection->recording;
    char path[PATH_MAX];
    ts_index_path_sidecar(&recording->index_path, sidecar->kind, path);
    opening job = {sidecar, plan, selection, container, path};
    if (recording->operand->pipe) {
        TS_TRY(open_nameless(&job, NULL, error));
        return may_build && !ts_sidecar_is_open(container) ? build_as_task(job, error) : TSEEK_OK;
    }
    ts_locked_draft_sweep(path);
    if (!try_open(&job))
        return may_build ? build_as_task(job, error) : TSEEK_OK;
    ts_access_narrow(path, &recording->index_path, &recording->inputs);
    return TSEEK_OK;
}
