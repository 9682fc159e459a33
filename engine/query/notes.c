/* Keeps the lines of a result's notes. */
#include "engine/query/notes.h"

#include <stdlib.h>

tseek_status ts_note(ts_notes *notes, tseek_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *line = ts_arena_format_list(&notes->texts, format, arguments);
    va_end(arguments);
    return line && TS_PUSH(&notes->lines, line) ? TSEEK_OK : ts_fail_memory(error);
}

void ts_notes_release(ts_notes *notes) {
    ts_arena_release(&notes->texts);
    free(notes->lines.items);
}
