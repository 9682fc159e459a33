/* Reads a pipe into a seekable copy, and keeps the files that are made from it. */
#include "engine/trace/pipe.h"

#include "engine/base/files/io.h"
#include "engine/base/files/nameless.h"
#include "engine/base/layers/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

enum { POLL_MS = 100 }; /* a silent writer delays a request to cancel by this much */

typedef struct {
    const char *name;
    int file;
} kept_file;

struct ts_pipe {
    ts_settings *settings;
    const char *path, *folder;
    int input;
    ts_layer layer;
    pthread_mutex_t lock; /* over the rest */
    TS_ARRAY(kept_file) files;
    ts_arena names;
};

bool ts_names_descriptor(const char *path, int *descriptor) {
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    *descriptor = STDIN_FILENO;
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0)
        return true;
    for (size_t i = 0; i < TS_COUNT_OF(folders); i++) {
        if (strncmp(path, folders[i], strlen(folders[i])) != 0)
            continue;
        const char *digits = path + strlen(folders[i]);
        size_t count = strspn(digits, "0123456789");
        *descriptor = (int)strtol(digits, NULL, 10);
        return count && count < 10 && !digits[count];
    }
    return false;
}

static tseek_status pull(void *state, uint8_t *out, size_t size, ts_stream_step *step,
                         tseek_error *error) {
    const ts_pipe *pipe = state;
    /* A FIFO reads as ended until its writer comes, but poll() waits for that. */
    int ready = poll(&(struct pollfd){.fd = pipe->input, .events = POLLIN}, 1, POLL_MS);
    if (!ready)
        return TSEEK_OK;
    ssize_t made = ready > 0 ? read(pipe->input, out, size) : -1;
    if (made < 0)
        return errno == EINTR || errno == EAGAIN ? TSEEK_OK
                                                 : ts_fail_errno(error, pipe->path, "read it");
    step->made = (size_t)made;
    step->ended = !made;
    return TSEEK_OK;
}

static void close_input(void *state) {
    close(((ts_pipe *)state)->input);
}

static bool report_reading(void *context) {
    ts_pipe *pipe = context;
    uint64_t done = pipe->layer.methods->size(pipe->layer.state);
    return ts_settings_report(pipe->settings, pipe->path, done, TSEEK_UNKNOWN_TOTAL);
}

static tseek_status open_input(ts_pipe *pipe, ts_path path, tseek_error *error) {
    int descriptor;
    pipe->input = ts_names_descriptor(pipe->path, &descriptor)
                      ? fcntl(descriptor, F_DUPFD_CLOEXEC, 0)
                      : ts_open(path.full, O_RDONLY, 0);
    if (pipe->input < 0)
        return ts_fail_errno(error, pipe->path, "open it");
    if (!isatty(pipe->input))
        return TSEEK_OK;
    close(pipe->input);
    return ts_fail_file(error, TSEEK_E_IO, pipe->path,
                        "it is a terminal; pipe a trace into it, or name a file");
}

tseek_status ts_pipe_open(ts_settings *settings, ts_path path, size_t budget, ts_pipe **out,
                          tseek_error *error) {
    ts_pipe *pipe = *out = calloc(1, sizeof *pipe);
    if (!pipe)
        return ts_fail_memory(error);
    bool has_folder = settings->index_folder && access(settings->index_folder, W_OK | X_OK) == 0;
    pipe->settings = settings;
    pipe->path = ts_path_shown(path);
    pthread_mutex_init(&pipe->lock, NULL);
    pipe->folder = ts_arena_format(&pipe->names, "%s",
                                   has_folder ? settings->index_folder : ts_temporary_folder());
    if (!pipe->folder)
        return ts_fail_memory(error);
    TS_TRY(open_input(pipe, path, error));
    ts_layer_setup setup = {.budget = budget,
                            .folder = pipe->folder,
                            .most_bytes = TS_MAX_UNPACKED_BYTES,
                            .go_on = report_reading,
                            .context = pipe};
    return ts_stream_open((ts_producer){pull, close_input, pipe}, setup, &pipe->layer, error);
}

void ts_pipe_close(ts_pipe *pipe) {
    if (!pipe)
        return;
    if (pipe->layer.methods)
        pipe->layer.methods->close(pipe->layer.state);
    for (size_t i = 0; i < pipe->files.count; i++)
        close(pipe->files.items[i].file);
    free(pipe->files.items);
    ts_arena_release(&pipe->names);
    pthread_mutex_destroy(&pipe->lock);
    free(pipe);
}

const ts_layer *ts_pipe_layer(const ts_pipe *pipe) {
    return &pipe->layer;
}

const char *ts_pipe_folder(const ts_pipe *pipe) {
    return pipe->folder;
}

tseek_status ts_pipe_finish(ts_pipe *pipe, tseek_error *error) {
    return pipe->layer.methods->finish(pipe->layer.state, error);
}

static int find_file(ts_pipe *pipe, const char *name) {
    int file = -1;
    pthread_mutex_lock(&pipe->lock);
    for (size_t i = 0; i < pipe->files.count && file < 0; i++)
        if (strcmp(pipe->files.items[i].name, name) == 0)
            file = pipe->files.items[i].file;
    pthread_mutex_unlock(&pipe->lock);
    return file;
}

static tseek_status keep_file(ts_pipe *pipe, const char *name, int file, tseek_error *error) {
    pthread_mutex_lock(&pipe->lock);
    kept_file kept = {ts_arena_format(&pipe->names, "%s", name), file};
    bool is_kept = kept.name && TS_PUSH(&pipe->files, kept);
    pthread_mutex_unlock(&pipe->lock);
    return is_kept ? TSEEK_OK : ts_fail_memory(error);
}

/* Threads that want the same file at once each make it. Later ones get the first that was kept. */
tseek_status ts_pipe_file(ts_pipe *pipe, const char *name, ts_file_filler *fill, void *context,
                          int *file, tseek_error *error) {
    if ((*file = find_file(pipe, name)) >= 0 || !fill)
        return TSEEK_OK;
    if ((*file = ts_open_nameless(pipe->folder)) < 0)
        return ts_fail_storage(error, pipe->folder, "write temporary data");
    tseek_status status = fill(context, *file, error);
    if (status >= 0)
        status = keep_file(pipe, name, *file, error);
    if (status < 0)
        close(*file);
    return status;
}
