/* Random access to the inflated bytes of a gzip file, with no unpacked copy. Threads may share it.
 *
 * The first pass goes only as far as has been read, and leaves a restart point every megabyte or
 * so. Bytes behind it that are no longer cached are inflated again from the nearest point. */
#ifndef TS_GZIP_H
#define TS_GZIP_H

#include "engine/base/gzip/points.h"

typedef struct ts_gzip ts_gzip;

typedef struct {
    size_t budget;
    const char *folder;  /* borrowed; for new restart points, or NULL to keep none */
    ts_gzip_bytes saved; /* what ts_gzip_save() wrote, if `saved_size` is not 0 */
    uint64_t saved_size;
} ts_gzip_setup;

/* Reads nothing of the file. */
tseek_status ts_gzip_open(ts_gzip_bytes file, ts_gzip_setup setup, ts_gzip **out,
                          tseek_error *error);
void ts_gzip_close(ts_gzip *gzip); /* accepts NULL */

/* Appends `size` bytes from `offset`, or as many as there are. */
tseek_status ts_gzip_read(ts_gzip *gzip, uint64_t offset, size_t size, ts_buffer *out,
                          tseek_error *error);
/* Completes the first pass. If that fails, so does every later read that needs it, and saving. */
uint64_t ts_gzip_size(ts_gzip *gzip);
/* Roughly how far into the file an inflated offset lies. */
uint64_t ts_gzip_file_offset(ts_gzip *gzip, uint64_t offset);
/* What the first pass has met so far. */
ts_gzip_damage ts_gzip_damage_of(ts_gzip *gzip, ts_gzip_fault fault);
/* Completes the first pass and appends its restart points. */
tseek_status ts_gzip_save(ts_gzip *gzip, ts_store *out, tseek_error *error);

#endif
