/* The filters on args: their conditions, and the blocks that can meet them. */
#ifndef TS_PLANNER_ARGS_H
#define TS_PLANNER_ARGS_H

#include "engine/query/plan.h"

/* Adds the conditions to the plan. It reads no file. */
tseek_status ts_plan_arg_conditions(ts_plan *plan, tseek_strings filters, tseek_error *error);
/* Opens the columns of their keys, and narrows each selection's blocks. It comes after all other
 * filters, which decide whether a column is worth building. */
tseek_status ts_plan_arg_blocks(ts_plan *plan, tseek_error *error);
/* If the columns of one of the plan's keys show that no event has it, a note offers the nearest. */
tseek_status ts_note_if_key_is_unknown(const ts_plan *plan, size_t position, tseek_error *error);

#endif
