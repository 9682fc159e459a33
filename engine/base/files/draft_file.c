/* Publishes a file whole or not at all: see draft_file.h. */
#include "engine/base/files/draft_file.h"

#include "engine/base/files/io.h"
#include "engine/base/files/path.h"
#include "engine/base/hash.h"
#include "engine/base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define DESCRIPTORS "/proc/self/fd"

enum { DAY_SECONDS = 24 * 60 * 60 };

static uint32_t machine_id(void) {
    char name[HOST_NAME_MAX + 1] = "";
    gethostname(name, HOST_NAME_MAX);
    return (uint32_t)ts_hash(ts_text_of(name), 0);
}

bool ts_draft_file_open(ts_draft_file *draft, const char *final_path, const char *stem,
                        mode_t mode) {
    draft->final_path = final_path;
    draft->named = false;
    errno = ENAMETOOLONG;
    if (snprintf(draft->path, PATH_MAX, "%s-%08" PRIx32 "-%d-%08" PRIx32, stem, machine_id(),
                 (int)getpid(), (uint32_t)ts_random_seed()) >= PATH_MAX)
        return false;
    char folder[PATH_MAX];
    ts_split_path(stem, folder);
    if (access(DESCRIPTORS, X_OK) == 0 &&
        (draft->file = ts_open(folder, O_TMPFILE | O_RDWR, mode)) >= 0)
        return true;
    /* Network file systems have no nameless files. With O_EXCL no link is followed, and no file
     * that was already there is ever written to. */
    draft->file = ts_open(draft->path, O_RDWR | O_CREAT | O_EXCL, mode);
    draft->named = draft->file >= 0;
    return draft->named;
}

static bool link_as(const ts_draft_file *draft, const char *path) {
    char self[sizeof DESCRIPTORS "/-2147483648"];
    snprintf(self, sizeof self, DESCRIPTORS "/%d", draft->file);
    return linkat(AT_FDCWD, self, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

/* NFS may report a failure after it has renamed the file. */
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

bool ts_draft_file_publish(ts_draft_file *draft) {
    /* The folder is not synced: after a power cut the name leads to the old file or the new. */
    if (TS_RETRY_INTERRUPTED(fsync(draft->file)) != 0 && errno != EINVAL)
        return false;
    if (!draft->named && link_as(draft, draft->final_path))
        return true;
    /* A link cannot replace a file, but renaming one can. */
    if (!draft->named)
        draft->named = link_as(draft, draft->path);
    if (!draft->named || !take_final_name(draft))
        return false;
    draft->named = false;
    return true;
}

void ts_draft_file_unlink(const ts_draft_file *draft) {
    if (draft->named)
        unlink(draft->path);
}

void ts_draft_file_close(ts_draft_file *draft) {
    close(draft->file);
    ts_draft_file_unlink(draft);
    draft->named = false;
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

void ts_draft_file_sweep(const char *stem) {
    char path[PATH_MAX];
    const char *prefix = ts_split_path(stem, path);
    size_t size = strlen(prefix);
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strncmp(entry->d_name, prefix, size) == 0 && entry->d_name[size] == '-' &&
            is_abandoned(folder, entry->d_name, entry->d_name + size + 1))
            unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
}
