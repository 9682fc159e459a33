/* Private files that go when they are closed. */
#ifndef TS_NAMELESS_H
#define TS_NAMELESS_H

#include "engine/base/core.h"

/* For what has no place beside an index. /tmp is passed over, since it may itself be memory. */
const char *ts_temporary_folder(void);
/* Negative, with errno set, on failure. */
int ts_open_nameless(const char *folder);
/* The same, but if *folder cannot be written it turns that to the temporary folder. */
int ts_open_spill_file(const char **folder);

#endif
