/* Lets a process outlive a mapped file that is cut short, or whose disk fails.
 *
 * Touching such a page raises SIGBUS. A handler may then have zeros mapped over the rest of the
 * file, and return. Readers take any bytes, so the call goes on safely until it next checks, and
 * fails there. The library installs no handler, and lists no mapping until a host asks for that.
 * Only the Python extension does; none of this is in the public interface. */
#ifndef TS_LOST_PAGES_H
#define TS_LOST_PAGES_H

#include "engine/base/files/mapping.h"

typedef struct ts_guarded_mapping {
    const ts_mapping *mapping; /* NULL unless it is listed */
    const char *shown;         /* the file's path, for messages */
    struct ts_guarded_mapping *previous, *next;
} ts_guarded_mapping;

/* Lists the mappings that are guarded from now on. */
void ts_lost_pages_enable(void);
/* For a handler of SIGBUS. False unless the address was in a listed mapping, and can now be read.
 */
bool ts_lost_pages_replace(const void *address);
/* TSEEK_E_CHANGED if a mapping of that residency, and so of one tseek_trace, has ever lost pages.
 * Call it after reading, and before what was read is given out or stored. */
tseek_status ts_lost_pages_check(const ts_residency *residency, tseek_error *error);

/* `guarded` starts zeroed and must not move. Release it before the mapping is closed. */
void ts_guard_mapping(ts_guarded_mapping *guarded, const ts_mapping *mapping, const char *shown);
void ts_guarded_mapping_release(ts_guarded_mapping *guarded);

#endif
