/* Goes through the blocks that a selection meets, in the index's order, on the calling thread. It
 * reads only the time tree. */
#ifndef TS_BLOCK_WALK_H
#define TS_BLOCK_WALK_H

#include "engine/query/plan.h"

/* TSEEK_END stops the walk, which is no failure. */
typedef tseek_status ts_block_visitor(void *context, const ts_node *block, tseek_error *error);

tseek_status ts_walk_blocks(const ts_plan *plan, const ts_selection *selection,
                            ts_block_visitor *visit, void *context, tseek_error *error);

#endif
