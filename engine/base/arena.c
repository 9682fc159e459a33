/* Allocates from pages that are released together. */
#include "engine/base/arena.h"

#include "engine/base/buffer.h"

#include <stdlib.h>
#include <string.h>

struct ts_arena_page {
    struct ts_arena_page *older;
    size_t used, capacity;
    char bytes[];
};

const char *ts_arena_copy(ts_arena *arena, tseek_text text) {
    struct ts_arena_page *page = arena->pages;
    if (!page || page->capacity - page->used <= text.size) {
        size_t capacity = TS_MAX(text.size + 1, TS_MIN(arena->size + 512, 256 * TS_KIB));
        page = malloc(sizeof *page + capacity);
        if (!page)
            return NULL;
        *page = (struct ts_arena_page){.older = arena->pages, .capacity = capacity};
        arena->pages = page;
    }
    char *copy = page->bytes + page->used;
    if (text.size)
        memcpy(copy, text.bytes, text.size);
    copy[text.size] = '\0';
    page->used += text.size + 1;
    arena->size += text.size + 1;
    return copy;
}

void ts_arena_release(ts_arena *arena) {
    while (arena->pages) {
        struct ts_arena_page *page = arena->pages;
        arena->pages = page->older;
        free(page);
    }
    arena->size = 0;
}

const char *ts_arena_format_list(ts_arena *arena, const char *format, va_list arguments) {
    ts_buffer text = {0};
    ts_put_format_list(&text, format, arguments);
    const char *copy = text.failed ? NULL : ts_arena_copy(arena, ts_buffer_text(&text));
    ts_buffer_release(&text);
    return copy;
}

const char *ts_arena_format(ts_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *copy = ts_arena_format_list(arena, format, arguments);
    va_end(arguments);
    return copy;
}
