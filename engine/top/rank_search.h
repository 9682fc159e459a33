/* Finds the values of given ranks in many sets of numbers, none of which is kept or sorted. The
 * caller shows it all the numbers once in each round. */
#ifndef TS_RANK_SEARCH_H
#define TS_RANK_SEARCH_H

#include "engine/base/array.h"
#include "engine/base/error.h"

/* The search for one value. Those of a set stand in order of rank. */
typedef struct {
    uint64_t low, width; /* the value is within [low, low + width]; it is found if the width is 0 */
    uint64_t rank;       /* from 1, among the numbers in that range */
    uint64_t inside;     /* how many those are */
} ts_target;

/* What a round does with the numbers in the range of one or more targets. */
typedef struct {
    uint64_t low, width;
    uint32_t first_cell; /* in each thread's `counts`, or in `values` */
    uint32_t cells;
    _Atomic uint32_t values_kept;
    uint8_t shift;     /* a bucket has 2^shift values */
    uint8_t precision; /* if not 0, a bucket has the values that agree in so many leading bits */
    bool keeps_values;
} ts_range_probe;

/* The caller sets the first four fields, and zeroes the rest. */
typedef struct {
    size_t sets, targets_per_set;
    unsigned threads;
    size_t budget;

    ts_target *targets; /* by set; the caller fills them in */
    ts_range_probe *probes;
    uint32_t *first_probes; /* of each set, and then their number */
    uint64_t *values, *counts;
    size_t counts_per_thread;
    unsigned rounds;
} ts_rank_search;

/* Whether the budget is enough for so many sets. */
bool ts_rank_search_fits(const ts_rank_search *search);
/* Release it even after a failure. */
tseek_status ts_rank_search_open(ts_rank_search *search, tseek_error *error);
void ts_rank_search_release(ts_rank_search *search);

/* TSEEK_END if every value has been found. */
tseek_status ts_rank_search_begin_round(ts_rank_search *search, tseek_error *error);
/* False if the round did not show as many numbers as the targets said. */
bool ts_rank_search_end_round(ts_rank_search *search);

/* A number of a set, which counts so many times. */
typedef struct {
    uint64_t value;
    uint32_t set, times;
} ts_counted_number;

/* Threads may call it at once, each with its own number. */
void ts_rank_search_show(ts_rank_search *search, unsigned thread, const ts_counted_number *numbers,
                         size_t count);

#endif
