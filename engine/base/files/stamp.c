/* Takes and compares a file's size, inode and times. */
#include "engine/base/files/stamp.h"

#include <time.h>

static int64_t nanoseconds(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * TS_NS_PER_SECOND + (uint64_t)time.tv_nsec);
}

ts_stamp ts_stamp_of(const struct stat *status) {
    return (ts_stamp){.size = (uint64_t)status->st_size,
                      .inode = status->st_ino,
                      .modified_ns = nanoseconds(status->st_mtim),
                      .changed_ns = nanoseconds(status->st_ctim)};
}

bool ts_stamp_equal(const ts_stamp *a, const ts_stamp *b) {
    return a->size == b->size && a->inode == b->inode && a->modified_ns == b->modified_ns &&
           a->changed_ns == b->changed_ns;
}

bool ts_stamp_is_outgrown(const ts_stamp *stamp, const ts_stamp *now) {
    return now->inode == stamp->inode && now->size > stamp->size;
}

void ts_stamp_settle(const ts_stamp *stamp) {
    /* Round numbers betray file systems that keep whole seconds (FAT: two), or hundredths. */
    int64_t grain = stamp->changed_ns % TS_NS_PER_SECOND == 0           ? 2 * TS_NS_PER_SECOND
                    : stamp->changed_ns % (TS_NS_PER_SECOND / 100) == 0 ? TS_NS_PER_SECOND / 100
                                                                        : 1;
    for (;;) {
        struct timespec now;
        clock_gettime(CLOCK_REALTIME_COARSE, &now);
        ts_int128 left = (ts_int128)stamp->changed_ns + grain - nanoseconds(now);
        /* A stamp far in the future comes from another machine's clock, and waiting is useless. */
        if (left <= 0 || left > grain + TS_NS_PER_SECOND / 10)
            return;
        nanosleep(&(struct timespec){.tv_nsec = TS_NS_PER_SECOND / 2000}, NULL);
    }
}
