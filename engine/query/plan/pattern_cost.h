#ifndef TS_PATTERN_COST_H
#define TS_PATTERN_COST_H

#include "engine/base/error.h"

/* Refuses an expression that would take the C library more time, memory or stack than any question
 * is worth. Malformed ones are left for regcomp() to explain. */
tseek_status ts_pattern_check_cost(const char *source, tseek_error *error);

#endif
