#include "engine/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Handed out when even the error cannot be allocated. Never written to. */
static const tseek_error no_memory = {TSEEK_E_MEMORY, "out of memory"};

void ts_error_set(tseek_error *error, tseek_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
}

void ts_error_set_errno(tseek_error *error, const char *path, const char *action,
                        const char *remedy) {
    ts_error_set(error, TSEEK_E_IO, "%s: cannot %s: %m%s", path, action, remedy);
}

void ts_error_prefix(tseek_error *error, const char *path) {
    if (strncmp(error->message, path, strlen(path)) == 0)
        return;
    tseek_error bare = *error;
    ts_error_set(error, bare.status, "%s: %s", path, bare.message);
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

void tseek_error_free(tseek_error *error) {
    if (error != &no_memory)
        free(error);
}
