/* The call tree of an index being built. A frame is a name below a parent, and is interned, so
 * equal stacks get one id. Threads may share the table, and what does not fit in memory goes to
 * disk. */
#ifndef TS_FRAME_TABLE_H
#define TS_FRAME_TABLE_H

#include "engine/base/spill/dictionary.h"
#include "index/index.h"

#include <pthread.h>

typedef struct {
    pthread_mutex_t lock;
    /* The ts_frame of each id, as the index keeps them. One that comes right after its parent has
     * no slot. */
    ts_dictionary frames;
    ts_store depths; /* a u16 for each */
    /* A failure leaves these out of step, so it is final. Every thread then gives the same cause.
     */
    tseek_error failure;
} ts_frame_table;

/* One thread's most recent frames. A zeroed one is empty; free `slots` to release it. */
typedef struct {
    struct ts_cached_frame *slots;
} ts_frame_cache;

void ts_frame_table_init(ts_frame_table *table, const char *folder, size_t budget, ts_pool *pool);
void ts_frame_table_release(ts_frame_table *table);
/* Turns *frame, which may be TS_NONE, into the frame that lies below it by this path of names. */
tseek_status ts_frame_table_descend(ts_frame_table *table, ts_frame_cache *cache,
                                    const uint32_t *names, size_t count, uint32_t *frame,
                                    tseek_error *error);

#endif
