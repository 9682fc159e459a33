/* Builds the table from context ids to call paths and source locations. A call tree gives its
 * contexts in any order of id, so they go through a sorter. The table is then written in one pass.
 */
#include "formats/hpctoolkit/contexts.h"

#include "engine/base/text.h"

/* hpcprof uses about every second id, so real trees fit the array with room to spare. */
enum { DENSE_IDS_PER_CONTEXT = 4, DENSE_IDS_ALWAYS = 1024 };

typedef struct {
    uint64_t id;
    hpc_path path;
    uint32_t location;
} definition;

static const ts_warning repeated_context = {
    "repeated_context", "a context id is defined twice; the first definition is used", true};

hpc_contexts ts_hpc_contexts(ts_scan *scan, ts_reading *reading) {
    return (hpc_contexts){
        .scan = scan,
        .reading = reading,
        .locations = ts_dictionary_make(ts_scan_spill_folder(scan), ts_scan_memory(scan) / 8),
        .source_files = ts_dictionary_make(ts_scan_spill_folder(scan), ts_scan_memory(scan) / 32),
    };
}

/* A path becomes a frame only once it calls something. */
tseek_status ts_hpc_call(hpc_contexts *contexts, hpc_path *path, const ts_buffer *name) {
    TS_TRY(ts_buffer_status(name, contexts->reading->error));
    if (path->name != TS_NONE)
        TS_TRY(ts_scan_frame(contexts->scan, contexts->reading, path->callers, path->name,
                             &path->callers));
    return ts_name(contexts->reading, ts_buffer_text(name), &path->name);
}

tseek_status ts_hpc_source_file(hpc_contexts *contexts, const ts_buffer *path, uint32_t *number) {
    tseek_error *error = contexts->reading->error;
    TS_TRY(ts_buffer_status(path, error));
    return ts_dictionary_add(&contexts->source_files, ts_buffer_text(path), number, error);
}

tseek_status ts_hpc_define(hpc_contexts *contexts, uint64_t id, hpc_path path,
                           hpc_location location) {
    tseek_error *error = contexts->reading->error;
    if (path.name == TS_NONE)
        return TSEEK_OK;
    if (!contexts->by_id) {
        ts_sorter_shape shape = {
            .record_size = sizeof(definition),
            .key_words = 1,
            .budget = ts_scan_memory(contexts->scan) / 4,
            .folder = ts_scan_spill_folder(contexts->scan),
        };
        TS_TRY(ts_sorter_open(shape, &contexts->by_id, error));
    }
    definition added = {id, path, TS_NONE};
    /* Without a line, the file is hpcprof's placeholder, such as "<unknown file> [libc.so]". */
    if (location.line) {
        tseek_text key = {(const char *)&location, sizeof location};
        TS_TRY(ts_dictionary_add(&contexts->locations, key, &added.location, error));
    }
    contexts->has_idle |= path.name == contexts->idle_name;
    contexts->count++;
    return ts_sorter_add(contexts->by_id, 0, &added, error);
}

void ts_hpc_forget(hpc_contexts *contexts) {
    ts_sorter_close(contexts->by_id);
    contexts->by_id = NULL;
    contexts->count = 0;
}

static tseek_status put_entry(ts_store *table, hpc_path path, uint32_t location,
                              tseek_error *error) {
    const uint32_t entry[] = {path.name, path.callers, location};
    return ts_store_append(table, entry, sizeof entry, error);
}

static tseek_status put_table(hpc_contexts *contexts, uint32_t tree, ts_store *table) {
    tseek_error *error = contexts->reading->error;
    uint64_t dense = 0, sparse = 0, last_id = 0;
    uint64_t dense_limit = DENSE_IDS_PER_CONTEXT * contexts->count + DENSE_IDS_ALWAYS;
    for (uint64_t i = 0; i < contexts->count; i++) {
        const void *record;
        TS_TRY(ts_sorter_next(contexts->by_id, &record, NULL, error));
        const definition *next = record;
        if (i && next->id == last_id) {
            ts_warn(contexts->reading, &repeated_context, tree, TS_NO_OFFSET, 1);
            continue;
        }
        last_id = next->id;
        if (next->id < dense_limit) {
            for (; dense < next->id; dense++)
                TS_TRY(put_entry(table, HPC_NO_PATH, TS_NONE, error));
            dense++;
        } else {
            TS_TRY(ts_store_append(table, &next->id, sizeof next->id, error));
            sparse++;
        }
        TS_TRY(put_entry(table, next->path, next->location, error));
    }
    const uint64_t trailer[] = {dense, sparse, contexts->locations.count,
                                contexts->source_files.count, tree != TS_NONE};
    TS_TRY(ts_store_move(table, &contexts->locations.texts, error));
    TS_TRY(ts_store_move(table, &contexts->source_files.ends, error));
    TS_TRY(ts_store_move(table, &contexts->source_files.texts, error));
    return ts_store_append(table, trailer, sizeof trailer, error);
}

tseek_status ts_hpc_save(hpc_contexts *contexts, uint32_t tree) {
    ts_scan *scan = contexts->scan;
    ts_store table = ts_store_make(ts_scan_spill_folder(scan), ts_scan_memory(scan) / 2);
    tseek_status status = put_table(contexts, tree, &table);
    ts_hpc_contexts_release(contexts);
    if (status == TSEEK_OK)
        status = ts_scan_save_store(scan, &table);
    ts_store_release(&table);
    return status;
}

void ts_hpc_contexts_release(hpc_contexts *contexts) {
    ts_hpc_forget(contexts);
    ts_dictionary_release(&contexts->locations);
    ts_dictionary_release(&contexts->source_files);
}
