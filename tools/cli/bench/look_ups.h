/* Times small questions, spread evenly over a trace's time, tracks and names. */
#ifndef CLI_LOOK_UPS_H
#define CLI_LOOK_UPS_H

#include "tools/cli/bench/figures.h"
#include "tools/cli/problem.h"

typedef enum {
    LOOK_UP_TIME,  /* query --at T */
    LOOK_UP_TRACK, /* query --at T --track K */
    LOOK_UP_NAME,  /* query --from T --name N --limit 1 */
    LOOK_UP_KINDS,
} look_up_kind;

/* time->runs is 0 if the trace has nothing to look up. */
bool time_look_ups(const tseek_trace *trace, look_up_kind kind, timing *time, problem *why);

#endif
