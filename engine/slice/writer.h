/* Writes the events of one trace as records of a slice. */
#ifndef TS_SLICE_WRITER_H
#define TS_SLICE_WRITER_H

#include "engine/base/spill/sorter.h"
#include "engine/slice/flows.h"
#include "engine/slice/part.h"
#include "engine/slice/shared_names.h"

/* Where a viewer shows a record. */
typedef struct {
    uint32_t pid;
    uint32_t tid; /* 0 for a record of the whole process */
} ts_viewer_thread;

typedef struct {
    ts_slice_part *part;
    ts_document *document;
    ts_buffer scratch;
    bool keeps_pids; /* the trace's own, rather than new ones */
    uint32_t *
        pids; /* for each process and then for the rest of the trace, plus 1; 0 until it is named */
    ts_viewer_thread *threads; /* for each track, that of its events and that of its switches;
                                  zeroed until it is named */
    uint32_t more_tids;        /* how many ts_slice_add_thread() has given */
    ts_sorter *held;           /* by depth */
    ts_shared_names shared_names;
} ts_slice_writer;

/* Close it even after a failure. */
tseek_status ts_slice_writer_open(ts_slice_writer *writer, ts_slice_part *part);
void ts_slice_writer_close(ts_slice_writer *writer); /* accepts a zeroed one */

static inline tseek_error *ts_slice_error(const ts_slice_writer *writer) {
    return ts_slice_part_error(writer->part);
}

/* The thread that shows a track, and a further one for what would overlap there. */
tseek_status ts_slice_thread(ts_slice_writer *writer, uint32_t track, ts_viewer_thread *thread);
tseek_status ts_slice_add_thread(ts_slice_writer *writer, uint32_t track, const char *remark,
                                 ts_viewer_thread *thread);

/* Viewers nest events that start together in the order of the file, so one that starts with its
 * parent is held back. `tid` is a further thread of its track, or 0 for the usual one. */
tseek_status ts_slice_put_event(ts_slice_writer *writer, const ts_event *event, uint32_t tid,
                                bool starts_with_parent);
enum { TS_IDLE_FRAME = TS_READER_TRAIT }; /* the trait of a frame whose samples are idle */
/* The same for the span of one stack frame, as a TS_SAMPLE, on a thread that the caller chose. */
tseek_status ts_slice_put_frame(ts_slice_writer *writer, const ts_event *frame,
                                ts_viewer_thread thread, bool starts_with_caller);
/* After all others: writes one more of those, or gives TSEEK_END. */
tseek_status ts_slice_put_held_event(ts_slice_writer *writer);

/* Writes a flow record that lies on the end's event, which was given that `tid`. */
tseek_status ts_slice_put_flow_end(ts_slice_writer *writer, const ts_slice_flow_end *end,
                                   uint32_t tid);

#endif
