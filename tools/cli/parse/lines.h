/* Reading a text file a line at a time, as editors really save them. */
#ifndef CLI_LINES_H
#define CLI_LINES_H

#include "tools/cli/parse/request.h"

#include <stdio.h>

enum { LONGEST_LINE = 1 << 20 };

/* For standard input, set `file` and zero the rest. */
typedef struct {
    FILE *file;
    sink line;
    uint64_t number; /* of the line read last */
    bool too_long;   /* it goes on past LONGEST_LINE bytes, and the rest is still unread */
    int error;       /* the errno value that ended the reading, if any */
} line_reader;

/* "-" is standard input. */
bool lines_open(line_reader *lines, const char *path, problem *why);
/* The next line, without its ending or a byte order mark. False at the end or on an error. */
bool lines_next(line_reader *lines, tseek_text *line);
void lines_release(line_reader *lines);

bool names_standard_input(tseek_strings paths);

/* Adds the paths in each --files-from list to the request's traces. */
bool read_trace_lists(request *asked, problem *why);

#endif
