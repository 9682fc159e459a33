/* One thread's way from the events of a block to their rows of `top`. */
#ifndef TS_ROW_FINDER_H
#define TS_ROW_FINDER_H

#include "engine/top/launcher_parts.h"
#include "engine/top/row_table.h"

typedef struct {
    uint64_t key;     /* a frame with samples right below it */
    bool is_cut;      /* they lie too deep */
    ts_frame deepest; /* the frame that stands for them then */
} ts_frame_cut;

/* A zeroed one is ready, and must not move once it has been used. */
typedef struct {
    /* For each row of the batch. A selected span has the position of its row in the table, and any
     * other event `no_row`. A selected sample has its key, for ts_row_of_samples(). */
    TS_ARRAY(uint32_t) rows;
    TS_ARRAY(ts_row_key) keys;
    uint32_t no_row; /* above every position, and within the room of the table's sums */
    bool has_samples;

    uint32_t *guesses; /* by a key's hash: the row that such a key last had, in any table */
    unsigned guess_bits;
    TS_ARRAY(uint32_t) paths, trail, cells;
    ts_launcher_parts launchers;
    ts_buffer values;
    const ts_selection *cuts_of;
    TS_TABLE(ts_frame_cut) cuts;
} ts_row_finder;

/* Decodes and filters a block of the table's trace, with the `wanted` columns at least. */
tseek_status ts_find_rows(ts_row_finder *finder, ts_row_table *table, ts_block_loader *loader,
                          uint32_t block, unsigned wanted);
/* Then gives each selected sample the position of its own row too. */
tseek_status ts_find_rows_of_samples(ts_row_finder *finder, ts_row_table *table,
                                     const ts_block_loader *loader);
/* Cuts the stack of samples, which is a name and the frame above it, to so many frames. A name that
 * it sets is one of the index, and has yet to be renamed. */
tseek_status ts_cut_stack(ts_row_finder *finder, const ts_filter *filter, uint64_t frames,
                          uint32_t *name, uint32_t *above);
void ts_row_finder_release(ts_row_finder *finder);

/* Drops from a key of an event's own ids what neither its row nor the name filter needs. */
static inline ts_row_key ts_key_of_samples(const ts_row_table *table, ts_row_key key) {
    const ts_grouping *grouping = table->grouping;
    bool needs_frames = grouping->kinds & TS_PARTS_OF_STACKS;
    bool needs_name = needs_frames || table->filter.plan->names_spare_samples;
    return (ts_row_key){.name = needs_name ? key.name : TS_NONE,
                        .track = ts_needs_tracks(grouping) ? key.track : TS_NONE,
                        .frame = needs_frames ? key.frame : TS_NONE,
                        .cat = key.cat};
}

#endif
