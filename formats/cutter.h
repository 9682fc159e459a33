/* For a format whose records are those of a slice: its reader copies them, and so keeps what events
 * do not hold. The engine writes slices of all other formats from their events. */
#ifndef TS_CUTTER_H
#define TS_CUTTER_H

#include "formats/reader.h"

/* What the traces of one slice have used up. */
typedef struct {
    uint64_t pids, flow_ids;
} ts_cut_numbers;

/* One trace's part in a slice. */
typedef struct {
    ts_reading *reading;
    int64_t from, last; /* the window, and its last nanosecond */
    ts_int128 shift;    /* to add to every time */
    size_t memory;
    const char *spill_folder;

    /* With several traces, pids and flow ids are numbered anew, other ids get the trace's position,
     * and process names its title. The engine then writes the clock's origin itself. */
    bool shared;
    uint32_t position;
    tseek_text title;
    ts_cut_numbers *used;

    struct ts_slice_writer *host;
} ts_cut_job;

/* All that is appended is strictly valid JSON. */
struct ts_cutter {
    /* Appends one more top-level member, or gives TSEEK_END. *progress is 0 at first. */
    tseek_status (*member)(const ts_cut_job *job, uint64_t *progress, ts_buffer *json);

    /* The job outlives the cut, which is closed even after a failure. */
    tseek_status (*open)(const ts_cut_job *job, void **cut);
    /* Gets each selected event, in no order. */
    tseek_status (*add)(void *cut, const ts_event *event);
    /* Then appends one more record, or a few with commas between, or gives TSEEK_END. */
    tseek_status (*next)(void *cut, ts_buffer *json);
    void (*close)(void *cut); /* accepts NULL */
};

/* ---- Offered to a cutter ---- */

/* *track is TS_NONE if there is none, or if the filters leave it out. */
tseek_status ts_cut_find_track(const ts_cut_job *job, tseek_text key, uint32_t *track);

/* A moment on a track, which belongs to the innermost span around it or to the next to start. */
typedef struct {
    int64_t time;
    bool found, selected; /* out: of that span, as are the rest */
    uint16_t depth;
    int64_t start, end;
} ts_cut_moment;

/* The moments are in order of time, and zeroed otherwise. */
tseek_status ts_cut_find_spans(const ts_cut_job *job, uint32_t track, bool next_to_start,
                               ts_cut_moment *moments, size_t count);
/* Tells the user of something that the slice lacks. */
tseek_status ts_cut_remark(const ts_cut_job *job, const char *text);

#endif
