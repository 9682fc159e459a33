/* A file of tagged sections, used straight from its mapping. Each page is checked against its
 * checksum when first used. Threads may share one. */
#ifndef TS_CONTAINER_H
#define TS_CONTAINER_H

#include "engine/base/cursor.h"
#include "engine/base/files/lost_pages.h"
#include "engine/base/files/stamp.h"
#include "engine/base/spill/store.h"

/* Raise it with any change to docs/index-format.md; files of other versions are rebuilt. */
enum { TS_INDEX_VERSION = 3 };

enum { TS_PAGE_SIZE = 4096, TS_CONTAINER_HEADER = 32, TS_CONTAINER_ENTRY = 24 };
#define TS_CONTAINER_MAGIC "TSEEKIDX"

typedef struct {
    uint64_t offset, size;
} ts_section;

typedef struct {
    char *path; /* which errors name */
    ts_mapping mapping;
    ts_guarded_mapping guarded;
    uint64_t build;        /* random: tells this file from any other, and seeds its checksums */
    uint64_t content_size; /* the checksums follow */
    ts_stamp stamp;
    uint32_t sections;
    bool is_copied; /* `mapping` is a local copy, which holds the pages that were checked */
    bool has_file;  /* open, which makes it quicker to watch */
    int file;
    _Atomic uint64_t *checked; /* a bit per page */
} ts_container;

/* Gives TSEEK_E_INDEX, with the reason, for a file that is missing, damaged or of another version.
 * The container must not move in memory. */
tseek_status ts_container_open(ts_container *container, const char *path, ts_residency *residency,
                               tseek_error *error);
/* The same for a file that is open, and stays the caller's. */
tseek_status ts_container_open_file(ts_container *container, int file, const char *path,
                                    ts_residency *residency, tseek_error *error);
void ts_container_close(ts_container *container);
/* Whether the very file that is mapped has been cut or written to, so that pages that were checked
 * may be wrong. One that was only replaced or removed is still sound. */
bool ts_container_was_overwritten(const ts_container *container, const char *path);
/* `tag` has four characters. A missing section is empty. */
ts_section ts_container_section(const ts_container *container, const char *tag);

tseek_status ts_container_check_page(ts_container *container, uint64_t page, tseek_error *error);
tseek_status ts_container_check_all(ts_container *container, tseek_error *error);

/* Exactly this range of a section, valid until the container closes, or TSEEK_E_INDEX. */
static inline tseek_status ts_container_view(ts_container *container, ts_section section,
                                             uint64_t offset, uint64_t size, ts_cursor *view,
                                             tseek_error *error) {
    if (TS_UNLIKELY(offset > section.size || size > section.size - offset))
        return ts_fail_index_file(error, container->path);
    offset += section.offset;
    *view = (ts_cursor){.base = container->mapping.bytes + offset, .size = size};
    if (!size)
        return TSEEK_OK;
    ts_mapping_touch(&container->mapping, offset, size);
    for (uint64_t page = offset / TS_PAGE_SIZE; page <= (offset + size - 1) / TS_PAGE_SIZE;
         page++) {
        uint64_t bits = atomic_load_explicit(&container->checked[page / 64], memory_order_relaxed);
        if (TS_UNLIKELY(!(bits >> page % 64 & 1)))
            TS_TRY(ts_container_check_page(container, page, error));
    }
    return TSEEK_OK;
}

/* The same, as a copy. */
static inline tseek_status ts_container_read(ts_container *container, ts_section section,
                                             uint64_t offset, void *bytes, size_t size,
                                             tseek_error *error) {
    ts_cursor view;
    TS_TRY(ts_container_view(container, section, offset, size, &view, error));
    memcpy(bytes, view.base, size);
    return TSEEK_OK;
}

uint64_t ts_page_checksum(const uint8_t *bytes, size_t size, uint64_t build, uint64_t page);

typedef struct {
    const char *tag;
    const ts_store *bytes;
} ts_section_draft;

/* Writes a whole container into an empty file. `path` is for messages. */
tseek_status ts_container_write(int file, const char *path, const ts_section_draft *sections,
                                size_t count, tseek_error *error);

#endif
