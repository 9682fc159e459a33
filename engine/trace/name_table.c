#include "engine/trace/name_table.h"

#include "engine/base/text.h"

#include <stdlib.h>

enum { CACHE_BITS = 14, CACHE_BYTES = 1 << 20 };

struct ts_cached_name {
    uint32_t hash; /* odd, so that an empty slot matches nothing */
    uint32_t offset, size, id;
};

void ts_name_cache_release(ts_name_cache *cache) {
    free(cache->slots);
    ts_buffer_release(&cache->texts);
    cache->slots = NULL;
}

tseek_status ts_name_table_add(ts_name_table *table, ts_name_cache *cache, tseek_text text,
                               uint32_t *id, tseek_error *error) {
    if (TS_UNLIKELY(!cache->slots) &&
        !(cache->slots = calloc((size_t)1 << CACHE_BITS, sizeof *cache->slots)))
        return ts_fail_memory(error);
    uint64_t hash = ts_hash(text, 0);
    struct ts_cached_name *slot = &cache->slots[hash >> (64 - CACHE_BITS)];
    if (slot->hash == ((uint32_t)hash | 1) &&
        ts_text_equal(
            text, (tseek_text){ts_buffer_text(&cache->texts).bytes + slot->offset, slot->size})) {
        *id = slot->id;
        return TSEEK_OK;
    }

    pthread_mutex_lock(&table->lock);
    tseek_status status = ts_dictionary_add(&table->dictionary, text, id, error);
    pthread_mutex_unlock(&table->lock);
    TS_TRY(status);

    if (cache->texts.size > CACHE_BYTES) {
        memset(cache->slots, 0, sizeof *cache->slots << CACHE_BITS);
        cache->texts.size = 0;
    }
    uint32_t offset = (uint32_t)cache->texts.size;
    ts_put(&cache->texts, text.bytes, text.size);
    TS_TRY(ts_buffer_status(&cache->texts, error));
    *slot = (struct ts_cached_name){(uint32_t)hash | 1, offset, (uint32_t)text.size, *id};
    return TSEEK_OK;
}
