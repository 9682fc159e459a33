/* Looks context ids up in the table that contexts.h lays out. The dense part is read directly. The
 * sparse part is searched, and the result is cached, since consecutive records often repeat an id.
 */
#include "formats/hpctoolkit/resolver.h"

#include "engine/base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* ---- Call paths ---- */

tseek_status ts_hpc_open_resolver(ts_reading *reading, void **state) {
    uint64_t size = ts_saved_size(reading);
    if (size < HPC_TRAILER_BYTES)
        return ts_fail_index(reading->error);
    size -= HPC_TRAILER_BYTES;
    ts_cursor trailer;
    TS_TRY(ts_saved(reading, size, HPC_TRAILER_BYTES, &trailer));
    uint64_t dense = ts_take_le(&trailer, 8);
    if (dense > size / HPC_DENSE_BYTES)
        return ts_fail_index(reading->error);
    size_t pages = dense / HPC_PAGE_IDS + 1;
    hpc_resolver *resolver = calloc(1, sizeof *resolver + pages * sizeof(const uint8_t *));
    if (!resolver)
        return ts_fail_memory(reading->error);
    resolver->dense = dense;
    resolver->sparse = ts_take_le(&trailer, 8);
    resolver->locations = ts_take_le(&trailer, 8);
    resolver->source_files = ts_take_le(&trailer, 8);
    resolver->has_tree = ts_take_le(&trailer, 8);
    *state = resolver;
    return TSEEK_OK;
}

tseek_status ts_hpc_resolver(ts_reading *reading, hpc_resolver **resolver) {
    TS_TRY(ts_reader_state(reading));
    *resolver = reading->state;
    return TSEEK_OK;
}

static tseek_status load_page(ts_reading *reading, hpc_resolver *resolver, uint64_t id) {
    uint64_t first = id - id % HPC_PAGE_IDS;
    uint64_t count = TS_MIN(resolver->dense - first, (uint64_t)HPC_PAGE_IDS);
    ts_cursor page;
    TS_TRY(ts_saved(reading, first * HPC_DENSE_BYTES, count * HPC_DENSE_BYTES, &page));
    resolver->pages[id / HPC_PAGE_IDS] = page.base;
    return TSEEK_OK;
}

/* Gives the name, callers and location of the id, or NULL if the sparse part lacks it. */
static tseek_status search_sparse(ts_reading *reading, const hpc_resolver *resolver, uint64_t id,
                                  const uint8_t **fields) {
    *fields = NULL;
    for (uint64_t low = 0, high = resolver->sparse; low < high;) {
        uint64_t middle = low + (high - low) / 2;
        ts_cursor entry;
        TS_TRY(ts_saved(reading, resolver->dense * HPC_DENSE_BYTES + middle * HPC_SPARSE_BYTES,
                        HPC_SPARSE_BYTES, &entry));
        uint64_t other = ts_le64(entry.base);
        if (other == id) {
            *fields = entry.base + sizeof other;
            break;
        }
        if (other < id)
            low = middle + 1;
        else
            high = middle;
    }
    return TSEEK_OK;
}

static tseek_status search(ts_reading *reading, const hpc_resolver *resolver, uint64_t id,
                           hpc_resolved *outcome) {
    const uint8_t *fields = NULL;
    if (id >= resolver->dense)
        TS_TRY(search_sparse(reading, resolver, id, &fields));
    hpc_path path = fields ? (hpc_path){ts_le32(fields), ts_le32(fields + 4)} : HPC_NO_PATH;
    bool unknown = path.name == TS_NONE;
    if (unknown) {
        char name[sizeof "<context 18446744073709551615>"];
        snprintf(name, sizeof name, "<context %" PRIu64 ">", id);
        TS_TRY(ts_name(reading, ts_text_of(name), &path.name));
    }
    *outcome = (hpc_resolved){.id = id, .path = path, .filled = true, .unknown = unknown};
    return TSEEK_OK;
}

tseek_status ts_hpc_resolve(ts_reading *reading, hpc_resolver *resolver, uint64_t id,
                            hpc_resolved *found) {
    if (id < resolver->dense && !resolver->pages[id / HPC_PAGE_IDS])
        TS_TRY(load_page(reading, resolver, id));
    *found = (hpc_resolved){.id = id, .path = hpc_resolve_quickly(resolver, id)};
    if (found->path.name != TS_NONE)
        return TSEEK_OK;
    hpc_resolved *recent = &resolver->recent[id % HPC_RECENT_IDS];
    if (!recent->filled || recent->id != id)
        TS_TRY(search(reading, resolver, id, recent));
    *found = *recent;
    return TSEEK_OK;
}

/* ---- Source locations ---- */

static tseek_status find_location(ts_reading *reading, const hpc_resolver *resolver, uint64_t id,
                                  uint32_t *location) {
    const uint8_t *fields;
    if (id < resolver->dense) {
        ts_cursor entry;
        TS_TRY(ts_saved(reading, id * HPC_DENSE_BYTES, HPC_DENSE_BYTES, &entry));
        fields = entry.base;
    } else {
        TS_TRY(search_sparse(reading, resolver, id, &fields));
    }
    *location = fields ? ts_le32(fields + sizeof(hpc_path)) : TS_NONE;
    return TSEEK_OK;
}

static tseek_status saved_number(ts_reading *reading, uint64_t offset, uint64_t *number) {
    ts_cursor bytes;
    TS_TRY(ts_saved(reading, offset, sizeof *number, &bytes));
    *number = ts_le64(bytes.base);
    return TSEEK_OK;
}

tseek_status ts_hpc_find_source(ts_reading *reading, uint64_t id, tseek_text *file,
                                uint32_t *line) {
    *file = ts_text_of("");
    *line = 0;
    hpc_resolver *resolver;
    uint32_t location;
    TS_TRY(ts_hpc_resolver(reading, &resolver));
    TS_TRY(find_location(reading, resolver, id, &location));
    if (location == TS_NONE)
        return TSEEK_OK;

    uint64_t locations_at = resolver->dense * HPC_DENSE_BYTES + resolver->sparse * HPC_SPARSE_BYTES;
    uint64_t ends_at = locations_at + resolver->locations * sizeof(hpc_location);
    uint64_t paths_at = ends_at + resolver->source_files * sizeof(uint64_t);
    ts_cursor bytes;
    TS_TRY(ts_saved(reading, locations_at + location * sizeof(hpc_location), sizeof(hpc_location),
                    &bytes));
    uint64_t source_file = ts_take_le(&bytes, 4), start = 0, end;
    *line = (uint32_t)ts_take_le(&bytes, 4);
    if (source_file == TS_NONE)
        return TSEEK_OK;
    if (source_file > 0)
        TS_TRY(saved_number(reading, ends_at + (source_file - 1) * sizeof end, &start));
    TS_TRY(saved_number(reading, ends_at + source_file * sizeof end, &end));
    TS_TRY(ts_saved(reading, paths_at + start, end - start, &bytes));
    *file = ts_cursor_text(bytes);
    return TSEEK_OK;
}
