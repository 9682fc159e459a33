/* Counts a selection's blocks by rank. It reads only the time tree. */
#include "engine/overview/rough.h"

#include "engine/query/block_walk.h"

enum { RANKS = 64 };

typedef struct {
    const ts_index *index;
    uint64_t of_rank[RANKS];
} block_counts;

static tseek_status count_block(void *context, const ts_node *block, tseek_error *error) {
    (void)error;
    block_counts *counts = context;
    counts->of_rank[ts_block_rank(counts->index, block)]++;
    return TSEEK_OK;
}

tseek_status ts_choose_least_rank(const ts_plan *plan, const ts_selection *selection,
                                  uint64_t most_blocks, unsigned *rank, tseek_error *error) {
    block_counts counts = {.index = &selection->recording->index};
    TS_TRY(ts_walk_blocks(plan, selection, count_block, &counts, error));
    for (*rank = RANKS; *rank && counts.of_rank[*rank - 1] <= most_blocks;)
        most_blocks -= counts.of_rank[--*rank];
    return TSEEK_OK;
}
