#include "tools/cli/output.h"

#include "tools/cli/inputs.h"
#include "tools/cli/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { GZIP_WINDOW_BITS = 16 + MAX_WBITS, GZIP_MEMORY_LEVEL = 8, GZIP_LEVEL = 3 };

static bool fail_to_write(const output *to, int error, problem *why) {
    return FAIL(why, TSEEK_E_IO, "cannot write %s: %s", to->name, strerror(error));
}

/* Compresses what the stream holds, and writes what comes of it. */
static int deflate_and_write(output *to, int flush) {
    char packed[32 << 10];
    int error;
    do {
        to->gzip.next_out = (Bytef *)packed;
        to->gzip.avail_out = sizeof packed;
        deflate(&to->gzip, flush); /* cannot fail on a sound stream with room for output */
        error = drain_to_descriptor(&to->descriptor, packed, sizeof packed - to->gzip.avail_out);
    } while (!error && !to->gzip.avail_out);
    return error;
}

static int drain_through_gzip(void *context, const char *bytes, size_t size) {
    output *to = context;
    int error = 0;
    for (size_t at = 0, part; at < size && !error; at += part) {
        part = size - at < sizeof to->room ? size - at : sizeof to->room;
        to->gzip.next_in = (Bytef *)bytes + at;
        to->gzip.avail_in = (uInt)part;
        error = deflate_and_write(to, Z_NO_FLUSH);
    }
    return error;
}

static bool start_gzip(output *to, problem *why) {
    to->gzip = (z_stream){0};
    to->gzipped = deflateInit2(&to->gzip, GZIP_LEVEL, Z_DEFLATED, GZIP_WINDOW_BITS,
                               GZIP_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) == Z_OK;
    to->sink = sink_over(to->room, sizeof to->room, drain_through_gzip, to);
    return to->gzipped || FAIL_MEMORY(why);
}

static mode_t mode_of_new_file(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* Takes `target`, which is NULL if working it out failed. */
static bool open_temporary(output *to, char *target, mode_t mode, problem *why) {
    to->target = target;
    if (!target)
        return fail_to_write(to, errno, why);
    int folder = (int)(basename(target) - target);
    char *temporary;
    if (asprintf(&temporary, "%.*s.traceseek-XXXXXX", folder, target) < 0)
        return FAIL_MEMORY(why);
    signals_defer();
    to->descriptor = mkostemp(temporary, O_CLOEXEC);
    int error = errno;
    if (to->descriptor >= 0)
        signals_remove_on_exit(to->temporary = temporary);
    else
        free(temporary);
    signals_resume();
    if (!to->temporary)
        return fail_to_write(to, error, why);
    fchmod(to->descriptor, mode); /* some file systems have no modes */
    return true;
}

static bool open_file(output *to, const request *asked, problem *why) {
    const char *path = asked->output;
    struct stat file, standard;
    if (stat(path, &file) != 0) {
        if (errno != ENOENT)
            return fail_to_write(to, errno, why);
        return open_temporary(to, strdup(path), mode_of_new_file(), why);
    }
    to->replaced = file;
    if (S_ISREG(file.st_mode) && !spares_named_inputs(asked, &file, why))
        return false;
    if (fstat(STDOUT_FILENO, &standard) == 0 && same_file(&standard, &file))
        return true; /* /dev/stdout, which may be open for appending */
    if (!S_ISREG(file.st_mode)) {
        to->descriptor = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
        return to->descriptor >= 0 || fail_to_write(to, errno, why);
    }
    if (access(path, W_OK) != 0)
        return fail_to_write(to, errno, why);
    return open_temporary(to, realpath(path, NULL), file.st_mode & 0777, why);
}

bool output_open(output *to, const request *asked, problem *why) {
    to->sink = sink_over(to->room, sizeof to->room, drain_to_descriptor, &to->descriptor);
    to->name = "to standard output";
    to->descriptor = STDOUT_FILENO;
    to->target = to->temporary = NULL;
    to->gzipped = false;
    to->replaced = (struct stat){0};
    if (!asked->output || strcmp(asked->output, "-") == 0)
        return true;
    to->name = asked->output;
    const char *extension = strrchr(asked->output, '.');
    return open_file(to, asked, why) &&
           (!extension || strcmp(extension, ".gz") != 0 || start_gzip(to, why));
}

/* Gives 0, or an errno value. */
static int finish_writing(output *to, bool whole) {
    if (!sink_flush(&to->sink) || !whole)
        return to->sink.error;
    int error = to->gzipped ? deflate_and_write(to, Z_FINISH) : 0;
    if (!error && to->temporary &&
        (fsync(to->descriptor) != 0 || rename(to->temporary, to->target) != 0))
        return errno;
    return error;
}

bool output_close(output *to, bool whole, problem *why) {
    int error = finish_writing(to, whole);
    if (to->temporary && (error || !whole))
        unlink(to->temporary);
    signals_remove_on_exit(NULL);
    if (to->gzipped)
        deflateEnd(&to->gzip);
    if (to->descriptor > STDERR_FILENO)
        close(to->descriptor);
    free(to->temporary);
    free(to->target);
    return whole && (!error || error == EPIPE || fail_to_write(to, error, why));
}

bool output_has_colour(const output *to) {
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return !(refusal && *refusal) && !(terminal && strcmp(terminal, "dumb") == 0) &&
           isatty(to->descriptor);
}
