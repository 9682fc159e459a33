/* Growable typed arrays. A zeroed one is empty; free(array.items) releases it. */
#ifndef TS_ARRAY_H
#define TS_ARRAY_H

#include "engine/base/core.h"

#include <stdlib.h>

#define TS_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, capacity;                                                                    \
    }

/* Gives the items' new address. If memory runs out, that and *capacity are as they were. */
void *ts_array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size);

/* Both are false if memory ran out. `array` is a pointer, and is evaluated more than once. */
#define TS_RESERVE(array, total)                                                                   \
    ((total) <= (array)->capacity ||                                                               \
     ((array)->items = ts_array_grow((array)->items, &(array)->capacity, total,                    \
                                     sizeof(__typeof__(*(array)->items))),                         \
      (total) <= (array)->capacity))
#define TS_PUSH(array, ...)                                                                        \
    (TS_RESERVE(array, (array)->count + 1) &&                                                      \
     ((array)->items[(array)->count] = (__VA_ARGS__), ++(array)->count))

#endif
