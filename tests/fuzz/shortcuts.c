/* The linker puts these in place of the functions that they name, so that runs are quick and a find
 * can be replayed. */
#include "engine/base/files/stamp.h"

#include <string.h>
#include <sys/types.h>

/* NOLINTBEGIN(bugprone-reserved-identifier) */

/* Each input is indexed afresh, so there is no need to wait for the file system's clock. */
void __wrap_ts_stamp_settle(const ts_stamp *stamp) {
    (void)stamp;
}

ssize_t __wrap_getrandom(void *bytes, size_t size, unsigned flags) {
    (void)flags;
    memset(bytes, 0x5a, size);
    return (ssize_t)size;
}

/* NOLINTEND(bugprone-reserved-identifier) */
