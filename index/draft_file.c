#include "index/draft_file.h"

#include "engine/base/dictionary.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { POLL_NS = 2000000 };
enum { OPEN_FLAGS = O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC | O_NONBLOCK };

typedef enum { TAKEN, TRY_AGAIN, NO_LOCK, FAILED, CANCELLED } attempt;

static const char *draft_path(const ts_draft_file *draft) {
    return (const char *)draft->path.data;
}

static attempt wait_for_lock(int file, ts_patience patience) {
    while (flock(file, LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK && errno != EINTR)
            return NO_LOCK;
        if (patience.go_on && !patience.go_on(patience.context))
            return CANCELLED;
        nanosleep(&(struct timespec){.tv_nsec = POLL_NS}, NULL);
    }
    return TAKEN;
}

static attempt remove_stranger(const ts_draft_file *draft) {
    return unlink(draft_path(draft)) == 0 || errno == ENOENT ? TRY_AGAIN : NO_LOCK;
}

static attempt claim(const ts_draft_file *draft) {
    struct stat held, named;
    if (fstat(draft->file, &held) != 0)
        return FAILED;
    /* The builder that we waited for has renamed or removed this file. */
    if (lstat(draft_path(draft), &named) != 0 || named.st_ino != held.st_ino)
        return TRY_AGAIN;
    /* What is not plainly a new file may be a leftover or a link to anything: never write to it. */
    if (!S_ISREG(held.st_mode) || held.st_nlink > 1 || held.st_size)
        return remove_stranger(draft);
    return TAKEN;
}

static attempt try_shared_name(ts_draft_file *draft, ts_patience patience) {
    draft->file = open(draft_path(draft), OPEN_FLAGS, 0666);
    if (draft->file < 0)
        return errno == ELOOP ? remove_stranger(draft) : NO_LOCK;
    attempt outcome = wait_for_lock(draft->file, patience);
    if (outcome == NO_LOCK)
        unlink(draft_path(draft));
    if (outcome == TAKEN)
        outcome = claim(draft);
    if (outcome != TAKEN)
        close(draft->file);
    return outcome;
}

/* Without a lock (the file system has none, or the name is another user's), builders may double
 * the work, but each publishes a whole file. */
static attempt try_private_name(ts_draft_file *draft) {
    ts_put_format(&draft->path, "-%016" PRIx64, ts_random_seed());
    if (draft->path.failed)
        return FAILED;
    draft->file = open(draft_path(draft), OPEN_FLAGS | O_EXCL, 0666);
    return draft->file < 0 ? FAILED : TAKEN;
}

tseek_status ts_draft_file_open(ts_draft_file *draft, const char *final_path, ts_patience patience,
                                tseek_error *error) {
    *draft = (ts_draft_file){.file = -1, .final_path = final_path};
    ts_put_format(&draft->path, "%s.tmp", final_path);
    TS_TRY(ts_buffer_status(&draft->path, error));
    attempt outcome;
    do
        outcome = try_shared_name(draft, patience);
    while (outcome == TRY_AGAIN);
    if (outcome == NO_LOCK)
        outcome = try_private_name(draft);
    if (outcome == TAKEN)
        return TSEEK_OK;
    tseek_status status = outcome == CANCELLED
                              ? ts_fail(error, TSEEK_E_CANCELLED, "cancelled")
                              : ts_fail_errno(error, final_path, "create the index");
    ts_buffer_release(&draft->path);
    return status;
}

tseek_status ts_draft_file_publish(ts_draft_file *draft, tseek_error *error) {
    /* The folder is not synced: an index that a power cut un-names is just built again. */
    if ((fdatasync(draft->file) != 0 && errno != EINVAL) ||
        rename(draft_path(draft), draft->final_path) != 0) {
        tseek_status status = ts_fail_errno(error, draft->final_path, "write the index");
        ts_draft_file_abandon(draft);
        return status;
    }
    close(draft->file);
    ts_buffer_release(&draft->path);
    return TSEEK_OK;
}

void ts_draft_file_abandon(ts_draft_file *draft) {
    unlink(draft_path(draft));
    close(draft->file);
    ts_buffer_release(&draft->path);
}
