/* A hash table of texts with linear probing, held in three stores. */
#include "engine/base/spill/dictionary.h"

#include "engine/base/limits.h"
#include "engine/base/text.h"

enum { FIRST_SLOT_BITS = 4, SLOTS_AT_ONCE = 8 };

ts_dictionary ts_dictionary_make(const char *folder, size_t budget) {
    /* Slots are used at random and so gain most from memory; they are held twice while growing. */
    return (ts_dictionary){.texts = ts_store_make(folder, budget / 8),
                           .ends = ts_store_make(folder, budget / 16),
                           .slots = ts_store_make(folder, budget / 16 * 11 / 8 * 8),
                           .seed = ts_random_seed()};
}

void ts_dictionary_draw_on(ts_dictionary *dictionary, ts_pool *pool) {
    dictionary->texts.pool = dictionary->ends.pool = dictionary->slots.pool = pool;
}

tseek_status ts_dictionary_text(ts_dictionary *dictionary, uint32_t id, tseek_text *text,
                                tseek_error *error) {
    uint64_t bounds[2] = {id * dictionary->fixed_size, (id + 1) * dictionary->fixed_size};
    if (!dictionary->fixed_size)
        TS_TRY(id ? ts_store_read(&dictionary->ends, 8 * ((uint64_t)id - 1), bounds, 16, error)
                  : ts_store_read(&dictionary->ends, 0, &bounds[1], 8, error));
    size_t size = bounds[1] - bounds[0];
    if (!ts_buffer_reserve(&dictionary->scratch, size))
        return ts_fail_memory(error);
    *text = (tseek_text){(const char *)dictionary->scratch.data, size};
    return ts_store_read(&dictionary->texts, bounds[0], dictionary->scratch.data, size, error);
}

/* Probes for `text`, or with NULL for a free slot. *held is what the slot holds: 0 if free. */
static tseek_status probe(ts_dictionary *dictionary, uint64_t hash, const tseek_text *text,
                          uint64_t *slot, uint64_t *held, tseek_error *error) {
    uint64_t size = (uint64_t)1 << dictionary->slot_bits, group[SLOTS_AT_ONCE];
    for (*slot = ts_dictionary_first_slot(hash, dictionary->slot_bits);; *slot %= size) {
        size_t count = TS_MIN(SLOTS_AT_ONCE, size - *slot);
        TS_TRY(ts_store_read(&dictionary->slots, 8 * *slot, group, 8 * count, error));
        for (size_t i = 0; i < count; i++, ++*slot) {
            *held = group[i];
            if (!*held)
                return TSEEK_OK;
            if (!text || *held >> 32 != hash >> 32)
                continue;
            tseek_text candidate;
            TS_TRY(ts_dictionary_text(dictionary, (uint32_t)*held - 1, &candidate, error));
            if (ts_text_equal(candidate, *text))
                return TSEEK_OK;
        }
    }
}

static tseek_status refill(ts_dictionary *dictionary, const ts_store *old, tseek_error *error) {
    TS_TRY(ts_store_append(&dictionary->slots, NULL, (size_t)8 << dictionary->slot_bits, error));
    uint64_t group[512], slot, held;
    for (uint64_t offset = 0; offset < old->size; offset += sizeof group) {
        size_t size = TS_MIN(sizeof group, old->size - offset);
        TS_TRY(ts_store_read(old, offset, group, size, error));
        for (size_t i = 0; i < size / 8; i++) {
            if (!group[i])
                continue;
            TS_TRY(probe(dictionary, group[i], NULL, &slot, &held, error));
            TS_TRY(ts_store_write(&dictionary->slots, 8 * slot, &group[i], 8, error));
        }
    }
    return TSEEK_OK;
}

static tseek_status grow(ts_dictionary *dictionary, tseek_error *error) {
    ts_store old = dictionary->slots;
    dictionary->slots = ts_store_like(&old);
    dictionary->slot_bits = TS_MAX(dictionary->slot_bits + 1, FIRST_SLOT_BITS);
    /* The old slots are about to go, and must not push the new ones to disk for good. */
    if (old.pool)
        ts_pool_give_back(old.pool, old.head.size);
    tseek_status status = refill(dictionary, &old, error);
    if (old.pool)
        ts_pool_overdraw(old.pool, old.head.size);
    if (status < 0) {
        /* Other threads may add before they learn of the failure, so the table stays whole. */
        ts_store_release(&dictionary->slots);
        dictionary->slots = old;
        dictionary->slot_bits--;
        return status;
    }
    ts_store_release(&old);
    return TSEEK_OK;
}

tseek_status ts_dictionary_append(ts_dictionary *dictionary, tseek_text text, tseek_error *error) {
    TS_TRY(ts_store_append(&dictionary->texts, text.bytes, text.size, error));
    if (!dictionary->fixed_size)
        TS_TRY(ts_store_append(&dictionary->ends, &dictionary->texts.size, 8, error));
    dictionary->count++;
    return TSEEK_OK;
}

tseek_status ts_dictionary_add(ts_dictionary *dictionary, tseek_text text, uint32_t *id,
                               tseek_error *error) {
    uint64_t hash = ts_hash(text, dictionary->seed), slot = 0, held = 0;
    if (dictionary->slots.size)
        TS_TRY(probe(dictionary, hash, &text, &slot, &held, error));
    if (!held) {
        if (dictionary->count == TS_MAX_NAMES)
            return ts_fail(error, TSEEK_E_LIMIT, "more than %d distinct names", TS_MAX_NAMES);
        /* Only a new text grows the table, so that the same texts always give the same slots. */
        if (dictionary->hashed >= dictionary->slots.size / 8 / 4 * 3) {
            TS_TRY(grow(dictionary, error));
            TS_TRY(probe(dictionary, hash, NULL, &slot, &held, error));
        }
        TS_TRY(ts_dictionary_append(dictionary, text, error));
        dictionary->hashed++;
        held = hash >> 32 << 32 | dictionary->count;
        TS_TRY(ts_store_write(&dictionary->slots, 8 * slot, &held, 8, error));
    }
    *id = (uint32_t)held - 1;
    return TSEEK_OK;
}

tseek_status ts_dictionary_find(ts_dictionary *dictionary, tseek_text text, uint32_t *id,
                                tseek_error *error) {
    uint64_t slot, held = 0;
    if (dictionary->slots.size)
        TS_TRY(probe(dictionary, ts_hash(text, dictionary->seed), &text, &slot, &held, error));
    *id = (uint32_t)held - 1;
    return TSEEK_OK;
}

void ts_dictionary_release(ts_dictionary *dictionary) {
    ts_store_release(&dictionary->texts);
    ts_store_release(&dictionary->ends);
    ts_store_release(&dictionary->slots);
    ts_buffer_release(&dictionary->scratch);
    dictionary->count = dictionary->hashed = dictionary->slot_bits = 0;
}
