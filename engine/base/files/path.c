/* Keeps a path both as it was given and as an absolute one. */
#include "engine/base/files/path.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

const char *ts_split_path(const char *path, char folder[static PATH_MAX]) {
    const char *name = strrchr(path, '/') + 1;
    snprintf(folder, PATH_MAX, "%.*s", (int)(name - path), path);
    return name;
}

tseek_status ts_path_join(ts_arena *arena, ts_path folder, const char *name, ts_path *path,
                          tseek_error *error) {
    if (name[0] == '/') {
        *path = (ts_path){ts_arena_format(arena, "%s", name), 0};
    } else {
        const char *slash = folder.full[strlen(folder.full) - 1] == '/' ? "" : "/";
        *path = (ts_path){ts_arena_format(arena, "%s%s%s", folder.full, slash, name), folder.given};
    }
    return path->full ? TSEEK_OK : ts_fail_memory(error);
}

tseek_status ts_path_make(ts_arena *arena, const char *given, ts_path *path, tseek_error *error) {
    char working[PATH_MAX];
    if (given[0] != '/' && !getcwd(working, sizeof working))
        return ts_fail_errno(error, given, "find the working folder");
    TS_TRY(ts_path_join(arena, (ts_path){working, 0}, given, path, error));
    path->given = strlen(path->full) - strlen(given);
    return TSEEK_OK;
}

tseek_status ts_path_folder(ts_arena *arena, ts_path file, ts_path *folder, tseek_error *error) {
    size_t size = (size_t)(strrchr(file.full, '/') + 1 - file.full);
    *folder = (ts_path){ts_arena_copy(arena, (tseek_text){file.full, size}), file.given};
    return folder->full ? TSEEK_OK : ts_fail_memory(error);
}
