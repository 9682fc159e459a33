/* Gives each worker of a scan an error of its own while it runs, and passes turns among them. */
#include "formats/shared/workers.h"

#include "engine/base/threads.h"

typedef struct {
    ts_scan *scan;
    ts_scan_task *task;
    void *context;
} parallel_scan;

static tseek_status run_worker(void *shared, unsigned worker, tseek_error *error) {
    const parallel_scan *job = shared;
    ts_reading *reading = ts_scan_reading(job->scan, worker);
    tseek_error *usual = reading->error;
    reading->error = error;
    tseek_status status = job->task(job->context, worker);
    reading->error = usual;
    return status;
}

tseek_status ts_scan_in_parallel(ts_scan *scan, unsigned workers, ts_scan_task *task,
                                 void *context) {
    return ts_parallel(workers, run_worker, &(parallel_scan){scan, task, context},
                       ts_scan_reading(scan, 0)->error);
}

bool ts_turns_await(ts_turns *turns, uint64_t turn) {
    pthread_mutex_lock(&turns->lock);
    while (turns->current != turn && !turns->are_over)
        pthread_cond_wait(&turns->passed, &turns->lock);
    pthread_mutex_unlock(&turns->lock);
    return !turns->are_over;
}

void ts_turns_pass(ts_turns *turns) {
    pthread_mutex_lock(&turns->lock);
    turns->current++;
    pthread_cond_broadcast(&turns->passed);
    pthread_mutex_unlock(&turns->lock);
}

void ts_turns_end(ts_turns *turns) {
    pthread_mutex_lock(&turns->lock);
    turns->are_over = true;
    pthread_cond_broadcast(&turns->passed);
    pthread_mutex_unlock(&turns->lock);
}
