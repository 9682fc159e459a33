/* The kinds of value that options take. Each comment gives the type of the field. */
#ifndef CLI_SETTERS_H
#define CLI_SETTERS_H

#include "tools/cli/parse/syntax.h"

option_setter set_true;                                               /* bool */
option_setter set_port;                                               /* uint16_t */
option_setter set_flag, set_align, set_threads;                       /* uint32_t */
option_setter set_limit, set_frames, set_max_depth, set_size;         /* uint64_t */
option_setter set_length, set_interval, set_min_dur, set_nth;         /* int64_t */
option_setter set_max_dur, set_id;                                    /* tseek_optional */
option_setter set_share;                                              /* double */
option_setter set_time;                                               /* tseek_time */
option_setter set_string, set_once, set_window, set_path, set_choice; /* const char * */
option_setter set_list, set_comma_list;                               /* tseek_strings */
option_setter set_format;                                             /* const format * */

/* Decimal digits, and nothing else, for a number within the bounds. */
bool parse_number(const char *text, uint64_t least, uint64_t most, uint64_t *number, problem *why);

#endif
