/* A file that is written out of sight, and then takes its name in one step. */
#ifndef CLI_STAGED_FILE_H
#define CLI_STAGED_FILE_H

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

/* Signal handlers point into it, so it stays where it was opened. */
typedef struct {
    int descriptor;
    bool named; /* `temporary` exists. Until then, even kill -9 leaves nothing behind */
    char target[PATH_MAX], temporary[PATH_MAX];
} staged_file;

/* These two give 0 or an errno value. Only a file that was opened is closed. */
int staged_file_open(staged_file *file, const char *target, mode_t mode);
int staged_file_publish(staged_file *file);
void staged_file_close(staged_file *file);

#endif
