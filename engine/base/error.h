/* Failures travel as a negative status, with the cause in an error that the caller supplied. */
#ifndef TS_ERROR_H
#define TS_ERROR_H

#include "engine/base/core.h"

struct tseek_error {
    tseek_status status;
    char message[2048];
};

/* Returns from the calling function if `call` fails. */
#define TS_TRY(call)                                                                               \
    do {                                                                                           \
        tseek_status tried_ = (call);                                                              \
        if (TS_UNLIKELY(tried_ < 0))                                                               \
            return tried_;                                                                         \
    } while (0)

void ts_error_set(tseek_error *error, tseek_status status, const char *format, ...) TS_PRINTF(3);
/* "PATH: cannot ACTION: ", the text of errno, and the remedy. */
void ts_error_set_errno(tseek_error *error, const char *path, const char *action,
                        const char *remedy);

/* These fill in the error and give its status; as macros, so that analysis sees them fail. */
#define ts_fail(error, status, ...) (ts_error_set(error, status, __VA_ARGS__), (status))
#define ts_fail_memory(error) ts_fail(error, TSEEK_E_MEMORY, "out of memory")
#define ts_fail_cancelled(error) ts_fail(error, TSEEK_E_CANCELLED, "cancelled")
#define ts_fail_errno(error, path, action) (ts_error_set_errno(error, path, action, ""), TSEEK_E_IO)
/* For the index's folder. */
#define ts_fail_storage(error, path, action)                                                       \
    (ts_error_set_errno(error, path, action, "; name another folder with --index-dir"), TSEEK_E_IO)
#define ts_fail_index(error) ts_fail(error, TSEEK_E_INDEX, "the index is damaged")

/* Puts "PATH: " before the message, unless it is there. */
void ts_error_prefix(tseek_error *error, const char *path);

/* Ends a public function: gives the caller a copy of `cause` if `status` is a failure. */
tseek_status ts_error_export(tseek_status status, const tseek_error *cause, tseek_error **out);

#endif
