/* The audience of an index starts as everybody. Each file that was read narrows it, and so does
 * each folder on the way to such a file, unless that folder lies above the index too and so guards
 * it as well. What is left is everybody, one group, or the owner: no more than a mode can say. */
#include "engine/trace/access.h"

#include "engine/base/files/io.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/xattr.h>
#include <unistd.h>

#define ACCESS_LIST "system.posix_acl_access"

enum { PRIVATE = S_IRUSR | S_IWUSR, SHARED_BITS = S_IRWXG | S_IRWXO };

typedef struct {
    enum { OWNER, GROUP, EVERYBODY } scope;
    gid_t group;
} audience;

/* `right` is S_IROTH for a file, or S_IXOTH for a folder. */
static void narrow_by(audience *readers, const char *path, mode_t right) {
    struct stat status;
    /* With an access control list, the mode does not tell who is let in. */
    bool lets_group_in = stat(path, &status) == 0 && status.st_mode & right << 3 &&
                         getxattr(path, ACCESS_LIST, NULL, 0) <= 0;
    if (lets_group_in && status.st_mode & right)
        return;
    if (lets_group_in && readers->scope == EVERYBODY)
        *readers = (audience){GROUP, status.st_gid};
    else if (!lets_group_in || status.st_gid != readers->group)
        readers->scope = OWNER;
}

static bool is_within(const char *path, const char *folder) {
    size_t size = strlen(folder);
    return strncmp(path, folder, size) == 0 && (!path[size] || path[size] == '/');
}

static void narrow_by_folders(audience *readers, const char *file, const char *index_folder) {
    char path[PATH_MAX], real_index_folder[PATH_MAX];
    if (!realpath(file, path) || !realpath(index_folder, real_index_folder)) {
        readers->scope = OWNER;
        return;
    }
    for (char *slash; (slash = strrchr(path, '/'));) {
        *slash = '\0';
        if (is_within(real_index_folder, path))
            return;
        narrow_by(readers, path, S_IXOTH);
    }
}

/* The usual case, which is told without resolving either path. `folder` ends with a slash. */
static bool lies_directly_in(const char *file, const char *folder) {
    struct stat status;
    size_t size = strlen(folder);
    return strncmp(file, folder, size) == 0 && !strchr(file + size, '/') &&
           lstat(file, &status) == 0 && !S_ISLNK(status.st_mode);
}

/* Away from its trace an index is private, unless its folder is setgid, and so meant for sharing.
 */
static audience audience_of(const char *index, bool is_beside, const ts_inputs *inputs) {
    char folder[PATH_MAX];
    ts_split_path(index, folder);
    struct stat status;
    if (!is_beside && (stat(folder, &status) != 0 || !(status.st_mode & S_ISGID)))
        return (audience){.scope = OWNER};
    audience readers = {.scope = EVERYBODY};
    for (uint32_t i = 0; i < inputs->count && readers.scope != OWNER; i++) {
        const char *file = ts_source_full_path(ts_inputs_file(inputs, i));
        narrow_by(&readers, file, S_IROTH);
        if (!lies_directly_in(file, folder))
            narrow_by_folders(&readers, file, folder);
    }
    return readers;
}

/* The most that a file of this group may grant. */
static mode_t widest_mode(audience readers, gid_t group) {
    if (readers.scope == EVERYBODY)
        return PRIVATE | S_IRGRP | S_IROTH;
    return readers.scope == GROUP && readers.group == group ? PRIVATE | S_IRGRP : PRIVATE;
}

/* umask() tells the mask only by changing it, which other threads would feel. */
static mode_t read_umask(void) {
    char text[256] = "";
    int file = ts_open("/proc/self/status", O_RDONLY, 0);
    if (file < 0)
        return SHARED_BITS;
    const char *line = ts_read_at(file, 0, text, sizeof text - 1) ? strstr(text, "\nUmask:") : NULL;
    close(file);
    return line ? (mode_t)strtoul(line + strlen("\nUmask:"), NULL, 8) & SHARED_BITS : SHARED_BITS;
}

void ts_access_grant(int draft, const ts_index_path *index_path, const ts_inputs *inputs) {
    audience readers = audience_of(index_path->write, index_path->is_beside, inputs);
    if (readers.scope == OWNER)
        return;
    if (readers.scope == GROUP && fchown(draft, (uid_t)-1, readers.group) != 0)
        return;
    /* A list that the draft took from its folder would come into force with the group's bits. */
    if (fremovexattr(draft, ACCESS_LIST) == 0 || errno == ENODATA || errno == ENOTSUP)
        fchmod(draft, widest_mode(readers, readers.group) & ~read_umask());
}

/* False if there was nothing to take away. */
static bool narrow_file(const char *path, const struct stat *status, audience readers) {
    mode_t excess = status->st_mode & SHARED_BITS & ~widest_mode(readers, status->st_gid);
    int file = excess ? ts_open(path, O_RDONLY | O_NOFOLLOW, 0) : -1;
    if (file >= 0) {
        fchmod(file, status->st_mode & (S_IRWXU | S_IRWXG | S_IRWXO) & ~excess);
        close(file);
    }
    return excess;
}

static bool is_ours_and_shared(const char *path, struct stat *status) {
    return lstat(path, status) == 0 && status->st_uid == geteuid() && status->st_mode & SHARED_BITS;
}

void ts_access_narrow(const char *path, const ts_index_path *index_path, const ts_inputs *inputs) {
    struct stat status;
    if (!is_ours_and_shared(path, &status))
        return;
    /* The owner may have shared it on purpose, so its place is not held against it. */
    audience readers = audience_of(path, true, inputs);
    if (!narrow_file(path, &status, readers))
        return;
    char sidecar[PATH_MAX];
    for (ts_sidecar_kind kind = 0; kind < TS_SIDECAR_KINDS; kind++) {
        ts_index_path_sidecar(index_path, kind, sidecar);
        if (is_ours_and_shared(sidecar, &status))
            narrow_file(sidecar, &status, readers);
    }
}
