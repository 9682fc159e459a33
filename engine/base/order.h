/* A stable sort in memory, quick on input that is nearly in order, as traces are. */
#ifndef TS_ORDER_H
#define TS_ORDER_H

#include "engine/base/array.h"

/* Stands for something larger: the first 128 bits of its key, and where it is. */
typedef struct {
    uint64_t major, minor;
    size_t item;
} ts_sort_entry;

/* Orders items whose `major` and `minor` are equal, as memcmp() would. */
typedef struct {
    int (*compare)(const void *context, size_t a, size_t b);
    const void *context;
} ts_tie_break;

static inline bool ts_sort_entry_before(const ts_sort_entry *a, const ts_sort_entry *b,
                                        ts_tie_break ties) {
    if (TS_UNLIKELY(((a->major ^ b->major) | (a->minor ^ b->minor)) == 0))
        return ties.compare(ties.context, a->item, b->item) < 0;
    return ((ts_uint128)a->major << 64 | a->minor) < ((ts_uint128)b->major << 64 | b->minor);
}

/* `spare` has room for `count` entries too. */
void ts_sort_entries(ts_sort_entry *entries, ts_sort_entry *spare, size_t count, ts_tie_break ties);

/* The same, and far quicker where many entries share each `major`, as the events of a few tracks
 * do.
 */
void ts_sort_grouped_entries(ts_sort_entry *entries, ts_sort_entry *spare, size_t count,
                             ts_tie_break ties);

/* A binary heap with its least entry first. The first restores it after that entry was replaced,
 * the second after one was appended. */
static inline void ts_heap_sink(ts_sort_entry *heap, size_t count, ts_tie_break ties) {
    if (count < 2)
        return;
    ts_sort_entry sinking = heap[0];
    size_t hole = 0;
    for (size_t child; (child = 2 * hole + 1) < count; hole = child) {
        child += child + 1 < count && ts_sort_entry_before(&heap[child + 1], &heap[child], ties);
        if (!ts_sort_entry_before(&heap[child], &sinking, ties))
            break;
        heap[hole] = heap[child];
    }
    heap[hole] = sinking;
}

static inline void ts_heap_rise(ts_sort_entry *heap, size_t count, ts_tie_break ties) {
    size_t hole = count - 1;
    ts_sort_entry rising = heap[hole];
    for (; hole && ts_sort_entry_before(&rising, &heap[(hole - 1) / 2], ties);
         hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = rising;
}

static inline void ts_heap_pop(ts_sort_entry *heap, size_t *count, ts_tie_break ties) {
    heap[0] = heap[--*count];
    ts_heap_sink(heap, *count, ties);
}

/* Breaks ties by `item` itself. */
int ts_compare_items(const void *context, size_t a, size_t b);
#define TS_TIES_BY_ITEM ((ts_tie_break){ts_compare_items, NULL})

/* The greatest entries so far, as a heap that has the least of them first. */
typedef TS_ARRAY(ts_sort_entry) ts_greatest;

/* Adds an entry, which takes the place of the least if there are `most` already. False if memory
 * ran out. */
static inline bool ts_greatest_add(ts_greatest *greatest, size_t most, ts_sort_entry entry) {
    if (greatest->count == most) {
        greatest->items[0] = entry;
        ts_heap_sink(greatest->items, most, TS_TIES_BY_ITEM);
        return true;
    }
    if (!TS_PUSH(greatest, entry))
        return false;
    ts_heap_rise(greatest->items, greatest->count, TS_TIES_BY_ITEM);
    return true;
}

#endif
