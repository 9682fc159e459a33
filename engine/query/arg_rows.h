/* The values that the rows of a decoded block have for a plan's keys. They come from a key's column
 * if that is open, and otherwise from the trace. */
#ifndef TS_ARG_ROWS_H
#define TS_ARG_ROWS_H

#include "engine/query/plan.h"

/* The columns of a batch from which a reader finds an event's args. */
enum { TS_COLUMNS_FOR_ARGS = TS_HAS_PLACE | TS_HAS_EXTRA | TS_HAS_VALUE };

/* The event's value of the key as JSON, which lies in `args`; `bytes` is NULL if it has none. The
 * selection keeps what is wrong in it, for the question's notes. */
tseek_status ts_read_arg(ts_reading *reading, const ts_selection *selection, const ts_event *event,
                         tseek_text key, ts_buffer *args, tseek_text *value);

/* For one thread. A zeroed one is ready. */
typedef struct {
    ts_reading *reading; /* set by the owner; its decoder has the batch */
    const ts_plan *plan;
    const ts_selection *selection;
    TS_ARRAY(ts_arg_block) blocks; /* for each key */
    TS_ARRAY(uint8_t) matches;     /* for each distinct value of one of them */
    ts_buffer args;
    ts_arg_scratch scratch;
} ts_arg_rows;

/* Whether the selection's blocks must be decoded with all of their rows. */
bool ts_uses_arg_columns(const ts_plan *plan, const ts_selection *selection);

/* Turns to the block that was just decoded. */
tseek_status ts_arg_rows_load(ts_arg_rows *rows, const ts_plan *plan, const ts_selection *selection,
                              uint32_t block);
/* Then clears keep[row] where a condition fails. */
tseek_status ts_arg_rows_filter(ts_arg_rows *rows, uint8_t *keep);
/* A row's value of the plan's key at that position, as ts_read_arg() gives it, until the next call.
 */
tseek_status ts_arg_rows_value(ts_arg_rows *rows, size_t key, size_t row, tseek_text *value);
void ts_arg_rows_release(ts_arg_rows *rows);

#endif
