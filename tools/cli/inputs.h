/* Keeping -o away from the files that a run reads. Each check fails if `file` is one of them. */
#ifndef CLI_INPUTS_H
#define CLI_INPUTS_H

#include "tools/cli/parse/request.h"

#include <sys/stat.h>

static inline bool same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Under whatever name: a trace, a file in a trace's folder, a list of traces, the value of a
 * reader's option, or standard input. */
bool spares_named_inputs(const request *asked, const struct stat *file, problem *why);

/* One file can stand for the whole folder that holds it, which shows only once it is open. */
bool spares_implied_folders(const request *asked, const tseek_trace *trace, const struct stat *file,
                            problem *why);

#endif
