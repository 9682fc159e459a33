/* Runs the command in a child process in which things can be made to go wrong. */
#ifndef TESTS_FAULTS_RUN_H
#define TESTS_FAULTS_RUN_H

#include "engine/base/core.h"
#include "tests/faults/inject.h"

#include <sys/types.h>

typedef struct {
    fault fault;
    void (*prepare)(void); /* runs first in the child */
    const char *input;     /* standard input */
} conditions;

#define CALM ((conditions){0})
#define WITH(...) ((conditions){.fault = {__VA_ARGS__}})

typedef struct {
    pid_t pid;
    int out, err;
    call_record *record;
    char line[512];
} child;

typedef struct {
    int status;        /* 128 and the number, for a signal */
    uint64_t out_hash; /* of all of standard output */
    size_t out_size;
    char out[4096], err[4096]; /* how the two begin */
    long calls;                /* of the fault's kinds */
    long indexes_published;
    bool tidy; /* nothing leaked, and no file took its name before it was synced */
    char line[512];
} outcome;

/* Takes "overview", "decode" or "arrow", and then what `query` does. Prints a digest. */
int library_main(int argc, char **argv);

/* The line is what follows "traceseek", quoted as in a shell; or "library" and what that takes. */
outcome run(conditions given, const char *line, ...) TS_PRINTF(2);
child start(conditions given, const char *line, ...) TS_PRINTF(2);
outcome finish(child started);

/* It exited with 0, printed what `right` did, and was tidy. */
bool is_right(const outcome *got, const outcome *right);
/* It exited with 1 and a message, and was tidy. */
bool is_refusal(const outcome *got);

/* Ends the test unless the condition holds, and shows the run along with the formatted case. */
#define require(got, condition, ...)                                                               \
    ((condition) ? (void)0 : fail_run(got, #condition, __VA_ARGS__))
void fail_run(const outcome *got, const char *condition, const char *format, ...) TS_PRINTF(3);

/* A calm run, which must succeed. */
outcome succeed(const char *line, ...) TS_PRINTF(1);
void expect_right(outcome got, const outcome *right);
void expect_refusal(outcome got, const char *part_of_message);

#endif
