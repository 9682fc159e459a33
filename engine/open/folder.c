/* One thread lists the tree, and then all threads look into its files. Links are followed, but no
 * folder is entered twice, which ends any loop. Only regular files are opened. */
#include "engine/open/folder.h"

#include "engine/base/files/nameless.h"
#include "engine/base/spill/dictionary.h"
#include "engine/base/text.h"
#include "engine/base/threads.h"
#include "engine/open/detect.h"
#include "engine/open/remarks.h"
#include "engine/trace/recognise.h"

#include <dirent.h>
#include <errno.h>

enum { FILES_PER_WORKER = 64, FILES_PER_REPORT = 1024 };

typedef struct {
    ts_path path;
    enum { UNSEEN, TRACE, OTHER, UNREADABLE } kind;
    bool is_doubtful;
    const char *cause; /* if it is unreadable */
} entry;

typedef struct {
    tseek_trace *trace;
    ts_operand *operand;
    TS_ARRAY(entry) entries;
    TS_ARRAY(ts_path) folders; /* that are still to be listed, and those that have been */
    ts_dictionary seen;        /* the device and inode of each */
    size_t names;              /* of any kind, met so far */
    ts_arena paths;
    pthread_mutex_t lock; /* over `paths`, while files are looked into */
    atomic_size_t next;
} search;

static tseek_status add_entry(search *job, entry found, tseek_error *error) {
    return TS_PUSH(&job->entries, found) ? TSEEK_OK : ts_fail_memory(error);
}

static tseek_status mark_unreadable(search *job, entry *found, tseek_error *error) {
    found->kind = UNREADABLE;
    ts_error_prefix(error, ts_path_shown(found->path));
    pthread_mutex_lock(&job->lock);
    found->cause = ts_arena_format(&job->paths, "%s", error->message);
    pthread_mutex_unlock(&job->lock);
    return found->cause ? TSEEK_OK : ts_fail_memory(error);
}

static tseek_status report(search *job, size_t count, tseek_error *error) {
    if (!count || count % FILES_PER_REPORT)
        return TSEEK_OK;
    bool go_on = ts_settings_report(&job->trace->settings, ts_path_shown(job->operand->path), 0,
                                    TSEEK_UNKNOWN_TOTAL);
    return go_on ? TSEEK_OK : ts_fail_cancelled(error);
}

/* ---- Listing ---- */

static tseek_status add_name(search *job, ts_path folder, const struct dirent *name,
                             tseek_error *error) {
    if (strcmp(name->d_name, ".") == 0 || strcmp(name->d_name, "..") == 0 ||
        ts_is_index_name(name->d_name))
        return TSEEK_OK;
    if (++job->names > TS_MAX_FOLDER_FILES)
        return ts_fail_file(error, TSEEK_E_LIMIT, ts_path_shown(job->operand->path),
                            "its files are past the limit of %d; name a folder further down",
                            TS_MAX_FOLDER_FILES);
    TS_TRY(report(job, job->names, error));
    ts_path path;
    TS_TRY(ts_path_join(&job->paths, folder, name->d_name, &path, error));
    struct stat status;
    bool may_be_folder = name->d_type == DT_LNK || name->d_type == DT_UNKNOWN;
    if (name->d_type == DT_DIR ||
        (may_be_folder && stat(path.full, &status) == 0 && S_ISDIR(status.st_mode)))
        return TS_PUSH(&job->folders, path) ? TSEEK_OK : ts_fail_memory(error);
    return add_entry(job, (entry){.path = path}, error);
}

static int compare_names(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* In order, so that a folder with several names always gets the same one. */
static tseek_status list_folder(search *job, ts_path folder, tseek_error *error) {
    struct dirent **names;
    int count = scandir(folder.full, &names, NULL, compare_names);
    if (count < 0)
        return errno == ENOMEM ? ts_fail_memory(error)
                               : ts_fail_errno(error, ts_path_shown(folder), "list it");
    tseek_status status = TSEEK_OK;
    for (int i = 0; i < count; i++) {
        if (status >= 0)
            status = add_name(job, folder, names[i], error);
        free(names[i]);
    }
    free(names);
    return status;
}

static tseek_status is_trace_folder(const ts_settings *settings, ts_path folder, bool *is_trace,
                                    tseek_error *error) {
    ts_recognition found;
    TS_TRY(ts_recognise(&(ts_probe){.path = ts_path_shown(folder), .error = error},
                        settings->reader, settings->memory, &found));
    *is_trace = found.reader;
    return TSEEK_OK;
}

static tseek_status visit_folder(search *job, ts_path folder, tseek_error *error) {
    struct stat status;
    if (stat(folder.full, &status) != 0)
        return ts_fail_errno(error, ts_path_shown(folder), "list it");
    const uint64_t key[] = {status.st_dev, status.st_ino};
    uint32_t known = job->seen.count, id;
    TS_TRY(ts_dictionary_add(&job->seen, (tseek_text){(const char *)key, sizeof key}, &id, error));
    if (id < known)
        return TSEEK_OK;
    bool is_trace;
    TS_TRY(is_trace_folder(&job->trace->settings, folder, &is_trace, error));
    return is_trace ? add_entry(job, (entry){.path = folder, .kind = TRACE}, error)
                    : list_folder(job, folder, error);
}

static tseek_status list_tree(search *job, tseek_error *error) {
    TS_TRY(visit_folder(job, job->operand->path, error));
    for (size_t i = 0; i < job->folders.count; i++) {
        entry folder = {.path = job->folders.items[i]};
        tseek_status status = visit_folder(job, folder.path, error);
        if (status != TSEEK_E_IO) {
            TS_TRY(status);
            continue;
        }
        TS_TRY(mark_unreadable(job, &folder, error));
        TS_TRY(add_entry(job, folder, error));
    }
    return TSEEK_OK;
}

/* ---- Looking into the files ---- */

static tseek_status look_into(search *job, entry *file, tseek_error *error) {
    struct stat status;
    file->kind = OTHER;
    if (stat(file->path.full, &status) != 0) {
        if (errno == ENOENT || errno == ELOOP || errno == ENOTDIR) /* a link that leads nowhere */
            return TSEEK_OK;
        (void)ts_fail_errno(error, ts_path_shown(file->path), "open it");
        return mark_unreadable(job, file, error);
    }
    if (!S_ISREG(status.st_mode))
        return TSEEK_OK;
    ts_match match;
    ts_stamp stamp = ts_stamp_of(&status);
    tseek_status outcome = ts_detect_among_others(job->trace, file->path, &stamp, &match, error);
    if (outcome == TSEEK_E_MEMORY)
        return outcome;
    if (outcome < 0)
        return mark_unreadable(job, file, error);
    file->kind = match ? TRACE : OTHER;
    file->is_doubtful = match < TS_MATCH_MAGIC;
    return TSEEK_OK;
}

static tseek_status look_into_files(void *shared, unsigned worker, tseek_error *error) {
    (void)worker;
    search *job = shared;
    for (size_t i; (i = job->next++) < job->entries.count;) {
        TS_TRY(report(job, i, error));
        if (job->entries.items[i].kind == UNSEEN)
            TS_TRY(look_into(job, &job->entries.items[i], error));
    }
    return TSEEK_OK;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const entry *)a)->path.full, ((const entry *)b)->path.full);
}

static tseek_status take_entry(search *job, const entry *found, ts_origin_list *origins,
                               tseek_error *error) {
    tseek_trace *trace = job->trace;
    if (found->kind == UNREADABLE)
        TS_TRY(ts_warn_of_unread(trace, found->cause, error));
    if (found->kind != TRACE) {
        job->operand->other_files++;
        return TSEEK_OK;
    }
    job->operand->traces++;
    ts_origin origin = {
        .path = {ts_arena_format(&trace->texts, "%s", found->path.full), found->path.given},
        .operand = job->operand,
        .is_doubtful = found->is_doubtful};
    return origin.path.full && TS_PUSH(origins, origin) ? TSEEK_OK : ts_fail_memory(error);
}

static tseek_status run_search(search *job, ts_origin_list *origins, tseek_error *error) {
    job->operand->is_searched = true;
    TS_TRY(list_tree(job, error));
    size_t count = job->entries.count;
    if (count)
        qsort(job->entries.items, count, sizeof *job->entries.items, compare_paths);
    size_t workers = TS_MIN(job->trace->settings.threads, count / FILES_PER_WORKER + 1);
    TS_TRY(ts_parallel((unsigned)workers, look_into_files, job, error));
    for (size_t i = 0; i < count; i++)
        TS_TRY(take_entry(job, &job->entries.items[i], origins, error));
    return TSEEK_OK;
}

tseek_status ts_search_folder(tseek_trace *trace, ts_operand *folder, ts_origin_list *origins,
                              tseek_error *error) {
    bool is_trace;
    TS_TRY(is_trace_folder(&trace->settings, folder->path, &is_trace, error));
    if (is_trace) {
        ts_origin origin = {.path = folder->path, .operand = folder};
        return TS_PUSH(origins, origin) ? TSEEK_OK : ts_fail_memory(error);
    }
    size_t budget = ts_share_of(trace->settings.memory, TS_SHARE_POOL_KEYS);
    search job = {.trace = trace,
                  .operand = folder,
                  .seen = ts_dictionary_make(ts_temporary_folder(), budget),
                  .lock = PTHREAD_MUTEX_INITIALIZER};
    tseek_status status = run_search(&job, origins, error);
    free(job.entries.items);
    free(job.folders.items);
    ts_dictionary_release(&job.seen);
    ts_arena_release(&job.paths);
    return status;
}
