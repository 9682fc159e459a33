/* Chooses between the trace's folder, the index folder and the user's cache. */
#include "engine/trace/index_path.h"

#include "engine/base/files/io.h"
#include "engine/base/hash.h"
#include "engine/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

/* Leaves room in NAME_MAX for a hash and the endings of an index's other files. */
enum { MOST_NAME_BYTES = 180 };

static tseek_status path_beside(const ts_settings *settings, ts_path trace, bool is_folder,
                                ts_arena *arena, const char **path, tseek_error *error) {
    ts_path named = trace;
    if (is_folder)
        TS_TRY(ts_path_join(arena, trace, "traceseek", &named, error));
    const char *name = strrchr(named.full, '/') + 1;
    uint64_t hash = ts_hash(ts_text_of(name), ts_hash(ts_text_of(settings->reading), 0));
    if (*settings->reading || strlen(name) > MOST_NAME_BYTES)
        *path = ts_arena_format(arena, "%.*s%.*s.%016" PRIx64 ".tseek", (int)(name - named.full),
                                named.full, MOST_NAME_BYTES, name, hash);
    else
        *path = ts_arena_format(arena, "%s.tseek", named.full);
    return *path ? TSEEK_OK : ts_fail_memory(error);
}

static tseek_status path_in(const ts_settings *settings, const char *folder, const char *below,
                            ts_path trace, ts_arena *arena, const char **path, tseek_error *error) {
    char real[PATH_MAX];
    if (!realpath(trace.full, real))
        return ts_fail_errno(error, ts_path_shown(trace), "open it");
    uint64_t hash = ts_hash(ts_text_of(real), ts_hash(ts_text_of(settings->reading), 0));
    *path = ts_arena_format(arena, "%s%s/%.*s.%016" PRIx64 ".tseek", folder, below, MOST_NAME_BYTES,
                            strrchr(real, '/') + 1, hash);
    return *path ? TSEEK_OK : ts_fail_memory(error);
}

static bool may_write_beside(const char *path) {
    char folder[PATH_MAX];
    ts_split_path(path, folder);
    return access(folder, W_OK | X_OK) == 0;
}

/* Whether another user's file has the name, and this user may not both read and replace it. */
static bool is_taken(const char *path) {
    struct stat file, parent;
    if (lstat(path, &file) != 0 || file.st_uid == geteuid() || geteuid() == 0)
        return false;
    /* In a sticky folder such as /tmp, a file is its owner's alone to replace. */
    char folder[PATH_MAX];
    ts_split_path(path, folder);
    return access(path, R_OK) != 0 || (stat(folder, &parent) == 0 && parent.st_mode & S_ISVTX);
}

/* Users who share a folder share an index in it while they can. One who cannot has a second name,
 * with the user's id in it. */
static tseek_status find_in_index_folder(const ts_settings *settings, ts_path trace,
                                         ts_arena *arena, ts_index_path *index_path,
                                         tseek_error *error) {
    const char *shared;
    TS_TRY(path_in(settings, settings->index_folder, "", trace, arena, &shared, error));
    const char *own = ts_arena_format(arena, "%.*s.%u.tseek", (int)(strrchr(shared, '.') - shared),
                                      shared, (unsigned)geteuid());
    if (!own)
        return ts_fail_memory(error);
    index_path->read = access(own, F_OK) == 0 ? own : shared;
    index_path->write = is_taken(shared) ? own : index_path->read;
    return TSEEK_OK;
}

tseek_status ts_index_path_find(const ts_settings *settings, ts_path trace, bool is_folder,
                                ts_arena *arena, ts_index_path *index_path, tseek_error *error) {
    *index_path = (ts_index_path){0};
    if (settings->index_folder)
        return find_in_index_folder(settings, trace, arena, index_path, error);
    TS_TRY(path_beside(settings, trace, is_folder, arena, &index_path->read, error));
    index_path->is_beside = may_write_beside(index_path->read) && !is_taken(index_path->read);
    if (index_path->is_beside) {
        index_path->write = index_path->read;
        return TSEEK_OK;
    }

    const char *cache = getenv("XDG_CACHE_HOME"), *user = getenv("HOME");
    index_path->is_cache = true;
    if (cache && cache[0] == '/')
        TS_TRY(path_in(settings, cache, "/traceseek", trace, arena, &index_path->write, error));
    else if (user && user[0] == '/')
        TS_TRY(
            path_in(settings, user, "/.cache/traceseek", trace, arena, &index_path->write, error));
    /* An index that someone else left beside the trace serves until it has failed us once. */
    if (index_path->write && access(index_path->write, F_OK) == 0)
        index_path->read = index_path->write;
    return TSEEK_OK;
}

bool ts_is_index_name(const char *name) {
    for (const char *at = name; (at = strstr(at, ".tseek"));) {
        at += strlen(".tseek");
        if (!*at || *at == '-' || strncmp(at, ".tmp", strlen(".tmp")) == 0)
            return true;
    }
    return false;
}

void ts_index_path_sidecar(const ts_index_path *index_path, ts_sidecar_kind kind,
                           char path[static PATH_MAX]) {
    static const char *const endings[TS_SIDECAR_FIRST_ARG] = {
        [TS_SIDECAR_OVERVIEW] = "-overview", [TS_SIDECAR_LINKS] = "-links"};
    char of_slot[sizeof "-arg4294967295"];
    snprintf(of_slot, sizeof of_slot, "-arg%u", (unsigned)(kind - TS_SIDECAR_FIRST_ARG));
    const char *ending = kind < TS_SIDECAR_FIRST_ARG ? endings[kind] : of_slot;
    const char *index = index_path->write ? index_path->write : index_path->read;
    snprintf(path, PATH_MAX, "%s%s", index, ending);
    if (index_path->write && is_taken(path))
        snprintf(path, PATH_MAX, "%s%s.%u", index, ending, (unsigned)geteuid());
}

void ts_index_path_remove_sidecars(const ts_index_path *index_path) {
    char path[PATH_MAX];
    for (ts_sidecar_kind kind = 0; kind < TS_SIDECAR_KINDS; kind++) {
        ts_index_path_sidecar(index_path, kind, path);
        unlink(path);
    }
}

tseek_status ts_index_path_prepare(const ts_index_path *index_path, tseek_error *error) {
    if (!index_path->write)
        return ts_fail(
            error, TSEEK_E_IO,
            "its index cannot be written beside it, and neither XDG_CACHE_HOME nor HOME is set; "
            "name a folder for the index with `index_dir`");
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", index_path->write);
    for (char *slash = folder; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (access(folder, F_OK) != 0 && mkdir(folder, index_path->is_cache ? 0700 : 0777) != 0 &&
            errno != EEXIST)
            return ts_fail_storage(error, folder, "create this folder for the index");
    }
    return TSEEK_OK;
}

bool ts_index_path_discard(const ts_index_path *index_path, uint64_t inode) {
    struct stat status;
    if (stat(index_path->read, &status) != 0 || status.st_ino != inode ||
        unlink(index_path->read) == 0)
        return true;
    /* It is not ours to remove; an empty file where ours would be takes precedence over it. */
    tseek_error ignored;
    if (index_path->write == index_path->read || ts_index_path_prepare(index_path, &ignored) < 0)
        return false;
    int file = ts_open(index_path->write, O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (file >= 0)
        close(file);
    return file >= 0 || errno == EEXIST;
}
