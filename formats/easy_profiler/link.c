/* Depths and parents within a block, by the rule in nesting.c. */
#include "formats/easy_profiler/link_avx2.h"
#include "formats/easy_profiler/nesting.h"

bool ts_easy_link(ts_batch *batch, bool avx2, uintptr_t upcoming) {
    uint32_t count = (uint32_t)batch->count, root = count + (uint32_t)batch->ancestors;
    int64_t *start = batch->start;
    const int64_t *end = batch->end;
    uint32_t *parent = batch->parent;
    uint16_t *depth = batch->depth;
    /* The spare row is everyone's ancestor, which spares the loops a test. */
    start[root] = INT64_MIN;
    depth[root] = UINT16_MAX;
    for (uint32_t row = root; row-- >= count && row < root;) {
        parent[row] = row + 1;
        depth[row] = (uint16_t)(root - 1 - row);
    }
    bool linked = !count || (avx2 && ts_easy_link_avx2(batch, upcoming));
    for (uint32_t row = linked ? 0 : count - 1; row--;) {
        uint32_t above = row + 1;
        if (start[above] >= end[row])
            do
                above = parent[above];
            while (start[above] > start[row]);
        parent[row] = above;
        depth[row] = (uint16_t)(depth[above] + 1);
    }
    uint32_t wrapped = 0;
    for (uint32_t row = 0; row < root; row++) {
        wrapped |= (depth[row] == 0) & (parent[row] != root);
        parent[row] = parent[row] == root ? TS_NONE : parent[row];
    }
    return !wrapped;
}
