/* What a command line, or one line of a conversation, asks for. */
#ifndef CLI_REQUEST_H
#define CLI_REQUEST_H

#include "tools/cli/print/answer.h"

typedef struct command command;

/* The --limit of the commands that rank, unless one is given. */
enum { DEFAULT_ROWS = 20 };

typedef struct {
    const command *command;
    tseek_strings traces, files_from;
    const char *baseline; /* the side BEFORE of a diff, which is not among the traces */
    tseek_options open;

    tseek_question question;
    tseek_query query;
    tseek_time at;
    const char *at_from;
    const char *second_selection; /* as it was typed; see request_parse_selection() */
    tseek_strings shape; /* the name and value of each option that was given, but for the times */
    bool has_limit, has_min_dur, has_length, count;

    const format *format;
    void *collector;      /* see `answer` */
    size_t columns_shown; /* likewise */
    const char *output;
    uint16_t port;
    tseek_strings measures;
    bool cold;
    bool tree, flame, rate;
    bool force, stats, quiet, help;
    bool found_regression; /* once it is answered */

    struct allocation *allocations;
} request;

void request_release(request *asked);

/* These last until the request is released, and give NULL or false if memory runs out. */
void *request_allocate(request *asked, size_t size, problem *why);
char *request_copy(request *asked, tseek_text text, problem *why);
bool request_append(request *asked, tseek_strings *list, const char *item, problem *why);

/* --memory, or else the library's default. */
static inline uint64_t request_memory(const request *asked) {
    return asked->open.memory ? asked->open.memory : 256 << 20;
}

/* TMPDIR, or else /var/tmp, since /tmp may itself be memory. */
const char *temporary_folder(void);

#endif
