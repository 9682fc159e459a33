/* One worker's sums for `top`. It adds them up by the ids of one trace, and from time to time
 * posts them to a sorter under the keys of their groups, which hold for every trace. */
#ifndef TS_LEDGER_H
#define TS_LEDGER_H

#include "engine/base/spill/dictionary.h"
#include "engine/base/spill/sorter.h"
#include "engine/query/plan/plan.h"
#include "engine/top/grouping.h"

/* What the sorter is given. Its text is a group's key, alone if these are sums. If a duration
 * follows the key, as a number, then sums.count events lasted that long. */
typedef struct {
    uint64_t hash; /* of the key; it brings a group's postings together cheaply */
    uint64_t key_size;
    ts_sums sums;
} ts_posting;

typedef struct {
    const ts_grouping *grouping;
    ts_sorter *postings;
    unsigned worker;
    size_t budget;
    const ts_selection *selection; /* whose ids these are */

    /* Cells of `groups` hold only what the grouping needs: see ts_ledger_key(). */
    ts_tally groups;
    ts_tally samples;   /* as `groups`, but with the whole stack, not yet credited to its frames */
    ts_tally durations; /* a cell of `groups` in `name`, and a duration in `track` and `callers` */
    ts_tally paths;     /* spans' stacks, as frames are for samples: a name below its `callers` */
    ts_dictionary details; /* with args: a category's id, then the args as parts of a key */
    ts_buffer key, scratch;
    TS_ARRAY(uint32_t) stack;
} ts_ledger;

void ts_ledger_open(ts_ledger *ledger, const ts_plan *plan, const ts_grouping *grouping,
                    ts_sorter *postings, unsigned worker, size_t budget);
void ts_ledger_release(ts_ledger *ledger);

/* Makes room for this many more cells from a trace, posting what it holds if need be. */
tseek_status ts_ledger_prepare(ts_ledger *ledger, const ts_selection *selection, size_t cells,
                               tseek_error *error);
tseek_status ts_ledger_post(ts_ledger *ledger, tseek_error *error);

/* `above` is a path or frame when grouping by stack, and otherwise the caller's name. `detail` is
 * an id from `details` when grouping by args, and otherwise the category + 1. */
static inline ts_cell_key ts_ledger_key(unsigned kinds, ts_kind kind, uint32_t name, uint32_t track,
                                        uint32_t above, uint32_t detail) {
    return (ts_cell_key){.name = kinds & (1 << TS_PART_NAME | 1 << TS_PART_STACK) ? name : TS_NONE,
                         .kind = (kinds & (1 << TS_PART_CAT | 1 << TS_PART_ARG) ? detail << 1 : 0) |
                                 (kind == TS_SAMPLE),
                         .track = kinds & 1 << TS_PART_TRACK ? track : TS_NONE,
                         .callers =
                             kinds & (1 << TS_PART_CALLER | 1 << TS_PART_STACK) ? above : TS_NONE};
}

/* The key in `samples`. */
static inline ts_cell_key ts_ledger_sample_key(unsigned kinds, uint32_t name, uint32_t track,
                                               uint32_t callers, uint32_t detail) {
    bool walks_up = kinds & (1 << TS_PART_NAME | 1 << TS_PART_CALLER);
    return ts_ledger_key(walks_up ? kinds | 1 << TS_PART_STACK : kinds, TS_SAMPLE, name, track,
                         callers, detail);
}

/* From a key in `samples` to that of its own group. */
tseek_status ts_ledger_group_of_sample(const ts_ledger *ledger, ts_cell_key *key,
                                       tseek_error *error);

#endif
