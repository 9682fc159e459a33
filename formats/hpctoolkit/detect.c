/* Tells the five forms apart by their content, and decides whether a file stands for its folder. */
#include "formats/hpctoolkit/detect.h"
#include "engine/base/text/bytes.h"
#include "engine/base/text/utf8.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

enum { HEAD_BYTES = 256 };

static bool opens_with(ts_cursor view, const char *signature) {
    return ts_text_starts_with(ts_cursor_text(view), signature);
}

/* experiment.mt has no signature of its own. A whole one ends with a tag, and even a cut one has a
 * raw file where its table ends. */
static tseek_status test_merged(ts_source *source, ts_buffer *spare, ts_cursor head, hpc_form *form,
                                tseek_error *error) {
    uint64_t flags = ts_take_be(&head, 4);
    uint64_t table_end = 8 + 16 * ts_take_be(&head, 4);
    ts_take(&head, 8);
    uint64_t first_file = ts_take_be(&head, 8);
    if (head.overrun || flags > 3)
        return TSEEK_OK;
    ts_cursor view = {0};
    if (first_file == table_end)
        TS_TRY(ts_source_view(source, first_file, HEAD_BYTES, spare, &view, error));
    bool merged = opens_with(view, HPC_RAW_SIGNATURE);
    if (!merged) {
        TS_TRY(ts_source_view(source, ts_source_size(source) - 8, 8, spare, &view, error));
        merged = opens_with(view, HPC_MERGED_TAG);
    }
    *form = merged ? HPC_MERGED : HPC_UNKNOWN;
    return TSEEK_OK;
}

tseek_status ts_hpc_form(ts_source *source, ts_buffer *spare, hpc_form *form, tseek_error *error) {
    static const char *const signatures[] = {
        [HPC_V4] = "HPCTOOLKITtrce",
        [HPC_LEGACY] = "hpctoolkit trace metrics",
        [HPC_PROF2] = "HPCPROF-tracedb_",
        [HPC_RAW] = HPC_RAW_SIGNATURE,
    };
    ts_cursor head;
    TS_TRY(ts_source_view(source, 0, HEAD_BYTES, spare, &head, error));
    for (*form = HPC_V4; *form <= HPC_RAW; ++*form)
        if (opens_with(head, signatures[*form]))
            return TSEEK_OK;
    *form = HPC_UNKNOWN;
    return test_merged(source, spare, head, form, error);
}

size_t ts_hpc_xml_start(ts_cursor head) {
    size_t start = ts_utf8_mark_size(ts_cursor_text(head));
    while (start < head.size && head.base[start] && strchr(" \t\r\n", head.base[start]))
        start++;
    return start;
}

/* Whether this is a file that accompanies a trace. */
static bool is_sibling(ts_cursor head) {
    static const char *const signatures[] = {"HPCTOOLKITmeta", "HPCTOOLKITprof", "HPCTOOLKITctxt",
                                             "HPCPROF-profdb__", "hpctoolkit thread index"};
    static const char root[] = "HPCToolkitExperiment";
    for (size_t i = 0; i < TS_COUNT_OF(signatures); i++)
        if (opens_with(head, signatures[i]))
            return true;
    size_t start = ts_hpc_xml_start(head);
    return start < head.size && head.base[start] == '<' &&
           memmem(head.base, head.size, root, sizeof root - 1);
}

/* `folder` is empty or ends with a slash. False if the path is too long. */
static bool path_in(tseek_text folder, const char *name, char path[static PATH_MAX]) {
    return (size_t)snprintf(path, PATH_MAX, "%.*s%s", (int)folder.size, folder.bytes, name) <
           PATH_MAX;
}

static bool has_finished_merge(tseek_text folder) {
    char path[PATH_MAX], tag[sizeof HPC_MERGED_TAG - 1];
    if (!path_in(folder, HPC_MERGED_NAME, path))
        return false;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    bool has_end =
        lseek(file, -(off_t)sizeof tag, SEEK_END) >= 0 && read(file, tag, sizeof tag) == sizeof tag;
    close(file);
    return has_end && memcmp(tag, HPC_MERGED_TAG, sizeof tag) == 0;
}

static bool has_raw_name(const char *name) {
    return ts_text_ends_with(ts_text_of(name), HPC_RAW_SUFFIX);
}

/* Whether a scan of the folder would read this very file. */
static bool is_folders_trace(const char *path, hpc_form form) {
    const char *name = basename(path);
    tseek_text folder = {path, (size_t)(name - path)};
    char database[PATH_MAX];
    if (strcmp(name, HPC_DATABASE_NAME) == 0)
        return true;
    if (path_in(folder, HPC_DATABASE_NAME, database) && access(database, F_OK) == 0)
        return false;
    if (strcmp(name, HPC_MERGED_NAME) == 0)
        return true;
    return form == HPC_RAW && has_raw_name(name) && !has_finished_merge(folder);
}

/* Names decide here, and the scan judges the content. A database without a trace matches too, so
 * that the scan can say what is missing. */
static tseek_status probe_folder(ts_probe *probe) {
    static const char *const names[] = {HPC_DATABASE_NAME, HPC_MERGED_NAME, "meta.db",
                                        "experiment.xml"};
    DIR *folder = opendir(probe->path);
    if (!folder)
        return ts_fail_errno(probe->error, probe->path, "list");
    bool found = false;
    for (size_t i = 0; i < TS_COUNT_OF(names) && !found; i++)
        found = faccessat(dirfd(folder), names[i], F_OK, 0) == 0;
    for (const struct dirent *entry; !found && (entry = readdir(folder));)
        found = has_raw_name(entry->d_name);
    closedir(folder);
    probe->match = found ? TS_MATCH_SYNTAX : TS_MATCH_NONE;
    return TSEEK_OK;
}

tseek_status ts_hpc_probe(ts_probe *probe) {
    if (!probe->source)
        return probe_folder(probe);
    hpc_form form;
    TS_TRY(ts_hpc_form(probe->source, probe->spare, &form, probe->error));
    if (form != HPC_UNKNOWN) {
        probe->match = TS_MATCH_MAGIC;
        probe->whole_folder = is_folders_trace(probe->path, form);
        return TSEEK_OK;
    }
    ts_cursor head;
    TS_TRY(ts_source_view(probe->source, 0, HEAD_BYTES, probe->spare, &head, probe->error));
    probe->whole_folder = is_sibling(head);
    probe->match = probe->whole_folder ? TS_MATCH_MAGIC : TS_MATCH_NONE;
    return TSEEK_OK;
}
