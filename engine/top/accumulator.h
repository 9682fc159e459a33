/* The sums of one run of `top`, a table for each thread. If they all fit and are of one trace, they
 * stay integers to the end. Otherwise each table is flushed to a sorter as partial sums, under keys
 * that hold for every trace. */
#ifndef TS_ACCUMULATOR_H
#define TS_ACCUMULATOR_H

#include "engine/base/spill/sorter.h"
#include "engine/top/name_ranks.h"

/* What the sorter is given. Its text is a row's key, and may go on with one of these bytes. */
enum {
    TS_MEMBER_FOLLOWS,   /* the sums are those of one member, for `across` */
    TS_DURATION_FOLLOWS, /* as a number: sums.all.count events lasted that long */
};

typedef struct {
    uint64_t hash; /* of the key; it brings a row's partial sums together cheaply */
    uint64_t key_size : 63;
    uint64_t has_samples : 1;
    ts_row_sums sums;
} ts_partial_sum;

typedef struct {
    ts_row_key key;
    ts_sums sums;
} ts_stack_entry;

typedef struct {
    struct {
        uint64_t row, dur;
    } key;
    uint64_t count;
} ts_duration_entry;

typedef struct {
    ts_row_table table;
    TS_TABLE(ts_stack_entry) stacks;       /* of samples, which have yet to be credited to rows */
    TS_TABLE(ts_duration_entry) durations; /* only where percentiles are found by sorting */
    uint32_t stacks_credited;
    size_t size; /* as it was last added to `held` */
    ts_buffer key;
    TS_TABLE(ts_class_entry) members_flushed; /* by track */
    char apart[64];                           /* keeps threads off each other's cache lines */
} ts_accumulator;

typedef struct {
    const ts_plan *plan;
    const ts_grouping *grouping;
    size_t memory;
    unsigned count;
    ts_accumulator *each;
    _Atomic size_t held; /* the bytes of them all */

    pthread_mutex_t lock; /* over the first flush, which makes `ranks` */
    bool has_flushed;
    tseek_status opening; /* how that went, for every thread that flushes */
    tseek_error opening_error;
    ts_name_ranks *ranks;
    ts_sorter *partial_sums;
    ts_sorter *members; /* for `across`: their keys, with repeats */
} ts_accumulators;

/* One for each of the plan's workers. Release them even after a failure. */
tseek_status ts_accumulators_open(ts_accumulators *sums, const ts_plan *plan,
                                  const ts_grouping *grouping, ts_name_ranks *ranks, size_t memory,
                                  tseek_error *error);
void ts_accumulators_release(ts_accumulators *sums);

/* Call it before each few thousand rows. Flushes if memory is short, or the trace is another. */
tseek_status ts_accumulator_make_room(ts_accumulators *sums, unsigned worker,
                                      const ts_selection *selection, tseek_error *error);

/* Credits the samples to their rows, and tells whether there has been any row. */
tseek_status ts_accumulators_settle(ts_accumulators *sums, bool *has_rows, tseek_error *error);
/* Gives one table with all the rows; or NULL, with all of them flushed, if that cannot be or they
 * `must_flush`. Either way no other table is left, and `ranks` is filled if it was still empty. */
tseek_status ts_accumulators_finish(ts_accumulators *sums, bool must_flush, ts_row_table **whole,
                                    tseek_error *error);

#endif
