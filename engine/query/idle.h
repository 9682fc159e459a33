/* The samples that a trace's reader calls idle. They say that nothing ran. */
#ifndef TS_IDLE_H
#define TS_IDLE_H

#include "engine/trace/trace.h"

/* Ids, or TS_NONE. */
typedef struct {
    uint32_t name, track, cat;
    bool has_any;
} ts_idle;

tseek_status ts_idle_find(ts_idle *idle, ts_recording *recording, tseek_error *error);

/* By the sample's original name. */
static inline bool ts_is_idle_sample(const ts_idle *idle, uint32_t track, uint32_t name) {
    return (track == idle->track) | (name == idle->name);
}

static inline bool ts_is_idle_cell(const ts_idle *idle, ts_cell_key key) {
    return (key.kind == TS_SAMPLE && ts_is_idle_sample(idle, key.track, key.name)) ||
           (key.cat != TS_NONE && key.cat == idle->cat);
}

/* For each row of the batch, ancestors included. They must still have their original names. */
void ts_mark_idle_samples(const ts_idle *idle, const ts_batch *batch, bool *is_idle);

#endif
