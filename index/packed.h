/* Packed blocks: one track's events in time order, as delta-coded columns under LZ4. */
#ifndef TS_PACKED_H
#define TS_PACKED_H

#include "engine/base/buffer.h"
#include "engine/base/events/batch.h"

/* `rows` holds the open `ancestors`, outermost first, and then `count` events. An event's `depth`
 * is how many spans enclose it, whatever its kind. Replaces the contents of `out`. */
tseek_status ts_packed_encode(const ts_event *rows, size_t ancestors, size_t count,
                              ts_buffer *scratch, ts_buffer *out, tseek_error *error);
/* As a reader's `decode`. */
tseek_status ts_packed_decode(const ts_block *block, unsigned wanted, ts_buffer *scratch,
                              ts_batch *batch, tseek_error *error);

#endif
