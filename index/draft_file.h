/* The file that an index is written to before it takes its name. It is also the lock that makes
 * other builders wait, so one that nobody holds is the leftover of a killed process. */
#ifndef TS_DRAFT_FILE_H
#define TS_DRAFT_FILE_H

#include "engine/base/buffer.h"

#include <limits.h>
#include <sys/types.h>

typedef struct {
    int file;
    const char *final_path; /* borrowed */
    char path[PATH_MAX];
} ts_draft_file;

typedef struct {
    bool (*go_on)(void *context); /* asked now and then while another process holds the lock */
    void *context;
} ts_patience;

/* Waits for the lock, and gives a file that this call created. On success, end it with one of the
 * next two. */
tseek_status ts_draft_file_open(ts_draft_file *draft, const char *final_path, mode_t mode,
                                ts_patience patience, tseek_error *error);
/* Syncs and renames it. */
tseek_status ts_draft_file_publish(ts_draft_file *draft, tseek_error *error);
void ts_draft_file_abandon(ts_draft_file *draft);

/* Removes a leftover draft, if there is one and it may. Never waits. */
void ts_draft_file_sweep(const char *final_path);

#endif
