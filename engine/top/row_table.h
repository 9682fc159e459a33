/* One thread's rows of `top`, keyed by the ids of one trace, with a trie of the stacks among them.
 * No text is touched here. */
#ifndef TS_ROW_TABLE_H
#define TS_ROW_TABLE_H

#include "engine/base/spill/dictionary.h"
#include "engine/query/filter.h"
#include "engine/top/row_grid.h"

#define TS_ARRAY_RELEASE(array) (free((array)->items), memset(array, 0, sizeof *(array)))

/* The bytes that a hash table has in use. */
#define TS_TABLE_SIZE(table)                                                                       \
    ((table)->count * sizeof *(table)->items + (sizeof(uint32_t) << (table)->hash.bits))

/* What the grouping does not need is TS_NONE. */
typedef struct {
    uint32_t name, track;
    union {
        uint32_t caller; /* a name */
        uint32_t path;   /* by stack: a node of the trie, which stands for the whole stack */
        uint32_t frame;  /* in the key of samples, until they have a row: the frame above `name` */
    };
    union {
        uint32_t cat;
        /* With parts that are looked up: an id in the table's `values`. Its text is the category,
         * as a number, and then each such part as a key has it. */
        uint32_t values;
    };
} ts_row_key;

typedef struct {
    ts_sums all;
    ts_int128 nested; /* the part of all.sum in spans that lie below another of the same row */
} ts_row_sums;

static inline void ts_row_sums_add(ts_row_sums *sums, const ts_row_sums *more) {
    ts_sums_add(&sums->all, &more->all);
    ts_add_wide(&sums->nested, more->nested);
}

typedef struct {
    ts_row_key key;
    /* Which stack of samples it last took, so that recursion counts once; 0 if it has no samples.
     */
    uint32_t last_stack;
} ts_row;

/* Deep stacks are mostly chains. So a node has its first child and its first row at hand, and only
 * the later ones are hashed. */
typedef struct {
    uint32_t parent, name;     /* the parent is an earlier node, or TS_NONE */
    uint32_t first_child, row; /* or TS_NONE */
} ts_trie_node;

typedef struct {
    ts_frame key; /* its parent is a node */
    uint32_t path;
} ts_path_entry;

typedef struct {
    ts_row_key key;
    uint32_t row;
} ts_row_entry;

typedef struct {
    uint64_t key; /* a frame of the index */
    uint32_t path;
} ts_frame_path;

typedef struct {
    const ts_grouping *grouping;
    ts_filter filter; /* for the names of frames; its selection is the one whose ids these are */

    TS_ARRAY(ts_row) rows;
    TS_ARRAY(ts_row_sums) sums; /* one for each row; its `count` is not kept */
    TS_TABLE(ts_row_entry) hashed_rows;
    ts_row_grid grid; /* a short cut to those, once `events_placed` have paid for it */
    size_t events_placed, most_grid_cells;
    TS_ARRAY(ts_trie_node) paths;
    TS_TABLE(ts_path_entry) hashed_paths;
    TS_TABLE(ts_frame_path) frame_paths;
    ts_dictionary values;
    TS_ARRAY(uint32_t) trail;
} ts_row_table;

/* `budget` is for `values`, which spill, or else limits the grid. The caller watches the size of
 * the rest. */
void ts_row_table_open(ts_row_table *table, const ts_plan *plan, const ts_grouping *grouping,
                       size_t budget);
void ts_row_table_release(ts_row_table *table);

/* The bytes that it has in use. */
size_t ts_row_table_size(const ts_row_table *table);
/* Whether `values` has begun to go to disk. */
static inline bool ts_row_table_spills(const ts_row_table *table) {
    return table->values.texts.size > table->values.texts.budget;
}
/* Forgets the rows and the trie, but not `values`. */
void ts_row_table_clear(ts_row_table *table);

/* Makes room for this many more rows, for as many nodes, and for the sums of one row past those. */
tseek_status ts_row_table_reserve(ts_row_table *table, size_t more, tseek_error *error);

/* Adds the rows of another table of the same trace. */
tseek_status ts_row_table_merge(ts_row_table *table, ts_row_table *other, tseek_error *error);

/* The node of a name below another node, or below TS_NONE. Reserve first. */
static TS_ALWAYS_INLINE uint32_t ts_path_below(ts_row_table *table, uint32_t parent,
                                               uint32_t name) {
    ts_trie_node *paths = table->paths.items;
    uint32_t added = (uint32_t)table->paths.count, path;
    if (parent != TS_NONE && paths[parent].first_child == TS_NONE) {
        path = paths[parent].first_child = added;
    } else if (parent != TS_NONE && paths[paths[parent].first_child].name == name) {
        path = paths[parent].first_child;
    } else {
        uint32_t entry =
            TS_TABLE_ADD(&table->hashed_paths, ((ts_frame){parent, name}), .path = added);
        path = table->hashed_paths.items[entry].path;
    }
    if (path == added)
        paths[table->paths.count++] = (ts_trie_node){parent, name, TS_NONE, TS_NONE};
    return path;
}

/* The position of the row with this key, which is added if it is new. Reserve first. */
static TS_ALWAYS_INLINE uint32_t ts_row_of(ts_row_table *table, ts_row_key key, bool by_stack) {
    uint32_t added = (uint32_t)table->rows.count, row;
    ts_trie_node *path = by_stack ? &table->paths.items[key.path] : NULL;
    if (by_stack && path->row == TS_NONE) {
        row = path->row = added;
    } else if (by_stack && memcmp(&table->rows.items[path->row].key, &key, sizeof key) == 0) {
        row = path->row;
    } else {
        uint32_t entry = TS_TABLE_ADD(&table->hashed_rows, key, .row = added);
        row = table->hashed_rows.items[entry].row;
    }
    if (TS_UNLIKELY(row == added)) {
        table->rows.items[table->rows.count++] = (ts_row){.key = key};
        table->sums.items[row] = (ts_row_sums){0};
    }
    return row;
}

/* The row of samples with this key, whose `frame` is set; TS_NONE if the name filter, where it was
 * left to `top`, drops their name. It makes its own room. */
tseek_status ts_row_of_samples(ts_row_table *table, ts_row_key key, uint32_t *row,
                               tseek_error *error);

#endif
