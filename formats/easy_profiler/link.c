/* Depths and parents within a block, by the rule in nesting.c. */
#include "formats/easy_profiler/link_avx2.h"

bool ts_easy_link(ts_batch *batch, easy_linking how) {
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
    uint32_t linked = count && how.avx2 && ts_easy_link_avx2(batch, how) ? count - 1 : 0;
    for (uint32_t row = linked || !count ? 0 : count - 1; row--;) {
        uint32_t above = row + 1;
        if (start[above] >= end[row])
            do
                above = parent[above];
            while (start[above] > start[row]);
        parent[row] = above;
        depth[row] = (uint16_t)(depth[above] + 1);
    }
    uint32_t wrapped = 0;
    for (uint32_t row = linked; row < root; row++) {
        wrapped |= (depth[row] == 0) & (parent[row] != root);
        parent[row] = parent[row] == root ? TS_NONE : parent[row];
    }
    return !wrapped;
}
