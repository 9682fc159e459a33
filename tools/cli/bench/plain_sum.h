/* The machine's limit: adding up the words of a trace through a mapping, and nothing else. */
#ifndef CLI_PLAIN_SUM_H
#define CLI_PLAIN_SUM_H

#include "tools/cli/problem.h"

/* Sums a file, or the files of a folder, and adds their sizes to *bytes. */
bool plain_sum(const char *path, unsigned threads, double *bytes, problem *why);

#endif
