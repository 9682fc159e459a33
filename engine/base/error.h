/* Failures travel as a negative status, with the cause in an error that the caller supplied.
 * Messages serve C, Python and the command alike, so they name an option as `index_dir`, never as a
 * flag. The command respells those that tools/cli/problem.c lists. */
#ifndef TS_ERROR_H
#define TS_ERROR_H

#include "engine/base/core.h"

struct tseek_error {
    tseek_status status;
    bool needs_reopen;
    int64_t offset; /* in the file, or -1 */
    char message[2048];
    char path[4096]; /* of the file at fault, or empty */
};

/* Returns from the calling function if `call` fails. */
#define TS_TRY(call)                                                                               \
    do {                                                                                           \
        tseek_status tried_ = (call);                                                              \
        if (TS_UNLIKELY(tried_ < 0))                                                               \
            return tried_;                                                                         \
    } while (0)

/* Leaves the error without a path or an offset. */
void ts_error_set(tseek_error *error, tseek_status status, const char *format, ...) TS_PRINTF(3);
/* Says which file is at fault, unless the error knows already. `path` may be NULL. */
void ts_error_blame(tseek_error *error, const char *path);
/* Puts "HEADING: " before the message and `ending` after it, and keeps the other fields. */
void ts_error_reword(tseek_error *error, const char *heading, const char *ending);
/* The same with a path, which it blames if no other is. */
void ts_error_surround(tseek_error *error, const char *path, const char *ending);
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
    (ts_error_set_errno(error, path, action, "; name another folder with `index_dir`"), TSEEK_E_IO)
#define ts_fail_index(error) ts_fail(error, TSEEK_E_INDEX, "the index is damaged")
/* The same where it is known which index, or file beside one, it is. */
#define ts_fail_index_file(error, path)                                                            \
    ((void)ts_fail_index(error), ts_error_blame(error, path), TSEEK_E_INDEX)
/* "PATH: " and the text. */
#define ts_fail_file(error, status, path, ...)                                                     \
    (ts_error_set(error, status, __VA_ARGS__), ts_error_surround(error, path, ""), (status))

/* Puts "PATH: " before the message, unless it is there, and blames that file if no other is. */
void ts_error_prefix(tseek_error *error, const char *path);

/* Ends a public function: gives the caller a copy of `cause` if `status` is a failure. */
tseek_status ts_error_export(tseek_status status, const tseek_error *cause, tseek_error **out);

#endif
