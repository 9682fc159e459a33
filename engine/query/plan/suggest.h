/* Finds what a user probably meant. */
#ifndef TS_SUGGEST_H
#define TS_SUGGEST_H

#include "engine/trace/trace.h"

/* Each appends `; did you mean "..."?`, or nothing if nothing is near. */
tseek_status ts_suggest_name(const tseek_trace *trace, const char *typed, ts_buffer *out,
                             tseek_error *error);
tseek_status ts_suggest_track(const tseek_trace *trace, const char *typed, ts_buffer *out,
                              tseek_error *error);

#endif
