/* In every form, a line is one array of (time, context id) records. */
#ifndef TS_HPC_RECORDS_H
#define TS_HPC_RECORDS_H

#include "formats/reader.h"

enum {
    HPC_BIG_ENDIAN = 1 << 0,
    HPC_MICROSECONDS = 1 << 1,
    HPC_LINE_GOES_ON = 1 << 2, /* a record follows the block, and ends its last sample */
};

/* It is also the state of a block. */
typedef struct {
    uint8_t time_bytes, id_bytes;
    uint8_t stride; /* at least their sum */
    uint8_t flags;
} hpc_layout;

#define HPC_USUAL_LAYOUT(flags) ((hpc_layout){8, 4, 12, flags})

tseek_status ts_hpc_decode(ts_reading *reading, const ts_block *block, unsigned wanted,
                           ts_batch *batch);
tseek_status ts_hpc_args(ts_reading *reading, const ts_event *event, ts_buffer *json);

#endif
