/* Past its budget a shelf writes to nameless, sparse files, each mapped whole before it is filled.
 * So the texts keep their addresses, and their pages are dropped like those of an index. */
#include "engine/base/spill/shelf.h"

#include "engine/base/files/io.h"
#include "engine/base/files/nameless.h"
#include "engine/base/spill/store.h"

#include <unistd.h>

#define FIRST_FILE_BYTES (16 * TS_MIB)

static tseek_status begin_file(ts_shelf *shelf, size_t least, tseek_error *error) {
    unsigned position = shelf->files;
    if (position == TS_SHELF_FILES)
        return ts_fail_memory(error);
    size_t size = TS_MAX((size_t)FIRST_FILE_BYTES << position, least);
    int file = ts_open_spill_file(&shelf->folder);
    if (file < 0 || ftruncate(file, (off_t)size) != 0 ||
        !ts_mapping_open(&shelf->mappings[position], file, size, shelf->residency)) {
        tseek_status status = ts_fail_storage(error, shelf->folder, "write temporary data");
        if (file >= 0)
            close(file);
        return status;
    }
    if (position)
        close(shelf->last_file);
    shelf->last_file = file;
    shelf->used = 0;
    shelf->files++;
    return TSEEK_OK;
}

tseek_status ts_shelf_add(ts_shelf *shelf, tseek_text text, ts_shelved *place, tseek_error *error) {
    ts_buffer *entry = &shelf->entry;
    entry->size = 0;
    ts_put(entry, &text.size, sizeof text.size);
    ts_put(entry, text.bytes, text.size);
    TS_TRY(ts_buffer_status(entry, error));
    if (shelf->in_memory.size + entry->size <= shelf->budget) {
        *place = (ts_shelved)ts_arena_copy(&shelf->in_memory, ts_buffer_text(entry));
        return *place ? TSEEK_OK : ts_fail_memory(error);
    }
    if (!shelf->files || shelf->used + entry->size > shelf->mappings[shelf->files - 1].size)
        TS_TRY(begin_file(shelf, entry->size, error));
    if (!ts_write_at(shelf->last_file, shelf->used, entry->data, entry->size))
        return ts_fail_storage(error, shelf->folder, "write temporary data");
    *place = shelf->mappings[shelf->files - 1].bytes + shelf->used;
    shelf->used += entry->size;
    return TSEEK_OK;
}

tseek_text ts_shelf_text(ts_shelf *shelf, ts_shelved place) {
    tseek_text text = {.bytes = (const char *)place + sizeof text.size};
    memcpy(&text.size, place, sizeof text.size);
    for (unsigned i = shelf->files; i--;) {
        ts_mapping *mapping = &shelf->mappings[i];
        size_t offset = (uintptr_t)place - (uintptr_t)mapping->bytes;
        if (offset < mapping->size)
            ts_mapping_touch(mapping, offset, sizeof text.size + text.size);
    }
    return text;
}

void ts_shelf_release(ts_shelf *shelf) {
    for (unsigned i = 0; i < shelf->files; i++)
        ts_mapping_close(&shelf->mappings[i]);
    if (shelf->files)
        close(shelf->last_file);
    ts_arena_release(&shelf->in_memory);
    ts_buffer_release(&shelf->entry);
}
