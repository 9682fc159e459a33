#include "formats/hpctoolkit/resolver.h"

#include "engine/base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static tseek_status open_resolver(ts_reading *reading) {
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
    resolver->sparse = (size - dense * HPC_DENSE_BYTES) / HPC_SPARSE_BYTES;
    resolver->has_tree = ts_take_le(&trailer, 8);
    reading->scratch = resolver;
    return TSEEK_OK;
}

tseek_status ts_hpc_resolver(ts_reading *reading, hpc_resolver **resolver) {
    if (!reading->scratch)
        TS_TRY(open_resolver(reading));
    *resolver = reading->scratch;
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

static tseek_status search_sparse(ts_reading *reading, const hpc_resolver *resolver, uint64_t id,
                                  hpc_path *path) {
    for (uint64_t low = 0, high = resolver->sparse; low < high;) {
        uint64_t middle = low + (high - low) / 2;
        ts_cursor entry;
        TS_TRY(ts_saved(reading, resolver->dense * HPC_DENSE_BYTES + middle * HPC_SPARSE_BYTES,
                        HPC_SPARSE_BYTES, &entry));
        uint64_t other = ts_le64(entry.base);
        if (other == id) {
            *path = (hpc_path){ts_le32(entry.base + 8), ts_le32(entry.base + 12)};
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
                           hpc_recent *outcome) {
    hpc_path path = HPC_NO_PATH;
    if (id >= resolver->dense)
        TS_TRY(search_sparse(reading, resolver, id, &path));
    bool unknown = path.name == TS_NONE;
    if (unknown) {
        char name[sizeof "<context 18446744073709551615>"];
        snprintf(name, sizeof name, "<context %" PRIu64 ">", id);
        TS_TRY(ts_name(reading, ts_text_of(name), &path.name));
    }
    *outcome = (hpc_recent){.id = id, .path = path, .filled = true, .unknown = unknown};
    return TSEEK_OK;
}

tseek_status ts_hpc_resolve(ts_reading *reading, hpc_resolver *resolver, uint64_t id,
                            hpc_recent *found) {
    if (id < resolver->dense && !resolver->pages[id / HPC_PAGE_IDS])
        TS_TRY(load_page(reading, resolver, id));
    *found = (hpc_recent){.id = id, .path = hpc_resolve_quickly(resolver, id)};
    if (found->path.name != TS_NONE)
        return TSEEK_OK;
    hpc_recent *recent = &resolver->recent[id % HPC_RECENT_IDS];
    if (!recent->filled || recent->id != id)
        TS_TRY(search(reading, resolver, id, recent));
    *found = *recent;
    return TSEEK_OK;
}
