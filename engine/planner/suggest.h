/* Finds what a user probably meant. */
#ifndef TS_SUGGEST_H
#define TS_SUGGEST_H

#include "engine/query/plan.h"

/* What the traces hold of a name. */
typedef enum { TS_NAME_UNKNOWN, TS_NAME_IN_STACKS, TS_NAME_OF_EVENTS } ts_name_use;

tseek_status ts_find_name_use(const tseek_trace *trace, const char *typed, ts_name_use *use,
                              tseek_error *error);

/* The end of a message: `; did you mean "..."?`, or empty if nothing is near. */
typedef struct {
    char text[256];
} ts_suggestion;

tseek_status ts_suggest_name(const tseek_trace *trace, const char *typed, ts_suggestion *out,
                             tseek_error *error);
tseek_status ts_suggest_track(const tseek_trace *trace, const char *typed, ts_suggestion *out,
                              tseek_error *error);
tseek_status ts_suggest_cat(const tseek_trace *trace, const char *typed, ts_suggestion *out,
                            tseek_error *error);
tseek_status ts_suggest_process(const tseek_trace *trace, const char *typed, ts_suggestion *out,
                                tseek_error *error);
ts_suggestion ts_suggest_trace(const tseek_trace *trace, const char *typed);
ts_suggestion ts_suggest_word(tseek_strings words, const char *typed);
/* From the keys of a few events in the first trace. */
tseek_status ts_suggest_arg(const ts_plan *plan, const char *typed, ts_suggestion *out,
                            tseek_error *error);

#endif
