/* Keeps a store's first and last bytes in memory, and those between in a file. */
#include "engine/base/spill/store.h"

#include "engine/base/files/io.h"
#include "engine/base/files/nameless.h"
#include "engine/base/invariant.h"

#include <stdlib.h>
#include <unistd.h>

#define TAIL_BYTES (256 * TS_KIB)

static tseek_status write_file(ts_store *store, uint64_t offset, const void *bytes, size_t size,
                               tseek_error *error) {
    if (!store->has_file) {
        store->file = ts_open_spill_file(&store->folder);
        store->has_file = store->file >= 0;
    }
    if (!store->has_file || !ts_write_at(store->file, offset - store->head.size, bytes, size))
        return ts_fail_storage(error, store->folder, "write temporary data");
    return TSEEK_OK;
}

static tseek_status extend(ts_buffer *buffer, const uint8_t *bytes, size_t size,
                           tseek_error *error) {
    if (!ts_buffer_reserve(buffer, size))
        return ts_fail_memory(error);
    if (bytes)
        memcpy(buffer->data + buffer->size, bytes, size);
    else
        memset(buffer->data + buffer->size, 0, size);
    buffer->size += size;
    return TSEEK_OK;
}

/* How many of the next `size` bytes the head may take. Once any lie past it, it takes no more. */
static size_t claim_room_in_head(ts_store *store, size_t size) {
    if (store->size > store->head.size || store->size >= store->budget)
        return 0;
    size_t room = TS_MIN(size, store->budget - store->size);
    return store->pool ? ts_pool_take(store->pool, room) : room;
}

tseek_status ts_store_append(ts_store *store, const void *bytes, size_t size, tseek_error *error) {
    const uint8_t *next = bytes;
    while (size) {
        if (store->tail.size == TAIL_BYTES) {
            TS_TRY(
                write_file(store, store->size - TAIL_BYTES, store->tail.data, TAIL_BYTES, error));
            store->tail.size = 0;
        }
        size_t piece = claim_room_in_head(store, size);
        if (piece) {
            TS_TRY(extend(&store->head, next, piece, error));
        } else if (next && !store->tail.size && size >= TAIL_BYTES) {
            piece = size;
            TS_TRY(write_file(store, store->size, next, piece, error));
        } else {
            piece = TS_MIN(size, TAIL_BYTES - store->tail.size);
            TS_TRY(extend(&store->tail, next, piece, error));
        }
        store->size += piece;
        size -= piece;
        next = next ? next + piece : NULL;
    }
    return TSEEK_OK;
}

/* Where the byte at `offset` is in memory, or NULL if it is in the file. Cuts *size to the bytes
 * that follow it there. */
static uint8_t *locate(const ts_store *store, uint64_t offset, size_t *size) {
    TS_ASSERT(offset < store->size && *size <= store->size - offset);
    uint64_t tail_offset = store->size - store->tail.size;
    if (offset < store->head.size) {
        *size = TS_MIN(*size, store->head.size - offset);
        return store->head.data + offset;
    }
    if (offset >= tail_offset)
        return store->tail.data + (offset - tail_offset);
    *size = TS_MIN(*size, tail_offset - offset);
    return NULL;
}

tseek_status ts_store_read(const ts_store *store, uint64_t offset, void *bytes, size_t size,
                           tseek_error *error) {
    for (size_t done = 0, piece; done < size; done += piece) {
        piece = size - done;
        uint8_t *held = locate(store, offset + done, &piece), *out = (uint8_t *)bytes + done;
        if (held)
            memcpy(out, held, piece);
        else if (!ts_read_at(store->file, offset + done - store->head.size, out, piece))
            return ts_fail_errno(error, store->folder, "read temporary data");
    }
    return TSEEK_OK;
}

tseek_status ts_store_write(ts_store *store, uint64_t offset, const void *bytes, size_t size,
                            tseek_error *error) {
    for (size_t done = 0, piece; done < size; done += piece) {
        piece = size - done;
        uint8_t *held = locate(store, offset + done, &piece);
        const uint8_t *in = (const uint8_t *)bytes + done;
        if (held)
            memcpy(held, in, piece);
        else
            TS_TRY(write_file(store, offset + done, in, piece, error));
    }
    return TSEEK_OK;
}

tseek_status ts_store_copy(ts_store *to, const ts_store *from, tseek_error *error) {
    if (!from->size)
        return TSEEK_OK;
    uint8_t *bytes = malloc(TS_MIN(from->size, TAIL_BYTES));
    tseek_status status = bytes ? TSEEK_OK : ts_fail_memory(error);
    for (uint64_t offset = 0; status >= 0 && offset < from->size; offset += TAIL_BYTES) {
        size_t size = TS_MIN(TAIL_BYTES, from->size - offset);
        status = ts_store_read(from, offset, bytes, size, error);
        if (status >= 0)
            status = ts_store_append(to, bytes, size, error);
    }
    free(bytes);
    return status;
}

tseek_status ts_store_move(ts_store *to, ts_store *from, tseek_error *error) {
    if (to->size) {
        TS_TRY(ts_store_copy(to, from, error));
        ts_store_release(from);
    } else {
        ts_store_release(to);
        *to = *from;
        *from = ts_store_like(to);
    }
    return TSEEK_OK;
}

tseek_status ts_store_move_to_file(ts_store *to, ts_store *from, tseek_error *error) {
    ts_store_release(to);
    *to = ts_store_make(from->folder, 0);
    TS_TRY(ts_store_copy(to, from, error));
    ts_store_release(from);
    TS_TRY(write_file(to, to->size - to->tail.size, to->tail.data, to->tail.size, error));
    to->tail.size = 0;
    return TSEEK_OK;
}

void ts_store_release(ts_store *store) {
    if (store->pool)
        ts_pool_give_back(store->pool, store->head.size);
    ts_buffer_release(&store->head);
    ts_buffer_release(&store->tail);
    if (store->has_file)
        close(store->file);
    store->has_file = false;
    store->size = 0;
}
