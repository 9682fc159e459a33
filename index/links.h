/* The links file beside an index: the flows of a trace, and its launches with their GPU work. It is
 * a container like the index, made when a question first needs it; see docs/index-format.md.
 *
 * A group is one flow, or the launches of one key with their work. Three tables have rows for each
 * block, in order of id: two lead from an event to its groups, and one from work to its launch. */
#ifndef TS_LINKS_H
#define TS_LINKS_H

#include "engine/base/array.h"
#include "index/container.h"

enum { TS_LINKS_REVISION = 2 }; /* raise it with any change to what is stored */

typedef enum { TS_LAUNCH_MEMBERS, TS_FLOW_MEMBERS, TS_WORK_ROWS, TS_LINK_TABLES } ts_link_table;

enum {
    TS_LINKS_OWNER,
    TS_LINKS_COUNTS,
    TS_LINKS_WORK_BLOCKS,
    TS_LINKS_LAUNCH_TIMES,
    TS_LINKS_GROUPS,                     /* one for each table of members */
    TS_LINKS_ROWS = TS_LINKS_GROUPS + 2, /* one for each table, as is the next */
    TS_LINKS_DIRECTORIES = TS_LINKS_ROWS + TS_LINK_TABLES,
    TS_LINKS_SECTIONS = TS_LINKS_DIRECTORIES + TS_LINK_TABLES
};

extern const char ts_links_tags[TS_LINKS_SECTIONS][5];

typedef struct {
    uint64_t launched_work; /* events that have a launch */
    uint64_t loose_flows;   /* flows with one end only, or with an end that lies on no event */
} ts_link_counts;

/* ---- Rows. Each is a run of 64-bit words, stored as differences from the row before. ---- */

typedef struct {
    uint64_t id, block;
} ts_linked_event;

typedef struct {
    uint64_t id;
    uint64_t group; /* an offset in the table's section of groups */
} ts_launch_member;

#define TS_NO_FLOW_RECORD UINT64_MAX

typedef struct {
    uint64_t id, group;
    uint64_t role; /* a ts_link_role */
    int64_t time;
    uint64_t place; /* of the flow record, or TS_NO_FLOW_RECORD */
} ts_flow_member;

/* The first and last nanosecond of one or more launches. */
typedef struct {
    int64_t start, last_ns;
} ts_launch_times;

/* A block has such a row for its own work, and for the work that encloses its events. */
typedef struct {
    uint64_t id;
    uint64_t launches;      /* 0 for a copy of an annotation; the rest then means nothing */
    ts_linked_event launch; /* the last to start */
    uint64_t launcher;      /* the name of that launch's parent, or TS_NONE */
    ts_launch_times times;
    /* Several launches also stand in TS_LINKS_LAUNCH_TIMES from here, by start. The `last_ns` of
     * each covers those before it. */
    uint64_t first_times;
} ts_work_row;

enum { TS_MOST_ROW_WORDS = sizeof(ts_work_row) / 8 };

/* Zero it for the first row of a block or group. */
typedef struct {
    uint64_t words[TS_MOST_ROW_WORDS];
} ts_previous_row;

void ts_link_row_put(ts_buffer *out, ts_previous_row *previous, const void *row, size_t size);

/* An entry of TS_LINKS_WORK_BLOCKS. */
typedef struct {
    uint64_t block;
    ts_launch_times launches; /* of its rows of work */
    uint64_t has_copies;
} ts_work_block;

/* ---- Reading. Threads may share the file. ---- */

typedef struct {
    ts_container container;
    ts_section sections[TS_LINKS_SECTIONS];
    ts_link_counts counts;
} ts_links;

/* For one whose container is open. */
tseek_status ts_links_read_header(ts_links *links, tseek_error *error);
void ts_links_close(ts_links *links); /* frees it too, and accepts NULL */

typedef struct {
    ts_links *links;
    ts_cursor bytes;
    ts_previous_row previous;
} ts_link_rows;

tseek_status ts_links_rows(ts_links *links, ts_link_table table, uint32_t block, ts_link_rows *rows,
                           tseek_error *error);
/* `row` is of the table's type. TSEEK_END past the last. */
tseek_status ts_link_rows_next(ts_link_rows *rows, void *row, size_t size, tseek_error *error);

/* Set the first three fields, and zero the rest. */
typedef struct {
    ts_links *links;
    ts_link_table table;
    uint64_t offset; /* a member's `group` at first */
    ts_previous_row previous;
} ts_link_group;

/* TSEEK_END past the last. An event may come twice. */
tseek_status ts_link_group_next(ts_link_group *group, ts_linked_event *event, tseek_error *error);

/* One block's rows of work. A zeroed one is empty; free(work.rows.items) releases it. */
typedef struct {
    TS_ARRAY(ts_work_row) rows;
} ts_block_work;

tseek_status ts_links_read_work(ts_links *links, uint32_t block, ts_block_work *work,
                                tseek_error *error);
/* NULL if the event has no row. */
const ts_work_row *ts_find_work(const ts_block_work *work, uint64_t id);

/* TSEEK_END past the last. */
tseek_status ts_links_work_block(ts_links *links, uint64_t position, ts_work_block *block,
                                 tseek_error *error);
/* Whether a launch of the work meets the nanoseconds from `from` to `last`. */
tseek_status ts_links_launched_in(ts_links *links, const ts_work_row *work, int64_t from,
                                  int64_t last, bool *inside, tseek_error *error);

#endif
