/* The file beside an index that holds every event's value of one key, and tells which blocks can
 * hold a wanted value. docs/index-format.md has its layout. */
#ifndef TS_ARG_COLUMN_H
#define TS_ARG_COLUMN_H

#include "index/arg_block.h"
#include "index/container.h"
#include "index/postings.h"

enum { TS_ARG_COLUMN_REVISION = 2 };

enum {
    TS_ARG_OWNER,
    TS_ARG_FACTS,
    TS_ARG_GROUPS,
    TS_ARG_BLOCKS,
    TS_ARG_SIGNATURES,
    TS_ARG_VALUES,
    TS_ARG_SECTIONS
};
extern const char ts_arg_column_tags[TS_ARG_SECTIONS][5];

/* Of numbers, as ts_exact_order() gives them. */
typedef struct {
    int64_t least, greatest;
} ts_arg_bounds;

#define TS_ARG_NO_NUMBERS ((ts_arg_bounds){INT64_MAX, INT64_MIN})
#define TS_ARG_ANY_VALUE ((ts_arg_bounds){INT64_MIN, INT64_MAX}) /* it meets even the former */

static inline ts_arg_bounds ts_arg_bounds_around(ts_arg_bounds a, ts_arg_bounds b) {
    return (ts_arg_bounds){TS_MIN(a.least, b.least), TS_MAX(a.greatest, b.greatest)};
}

typedef struct {
    uint64_t offset, size; /* among the values; the size is 0 if no row has the key */
    ts_arg_bounds bounds;
} ts_arg_block_entry;

/* A block's own events, and the ancestors that its batch also has. */
typedef enum { TS_OWN_ROWS, TS_ANCESTOR_ROWS, TS_ROW_PARTS } ts_row_part;

/* Each mask has a bit for each block of the group. */
typedef struct {
    uint64_t signature_offset;
    uint32_t signature_words; /* a power of two */
    uint32_t with_key[TS_ROW_PARTS], with_values_not_stored;
    ts_arg_bounds bounds;
} ts_arg_group_entry;

/* A group's signature is a Bloom filter for each of its blocks, and a word holds one bit of each of
 * them. A value sets a few words, which lie within one run so that a look-up reads little. */
enum { TS_SIGNATURE_PROBES = 4, TS_SIGNATURE_RUN_BITS = 9 };

static inline size_t ts_signature_word(uint64_t hash, ts_row_part part, unsigned probe,
                                       uint32_t words) {
    uint64_t run = hash >> (TS_SIGNATURE_PROBES * TS_SIGNATURE_RUN_BITS);
    uint64_t place =
        ((hash >> (probe * TS_SIGNATURE_RUN_BITS)) + part) % (1 << TS_SIGNATURE_RUN_BITS);
    return ((run << TS_SIGNATURE_RUN_BITS) + place) & (words - 1);
}

/* A zeroed one is not open. */
typedef struct {
    ts_container container;
    ts_section sections[TS_ARG_SECTIONS];
    bool is_open;
    unsigned types;     /* TS_ARG_* of all its values; 0 if no event has the key */
    ts_cursor warnings; /* of what was wrong in the args, for ts_warning_take() */
} ts_arg_column;

/* Completes a column whose container is open. It stays closed if it is that of another key. */
tseek_status ts_arg_column_open(ts_arg_column *column, tseek_text key, tseek_error *error);
void ts_arg_column_close(ts_arg_column *column);

/* Leaves the block with no codes if none of its rows has the key. */
tseek_status ts_arg_column_block(ts_arg_column *column, uint32_t position, ts_arg_block *block,
                                 tseek_error *error);

/* Values that are numbers within the bounds and, if there are hashes, have one of them. */
typedef struct {
    ts_arg_bounds bounds;
    TS_ARRAY(uint64_t) hashes;
} ts_arg_search;

/* Adds the blocks that may hold such a value to two open sets, by the rows that may have it. */
tseek_status ts_arg_column_search(ts_arg_column *column, const ts_arg_search *search,
                                  ts_block_set found[static TS_ROW_PARTS], tseek_error *error);

#endif
