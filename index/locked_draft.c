/* Lets one process at a time build an index: see locked_draft.h. */
#include "index/locked_draft.h"

#include "engine/base/files/io.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { POLL_NS = 2000000 };

typedef enum { TAKEN, TRY_AGAIN, NO_LOCK, FAILED, CANCELLED } attempt;

static bool name_lock(char path[PATH_MAX], const char *final_path) {
    errno = ENAMETOOLONG;
    return snprintf(path, PATH_MAX, "%s.tmp", final_path) < PATH_MAX;
}

/* Unlocks first, since a child that the host program has forked shares the lock. */
static void let_go(int file) {
    flock(file, LOCK_UN);
    close(file);
}

/* TAKEN means that the name is ours to remove. */
static attempt lock_name(const char *path, int file, ts_wait_callback waiting) {
    while (flock(file, LOCK_EX | LOCK_NB) != 0) {
        if (errno == EINTR)
            continue;
        if (errno != EWOULDBLOCK)
            return NO_LOCK;
        if (!waiting.go_on || !waiting.go_on(waiting.context))
            return CANCELLED;
        nanosleep(&(struct timespec){.tv_nsec = POLL_NS}, NULL);
    }
    struct stat held, named;
    /* Whoever held the lock before may have removed the file, and NFS then calls it stale. */
    if (fstat(file, &held) != 0 || lstat(path, &named) != 0)
        return errno == ENOENT || errno == ESTALE ? TRY_AGAIN : FAILED;
    return named.st_ino == held.st_ino ? TAKEN : TRY_AGAIN;
}

static attempt remove_name(const char *path) {
    return unlink(path) == 0 || errno == ENOENT ? TRY_AGAIN : NO_LOCK;
}

/* Waits until no builder holds the lock. If it is still there, its builder was killed. */
static attempt clear_lock(const char *path, ts_wait_callback waiting) {
    /* NFS locks only what is open for writing; elsewhere, reading will do. */
    int file = ts_open(path, O_RDWR | O_NOFOLLOW, 0);
    if (file < 0 && errno == EACCES)
        file = ts_open(path, O_RDONLY | O_NOFOLLOW, 0);
    if (file < 0)
        return errno == ENOENT ? TRY_AGAIN : errno == ELOOP ? remove_name(path) : NO_LOCK;
    attempt outcome = lock_name(path, file, waiting);
    if (outcome == TAKEN) {
        ts_draft_file_sweep(path);
        outcome = remove_name(path);
    }
    let_go(file);
    return outcome;
}

static attempt try_lock(ts_locked_draft *locked, ts_wait_callback waiting) {
    int file = ts_open(locked->lock_path, O_RDWR | O_CREAT | O_EXCL, 0600);
    if (file < 0)
        return errno == EEXIST ? clear_lock(locked->lock_path, waiting) : FAILED;
    attempt outcome = lock_name(locked->lock_path, file, waiting);
    if (outcome == NO_LOCK)
        unlink(locked->lock_path);
    if (outcome == TAKEN)
        locked->lock = file;
    else
        let_go(file);
    return outcome;
}

static void unlock(const ts_locked_draft *locked) {
    if (locked->lock < 0)
        return;
    unlink(locked->lock_path);
    let_go(locked->lock);
}

tseek_status ts_locked_draft_open(ts_locked_draft *locked, const char *final_path,
                                  ts_wait_callback waiting, tseek_error *error) {
    locked->lock = -1;
    attempt outcome = name_lock(locked->lock_path, final_path) ? TRY_AGAIN : FAILED;
    while (outcome == TRY_AGAIN)
        outcome = try_lock(locked, waiting);
    if (outcome == CANCELLED)
        return ts_fail_cancelled(error);
    if (outcome == FAILED ||
        !ts_draft_file_open(&locked->draft, final_path, locked->lock_path, 0600)) {
        tseek_status status = ts_fail_storage(error, final_path, "create the index");
        unlock(locked);
        return status;
    }
    /* Listing the folder for each first build would be slow among thousands of traces. */
    if (outcome == NO_LOCK || (locked->draft.named && access(final_path, F_OK) == 0))
        ts_draft_file_sweep(locked->lock_path);
    return TSEEK_OK;
}

tseek_status ts_locked_draft_publish(ts_locked_draft *locked, tseek_error *error) {
    return ts_draft_file_publish(&locked->draft)
               ? TSEEK_OK
               : ts_fail_storage(error, locked->draft.final_path, "write the index");
}

void ts_locked_draft_close(ts_locked_draft *locked) {
    ts_draft_file_close(&locked->draft);
    unlock(locked);
}

void ts_locked_draft_sweep(const char *final_path) {
    char path[PATH_MAX];
    if (name_lock(path, final_path))
        clear_lock(path, (ts_wait_callback){0});
}
