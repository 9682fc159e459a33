/* How the memory limit is divided. A share is so many 128ths of it. The shares that are in use at
 * one time stand together, and the compiler checks that they fit the whole. A part that is handed a
 * share divides that among its own tables. */
#ifndef TS_BUDGET_H
#define TS_BUDGET_H

#include <assert.h>
#include <stddef.h>

typedef enum {
    TS_SHARE_WHOLE = 128,

    /* While a trace is open. */
    TS_SHARE_MAPPED_PAGES = 16, /* of traces and indexes */
    TS_SHARE_INFLATED_PAGES = 16,
    TS_SHARE_QUESTION = TS_SHARE_WHOLE - TS_SHARE_MAPPED_PAGES - TS_SHARE_INFLATED_PAGES,

    /* While it is indexed. The reader's share goes to nesting once the scan has ended. */
    TS_SHARE_BUILD_READER = 22,
    TS_SHARE_BUILD_NESTING = TS_SHARE_BUILD_READER,
    TS_SHARE_BUILD_INFLATED_PAGES = 4,
    TS_SHARE_BUILD_PACKED_BLOCKS = TS_SHARE_BUILD_INFLATED_PAGES, /* once the scan has ended */
    TS_SHARE_BUILD_LOOSE_EVENTS = 12,
    TS_SHARE_BUILD_TREE = 8,
    TS_SHARE_BUILD_CATALOG = 20,
    /* Names, frames, keys and sections draw on one pool, since a trace rarely has many of each.
     * These are the most that each may take of it. */
    TS_SHARE_BUILD_POOL = 46,
    TS_SHARE_POOL_NAMES = TS_SHARE_BUILD_POOL,
    TS_SHARE_POOL_FRAMES = TS_SHARE_BUILD_POOL,
    TS_SHARE_POOL_KEYS = 8,
    TS_SHARE_POOL_SECTION = 1,
    /* Tracks cannot go to disk. They empty the pool first, and may overdraw it up to this share. */
    TS_SHARE_POOL_TRACKS = 80,

    /* A listing of events. */
    TS_SHARE_LISTING_ROWS = 64,
    TS_SHARE_LISTING_ARGS = 32, /* that are read ahead; it is taken from the rows' share */
    TS_SHARE_LISTING_SORTER = 32,
    TS_SHARE_ARROW_TEXT = 16,       /* of one batch, which the caller then owns */
    TS_SHARE_ARROW_DICTIONARY = 32, /* of one column; half of it is the caller's copy */

    /* A look-up. A list of moments has either matches or a page; the caller's list is copied too.
     */
    TS_SHARE_LOOK_UP_PAGE = 56,
    TS_SHARE_MOMENT_MATCHES = TS_SHARE_LOOK_UP_PAGE,
    TS_SHARE_MOMENT_PROBES = 20,
    TS_SHARE_MOMENT_LIST = 8, /* each of two */
    TS_SHARE_LOOK_UP_ARGS = 4,

    /* New names, beside the shares of any question. */
    TS_SHARE_NEW_NAMES = 4,

    /* A listing of names. */
    TS_SHARE_CATALOG_SORTER = 64,

    /* `top`. It gathers, then merges its tables or its partial sums, and then gives its rows. */
    TS_SHARE_TOP_ACCUMULATORS = 64,
    TS_SHARE_TOP_PARTIAL_SUMS = 26,
    TS_SHARE_TOP_MERGING = TS_SHARE_TOP_ACCUMULATORS + TS_SHARE_TOP_PARTIAL_SUMS,
    TS_SHARE_TOP_NAME_RANKS = 6,
    TS_SHARE_TOP_ROWS = 22,
    TS_SHARE_TOP_TRACK_LABELS = 4,
    TS_SHARE_TOP_GIVING = TS_SHARE_TOP_NAME_RANKS + TS_SHARE_TOP_ROWS + TS_SHARE_TOP_TRACK_LABELS,
    TS_SHARE_TOP_MEMBERS = 8,
    /* For many windows it keeps decoded blocks, and all its other shares shrink to make room. */
    TS_SHARE_TOP_BLOCK_CACHE = TS_SHARE_QUESTION / 8,
    /* Its percentiles, before it gives its rows. */
    TS_SHARE_TOP_BUCKETS = 40,
    TS_SHARE_TOP_KEYS = 8,
    TS_SHARE_TOP_SECOND_LOOK = 12,

    /* A call tree, which is made while top's rows are read. */
    TS_SHARE_CALL_TREE_PATHS = 32,
    TS_SHARE_CALL_TREE_NAMES = 8, /* each of three */
    TS_SHARE_CALL_TREE_NODES = 4,

    /* The spans of `each`, beside the question that is asked for them. */
    TS_SHARE_STEPS = 1,

    /* `busy`, `gaps` and `histogram`. */
    TS_SHARE_COVER_PIECES = 24, /* of the selection, and again of the second one */
    TS_SHARE_BUSY_STEPS = 16,
    TS_SHARE_BUSY_ROWS = 24,
    TS_SHARE_GAPS_ROWS = 4, /* beside `top`, for the second selection */
    TS_SHARE_HISTOGRAM_TABLES = 32,
    TS_SHARE_HISTOGRAM_SORTER = 32,

    /* `diff`, beside `top` and the inflated pages of its other traces. */
    TS_SHARE_DIFF_SIDES = 14,
    TS_SHARE_DIFF_BESIDE_TOP = TS_SHARE_INFLATED_PAGES + TS_SHARE_STEPS + TS_SHARE_DIFF_SIDES,
    TS_SHARE_DIFF_ROWS = 30, /* once `top` has only its rows left */
    TS_SHARE_DIFF_GROWTH = 1,

    /* `counters`, and the search for the values that hold at the start of a window. */
    TS_SHARE_COUNTERS_SORTER = 12, /* each of two */
    TS_SHARE_COUNTERS_RANKING = 8,
    TS_SHARE_COUNTERS_STATE_MAP = 8, /* each of two */
    TS_SHARE_LOOKBACK_SERIES = 32,
    TS_SHARE_LOOKBACK_SORTER = 16,

    /* An overview, and the building of its pyramid. */
    TS_SHARE_OVERVIEW_MARKS = 64,
    TS_SHARE_PYRAMID_SECTION = 16, /* each of two */

    /* The building of the links. */
    TS_SHARE_LINKS_SORTER = 10, /* each of at most seven */
    TS_SHARE_LINKS_SECTION = 2, /* each of at most thirteen */

    /* Reading the args of many events: to build a key's column, or to count the keys. */
    TS_SHARE_ARG_ROUNDS = 48,
    TS_SHARE_ARG_SECTION = 8, /* each of four */
    TS_SHARE_CENSUS_TABLES = 16,
    TS_SHARE_CENSUS_SORTER = 16, /* each of two */

    /* A slice. */
    TS_SHARE_SLICE_PART = 60,
    TS_SHARE_SLICE_SHARED_NAMES = 8,
    TS_SHARE_SLICE_LINKS = 8,
    TS_SHARE_SLICE_PIDS = 4,
    TS_SHARE_SLICE_FRAMES = 4,
    TS_SHARE_SLICE_LANES = 4,
} ts_share;

static_assert(TS_SHARE_MAPPED_PAGES + TS_SHARE_BUILD_READER + TS_SHARE_BUILD_INFLATED_PAGES +
                      TS_SHARE_BUILD_LOOSE_EVENTS + TS_SHARE_BUILD_TREE + TS_SHARE_BUILD_CATALOG +
                      TS_SHARE_BUILD_POOL <=
                  TS_SHARE_WHOLE,
              "indexing takes too much");

#define TS_QUESTION_FITS(shares) static_assert((shares) <= TS_SHARE_QUESTION, "they take too much")

TS_QUESTION_FITS(TS_SHARE_LISTING_ROWS + TS_SHARE_LISTING_SORTER);
TS_QUESTION_FITS(TS_SHARE_MOMENT_MATCHES + TS_SHARE_MOMENT_PROBES + 2 * TS_SHARE_MOMENT_LIST +
                 TS_SHARE_LOOK_UP_ARGS);
TS_QUESTION_FITS(TS_SHARE_TOP_MERGING + TS_SHARE_TOP_NAME_RANKS);
TS_QUESTION_FITS(TS_SHARE_TOP_ACCUMULATORS + TS_SHARE_TOP_GIVING);
TS_QUESTION_FITS(TS_SHARE_TOP_PARTIAL_SUMS + TS_SHARE_TOP_MEMBERS + TS_SHARE_TOP_GIVING);
TS_QUESTION_FITS(TS_SHARE_TOP_BUCKETS + TS_SHARE_TOP_KEYS + TS_SHARE_TOP_SECOND_LOOK +
                 TS_SHARE_TOP_NAME_RANKS + TS_SHARE_TOP_ROWS + TS_SHARE_TOP_MEMBERS);
TS_QUESTION_FITS(TS_SHARE_TOP_GIVING + TS_SHARE_CALL_TREE_PATHS + 3 * TS_SHARE_CALL_TREE_NAMES +
                 TS_SHARE_CALL_TREE_NODES);
TS_QUESTION_FITS(2 * TS_SHARE_COUNTERS_SORTER + 2 * TS_SHARE_COUNTERS_STATE_MAP +
                 TS_SHARE_COUNTERS_RANKING + TS_SHARE_LOOKBACK_SERIES + TS_SHARE_LOOKBACK_SORTER);
TS_QUESTION_FITS(TS_SHARE_STEPS + 2 * TS_SHARE_COVER_PIECES + TS_SHARE_BUSY_STEPS +
                 TS_SHARE_BUSY_ROWS);
TS_QUESTION_FITS(TS_SHARE_TOP_GIVING + TS_SHARE_INFLATED_PAGES + TS_SHARE_STEPS +
                 TS_SHARE_DIFF_SIDES + TS_SHARE_DIFF_ROWS + TS_SHARE_DIFF_GROWTH);
TS_QUESTION_FITS(TS_SHARE_HISTOGRAM_TABLES + TS_SHARE_HISTOGRAM_SORTER);
TS_QUESTION_FITS(TS_SHARE_OVERVIEW_MARKS + 2 * TS_SHARE_PYRAMID_SECTION);
TS_QUESTION_FITS(7 * TS_SHARE_LINKS_SORTER + 13 * TS_SHARE_LINKS_SECTION);
TS_QUESTION_FITS(TS_SHARE_ARG_ROUNDS + 4 * TS_SHARE_ARG_SECTION);
TS_QUESTION_FITS(TS_SHARE_ARG_ROUNDS + TS_SHARE_CENSUS_TABLES + 2 * TS_SHARE_CENSUS_SORTER);
TS_QUESTION_FITS(TS_SHARE_SLICE_PART + TS_SHARE_SLICE_SHARED_NAMES + TS_SHARE_SLICE_LINKS +
                 TS_SHARE_SLICE_PIDS + TS_SHARE_SLICE_FRAMES + TS_SHARE_SLICE_LANES);

/* In bytes. */
static inline size_t ts_share_of(size_t memory, ts_share share) {
    return memory / TS_SHARE_WHOLE * share;
}

#endif
