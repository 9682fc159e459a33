/* A depth-first walk of one time tree. */
#include "engine/query/block_walk.h"

/* NOLINTNEXTLINE(misc-no-recursion): at most TS_MAX_LEVELS deep */
static tseek_status walk_below(const ts_plan *plan, const ts_selection *selection,
                               const ts_node *parent, ts_block_visitor *visit, void *context,
                               tseek_error *error) {
    ts_node children[TS_GROUP_BLOCKS];
    size_t count;
    TS_TRY(ts_index_children(&selection->recording->index, parent, children, &count, error));
    tseek_status status = TSEEK_OK;
    for (const ts_node *child = children; status == TSEEK_OK && child < children + count; child++)
        if (ts_selection_meets(plan, selection, child))
            status = child->level ? walk_below(plan, selection, child, visit, context, error)
                                  : visit(context, child, error);
    return status;
}

tseek_status ts_walk_blocks(const ts_plan *plan, const ts_selection *selection,
                            ts_block_visitor *visit, void *context, tseek_error *error) {
    if (!selection->is_empty)
        TS_TRY(walk_below(plan, selection, NULL, visit, context, error));
    return TSEEK_OK;
}
