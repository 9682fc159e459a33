#include "tools/cli/output.h"

#include "tools/cli/inputs.h"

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

static bool start_staging(output *to, const char *target, mode_t mode, problem *why) {
    int error = staged_file_open(&to->staged, target, mode);
    if (error)
        return fail_to_write(to, error, why);
    to->staging = true;
    to->descriptor = to->staged.descriptor;
    return true;
}

static bool open_file(output *to, const request *asked, problem *why) {
    const char *path = asked->output;
    struct stat file, standard;
    if (stat(path, &file) != 0) {
        if (errno != ENOENT)
            return fail_to_write(to, errno, why);
        return start_staging(to, path, mode_of_new_file(), why);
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
    char target[PATH_MAX];
    if (access(path, W_OK) != 0 || !realpath(path, target))
        return fail_to_write(to, errno, why);
    return start_staging(to, target, file.st_mode & 0777, why);
}

bool output_open(output *to, const request *asked, problem *why) {
    to->sink = sink_over(to->room, sizeof to->room, drain_to_descriptor, &to->descriptor);
    to->name = "to standard output";
    to->descriptor = STDOUT_FILENO;
    to->staging = to->gzipped = false;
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
    return !error && to->staging ? staged_file_publish(&to->staged) : error;
}

bool output_close(output *to, bool whole, problem *why) {
    int error = finish_writing(to, whole);
    if (to->gzipped)
        deflateEnd(&to->gzip);
    if (to->staging)
        staged_file_close(&to->staged);
    else if (to->descriptor > STDERR_FILENO)
        close(to->descriptor);
    return whole && (!error || error == EPIPE || fail_to_write(to, error, why));
}

bool output_has_colour(const output *to) {
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return !(refusal && *refusal) && !(terminal && strcmp(terminal, "dumb") == 0) &&
           isatty(to->descriptor);
}
