/* Keeping -o away from the files that a run reads. */
#ifndef CLI_INPUTS_H
#define CLI_INPUTS_H

#include "tools/cli/parse/request.h"

#include <sys/stat.h>

static inline bool same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* True if the file is, under whatever name, a trace, a file in a trace's folder, a list of traces,
 * the value of a reader's option, or standard input. */
bool is_input(const request *asked, const struct stat *file);

#endif
