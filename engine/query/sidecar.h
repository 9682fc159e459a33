/* A file beside an index that only some questions need, and the first of them builds. It is a
 * container whose section OWNR holds the index's `build` and the revision, as two u64. */
#ifndef TS_SIDECAR_H
#define TS_SIDECAR_H

#include "engine/query/plan.h"

typedef struct {
    ts_sidecar_kind kind;
    uint64_t revision;
    const char *task; /* as in "sketching", which the trace's name follows */
    /* Fills an empty file. `path` is for messages. The plan's task expects each block to be decoded
     * once; a writer with more to do raises its total, and advances it. */
    tseek_status (*write)(const ts_plan *plan, const ts_selection *selection, int file,
                          const char *path, tseek_error *error);
} ts_sidecar;

/* One that is missing, damaged or made for another index is built anew if `may_build`. Otherwise,
 * and after a failure, the container stays zeroed. */
tseek_status ts_sidecar_open(const ts_sidecar *sidecar, const ts_plan *plan,
                             const ts_selection *selection, bool may_build, ts_container *container,
                             tseek_error *error);

/* What a `write` has made. The first section is left empty, for the owner. */
typedef struct {
    uint64_t revision;
    const char (*tags)[5];
    ts_store *sections;
    size_t count;
} ts_sidecar_contents;

/* Ends a `write`. It fails if the trace changed meanwhile, since what was read of it then must not
 * outlive the question. */
tseek_status ts_sidecar_store(const ts_recording *recording, ts_sidecar_contents contents, int file,
                              const char *path, tseek_error *error);

static inline bool ts_sidecar_is_open(const ts_container *container) {
    return container->path;
}

#endif
