#include "tools/cli/staged_file.h"

#include "tools/cli/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DESCRIPTORS "/proc/self/fd"

enum { LONGEST_TEMPORARY = sizeof ".traceseek-18446744073709551615" };

/* Where the temporary name starts, after its folder. */
static char *temporary_name(staged_file *file) {
    return file->temporary + (basename(file->target) - file->target);
}

/* Ends a stretch begun with signals_defer(), in which the temporary name may have been made. */
static int note_named(staged_file *file, bool named) {
    int error = named ? 0 : errno;
    file->named = named;
    signals_remove_on_exit(named ? file->temporary : NULL);
    signals_resume();
    return error;
}

static int create(staged_file *file) {
    snprintf(temporary_name(file), LONGEST_TEMPORARY, ".");
    if (access(DESCRIPTORS, X_OK) == 0 &&
        (file->descriptor = open(file->temporary, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600)) >= 0)
        return 0;
    /* Network file systems have no nameless files. */
    snprintf(temporary_name(file), LONGEST_TEMPORARY, ".traceseek-XXXXXX");
    signals_defer();
    file->descriptor = mkostemp(file->temporary, O_CLOEXEC);
    return note_named(file, file->descriptor >= 0);
}

int staged_file_open(staged_file *file, const char *target, mode_t mode) {
    size_t size = strlen(target) + 1;
    if (size + LONGEST_TEMPORARY > PATH_MAX)
        return ENAMETOOLONG;
    memcpy(file->target, target, size);
    memcpy(file->temporary, target, size);
    file->named = false;
    int error = create(file);
    if (!error)
        fchmod(file->descriptor, mode); /* some file systems have no modes */
    return error;
}

static bool link_as(const staged_file *file, const char *path) {
    char self[sizeof DESCRIPTORS "/2147483647"];
    snprintf(self, sizeof self, DESCRIPTORS "/%d", file->descriptor);
    return linkat(AT_FDCWD, self, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

static int link_as_temporary(staged_file *file) {
    struct stat status;
    if (fstat(file->descriptor, &status) != 0)
        return errno;
    snprintf(temporary_name(file), LONGEST_TEMPORARY, ".traceseek-%ju", (uintmax_t)status.st_ino);
    signals_defer();
    return note_named(file, link_as(file, file->temporary));
}

/* Gives 0, or an errno value. NFS may report a failure after it has renamed the file. */
static int rename_to_target(const staged_file *file) {
    if (rename(file->temporary, file->target) == 0)
        return 0;
    int error = errno;
    struct stat held, named;
    bool renamed = fstat(file->descriptor, &held) == 0 && lstat(file->target, &named) == 0 &&
                   named.st_ino == held.st_ino;
    return renamed ? 0 : error;
}

int staged_file_publish(staged_file *file) {
    if (TEMP_FAILURE_RETRY(fsync(file->descriptor)) != 0 && errno != EINVAL)
        return errno;
    if (!file->named && link_as(file, file->target))
        return 0;
    /* A link cannot replace a file, but renaming one can. */
    int error = file->named ? 0 : link_as_temporary(file);
    if (!error)
        error = rename_to_target(file);
    if (error)
        return error;
    file->named = false;
    return 0;
}

void staged_file_close(staged_file *file) {
    if (file->named)
        unlink(file->temporary);
    signals_remove_on_exit(NULL);
    close(file->descriptor);
}
