/* A trace is still read when a file beside it is missing or damaged. */
#include "formats/hpctoolkit/database.h"

tseek_status ts_hpc_open_sibling(hpc_database *database, const char *name, hpc_slot slot,
                                 const ts_warning *if_missing, hpc_file *file) {
    uint32_t id;
    TS_TRY(ts_scan_open(database->scan, name, &id));
    *file = ts_hpc_file(database->reading, id, slot);
    if (!ts_hpc_require(file, id != TS_NONE, 0))
        ts_warn(database->reading, if_missing, TS_NONE, TS_NO_OFFSET, 1);
    return TSEEK_OK;
}

void ts_hpc_name_kind(hpc_database *database, uint64_t kind, tseek_text name) {
    if (kind < HPC_KINDS && name.size <= HPC_MAX_LABEL_BYTES) {
        database->kinds[kind].size = 0;
        ts_put(&database->kinds[kind], name.bytes, name.size);
    }
}

tseek_status ts_hpc_fail_nesting(const hpc_file *file, uint64_t offset) {
    return ts_fail_at(file->reading, TSEEK_E_LIMIT, file->id, offset,
                      "the call tree is nested deeper than the limit of %d", HPC_MAX_NESTING);
}

/* Nothing is kept of a damaged tree: what came before the damage was found may be wrong too. */
tseek_status ts_hpc_end_tree(hpc_database *database, const hpc_file *file,
                             const ts_warning *if_damaged) {
    TS_TRY(file->status);
    database->has_tree = !file->damaged;
    if (file->damaged) {
        ts_hpc_forget(&database->contexts);
        if (file->id != TS_NONE)
            ts_warn(database->reading, if_damaged, file->id, file->damage_at, 1);
    }
    for (size_t kind = 0; kind < HPC_KINDS; kind++)
        TS_TRY(ts_buffer_status(&database->kinds[kind], database->reading->error));
    return TSEEK_OK;
}
