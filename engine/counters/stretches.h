/* What the counters of one trace did, a row for each series and interval, in order. */
#ifndef TS_STRETCHES_H
#define TS_STRETCHES_H

#include "engine/base/spill/sorter.h"
#include "engine/counters/course.h"
#include "engine/query/plan/plan.h"

typedef struct {
    uint64_t rank;     /* of the track; 0 once tracks are added up */
    uint64_t interval; /* from 1; 0 stands for all the time before the window */
    uint32_t track, name;
    ts_course course;
    ts_change change;
} ts_stretch;

/* Gives stretches by track, name and interval, with those that agree in all three joined. */
typedef struct {
    ts_sorter *sorter;
    ts_stretch ahead;
    bool has_ahead, ended;
} ts_stretch_queue;

/* Zero it and set the first three fields. */
typedef struct {
    ts_plan plan;  /* of one trace's counters */
    int64_t every; /* 0: one interval */
    bool by_name;
    ts_stretch_queue parts, sums;
    ts_stretch previous;
} ts_stretches;

/* Close it even after a failure. */
tseek_status ts_stretches_open(ts_stretches *rows, tseek_error *error);
tseek_status ts_stretches_next(ts_stretches *rows, ts_stretch *row, tseek_error *error);
void ts_stretches_close(ts_stretches *rows);

/* How long after the selection's `from` an interval starts. The first may start before it. */
ts_int128 ts_interval_offset(const ts_stretches *rows, uint64_t interval);

#endif
