/* For a scan on several threads: runs its workers, and lets them take turns in order. */
#ifndef TS_WORKERS_H
#define TS_WORKERS_H

#include "formats/reader.h"

#include <pthread.h>
#include <stdatomic.h>

/* It puts its failure into the error of ts_scan_reading(scan, worker). */
typedef tseek_status ts_scan_task(void *context, unsigned worker);

/* As ts_parallel(). The failure that it gives is left in the error of the scan's own reading. */
tseek_status ts_scan_in_parallel(ts_scan *scan, unsigned workers, ts_scan_task *task,
                                 void *context);

/* Workers read pieces of a file side by side, and then each has its turn at what depends on the
 * pieces before. Turns are numbered from 0, as the pieces are. */
typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t passed;
    uint64_t current;
    atomic_bool are_over;
} ts_turns;

#define TS_TURNS_INITIALIZER                                                                       \
    { .lock = PTHREAD_MUTEX_INITIALIZER, .passed = PTHREAD_COND_INITIALIZER }

/* False if the turns are over, so that this one will never come. */
bool ts_turns_await(ts_turns *turns, uint64_t turn);
void ts_turns_pass(ts_turns *turns);
/* Wakes all who wait. Any worker may call it at any time, as one that fails must. */
void ts_turns_end(ts_turns *turns);

#endif
