/* Looks up the call path and source of a context id, touching only the pages that it needs. */
#ifndef TS_HPC_RESOLVER_H
#define TS_HPC_RESOLVER_H

#include "formats/hpctoolkit/contexts.h"

enum { HPC_PAGE_IDS = 512, HPC_RECENT_IDS = 1 << 15 };

/* The outcome of a search, for an id that the dense array does not have. */
typedef struct {
    uint64_t id;
    hpc_path path;
    bool filled;
    bool unknown; /* the path is "<context N>" */
} hpc_resolved;

/* The reader's state. Zeroed pages that are never used cost nothing. */
typedef struct {
    uint64_t dense, sparse; /* entries in the two parts of the table */
    uint64_t locations, source_files;
    bool has_tree;
    hpc_resolved recent[HPC_RECENT_IDS];
    const uint8_t *pages[]; /* of the dense array; NULL until first used */
} hpc_resolver;

tseek_status ts_hpc_open_resolver(ts_reading *reading, void **state);
tseek_status ts_hpc_resolver(ts_reading *reading, hpc_resolver **resolver);

/* The usual case; gives no path if ts_hpc_resolve() is needed. */
static inline hpc_path hpc_resolve_quickly(const hpc_resolver *resolver, uint64_t id) {
    const uint8_t *page = id < resolver->dense ? resolver->pages[id / HPC_PAGE_IDS] : NULL;
    if (!page)
        return HPC_NO_PATH;
    const uint8_t *entry = page + id % HPC_PAGE_IDS * HPC_DENSE_BYTES;
    return (hpc_path){ts_le32(entry), ts_le32(entry + 4)};
}

tseek_status ts_hpc_resolve(ts_reading *reading, hpc_resolver *resolver, uint64_t id,
                            hpc_resolved *found);

/* Gives an empty file, or line 0, where the database has none. */
tseek_status ts_hpc_find_source(ts_reading *reading, uint64_t id, tseek_text *file, uint32_t *line);

#endif
