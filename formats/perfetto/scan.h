/* A Perfetto trace being indexed. It is read in three stages.
 *
 * 1. Workers take pieces of the file and parse their packets side by side (pieces.c). Each then
 *    takes its turn, in file order, at what depends on earlier packets: sequences, clocks, interned
 *    names and descriptors (sequences.c). That leaves edges, which are the begins and ends of spans
 *    and the events that still lack a track. They go to the sorters side by side again, and so does
 *    ftrace's data, which needs no state.
 * 2. Once all descriptors are known, edges are paired and put on tracks (spans.c, atrace.c), and
 *    the scheduler's records are played in order of time (scheduling.c).
 * 3. Tracks are labelled (tracks.c). */
#ifndef TS_PERFETTO_SCAN_H
#define TS_PERFETTO_SCAN_H

#include "engine/base/spill/sorter.h"
#include "formats/perfetto/clocks.h"
#include "formats/perfetto/framing.h"
#include "formats/perfetto/refs.h"
#include "formats/shared/pairing.h"

#include <pthread.h>

enum { PERFETTO_NS_PER_US = 1000 };

/* ---- Tracks ---- */

typedef enum {
    PERFETTO_OWN_EVENTS, /* of a thread, a process, a CPU or no one */
    PERFETTO_LANE,
    PERFETTO_ASYNC,
    PERFETTO_COUNTERS,
    PERFETTO_SAMPLES,
} perfetto_track_kind;

typedef struct {
    perfetto_owner owner;
    uint32_t kind;
    union {
        uint32_t cat;  /* async: a name, or TS_NONE */
        uint32_t path; /* lanes: a text */
    };
    uint32_t lane;  /* from 1 */
    uint32_t label; /* lanes: a text; that of the first use holds */
} perfetto_track;

/* How good the word for a thread's pid is. */
typedef enum {
    PERFETTO_PID_UNKNOWN,
    PERFETTO_PID_FROM_ATRACE,
    PERFETTO_PID_FROM_DESCRIPTOR, /* or from a sample */
    PERFETTO_PID_FROM_TREE,
} perfetto_pid_rank;

typedef struct {
    int64_t tid, pid;
    uint64_t place;
    perfetto_pid_rank rank;
} perfetto_pid_claim;

/* What is known of a thread by its tid alone, which is all that ftrace gives. */
typedef struct {
    perfetto_pid_claim claim;
    uint32_t tree_name; /* a text */
    uint32_t comm;      /* a name */
    bool has_comm;
} perfetto_tid_facts;

/* ---- Sequences ---- */

typedef struct {
    uint32_t number; /* in the map of sequences */
    bool is_seen, has_state, has_running_time, has_sample_dur;
    uint64_t damages_seen;
    uint64_t stretch;       /* the place of the last clearing, plus 1; 0 before the first */
    uint64_t sums_epoch;    /* sums of another epoch are forgotten */
    uint64_t table_version; /* changes when an entry does, which outdates stacks made of it */
    int64_t running_time;
    uint32_t thread; /* a reference, or PERFETTO_GLOBAL */

    /* The ids that it used last in the maps of own clocks and of sums. */
    uint32_t own_clock, sum;

    /* The defaults. */
    uint32_t track;             /* a reference, or PERFETTO_GLOBAL */
    uint32_t event_defaults;    /* the message, as a text */
    uint32_t first_extra_track; /* a reference, or PERFETTO_GLOBAL */
    uint64_t clock;
    int64_t sample_dur;
} perfetto_sequence;

typedef struct {
    bool is_known, is_incremental;
    uint64_t unit;
    int64_t reading, now;
    uint64_t snapshot; /* its position among the clocks' */
    bool has_target;   /* the next two have been worked out */
    uint64_t target;   /* a shared clock */
    int64_t shift;
} perfetto_own_clock;

typedef struct {
    uint64_t stretch;
    uint32_t content; /* a name in tables of names, and otherwise the entry as a text */
    /* A stack's frames, while `frames_version` is one more than the sequence's `table_version`. */
    uint32_t leaf, callers;
    uint64_t frames_version;
} perfetto_entry;

typedef struct {
    ts_int128 integer;
    double real;
    bool is_real;
} perfetto_number;

typedef struct {
    perfetto_number total;
    uint64_t epoch;
} perfetto_sum;

/* ---- What waits ---- */

/* The event's `track` is a reference. */
typedef struct {
    ts_event event;
    ts_edge_role role;
} perfetto_edge;

/* What legacy async events pair by. It has no padding. */
typedef struct {
    uint64_t id;
    uint32_t cat, name, scope;
    uint32_t is_local;
} perfetto_async_key;

/* An edge or a counter's value that cannot be placed until all descriptors are known. */
typedef struct {
    perfetto_edge edge;
    perfetto_async_key key;
    bool is_async;
} perfetto_held_edge;

typedef enum {
    PERFETTO_LEFT_EVENT_FIELD,
    PERFETTO_LEFT_FTRACE_FIELD,
    PERFETTO_LEFT_LEGACY_FIELD,
    PERFETTO_LEFT_PACKET_FIELD,
    PERFETTO_LEFT_PERF_NOTE,
    PERFETTO_LEFT_PHASE,
    PERFETTO_LEFT_PRINT,
    PERFETTO_LEFT_TYPE,
    PERFETTO_LEFT_WAKING,
} perfetto_left_out_kind;

typedef struct {
    struct {
        uint64_t kind, number;
    } key;
    uint64_t count;
    uint64_t last_message; /* a message counts once, however often it has the field */
} perfetto_left_out;

/* ---- The scan ---- */

enum {
    PERFETTO_MOST_WORKERS = 8,
    PERFETTO_MOST_PAIRINGS = 2,
    PERFETTO_CACHED_TRACK_BITS = 12,
    PERFETTO_CACHED_CLAIMS = 4093,
    PERFETTO_QUEUE_LENGTH = PERFETTO_PIECE_PACKETS,
};

typedef struct perfetto_scan perfetto_scan;

typedef struct {
    perfetto_track track;
    uint32_t id_plus_one;
} perfetto_cached_track;

typedef struct {
    perfetto_scan *shared;
    ts_reading *reading;
    unsigned number;

    /* The packet being read. Its place counts inflated bytes too; its offset is for messages. */
    const uint8_t *frame;
    uint64_t place, offset;

    int64_t trace_end;
    ts_buffer text;
    ts_buffer copy;           /* of a kept message, while other texts are looked up */
    TS_ARRAY(uint32_t) comms; /* the names in an ftrace bundle's table */
    TS_TABLE(perfetto_left_out) left_out;
    uint64_t messages; /* that were searched for what is left out */
    perfetto_cached_track tracks[1 << PERFETTO_CACHED_TRACK_BITS];
    perfetto_pid_claim claims[PERFETTO_CACHED_CLAIMS];

    /* What the worker's turn has left for afterwards. */
    size_t edge_count, event_count;
    perfetto_edge edges[PERFETTO_QUEUE_LENGTH];
    ts_event events[PERFETTO_QUEUE_LENGTH]; /* that have their tracks */
} perfetto_worker;

struct perfetto_scan {
    ts_scan *scan;
    const char *folder;
    size_t memory;
    perfetto_worker *workers;
    unsigned worker_count;
    uint32_t empty_name, atrace_name;

    /* For the worker whose turn it is; in the second stage, under `lock`. */
    tseek_error state_error; /* of these maps */
    ts_map sequences, own_clocks, entries, sums;
    uint32_t last_sequence; /* an id in `sequences` */
    perfetto_refs refs;
    perfetto_clocks clocks;
    ts_store held;
    ts_sorter *notes; /* see lookup.h */
    uint64_t packets, damages, inflated_bytes;
    bool has_flows;
    uint64_t *value_counts; /* by track */
    bool must_try_again;    /* a counter was renamed after its values had been placed */

    /* For any worker. */
    ts_pairing *pairings[PERFETTO_MOST_PAIRINGS]; /* each has a part of the references */
    unsigned pairing_count;
    ts_pairing *atrace;
    ts_sorter *scheduling, *laned;
    int64_t trace_end; /* set for the second stage */

    pthread_mutex_t lock; /* over what follows */
    tseek_error tid_error;
    ts_map tids, lane_sets;
    ts_store declared; /* tracks, for labelling */
    bool *is_declared; /* by track */
};

/* ---- report.c ---- */

extern const ts_warning ts_perfetto_invalid, ts_perfetto_no_state, ts_perfetto_missing_iid;

/* Counts a warning at the packet being read. */
void ts_perfetto_warn(perfetto_worker *worker, const ts_warning *warning);
/* As ts_pb_decode(), with a warning if the message is malformed. */
void ts_perfetto_decode(perfetto_worker *worker, tseek_text body, pb_message *message);
/* Passes on the sticky failure of a map that has `cause` as its error. */
tseek_status ts_perfetto_pass_on(perfetto_worker *worker, tseek_status status,
                                 const tseek_error *cause);
tseek_status ts_perfetto_state_status(perfetto_worker *worker);
/* Puts the packet's offset into the message of a limit. */
tseek_status ts_perfetto_locate(perfetto_worker *worker, tseek_status status);

tseek_status ts_perfetto_leave_out(perfetto_worker *worker, perfetto_left_out_kind kind,
                                   uint64_t number);
/* The same for a field of the message that worker->messages counted last. */
tseek_status ts_perfetto_leave_out_field(perfetto_worker *worker, perfetto_left_out_kind kind,
                                         uint64_t number);
tseek_status ts_perfetto_leave_out_unread(perfetto_worker *worker, perfetto_left_out_kind kind,
                                          tseek_text message, bool (*is_read)(uint64_t number));
tseek_status ts_perfetto_report_left_out(perfetto_scan *shared);

static inline void perfetto_reach(perfetto_worker *worker, int64_t time) {
    worker->trace_end = TS_MAX(worker->trace_end, time);
}

/* The place of a byte of the packet being read. */
static inline uint64_t perfetto_place_of(const perfetto_worker *worker, const uint8_t *byte) {
    return worker->place + (uint64_t)(byte - worker->frame);
}

/* An event of length 0, made where it is to stay: copying it so soon would stall the processor. */
static inline void perfetto_make_event(ts_event *event, int64_t time, uint64_t place,
                                       ts_kind kind) {
    memset(event, 0, sizeof *event);
    event->start = event->end = time;
    event->place = place;
    event->cat = event->callers = TS_NONE;
    event->repeat = 1;
    event->kind = (uint8_t)kind;
}

/* ---- The first stage ---- */

/* pieces.c: reads the whole file. */
tseek_status ts_perfetto_scan_pieces(perfetto_scan *shared);

/* A packet whose turn it is. */
typedef struct {
    const perfetto_packet *packet;
    perfetto_sequence *sequence;
    perfetto_own_clock *own_clock; /* NULL if its time is on a shared one */
    uint64_t clock;                /* 0 for the primary */
    int64_t time;                  /* in ns of that clock */
} perfetto_turn;

/* sequences.c. Of the packet's flags, the first leaves only those that call for more work, which
 * the second does after the turn. */
tseek_status ts_perfetto_take_packet(perfetto_worker *worker, perfetto_packet *packet);
tseek_status ts_perfetto_finish_packet(perfetto_worker *worker, const perfetto_packet *packet);

/* times.c */
tseek_status ts_perfetto_take_snapshot(perfetto_worker *worker, const perfetto_turn *turn);
void ts_perfetto_advance_clock(perfetto_scan *shared, perfetto_turn *turn);
/* These give times on the primary clock. */
tseek_status ts_perfetto_packet_time(perfetto_worker *worker, const perfetto_turn *turn,
                                     int64_t *time);
tseek_status ts_perfetto_convert(perfetto_worker *worker, uint64_t clock, int64_t *time);

/* interning.c */
tseek_status ts_perfetto_intern(perfetto_worker *worker, const perfetto_turn *turn);

static inline ts_map_key perfetto_entry_key(const perfetto_sequence *sequence, perfetto_table table,
                                            uint64_t iid) {
    return (ts_map_key){(uint64_t)table << 32 | sequence->number, iid};
}

/* NULL if the iid is unknown. Valid until the next call. */
static inline perfetto_entry *perfetto_find_entry(perfetto_scan *shared,
                                                  const perfetto_sequence *sequence,
                                                  perfetto_table table, uint64_t iid) {
    uint32_t id = ts_map_find(&shared->entries, perfetto_entry_key(sequence, table, iid));
    perfetto_entry *entry = id == TS_NONE ? NULL : ts_map_value(&shared->entries, id);
    return entry && entry->stretch == sequence->stretch ? entry : NULL;
}

/* descriptors.c, track_events.c and samples.c */
tseek_status ts_perfetto_take_descriptors(perfetto_worker *worker, const perfetto_turn *turn);
tseek_status ts_perfetto_take_track_event(perfetto_worker *worker, const perfetto_turn *turn);
tseek_status ts_perfetto_take_samples(perfetto_worker *worker, const perfetto_turn *turn);
void ts_perfetto_take_sample_defaults(perfetto_worker *worker, perfetto_sequence *sequence,
                                      tseek_text defaults);

/* counters.c: the event's own value if it is a counter, and its extra ones. */
tseek_status ts_perfetto_take_value(perfetto_worker *worker, const perfetto_turn *turn,
                                    uint32_t ref, int64_t time);
tseek_status ts_perfetto_take_extra_values(perfetto_worker *worker, const perfetto_turn *turn,
                                           int64_t time);
/* Gives a value whose `track` is a reference its name and track, and queues it. */
tseek_status ts_perfetto_place_value(perfetto_worker *worker, ts_event value);

static inline ts_pairing *perfetto_pairing_of(const perfetto_scan *shared, uint64_t group) {
    return shared->pairings[shared->pairing_count > 1 ? group % PERFETTO_MOST_PAIRINGS : 0];
}

/* edges.c */
tseek_status ts_perfetto_flush(perfetto_worker *worker);
/* `key` is NULL unless it is a legacy async event. */
tseek_status ts_perfetto_hold(perfetto_worker *worker, const perfetto_edge *edge,
                              const perfetto_async_key *key);

/* Each gives a place in a queue, which the caller fills before it queues anything else. */
static inline tseek_status perfetto_new_edge(perfetto_worker *worker, perfetto_edge **edge) {
    if (TS_UNLIKELY(worker->edge_count == PERFETTO_QUEUE_LENGTH))
        TS_TRY(ts_perfetto_flush(worker));
    *edge = &worker->edges[worker->edge_count++];
    return TSEEK_OK;
}

static inline tseek_status perfetto_new_event(perfetto_worker *worker, ts_event **event) {
    if (TS_UNLIKELY(worker->event_count == PERFETTO_QUEUE_LENGTH))
        TS_TRY(ts_perfetto_flush(worker));
    *event = &worker->events[worker->event_count++];
    return TSEEK_OK;
}

static inline tseek_status perfetto_queue_edge(perfetto_worker *worker, const perfetto_edge *edge) {
    perfetto_edge *queued;
    TS_TRY(perfetto_new_edge(worker, &queued));
    *queued = *edge;
    return TSEEK_OK;
}

static inline tseek_status perfetto_queue_event(perfetto_worker *worker, const ts_event *event) {
    ts_event *queued;
    TS_TRY(perfetto_new_event(worker, &queued));
    *queued = *event;
    return TSEEK_OK;
}

/* ftrace.c. Without `converts`, the bundle's clock is the primary one, and it needs no turn. */
tseek_status ts_perfetto_take_bundle(perfetto_worker *worker, tseek_text body, bool converts);

/* atrace.c. Each event comes with its time and place, and a value with its name and number too. */
tseek_status ts_perfetto_add_ftrace_value(perfetto_worker *worker, perfetto_owner owner,
                                          ts_event *value);
tseek_status ts_perfetto_take_print(perfetto_worker *worker, tseek_text text, int32_t tid,
                                    ts_event *event);

/* A switch from one thread to another on a CPU, or the waking of a thread. Records of one packet
 * and time keep their order in the sorter. */
typedef struct {
    uint64_t time, place; /* the key */
    int32_t tid;          /* switched to, or woken */
    uint32_t comm;        /* its name */
    int32_t other;        /* switched from, or the waker */
    uint32_t other_comm;
    int32_t cpu, priority;
    uint8_t other_state; /* as far as its bits matter */
    bool is_waking, has_other;
    uint8_t padding[5];
} perfetto_sched_record;

/* ---- The second stage ---- */

/* spans.c: the first is for one worker alone, before the others' work. */
tseek_status ts_perfetto_release_held(perfetto_worker *worker);
tseek_status ts_perfetto_pair_edges(perfetto_worker *worker, ts_pairing *pairing, size_t budget);

/* lanes.c */
tseek_status ts_perfetto_lanes_open(perfetto_worker *worker, size_t budget);
/* Describes the first lane of a track with a name. Gives its lane set, or TS_NONE if no other track
 * shares that, so that all its events are on this lane. */
uint32_t ts_perfetto_first_lane(perfetto_scan *shared, uint32_t ref, perfetto_track *lane);
tseek_status ts_perfetto_await_lane(perfetto_worker *worker, const ts_event *event,
                                    uint32_t lane_set);
tseek_status ts_perfetto_assign_lanes(perfetto_worker *worker);

/* atrace.c and scheduling.c */
tseek_status ts_perfetto_pair_atrace(perfetto_worker *worker, size_t budget);
tseek_status ts_perfetto_play_scheduling(perfetto_worker *worker, size_t budget);

/* ---- tracks.c, for any worker at any time ---- */

/* The track's id. It is declared on first use. */
tseek_status ts_perfetto_track(perfetto_worker *worker, const perfetto_track *track, uint32_t *id);
tseek_status ts_perfetto_label_tracks(perfetto_worker *worker);

/* threads.c. Of claims for one tid, that of the highest rank holds, and of those the last. */
tseek_status ts_perfetto_claim_pid(perfetto_worker *worker, int64_t tid, int64_t pid,
                                   uint64_t place, perfetto_pid_rank rank);
tseek_status ts_perfetto_flush_claims(perfetto_worker *worker);
tseek_status ts_perfetto_name_tid(perfetto_worker *worker, int64_t tid, uint32_t tree_name);
tseek_status ts_perfetto_set_comm(perfetto_worker *worker, int64_t tid, uint32_t comm);
tseek_status ts_perfetto_tid_facts(perfetto_worker *worker, int64_t tid, perfetto_tid_facts *facts);
/* In the second stage: the track of a thread that ftrace names. */
tseek_status ts_perfetto_track_of_tid(perfetto_worker *worker, int64_t tid, uint32_t *track);

#endif
