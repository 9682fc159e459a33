/* The draft of an index or of a file beside it, with the lock that makes other builders wait.
 *
 * The lock is the empty file NAME.tmp, and one that nobody holds is the leftover of a killed
 * process. It only saves work: where it fails to keep builders apart, as on a file system whose
 * locks hold within one machine, each still publishes a whole file of its own. */
#ifndef TS_LOCKED_DRAFT_H
#define TS_LOCKED_DRAFT_H

#include "engine/base/error.h"
#include "engine/base/files/draft_file.h"

typedef struct {
    ts_draft_file draft;
    int lock; /* negative if none could be had */
    char lock_path[PATH_MAX];
} ts_locked_draft;

typedef struct {
    bool (*go_on)(void *context); /* asked now and then while another process holds the lock */
    void *context;
} ts_wait_callback;

/* Waits for the lock, and gives a new file of mode 0600. On success, close it later. */
tseek_status ts_locked_draft_open(ts_locked_draft *locked, const char *final_path,
                                  ts_wait_callback waiting, tseek_error *error);
tseek_status ts_locked_draft_publish(ts_locked_draft *locked, tseek_error *error);
/* Lets the lock go, and removes the draft unless it was published. */
void ts_locked_draft_close(ts_locked_draft *locked);

/* Removes what a killed builder left, if it may. Never waits. */
void ts_locked_draft_sweep(const char *final_path);

#endif
