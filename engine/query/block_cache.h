/* Decoded blocks, kept for a question that is asked of many windows. Threads may share it. */
#ifndef TS_BLOCK_CACHE_H
#define TS_BLOCK_CACHE_H

#include "engine/base/events/batch.h"

typedef struct ts_block_cache ts_block_cache;

typedef struct {
    uint64_t trace; /* anything that tells it from the others */
    uint32_t block, wanted;
} ts_block_key;

ts_block_cache *ts_block_cache_open(size_t budget); /* NULL for want of memory */
void ts_block_cache_close(ts_block_cache *cache);   /* accepts NULL */

/* Call it between windows, while no thread uses the cache. */
void ts_block_cache_next_window(ts_block_cache *cache);

/* Keeps a copy of a whole block, if there is room. */
tseek_status ts_block_cache_put(ts_block_cache *cache, ts_block_key key, const ts_batch *batch,
                                tseek_error *error);
/* Fills the batch with the rows that the cut leaves, and with their ancestors. If the block is not
 * kept, it gives TSEEK_END and leaves the batch alone. */
tseek_status ts_block_cache_get(ts_block_cache *cache, ts_block_key key, ts_block_cut cut,
                                ts_batch *batch, tseek_error *error);

#endif
