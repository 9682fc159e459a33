/* Finds a command by its name. */
#include "tools/cli/command.h"

#include "tools/cli/parse/suggest.h"

#include <stdio.h>

#define ADDRESS_OF_COMMAND(name) &command_##name,
const command *const commands[] = {COMMANDS(ADDRESS_OF_COMMAND) NULL};

const command *command_named(const char *name, problem *why) {
    for (const command *const *each = commands; *each; each++)
        if (strcmp((*each)->name, name) == 0)
            return *each;
    suggestion guess = {.typed = ts_text_of(name)};
    for (const command *const *each = commands; *each; each++)
        suggestion_consider(&guess, (*each)->name);
    if (guess.nearest)
        problem_set(why, TSEEK_E_USAGE, "no command '%s'; did you mean '%s'?", name, guess.nearest);
    else
        problem_set(why, TSEEK_E_USAGE, "no command '%s'", name);
    return NULL;
}

const char *command_format_names(const command *verb, char names[FORMAT_NAMES_SIZE]) {
    names[0] = '\0';
    for (size_t i = 0; i < MAX_FORMATS && verb->formats[i]; i++) {
        size_t used = strlen(names);
        snprintf(names + used, FORMAT_NAMES_SIZE - used, "%s%s", i ? "|" : "",
                 verb->formats[i]->name);
    }
    return names;
}
