/* Fills in errors, and exports them to callers of the library. */
#include "engine/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Handed out when even the error cannot be allocated. Never written to. */
static const tseek_error no_memory = {
    .status = TSEEK_E_MEMORY, .offset = -1, .message = "out of memory"};

void ts_error_set(tseek_error *error, tseek_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
    error->needs_reopen = status == TSEEK_E_CHANGED;
    error->offset = -1;
    error->path[0] = '\0';
}

void ts_error_blame(tseek_error *error, const char *path) {
    if (path && !*error->path)
        snprintf(error->path, sizeof error->path, "%s", path);
}

void ts_error_reword(tseek_error *error, const char *heading, const char *ending) {
    tseek_error worded;
    ts_error_set(&worded, error->status, "%s: %s%s", heading, error->message, ending);
    memcpy(error->message, worded.message, strlen(worded.message) + 1);
}

void ts_error_surround(tseek_error *error, const char *path, const char *ending) {
    ts_error_reword(error, path, ending);
    ts_error_blame(error, path);
}

void ts_error_set_errno(tseek_error *error, const char *path, const char *action,
                        const char *remedy) {
    ts_error_set(error, TSEEK_E_IO, "%s: cannot %s: %m%s", path, action, remedy);
    ts_error_blame(error, path);
}

/* A file's name may be the first letters of any word. A folder's is followed by one of its files.
 */
static bool begins_with_path(const char *message, const char *path) {
    size_t size = strlen(path);
    return size && strncmp(message, path, size) == 0 &&
           (message[size] == ':' || message[size] == '/' || path[size - 1] == '/');
}

void ts_error_prefix(tseek_error *error, const char *path) {
    if (!begins_with_path(error->message, path))
        ts_error_surround(error, path, "");
    ts_error_blame(error, path);
}

tseek_status ts_error_export(tseek_status status, const tseek_error *cause, tseek_error **out) {
    if (!out)
        return status;
    *out = NULL;
    if (status >= 0)
        return status;
    *out = malloc(sizeof **out);
    if (*out)
        **out = *cause;
    else
        *out = (tseek_error *)&no_memory;
    return status;
}

const char *tseek_error_message(const tseek_error *error) {
    return error ? error->message : "";
}

tseek_status tseek_error_status(const tseek_error *error) {
    return error ? error->status : TSEEK_OK;
}

const char *tseek_error_path(const tseek_error *error) {
    return error && *error->path ? error->path : NULL;
}

int64_t tseek_error_offset(const tseek_error *error) {
    return error ? error->offset : -1;
}

bool tseek_error_needs_reopen(const tseek_error *error) {
    return error && error->needs_reopen;
}

void tseek_error_free(tseek_error *error) {
    if (error != &no_memory)
        free(error);
}
