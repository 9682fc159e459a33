/* Many small allocations that never move and are released together. A zeroed one is empty. */
#ifndef TS_ARENA_H
#define TS_ARENA_H

#include "engine/base/core.h"

#include <stdarg.h>

typedef struct {
    struct ts_arena_page *pages;
    size_t size; /* bytes handed out */
} ts_arena;

/* A copy of the text with a NUL after it, or NULL if memory ran out. */
const char *ts_arena_copy(ts_arena *arena, tseek_text text);
const char *ts_arena_format(ts_arena *arena, const char *format, ...) TS_PRINTF(2);
const char *ts_arena_format_list(ts_arena *arena, const char *format, va_list arguments);
void ts_arena_release(ts_arena *arena);

#endif
