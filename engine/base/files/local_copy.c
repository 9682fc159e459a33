/* Keeps SIGBUS away from the readers of a file on NFS: see local_copy.h. */
#include "engine/base/files/local_copy.h"

#include "engine/base/files/io.h"
#include "engine/base/files/nameless.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

bool ts_is_on_nfs(int file) {
    enum { NFS = 0x6969 }; /* NFS_SUPER_MAGIC in statfs(2) */
    struct statfs system;
    return fstatfs(file, &system) == 0 && system.f_type == NFS;
}

/* A temporary folder that is missing, or itself on the network, leaves only memory. */
static int open_local_file(void) {
    int file = ts_open(ts_temporary_folder(), O_TMPFILE | O_RDWR, 0600);
    return file >= 0 ? file : memfd_create("traceseek", MFD_CLOEXEC);
}

bool ts_local_copy_open(ts_mapping *copy, size_t size, ts_residency *residency) {
    int file = open_local_file();
    if (file < 0)
        return false;
    bool opened = ftruncate(file, (off_t)size) == 0 &&
                  ts_mapping_open(copy, file, size, residency) &&
                  mprotect((void *)copy->bytes, size, PROT_READ | PROT_WRITE) == 0;
    int cause = errno;
    close(file);
    errno = cause;
    return opened;
}

/* Only the kernel writes to the mapping, so a full disk gives an error and not a signal. */
bool ts_local_copy_fill(ts_mapping *copy, int file, size_t offset, size_t size) {
    return ts_read_at(file, offset, (void *)ts_mapping_touch(copy, offset, size), size);
}
