/* --help. The shell completions read it, so commands and options keep their place on a line. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "tools/cli/command.h"

void put_overview(sink *out);
void put_command_help(sink *out, const command *verb);

#endif
