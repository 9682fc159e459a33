/* Whole reads and writes. Each is false, with errno set, on failure. */
#ifndef TS_IO_H
#define TS_IO_H

#include "engine/base/core.h"

/* A file that ends early gives ENODATA. */
bool ts_read_at(int file, uint64_t offset, void *bytes, size_t size);
bool ts_write_at(int file, uint64_t offset, const void *bytes, size_t size);

#endif
