/* Makes the block table, the time tree and the summaries, from groups that come in order. */
#ifndef TS_TREE_WRITER_H
#define TS_TREE_WRITER_H

#include "engine/base/spill/store.h"
#include "index/group.h"

/* The node of one level that is being filled, and those finished before it. */
typedef struct {
    ts_buffer entries;
    unsigned children;
    ts_extent extent;
    ts_tally tally;
    bool untallied;
    uint64_t weight;
    uint64_t summary_bytes; /* that would be read in place of this node's summary */
} ts_tree_level;

typedef struct {
    ts_store *sections; /* all TS_SECTIONS of them */
    size_t most_cells;
    uint64_t record_offset;
    ts_extent extent;
    ts_tree_level levels[TS_MAX_LEVELS + 1];
    ts_buffer scratch;
} ts_tree_writer;

void ts_tree_writer_init(ts_tree_writer *writer, ts_store *sections, size_t budget);
tseek_status ts_tree_writer_add(ts_tree_writer *writer, const ts_group *group, tseek_error *error);
tseek_status ts_tree_writer_finish(ts_tree_writer *writer, tseek_error *error);
void ts_tree_writer_release(ts_tree_writer *writer);

#endif
