/* A record is written when it ends, so its depth depends on records that may come gigabytes later.
 * Going backwards, the open ancestors form a stack, and all that a block does to that stack can be
 * noted while walking it forwards. At the end of a thread those notes are replayed in reverse,
 * which gives each block its ancestors without a second look at its records. */
#ifndef TS_EASY_NESTING_H
#define TS_EASY_NESTING_H

#include "engine/base/array.h"
#include "engine/base/spill/store.h"
#include "formats/easy_profiler/capture.h"

typedef struct {
    uint64_t offset;
    int64_t start;
} easy_ancestor;

typedef struct {
    uint64_t offset, size;
    uint32_t track, rows;
    uint64_t spine_size;
    int64_t pops_above; /* ancestors from later blocks that start after this end here */
    int64_t last_start, last_end;
    int64_t least_off_spine; /* start */
} easy_block_note;

typedef TS_ARRAY(easy_ancestor) easy_stack;

typedef struct {
    easy_block_note note;                 /* of the block being walked */
    easy_ancestor spine[EASY_BLOCK_ROWS]; /* its first record, and that record's ancestors in it */
    ts_store notes;                       /* of earlier blocks: each a spine, then a note */
    TS_ARRAY(easy_stack) stacks;          /* by track */
    ts_buffer state, steps;
} easy_nesting;

/* Notes the block's next record. One that starts after the returned time changes nothing but the
 * last three fields, and need not be shown unless it comes last or just before one that is. */
int64_t ts_easy_nesting_add(easy_nesting *nesting, uint64_t offset, int64_t start, int64_t end);
tseek_status ts_easy_nesting_end_block(easy_nesting *nesting, tseek_error *error);
/* Declares all blocks noted so far, last first. */
tseek_status ts_easy_nesting_declare(easy_nesting *nesting, ts_scan *scan, ts_reading *reading);
void ts_easy_nesting_release(easy_nesting *nesting);

typedef struct {
    bool avx2, depths_alone;
    uintptr_t upcoming; /* the records before this address are worth fetching meanwhile */
} easy_linking;

/* Fills in the tree of a batch whose ends are as the file has them, and whose ancestors enclose its
 * last row, innermost first. It needs one spare row. False if it nests too deeply. */
bool ts_easy_link(ts_batch *batch, easy_linking how);

#endif
