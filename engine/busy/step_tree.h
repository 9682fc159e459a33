/* Some steps of one trace in memory, in order of start. They may overlap. */
#ifndef TS_STEP_TREE_H
#define TS_STEP_TREE_H

#include "engine/planner/steps.h"

/* A zeroed one is empty. */
typedef struct {
    TS_ARRAY(ts_step) steps;
    /* A binary tree, laid out as a heap: the greatest end below each node. */
    TS_ARRAY(int64_t) ends;
    size_t leaves;
} ts_step_tree;

/* Call this once `steps` is filled. */
tseek_status ts_step_tree_build(ts_step_tree *tree, tseek_error *error);
void ts_step_tree_release(ts_step_tree *tree);

/* The first step from `first` on that ends after `time`; their count if there is none. */
size_t ts_first_step_ending_after(const ts_step_tree *tree, size_t first, int64_t time);

static inline int64_t ts_step_tree_end(const ts_step_tree *tree) {
    return tree->ends.items[1];
}

static inline bool ts_step_tree_meets(const ts_step_tree *tree, int64_t from, int64_t to) {
    size_t first = ts_first_step_ending_after(tree, 0, from);
    return first < tree->steps.count && tree->steps.items[first].from < to;
}

#endif
