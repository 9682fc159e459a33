/* What a row of the table of options, and one of the table of commands, consists of. */
#ifndef CLI_SYNTAX_H
#define CLI_SYNTAX_H

#include "tools/cli/parse/request.h"

/* A command takes the options of the groups that it lists. */
enum {
    OPTIONS_OPENING = 1 << 0,
    OPTIONS_REPORTING = 1 << 1,
    OPTIONS_NAME_FILTERS = 1 << 2,
    OPTIONS_EVENT_FILTERS = 1 << 3,
    OPTIONS_FORMAT = 1 << 4,
    OPTIONS_CLOCK = 1 << 5,
    OPTIONS_OUTPUT_FILE = 1 << 6,
    OPTIONS_COLUMNS = 1 << 7,
    OPTIONS_QUERY = 1 << 8,
    OPTIONS_TOP = 1 << 9,
    OPTIONS_COUNTERS = 1 << 10,
    OPTIONS_SERVE = 1 << 11,
    OPTIONS_SLICE = 1 << 12,
    OPTIONS_ARGS = 1 << 13,
    OPTIONS_BENCH = 1 << 14,
    OPTIONS_BUSY = 1 << 15,
    OPTIONS_GAPS = 1 << 16,
    OPTIONS_HISTOGRAM = 1 << 17,
    OPTIONS_DIFF = 1 << 18,
    OPTIONS_PLOT = 1 << 19,
    OPTIONS_RENAME = 1 << 20,
    OPTIONS_NAME_FROM = 1 << 21,
    OPTIONS_TRACK_FILTERS = 1 << 22,

    OPTIONS_COMMON = OPTIONS_OPENING | OPTIONS_REPORTING,
    OPTIONS_NAMING = OPTIONS_RENAME | OPTIONS_NAME_FROM,
    OPTIONS_FILTERS_ALONE = OPTIONS_TRACK_FILTERS | OPTIONS_NAME_FILTERS | OPTIONS_EVENT_FILTERS,
    OPTIONS_FILTERS = OPTIONS_FILTERS_ALONE | OPTIONS_NAMING,
    OPTIONS_OUTPUT = OPTIONS_FORMAT | OPTIONS_COLUMNS | OPTIONS_CLOCK | OPTIONS_OUTPUT_FILE,
};

typedef struct option_row option;

/* One use of an option. */
typedef struct {
    request *request;
    const option *option;
    const char *value; /* lasts as long as the request */
    void *field;       /* where in the request it goes */
    problem *why;
} setting;

typedef bool option_setter(const setting *given);

struct option_row {
    uint32_t group;
    const char *name;
    const char *value; /* what it takes, such as "N" or "start|dur"; NULL if nothing */
    const char *help;
    option_setter *set;
    size_t field; /* an offset into the request */
    uint32_t flag;
    char letter;
};

typedef struct session session;

/* What an answer came to that was composed of several questions. */
typedef struct {
    uint64_t rows;
    tseek_stats stats;
} composition;

enum { MAX_FORMATS = 5, FORMAT_NAMES_SIZE = 64 };

struct command {
    const char *name, *summary, *operands, *description, *examples;
    uint32_t options;                   /* the OPTIONS_* that it takes, besides the common ones */
    const format *formats[MAX_FORMATS]; /* the first is the default */
    tseek_question question;
    bool answers_lines; /* it may stand on a line of `batch` */
    bool is_server;     /* its questions come from elsewhere, so their progress is not shown */

    /* Optional: completes and checks a request once all of its options are read. */
    bool (*prepare)(request *asked, problem *why);
    /* Optional: by default, the question is answered. It calls session_open() if need be. */
    bool (*run)(session *state, const request *asked, problem *why);
    /* Optional: in place of `question`, asks the open traces several with these callbacks, and
     * prints what it makes of them. */
    bool (*compose)(const session *state, const request *asked, const tseek_query *callbacks,
                    composition *work, problem *why);
};

/* NULL, with a suggestion in `why`, if there is no such command. */
const command *command_named(const char *name, problem *why);
/* Writes "table|jsonl|csv", or the like, to `names` and returns that. */
const char *command_format_names(const command *verb, char names[FORMAT_NAMES_SIZE]);

#endif
