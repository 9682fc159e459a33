/* A capture's records, and what is needed to read one. */
#ifndef TS_EASY_RECORD_H
#define TS_EASY_RECORD_H

#include "engine/base/text.h"
#include "formats/reader.h"

#define EASY_MAGIC "ysaE"

enum { EASY_BLOCK_ROWS = 1024 };
enum {
    EASY_SHORT_PAYLOAD = 21, /* a span or instant without a runtime name */
    EASY_SHORT_SIZE = 2 + EASY_SHORT_PAYLOAD,
    EASY_MOST_SIZE = 2 + UINT16_MAX,
};

/* The first byte of a block's state. For EASY_RECORDS, the offsets of the records that enclose the
 * block's last one follow, innermost first, as varint steps from the block's offset. */
typedef enum { EASY_RECORDS, EASY_SWITCHES, EASY_BOOKMARKS } easy_list;

/* In place of EASY_RECORDS, says that a few of the block's records start long before the others, so
 * that a window may want them alone. Before the ancestors come, as varints: the least start of the
 * others; how many of the inner ancestors do not enclose the early records; and a text that has
 * their offsets, in the form of the ancestors'. Each of them encloses the one before. */
enum { EASY_WITH_EARLY_RECORDS = 3 };

/* The low two bits of a descriptor's entry; its name's id stands above them. */
enum { EASY_SPAN = TS_SPAN, EASY_INSTANT = TS_INSTANT, EASY_UNUSABLE = 2, EASY_VALUE = TS_COUNTER };

/* What records cannot be read without. It is saved in this order, and a u64 offset for each
 * descriptor follows. */
typedef struct {
    double ns_per_tick; /* 0 if times are ns already */
    int64_t begin;      /* of the capture, in ns: earlier times are dropped or raised to it */
    uint32_t id_width, descriptors;
    const uint8_t *entries; /* a u32 per descriptor */
} easy_capture;

enum { EASY_SAVED_HEADER = 24 };

tseek_status ts_easy_restore(ts_reading *reading, easy_capture *capture);

/* Upstream's conversion, rounding for rounding. INT64_MAX if the time is too large. */
static inline int64_t easy_nanoseconds(double ns_per_tick, uint64_t ticks) {
    if (ns_per_tick == 0)
        return ticks < INT64_MAX ? (int64_t)ticks : INT64_MAX;
    double ns = (double)ticks * ns_per_tick;
    return ns < 0x1p63 ? (int64_t)ns : INT64_MAX;
}

typedef enum {
    EASY_KEPT,
    EASY_TOO_EARLY, /* it ended before the capture began */
    EASY_TOO_LATE,  /* its time does not fit 64 bits */
    EASY_CUT,
    EASY_MALFORMED,
} easy_outcome;

typedef struct {
    size_t size;        /* with its prefix */
    int64_t start, end; /* the end may come before the start */
    uint8_t kind, traits;
    uint32_t name; /* TS_NONE if the record carries its own, in `text` */
    tseek_text text;
    uint64_t value;
    uint64_t value_id; /* 0 if it has none */
} easy_record;

/* Reads the record that opens `size` bytes. */
easy_outcome ts_easy_read(const easy_capture *capture, easy_list list, const uint8_t *bytes,
                          size_t size, easy_record *record);

tseek_status ts_easy_args(ts_reading *reading, const ts_event *event, ts_buffer *json);
tseek_status ts_easy_value(ts_reading *reading, const ts_event *event, ts_buffer *json);

/* Bookmarks are instants too, so their `place` has this bit above their offset. */
#define EASY_BOOKMARK_PLACE ((uint64_t)1 << 63)

#endif
