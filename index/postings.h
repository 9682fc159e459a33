/* Which blocks hold a name or a track. */
#ifndef TS_POSTINGS_H
#define TS_POSTINGS_H

#include "engine/base/buffer.h"
#include "engine/base/cursor.h"

/* 32 units, each of 2^shift blocks. */
typedef struct {
    uint32_t position, bits;
} ts_posting_word;

/* A list being made. A zeroed one is empty. */
typedef struct {
    ts_posting_word *earlier;
    uint32_t count, capacity; /* of `earlier` */
    ts_posting_word latest;
    uint8_t shift;
} ts_postings;

/* Adds blocks of one group, a bit for each. Groups come in order. False if memory ran out. */
bool ts_postings_add(ts_postings *list, uint32_t group, uint32_t blocks);
/* Doubles the blocks per unit: the list gets shorter, and names blocks that need not match. */
void ts_postings_coarsen(ts_postings *list);
void ts_postings_encode(const ts_postings *list, ts_buffer *out);
void ts_postings_release(ts_postings *list);

/* A set of blocks, a word per group. Without `words` it holds every block. */
typedef struct {
    uint32_t *words;
    uint32_t groups;
    uint32_t first, end; /* words outside this range are 0 */
} ts_block_set;

/* Makes it empty. */
tseek_status ts_block_set_open(ts_block_set *set, uint32_t blocks, tseek_error *error);
void ts_block_set_put(ts_block_set *set, uint32_t block);
/* Adds the blocks of an encoded list. */
tseek_status ts_block_set_add(ts_block_set *set, ts_cursor list, tseek_error *error);
/* Keeps only the blocks that `other` holds too, and releases that. */
void ts_block_set_intersect(ts_block_set *set, ts_block_set *other);
/* Whether it holds any block of a node of the time tree. */
bool ts_block_set_meets(const ts_block_set *set, unsigned level, uint32_t position);
void ts_block_set_release(ts_block_set *set);

#endif
