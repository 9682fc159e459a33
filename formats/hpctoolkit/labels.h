/* The labels of lines, from profile.db or threads.db. */
#ifndef TS_HPC_LABELS_H
#define TS_HPC_LABELS_H

#include "formats/hpctoolkit/database.h"
#include "formats/hpctoolkit/detect.h"

typedef struct {
    hpc_form form;
    hpc_file file;
    bool usable;
    hpc_table rows;
    hpc_range tuples;          /* profile.db: where its identifiers lie */
    uint64_t cell_bytes;       /* threads.db: of each column */
    bool has_rank, has_thread; /* likewise: which columns it has */
} hpc_labels;

/* For the three forms of trace.db, once the call tree has been read. */
tseek_status ts_hpc_open_labels(hpc_database *database, hpc_form form, hpc_labels *labels);
/* Sets database->label for the line that has this profile index or global thread id. */
tseek_status ts_hpc_label(hpc_database *database, hpc_labels *labels, uint64_t row);
void ts_hpc_label_thread(hpc_database *database, uint64_t rank, uint64_t thread);

#endif
