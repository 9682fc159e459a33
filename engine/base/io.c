#include "engine/base/io.h"

#include <errno.h>
#include <unistd.h>

/* Counts the result of one call; false if trying again is pointless. */
static bool advance(ssize_t moved, size_t *done, int errno_at_end) {
    if (moved > 0)
        *done += (size_t)moved;
    else if (moved == 0)
        errno = errno_at_end;
    return moved > 0 || errno == EINTR;
}

bool ts_read_at(int file, uint64_t offset, void *bytes, size_t size) {
    for (size_t done = 0; done < size;)
        if (!advance(pread(file, (char *)bytes + done, size - done, (off_t)(offset + done)), &done,
                     ENODATA))
            return false;
    return true;
}

bool ts_write_at(int file, uint64_t offset, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;)
        if (!advance(pwrite(file, (const char *)bytes + done, size - done, (off_t)(offset + done)),
                     &done, ENOSPC))
            return false;
    return true;
}
