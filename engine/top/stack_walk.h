/* Walks the call tree that lies in a table of rows by stack, without spelling any stack. */
#ifndef TS_STACK_WALK_H
#define TS_STACK_WALK_H

#include "engine/top/row_table.h"

/* The branches of one node come together, in no order. Each is entered and then left. */
typedef struct {
    void *context;
    /* `time` is that of the stacks which end there. For a branch of less than `least_total` it is
     * that of all its stacks, and its own branches are not given. */
    tseek_status (*enter)(void *context, uint32_t name, ts_int128 time, tseek_error *error);
    tseek_status (*leave)(void *context, tseek_error *error);
    /* Names the branch that a row belongs to by one of the `headings`, the parts before the stack.
     */
    tseek_status (*name_heading)(void *context, uint32_t row, size_t part, uint32_t *name,
                                 tseek_error *error);
    size_t headings;
    ts_int128 least_total; /* above 0 */
    bool is_bottom_up;
} ts_stack_walker;

/* The table's grouping ends with the stack. */
ts_int128 ts_self_time_of_stacks(const ts_row_table *table);
/* The bytes that a walk takes. */
size_t ts_stack_walk_size(const ts_row_table *table, const ts_stack_walker *walker);
tseek_status ts_walk_stacks(const ts_row_table *table, const ts_stack_walker *walker,
                            tseek_error *error);

#endif
