/* Stand-ins for the calls that take memory, the libraries' too. */
#include "tests/faults/inject.h"

#include <errno.h>
#include <fts.h>
#include <locale.h>
#include <pthread.h>
#include <regex.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <zlib.h>

/* No test needs this much, so an array that gets here would go on to fill the machine. */
enum { RUNAWAY_BYTES = 1 << 30 };

WRAP(malloc, void *, (size_t size)) {
    return call_fails(ALLOCATE) ? NULL : hold(__real_malloc(size));
}

WRAP(calloc, void *, (size_t count, size_t size)) {
    return call_fails(ALLOCATE) ? NULL : hold(__real_calloc(count, size));
}

WRAP(aligned_alloc, void *, (size_t alignment, size_t size)) {
    return call_fails(ALLOCATE) ? NULL : hold(__real_aligned_alloc(alignment, size));
}

WRAP(realloc, void *, (void *old, size_t size)) {
    if (size > RUNAWAY_BYTES)
        abort();
    if (call_fails(ALLOCATE))
        return NULL;
    give_back(old);
    return hold(__real_realloc(old, size));
}

WRAP(free, void, (void *block)) {
    give_back(block);
    __real_free(block);
}

WRAP(vasprintf, int, (char **text, const char *format, va_list arguments)) {
    int size = call_fails(ALLOCATE) ? -1 : __real_vasprintf(text, format, arguments);
    hold(size < 0 ? NULL : *text);
    return size;
}

WRAP(mmap, void *, (void *place, size_t size, int access, int flags, int file, off_t offset)) {
    if (injected.no_shared_mappings && flags & MAP_SHARED && file >= 0) {
        errno = ENODEV;
        return MAP_FAILED;
    }
    void *bytes =
        call_fails(MAP) ? MAP_FAILED : __real_mmap(place, size, access, flags, file, offset);
    return bytes == MAP_FAILED ? bytes : hold(bytes);
}

WRAP(munmap, int, (void *bytes, size_t size)) {
    give_back(bytes);
    return __real_munmap(bytes, size);
}

WRAP(regcomp, int, (regex_t * expression, const char *source, int flags)) {
    int failure = call_fails(ALLOCATE) ? REG_ESPACE : __real_regcomp(expression, source, flags);
    hold(failure ? NULL : expression->buffer);
    return failure;
}

WRAP(regfree, void, (regex_t * expression)) {
    give_back(expression->buffer);
    __real_regfree(expression);
}

/* As in glibc, a lack of memory looks like no match. */
FAILING(regexec, ALLOCATE, int, REG_NOMATCH,
        (const regex_t *expression, const char *text, size_t count, regmatch_t *ranges, int flags),
        (expression, text, count, ranges, flags))
FAILING(newlocale, ALLOCATE, locale_t, NULL, (int mask, const char *name, locale_t base),
        (mask, name, base))
FAILING(fts_open, ALLOCATE, FTS *, NULL,
        (char *const *paths, int flags, int (*order)(const FTSENT **, const FTSENT **)),
        (paths, flags, order))
FAILING(pthread_create, THREAD, int, EAGAIN,
        (pthread_t * thread, const pthread_attr_t *attributes, void *(*run)(void *),
         void *argument),
        (thread, attributes, run, argument))

/* The wrappers cannot see inside a shared library, but zlib takes an allocator. */

static void *allocate_for_zlib(void *context, unsigned count, unsigned size) {
    (void)context;
    return __wrap_calloc(count, size);
}

static void free_for_zlib(void *context, void *block) {
    (void)context;
    __wrap_free(block);
}

static z_stream *with_wrapped_allocator(z_stream *stream) {
    stream->zalloc = allocate_for_zlib;
    stream->zfree = free_for_zlib;
    return stream;
}

WRAP(inflateInit2_, int, (z_stream * stream, int window, const char *version, int size)) {
    return __real_inflateInit2_(with_wrapped_allocator(stream), window, version, size);
}

WRAP(deflateInit2_, int,
     (z_stream * stream, int level, int method, int window, int memory, int strategy,
      const char *version, int size)) {
    return __real_deflateInit2_(with_wrapped_allocator(stream), level, method, window, memory,
                                strategy, version, size);
}
