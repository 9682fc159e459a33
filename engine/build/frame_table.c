/* Samples repeat the same few call paths, so most frames are found in the thread's own cache, with
 * no lock taken. The new part of a path is added in one go, so each of its frames but the first
 * comes right after its parent, and is found there. Only the first goes into the hash table, which
 * therefore grows with the number of stacks, and not with their depth. */
#include "engine/build/frame_table.h"

#include "engine/base/limits.h"
#include "engine/base/text.h"

enum { CACHE_BITS = 15 };

typedef struct ts_cached_frame {
    ts_frame frame;
    uint32_t id_plus_one;
} cached_frame;

void ts_frame_table_init(ts_frame_table *table, const char *folder, size_t budget, ts_pool *pool) {
    *table = (ts_frame_table){.frames = ts_dictionary_make(folder, budget),
                              .depths = ts_store_make(folder, budget / 64)};
    pthread_mutex_init(&table->lock, NULL);
    table->frames.fixed_size = sizeof(ts_frame);
    table->frames.texts.budget += table->frames.ends.budget;
    table->depths.pool = pool;
    ts_dictionary_draw_on(&table->frames, pool);
}

void ts_frame_table_release(ts_frame_table *table) {
    ts_dictionary_release(&table->frames);
    ts_store_release(&table->depths);
    pthread_mutex_destroy(&table->lock);
}

/* For a new frame, which lies `below` frames under `from`. */
static tseek_status add_depth(ts_frame_table *table, uint32_t from, size_t below,
                              tseek_error *error) {
    uint16_t above = 0;
    if (table->frames.count > TS_MAX_FRAMES)
        return ts_fail(error, TSEEK_E_LIMIT, "the call tree has more than the limit of %d frames",
                       TS_MAX_FRAMES);
    if (from != TS_NONE)
        TS_TRY(ts_store_read(&table->depths, sizeof above * from, &above, sizeof above, error));
    size_t depth = above + below - (from == TS_NONE);
    if (depth >= TS_MAX_DEPTH) /* the sample itself lies one deeper */
        return ts_fail(error, TSEEK_E_LIMIT, "a call path is deeper than the limit of %d frames",
                       TS_MAX_DEPTH + 1);
    return ts_store_append(&table->depths, &(uint16_t){(uint16_t)depth}, sizeof above, error);
}

static tseek_status find_or_add(ts_dictionary *frames, ts_frame frame, uint32_t *id,
                                tseek_error *error) {
    tseek_text bytes = {(const char *)&frame, sizeof frame}, next;
    uint32_t after_parent = frame.parent + 1; /* for a root, 0 */
    *id = after_parent;
    if (after_parent == frames->count)
        return ts_dictionary_append(frames, bytes, error);
    TS_TRY(ts_dictionary_text(frames, after_parent, &next, error));
    return ts_text_equal(next, bytes) ? TSEEK_OK : ts_dictionary_add(frames, bytes, id, error);
}

static tseek_status add_locked(ts_frame_table *table, ts_frame wanted, uint32_t from, size_t below,
                               uint32_t *id, tseek_error *error) {
    tseek_error *failure = &table->failure;
    uint32_t known = table->frames.count;
    if (!failure->status && find_or_add(&table->frames, wanted, id, failure) == TSEEK_OK &&
        *id == known)
        (void)add_depth(table, from, below, failure);
    if (failure->status)
        *error = *failure;
    return failure->status;
}

tseek_status ts_frame_table_descend(ts_frame_table *table, ts_frame_cache *cache,
                                    const uint32_t *names, size_t count, uint32_t *frame,
                                    tseek_error *error) {
    if (!cache->slots && !(cache->slots = calloc(1 << CACHE_BITS, sizeof *cache->slots)))
        return ts_fail_memory(error);
    tseek_status status = TSEEK_OK;
    uint32_t from = *frame;
    bool is_locked = false;
    for (size_t i = 0; i < count && status == TSEEK_OK; i++) {
        ts_frame wanted = {*frame, names[i]};
        uint64_t hash = ((uint64_t)wanted.parent << 32 | wanted.name) * 0x9e3779b97f4a7c15;
        cached_frame *slot = &cache->slots[hash >> (64 - CACHE_BITS)];
        if (slot->id_plus_one && slot->frame.parent == wanted.parent &&
            slot->frame.name == wanted.name) {
            *frame = slot->id_plus_one - 1;
            continue;
        }
        if (!is_locked)
            pthread_mutex_lock(&table->lock);
        is_locked = true;
        uint32_t known = table->frames.count;
        status = add_locked(table, wanted, from, i + 1, frame, error);
        /* A frame that is met only once should not push out one that is met often. */
        if (status == TSEEK_OK && *frame < known)
            *slot = (cached_frame){wanted, *frame + 1};
    }
    if (is_locked)
        pthread_mutex_unlock(&table->lock);
    return status;
}
