/* Words the library's errors for the command, and prints them. */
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
    problem_clear(why); /* last, since the new message may quote the old */
    *why = (problem){.status = message ? status : TSEEK_E_MEMORY, .message = message};
}

const char *problem_message(const problem *why) {
    return why->message ? why->message : "out of memory";
}

void problem_clear(problem *why) {
    free(why->message);
    free(why->stale_path);
    *why = (problem){0};
}

/* The library names an option in backquotes, as C and Python know it. */
static const struct {
    const char *option, *flag;
} spellings[] = {
    {"set `align` to start", "use --align start"},
    {"`across`", "--across"},
    {"`args`", "--args"},
    {"`arg`", "--arg"},
    {"`async`", "--async"},
    {"`cat`", "--cat"},
    {"`columns`", "--columns"},
    {"`during`", "--during"},
    {"`each`", "--each"},
    {"`every`", "--every"},
    {"`meanwhile`", "--while"},
    {"`against`", "--against"},
    {"`bucket`", "--bucket"},
    {"`from`", "--from"},
    {"`to`", "--to"},
    {"`length`", "--for"},
    {"`exclude`", "--exclude"},
    {"`follow`", "--follow"},
    {"`grep`", "--grep"},
    {"`id`", "--id"},
    {"`index_dir`", "--index-dir"},
    {"`keep_metadata`", "--keep-metadata"},
    {"`kind`", "--kind"},
    {"`launched_under`", "--launched-under"},
    {"`linked`", "--linked"},
    {"`max_dur`", "--max-dur"},
    {"`process`", "--process"},
    {"`max_depth`", "--max-depth"},
    {"`innermost`", "--innermost"},
    {"`memory`", "--memory"},
    {"`min_dur`", "--min-dur"},
    {"`name`", "--name"},
    {"`name_from`", "--name-from"},
    {"`rename`", "--rename"},
    {"`nth`", "--nth"},
    {"`on`", "--on"},
    {"`fail_above`", "--fail-above"},
    {"`min_share`", "--min-share"},
    {"`min_change`", "--min-change"},
    {"`reverse`", "--reverse"},
    {"`slowest`", "--slowest"},
    {"`sort`", "--sort"},
    {"`strict`", "--strict"},
    {"`track`", "--track"},
    {"`traces`", "--trace"},
    {"`under`", "--under"},
    {"the reader option ", "--opt "},
};

/* Puts the message with a NUL after it, and gives that; or the message itself if memory ran out. */
static const char *spell_as_flags(sink *memory, const char *message) {
    for (const char *rest = message; *rest;) {
        size_t i = 0;
        while (i < COUNT_OF(spellings) &&
               strncmp(rest, spellings[i].option, strlen(spellings[i].option)) != 0)
            i++;
        if (i == COUNT_OF(spellings)) {
            put_byte(memory, *rest++);
        } else {
            put_string(memory, spellings[i].flag);
            rest += strlen(spellings[i].option);
        }
    }
    put_byte(memory, '\0');
    return memory->error ? message : memory->bytes;
}

void report_remark(const char *label, const char *remark) {
    sink spelled = {0};
    report(label, spell_as_flags(&spelled, remark));
    sink_release(&spelled);
}

bool library_succeeded(tseek_status status, tseek_error *error, problem *why) {
    if (status >= 0)
        return true;
    sink spelled = {0};
    problem_set(why, status, "%s", spell_as_flags(&spelled, tseek_error_message(error)));
    sink_release(&spelled);
    const char *path = tseek_error_path(error);
    if (tseek_error_needs_reopen(error))
        why->stale_path = strdup(path ? path : "");
    tseek_error_free(error);
    return false;
}

void report(const char *label, const char *message) {
    char room[SINK_RESERVE_MAX];
    int descriptor = STDERR_FILENO;
    sink line = sink_over(room, sizeof room, drain_to_descriptor, &descriptor);
    put_string(&line, "traceseek: ");
    put_string(&line, label);
    put_escaped(&line, ts_text_of(message), ESCAPE_DISPLAY);
    put_byte(&line, '\n');
    sink_flush(&line);
}
