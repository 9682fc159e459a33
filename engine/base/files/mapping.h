/* Read-only mappings that together keep a bounded number of pages in memory. */
#ifndef TS_MAPPING_H
#define TS_MAPPING_H

#include "engine/base/error.h"

#include <stdatomic.h>

/* Remembers which chunks of its mappings were touched, and drops the oldest from the process's
 * memory. Their addresses stay valid, and the page cache keeps the bytes. If the same chunks keep
 * coming back, it holds up to twice its budget. */
typedef struct ts_residency ts_residency;

ts_residency *ts_residency_open(size_t budget);   /* NULL if memory ran out */
void ts_residency_close(ts_residency *residency); /* after its mappings; accepts NULL */
/* The bytes that its pages may come to take, if the same ones keep being wanted again. */
size_t ts_residency_ceiling(const ts_residency *residency);
/* Drops all pages, for mappings that will not be read for a while. */
void ts_residency_empty(ts_residency *residency);
/* For lost_pages.h: the first file whose pages were lost, or NULL. A signal handler may note one,
 * but no two threads at once. */
void ts_residency_note_loss(ts_residency *residency, const char *shown);
const char *ts_residency_lost_file(const ts_residency *residency);

enum { TS_CHUNK_SHIFT = 21 }; /* one page fault never maps past a 2 MiB boundary */

typedef struct {
    atomic_bool resident;
    uint8_t admissions; /* wraps */
} ts_chunk_state;

typedef struct {
    const uint8_t *bytes; /* NULL if not mapped */
    size_t size;
    ts_residency *residency;
    ts_chunk_state *chunks;
    size_t resident_count;
} ts_mapping;

/* False, with errno set, if the file cannot be mapped or too many are. The file may be closed
 * afterwards. The mapping must not move in memory. At first, only pages touched are read. */
bool ts_mapping_open(ts_mapping *mapping, int file, size_t size, ts_residency *residency);
void ts_mapping_close(ts_mapping *mapping);
/* Lets the kernel read ahead from now on. */
void ts_mapping_expect_bulk(const ts_mapping *mapping);

void ts_mapping_admit(ts_mapping *mapping, size_t chunk);

static inline size_t ts_mapping_chunk(const ts_mapping *mapping, size_t offset) {
    uintptr_t base = (uintptr_t)mapping->bytes;
    return ((base + offset) >> TS_CHUNK_SHIFT) - (base >> TS_CHUNK_SHIFT);
}

/* Announces that `size` > 0 bytes within the mapping are about to be read. */
static inline const uint8_t *ts_mapping_touch(ts_mapping *mapping, size_t offset, size_t size) {
    size_t last = ts_mapping_chunk(mapping, offset + size - 1);
    for (size_t chunk = ts_mapping_chunk(mapping, offset); chunk <= last; chunk++)
        if (!atomic_load_explicit(&mapping->chunks[chunk].resident, memory_order_relaxed))
            ts_mapping_admit(mapping, chunk);
    return mapping->bytes + offset;
}

#endif
