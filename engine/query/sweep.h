/* Visits all that a plan selects, in no order, on as many threads as the work is worth. */
#ifndef TS_SWEEP_H
#define TS_SWEEP_H

#include "engine/query/block_loader.h"

/* The callbacks run on any worker, and `loader` is bound to the node's trace. */
typedef struct {
    void *context;
    /* Whether to pass this node to `visit` as it is, and not look inside it. May be NULL. */
    bool (*takes_whole)(void *context, ts_block_loader *loader, const ts_node *node);
    /* Gets those nodes, and blocks. */
    tseek_status (*visit)(void *context, ts_block_loader *loader, const ts_node *node);
} ts_sweeper;

/* Loaders are numbered below this. */
unsigned ts_sweep_workers(const ts_plan *plan);
tseek_status ts_sweep(const ts_plan *plan, ts_sweeper sweeper, tseek_error *error);

/* Some readers number a track's blocks from the last. Work on events is quicker in order. */
void ts_put_earliest_first(ts_node *blocks, size_t count);

#endif
