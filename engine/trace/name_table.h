/* The names of an index being built, shared by its threads, and a cache for each of them. */
#ifndef TS_NAME_TABLE_H
#define TS_NAME_TABLE_H

#include "engine/base/dictionary.h"

#include <pthread.h>

typedef struct {
    pthread_mutex_t lock;
    ts_dictionary dictionary;
} ts_name_table;

typedef struct {
    struct ts_cached_name *slots;
    ts_buffer texts;
} ts_name_cache;

tseek_status ts_name_table_add(ts_name_table *table, ts_name_cache *cache, tseek_text text,
                               uint32_t *id, tseek_error *error);
void ts_name_cache_release(ts_name_cache *cache);

#endif
