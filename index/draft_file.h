/* The file that an index is written to before it takes its name. It is also the lock that makes
 * other builders wait, so one that a killed process left is simply taken over by the next. */
#ifndef TS_DRAFT_FILE_H
#define TS_DRAFT_FILE_H

#include "engine/base/buffer.h"

typedef struct {
    int file;
    const char *final_path; /* borrowed */
    ts_buffer path;
} ts_draft_file;

typedef struct {
    bool (*go_on)(void *context); /* asked now and then while another process holds the lock */
    void *context;
} ts_patience;

/* Waits for the lock, and gives an empty file. On success, end it with one of the next two. */
tseek_status ts_draft_file_open(ts_draft_file *draft, const char *final_path, ts_patience patience,
                                tseek_error *error);
/* Syncs and renames it. */
tseek_status ts_draft_file_publish(ts_draft_file *draft, tseek_error *error);
void ts_draft_file_abandon(ts_draft_file *draft);

#endif
