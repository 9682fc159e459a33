/* Writes the events of one trace as records of a slice. */
#ifndef TS_SLICE_WRITER_H
#define TS_SLICE_WRITER_H

#include "engine/base/spill/sorter.h"
#include "engine/query/scanner.h"
#include "formats/cutter.h"

typedef struct {
    ts_buffer json;
    bool has_record;
    ts_cut_numbers used;
} ts_slice_text;

/* It must not move once open. */
typedef struct ts_slice_writer {
    ts_slice_text *out;
    ts_plan plan; /* of this trace alone */
    ts_scanner scanner;
    ts_cut_job job;
    ts_buffer title, scratch;
    uint64_t pid;       /* 0 until the process has been named */
    uint32_t *tids;     /* for each track, that of its events and that of its switches, or 0 */
    uint32_t more_tids; /* how many ts_slice_add_thread() has given */
    ts_sorter *held;    /* by depth */
} ts_slice_writer;

/* Close it even after a failure. `error` serves until then. */
tseek_status ts_slice_writer_open(ts_slice_writer *writer, ts_slice_text *out, const ts_plan *plan,
                                  uint32_t position, ts_int128 shift, tseek_error *error);
void ts_slice_writer_close(ts_slice_writer *writer); /* accepts a zeroed one */

static inline tseek_error *ts_slice_error(const ts_slice_writer *writer) {
    return writer->scanner.judge.error;
}

/* Appends what must stand before a record. */
void ts_slice_separate(ts_slice_text *out);

/* The thread that shows a track, and a further one for what would overlap there. */
tseek_status ts_slice_thread(ts_slice_writer *writer, uint32_t track, uint32_t *tid);
tseek_status ts_slice_add_thread(ts_slice_writer *writer, uint32_t track, const char *remark,
                                 uint32_t *tid);

/* Viewers nest events that start together in the order of the file, so one that starts with its
 * parent is held back. A TS_SAMPLE stands for one frame's span, and its `track` is a tid. */
tseek_status ts_slice_put_event(ts_slice_writer *writer, const ts_event *event,
                                bool starts_with_parent);
/* After all others: writes one more of those, or gives TSEEK_END. */
tseek_status ts_slice_put_held_event(ts_slice_writer *writer);

#endif
