/* Notices when an open trace or its index changes, and says what lies behind a failed answer. */
#ifndef TS_WATCH_H
#define TS_WATCH_H

#include "engine/trace/trace.h"

/* Once every member is open. */
void ts_watch_start(tseek_trace *trace);

/* Before a call touches a mapping, so that a file cut short between calls raises no SIGBUS. Looking
 * at very many files is slow, so that is skipped if it was done a moment ago. */
tseek_status ts_watch_before_reading(const tseek_trace *trace, tseek_error *error);
/* Before an answer is declared whole: nothing that it was read from has changed. */
tseek_status ts_watch_after_reading(const tseek_trace *trace, tseek_error *error);

/* Gives the real cause of a failure, and discards an index that is to blame. */
tseek_status ts_watch_diagnose(const tseek_trace *trace, tseek_status status, tseek_error *error);

#endif
