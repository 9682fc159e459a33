/* Notices when an open trace or its index changes, and says what lies behind a failed answer. */
#ifndef TS_WATCH_H
#define TS_WATCH_H

#include "engine/trace/trace.h"

/* Once every recording is open. */
void ts_watch_start(tseek_trace *trace);

/* Before a call touches a mapping, so that a file cut short between calls raises no SIGBUS. The
 * look is skipped if all files were looked at a moment ago. */
tseek_status ts_watch_before_reading(const tseek_trace *trace, tseek_error *error);
/* Before an answer is declared whole: nothing that it was read from has changed. */
tseek_status ts_watch_after_reading(const tseek_trace *trace, tseek_error *error);
/* The same for an answer that was read from only some of the traces. */
tseek_status ts_watch_one_after_reading(ts_recording *recording, tseek_error *error);

/* Whether the recording's index differs from its trace. It may take as long as building it. */
typedef bool ts_soundness_test(const tseek_trace *trace, ts_recording *recording);

/* Gives the real cause of a failure. If an index or a file beside one is to blame, the error names
 * it, and that file alone is discarded. */
tseek_status ts_watch_diagnose(const tseek_trace *trace, tseek_status status,
                               ts_soundness_test *is_unsound, tseek_error *error);

#endif
