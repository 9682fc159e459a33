/* Where results go: standard output, or a file that appears whole or not at all. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "tools/cli/parse/request.h"
#include "tools/cli/staged_file.h"

#include <sys/stat.h>
#include <zlib.h>

/* It points into itself, so it stays where it was opened. */
typedef struct {
    sink sink;
    const char *name; /* for messages */
    int descriptor;
    bool staging; /* a regular file is being made */
    staged_file staged;
    struct stat replaced; /* what had the name before; zeroed if nothing did */
    bool gzipped;
    z_stream gzip;
    char room[64 << 10];
} output;

/* Opens asked->output, or standard output if that is NULL or "-". Close it even on failure. */
bool output_open(output *to, const request *asked, problem *why);

/* A file is put in place only if `whole`. True if it was whole and everything was written, or if
 * the reader of a pipe went away. */
bool output_close(output *to, bool whole, problem *why);

bool output_has_colour(const output *to);

#endif
