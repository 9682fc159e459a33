/* What `top` groups by, and the keys of its groups. A key is a run of bytes with a part for each
 * item of `by`. Keys sort by memcmp() as rows should, and none begins with another. */
#ifndef TS_GROUPING_H
#define TS_GROUPING_H

#include "engine/base/arena.h"
#include "engine/base/array.h"
#include "engine/base/buffer.h"
#include "engine/base/cursor.h"

typedef enum {
    TS_PART_NAME,
    TS_PART_TRACK,
    TS_PART_CAT,
    TS_PART_TRACE,
    TS_PART_CALLER,
    TS_PART_STACK,
    TS_PART_ARG,
} ts_part_kind;

typedef struct {
    ts_part_kind kind;
    const char *spelling; /* which names its column */
    tseek_text arg;       /* the key, for TS_PART_ARG */
} ts_part;

/* A zeroed one is ready for ts_grouping_parse(). */
typedef struct {
    TS_ARRAY(ts_part) parts;
    unsigned kinds; /* a bit for each ts_part_kind */
    ts_arena texts;
} ts_grouping;

tseek_status ts_grouping_parse(ts_grouping *grouping, tseek_strings by, tseek_error *error);
void ts_grouping_release(ts_grouping *grouping);

static inline bool ts_groups_by(const ts_grouping *grouping, ts_part_kind kind) {
    return grouping->kinds >> kind & 1;
}

/* A text whose `bytes` is NULL stands for no value, which comes first. It also ends a stack. */
void ts_key_put_text(ts_buffer *key, tseek_text text);
void ts_key_put_track(ts_buffer *key, tseek_text track);
void ts_key_put_number(ts_buffer *key, uint64_t number);

/* The text lies in `scratch`. */
tseek_text ts_key_take_text(ts_cursor *key, ts_buffer *scratch);
tseek_text ts_key_take_track(ts_cursor *key, ts_buffer *scratch);
uint64_t ts_key_take_number(ts_cursor *key);

#endif
