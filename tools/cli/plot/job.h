/* What to draw, and how the questions that a picture needs are answered. */
#ifndef PLOT_JOB_H
#define PLOT_JOB_H

#include "tools/cli/print/answer.h"

typedef struct {
    tseek_question question;
    tseek_query query;
    const format *format;
    void *collector;
    bool is_aside; /* its notes and statistics are of no interest */
    uint64_t rows; /* set by the answer */
} plot_question;

typedef struct {
    const char *path;         /* of the first trace, for the title */
    const tseek_query *query; /* the filters and, for a flame graph, what else a call tree takes */
    bool is_flame, shows_rates;
    sink *out;
    problem *why; /* set if memory runs out; a failed `answer` keeps its own cause */

    /* Asks the question, and has its format print into `out`. */
    bool (*answer)(void *context, plot_question *asked);
    /* Is told what the picture leaves out, with options named as in the library's notes. */
    void (*remark)(void *context, const char *line);
    void *context;
} plot_job;

#endif
