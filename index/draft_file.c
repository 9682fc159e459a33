#include "index/draft_file.h"

#include "engine/base/files/io.h"
#include "engine/base/spill/dictionary.h"
#include "engine/base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { POLL_NS = 2000000, DAY_SECONDS = 24 * 60 * 60 };
/* With O_EXCL no link is followed, and no file that was already there is ever written to. */
enum { CREATE = O_RDWR | O_CREAT | O_EXCL };

typedef enum { TAKEN, TRY_AGAIN, NO_LOCK, FAILED, CANCELLED } attempt;

static bool name_draft(ts_draft_file *draft, const char *final_path, const char *ending) {
    draft->final_path = final_path;
    errno = ENAMETOOLONG;
    return snprintf(draft->path, PATH_MAX, "%s.tmp%s", final_path, ending) < PATH_MAX;
}

/* Unlocks first, since a child that the host program has forked shares the lock. */
static void let_go(int file) {
    flock(file, LOCK_UN);
    close(file);
}

/* TAKEN means that the name is ours to rename or remove. */
static attempt lock_name(const char *path, int file, ts_patience patience) {
    while (flock(file, LOCK_EX | LOCK_NB) != 0) {
        if (errno == EINTR)
            continue;
        if (errno != EWOULDBLOCK)
            return NO_LOCK;
        if (!patience.go_on || !patience.go_on(patience.context))
            return CANCELLED;
        nanosleep(&(struct timespec){.tv_nsec = POLL_NS}, NULL);
    }
    struct stat held, named;
    if (fstat(file, &held) != 0)
        return FAILED;
    if (lstat(path, &named) != 0)
        return errno == ENOENT ? TRY_AGAIN : FAILED;
    /* Whoever held the lock before may have renamed or removed the file. */
    return named.st_ino == held.st_ino ? TAKEN : TRY_AGAIN;
}

static attempt remove_name(const char *path) {
    return unlink(path) == 0 || errno == ENOENT ? TRY_AGAIN : NO_LOCK;
}

/* Waits until no builder holds what has this name, and removes it if it is still there. */
static attempt clear_name(const char *path, ts_patience patience) {
    /* NFS locks only what is open for writing; elsewhere, reading will do for another user's. */
    int file = ts_open(path, O_RDWR | O_NOFOLLOW, 0);
    if (file < 0 && errno == EACCES)
        file = ts_open(path, O_RDONLY | O_NOFOLLOW, 0);
    if (file < 0)
        return errno == ENOENT ? TRY_AGAIN : errno == ELOOP ? remove_name(path) : NO_LOCK;
    attempt outcome = lock_name(path, file, patience);
    if (outcome == TAKEN)
        outcome = remove_name(path);
    let_go(file);
    return outcome;
}

static attempt try_shared_name(ts_draft_file *draft, mode_t mode, ts_patience patience) {
    draft->file = ts_open(draft->path, CREATE, mode);
    if (draft->file < 0)
        return errno == EEXIST ? clear_name(draft->path, patience) : FAILED;
    attempt outcome = lock_name(draft->path, draft->file, patience);
    if (outcome == NO_LOCK)
        unlink(draft->path);
    if (outcome != TAKEN)
        let_go(draft->file);
    return outcome;
}

static uint32_t machine_id(void) {
    char name[HOST_NAME_MAX + 1] = "";
    gethostname(name, HOST_NAME_MAX);
    return (uint32_t)ts_hash(ts_text_of(name), 0);
}

/* `maker` is the "MACHINE-PID-" in a private name. Only age tells of another machine's draft. */
static bool is_abandoned(DIR *folder, const char *name, const char *maker) {
    char *rest;
    if (strtoul(maker, &rest, 16) == machine_id() && *rest == '-' &&
        kill((pid_t)strtol(rest + 1, NULL, 10), 0) != 0 && errno == ESRCH)
        return true;
    struct stat status;
    return fstatat(dirfd(folder), name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
           status.st_mtime < time(NULL) - DAY_SECONDS;
}

static void sweep_private_names(const char *shared_path) {
    const char *shared = strrchr(shared_path, '/') + 1;
    size_t size = strlen(shared);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s", (int)(shared - shared_path), shared_path);
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strncmp(entry->d_name, shared, size) == 0 && entry->d_name[size] == '-' &&
            is_abandoned(folder, entry->d_name, entry->d_name + size + 1))
            unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
}

/* Without a lock (the file system has none, or the name is another user's), builders may double
 * the work, but each publishes a whole file. */
static attempt try_private_name(ts_draft_file *draft, mode_t mode) {
    sweep_private_names(draft->path);
    char ending[32];
    snprintf(ending, sizeof ending, "-%08" PRIx32 "-%d-%08" PRIx32, machine_id(), (int)getpid(),
             (uint32_t)ts_random_seed());
    if (!name_draft(draft, draft->final_path, ending))
        return FAILED;
    draft->file = ts_open(draft->path, CREATE, mode);
    return draft->file < 0 ? FAILED : TAKEN;
}

tseek_status ts_draft_file_open(ts_draft_file *draft, const char *final_path, mode_t mode,
                                ts_patience patience, tseek_error *error) {
    attempt outcome = name_draft(draft, final_path, "") ? TRY_AGAIN : FAILED;
    while (outcome == TRY_AGAIN)
        outcome = try_shared_name(draft, mode, patience);
    if (outcome == NO_LOCK)
        outcome = try_private_name(draft, mode);
    if (outcome == CANCELLED)
        return ts_fail_cancelled(error);
    return outcome == TAKEN ? TSEEK_OK : ts_fail_storage(error, final_path, "create the index");
}

/* NFS may report a failure after it has renamed the file, and the draft's name may by then be
 * another builder's. */
static bool take_final_name(const ts_draft_file *draft) {
    if (rename(draft->path, draft->final_path) == 0)
        return true;
    int cause = errno;
    struct stat held, named;
    bool renamed = fstat(draft->file, &held) == 0 && lstat(draft->final_path, &named) == 0 &&
                   named.st_ino == held.st_ino;
    errno = cause;
    return renamed;
}

tseek_status ts_draft_file_publish(ts_draft_file *draft, tseek_error *error) {
    /* The folder is not synced: an index that a power cut un-names is just built again. */
    if ((TEMP_FAILURE_RETRY(fdatasync(draft->file)) != 0 && errno != EINVAL) ||
        !take_final_name(draft)) {
        tseek_status status = ts_fail_storage(error, draft->final_path, "write the index");
        ts_draft_file_abandon(draft);
        return status;
    }
    let_go(draft->file);
    return TSEEK_OK;
}

void ts_draft_file_abandon(ts_draft_file *draft) {
    unlink(draft->path);
    let_go(draft->file);
}

void ts_draft_file_sweep(const char *final_path) {
    ts_draft_file draft;
    if (name_draft(&draft, final_path, ""))
        clear_name(draft.path, (ts_patience){0});
}
