/* How Kineto ties GPU work to the call that launched it. */
#ifndef TS_CHROME_LAUNCHES_H
#define TS_CHROME_LAUNCHES_H

#include "formats/reader.h"

extern const char *const ts_chrome_launch_cats[];
tseek_status ts_chrome_launch_key(ts_reading *reading, const ts_event *event, ts_buffer *key);

#endif
