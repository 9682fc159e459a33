/* The bar that a terminal shows while an index is built. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

/* Set `enabled` and zero the rest. Of several traces built at once, it follows one at a time. */
typedef struct {
    bool enabled, visible;
    char path[PATH_MAX];
    uint64_t first_done;
    double first_seen, last_seen, next_draw;
} progress;

void progress_update(progress *bar, const char *path, uint64_t done, uint64_t total);
void progress_erase(progress *bar);

double monotonic_seconds(void);

#endif
