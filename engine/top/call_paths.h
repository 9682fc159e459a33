/* The rows of `top` by stack, as paths from the root of a call tree. */
#ifndef TS_CALL_PATHS_H
#define TS_CALL_PATHS_H

#include "engine/base/spill/dictionary.h"
#include "engine/top/name_ranks.h"

/* Set the first five fields, and zero the rest. */
typedef struct {
    const ts_plan *plan;
    const ts_grouping *grouping; /* whose last part is the stack */
    const ts_name_ranks *ranks;  /* by which keys are packed */
    bool is_bottom_up;
    ts_dictionary names;

    TS_ARRAY(uint32_t) path;        /* ids from `names` */
    TS_ARRAY(uint32_t) ids_by_rank; /* or TS_NONE */
    ts_buffer part, unescaped;
} ts_call_paths;

/* Sets `path` from a row's key: the other parts of the grouping first, and then the frames. The key
 * may lack its last parts. */
tseek_status ts_call_path_of(ts_call_paths *paths, tseek_text key, tseek_error *error);
void ts_call_paths_release(ts_call_paths *paths);

#endif
