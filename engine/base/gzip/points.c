/* Keeps, packs and finds the places at which inflating can start afresh. */
#include "engine/base/gzip/points.h"

#include <lz4.h>

/* Both are stored as they are: little-endian u64. */
typedef struct {
    uint64_t offset, bit, window_offset, window_size, code_bit;
} entry;

typedef struct {
    uint64_t count, inflated_size;
} footer;

enum { MOST_PACKED = LZ4_COMPRESSBOUND(TS_GZIP_WINDOW) };

tseek_status ts_gzip_points_add(ts_gzip_points *points, const ts_gzip_point *point,
                                tseek_error *error) {
    char packed[MOST_PACKED];
    int size = LZ4_compress_default((const char *)point->window, packed, (int)point->window_size,
                                    sizeof packed);
    entry added = {point->offset, point->bit, points->windows.size, (uint64_t)size,
                   point->code_bit};
    TS_TRY(ts_store_append(&points->windows, packed, (size_t)size, error));
    TS_TRY(ts_store_append(&points->table, &added, sizeof added, error));
    points->count++;
    return TSEEK_OK;
}

static tseek_status read_saved(ts_bytes saved, uint64_t offset, void *out, size_t size,
                               tseek_error *error) {
    ts_buffer spare = {0};
    ts_cursor view;
    tseek_status status = saved.view(saved.context, offset, size, &spare, &view, error);
    if (status >= 0 && view.size != size)
        status = ts_fail_index(error);
    if (status >= 0)
        memcpy(out, view.base, size);
    ts_buffer_release(&spare);
    return status;
}

static tseek_status read_entry(const ts_gzip_points *points, uint64_t number, entry *out,
                               tseek_error *error) {
    uint64_t offset = number * sizeof *out;
    if (points->saved.view)
        return read_saved(points->saved, points->saved_table + offset, out, sizeof *out, error);
    return ts_store_read(&points->table, offset, out, sizeof *out, error);
}

static tseek_status read_window(const ts_gzip_points *points, const entry *of, ts_gzip_point *point,
                                tseek_error *error) {
    char packed[MOST_PACKED];
    if (of->window_size > sizeof packed)
        return ts_fail_index(error);
    TS_TRY(
        points->saved.view
            ? read_saved(points->saved, of->window_offset, packed, of->window_size, error)
            : ts_store_read(&points->windows, of->window_offset, packed, of->window_size, error));
    int size =
        LZ4_decompress_safe(packed, (char *)point->window, (int)of->window_size, TS_GZIP_WINDOW);
    if (size < 0)
        return ts_fail_index(error);
    point->window_size = (size_t)size;
    return TSEEK_OK;
}

tseek_status ts_gzip_points_find(const ts_gzip_points *points, uint64_t offset,
                                 ts_gzip_point *point, tseek_error *error) {
    entry found = {0}, middle;
    for (uint64_t low = 0, high = points->count; low < high;) {
        uint64_t number = low + (high - low) / 2;
        TS_TRY(read_entry(points, number, &middle, error));
        if (middle.offset <= offset) {
            found = middle;
            low = number + 1;
        } else {
            high = number;
        }
    }
    point->offset = found.offset;
    point->bit = found.bit;
    point->code_bit = found.code_bit;
    point->window_size = 0;
    return found.bit ? read_window(points, &found, point, error) : TSEEK_OK;
}

tseek_status ts_gzip_points_save(const ts_gzip_points *points, uint64_t inflated_size,
                                 ts_store *out, tseek_error *error) {
    footer last = {points->count, inflated_size};
    TS_TRY(ts_store_copy(out, &points->windows, error));
    TS_TRY(ts_store_copy(out, &points->table, error));
    return ts_store_append(out, &last, sizeof last, error);
}

tseek_status ts_gzip_points_load(ts_gzip_points *points, ts_bytes saved, uint64_t size,
                                 uint64_t *inflated_size, tseek_error *error) {
    footer last;
    if (size < sizeof last)
        return ts_fail_index(error);
    size -= sizeof last;
    TS_TRY(read_saved(saved, size, &last, sizeof last, error));
    if (last.count > size / sizeof(entry))
        return ts_fail_index(error);
    *points = (ts_gzip_points){
        .count = last.count, .saved = saved, .saved_table = size - last.count * sizeof(entry)};
    *inflated_size = last.inflated_size;
    return TSEEK_OK;
}

static tseek_status read_point(const ts_gzip_points *points, uint64_t number, ts_gzip_point *point,
                               tseek_error *error) {
    entry found;
    TS_TRY(read_entry(points, number, &found, error));
    point->offset = found.offset;
    point->bit = found.bit;
    point->code_bit = found.code_bit;
    return read_window(points, &found, point, error);
}

tseek_status ts_gzip_points_compare(const ts_gzip_points *a, const ts_gzip_points *b, bool *equal,
                                    tseek_error *error) {
    *equal = a->count == b->count;
    for (uint64_t number = 0; *equal && number < a->count; number++) {
        ts_gzip_point left, right;
        TS_TRY(read_point(a, number, &left, error));
        TS_TRY(read_point(b, number, &right, error));
        *equal = left.offset == right.offset && left.bit == right.bit &&
                 left.code_bit == right.code_bit && left.window_size == right.window_size &&
                 memcmp(left.window, right.window, left.window_size) == 0;
    }
    return TSEEK_OK;
}

void ts_gzip_points_release(ts_gzip_points *points) {
    ts_store_release(&points->windows);
    ts_store_release(&points->table);
}
