/* Edges go through the sorter, which brings each group together in order of time. One stack then
 * pairs them, group by group. A thread whose edges may alternate is first put by in a store, and
 * looked at in order of place. */
#include "formats/shared/pairing.h"

#include "engine/base/spill/sorter.h"
#include "formats/shared/open_spans.h"

#include <stdlib.h>
#include <xxhash.h>

#define ASYNC_GROUP ((uint64_t)1 << 63)

/* The sorter is fastest when the first two words decide, hence the two layouts. An async key is
 * known by 127 bits of a hash with a random seed, which no file can make collide. */
typedef struct {
    union {
        struct {
            uint64_t number, time, place, extra;
        } thread;
        struct {
            uint64_t high, low, time, place;
        } async;
    } key;
    union {
        int64_t end;
        uint64_t value; /* of a counter, which has no length */
    };
    uint32_t name, cat, track;
    union {
        uint32_t callers; /* on a thread */
        uint32_t process; /* under a key */
    };
    uint8_t role, kind, traits, padding[5];
} edge;

enum { EDGE_KEY_WORDS = 4 };
/* Events wait a little before they are emitted. To copy one that has just been written field by
 * field would stall the processor. */
enum { WAITING_EVENTS = 64 };

struct ts_pairing {
    ts_sorter *edges;
    const char *folder;
    uint64_t seed;

    /* While it finishes. */
    ts_reading *reading;
    const ts_pairing_rules *rules;
    size_t budget;
    edge group; /* its first edge */
    ts_open_spans open;
    ts_store held; /* the group's edges, if they may alternate */
    bool holds_edges, has_sample;
    ts_event sample; /* that waits for the next */
    size_t waiting_count;
    ts_event waiting[WAITING_EVENTS];
};

const ts_warning ts_warning_unfinished = {
    TS_UNFINISHED_CODE,
    "a span never ends; it lasts until the span around it closes, or else the trace ends", false};
static const ts_warning warning_unmatched_end = {
    "unmatched_end", "an end record closes no span, and was dropped", false};

tseek_status ts_pairing_open(ts_scan *scan, unsigned workers, size_t budget, ts_pairing **out,
                             tseek_error *error) {
    ts_pairing *pairing = *out = calloc(1, sizeof *pairing);
    if (!pairing)
        return ts_fail_memory(error);
    pairing->folder = ts_scan_spill_folder(scan);
    pairing->seed = ts_random_seed();
    return ts_sorter_open((ts_sorter_shape){.record_size = sizeof(edge),
                                            .key_words = EDGE_KEY_WORDS,
                                            .writers = workers,
                                            .budget = budget,
                                            .folder = pairing->folder},
                          &pairing->edges, error);
}

void ts_pairing_close(ts_pairing *pairing) {
    if (!pairing)
        return;
    ts_sorter_close(pairing->edges);
    ts_open_spans_release(&pairing->open);
    ts_store_release(&pairing->held);
    free(pairing);
}

tseek_status ts_pairing_add(ts_pairing *pairing, unsigned worker, const ts_event *event,
                            ts_edge_role role, ts_edge_group group, tseek_error *error) {
    uint64_t time = ts_key_of_signed(event->start);
    void *record;
    TS_TRY(ts_sorter_add_blanks(pairing->edges, worker, 1, &record, error));
    edge *added = record;
    *added = (edge){.key.thread = {group.thread, time, event->place, event->extra},
                    .name = event->name,
                    .cat = event->cat,
                    .track = event->track,
                    .callers = event->callers,
                    .role = (uint8_t)role,
                    .kind = event->kind,
                    .traits = event->traits};
    if (event->kind == TS_COUNTER)
        added->value = event->value;
    else if (role >= TS_WHOLE)
        added->end = event->end;
    if (group.key) {
        XXH128_hash_t hash =
            XXH3_128bits_withSeed(group.key->bytes, group.key->size, pairing->seed);
        added->key.async.high = hash.high64 | ASYNC_GROUP;
        added->key.async.low = hash.low64;
        added->key.async.time = time;
        added->key.async.place = event->place;
        added->process = group.process;
    }
    return TSEEK_OK;
}

static bool is_async(const edge *of) {
    return of->key.async.high & ASYNC_GROUP;
}

static bool same_group(const edge *a, const edge *b) {
    return a->key.async.high == b->key.async.high &&
           (!is_async(a) || a->key.async.low == b->key.async.low);
}

static int64_t time_of(const edge *of) {
    return ts_signed_of_key(is_async(of) ? of->key.async.time : of->key.thread.time);
}

static uint64_t place_of(const edge *of) {
    return is_async(of) ? of->key.async.place : of->key.thread.place;
}

static uint32_t process_of(const edge *of) {
    return is_async(of) ? of->process : 0;
}

/* ---- Events ---- */

static tseek_status emit_waiting(ts_pairing *pairing) {
    size_t count = pairing->waiting_count;
    pairing->waiting_count = 0;
    for (size_t i = 0; i < count; i++)
        TS_TRY(pairing->rules->emit(pairing->rules->context, &pairing->waiting[i]));
    return TSEEK_OK;
}

/* Where the next event is to be made, before emit() is called. */
static ts_event *next_event(ts_pairing *pairing) {
    return &pairing->waiting[pairing->waiting_count];
}

static tseek_status emit(ts_pairing *pairing, uint32_t process) {
    ts_event *event = next_event(pairing);
    if (is_async(&pairing->group) && event->kind != TS_COUNTER)
        event->family = pairing->group.key.async.low + process;
    return ++pairing->waiting_count < WAITING_EVENTS ? TSEEK_OK : emit_waiting(pairing);
}

static tseek_status warn_at(const ts_pairing *pairing, const ts_warning *warning, uint64_t place) {
    uint64_t offset;
    TS_TRY(ts_offset_of_place(pairing->reading, place, &offset));
    ts_warn(pairing->reading, warning, 0, offset, 1);
    return TSEEK_OK;
}

static void make_whole_event(const edge *from, ts_event *event) {
    bool is_counter = from->kind == TS_COUNTER;
    event->start = time_of(from);
    event->end = is_counter ? time_of(from) : from->end;
    event->place = place_of(from);
    event->extra = is_async(from) ? 0 : from->key.thread.extra;
    event->value = is_counter ? from->value : 0;
    event->track = from->track;
    event->name = from->name;
    event->cat = from->cat;
    event->callers = is_async(from) ? TS_NONE : from->callers;
    event->repeat = 1;
    event->depth = 0;
    event->kind = from->kind;
    event->traits = from->traits;
}

static ts_open_span span_begun_by(const edge *begin) {
    return (ts_open_span){.start = time_of(begin),
                          .place = place_of(begin),
                          .name = begin->name,
                          .cat = begin->cat,
                          .track = begin->track,
                          .process = process_of(begin),
                          .traits = begin->traits};
}

/* `end` is NULL for a span that never ends. On a thread, one that has outlived a span around it has
 * lost its own end, and ends with that one. */
static tseek_status emit_span(ts_pairing *pairing, const ts_open_span *span, const edge *end) {
    ts_event *event = next_event(pairing);
    *event = (ts_event){.start = span->start,
                        .end = pairing->rules->trace_end,
                        .place = span->place,
                        .track = span->track,
                        .name = span->name,
                        .cat = span->cat,
                        .callers = TS_NONE,
                        .repeat = 1,
                        .kind = TS_SPAN,
                        .traits = span->traits};
    if (end) {
        event->end = time_of(end);
        event->extra = place_of(end);
    } else {
        if (span->has_outlived && !is_async(&pairing->group))
            event->end = span->outlived_at;
        event->traits |= TS_UNFINISHED;
        TS_TRY(warn_at(pairing, &ts_warning_unfinished, span->place));
    }
    return emit(pairing, span->process);
}

/* ---- Pairing by time ---- */

static tseek_status take_end(ts_pairing *pairing, const edge *end) {
    unsigned by_name = end->name == TS_NONE ? 0 : TS_BY_NAME;
    uint64_t height = 0;
    if (is_async(end))
        TS_TRY(ts_open_spans_find(&pairing->open, by_name | TS_BY_PROCESS, end->name, end->process,
                                  &height));
    if (!height)
        TS_TRY(ts_open_spans_find(&pairing->open, by_name, end->name, 0, &height));
    if (!height)
        return warn_at(pairing, &warning_unmatched_end, place_of(end));
    ts_open_span span;
    TS_TRY(ts_open_spans_close(&pairing->open, height, time_of(end), &span));
    return emit_span(pairing, &span, end);
}

/* `next` is NULL after the last. */
static tseek_status end_sample(ts_pairing *pairing, const edge *next) {
    if (!pairing->has_sample)
        return TSEEK_OK;
    ts_event *sample = &pairing->sample;
    pairing->has_sample = false;
    *next_event(pairing) = *sample;
    next_event(pairing)->end = next ? TS_MIN(sample->end, time_of(next)) : sample->start;
    return emit(pairing, 0);
}

static tseek_status take_edge(ts_pairing *pairing, const edge *next) {
    if (next->role == TS_ENDS)
        return take_end(pairing, next);
    if (next->role == TS_BEGINS_UNLESS_OPEN && pairing->open.height)
        return pairing->rules->drop_reopened(pairing->rules->context);
    TS_TRY(ts_open_spans_mark_top(&pairing->open, TS_MAY_ENCLOSE));
    ts_open_span span = span_begun_by(next);
    if (next->role == TS_BEGINS || next->role == TS_BEGINS_UNLESS_OPEN)
        return ts_open_spans_push(&pairing->open, span);
    if (next->role == TS_NEVER_ENDS)
        return emit_span(pairing, &span, NULL);
    TS_TRY(end_sample(pairing, next));
    pairing->has_sample = next->role != TS_WHOLE;
    make_whole_event(next, pairing->has_sample ? &pairing->sample : next_event(pairing));
    return pairing->has_sample ? TSEEK_OK : emit(pairing, process_of(next));
}

/* ---- Pairs that are written together ---- */

static uint64_t held_count(const ts_pairing *pairing) {
    return pairing->held.size / sizeof(edge);
}

static tseek_status read_held(const ts_pairing *pairing, uint64_t position, edge *held) {
    return ts_store_read(&pairing->held, position * sizeof *held, held, sizeof *held,
                         pairing->reading->error);
}

typedef struct {
    uint64_t place;
    edge held;
} placed_edge;

/* Gives the held edges in order of place. Close *sorter even after a failure. */
static tseek_status sort_by_place(const ts_pairing *pairing, ts_sorter **sorter) {
    tseek_error *error = pairing->reading->error;
    TS_TRY(ts_sorter_open((ts_sorter_shape){.record_size = sizeof(placed_edge),
                                            .key_words = 1,
                                            .budget = pairing->budget / 4,
                                            .folder = pairing->folder},
                          sorter, error));
    for (uint64_t i = 0; i < held_count(pairing); i++) {
        placed_edge record;
        TS_TRY(read_held(pairing, i, &record.held));
        record.place = place_of(&record.held);
        TS_TRY(ts_sorter_add(*sorter, 0, &record, error));
    }
    return TSEEK_OK;
}

/* Goes through the held edges by place, for as long as they alternate. */
static tseek_status walk_pairs(ts_pairing *pairing, ts_sorter *by_place, bool emitting,
                               bool *alternate) {
    ts_open_span span = {0};
    bool is_open = false;
    const void *record;
    tseek_status status;
    while (!(status = ts_sorter_next(by_place, &record, NULL, pairing->reading->error))) {
        const edge *next = &((const placed_edge *)record)->held;
        *alternate = is_open ? next->role == TS_ENDS && time_of(next) >= span.start
                             : next->role == TS_BEGINS;
        if (!*alternate)
            return TSEEK_OK;
        if (!is_open)
            span = span_begun_by(next);
        else if (emitting)
            TS_TRY(emit_span(pairing, &span, next));
        is_open = !is_open;
    }
    return status == TSEEK_END && is_open && emitting ? emit_span(pairing, &span, NULL) : status;
}

static tseek_status sort_and_walk(ts_pairing *pairing, bool emitting, bool *alternate) {
    ts_sorter *by_place = NULL;
    tseek_status status = sort_by_place(pairing, &by_place);
    if (status >= 0)
        status = walk_pairs(pairing, by_place, emitting, alternate);
    ts_sorter_close(by_place);
    return status;
}

/* Whether pairing by time makes the same pairs anyway, as it does for nearly all such threads. */
static tseek_status is_paired_in_time(const ts_pairing *pairing, bool *in_time) {
    edge before = {.role = TS_ENDS}, next;
    *in_time = true;
    for (uint64_t i = 0; *in_time && i < held_count(pairing); i++, before = next) {
        TS_TRY(read_held(pairing, i, &next));
        *in_time = next.role != before.role && place_of(&next) >= place_of(&before) &&
                   (next.role == TS_BEGINS || next.name == TS_NONE || next.name == before.name);
    }
    return TSEEK_OK;
}

static tseek_status pair_held_edges(ts_pairing *pairing) {
    bool in_time, alternate = false;
    TS_TRY(is_paired_in_time(pairing, &in_time));
    if (!in_time)
        TS_TRY(sort_and_walk(pairing, false, &alternate));
    if (alternate)
        TS_TRY(sort_and_walk(pairing, true, &alternate));
    for (uint64_t i = 0; !alternate && i < held_count(pairing); i++) {
        edge next;
        TS_TRY(read_held(pairing, i, &next));
        TS_TRY(take_edge(pairing, &next));
    }
    ts_store_release(&pairing->held);
    return TSEEK_OK;
}

/* ---- Groups ---- */

static tseek_status end_group(ts_pairing *pairing) {
    TS_TRY(pair_held_edges(pairing));
    TS_TRY(end_sample(pairing, NULL));
    while (pairing->open.height) {
        ts_open_span span;
        TS_TRY(ts_open_spans_close(&pairing->open, pairing->open.height, 0, &span));
        TS_TRY(emit_span(pairing, &span, NULL));
    }
    return TSEEK_OK;
}

static void begin_group(ts_pairing *pairing, const edge *first) {
    const ts_pairing_rules *rules = pairing->rules;
    pairing->group = *first;
    pairing->holds_edges = !is_async(first) && rules->may_alternate &&
                           rules->may_alternate(rules->context, (uint32_t)first->key.thread.number);
}

tseek_status ts_pairing_finish(ts_pairing *pairing, ts_reading *reading,
                               const ts_pairing_rules *rules, size_t budget) {
    pairing->reading = reading;
    pairing->rules = rules;
    pairing->budget = budget;
    pairing->open = ts_open_spans_make(pairing->folder, budget / 2, reading->error);
    pairing->held = ts_store_make(pairing->folder, budget / 4);
    const void *record;
    tseek_status status;
    for (bool is_first = true;
         !(status = ts_sorter_next(pairing->edges, &record, NULL, reading->error));
         is_first = false) {
        const edge *next = record;
        if (is_first || !same_group(next, &pairing->group)) {
            TS_TRY(end_group(pairing));
            begin_group(pairing, next);
        }
        if (pairing->holds_edges && (next->role == TS_BEGINS || next->role == TS_ENDS))
            TS_TRY(ts_store_append(&pairing->held, next, sizeof *next, reading->error));
        else
            TS_TRY(take_edge(pairing, next));
    }
    TS_TRY(status);
    TS_TRY(end_group(pairing));
    return emit_waiting(pairing);
}
