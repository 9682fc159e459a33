/* tseek_output_*(): a file that appears whole or not at all, and never in a trace's place. */
#include "engine/base/files/draft_file.h"
#include "engine/base/files/io.h"
#include "engine/output/content.h"
#include "engine/output/encoder.h"
#include "engine/output/permissions.h"
#include "engine/trace/trace.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

struct tseek_output {
    ts_arena texts;
    ts_path path; /* as the caller named it */
    int file;
    bool has_draft; /* otherwise `file` is a pipe, a device or standard output */
    ts_draft_file draft;
    ts_encoder encoder;
    int failure;    /* the errno value of the first write that failed */
    bool committed; /* or that was tried */
    bool replaces;  /* a regular file had the name */
    struct stat old;
};

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* If the disk or memory fails we cannot tell, which must not pass for "no". */
static tseek_status leads_to(const char *path, const struct stat *file, bool *same,
                             tseek_error *error) {
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (!exists && (errno == EIO || errno == ENOMEM))
        return ts_fail_errno(error, path, "compare it with the output");
    *same = exists && is_same_file(&status, file);
    return TSEEK_OK;
}

static tseek_status blame_output(const tseek_output *output, tseek_status status,
                                 tseek_error *error) {
    ts_error_blame(error, ts_path_shown(output->path));
    return status;
}

static tseek_status fail_to_write(const tseek_output *output, tseek_error *error) {
    ts_error_set(error, TSEEK_E_IO, "cannot write %s: %m", ts_path_shown(output->path));
    return blame_output(output, TSEEK_E_IO, error);
}

static tseek_status refuse(const tseek_output *output, tseek_status status, const char *cause,
                           tseek_error *error) {
    ts_error_set(error, status, "will not write to %s: %s", ts_path_shown(output->path), cause);
    return blame_output(output, status, error);
}

static tseek_status refuse_input(const tseek_output *output, tseek_error *error) {
    return refuse(output, TSEEK_E_USAGE, "it is an input, or part of one; choose another name",
                  error);
}

static tseek_status spare_path(const tseek_output *output, const char *input, tseek_error *error) {
    bool same;
    TS_TRY(leads_to(input, &output->old, &same, error));
    return same ? refuse_input(output, error) : TSEEK_OK;
}

static tseek_status spare_traces(const tseek_output *output, uint32_t flags, tseek_error *error) {
    static const char *const causes[] = {
        [TS_CONTENT_SLICE] = "it is a slice, which only another slice may replace",
        [TS_CONTENT_TRACE] = "it is a trace, or part of one",
        [TS_CONTENT_PACKED] = "it is compressed or archived, and may hold a trace",
    };
    ts_content content;
    TS_TRY(ts_content_of(output->path, &output->old, &content, error));
    if (content == TS_CONTENT_OTHER || (content == TS_CONTENT_SLICE && flags & TSEEK_OUTPUT_SLICE))
        return TSEEK_OK;
    return refuse(output, TSEEK_E_EXISTS, causes[content], error);
}

/* A link stays, and the file that it leads to is written, even if there is none yet. */
static tseek_status follow_links(tseek_output *output, ts_path *target, ts_path *folder,
                                 tseek_error *error) {
    *target = output->path;
    for (int links = 0; links <= MOST_LINKS; links++) {
        TS_TRY(ts_path_folder(&output->texts, *target, folder, error));
        char next[PATH_MAX];
        ssize_t size = readlink(target->full, next, sizeof next - 1);
        if (size < 0)
            return errno == EINVAL || errno == ENOENT ? TSEEK_OK : fail_to_write(output, error);
        next[size] = '\0';
        TS_TRY(ts_path_join(&output->texts, *folder, next, target, error));
    }
    errno = ELOOP;
    return fail_to_write(output, error);
}

static tseek_status start_draft(tseek_output *output, tseek_error *error) {
    ts_path target, folder, stem;
    TS_TRY(follow_links(output, &target, &folder, error));
    TS_TRY(ts_path_join(&output->texts, folder, ".traceseek", &stem, error));
    if ((output->replaces && access(target.full, W_OK) != 0) ||
        !ts_draft_file_open(&output->draft, target.full, stem.full, output->replaces ? 0600 : 0666))
        return fail_to_write(output, error);
    output->has_draft = true;
    output->file = output->draft.file;
    if (output->replaces)
        ts_copy_permissions(output->file, target.full, &output->old);
    return TSEEK_OK;
}

static tseek_status open_file(tseek_output *output, uint32_t flags, tseek_strings inputs,
                              tseek_error *error) {
    if (stat(output->path.full, &output->old) != 0)
        return errno == ENOENT ? start_draft(output, error) : fail_to_write(output, error);
    output->replaces = S_ISREG(output->old.st_mode);
    for (size_t i = 0; output->replaces && i < inputs.count; i++)
        TS_TRY(spare_path(output, inputs.items[i], error));
    if (output->replaces && !(flags & TSEEK_OUTPUT_FORCE))
        TS_TRY(spare_traces(output, flags, error));
    struct stat standard;
    /* What /dev/stdout leads to may be open for appending. */
    if (fstat(STDOUT_FILENO, &standard) == 0 && is_same_file(&standard, &output->old))
        output->file = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    else if (output->replaces)
        return start_draft(output, error);
    else
        output->file =
            TS_RETRY_INTERRUPTED(open(output->path.full, O_WRONLY | O_CLOEXEC | O_NOCTTY));
    return output->file < 0 ? fail_to_write(output, error) : TSEEK_OK;
}

static tseek_status open_output(tseek_output *output, const char *path, uint32_t flags,
                                tseek_strings inputs, tseek_error *error) {
    output->file = -1;
    if (!*path)
        return ts_fail(error, TSEEK_E_USAGE, "the output's path is empty");
    if (flags & ~(uint32_t)(TSEEK_OUTPUT_FORCE | TSEEK_OUTPUT_SLICE))
        return ts_fail(error, TSEEK_E_USAGE, "the output has a flag that this release lacks");
    TS_TRY(ts_path_make(&output->texts, path, &output->path, error));
    TS_TRY(open_file(output, flags, inputs, error));
    return ts_encoder_start(&output->encoder, path, error);
}

tseek_status tseek_output_open(const char *path, uint32_t flags, const tseek_strings *inputs,
                               tseek_output **out, tseek_error **error) {
    tseek_error cause;
    tseek_output *output = calloc(1, sizeof *output);
    tseek_status status =
        output ? open_output(output, path, flags, inputs ? *inputs : (tseek_strings){0}, &cause)
               : ts_fail_memory(&cause);
    if (status < 0)
        tseek_output_close(output);
    *out = status < 0 ? NULL : output;
    return ts_error_export(status, &cause, error);
}

/* A database has files that no question reads. They are as much a part of it. */
static tseek_status spare_database(tseek_output *output, const ts_recording *recording,
                                   tseek_error *error) {
    ts_path target, folder;
    struct stat status;
    TS_TRY(follow_links(output, &target, &folder, error));
    if (stat(folder.full, &status) != 0)
        return fail_to_write(output, error);
    bool is_inside;
    TS_TRY(leads_to(recording->root.full, &status, &is_inside, error));
    ts_content content = TS_CONTENT_OTHER;
    if (is_inside)
        TS_TRY(ts_content_of(output->path, &output->old, &content, error));
    return content == TS_CONTENT_TRACE ? refuse_input(output, error) : TSEEK_OK;
}

static tseek_status spare_recordings(tseek_output *output, const tseek_trace *trace,
                                     tseek_error *error) {
    for (uint32_t i = 0; output->replaces && i < trace->count; i++) {
        const ts_recording *recording = &trace->recordings[i];
        TS_TRY(spare_path(output, recording->index_path.read, error));
        for (uint32_t file = 0; file < recording->inputs.count; file++)
            TS_TRY(spare_path(output, ts_source_full_path(ts_inputs_file(&recording->inputs, file)),
                              error));
        if (recording->is_folder)
            TS_TRY(spare_database(output, recording, error));
    }
    return TSEEK_OK;
}

tseek_status tseek_output_check(tseek_output *output, const tseek_trace *trace,
                                tseek_error **error) {
    tseek_error cause;
    tseek_status status = spare_recordings(output, trace, &cause);
    if (status < 0)
        output->failure = EPERM;
    return ts_error_export(status, &cause, error);
}

/* Ends a call that writes. The caller may look at errno, to tell a closed pipe from the rest. */
static tseek_status report_writing(const tseek_output *output, tseek_error **error) {
    tseek_error cause;
    errno = output->failure;
    tseek_status status = output->failure ? fail_to_write(output, &cause) : TSEEK_OK;
    ts_error_export(status, &cause, error);
    errno = output->failure;
    return status;
}

tseek_status tseek_output_write(tseek_output *output, const void *bytes, size_t size,
                                tseek_error **error) {
    if (output->committed)
        output->failure = EBADF;
    if (!output->failure && !ts_encoder_write(&output->encoder, output->file, bytes, size))
        output->failure = errno;
    return report_writing(output, error);
}

tseek_status tseek_output_commit(tseek_output *output, tseek_error **error) {
    if (!output->failure && !output->committed &&
        (!ts_encoder_finish(&output->encoder, output->file) ||
         (output->has_draft && !ts_draft_file_publish(&output->draft))))
        output->failure = errno;
    output->committed = true;
    return report_writing(output, error);
}

void tseek_output_unlink(const tseek_output *output) {
    ts_draft_file_unlink(&output->draft);
}

void tseek_output_close(tseek_output *output) {
    if (!output)
        return;
    ts_encoder_release(&output->encoder);
    if (output->has_draft)
        ts_draft_file_close(&output->draft);
    else if (output->file >= 0)
        close(output->file);
    ts_arena_release(&output->texts);
    free(output);
}
