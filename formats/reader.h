/* What a trace format gives the engine, and what the engine offers it in return.
 *
 * Indexing calls `scan` once. It declares tracks and names, and then either cuts the trace into
 * blocks that stay in place, or hands over loose events for the engine to sort and pack. The
 * engine calls `decode` on each block in place: once to index it, and again for each question
 * that needs it. A reader keeps no state between calls but what it gives the engine to store.
 */
#ifndef TS_READER_H
#define TS_READER_H

#include "engine/base/events/batch.h"
#include "engine/base/limits.h"
#include "engine/base/sources/source.h"

typedef struct ts_scan ts_scan;       /* an index being built */
typedef struct ts_cutter ts_cutter;   /* see formats/cutter.h */
typedef struct ts_linker ts_linker;   /* see formats/linker.h */
typedef struct ts_reading ts_reading; /* one thread's use of one trace */

/* ---- The reader ---- */

typedef enum {
    TS_MATCH_NONE,
    TS_MATCH_GUESS, /* plausible, but the format has no signature */
    TS_MATCH_SYNTAX,
    TS_MATCH_MAGIC,
} ts_match;

typedef struct {
    const char *path;
    ts_source *source; /* NULL if `path` is a folder */
    ts_buffer *spare;  /* for views of the source */
    tseek_error *error;
    /* It was not named, but lies in a folder, where most files are no traces. A match costs a scan
     * each time the folder is opened, so it pays to look further here. */
    bool is_among_others;

    ts_match match;    /* out */
    bool whole_folder; /* out: the trace is the folder that holds this file */
} ts_probe;

typedef struct {
    const char *key;
    const char *example; /* of a value, for messages */
    bool is_path;        /* the reader is given it as an absolute path */
} ts_reader_option;

enum { TS_PLACE_ID_BITS = 52 };

typedef struct {
    const char *name;
    uint32_t revision; /* raise it when stored data or results change: indexes are then rebuilt */
    const ts_reader_option *options; /* ended by a NULL key; may be NULL */

    /* Sets `match` from the content. Fails only if the file cannot be read. */
    tseek_status (*probe)(ts_probe *probe);
    /* Also gets a file that `probe` declined, if the user names the reader; never such a folder. */
    tseek_status (*scan)(ts_scan *scan, ts_reading *reading);
    /* The state that one thread keeps for one trace, such as caches or parsed saved data.
     * ts_reader_state() has `open` make it when it is first wanted. If that fails, it must leave
     * nothing behind. Both may be NULL. */
    tseek_status (*open)(ts_reading *reading, void **state);
    void (*close)(void *state);
    /* Fills an empty batch that has room for block->rows, and sets its `count` and `columns`. It
     * may leave out tree, place, extra and value unless they are in `wanted`. The block and the
     * saved data may be nonsense, and the file may have changed since the scan: check bounds, and
     * answer with ts_fail_index(). The engine checks the ids and times that come back from a stored
     * block. NULL if all events are loose. */
    tseek_status (*decode)(ts_reading *reading, const ts_block *block, unsigned wanted,
                           ts_batch *batch);
    /* Appends the args as a strictly valid JSON object on one line, or nothing. May be NULL. */
    tseek_status (*args)(ts_reading *reading, const ts_event *event, ts_buffer *json);
    /* Appends a TS_VALUE_OTHER as JSON. May be NULL. */
    tseek_status (*value)(ts_reading *reading, const ts_event *event, ts_buffer *json);
    /* For a message about a loose event: the offset in file 0 of its `place`. NULL if places are
     * offsets. */
    tseek_status (*offset_of_place)(ts_reading *reading, uint64_t place, uint64_t *offset);

    /* Blocks in place number their events by row, but a row does not tell which event an ancestor
     * is. A reader whose blocks have ancestors sets this instead: the low TS_PLACE_ID_BITS of each
     * event's place are a byte offset within its own block, and give its id. */
    bool has_offsets_as_ids;
    /* A counter is a variable that any thread may record. So when a name's series are added up,
     * those that differ only in their track count as one. */
    bool counters_span_tracks;
    /* Samples that say that nothing ran: those with this name, all on the track with this key, and
     * the spans of this category, which stand for such samples in a slice. They are listed and
     * added up, but are no busy time. Each may be NULL. */
    const char *idle_name, *idle_track, *idle_cat;
    const ts_cutter *cutter; /* may be NULL */
    const ts_linker *linker; /* NULL if the format has no flows or launches */
} ts_reader;

/* The table in formats/readers.c, ended by NULL. */
extern const ts_reader *const ts_readers[];

/* ---- Offered at any time ---- */

enum { TS_VIEW_SLOTS = 4 };

struct ts_reading {
    tseek_error *error; /* where every function here that takes no error puts its failure */
    bool avx2;          /* TS_AVX2 functions may run */
    bool indexing;      /* warnings count; otherwise they are ignored and need not be found */
    int64_t last_start; /* `decode` may leave out the events that start after this */
    int64_t first_end;  /* and the samples that end before this */
    void *state;        /* see ts_reader_state() */
    /* If it is not empty, `args` need give only the members that lead to this key or dotted path.
     * It may also give the value by itself, unless that is an object. */
    tseek_text wanted_arg;
    struct ts_reading_host *host;
};

tseek_status ts_open_reader_state(ts_reading *reading);

/* Makes sure that reading->state is there, through the reader's `open`. */
static inline tseek_status ts_reader_state(ts_reading *reading) {
    return reading->state ? TSEEK_OK : ts_open_reader_state(reading);
}

/* As ts_source_view(): valid until the same `slot` is used again. */
tseek_status ts_view(ts_reading *reading, unsigned slot, uint32_t file, uint64_t offset,
                     size_t size, ts_cursor *view);
/* NULL if there is no such file. */
ts_source *ts_file(const ts_reading *reading, uint32_t file);

/* Exactly this range of what ts_scan_save() was given, or a failure. It stays valid while the
 * trace is open. The cost is a test for each 4 KiB, and a checksum when those are first used. */
tseek_status ts_saved(ts_reading *reading, uint64_t offset, uint64_t size, ts_cursor *view);
uint64_t ts_saved_size(const ts_reading *reading);

/* The id of a name or category: added while indexing, looked up afterwards. It costs a hash of the
 * text. Names that no event turns out to have are never shown. */
tseek_status ts_name(ts_reading *reading, tseek_text text, uint32_t *id);
/* The text of such an id, once the index is built. It stays valid while the trace is open. */
tseek_status ts_name_text(ts_reading *reading, uint32_t id, tseek_text *text);

#define TS_NO_OFFSET UINT64_MAX

typedef struct {
    const char *code; /* such as "cut_short" */
    const char *text; /* the cause and what became of the data, as a clause */
    bool damage;      /* an error under --strict; otherwise just a remark */
} ts_warning;

/* Adds to the count of a warning in static storage, which is shown with its least file and offset.
 * `file` may be TS_NONE, and `offset` TS_NO_OFFSET. */
void ts_warn(ts_reading *reading, const ts_warning *warning, uint32_t file, uint64_t offset,
             uint64_t count);
/* For a reader's `args`, which runs for a question and not during the scan. The question gets a
 * note of the warning, with its least offset in file 0. A reader may have four kinds of such
 * warnings. */
void ts_warn_of_args(ts_reading *reading, const ts_warning *warning, uint64_t offset);
/* For an event whose end was raised to its start. */
extern const ts_warning ts_warning_negative_dur;

/* As the reader's `offset_of_place`, whether or not it has one. */
tseek_status ts_offset_of_place(ts_reading *reading, uint64_t place, uint64_t *offset);

/* Fails with "PATH: byte OFFSET: " and the text. `file` and `offset` are as for ts_warn(). */
void ts_error_at(ts_reading *reading, tseek_status status, uint32_t file, uint64_t offset,
                 const char *format, ...) TS_PRINTF(5);
#define ts_fail_at(reading, status, ...) (ts_error_at(reading, status, __VA_ARGS__), (status))

/* ---- Offered to `scan`, on its own thread unless said otherwise ---- */

/* If the trace is a file, that is file 0. If it is a folder, the reader opens what it needs. */
bool ts_scan_is_folder(const ts_scan *scan);
/* A scan that finds that it has declared something too early returns what this gives, and is then
 * run afresh, once. */
tseek_status ts_scan_try_again(ts_scan *scan);
bool ts_scan_is_second_try(const ts_scan *scan);
/* Room for what the first try has to tell the second. It is zeroed at first. */
enum { TS_HINDSIGHT_BYTES = 64 };
void *ts_scan_hindsight(ts_scan *scan);
/* NULL if the user did not give it. */
const char *ts_scan_option(const ts_scan *scan, const char *key);

/* Adds a file, by its name in the trace's folder or by an absolute path. *file is TS_NONE if it
 * does not exist. Either way, any later change to it makes the index stale. */
tseek_status ts_scan_open(ts_scan *scan, const char *name, uint32_t *file);
/* For a file that only the scan reads, by itself, such as a binary with symbols: the index is stale
 * once it appears, changes or goes. The path is absolute, and may lead nowhere. */
tseek_status ts_scan_depend(ts_scan *scan, const char *path);
/* The names in the trace's folder that end with `suffix`, in byte order, valid until the scan
 * ends. A change to that list makes the index stale. */
tseek_status ts_scan_list(ts_scan *scan, const char *suffix, tseek_strings *names);

/* Adds an empty derived file, for bytes that are costly to get again: unpacked records, or args.
 * The index keeps it as a seekable LZ4 copy. ts_view() reads it like any file, during the scan too,
 * and blocks may lie in it. A view that is not near a recent one costs about 25 microseconds. */
tseek_status ts_scan_derive(ts_scan *scan, uint32_t *file);
/* Appends to a derived file, from any worker. *offset is where the bytes begin. `verify` needs the
 * same file each time, so the order of the appends must not depend on the threads. */
tseek_status ts_scan_append(ts_reading *reading, uint32_t file, const void *bytes, size_t size,
                            uint64_t *offset);

/* For `info`. Fields make up `header`; `json` is one JSON value. */
void ts_scan_version(ts_scan *scan, const char *format, ...) TS_PRINTF(2);
void ts_scan_field(ts_scan *scan, const char *key, tseek_text json);
void ts_scan_number(ts_scan *scan, const char *key, ts_int128 value);
/* A warning that is no damage, and whose text is made for this trace. */
void ts_scan_remark(ts_scan *scan, const char *code, tseek_text text);
/* What to add to the file's times to reach the wall clock, and which rank of a job wrote it. */
void ts_scan_origin(ts_scan *scan, int64_t ns);
void ts_scan_rank(ts_scan *scan, int64_t rank);
/* The file lacks its closing mark, and its format allows that. If it also has a warning with the
 * code TS_UNFINISHED_CODE, its writer is taken to have crashed. */
void ts_scan_open_ended(ts_scan *scan);
#define TS_UNFINISHED_CODE "unfinished"

enum {
    /* Loose spans and instants get depths from their times. In order of start, longest first, each
     * lies under the innermost open span that ends after its start and not before its end, but for
     * an overrun that rounding explains. Of equal spans, the one with the lesser place is outside.
     */
    TS_TRACK_NESTS = 1 << 0,
    TS_TRACK_WRITTEN_AT_END = 1 << 1, /* the one with the greater place is outside */
    TS_TRACK_ASYNC = 1 << 2,   /* its loose spans are async, and nest within their families */
    TS_TRACK_SUMMARY = 1 << 3, /* its loose spans are summary spans */
};

/* The id of the track with this key, added if it is new. Ids count from 0. Any thread. Ids of
 * tracks, names and frames depend on which thread comes first, so nothing may be ordered by them.
 */
tseek_status ts_scan_track(ts_scan *scan, ts_reading *reading, tseek_text key, unsigned flags,
                           uint32_t *track);
/* Appends the text of a name, for a key or a label that is made of it. Any thread. */
tseek_status ts_scan_put_name(ts_scan *scan, ts_reading *reading, uint32_t name, ts_buffer *out);
/* The rest of a track may be given at any time until `scan` returns. The last label wins. */
tseek_status ts_scan_label(ts_scan *scan, uint32_t track, tseek_text label);
void ts_scan_flag_track(ts_scan *scan, uint32_t track, unsigned more_flags);

/* Pictures order processes, and the tracks of each, by the file's sort indexes and then by key. */
typedef struct {
    tseek_text key;  /* a pid, or a rank */
    tseek_text name; /* `bytes` is NULL if the file gives none */
    int64_t sort_index;
} ts_process_facts;

/* Puts a track in the process with that key, or with NULL in none. What is said of a process last
 * wins. */
tseek_status ts_scan_process(ts_scan *scan, uint32_t track, int64_t track_sort_index,
                             const ts_process_facts *process);

/* The id of the node of the call tree that has this name below `parent`, or TS_NONE, added if it is
 * new. Any thread. */
tseek_status ts_scan_frame(ts_scan *scan, ts_reading *reading, uint32_t parent, uint32_t name,
                           uint32_t *frame);
/* The same for a whole path from the root, outermost name first, which is faster. An empty path
 * gives TS_NONE. */
tseek_status ts_scan_path(ts_scan *scan, ts_reading *reading, const uint32_t *names, size_t count,
                          uint32_t *frame);

/* Stores what `decode`, `args` and `value` need, taking over the buffer. Call it at most once, as
 * early as possible: from then on other threads decode blocks while the scan goes on. */
tseek_status ts_scan_save(ts_scan *scan, ts_buffer *data);
/* The same for data that may have outgrown memory. It releases the store. */
tseek_status ts_scan_save_store(ts_scan *scan, ts_store *data);
/* Adds a block, copying its state. Blocks added one after another should be near in time, in
 * either direction. About 1,024 rows suit a block; each costs the index some 50 bytes. */
tseek_status ts_scan_block(ts_scan *scan, const ts_block *block);

/* A reader may scan on several threads, with formats/shared/workers.h. Each worker has a reading of
 * its own, and worker 0 has the one that `scan` was given. */
unsigned ts_scan_workers(const ts_scan *scan);
ts_reading *ts_scan_reading(ts_scan *scan, unsigned worker);
/* Adds loose events, in any order, from any worker. `depth` and `repeat` are ignored, and `extra`
 * must be below 2^63. No two events of a track that start and end together may share both `place`
 * and `extra`. formats/shared/pairing.h makes events of begins and ends. */
tseek_status ts_scan_events(ts_scan *scan, ts_reading *reading, const ts_event *events,
                            size_t count);
/* Reports that the scan has passed `done` bytes of the trace, and fails if the user has
 * cancelled. Call it every few megabytes, from any worker. */
tseek_status ts_scan_progress(ts_scan *scan, ts_reading *reading, uint64_t done);

/* Bytes that the reader may allocate, and a folder for its own stores and sorters. */
size_t ts_scan_memory(const ts_scan *scan);
const char *ts_scan_spill_folder(const ts_scan *scan);

#endif
