/* Maps or reads a fixed prefix of one file: see input_file.h. */
#include "engine/base/files/input_file.h"

#include "engine/base/files/io.h"
#include "engine/base/files/lost_pages.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#if defined(__has_feature)
#define ISOLATES_VIEWS __has_feature(address_sanitizer)
#elif defined(__SANITIZE_ADDRESS__)
#define ISOLATES_VIEWS true
#else
#define ISOLATES_VIEWS false
#endif

#define MOST_FETCHED (128 * TS_KIB)

enum { NOT_OPENED = -1, NOT_KEPT = -2 };

typedef enum { UNREAD, MAPPED, UNMAPPABLE } mapping_state;

struct ts_input_file {
    ts_stamp stamp;
    ts_residency *residency;
    pthread_mutex_t lock; /* over the step out of UNREAD, and the opening of `file` */
    _Atomic mapping_state state;
    atomic_bool bulk;
    atomic_int file; /* kept open for ts_input_file_fetch(), or negative */
    ts_mapping mapping;
    ts_guarded_mapping guarded;
    const char *path, *shown;
};

ts_input_file *ts_input_file_open(ts_path path, const ts_stamp *stamp, ts_residency *residency) {
    ts_input_file *input = calloc(1, sizeof *input);
    if (!input)
        return NULL;
    input->stamp = *stamp;
    input->file = NOT_OPENED;
    input->residency = residency;
    pthread_mutex_init(&input->lock, NULL);
    input->path = path.full;
    input->shown = ts_path_shown(path);
    return input;
}

void ts_input_file_close(ts_input_file *input) {
    if (!input)
        return;
    if (input->file >= 0)
        close(input->file);
    ts_guarded_mapping_release(&input->guarded);
    ts_mapping_close(&input->mapping);
    pthread_mutex_destroy(&input->lock);
    free(input);
}

bool ts_input_file_was_read(const ts_input_file *input) {
    return input->state != UNREAD || input->file >= 0;
}

static tseek_status fail_changed(const ts_input_file *input, tseek_error *error) {
    return ts_fail_file(error, TSEEK_E_CHANGED, input->shown,
                        "the file changed while it was being read; try again once it is complete");
}

static tseek_status fail_to_open(const ts_input_file *input, tseek_error *error) {
    return errno == ENOENT || errno == ENOTDIR || errno == ESTALE
               ? fail_changed(input, error)
               : ts_fail_errno(error, input->shown, "open it");
}

static bool has_stamp(const ts_input_file *input, const struct stat *status) {
    ts_stamp now = ts_stamp_of(status);
    return ts_stamp_equal(&now, &input->stamp);
}

tseek_status ts_input_file_check(const ts_input_file *input, tseek_error *error) {
    struct stat status;
    if (stat(input->path, &status) != 0)
        return fail_to_open(input, error);
    return has_stamp(input, &status) ? TSEEK_OK : fail_changed(input, error);
}

/* Whether a longer file still begins with the same bytes is for the caller to find out. */
static tseek_status open_unchanged(const ts_input_file *input, int *file, tseek_error *error) {
    *file = ts_open(input->path, O_RDONLY, 0);
    if (*file < 0)
        return fail_to_open(input, error);
    struct stat status;
    ts_stamp now = fstat(*file, &status) == 0 ? ts_stamp_of(&status) : (ts_stamp){0};
    if (ts_stamp_equal(&input->stamp, &now) || ts_stamp_is_outgrown(&input->stamp, &now))
        return TSEEK_OK;
    close(*file);
    return fail_changed(input, error);
}

static tseek_status map_once(ts_input_file *input, tseek_error *error) {
    if (input->state != UNREAD)
        return TSEEK_OK;
    int file;
    TS_TRY(open_unchanged(input, &file, error));
    bool mapped = ts_mapping_open(&input->mapping, file, input->stamp.size, input->residency);
    close(file);
    if (mapped)
        ts_guard_mapping(&input->guarded, &input->mapping, input->shown);
    if (input->bulk)
        ts_mapping_expect_bulk(&input->mapping);
    input->state = mapped ? MAPPED : UNMAPPABLE;
    return TSEEK_OK;
}

void ts_input_file_expect_bulk(ts_input_file *input) {
    if (atomic_load_explicit(&input->bulk, memory_order_relaxed))
        return;
    pthread_mutex_lock(&input->lock);
    input->bulk = true;
    ts_mapping_expect_bulk(&input->mapping);
    pthread_mutex_unlock(&input->lock);
}

tseek_status ts_isolate_view(ts_cursor *view, ts_buffer *spare, tseek_error *error) {
    if (!ISOLATES_VIEWS || !view->size)
        return TSEEK_OK;
    uint8_t *copy = malloc(view->size);
    if (!copy)
        return ts_fail_memory(error);
    view->base = memcpy(copy, view->base, view->size);
    ts_buffer_release(spare);
    *spare = (ts_buffer){.data = copy, .size = view->size, .capacity = view->size};
    return TSEEK_OK;
}

static tseek_status read_copy(const ts_input_file *input, uint64_t offset, size_t size,
                              ts_buffer *spare, tseek_error *error) {
    spare->size = 0;
    if (!ts_buffer_reserve(spare, size))
        return ts_fail_memory(error);
    int kept = input->file, file = kept;
    if (kept < 0)
        TS_TRY(open_unchanged(input, &file, error));
    tseek_status status = TSEEK_OK;
    if (!ts_read_at(file, offset, spare->data, size))
        status = errno == ENODATA ? fail_changed(input, error)
                                  : ts_fail_errno(error, input->shown, "read it");
    if (kept < 0)
        close(file);
    return status;
}

tseek_status ts_input_file_view(ts_input_file *input, uint64_t offset, size_t size,
                                ts_buffer *spare, ts_cursor *view, tseek_error *error) {
    *view = (ts_cursor){.base = (const uint8_t *)""};
    if (offset >= input->stamp.size || !size)
        return TSEEK_OK;
    size = TS_MIN(size, input->stamp.size - offset);
    if (TS_UNLIKELY(input->state == UNREAD)) {
        pthread_mutex_lock(&input->lock);
        tseek_status status = map_once(input, error);
        pthread_mutex_unlock(&input->lock);
        TS_TRY(status);
    }
    TS_TRY(ts_lost_pages_check(input->residency, error));
    const uint8_t *bytes;
    if (TS_LIKELY(input->state == MAPPED)) {
        bytes = ts_mapping_touch(&input->mapping, offset, size);
    } else {
        TS_TRY(read_copy(input, offset, size, spare, error));
        bytes = spare->data;
    }
    *view = (ts_cursor){.base = bytes, .size = size};
    return ts_isolate_view(view, spare, error);
}

static tseek_status keep_open(ts_input_file *input, tseek_error *error) {
    if (input->file != NOT_OPENED)
        return TSEEK_OK;
    int file;
    TS_TRY(open_unchanged(input, &file, error));
    posix_fadvise(file, 0, 0, POSIX_FADV_RANDOM);
    input->file = ts_may_stay_open(file) ? file : NOT_KEPT;
    if (input->file == NOT_KEPT)
        close(file);
    return TSEEK_OK;
}

tseek_status ts_input_file_fetch(ts_input_file *input, uint64_t offset, size_t size,
                                 ts_buffer *spare, ts_cursor *view, tseek_error *error) {
    bool suits = offset < input->stamp.size && size && size <= MOST_FETCHED;
    if (suits && TS_UNLIKELY(input->file == NOT_OPENED)) {
        pthread_mutex_lock(&input->lock);
        tseek_status status = keep_open(input, error);
        pthread_mutex_unlock(&input->lock);
        TS_TRY(status);
    }
    if (!suits || input->file < 0)
        return ts_input_file_view(input, offset, size, spare, view, error);
    size = TS_MIN(size, input->stamp.size - offset);
    TS_TRY(read_copy(input, offset, size, spare, error));
    *view = (ts_cursor){.base = spare->data, .size = size};
    return ts_isolate_view(view, spare, error);
}
