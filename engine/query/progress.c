/* Counts a task's work, and calls the query's `progress`. */
#include "engine/query/progress.h"

#include "engine/query/block_walk.h"

#include <stdio.h>

enum { BLOCKS_BEFORE_REPORTS = 256 };

static void report(const ts_progress *task, uint64_t done, uint64_t total) {
    const ts_plan *plan = task->plan;
    if (!plan->progress)
        return;
    /* Other threads may be advancing the task that this one is a part of. */
    ts_progress *outer = plan->task == task ? NULL : plan->task;
    if (outer)
        pthread_mutex_lock(&outer->lock);
    plan->progress(plan->context, task->text, done, total);
    if (outer)
        pthread_mutex_unlock(&outer->lock);
}

static tseek_status count_block(void *count, const ts_node *block, tseek_error *error) {
    (void)block, (void)error;
    ++*(uint64_t *)count;
    return TSEEK_OK;
}

/* A damaged index only spoils the estimate here; whoever reads the blocks reports it. */
static uint64_t count_blocks(const ts_plan *plan) {
    uint64_t blocks = 0;
    tseek_error ignored;
    for (uint32_t i = 0; i < plan->count; i++)
        (void)ts_walk_blocks(plan, &plan->selections[i], count_block, &blocks, &ignored);
    return blocks;
}

void ts_progress_begin_blocks(ts_progress *task, ts_plan *plan, const char *text) {
    *task = (ts_progress){.plan = plan, .lock = PTHREAD_MUTEX_INITIALIZER};
    stpncpy(task->text, text, sizeof task->text - 1);
    plan->task = task;
}

void ts_progress_end_blocks(ts_progress *task) {
    pthread_mutex_lock(&task->lock);
    if (task->total)
        report(task, task->total, task->total);
    task->done = task->total = 0;
    pthread_mutex_unlock(&task->lock);
}

void ts_progress_begin(ts_progress *task, const ts_plan *plan, uint64_t total, const char *format,
                       ...) {
    *task = (ts_progress){.plan = plan, .total = TS_MAX(total, 1)};
    pthread_mutex_init(&task->lock, NULL);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(task->text, sizeof task->text, format, arguments);
    va_end(arguments);
}

void ts_progress_end(ts_progress *task) {
    report(task, task->total, task->total);
    pthread_mutex_destroy(&task->lock);
}

void ts_progress_set_total(ts_progress *task, uint64_t total) {
    if (!task)
        return;
    pthread_mutex_lock(&task->lock);
    task->total = TS_MAX(total, 1);
    pthread_mutex_unlock(&task->lock);
}

void ts_progress_advance(ts_progress *task, uint64_t work) {
    if (!task || !task->plan->progress)
        return;
    pthread_mutex_lock(&task->lock);
    task->done += work;
    if (!task->total && task->done >= BLOCKS_BEFORE_REPORTS)
        task->total = count_blocks(task->plan) + 1;
    if (task->total)
        report(task, TS_MIN(task->done, task->total - 1), task->total);
    pthread_mutex_unlock(&task->lock);
}

void ts_progress_reach(ts_progress *task, uint64_t done, uint64_t total) {
    if (!task)
        return;
    pthread_mutex_lock(&task->lock);
    task->done = TS_MAX(task->done, done);
    task->total = TS_MAX(total, 1);
    report(task, TS_MIN(task->done, task->total - 1), task->total);
    pthread_mutex_unlock(&task->lock);
}

void ts_progress_wait(ts_progress *task) {
    if (task)
        report(task, 0, 0);
}
