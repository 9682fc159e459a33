#include "tools/cli/problem.h"

#include "tools/cli/print/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void problem_set(problem *why, tseek_status status, const char *pattern, ...) {
    char *message;
    va_list arguments;
    va_start(arguments, pattern);
    if (vasprintf(&message, pattern, arguments) < 0)
        message = NULL;
    va_end(arguments);
    free(why->message); /* last, since the new message may quote it */
    *why = (problem){message ? status : TSEEK_E_MEMORY, message};
}

const char *problem_message(const problem *why) {
    return why->message ? why->message : "out of memory";
}

void problem_clear(problem *why) {
    free(why->message);
    *why = (problem){0};
}

bool library_succeeded(tseek_status status, tseek_error *error, problem *why) {
    if (status >= 0)
        return true;
    problem_set(why, status, "%s", tseek_error_message(error));
    tseek_error_free(error);
    return false;
}

void report(const char *label, const char *message) {
    char room[SINK_RESERVE_MAX];
    int descriptor = STDERR_FILENO;
    sink line = sink_over(room, sizeof room, drain_to_descriptor, &descriptor);
    put_string(&line, "traceseek: ");
    put_string(&line, label);
    put_escaped(&line, text_of(message), ESCAPE_DISPLAY);
    put_byte(&line, '\n');
    sink_flush(&line);
}
