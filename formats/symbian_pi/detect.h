/* Which of the profiler's kinds of file this is. */
#ifndef TS_PI_DETECT_H
#define TS_PI_DETECT_H

#include "formats/symbian_pi/stream.h"

typedef enum { PI_UNKNOWN, PI_BARE, PI_CONTAINER, PI_SYMBOL_FILE, PI_LIKELY_RAW } pi_form;

/* Unless `thorough`, the search for a container's samples stops where no writer would have gone. */
tseek_status ts_pi_detect(const pi_file *file, bool thorough, pi_form *form);

#endif
