/* Numbers names in the order of their texts. A stack can then be sorted as a byte or two for each
 * frame, however long its names are. */
#ifndef TS_NAME_RANKS_H
#define TS_NAME_RANKS_H

#include "engine/top/row_table.h"

typedef struct {
    uint64_t key;  /* the trace's position above the name's id */
    uint32_t rank; /* from 1; equal texts share one */
} ts_ranked_name;

/* A zeroed one ranks nothing. Threads may share one that has been made. */
typedef struct {
    unsigned width; /* the bytes that any rank takes; 0 if names are not ranked */
    TS_TABLE(ts_ranked_name) names;
    TS_ARRAY(tseek_text) texts; /* by rank */
} ts_name_ranks;

/* The first ranks the names in a table's trie, and the second all names of a plan's traces. Both
 * rank nothing if the names are more than `most`. */
tseek_status ts_rank_names_of_paths(ts_name_ranks *ranks, const ts_row_table *table, size_t most,
                                    tseek_error *error);
tseek_status ts_rank_all_names(ts_name_ranks *ranks, const ts_plan *plan, size_t most,
                               tseek_error *error);
/* Ranks all names of one plan or two, for any window. Equal texts get equal ranks in both, but only
 * the first is given the `texts`. `other_ranks` and `other_plan` may both be NULL. If their names
 * cannot be read, it sets `other_failed`. */
tseek_status ts_rank_names_together(ts_name_ranks *ranks, const ts_plan *plan,
                                    ts_name_ranks *other_ranks, const ts_plan *other_plan,
                                    size_t most, bool *other_failed, tseek_error *error);
size_t ts_most_ranked_names(size_t budget);
void ts_name_ranks_release(ts_name_ranks *ranks);

/* 0 if the name has none. */
static inline uint32_t ts_rank_of(const ts_name_ranks *ranks, const ts_selection *selection,
                                  uint32_t name) {
    uint64_t wanted = (uint64_t)selection->position << 32 | name;
    uint32_t position = TS_TABLE_FIND(&ranks->names, wanted);
    return position == TS_NONE ? 0 : ranks->names.items[position].rank;
}

#endif
