/* An event with its place in the order of a listing. */
#ifndef TS_LISTED_H
#define TS_LISTED_H

#include "engine/base/order.h"
#include "engine/base/spill/sorter.h"
#include "engine/query/block_loader.h"

/* The longest come first by duration. TS_SHORTEST_FIRST is the exact reverse of that. */
typedef enum { TS_BY_START, TS_BY_DURATION, TS_SHORTEST_FIRST } ts_listing_order;

typedef struct {
    ts_event event;
    int64_t axis_start;
    uint64_t where; /* the selection's number, the track's order and the depth, from the top down */
    uint64_t id, parent; /* with TS_LIST_IDS; `parent` is an id or TS_NO_ID */
    uint64_t launch;     /* with TS_LIST_LAUNCH; likewise */
    int64_t self;        /* with TS_LIST_SELF */
} ts_listed;

#define TS_NO_ID UINT64_MAX

enum { TS_WHERE_TRACK = 16, TS_WHERE_SELECTION = 40 };
enum { TS_LISTED_COLUMNS = TS_HAS_TREE | TS_HAS_PLACE | TS_HAS_EXTRA | TS_HAS_VALUE };

static inline const ts_selection *ts_listed_selection(const ts_plan *plan, const ts_listed *row) {
    return &plan->selections[row->where >> TS_WHERE_SELECTION];
}

/* What to add to a time of the file's own clock, to have ts_shown_time() of it. The sum wraps. */
static inline uint64_t ts_to_shown_time(const ts_plan *plan, const ts_recording *recording) {
    int64_t start = recording->index.facts.extent.start;
    return (uint64_t)ts_shown_time(plan, recording, start) - (uint64_t)start;
}

static inline ts_sort_entry ts_listed_sort_entry(const ts_listed *row, ts_listing_order order,
                                                 size_t item) {
    if (order == TS_BY_START)
        return (ts_sort_entry){(uint64_t)row->axis_start, row->where, item};
    uint64_t dur = (uint64_t)(row->event.end - row->event.start), start = (uint64_t)row->axis_start;
    return order == TS_BY_DURATION ? (ts_sort_entry){~dur, start, item}
                                   : (ts_sort_entry){dur, ~start, item};
}

/* Moves a repeated row by so many of its own lengths. */
static inline void ts_listed_move(ts_listed *row, int64_t repeats) {
    int64_t distance = (row->event.end - row->event.start) * repeats;
    row->event.start += distance;
    row->event.end += distance;
    row->axis_start += distance;
}

/* For rows whose sort entries are equal. */
int ts_listed_compare(const ts_listed *a, const ts_listed *b);

/* For sort entries whose `item` is the address of their row. */
static inline ts_listed *ts_listed_at(size_t item) {
    return (ts_listed *)item; /* NOLINT(performance-no-int-to-ptr) */
}
int ts_compare_listed_items(const void *context, size_t a, size_t b);
#define TS_TIES_BY_LISTED ((ts_tie_break){ts_compare_listed_items, NULL})

typedef TS_ARRAY(ts_listed) ts_listed_rows;

/* As ts_loader_select(), with some of TS_LISTED_COLUMNS and what the plan's `listed` needs. */
tseek_status ts_select_for_listing(ts_block_loader *loader, uint32_t block, unsigned columns);

/* For the block that was so selected. Both may give TS_NO_ID. */
uint64_t ts_parent_id(const ts_batch *batch, size_t row);
uint64_t ts_launch_id(const ts_filter *filter, uint64_t id);

/* The `where` of the track that was met last. Start it with TS_NONE for each block. */
typedef struct {
    uint32_t track;
    uint64_t where;
} ts_track_place;

/* One row of the block that was so selected. */
tseek_status ts_list_row(const ts_block_loader *loader, size_t row, ts_track_place *place,
                         ts_listed *listed);

/* Replaces `rows` with a block's selected events, in the block's own order. */
tseek_status ts_list_block(ts_block_loader *loader, uint32_t block, ts_listed_rows *rows);

/* A sorter of listed events. */
tseek_status ts_listed_sorter_open(const ts_plan *plan, unsigned writers, ts_sorter **sorter,
                                   tseek_error *error);
tseek_status ts_listed_sorter_add(ts_sorter *sorter, unsigned writer, const ts_listed *row,
                                  ts_listing_order order, tseek_error *error);
tseek_status ts_listed_sorter_next(ts_sorter *sorter, ts_listed *row, tseek_error *error);

/* Sorts all that the plan selects by duration; with a `limit`, at least the first that many. With
 * the shortest first, a repeated row stands at its last event. The caller closes the sorter, even
 * after a failure. */
tseek_status ts_sort_by_duration(const ts_plan *plan, ts_listing_order order, uint64_t limit,
                                 ts_sorter **sorter, tseek_error *error);

#endif
