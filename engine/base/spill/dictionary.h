/* Numbers distinct texts from 0, within a memory budget. One thread at a time. */
#ifndef TS_DICTIONARY_H
#define TS_DICTIONARY_H

#include "engine/base/hash.h"
#include "engine/base/spill/store.h"

/* The three stores are laid out as the index keeps them; see docs/index-format.md. */
typedef struct {
    ts_store texts; /* end to end */
    ts_store ends;  /* per text, a u64: where it ends in `texts` */
    ts_store slots; /* 2^slot_bits u64: the top half of a text's hash, above its id + 1 */
    unsigned slot_bits;
    uint32_t count, hashed; /* all texts, and those that have a slot */
    size_t fixed_size;      /* unless 0, every text has this size, and `ends` stays empty */
    uint64_t seed;
    ts_buffer scratch;
} ts_dictionary;

/* The hash is XXH3 with a random seed, so that no input can be made to collide. */
ts_dictionary ts_dictionary_make(const char *folder, size_t budget);
/* Before anything is added. */
void ts_dictionary_draw_on(ts_dictionary *dictionary, ts_pool *pool);

static inline uint64_t ts_dictionary_first_slot(uint64_t hash, unsigned slot_bits) {
    return hash >> (64 - slot_bits);
}

/* A new text gets the id `count`. */
tseek_status ts_dictionary_add(ts_dictionary *dictionary, tseek_text text, uint32_t *id,
                               tseek_error *error);
/* Gives a text the id `count` but no slot, for a caller who can find it again by other means. */
tseek_status ts_dictionary_append(ts_dictionary *dictionary, tseek_text text, tseek_error *error);
/* TS_NONE if the text was never added. */
tseek_status ts_dictionary_find(ts_dictionary *dictionary, tseek_text text, uint32_t *id,
                                tseek_error *error);
/* Valid until the next call. */
tseek_status ts_dictionary_text(ts_dictionary *dictionary, uint32_t id, tseek_text *text,
                                tseek_error *error);
void ts_dictionary_release(ts_dictionary *dictionary);

#endif
