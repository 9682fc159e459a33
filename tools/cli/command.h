/* The commands. Each is one file in commands/ and one row of the table below. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "tools/cli/parse/options.h"
#include "tools/cli/session.h"

#define COMMANDS(X)                                                                                \
    X(index)                                                                                       \
    X(info)                                                                                        \
    X(tracks)                                                                                      \
    X(names)                                                                                       \
    X(query)                                                                                       \
    X(top)                                                                                         \
    X(counters)                                                                                    \
    X(slice)                                                                                       \
    X(plot)                                                                                        \
    X(serve)                                                                                       \
    X(batch)                                                                                       \
    X(verify)                                                                                      \
    X(bench)                                                                                       \
    /* end of the table */

enum { MAX_FORMATS = 4, FORMAT_NAMES_SIZE = 64 };

struct command {
    const char *name, *summary, *operands, *description, *examples;
    uint32_t options;                   /* the OPTIONS_* that it takes, besides the common ones */
    const format *formats[MAX_FORMATS]; /* the first is the default */
    tseek_question question;
    const char *no_rows; /* optional: the note that explains an empty table */
    bool answers_lines;  /* it may stand on a line of `batch` */

    /* Optional: completes and checks a request once all of its options are read. */
    bool (*prepare)(request *asked, problem *why);
    /* Optional: by default, the question is answered. It calls session_open() if need be. */
    bool (*run)(session *state, const request *asked, problem *why);
};

#define DECLARE_COMMAND(name) extern const command command_##name;
COMMANDS(DECLARE_COMMAND)

extern const command *const commands[]; /* ends with NULL */

/* NULL, with a suggestion in `why`, if there is no such command. */
const command *command_named(const char *name, problem *why);
/* Writes "table|jsonl|csv", or the like, to `names` and returns that. */
const char *command_format_names(const command *verb, char names[FORMAT_NAMES_SIZE]);

#endif
