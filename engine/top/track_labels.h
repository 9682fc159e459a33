/* The labels of tracks by their keys, for rows that may come from several traces. */
#ifndef TS_TRACK_LABELS_H
#define TS_TRACK_LABELS_H

#include "engine/base/spill/dictionary.h"
#include "engine/query/plan.h"

/* A zeroed one is ready, and serves one plan. */
typedef struct {
    size_t spare_memory; /* that the caller lends it, beyond its own share */
    uint64_t searches, tracks;
    bool is_listed;
    ts_dictionary keys;
    ts_store places, texts; /* for each key, where its label lies among the texts */
    ts_buffer label;
} ts_track_labels;

/* The label that the traces [first, end) give such a track; empty if they disagree. It is valid
 * until the next call. */
tseek_status ts_track_label(ts_track_labels *labels, const ts_plan *plan, tseek_text key,
                            uint32_t first, uint32_t end, tseek_text *label, tseek_error *error);
void ts_track_labels_release(ts_track_labels *labels);

#endif
