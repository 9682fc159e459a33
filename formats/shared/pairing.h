/* Makes spans of begins and ends, for any reader whose format records them apart. Edges may come in
 * any order, from any worker, and need not fit in memory.
 *
 * Within a group, edges are taken by time, and ties by place. An end without a name closes the
 * innermost open span. An end with a name closes the innermost of that name, and leaves the others
 * open. An end that closes nothing is dropped, and a span that never closes is unfinished; both are
 * counted in warnings. */
#ifndef TS_PAIRING_H
#define TS_PAIRING_H

#include "formats/reader.h"

typedef struct ts_pairing ts_pairing;

typedef enum {
    TS_BEGINS,
    TS_BEGINS_UNLESS_OPEN, /* it is dropped if a span of its group is open */
    TS_ENDS,               /* its name is TS_NONE if it gives none */
    TS_NEVER_ENDS,         /* a span that is known to be unfinished, and takes no end */
    TS_WHOLE,              /* any event that needs no pairing, but whose track is not known yet */
    /* A sample that lasts until the next of its group, but at most until its own `end`. The last
     * has length 0. Its group holds only samples, of which some may be TS_WHOLE. */
    TS_UNTIL_NEXT,
} ts_edge_role;

/* Where edges pair: on a thread, which the reader numbers as it likes, or under an async key. */
typedef struct {
    const tseek_text *key; /* if not NULL, `thread` is ignored */
    uint32_t thread;
    /* With a key: any number that stands for the process. Merged files repeat keys, so an end
     * prefers a begin of its own process, and only the events of one process nest. */
    uint32_t process;
} ts_edge_group;

typedef struct {
    /* Takes each event. A span has the `place` of its begin, and as `extra` the place of its end.
     * `track` is whatever the begin had, so a reader may declare its tracks only now. A span
     * that was open around a later edge has the trait TS_MAY_ENCLOSE. */
    tseek_status (*emit)(void *context, const ts_event *event);
    /* May be NULL. Where it holds for a thread, and that thread's begins and ends strictly
     * alternate by place with no end earlier than the begin before it, those are the pairs. It
     * should be false where the reader knows that they do not, as finding out takes longer. */
    bool (*may_alternate)(void *context, uint32_t thread);
    /* Told of each TS_BEGINS_UNLESS_OPEN that is dropped. NULL if there are none. */
    tseek_status (*drop_reopened)(void *context);
    void *context;
    int64_t trace_end; /* for unfinished spans */
} ts_pairing_rules;

/* `budget` is the memory for edges. Close it even after a failure. */
tseek_status ts_pairing_open(ts_scan *scan, unsigned workers, size_t budget, ts_pairing **out,
                             tseek_error *error);
/* The edge's time is the event's start. Places must differ within a group, except that on a thread
 * `extra` may tell equal ones apart. */
tseek_status ts_pairing_add(ts_pairing *pairing, unsigned worker, const ts_event *event,
                            ts_edge_role role, ts_edge_group group, tseek_error *error);
/* Emits all events, group by group, in `budget` more bytes of memory. Warnings are about file 0. */
tseek_status ts_pairing_finish(ts_pairing *pairing, ts_reading *reading,
                               const ts_pairing_rules *rules, size_t budget);
void ts_pairing_close(ts_pairing *pairing); /* accepts NULL */

extern const ts_warning ts_warning_unfinished;

#endif
