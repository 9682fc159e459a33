/* Paths that still lead to their file after the host program changes its working folder. */
#ifndef TS_PATH_H
#define TS_PATH_H

#include "engine/base/arena.h"
#include "engine/base/error.h"

#include <limits.h>

typedef struct {
    const char *full; /* absolute */
    size_t given;     /* where in `full` the user's own spelling begins */
} ts_path;

static inline const char *ts_path_shown(ts_path path) {
    return path.full[path.given] ? path.full + path.given : ".";
}

/* Copies an absolute path up to and including its last slash, and gives the name after that. */
const char *ts_split_path(const char *path, char folder[static PATH_MAX]);

/* The results live in the arena. */
tseek_status ts_path_make(ts_arena *arena, const char *given, ts_path *path, tseek_error *error);
tseek_status ts_path_folder(ts_arena *arena, ts_path file, ts_path *folder, tseek_error *error);
/* An absolute `name` stands for itself. */
tseek_status ts_path_join(ts_arena *arena, ts_path folder, const char *name, ts_path *path,
                          tseek_error *error);

#endif
