#include "engine/trace/home.h"

#include "engine/base/files/io.h"
#include "engine/base/spill/dictionary.h"
#include "engine/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

/* Leaves room in NAME_MAX for a hash and the endings of an index's other files. */
enum { MOST_NAME_BYTES = 180 };

static tseek_status path_beside(const ts_request *request, ts_path trace, bool is_folder,
                                ts_arena *arena, const char **path, tseek_error *error) {
    ts_path named = trace;
    if (is_folder)
        TS_TRY(ts_path_join(arena, trace, "traceseek", &named, error));
    const char *name = strrchr(named.full, '/') + 1;
    uint64_t hash = ts_hash(ts_text_of(name), ts_hash(ts_text_of(request->reading), 0));
    if (*request->reading || strlen(name) > MOST_NAME_BYTES)
        *path = ts_arena_format(arena, "%.*s%.*s.%016" PRIx64 ".tseek", (int)(name - named.full),
                                named.full, MOST_NAME_BYTES, name, hash);
    else
        *path = ts_arena_format(arena, "%s.tseek", named.full);
    return *path ? TSEEK_OK : ts_fail_memory(error);
}

static tseek_status path_in(const ts_request *request, const char *folder, const char *below,
                            ts_path trace, ts_arena *arena, const char **path, tseek_error *error) {
    char real[PATH_MAX];
    if (!realpath(trace.full, real))
        return ts_fail_errno(error, ts_path_shown(trace), "open it");
    uint64_t hash = ts_hash(ts_text_of(real), ts_hash(ts_text_of(request->reading), 0));
    *path = ts_arena_format(arena, "%s%s/%.*s.%016" PRIx64 ".tseek", folder, below, MOST_NAME_BYTES,
                            strrchr(real, '/') + 1, hash);
    return *path ? TSEEK_OK : ts_fail_memory(error);
}

static bool can_replace(const char *path) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", (int)(strrchr(path, '/') + 1 - path), path);
    if (access(folder, W_OK | X_OK) != 0)
        return false;
    /* In a sticky folder such as /tmp, a file is its owner's alone to replace. */
    struct stat file, parent;
    return lstat(path, &file) != 0 || file.st_uid == geteuid() || geteuid() == 0 ||
           stat(folder, &parent) != 0 || !(parent.st_mode & S_ISVTX);
}

tseek_status ts_home_find(const ts_request *request, ts_path trace, bool is_folder, ts_arena *arena,
                          ts_home *home, tseek_error *error) {
    if (request->index_folder)
        TS_TRY(path_in(request, request->index_folder, "", trace, arena, &home->read, error));
    else
        TS_TRY(path_beside(request, trace, is_folder, arena, &home->read, error));
    home->write = home->read;
    home->is_cache = false;
    if (request->index_folder || can_replace(home->read))
        return TSEEK_OK;

    const char *cache = getenv("XDG_CACHE_HOME"), *user = getenv("HOME");
    home->write = NULL;
    home->is_cache = true;
    if (cache && cache[0] == '/')
        TS_TRY(path_in(request, cache, "/traceseek", trace, arena, &home->write, error));
    else if (user && user[0] == '/')
        TS_TRY(path_in(request, user, "/.cache/traceseek", trace, arena, &home->write, error));
    /* An index that someone else left beside the trace serves until it has failed us once. */
    if (home->write && access(home->write, F_OK) == 0)
        home->read = home->write;
    return TSEEK_OK;
}

tseek_status ts_home_prepare(const ts_home *home, tseek_error *error) {
    if (!home->write)
        return ts_fail(
            error, TSEEK_E_IO,
            "its folder cannot be written to, and neither XDG_CACHE_HOME nor HOME is set; "
            "name a folder for the index with --index-dir");
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", home->write);
    for (char *slash = folder; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (access(folder, F_OK) != 0 && mkdir(folder, home->is_cache ? 0700 : 0777) != 0 &&
            errno != EEXIST)
            return ts_fail_storage(error, folder, "create this folder for the index");
    }
    return TSEEK_OK;
}

bool ts_home_discard(const ts_home *home, uint64_t inode) {
    struct stat status;
    if (stat(home->read, &status) != 0 || status.st_ino != inode || unlink(home->read) == 0)
        return true;
    /* It is not ours to remove; an empty file where ours would be takes precedence over it. */
    tseek_error ignored;
    if (home->write == home->read || ts_home_prepare(home, &ignored) < 0)
        return false;
    int file = ts_open(home->write, O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (file >= 0)
        close(file);
    return file >= 0 || errno == EEXIST;
}
