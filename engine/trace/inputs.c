/* Opens a trace's files, and writes and checks the index's record of them. */
#include "engine/trace/inputs.h"

#include "engine/base/files/io.h"
#include "engine/base/files/lost_pages.h"
#include "engine/base/hash.h"
#include "engine/base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* A consulted file is no source. Its stamp is all zero if it could not be read. */
typedef enum { PRESENT, ABSENT, LISTING, DERIVED, PIPED, CONSULTED } dependency_kind;

/* Stamps catch every ordinary change. Samples of the first files also catch some that no stamp
 * shows, such as those made through a shared mapping or on a file system with weak times. */
enum { SAMPLED_FILES = 4, SAMPLES = 3, SAMPLE_SIZE = 1024, QUICK_DEPENDENCIES = 16 };

typedef struct {
    uint64_t kind;
    const char *name; /* for a listing, the suffix */
    ts_stamp stamp;
    uint64_t hash; /* of the samples, or of the names listed; 0 if not sampled */
} dependency;

typedef TS_ARRAY(const char *) name_list;

tseek_status ts_inputs_init(ts_inputs *inputs, ts_path trace, bool is_folder,
                            ts_residency *residency, tseek_error *error) {
    *inputs = (ts_inputs){
        .trace = trace, .folder = trace, .is_folder = is_folder, .residency = residency};
    return is_folder ? TSEEK_OK : ts_path_folder(&inputs->paths, trace, &inputs->folder, error);
}

void ts_inputs_release(ts_inputs *inputs) {
    for (uint32_t file = 0; file < inputs->count; file++)
        ts_source_close(inputs->files[file]);
    for (size_t i = 0; i < inputs->tables.count; i++)
        free(inputs->tables.items[i]);
    free(inputs->tables.items);
    free(inputs->saved_parts);
    ts_buffer_release(&inputs->record);
    ts_arena_release(&inputs->paths);
    *inputs = (ts_inputs){0};
}

static tseek_status path_of(const ts_inputs *inputs, ts_arena *arena, const char *name,
                            ts_path *path, tseek_error *error) {
    *path = inputs->trace;
    return *name ? ts_path_join(arena, inputs->folder, name, path, error) : TSEEK_OK;
}

static tseek_status hash_samples(ts_path path, uint64_t size, uint64_t *hash, tseek_error *error) {
    int file = ts_open(path.full, O_RDONLY, 0);
    if (file < 0)
        return ts_fail_errno(error, ts_path_shown(path), "open it");
    posix_fadvise(file, 0, 0, POSIX_FADV_RANDOM);
    char samples[SAMPLES * SAMPLE_SIZE] = {0};
    size_t each = TS_MIN(size, SAMPLE_SIZE);
    tseek_status status = TSEEK_OK;
    for (size_t i = 0; i < SAMPLES && status >= 0; i++)
        if (!ts_read_at(file, (size - each) * i / (SAMPLES - 1), samples + i * each, each) &&
            errno != ENODATA)
            status = ts_fail_errno(error, ts_path_shown(path), "read it");
    close(file);
    *hash = ts_hash((tseek_text){samples, SAMPLES * each}, 0) | 1;
    return status;
}

static tseek_status look_at_file(ts_path path, dependency *seen, tseek_error *error) {
    struct stat status;
    bool exists = stat(path.full, &status) == 0;
    if (!exists && errno != ENOENT && errno != ENOTDIR)
        return ts_fail_errno(error, ts_path_shown(path), "open it");
    seen->kind = exists && S_ISREG(status.st_mode) ? PRESENT : ABSENT;
    if (seen->kind == PRESENT)
        seen->stamp = ts_stamp_of(&status);
    return TSEEK_OK;
}

static tseek_status look_at_consulted(dependency *seen, tseek_error *error) {
    struct stat status;
    seen->kind = CONSULTED;
    if (stat(seen->name, &status) != 0)
        return ts_is_out_of_reach(errno) ? TSEEK_OK : ts_fail_errno(error, seen->name, "open it");
    if (S_ISREG(status.st_mode))
        seen->stamp = ts_stamp_of(&status);
    return TSEEK_OK;
}

/* The hash is a sum, so the order of the names does not matter. `names` may be NULL. */
static tseek_status look_at_folder(ts_path folder, dependency *seen, ts_arena *arena,
                                   name_list *names, tseek_error *error) {
    DIR *listing = opendir(folder.full);
    if (!listing)
        return ts_fail_errno(error, ts_path_shown(folder), "list it");
    size_t suffix_size = strlen(seen->name);
    tseek_status status = TSEEK_OK;
    for (struct dirent *entry; status >= 0 && (errno = 0, entry = readdir(listing));) {
        tseek_text name = ts_text_of(entry->d_name);
        if (name.size < suffix_size ||
            strcmp(name.bytes + name.size - suffix_size, seen->name) != 0)
            continue;
        seen->hash += ts_hash(name, 0);
        const char *copy = names ? ts_arena_copy(arena, name) : NULL;
        if (names && (!copy || !TS_PUSH(names, copy)))
            status = ts_fail_memory(error);
    }
    if (status >= 0 && errno)
        status = ts_fail_errno(error, ts_path_shown(folder), "list it");
    closedir(listing);
    return status;
}

static tseek_status remember(ts_inputs *inputs, const dependency *seen, tseek_error *error) {
    ts_put_varint(&inputs->record, seen->kind);
    ts_put_text(&inputs->record, (tseek_text){seen->name, strlen(seen->name) + 1});
    const uint64_t numbers[] = {seen->stamp.size, seen->stamp.inode,
                                (uint64_t)seen->stamp.modified_ns, (uint64_t)seen->stamp.changed_ns,
                                seen->hash};
    ts_put(&inputs->record, numbers, sizeof numbers);
    inputs->dependencies++;
    return ts_buffer_status(&inputs->record, error);
}

static bool recall(ts_cursor *record, dependency *held) {
    held->kind = ts_take_varint(record);
    tseek_text name = ts_take_text(record);
    held->name = name.bytes;
    held->stamp.size = ts_take_le(record, 8);
    held->stamp.inode = ts_take_le(record, 8);
    held->stamp.modified_ns = (int64_t)ts_take_le(record, 8);
    held->stamp.changed_ns = (int64_t)ts_take_le(record, 8);
    held->hash = ts_take_le(record, 8);
    return !record->overrun && name.size && !name.bytes[name.size - 1];
}

static tseek_status add_source(ts_inputs *inputs, ts_path path, const dependency *file,
                               tseek_error *error) {
    uint32_t count = inputs->count;
    if (!(count & (count - 1))) {
        ts_source **table = calloc(count ? 2 * (size_t)count : 1, sizeof(ts_source *));
        if (!table || !TS_PUSH(&inputs->tables, table)) {
            free(table);
            return ts_fail_memory(error);
        }
        for (uint32_t i = 0; i < count; i++)
            table[i] = inputs->files[i];
        inputs->files = table;
    }
    ts_source **files = inputs->files;
    const ts_layer *pipe = file->kind == PIPED ? inputs->pipe : NULL;
    if (file->kind == PRESENT)
        TS_TRY(ts_source_open(path, &file->stamp, inputs->residency, &files[count], error));
    else
        TS_TRY(ts_source_open_fileless(path, pipe, &files[count], error));
    inputs->bytes += pipe ? ts_source_size(files[count]) : file->stamp.size;
    if (!count && !inputs->is_folder)
        inputs->stamp = file->stamp;
    inputs->count = count + 1;
    return TSEEK_OK;
}

tseek_status ts_inputs_open(ts_inputs *inputs, const char *name, uint32_t *file,
                            tseek_error *error) {
    dependency seen = {.name = name};
    ts_path path;
    *file = TS_NONE;
    TS_TRY(path_of(inputs, &inputs->paths, name, &path, error));
    if (!*name && inputs->pipe)
        seen.kind = PIPED;
    else if (!*name && inputs->prefix)
        seen = (dependency){.kind = PRESENT, .name = name, .stamp = inputs->prefix->stamp};
    else
        TS_TRY(look_at_file(path, &seen, error));
    if (seen.kind == PRESENT) {
        ts_stamp_settle(&seen.stamp);
        if (inputs->count < SAMPLED_FILES)
            TS_TRY(hash_samples(path, seen.stamp.size, &seen.hash, error));
    }
    if (seen.kind != ABSENT) {
        TS_TRY(add_source(inputs, path, &seen, error));
        *file = inputs->count - 1;
        ts_source_expect_bulk(inputs->files[*file]);
    }
    return remember(inputs, &seen, error);
}

tseek_status ts_inputs_depend(ts_inputs *inputs, const char *path, tseek_error *error) {
    dependency seen = {.name = path};
    TS_TRY(look_at_consulted(&seen, error));
    if (seen.stamp.size)
        ts_stamp_settle(&seen.stamp);
    return remember(inputs, &seen, error);
}

tseek_status ts_inputs_derive(ts_inputs *inputs, uint32_t *file, tseek_error *error) {
    *file = inputs->count;
    const dependency derived = {.kind = DERIVED, .name = ""};
    TS_TRY(add_source(inputs, inputs->trace, &derived, error));
    return remember(inputs, &derived, error);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

tseek_status ts_inputs_list(ts_inputs *inputs, const char *suffix, tseek_strings *names,
                            tseek_error *error) {
    dependency seen = {.kind = LISTING, .name = suffix};
    name_list found = {0};
    tseek_status status = look_at_folder(inputs->folder, &seen, &inputs->paths, &found, error);
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, compare_names);
    *names = (tseek_strings){found.items, found.count};
    return status < 0 ? status : remember(inputs, &seen, error);
}

typedef enum { BY_STAMP, BY_SAMPLES, BY_WHOLE_PREFIX } thoroughness;

/* Whether a file whose stamp has changed is the growing trace, and still has its prefix. */
static tseek_status keeps_prefix(const ts_inputs *inputs, const dependency *held,
                                 const dependency *now, thoroughness how, bool *kept,
                                 tseek_error *error) {
    *kept = inputs->prefix && !*held->name &&
            ts_stamp_equal(&held->stamp, &inputs->prefix->stamp) &&
            ts_stamp_is_outgrown(&held->stamp, &now->stamp);
    if (*kept && how == BY_WHOLE_PREFIX)
        TS_TRY(ts_prefix_is_intact(inputs->trace, inputs->prefix, kept, error));
    return TSEEK_OK;
}

/* *path is that of the file, or of the folder listed. */
static tseek_status check_dependency(const ts_inputs *inputs, const dependency *held,
                                     thoroughness how, ts_arena *arena, ts_path *path,
                                     tseek_error *error) {
    dependency now = {.kind = LISTING, .name = held->name};
    *path = held->kind == LISTING ? inputs->folder : inputs->trace;
    if (held->kind == DERIVED || held->kind == PIPED)
        return TSEEK_OK;
    if (held->kind == LISTING) {
        TS_TRY(look_at_folder(*path, &now, NULL, NULL, error));
    } else if (held->kind == CONSULTED) {
        TS_TRY(path_of(inputs, arena, held->name, path, error));
        TS_TRY(look_at_consulted(&now, error));
    } else {
        TS_TRY(path_of(inputs, arena, held->name, path, error));
        TS_TRY(look_at_file(*path, &now, error));
        now.hash = held->hash;
        if (how == BY_SAMPLES && held->hash && now.kind == PRESENT)
            TS_TRY(hash_samples(*path, held->stamp.size, &now.hash, error));
    }
    bool holds = ts_stamp_equal(&now.stamp, &held->stamp);
    if (!holds)
        TS_TRY(keeps_prefix(inputs, held, &now, how, &holds, error));
    if (holds && now.kind == held->kind && now.hash == held->hash)
        return TSEEK_OK;
    return ts_fail_file(error, TSEEK_E_CHANGED, ts_path_shown(*path),
                        "it changed while it was being read; try again once it is complete");
}

static ts_cursor record_of(const ts_inputs *inputs) {
    return (ts_cursor){.base = inputs->record.data, .size = inputs->record.size};
}

bool ts_inputs_have_grown(const ts_inputs *inputs) {
    ts_cursor record = record_of(inputs);
    dependency held, now = {0};
    tseek_error ignored; /* the next question meets it again */
    return !inputs->is_folder && recall(&record, &held) && held.kind == PRESENT &&
           look_at_file(inputs->trace, &now, &ignored) >= 0 &&
           ts_stamp_is_outgrown(&held.stamp, &now.stamp) &&
           hash_samples(inputs->trace, held.stamp.size, &now.hash, &ignored) >= 0 &&
           now.hash == held.hash;
}

/* A trace that is a file or a pipe is always the first, so an index is never another file's. */
static bool is_in_place(const ts_inputs *inputs, const dependency *held) {
    if (inputs->dependencies || inputs->is_folder)
        return held->kind != PIPED;
    return !*held->name && held->kind == (inputs->pipe ? PIPED : PRESENT);
}

tseek_status ts_inputs_restore(ts_inputs *inputs, ts_cursor record, tseek_error *error) {
    ts_put(&inputs->record, record.base + record.pos, ts_cursor_left(&record));
    for (; ts_cursor_left(&record); inputs->dependencies++) {
        dependency held;
        ts_path path;
        if (!recall(&record, &held) || !is_in_place(inputs, &held))
            return ts_fail_index(error);
        tseek_status status =
            check_dependency(inputs, &held, BY_SAMPLES, &inputs->paths, &path, error);
        /* If a file cannot be read, building again will say so, unless it is no longer needed. */
        if (status == TSEEK_E_CHANGED || status == TSEEK_E_IO)
            return ts_fail(error, TSEEK_E_INDEX, "the index is stale: %s has changed",
                           ts_path_shown(path));
        TS_TRY(status);
        if (held.kind == PRESENT || held.kind == DERIVED || held.kind == PIPED)
            TS_TRY(add_source(inputs, path, &held, error));
    }
    return inputs->count ? ts_buffer_status(&inputs->record, error) : ts_fail_index(error);
}

static tseek_status check_record(const ts_inputs *inputs, thoroughness how, tseek_error *error) {
    TS_TRY(ts_lost_pages_check(inputs->residency, error));
    ts_cursor record = record_of(inputs);
    ts_arena arena = {0};
    ts_path path;
    tseek_status status = TSEEK_OK;
    for (dependency held; status >= 0 && recall(&record, &held);)
        status = check_dependency(inputs, &held, how, &arena, &path, error);
    ts_arena_release(&arena);
    return status;
}

tseek_status ts_inputs_check(const ts_inputs *inputs, tseek_error *error) {
    return check_record(inputs, BY_WHOLE_PREFIX, error);
}

tseek_status ts_inputs_check_stamps(const ts_inputs *inputs, tseek_error *error) {
    return check_record(inputs, BY_STAMP, error);
}

tseek_status ts_inputs_check_quickly(const ts_inputs *inputs, tseek_error *error) {
    if (inputs->dependencies <= QUICK_DEPENDENCIES || inputs->prefix)
        return ts_inputs_check(inputs, error);
    TS_TRY(ts_lost_pages_check(inputs->residency, error));
    for (uint32_t file = 0; file < inputs->count; file++)
        if (ts_source_was_read(inputs->files[file]))
            TS_TRY(ts_source_check(inputs->files[file], error));
    return TSEEK_OK;
}
