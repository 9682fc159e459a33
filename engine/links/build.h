/* What the steps of building a links file share. relation.c has their order. */
#ifndef TS_LINKS_BUILD_H
#define TS_LINKS_BUILD_H

#include "engine/base/spill/sorter.h"
#include "engine/query/block_loader.h"
#include "formats/linker.h"

/* A key whose scope has been hashed. The id is added to `low`, which keeps ids in their order. */
typedef struct {
    uint64_t high, low;
} ts_hashed_key;

static inline bool ts_same_key(ts_hashed_key a, ts_hashed_key b) {
    return a.high == b.high && a.low == b.low;
}

enum { TS_LAUNCH_END_KEY_WORDS = 4, TS_FLOW_END_KEY_WORDS = 6 }; /* by which they are sorted */

/* A launch, or GPU work. */
typedef struct {
    ts_hashed_key key;
    uint64_t is_work;
    uint64_t start; /* as a key word */
    uint64_t id, place, length;
    uint32_t block, process;
    uint32_t parent_name; /* or TS_NONE */
    uint32_t is_ancestor; /* it lies in another block, and encloses events of this one */
} ts_launch_end;

#define TS_NO_EVENT UINT64_MAX

/* An end of a flow. */
typedef struct {
    ts_hashed_key key;
    uint64_t time; /* as a key word */
    uint64_t role, place;
    ts_linked_event event; /* its id is TS_NO_EVENT if the end lies on none */
} ts_flow_end;

typedef struct {
    ts_plan plan; /* of the spans and instants of one trace */
    ts_recording *recording;
    const ts_linker *linker;
    ts_link_sources sources;
    bool has_launches;
    unsigned workers;

    ts_sorter *launch_ends, *flow_ends;
    ts_sorter *tables[TS_LINK_TABLES]; /* a block, and then a row */
    ts_link_counts counts;
    ts_store sections[TS_LINKS_SECTIONS];
} ts_links_build;

static inline tseek_status ts_links_open_sorter(const ts_links_build *build, size_t record_size,
                                                size_t key_words, ts_sorter **sorter,
                                                tseek_error *error) {
    size_t budget = ts_plan_share(&build->plan, TS_SHARE_LINKS_SORTER);
    return ts_sorter_open((ts_sorter_shape){.record_size = record_size,
                                            .key_words = key_words,
                                            .writers = build->workers,
                                            .budget = budget,
                                            .folder = build->recording->spill_folder},
                          sorter, error);
}

static inline ts_store ts_links_make_store(const ts_links_build *build) {
    return ts_store_make(build->recording->spill_folder,
                         ts_plan_share(&build->plan, TS_SHARE_LINKS_SECTION));
}

/* ---- ends.c: asks the reader for all ends, and fills `launch_ends` and `flow_ends` ---- */

tseek_status ts_links_gather_ends(ts_links_build *build, tseek_error *error);

/* ---- launch_join.c and flow_join.c: turn those into groups and tables. They may run at once. ----
 */

tseek_status ts_links_join_launches(ts_links_build *build, tseek_error *error);
tseek_status ts_links_join_flows(ts_links_build *build, tseek_error *error);

/* ---- tables.c: stores groups and tables ---- */

/* Set `section`, and zero the rest. */
typedef struct {
    ts_store *section;
    ts_buffer pending; /* what is yet to be appended to it */
    ts_previous_row previous;
    uint64_t offset; /* of the current group */
    bool is_open;
} ts_group_writer;

/* Adds to the current group, or begins one. */
tseek_status ts_group_add(ts_group_writer *groups, ts_linked_event event, tseek_error *error);
/* Does nothing if no group is open. */
void ts_group_end(ts_group_writer *groups);
/* Stores what is pending unless `status` is a failure, and releases the writer. */
tseek_status ts_group_writer_close(ts_group_writer *groups, tseek_status status,
                                   tseek_error *error);

tseek_status ts_links_open_tables(ts_links_build *build, tseek_error *error);
/* `row` is of the table's type. */
tseek_status ts_links_add_row(ts_links_build *build, ts_link_table table, unsigned worker,
                              uint64_t block, const void *row, tseek_error *error);
tseek_status ts_links_store_table(ts_links_build *build, ts_link_table table, tseek_error *error);

#endif
