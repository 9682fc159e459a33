/* Args are decoded only on demand, so what is wrong in them is found by a question and not by the
 * scan. The question then reports it in its notes. */
#ifndef TS_ARGS_WARNINGS_H
#define TS_ARGS_WARNINGS_H

#include "engine/query/plan.h"
#include "engine/trace/decoder.h"

/* Moves the decoder's warnings to the selection. Any thread. */
tseek_status ts_keep_args_warnings(ts_decoder *decoder, const ts_selection *selection);
/* Appends the selection's warnings. A column of args stores them, since the questions that it
 * serves do not read the trace. */
void ts_store_args_warnings(const ts_selection *selection, ts_buffer *out);
/* Makes a note of each, with those of the open columns, and forgets them. Call it once the answer
 * is whole. */
tseek_status ts_note_args_warnings(const ts_plan *plan, tseek_error *error);

#endif
