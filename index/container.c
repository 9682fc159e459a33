/* Maps a container, and checks its table and its pages. */
#include "index/container.h"

#include "engine/base/files/io.h"
#include "engine/base/files/local_copy.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

uint64_t ts_page_checksum(const uint8_t *bytes, size_t size, uint64_t build, uint64_t page) {
    return XXH3_64bits(bytes, size) ^ (build + page * 0x9e3779b97f4a7c15);
}

static uint64_t page_count(const ts_container *container) {
    return (container->content_size + TS_PAGE_SIZE - 1) / TS_PAGE_SIZE;
}

/* Gives a descriptor for a file that is not kept open; ESTALE if its name now leads to another. */
static int reopen(const ts_container *container) {
    int file = ts_open(container->path, O_RDONLY, 0);
    struct stat status;
    if (file < 0 || (fstat(file, &status) == 0 && status.st_ino == container->stamp.inode))
        return file;
    close(file);
    errno = ESTALE;
    return -1;
}

/* Makes a range of the mapping ready to be read. */
static tseek_status fetch(ts_container *container, uint64_t offset, size_t size,
                          tseek_error *error) {
    if (!container->is_copied)
        return TSEEK_OK;
    int file = container->has_file ? container->file : reopen(container);
    bool filled = file >= 0 && ts_local_copy_fill(&container->mapping, file, offset, size);
    int cause = errno;
    if (file >= 0 && !container->has_file)
        close(file);
    if (filled)
        return TSEEK_OK;
    if (cause == ESTALE || cause == ENOENT || cause == ENODATA)
        return ts_fail_file(error, TSEEK_E_CHANGED, container->path,
                            "it was replaced while it was being read; try again");
    errno = cause == EFAULT ? ENOSPC : cause;
    return ts_fail_errno(error, container->path, "copy it to the temporary folder");
}

tseek_status ts_container_check_page(ts_container *container, uint64_t page, tseek_error *error) {
    uint64_t offset = page * TS_PAGE_SIZE;
    size_t size = TS_MIN(TS_PAGE_SIZE, container->content_size - offset);
    TS_TRY(fetch(container, offset, size, error));
    TS_TRY(fetch(container, container->content_size + 8 * page, 8, error));
    const uint8_t *bytes = ts_mapping_touch(&container->mapping, offset, size);
    const uint8_t *sum =
        ts_mapping_touch(&container->mapping, container->content_size + 8 * page, 8);
    if (ts_page_checksum(bytes, size, container->build, page) != ts_le64(sum))
        return ts_fail_index_file(error, container->path);
    atomic_fetch_or_explicit(&container->checked[page / 64], (uint64_t)1 << page % 64,
                             memory_order_relaxed);
    return TSEEK_OK;
}

tseek_status ts_container_check_all(ts_container *container, tseek_error *error) {
    ts_mapping_expect_bulk(&container->mapping);
    for (uint64_t page = 0; page < page_count(container); page++)
        TS_TRY(ts_container_check_page(container, page, error));
    return TSEEK_OK;
}

static ts_section section_at(const ts_container *container, size_t position, const uint8_t **tag) {
    *tag = container->mapping.bytes + TS_CONTAINER_HEADER + TS_CONTAINER_ENTRY * position;
    return (ts_section){ts_le64(*tag + 8), ts_le64(*tag + 16)};
}

ts_section ts_container_section(const ts_container *container, const char *tag) {
    for (size_t i = 0; i < container->sections; i++) {
        const uint8_t *held;
        ts_section section = section_at(container, i, &held);
        if (memcmp(held, tag, 4) == 0)
            return section;
    }
    return (ts_section){0};
}

static tseek_status read_header(ts_container *container, tseek_error *error) {
    TS_TRY(fetch(container, 0, TS_CONTAINER_HEADER, error));
    const uint8_t *header = ts_mapping_touch(&container->mapping, 0, TS_CONTAINER_HEADER);
    if (memcmp(header, TS_CONTAINER_MAGIC, 8) != 0)
        return ts_fail_index(error);
    if (ts_le32(header + 8) != TS_INDEX_VERSION)
        return ts_fail(error, TSEEK_E_INDEX, "the index is from another version of traceseek");
    container->sections = ts_le32(header + 12);
    container->build = ts_le64(header + 16);
    container->content_size = ts_le64(header + 24);
    uint64_t content = container->content_size, size = container->mapping.size;
    uint64_t table_end = TS_CONTAINER_HEADER + (uint64_t)TS_CONTAINER_ENTRY * container->sections;
    if (content > size || size - content != 8 * page_count(container) ||
        table_end > TS_MIN(content, TS_PAGE_SIZE))
        return ts_fail_index(error);

    container->checked = calloc(page_count(container) / 64 + 1, sizeof *container->checked);
    if (!container->checked)
        return ts_fail_memory(error);
    TS_TRY(ts_container_check_page(container, 0, error));
    for (size_t i = 0; i < container->sections; i++) {
        const uint8_t *tag;
        ts_section section = section_at(container, i, &tag);
        if (section.offset > content || section.size > content - section.offset)
            return ts_fail_index(error);
    }
    return TSEEK_OK;
}

static tseek_status map_file(ts_container *container, int file, const char *path,
                             ts_residency *residency, tseek_error *error) {
    struct stat status;
    if (fstat(file, &status) != 0)
        return ts_fail_errno(error, path, "examine it");
    if (!S_ISREG(status.st_mode) || status.st_size < TS_CONTAINER_HEADER)
        return ts_fail_index(error);
    container->stamp = ts_stamp_of(&status);
    size_t path_size = strlen(path) + 1;
    if (!(container->path = malloc(path_size)))
        return ts_fail_memory(error);
    memcpy(container->path, path, path_size);
    size_t size = (size_t)status.st_size;
    container->is_copied = ts_is_on_nfs(file);
    if (container->is_copied ? !ts_local_copy_open(&container->mapping, size, residency)
                             : !ts_mapping_open(&container->mapping, file, size, residency))
        return ts_fail_errno(error, path, "map it");
    if (!container->is_copied)
        ts_guard_mapping(&container->guarded, &container->mapping, container->path);
    return read_header(container, error);
}

static tseek_status take_file(ts_container *container, int file, const char *path,
                              ts_residency *residency, tseek_error *error) {
    container->file = file;
    container->has_file = true;
    tseek_status status = map_file(container, file, path, residency, error);
    if (status < 0) {
        ts_container_close(container);
    } else if (!ts_may_stay_open(file)) {
        close(file);
        container->has_file = false;
    }
    return status;
}

tseek_status ts_container_open(ts_container *container, const char *path, ts_residency *residency,
                               tseek_error *error) {
    *container = (ts_container){0};
    int file = ts_open(path, O_RDONLY, 0);
    if (file < 0 && (errno == EMFILE || errno == ENFILE || errno == ENOMEM))
        return ts_fail_errno(error, path, "open it");
    if (file < 0)
        return ts_fail(error, TSEEK_E_INDEX, "there is no index");
    return take_file(container, file, path, residency, error);
}

tseek_status ts_container_open_file(ts_container *container, int file, const char *path,
                                    ts_residency *residency, tseek_error *error) {
    *container = (ts_container){0};
    int own = fcntl(file, F_DUPFD_CLOEXEC, 0);
    return own < 0 ? ts_fail_errno(error, path, "open it")
                   : take_file(container, own, path, residency, error);
}

bool ts_container_was_overwritten(const ts_container *container, const char *path) {
    struct stat status;
    if ((container->has_file ? fstat(container->file, &status) : stat(path, &status)) != 0)
        return false;
    ts_stamp now = ts_stamp_of(&status);
    const ts_stamp *then = &container->stamp;
    /* The time of change is left out, since renaming or linking the file moves it too. */
    return now.inode == then->inode &&
           (now.size != then->size || now.modified_ns != then->modified_ns);
}

void ts_container_close(ts_container *container) {
    if (container->has_file)
        close(container->file);
    ts_guarded_mapping_release(&container->guarded);
    ts_mapping_close(&container->mapping);
    free((void *)container->checked);
    free(container->path);
    *container = (ts_container){0};
}
