/* The most recently used pages of inflated bytes. One thread at a time. */
#ifndef TS_GZIP_CACHE_H
#define TS_GZIP_CACHE_H

#include "engine/base/array.h"

#define TS_GZIP_PAGE (64 * TS_KIB)

typedef struct {
    uint64_t number, last_use;
    uint8_t *bytes;
    size_t size; /* below a page only at the end of the file */
} ts_gzip_page;

/* Zero it and set `most`. */
typedef struct {
    size_t most; /* pages */
    uint64_t clock;
    TS_ARRAY(ts_gzip_page) pages;
    uint16_t hints[256]; /* by page number: where to look first */
} ts_gzip_cache;

/* NULL if it is not held. Valid until a page is added. */
const ts_gzip_page *ts_gzip_cache_find(ts_gzip_cache *cache, uint64_t number);
/* Takes over page->bytes, and leaves in their place a page's worth of other memory or NULL.
 * Without memory to hold it, the page is simply not kept. */
void ts_gzip_cache_add(ts_gzip_cache *cache, ts_gzip_page *page);
void ts_gzip_cache_release(ts_gzip_cache *cache);

#endif
