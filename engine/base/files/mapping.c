/* Maps files, and drops the oldest pages when too many are resident. */
#include "engine/base/files/mapping.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    QUEUE_SIZE = 1024,
    MOST_MAPPINGS = 20000, /* a process may have 65,530, and the host program needs some */
    DROPS_PER_SWEEP = 512,
    /* A chunk that returns this often is one of more places being read in turn than the budget has
     * chunks. Each read would then cost a page fault, so the budget grows, up to a ceiling. */
    RETURNS_PER_GROWTH = 32,
    LEAST_CEILING_CHUNKS = 16,
};

typedef struct {
    ts_mapping *mapping; /* NULL once that is closed */
    size_t chunk;
} resident_chunk;

struct ts_residency {
    pthread_mutex_t lock;
    size_t budget, ceiling, held, mappings;
    size_t oldest, next; /* positions in the queue, which only grow */
    resident_chunk queue[QUEUE_SIZE];
    atomic_bool has_loss;
    char lost_file[PATH_MAX];
};

ts_residency *ts_residency_open(size_t budget) {
    ts_residency *residency = malloc(sizeof *residency);
    if (!residency)
        return NULL;
    pthread_mutex_init(&residency->lock, NULL);
    residency->budget = TS_MAX(budget, (size_t)4 << TS_CHUNK_SHIFT);
    residency->ceiling = TS_MAX(2 * budget, (size_t)LEAST_CEILING_CHUNKS << TS_CHUNK_SHIFT);
    residency->held = residency->mappings = residency->oldest = residency->next = 0;
    atomic_init(&residency->has_loss, false);
    return residency;
}

void ts_residency_close(ts_residency *residency) {
    if (residency)
        pthread_mutex_destroy(&residency->lock);
    free(residency);
}

size_t ts_residency_ceiling(const ts_residency *residency) {
    return residency->ceiling;
}

void ts_residency_note_loss(ts_residency *residency, const char *shown) {
    if (residency->has_loss)
        return;
    size_t size = strnlen(shown, PATH_MAX - 1);
    memcpy(residency->lost_file, shown, size);
    residency->lost_file[size] = '\0';
    residency->has_loss = true;
}

const char *ts_residency_lost_file(const ts_residency *residency) {
    return residency->has_loss ? residency->lost_file : NULL;
}

/* Gives the chunk's size, and where it begins in its mapping. */
static size_t chunk_range(resident_chunk held, size_t *offset) {
    size_t lead = (uintptr_t)held.mapping->bytes % ((size_t)1 << TS_CHUNK_SHIFT);
    size_t end = ((held.chunk + 1) << TS_CHUNK_SHIFT) - lead;
    *offset = held.chunk ? (held.chunk << TS_CHUNK_SHIFT) - lead : 0;
    return TS_MIN(end, held.mapping->size) - *offset;
}

static void forget(ts_residency *residency, resident_chunk *held) {
    size_t offset;
    residency->held -= chunk_range(*held, &offset);
    atomic_store_explicit(&held->mapping->chunks[held->chunk].resident, false,
                          memory_order_relaxed);
    held->mapping->resident_count--;
    held->mapping = NULL;
}

static void drop_oldest(ts_residency *residency) {
    resident_chunk *held = &residency->queue[residency->oldest++ % QUEUE_SIZE];
    if (!held->mapping)
        return;
    size_t offset, size = chunk_range(*held, &offset);
    /* A thread that was still reading a dropped chunk brought it back unseen: catch those too. */
    if (residency->oldest % DROPS_PER_SWEEP == 0) {
        offset = 0;
        size = held->mapping->size;
    }
    madvise((void *)(held->mapping->bytes + offset), size, MADV_DONTNEED);
    forget(residency, held);
}

void ts_residency_empty(ts_residency *residency) {
    pthread_mutex_lock(&residency->lock);
    while (residency->oldest != residency->next)
        drop_oldest(residency);
    pthread_mutex_unlock(&residency->lock);
}

void ts_mapping_admit(ts_mapping *mapping, size_t chunk) {
    ts_residency *residency = mapping->residency;
    resident_chunk added = {mapping, chunk};
    size_t offset, size = chunk_range(added, &offset);
    pthread_mutex_lock(&residency->lock);
    if (!atomic_load_explicit(&mapping->chunks[chunk].resident, memory_order_relaxed)) {
        if (++mapping->chunks[chunk].admissions % RETURNS_PER_GROWTH == 0)
            residency->budget = TS_MIN(residency->budget + size, residency->ceiling);
        while (residency->held + size > residency->budget ||
               residency->next - residency->oldest == QUEUE_SIZE)
            drop_oldest(residency);
        residency->queue[residency->next++ % QUEUE_SIZE] = added;
        residency->held += size;
        mapping->resident_count++;
        atomic_store_explicit(&mapping->chunks[chunk].resident, true, memory_order_relaxed);
    }
    pthread_mutex_unlock(&residency->lock);
}

/* FUSE with direct I/O refuses shared mappings. A private one that is only read is as good. */
static void *map_for_reading(int file, size_t size) {
    void *bytes = mmap(NULL, size, PROT_READ, MAP_SHARED, file, 0);
    return bytes == MAP_FAILED && errno == ENODEV
               ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0)
               : bytes;
}

bool ts_mapping_open(ts_mapping *mapping, int file, size_t size, ts_residency *residency) {
    *mapping = (ts_mapping){.size = size, .residency = residency};
    mapping->chunks = calloc((size >> TS_CHUNK_SHIFT) + 2, sizeof *mapping->chunks);
    pthread_mutex_lock(&residency->lock);
    void *bytes = MAP_FAILED;
    if (mapping->chunks && residency->mappings < MOST_MAPPINGS)
        bytes = map_for_reading(file, size);
    else
        errno = ENOMEM;
    residency->mappings += bytes != MAP_FAILED;
    pthread_mutex_unlock(&residency->lock);
    if (bytes == MAP_FAILED) {
        free(mapping->chunks);
        *mapping = (ts_mapping){0};
        return false;
    }
    madvise(bytes, size, MADV_RANDOM);
    mapping->bytes = bytes;
    return true;
}

void ts_mapping_expect_bulk(const ts_mapping *mapping) {
    if (mapping->bytes)
        madvise((void *)mapping->bytes, mapping->size, MADV_NORMAL);
}

void ts_mapping_close(ts_mapping *mapping) {
    if (!mapping->bytes)
        return;
    ts_residency *residency = mapping->residency;
    pthread_mutex_lock(&residency->lock);
    for (size_t i = residency->oldest; mapping->resident_count; i++)
        if (residency->queue[i % QUEUE_SIZE].mapping == mapping)
            forget(residency, &residency->queue[i % QUEUE_SIZE]);
    residency->mappings--;
    pthread_mutex_unlock(&residency->lock);
    munmap((void *)mapping->bytes, mapping->size);
    free(mapping->chunks);
    *mapping = (ts_mapping){0};
}
