/* The bytes are cut into pages, and each page is compressed alone.
 *
 * The newest pages lie in a ring, where those who read just behind the writer find them as they
 * were written. Any thread may claim a full page and compress it, outside the lock. Compressed
 * pages are stored in order, so the copy is the same whatever the threads. A slot of the ring is
 * used again only once its page is stored. Older pages are decompressed when read, through a cache.
 */
#include "engine/base/layers/copy.h"

#include "engine/base/files/nameless.h"
#include "engine/base/layers/page_cache.h"

#include <lz4.h>
#include <pthread.h>
#include <stdatomic.h>

#define MOST_COMPRESSED LZ4_COMPRESSBOUND(TS_LAYER_PAGE)

enum { LEAST_SLOTS = 4, MOST_SLOTS = 256, OFFSET_BYTES = 8 };

typedef struct {
    uint8_t *bytes;      /* a page, and then room for its compressed form */
    int compressed_size; /* 0 unless it waits to be stored */
} ring_slot;

struct ts_copy {
    _Atomic uint64_t size;
    ts_bytes saved; /* `view` is NULL while it is written */
    uint64_t saved_offsets;

    pthread_mutex_t append_lock; /* taken before `lock` */
    pthread_mutex_t lock;        /* over the rest */
    pthread_cond_t stored_more;
    ts_page_cache cache;
    ring_slot *ring;
    size_t slots;
    uint64_t first_in_ring, stored, claimed; /* numbers of pages, in rising order */
    ts_store pages, offsets;
    tseek_error *failure; /* of storing, which is final */
    bool has_failed;
};

static uint64_t pages_in(uint64_t size) {
    return size / TS_LAYER_PAGE + (size % TS_LAYER_PAGE != 0);
}

static size_t page_size(const ts_copy *copy, uint64_t page) {
    uint64_t size = copy->size;
    return TS_MIN(TS_LAYER_PAGE, size - page * TS_LAYER_PAGE);
}

static ring_slot *slot_of(const ts_copy *copy, uint64_t page) {
    return &copy->ring[page % copy->slots];
}

static void close_copy(void *state) {
    ts_copy *copy = state;
    for (size_t i = 0; copy->ring && i < copy->slots; i++)
        free(copy->ring[i].bytes);
    free(copy->ring);
    free(copy->failure);
    ts_page_cache_release(&copy->cache);
    ts_store_release(&copy->pages);
    ts_store_release(&copy->offsets);
    pthread_cond_destroy(&copy->stored_more);
    pthread_mutex_destroy(&copy->lock);
    pthread_mutex_destroy(&copy->append_lock);
    free(copy);
}

/* Exactly this range of what was saved. */
static tseek_status view_saved(const ts_copy *copy, uint64_t offset, size_t size, ts_buffer *spare,
                               ts_cursor *view, tseek_error *error) {
    TS_TRY(copy->saved.view(copy->saved.context, offset, size, spare, view, error));
    return view->size == size ? TSEEK_OK : ts_fail_index(error);
}

static tseek_status load(ts_copy *copy, ts_layer_setup setup, tseek_error *error) {
    copy->saved = setup.saved;
    copy->cache.most = ts_page_cache_size(setup.budget);
    copy->first_in_ring = UINT64_MAX;
    if (setup.saved_size < OFFSET_BYTES)
        return ts_fail_index(error);
    uint64_t end = setup.saved_size - OFFSET_BYTES;
    ts_buffer spare = {0};
    ts_cursor trailer;
    tseek_status status = view_saved(copy, end, OFFSET_BYTES, &spare, &trailer, error);
    if (status >= 0)
        copy->size = ts_take_le(&trailer, OFFSET_BYTES);
    ts_buffer_release(&spare);
    TS_TRY(status);
    uint64_t offsets_size = (pages_in(copy->size) + 1) * OFFSET_BYTES;
    copy->saved_offsets = end - offsets_size;
    return offsets_size <= end ? TSEEK_OK : ts_fail_index(error);
}

static tseek_status prepare_to_write(ts_copy *copy, ts_layer_setup setup, tseek_error *error) {
    const char *folder = setup.folder ? setup.folder : ts_temporary_folder();
    copy->slots = TS_MIN(TS_MAX(setup.budget / 2 / TS_LAYER_PAGE, LEAST_SLOTS), MOST_SLOTS);
    copy->cache.most = TS_MAX(ts_page_cache_size(setup.budget / 8), 1);
    copy->pages = ts_store_make(folder, setup.budget / 8);
    copy->offsets = ts_store_make(folder, setup.budget / 16);
    copy->ring = calloc(copy->slots, sizeof *copy->ring);
    copy->failure = malloc(sizeof *copy->failure);
    if (!copy->ring || !copy->failure)
        return ts_fail_memory(error);
    return ts_store_append(&copy->offsets, NULL, OFFSET_BYTES, error);
}

tseek_status ts_copy_open(ts_layer_setup setup, ts_copy **out, tseek_error *error) {
    ts_copy *copy = *out = calloc(1, sizeof *copy);
    if (!copy)
        return ts_fail_memory(error);
    pthread_mutex_init(&copy->append_lock, NULL);
    pthread_mutex_init(&copy->lock, NULL);
    pthread_cond_init(&copy->stored_more, NULL);
    tseek_status status =
        setup.saved_size ? load(copy, setup, error) : prepare_to_write(copy, setup, error);
    if (status < 0) {
        close_copy(copy);
        *out = NULL;
    }
    return status;
}

/* ---- Writing ---- */

static tseek_status store_page(ts_copy *copy, ring_slot *slot, tseek_error *error) {
    TS_TRY(ts_store_append(&copy->pages, slot->bytes + TS_LAYER_PAGE, (size_t)slot->compressed_size,
                           error));
    TS_TRY(ts_store_append(&copy->offsets, &copy->pages.size, OFFSET_BYTES, error));
    slot->compressed_size = 0;
    copy->stored++;
    return TSEEK_OK;
}

/* Compresses the first page that nobody has claimed, and stores those whose turn it is. Under the
 * lock, which it lets go meanwhile. */
static void compress_next(ts_copy *copy) {
    uint64_t page = copy->claimed++;
    ring_slot *slot = slot_of(copy, page);
    pthread_mutex_unlock(&copy->lock);
    int size = LZ4_compress_default((char *)slot->bytes, (char *)slot->bytes + TS_LAYER_PAGE,
                                    (int)page_size(copy, page), MOST_COMPRESSED);
    pthread_mutex_lock(&copy->lock);
    slot->compressed_size = size;
    while (!copy->has_failed && slot_of(copy, copy->stored)->compressed_size)
        copy->has_failed = store_page(copy, slot_of(copy, copy->stored), copy->failure) < 0;
    pthread_cond_broadcast(&copy->stored_more);
}

/* Under the lock. */
static tseek_status status_of(const ts_copy *copy, tseek_error *error) {
    if (!copy->has_failed)
        return TSEEK_OK;
    *error = *copy->failure;
    return error->status;
}

/* Sees to it that the pages before `end` are stored. Under the lock. */
static tseek_status store_up_to(ts_copy *copy, uint64_t end, tseek_error *error) {
    while (!copy->has_failed && copy->stored < end) {
        if (copy->claimed < end)
            compress_next(copy);
        else
            pthread_cond_wait(&copy->stored_more, &copy->lock);
    }
    return status_of(copy, error);
}

tseek_status ts_copy_reserve(ts_copy *copy, uint8_t **room, size_t *size, tseek_error *error) {
    uint64_t page = copy->size / TS_LAYER_PAGE;
    if (page == copy->first_in_ring + copy->slots) {
        pthread_mutex_lock(&copy->lock);
        tseek_status status = store_up_to(copy, copy->first_in_ring + 1, error);
        copy->first_in_ring += status >= 0;
        pthread_mutex_unlock(&copy->lock);
        TS_TRY(status);
    }
    ring_slot *slot = slot_of(copy, page);
    if (!slot->bytes && !(slot->bytes = malloc(TS_LAYER_PAGE + MOST_COMPRESSED)))
        return ts_fail_memory(error);
    *room = slot->bytes + copy->size % TS_LAYER_PAGE;
    *size = TS_LAYER_PAGE - copy->size % TS_LAYER_PAGE;
    return TSEEK_OK;
}

void ts_copy_commit(ts_copy *copy, size_t size) {
    copy->size += size;
}

tseek_status ts_copy_compress(ts_copy *copy, tseek_error *error) {
    pthread_mutex_lock(&copy->lock);
    for (uint64_t full = copy->size / TS_LAYER_PAGE; !copy->has_failed && copy->claimed < full;)
        compress_next(copy);
    tseek_status status = status_of(copy, error);
    pthread_mutex_unlock(&copy->lock);
    return status;
}

static tseek_status fill_ring(ts_copy *copy, const uint8_t *bytes, size_t size,
                              tseek_error *error) {
    for (size_t done = 0, piece; done < size; done += piece) {
        uint8_t *room;
        TS_TRY(ts_copy_reserve(copy, &room, &piece, error));
        piece = TS_MIN(piece, size - done);
        memcpy(room, bytes + done, piece);
        ts_copy_commit(copy, piece);
    }
    return TSEEK_OK;
}

tseek_status ts_copy_append(ts_copy *copy, const void *bytes, size_t size, uint64_t *offset,
                            tseek_error *error) {
    pthread_mutex_lock(&copy->append_lock);
    *offset = copy->size;
    tseek_status status = fill_ring(copy, bytes, size, error);
    pthread_mutex_unlock(&copy->append_lock);
    TS_TRY(status);
    bool filled_a_page = *offset % TS_LAYER_PAGE + size >= TS_LAYER_PAGE;
    return filled_a_page ? ts_copy_compress(copy, error) : TSEEK_OK;
}

static tseek_status save_copy(void *state, ts_store *out, tseek_error *error) {
    ts_copy *copy = state;
    uint64_t size = copy->size;
    pthread_mutex_lock(&copy->lock);
    tseek_status status = store_up_to(copy, pages_in(size), error);
    pthread_mutex_unlock(&copy->lock);
    TS_TRY(status);
    TS_TRY(ts_store_move(out, &copy->pages, error));
    TS_TRY(ts_store_move(out, &copy->offsets, error));
    return ts_store_append(out, &size, OFFSET_BYTES, error);
}

/* ---- Reading ---- */

static tseek_status find_saved(const ts_copy *copy, uint64_t page, ts_buffer *spare,
                               ts_cursor *compressed, tseek_error *error) {
    ts_cursor offsets;
    TS_TRY(view_saved(copy, copy->saved_offsets + page * OFFSET_BYTES, (size_t)2 * OFFSET_BYTES,
                      spare, &offsets, error));
    uint64_t start = ts_take_le(&offsets, OFFSET_BYTES), end = ts_take_le(&offsets, OFFSET_BYTES);
    if (end > copy->saved_offsets || start > end || end - start > MOST_COMPRESSED)
        return ts_fail_index(error);
    return view_saved(copy, start, end - start, spare, compressed, error);
}

/* Under the lock. */
static tseek_status find_stored(const ts_copy *copy, uint64_t page, ts_buffer *spare,
                                ts_cursor *compressed, tseek_error *error) {
    uint64_t offsets[2];
    TS_TRY(ts_store_read(&copy->offsets, page * OFFSET_BYTES, offsets, sizeof offsets, error));
    size_t size = offsets[1] - offsets[0];
    if (!ts_buffer_reserve(spare, size))
        return ts_fail_memory(error);
    *compressed = (ts_cursor){.base = spare->data, .size = size};
    return ts_store_read(&copy->pages, offsets[0], spare->data, size, error);
}

static tseek_status decompress(ts_copy *copy, uint64_t page, uint8_t *bytes, tseek_error *error) {
    ts_buffer spare = {0};
    ts_cursor compressed;
    tseek_status status;
    if (copy->saved.view) {
        status = find_saved(copy, page, &spare, &compressed, error);
    } else {
        pthread_mutex_lock(&copy->lock);
        status = find_stored(copy, page, &spare, &compressed, error);
        pthread_mutex_unlock(&copy->lock);
    }
    int size = (int)page_size(copy, page);
    if (status >= 0 && LZ4_decompress_safe((const char *)compressed.base, (char *)bytes,
                                           (int)compressed.size, size) != size)
        status = ts_fail_index(error);
    ts_buffer_release(&spare);
    return status;
}

/* False if the page is neither in the ring nor in the cache. */
static bool read_held(ts_copy *copy, uint64_t page, size_t from, size_t size, uint8_t *out) {
    const uint8_t *bytes;
    pthread_mutex_lock(&copy->lock);
    if (page >= copy->first_in_ring) {
        bytes = slot_of(copy, page)->bytes;
    } else {
        const ts_cached_page *cached = ts_page_cache_find(&copy->cache, page);
        bytes = cached ? cached->bytes : NULL;
    }
    if (bytes)
        memcpy(out, bytes + from, size);
    pthread_mutex_unlock(&copy->lock);
    return bytes;
}

static tseek_status read_part(ts_copy *copy, uint64_t page, size_t from, size_t size, uint8_t *out,
                              tseek_error *error) {
    if (read_held(copy, page, from, size, out))
        return TSEEK_OK;
    if (size == TS_LAYER_PAGE) /* a long read would only push other pages out of the cache */
        return decompress(copy, page, out, error);
    ts_cached_page fresh = {
        .number = page, .bytes = malloc(TS_LAYER_PAGE), .size = page_size(copy, page)};
    tseek_status status =
        fresh.bytes ? decompress(copy, page, fresh.bytes, error) : ts_fail_memory(error);
    if (status >= 0) {
        memcpy(out, fresh.bytes + from, size);
        pthread_mutex_lock(&copy->lock);
        ts_page_cache_add(&copy->cache, &fresh);
        pthread_mutex_unlock(&copy->lock);
    }
    free(fresh.bytes);
    return status;
}

static tseek_status read_copy(void *state, uint64_t offset, size_t size, ts_buffer *out,
                              tseek_error *error) {
    ts_copy *copy = state;
    uint64_t known = copy->size;
    size = offset < known ? TS_MIN(size, known - offset) : 0;
    if (size && !ts_buffer_reserve(out, size))
        return ts_fail_memory(error);
    while (size) {
        size_t from = offset % TS_LAYER_PAGE, piece = TS_MIN(size, TS_LAYER_PAGE - from);
        TS_TRY(read_part(copy, offset / TS_LAYER_PAGE, from, piece, out->data + out->size, error));
        out->size += piece;
        offset += piece;
        size -= piece;
    }
    return TSEEK_OK;
}

static tseek_status compare_copies(void *state, void *other_state, bool *equal,
                                   tseek_error *error) {
    ts_copy *copy = state, *other = other_state;
    uint8_t *bytes = malloc(2 * TS_LAYER_PAGE);
    tseek_status status = bytes ? TSEEK_OK : ts_fail_memory(error);
    *equal = copy->size == other->size;
    for (uint64_t page = 0; status >= 0 && *equal && page < pages_in(copy->size); page++) {
        status = decompress(copy, page, bytes, error);
        if (status >= 0)
            status = decompress(other, page, bytes + TS_LAYER_PAGE, error);
        *equal = status >= 0 && memcmp(bytes, bytes + TS_LAYER_PAGE, page_size(copy, page)) == 0;
    }
    free(bytes);
    return status;
}

static uint64_t size_of(void *state) {
    return ((ts_copy *)state)->size;
}

const ts_layer_methods ts_copy_methods = {.read = read_copy,
                                          .size = size_of,
                                          .save = save_copy,
                                          .compare = compare_copies,
                                          .close = close_copy};
