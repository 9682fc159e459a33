/* What the stages of one scan share. reader.c runs them in this order:
 *
 * 1. pieces.c shares the file among the workers, and events.c turns each record into events, edges
 *    for the pairing, or items that must wait.
 * 2. samples.c reads what has a stack.
 * 3. The shared pairing makes spans of edges, and gives samples their lengths.
 * 4. header.c describes the trace, and inventory.c labels the tracks and makes the saved data. */
#ifndef TS_CHROME_SCAN_H
#define TS_CHROME_SCAN_H

#include "engine/base/spill/sorter.h"
#include "formats/chrome_json/args.h"
#include "formats/chrome_json/damage.h"
#include "formats/chrome_json/file_order.h"
#include "formats/chrome_json/members.h"
#include "formats/chrome_json/producers.h"
#include "formats/chrome_json/record_offsets.h"
#include "formats/chrome_json/slice_member.h"
#include "formats/chrome_json/walk.h"
#include "formats/shared/pairing.h"

#include <stdatomic.h>

#define CHROME_PIECE_BYTES (512 * TS_KIB)

enum { CHROME_EVENTS_AT_ONCE = 256, CHROME_KNOWN_TRACK_BITS = 10, CHROME_ID_WORDS = 3 };

typedef enum { CHROME_THREAD, CHROME_COUNTERS, CHROME_ASYNC, CHROME_SAMPLES } chrome_track_kind;

/* A track by the bytes that a record names it with. */
typedef struct {
    uint64_t pid[CHROME_ID_WORDS], tid[CHROME_ID_WORDS];
    uint64_t shape; /* the kind, the category and the two sizes; never 0 */
} chrome_track_spelling;

typedef struct {
    chrome_track_spelling spelling;
    uint32_t track;
} chrome_known_track;

/* A zone is a range of bytes with the range of its times, as in a database's zone map. It covers
 * the flow records of one piece, or its other records that give no event. */
typedef struct {
    uint64_t offset, end; /* from the first one's `{` to past the last one's; 0 if there are none */
    int64_t earliest, latest;
} chrome_zone;

enum {
    CHROME_TRACK_LISTED = 1 << 0,
    CHROME_TRACK_HAS_TOTAL = 1 << 1, /* a span that may be one of clang's sums */
    CHROME_TRACK_HAS_OTHER = 1 << 2, /* any event but the first such */
};

/* What a file may tell only after its records, and a second try knows from the start. */
typedef struct {
    bool joins_clang_spans;
    chrome_clock slice_clock; /* `is_of_slice` if there is one */
} chrome_hindsight;

typedef struct chrome_scan chrome_scan;

typedef struct {
    chrome_scan *shared;
    unsigned number;
    ts_reading *reading;
    int64_t latest;                            /* the trace end, as far as this worker has seen */
    uint64_t phases[256], with_phase, invalid; /* counts of records */
    chrome_zone flows, others;
    ts_buffer text, spare; /* for putting names together, and for decoding their parts */
    ts_buffer last_cat;    /* as written */
    uint32_t last_cat_name;
    const chrome_summary_rule *last_cat_rule;
    uint64_t joined_end; /* the offset of an `e` that has been taken with the `b` before it */
    chrome_order_tracker order;
    chrome_members members;
    size_t event_count;
    ts_event events[CHROME_EVENTS_AT_ONCE];
    chrome_known_track tracks[1 << CHROME_KNOWN_TRACK_BITS];
} chrome_worker;

struct chrome_scan {
    ts_scan *scan;
    chrome_hindsight hindsight; /* zeroed on the first try */
    unsigned worker_count;
    chrome_worker *workers;
    ts_pairing *pairing;
    chrome_file_order order;
    ts_sorter *inventory;         /* what labels and saved data are made from */
    ts_sorter *deferred;          /* what needs frames that may come later in the file */
    _Atomic uint8_t *track_marks; /* CHROME_TRACK_* */

    /* For the worker whose turn it is. */
    chrome_walk walk;
    chrome_damage damage;
    bool has_record, has_profile_file, is_from_clang;
    bool is_slice;            /* it has the member `traceseek`, wherever that stands */
    chrome_clock clock;       /* its shift is fixed before the first record */
    chrome_clock slice_clock; /* as the last member `traceseek` has it */
    ts_buffer header;         /* the small top-level members, as the text of an object */
};

/* ---- pieces.c: shares the file among the workers ---- */

/* What each worker allocates, at most. */
#define CHROME_WORKER_BYTES (3 * TS_MIB)

tseek_status ts_chrome_scan_pieces(chrome_scan *shared);

/* ---- events.c: records into events ---- */

tseek_status ts_chrome_convert(chrome_worker *worker, const chrome_record *record, uint64_t offset);
tseek_status ts_chrome_flush(chrome_worker *worker);
tseek_status ts_chrome_finish_worker(chrome_worker *worker);
tseek_status ts_chrome_find_cat(chrome_worker *worker, const chrome_record *record, uint32_t *cat);

static inline tseek_status chrome_emit(chrome_worker *worker, const ts_event *event) {
    worker->events[worker->event_count++] = *event;
    return worker->event_count < CHROME_EVENTS_AT_ONCE ? TSEEK_OK : ts_chrome_flush(worker);
}

/* Whether either of the worker's buffers has run out of memory. */
static inline tseek_status chrome_text_status(const chrome_worker *worker) {
    return worker->text.failed || worker->spare.failed ? ts_fail_memory(worker->reading->error)
                                                       : TSEEK_OK;
}

/* ---- samples.c: stacks, which are read once all records have been seen ---- */

tseek_status ts_chrome_deferred_open(chrome_scan *shared, size_t budget, tseek_error *error);
/* For a record of which chrome_has_stack() holds. */
tseek_status ts_chrome_defer_stack(chrome_worker *worker, uint64_t offset);
/* For the value of the top-level `stackFrames` or `samples`. */
tseek_status ts_chrome_defer_frames(chrome_worker *worker, chrome_range table);
tseek_status ts_chrome_defer_samples(chrome_worker *worker, chrome_range list);
/* Sets *is_part if the record is a `Profile`, a `ProfileChunk` or a `CpuProfile`. */
tseek_status ts_chrome_defer_profile_record(chrome_worker *worker, const chrome_record *record,
                                            const ts_event *event, bool *is_part);
tseek_status ts_chrome_defer_profile_file(chrome_worker *worker, const chrome_item *item);
/* Gives the samples to the pairing, which finds their lengths. */
tseek_status ts_chrome_read_deferred(chrome_worker *worker, size_t budget);

/* ---- tracks.c: keys and labels ---- */

#define CHROME_SAMPLES_SUFFIX "//samples"

tseek_status ts_chrome_track(chrome_worker *worker, const chrome_record *record,
                             chrome_track_kind kind, uint32_t cat, uint32_t *track);
/* Appends the record's pid as it stands in a track's key. */
void ts_chrome_put_pid(ts_buffer *key, ts_buffer *spare, const chrome_record *record);
/* Appends a part of a key, with %25 and %2F decoded. */
void ts_chrome_put_unescaped(ts_buffer *text, tseek_text part);
/* Replaces what `key` holds. */
tseek_text ts_chrome_track_key(ts_buffer *key, ts_buffer *spare, const chrome_record *record,
                               chrome_track_kind kind);
tseek_status ts_chrome_take_metadata(chrome_worker *worker, const chrome_record *record,
                                     uint64_t offset);

/* ---- inventory.c: labels and saved data, which are made once all records have been seen ---- */

/* A name's subject is a thread's key, or a pid and one of these. */
#define CHROME_PROCESS_NAME "//name"
#define CHROME_PROCESS_LABELS "//labels"
/* Sort indexes are kept like names, under a pid or a thread's key and this. */
#define CHROME_SORT_INDEX "//order"

/* An item of the inventory is a record offset, or has one of these further kinds. Items are read
 * back in order of kind, and then of their second field. */
enum {
    CHROME_ITEM_COMING_TRACK = CHROME_OFFSET_OF_OTHERS + 1, /* each track is also listed here */
    CHROME_ITEM_NAME,  /* its text is a subject and then its name */
    CHROME_ITEM_TRACK, /* its text is the track's key */
    CHROME_ITEM_FRAME, /* a row of a table in stack_tables.h */
    CHROME_ITEM_NODE,  /* likewise */
};

typedef struct {
    uint64_t kind;
    union {
        uint64_t offset, track, row_key;
    };
    union {
        uint64_t size, subject_size, row_value;
    };
    int64_t earliest, latest; /* of a zone */
} chrome_inventory_item;

tseek_status ts_chrome_inventory_open(chrome_scan *shared, size_t budget, tseek_error *error);
tseek_status ts_chrome_add_to_inventory(chrome_worker *worker, chrome_inventory_item item,
                                        tseek_text text);
tseek_status ts_chrome_list_table_row(chrome_worker *worker, unsigned kind, uint64_t key,
                                      uint64_t value);
/* Labels the tracks and saves the record offsets. */
tseek_status ts_chrome_read_inventory(chrome_worker *worker, size_t budget);

/* ---- header.c: the top-level members ---- */

tseek_status ts_chrome_top_member(chrome_worker *worker, uint64_t offset, uint64_t size);
/* Keeps what there is of a list of samples or frames that breaks off. */
tseek_status ts_chrome_broken_top_member(chrome_worker *worker, uint64_t offset, uint64_t size);
tseek_status ts_chrome_describe(chrome_worker *worker);

#endif
