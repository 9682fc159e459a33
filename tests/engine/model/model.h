/* Random traces whose events are known: each is made as a list, and its file is written from that.
 * Nothing here uses a reader, an index or a query. */
#ifndef MODEL_H
#define MODEL_H

#include "bench/generate/generate.h"
#include "engine/base/array.h"
#include "engine/base/events/batch.h"
#include "tests/support/listing.h"

/* All traces draw their names from one list. Only a few events have RARE_NAME. */
enum { RARE_NAME, COUNTER_NAME, FIRST_USUAL_NAME, MODEL_NAMES = 6000 };
const char *name_text(uint32_t name);

typedef struct {
    int64_t start, end;
    uint64_t place;    /* orders events that tie on all else */
    int64_t value;     /* of a counter; or the context of a sample, if it has one */
    uint64_t value_id; /* of a counter; 0: none */
    const char *cat;
    const char *original_name; /* NULL unless the session renames */
    uint32_t track, name, depth;
    uint32_t parent;      /* an event, or TS_NONE */
    uint32_t callers;     /* a frame, or TS_NONE */
    uint32_t correlation; /* ties GPU work to its launches; 0: none */
    ts_kind kind;
    bool unfinished;
} model_event;

typedef struct {
    char key[32], label[32];
    char process[12]; /* empty: it has none */
    bool async;
} model_track;

typedef struct {
    uint32_t parent, name;
} model_frame;

typedef TS_ARRAY(model_event) model_events;

typedef struct {
    const char *path, *reader_option;
    TS_ARRAY(model_track) tracks; /* in the order of their keys */
    TS_ARRAY(model_frame) frames;
    model_events events;
    int64_t origin, start, end;
    bool counters_span_tracks;
} model_trace;

typedef struct model_shape model_shape;
/* Fills in the trace, and writes it under this name in the test's folder. */
typedef void model_writer(model_trace *trace, const model_shape *shape, const char *name,
                          uint64_t *random);
model_writer write_easy, write_json, write_hpctoolkit, write_symbian, write_counters;

struct model_shape {
    model_writer *write;
    uint32_t tracks, events, names; /* `events` is about how many each track has */
    uint32_t disorder;              /* one event in this many lies anywhere in time; 0: none */
    int64_t tick;                   /* times are multiples of it, so that many are equal */
};

model_trace model_make(const model_shape *shape, uint64_t *random);
void model_release(model_trace *trace);

static inline int64_t duration(const model_event *event) {
    return event->end - event->start;
}

/* As `during` and `each` see it. */
static inline bool has_either_name(const model_event *event, const char *name) {
    return strcmp(name_text(event->name), name) == 0 ||
           (event->original_name && strcmp(event->original_name, name) == 0);
}

static inline bool is_launch(const model_event *event) {
    return event->cat && strcmp(event->cat, "cuda_runtime") == 0;
}

/* By correlation: the launch that starts last, or TS_NONE. The caller frees them. */
uint32_t *last_launches(const model_trace *trace);

const char *kind_text(ts_kind kind);
/* A sample's stack as a JSON array, with a NUL after it. */
void put_stack(ts_buffer *json, const model_trace *trace, const model_event *sample);

/* ---- For the writers, and for making queries ---- */

#define MUST_PUSH(array, ...)                                                                      \
    do {                                                                                           \
        if (!TS_PUSH(array, __VA_ARGS__))                                                          \
            abort();                                                                               \
    } while (0)

void *must_allocate(size_t size); /* zeroed */

/* A step of a function for qsort(). */
#define ORDER_BY(a, b)                                                                             \
    do {                                                                                           \
        if ((a) != (b))                                                                            \
            return (a) < (b) ? -1 : 1;                                                             \
    } while (0)

static inline bool one_in(uint64_t *random, uint64_t count) {
    return count && !random_below(random, count);
}

uint32_t random_name(const model_shape *shape, uint64_t *random);
uint64_t random_value_id(uint64_t *random); /* one of a few, and 0 among them */
model_event make_event(ts_kind kind, uint32_t track, int64_t start, int64_t end, uint32_t name);
uint32_t add_track(model_trace *trace, const char *label, const char *key_format, ...) TS_PRINTF(3);
void set_process(model_trace *trace, uint32_t track, uint32_t process);
/* One thread's spans and instants from about `start`, in the order in which they end. Some last
 * for a great part of the run. They have no depths yet. The caller frees them. */
model_events random_calls(const model_shape *shape, uint32_t track, int64_t start,
                          uint64_t *random);

#endif
