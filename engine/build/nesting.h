/* Finds the parent of each loose event. A track's events come in order of start, longest first, and
 * each lies under the innermost open span that holds it. On an async track only the spans of its
 * own family count. */
#ifndef TS_NESTING_H
#define TS_NESTING_H

#include "engine/base/table.h"
#include "index/packed.h"

typedef struct {
    ts_packed_row row; /* its `parent` is an open span, or the next unused one */
    /* For the packer: the last block that held it, counted from 1, and where. */
    uint32_t block, in_block;
} ts_enclosing_span;

typedef struct {
    uint64_t key;
    uint32_t innermost;
} ts_family;

/* Set `budget`, zero the rest and call ts_nesting_start_track(). */
typedef struct {
    size_t budget;
    unsigned track_flags;
    TS_ARRAY(ts_enclosing_span) spans;
    uint32_t unused;    /* a list of places in `spans` */
    uint32_t innermost; /* on a track without families */
    TS_TABLE(ts_family) families;
    size_t families_to_prune_at;
    uint64_t refused_place; /* of the event that was past a limit */
} ts_nesting;

void ts_nesting_start_track(ts_nesting *nesting, unsigned flags);
/* Sets the row's depth, and its parent as a place in `spans`. If later events may lie under it,
 * *own is its own place there, and otherwise TS_NONE. An error gives no offset; the caller finds it
 * from `refused_place`. */
tseek_status ts_nest(ts_nesting *nesting, ts_packed_row *row, uint32_t *own, tseek_error *error);
void ts_nesting_release(ts_nesting *nesting);

#endif
