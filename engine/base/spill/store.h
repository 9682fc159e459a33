/* Bytes that stay in memory up to a budget and go on in a nameless file. */
#ifndef TS_STORE_H
#define TS_STORE_H

#include "engine/base/buffer.h"
#include "engine/base/spill/pool.h"

typedef struct {
    const char *folder; /* borrowed; where the file is made */
    size_t budget;
    ts_pool *pool; /* if not NULL, the head also grows only while this has room */
    uint64_t size;
    ts_buffer head; /* the first bytes, at most `budget` */
    ts_buffer tail; /* the last bytes, not yet written */
    bool has_file;
    int file;
} ts_store;

static inline ts_store ts_store_make(const char *folder, size_t budget) {
    return (ts_store){.folder = folder, .budget = budget};
}

/* An empty store with the same folder, budget and pool. */
static inline ts_store ts_store_like(const ts_store *store) {
    return (ts_store){.folder = store->folder, .budget = store->budget, .pool = store->pool};
}

/* With NULL for `bytes`, appends zeros. */
tseek_status ts_store_append(ts_store *store, const void *bytes, size_t size, tseek_error *error);
/* The range must lie within the store. Threads may read at once while none writes. */
tseek_status ts_store_read(const ts_store *store, uint64_t offset, void *bytes, size_t size,
                           tseek_error *error);
tseek_status ts_store_write(ts_store *store, uint64_t offset, const void *bytes, size_t size,
                            tseek_error *error);
/* Appends all of `from`. */
tseek_status ts_store_copy(ts_store *to, const ts_store *from, tseek_error *error);
/* The same, and releases `from`. If `to` is empty, nothing is copied. */
tseek_status ts_store_move(ts_store *to, ts_store *from, tseek_error *error);
/* Gives a store with the same bytes, all of them in its `file`, and releases `from`. */
tseek_status ts_store_move_to_file(ts_store *to, ts_store *from, tseek_error *error);
/* Leaves it empty and usable. */
void ts_store_release(ts_store *store);

#endif
