/* traceseek: questions about profiler traces, answered from an index kept beside them.
 *
 * Open one or more traces, ask a question, and read the answer as batches of columns.
 * Times are signed 64-bit nanoseconds.
 *
 * The library has no global state, prints nothing and installs no signal handler. Files are read
 * through memory mappings, so one that another process cuts short during a call raises SIGBUS;
 * docs/library.md says what to do about it.
 *
 * A function that can fail returns a negative status. If `error` is not NULL, *error then holds
 * the cause and the caller frees it; on success *error is NULL. No other argument may be NULL
 * unless a comment says so. Messages, warnings and notes are for people, and may be reworded.
 */
#ifndef TRACESEEK_H
#define TRACESEEK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TSEEK_API __attribute__((visibility("default")))

typedef struct tseek_trace tseek_trace;   /* read-only once open: threads may share it */
typedef struct tseek_result tseek_result; /* one thread at a time; keeps its trace open */
typedef struct tseek_error tseek_error;

/* The release of this header. The build and the packages take their version from here. */
#define TSEEK_VERSION_MAJOR 0
#define TSEEK_VERSION_MINOR 2
#define TSEEK_VERSION_PATCH 0
/* For comparisons, as in `#if TSEEK_VERSION >= TSEEK_MAKE_VERSION(0, 2, 0)`. */
#define TSEEK_MAKE_VERSION(major, minor, patch) (1000000 * (major) + 1000 * (minor) + (patch))
#define TSEEK_VERSION                                                                              \
    TSEEK_MAKE_VERSION(TSEEK_VERSION_MAJOR, TSEEK_VERSION_MINOR, TSEEK_VERSION_PATCH)

/* The release of the library that is running: "MAJOR.MINOR.PATCH", in static storage. */
TSEEK_API const char *tseek_version(void);

/* ---- Errors ---- */

/* Later releases may add negative values. */
typedef enum {
    TSEEK_OK = 0,
    TSEEK_END = 1,          /* tseek_next(): no rows are left */
    TSEEK_E_USAGE = -1,     /* an argument makes no sense */
    TSEEK_E_IO = -2,        /* a file cannot be read or written */
    TSEEK_E_MEMORY = -3,    /* an allocation failed */
    TSEEK_E_FORMAT = -4,    /* not a trace, or too damaged to read (when strict: damaged at all) */
    TSEEK_E_LIMIT = -5,     /* past a limit of docs/limits.md */
    TSEEK_E_NOT_FOUND = -6, /* a selector, `during` or `each` matches nothing */
    TSEEK_E_CHANGED = -7,   /* the trace changed while it was open: open it again */
    TSEEK_E_INDEX = -8,     /* an index is damaged: see tseek_error_needs_reopen() */
    TSEEK_E_CANCELLED = -9, /* a callback asked to stop */
    TSEEK_E_EXISTS = -10,   /* an output would replace a trace: see TSEEK_OUTPUT_FORCE */
} tseek_status;

/* One line for people, such as "PATH: byte OFFSET: CAUSE; REMEDY". It may quote a trace's bytes,
 * so escape it before showing it. Borrowed until the error is freed. */
TSEEK_API const char *tseek_error_message(const tseek_error *error);
/* The status that the call returned; TSEEK_OK for NULL. */
TSEEK_API tseek_status tseek_error_status(const tseek_error *error);
/* The file or folder at fault, or NULL if the error is about none. Borrowed like the message. */
TSEEK_API const char *tseek_error_path(const tseek_error *error);
/* Where in that file, or -1 if no byte is to blame. Compressed files count unpacked bytes. */
TSEEK_API int64_t tseek_error_offset(const tseek_error *error);
/* Whether opening the traces again is the remedy: one has changed, or a damaged index has been
 * discarded. Give up if the same path fails a second time. */
TSEEK_API bool tseek_error_needs_reopen(const tseek_error *error);
TSEEK_API void tseek_error_free(tseek_error *error); /* accepts NULL */

/* ---- Opening ---- */

typedef struct {
    const char *const *items;
    size_t count;
} tseek_strings;

enum {
    TSEEK_OPEN_STRICT = 1 << 0,      /* damage in a trace is an error, not a warning */
    TSEEK_OPEN_REBUILD = 1 << 1,     /* build the index even if it is fresh */
    TSEEK_OPEN_NO_BUILD = 1 << 2,    /* TSEEK_E_IO if the index would have to be built */
    TSEEK_OPEN_ALIGN_START = 1 << 3, /* line up several traces by start, not by wall clock */
};

/* Called while an index is built, from any thread but one at a time, with bytes of the file. The
 * traces of a folder are reported as one. `total` is 0 while another process is building the index,
 * and TSEEK_UNKNOWN_TOTAL while a pipe is read or a folder is searched. Return false to cancel. */
typedef bool tseek_open_progress(void *context, const char *path, uint64_t done, uint64_t total);
#define TSEEK_UNKNOWN_TOTAL UINT64_MAX

/* Zero it and set `size`; every other field then has its default. More `threads` or less `memory`
 * than the library can use is no error: it takes the nearest. */
typedef struct {
    size_t size;                   /* sizeof(tseek_options) */
    uint32_t flags;                /* TSEEK_OPEN_* */
    uint32_t threads;              /* default: all usable cores */
    uint64_t memory;               /* bytes for building and for each result; default: 256 MiB */
    const char *index_dir;         /* default: $TRACESEEK_INDEX_DIR, else beside the trace */
    const char *reader;            /* default: found from the content */
    tseek_strings reader_options;  /* each "KEY=VALUE" */
    tseek_open_progress *progress; /* may be NULL */
    void *context;
} tseek_options;

/* Opens `count` traces on one time axis, building each index that is missing or stale. A trace
 * that several paths lead to counts once, under the first. A folder that is not itself a trace
 * stands for the traces in it and below. A pipe, or "-" for standard input, is read to its end.
 * `options` may be NULL, and no argument is used after the call. On failure *trace is NULL. */
TSEEK_API tseek_status tseek_open(const char *const *paths, size_t count,
                                  const tseek_options *options, tseek_trace **trace,
                                  tseek_error **error);
/* Whether tseek_open() would take the path as a pipe, which can be opened only once. */
TSEEK_API bool tseek_is_pipe(const char *path);
/* If a file has been appended to since `trace` was opened, opens the same paths again with the same
 * options, as *newer. Otherwise, or if one of them is a pipe, *newer is NULL. `trace` stays open.
 * Close both. `progress` and `context` may be NULL. */
TSEEK_API tseek_status tseek_catch_up(const tseek_trace *trace, tseek_open_progress *progress,
                                      void *context, tseek_trace **newer, tseek_error **error);
/* Remarks on opening, such as that a file is growing; NULL past the last. Borrowed until the trace
 * is closed. */
TSEEK_API const char *tseek_trace_note(const tseek_trace *trace, size_t position);
/* What was wrong with the traces, a line each; NULL past the last. Borrowed until they close. */
TSEEK_API const char *tseek_warning(const tseek_trace *trace, size_t position);
/* Whether that warning says that data was lost or is unreadable. Show those even when quiet. */
TSEEK_API bool tseek_warning_is_damage(const tseek_trace *trace, size_t position);
TSEEK_API void tseek_close(tseek_trace *trace); /* accepts NULL */

/* ---- Asking ---- */

/* docs/library.md lists the columns of each answer. */
typedef enum {
    TSEEK_INFO = 1,       /* a row per trace */
    TSEEK_TRACKS = 2,     /* a row per track */
    TSEEK_NAMES = 3,      /* a row per name */
    TSEEK_EVENTS = 4,     /* a row per selected event */
    TSEEK_COUNT = 5,      /* one row: how many rows TSEEK_EVENTS would give */
    TSEEK_TOP = 6,        /* where the time went */
    TSEEK_COUNTERS = 7,   /* what counters did */
    TSEEK_SLICE = 8,      /* rows of text that, joined, are the selection as Chrome trace JSON */
    TSEEK_OVERVIEW = 9,   /* what to draw in a timeline `pixels` wide */
    TSEEK_VERIFY = 10,    /* decodes everything and fails if the index disagrees */
    TSEEK_DECODE = 11,    /* decodes and consumes every field of every event, for benchmarks */
    TSEEK_ARG_KEYS = 12,  /* a row per top-level key in the args of the selected events */
    TSEEK_BUSY = 13,      /* how much of the window the selected events cover */
    TSEEK_GAPS = 14,      /* the stretches of the window that they leave free */
    TSEEK_HISTOGRAM = 15, /* their durations, in buckets */
    TSEEK_DIFF = 16,      /* what TSEEK_TOP gives for two sides, compared */
    TSEEK_CALL_TREE = 17, /* where the time went, as a tree of stacks */
} tseek_question;

typedef enum {
    TSEEK_UNSET = 0,
    TSEEK_FROM_START = 1,    /* `ns` after the start of the trace */
    TSEEK_FROM_END = 2,      /* `ns` after its end, so usually negative */
    TSEEK_ON_CLOCK = 3,      /* on the file's own clock */
    TSEEK_ON_WALL_CLOCK = 4, /* since 1970 in UTC; the trace needs an origin, or such a clock */
} tseek_anchor;

typedef struct {
    int64_t ns;
    int32_t anchor; /* a tseek_anchor */
} tseek_time;

/* Reads "1.5s", "1m30s", "00:01:30.5", "end-2s", "@1712195495406752797" or
 * "2026-03-01T12:00:00.25Z". A duration is a time whose anchor is TSEEK_FROM_START. */
TSEEK_API tseek_status tseek_parse_time(const char *text, tseek_time *time, tseek_error **error);

enum {
    TSEEK_QUERY_ABSOLUTE = 1 << 0,    /* give times on the file's clock, not from the start */
    TSEEK_QUERY_ARGS = 1 << 1,        /* events: add the columns `stack` and `args` */
    TSEEK_QUERY_IGNORE_CASE = 1 << 2, /* in every regular expression */
    TSEEK_QUERY_FOLLOW = 1 << 3,      /* GPU work is in the window exactly if its launch is */
    TSEEK_QUERY_SIGNED_SELF = 1 << 4, /* top: leave `self` below 0, so that results can be added */
    TSEEK_QUERY_KEEP_METADATA = 1 << 5,  /* slice: also what lies outside the selection */
    TSEEK_QUERY_KEEP_CLOCK = 1 << 6,     /* slice: never shift the times */
    TSEEK_QUERY_ASYNC = 1 << 7,          /* where time is added up: async spans too */
    TSEEK_QUERY_REVERSE = 1 << 8,        /* events, counters: in the opposite order */
    TSEEK_QUERY_INNERMOST = 1 << 9,      /* events: at a moment, only the deepest of each track */
    TSEEK_QUERY_EXPLAIN_EMPTY = 1 << 10, /* with no rows, a note says which filter left none */
    TSEEK_QUERY_SHORT_NAMES = 1 << 11,   /* demangle names, and drop templates and parameters */
    TSEEK_QUERY_LANES = 1 << 12,         /* overview: give spans that overlap a `lane` each */
    TSEEK_QUERY_ROUGH = 1 << 13, /* overview: rather than build sketches, draw only some events */
    TSEEK_QUERY_BOTTOM_UP = 1 << 14, /* call tree: from the innermost frames to their callers */
    TSEEK_QUERY_NO_IDLE = 1 << 15,   /* top: leave out the samples that say that nothing ran */
};

/* A number that may be left out, where 0 is a value like any other. */
typedef struct {
    int64_t value;
    bool is_set;
} tseek_optional;

#define TSEEK_LONGEST INT64_MAX /* for `nth` */

/* Zero it and set `size`: it then selects everything. Filters of different fields must all hold;
 * within a list, any item will do. docs/commands.md describes them as flags, and docs/library.md
 * says which question uses which. To set another field, or a flag for another question, is
 * TSEEK_E_USAGE, since a later release may give it a use. */
typedef struct tseek_query {
    size_t size;      /* sizeof(tseek_query) */
    uint32_t flags;   /* TSEEK_QUERY_* */
    uint32_t threads; /* default: as the trace was opened */

    tseek_time from, to; /* events that overlap [from, to) */
    int64_t length;      /* in place of `to`, or else of `from`; 1 asks about an instant */
    const char *during;  /* in place of all three: the window of a span with this name */
    int64_t nth;         /* which such span: 1 (or 0) is the first, -1 the last, or TSEEK_LONGEST */

    tseek_strings tracks;               /* a key, else a label, else a shell glob */
    tseek_strings names;                /* exact */
    tseek_strings grep, exclude, under; /* POSIX extended expressions */
    tseek_strings kinds;                /* "span", "instant", "sample", "counter", "switch" */
    tseek_strings cats;
    int64_t min_dur;
    uint64_t levels; /* depth is below this, so --max-depth + 1; 0: any depth */

    uint64_t limit; /* at most this many rows, or so many for each step of top and busy; 0: all */
    /* Events: "start", "dur". Top, diff: "self", "total", "sum", "count", "max", "mean", or a
     * percentile such as "p99". Counters: "rate", "delta", "max". */
    const char *sort;
    /* Top, diff, call tree: "name", "track", "process", "cat", "trace", "caller", "stack",
     * "arg:KEY", "launcher", "launcher.stack" or "launcher.arg:KEY". Busy: the first four.
     * Counters: "name". */
    tseek_strings by;
    tseek_strings percentiles; /* top: decimals such as "50" and "99.9" */
    int64_t every;             /* counters, top, busy: the length of an interval */
    uint64_t pixels;           /* overview */

    /* Polled while the answer is worked out, from any thread. Return true to stop. */
    bool (*cancelled)(void *context);
    void *context;

    tseek_strings on; /* as `tracks`: `during` and `each` choose among the spans of these alone */

    /* Called with `context` during long work, from any thread but one at a time. `task` says for
     * people what is being done, and may quote a path. A task ends with `done` equal to `total`.
     * `total` is 0 while another process is doing the work. */
    void (*progress)(void *context, const char *task, uint64_t done, uint64_t total);

    tseek_time after, before; /* events that start after the one and before the other */
    /* Events and their count: unless NULL, in place of the window. Gives the rows of each instant
     * in turn, with the column `line`. An unset time gets no rows. */
    const tseek_time *moments;
    size_t moment_count;
    uint64_t first_line; /* the `line` of the first moment; default: 1 */

    /* Exactly these columns, in this order; none of them is sparse. Events also offer "end",
     * "self", "id", "parent", "launch", "process", "process_name" and "arg:KEY". */
    tseek_strings columns;

    /* Each is "KEY" or "KEY OP VALUE". All must hold, but of several = on one KEY any will do. */
    tseek_strings arg_filters;
    tseek_strings processes; /* as `tracks`, by a process's key or name */
    tseek_strings traces;    /* likewise, by a trace's path or base name */
    tseek_optional max_dur;
    tseek_optional id;            /* of several traces, `traces` must then name one */
    tseek_optional linked;        /* the other events of that id's flows, or of its launch */
    tseek_strings launched_under; /* GPU work whose launch `under` would select */

    /* Names are rewritten before all else: by these two in turn, then TSEEK_QUERY_SHORT_NAMES. */
    const char *name_from; /* an event with this arg is named by its value */
    tseek_strings rename;  /* each "REGEX=>TEXT" */

    const char *across; /* top: the spread of each row over "track", "process" or "trace" */
    uint64_t frames;    /* top, diff, call tree: keep so many outermost frames; 0: all */
    const char *each;   /* top, busy, diff: ask once for each span whose name matches this */
    int64_t bucket;     /* histogram: the width of equal buckets; 0: about 20 round ones */
    /* Busy, gaps: a second selection. It sets filters alone, and shares the window and naming. */
    const struct tseek_query *meanwhile;

    /* Diff: the traces and the query are the side `after`. Exactly one of these gives `before`. */
    const tseek_trace *baseline;       /* other traces, which the result keeps open */
    const struct tseek_query *against; /* sets another window or `traces`, and nothing else */
    const char *slowest; /* with `each`: the share of the spans, such as "5%", that is `after` */
    /* Diff: count as a regression each row that grew by more than this, such as "10%", and by at
     * least `min_change`. A side that is damaged, cut short or empty is then an error. */
    const char *fail_above;
    tseek_optional min_change; /* default: a hundredth of the sum of `before` */

    /* Call tree: branches with less than this share of the time are only counted; default: 0.01. */
    double min_share;
} tseek_query;

/* `query` may be NULL. Neither it nor what it points to need outlast the call, but its callbacks
 * are called with its `context` until the result is closed. On failure *result is NULL. */
TSEEK_API tseek_status tseek_ask(const tseek_trace *trace, tseek_question question,
                                 const tseek_query *query, tseek_result **result,
                                 tseek_error **error);

/* Starts a result of TSEEK_EVENTS or TSEEK_COUNT over for other times, keeping its filters, its
 * columns and what it has read. That costs far less than a new question. It takes `from`, `to`,
 * `length`, `after`, `before`, the moments, `limit` and the callbacks from `query`. Every other
 * field must be zero, or as it was at first, pointers included. A result has moments either always
 * or never, and one with `during` cannot be moved. A result that has failed, here or before, stays
 * so. */
TSEEK_API tseek_status tseek_ask_again(tseek_result *result, const tseek_query *query,
                                       tseek_error **error);

/* ---- Reading an answer ---- */

typedef struct {
    const char *bytes; /* not NUL-terminated, and not always UTF-8 */
    size_t size;
} tseek_text;

typedef struct {
    uint64_t low;
    int64_t high;
} tseek_int128;

/* Later releases may add types, but only for new columns. */
typedef enum {
    TSEEK_INT64 = 1,  /* int64_t */
    TSEEK_INT128 = 2, /* tseek_int128 */
    TSEEK_DOUBLE = 3, /* double */
    TSEEK_BOOL = 4,   /* bool */
    TSEEK_TEXT = 5,   /* tseek_text */
    TSEEK_JSON = 6,   /* tseek_text that holds one strictly valid JSON value, on one line */
    TSEEK_MIXED = 7,  /* tseek_mixed */
} tseek_type;

typedef struct {
    int32_t type; /* TSEEK_INT128, TSEEK_DOUBLE or TSEEK_JSON */
    union {
        tseek_int128 integer;
        double real;
        tseek_text json;
    } as;
} tseek_mixed;

enum {
    TSEEK_COLUMN_TIME = 1 << 0,     /* a point in time, in ns */
    TSEEK_COLUMN_DURATION = 1 << 1, /* a length of time, in ns */
    TSEEK_COLUMN_SPARSE = 1 << 2,   /* a row without a value lacks the field; it is not null */
    TSEEK_COLUMN_LABEL = 1 << 3,    /* text whose values repeat, such as names and tracks */
    TSEEK_COLUMN_ID = 1 << 4,       /* a TSEEK_INT128 that is an unsigned id of 64 bits */
};

/* Only the library makes one, and later releases may append fields. */
typedef struct {
    const char *name;
    int32_t type;        /* a tseek_type */
    uint32_t traits;     /* TSEEK_COLUMN_* */
    const void *values;  /* an array of the type, an element per row of the current batch */
    const bool *present; /* which rows have a value; NULL if all have */
} tseek_column;

/* The columns are fixed once the question is asked, and these pointers stay valid until the result
 * is closed. Both give NULL if there is no such column. Later releases may add columns. */
TSEEK_API const tseek_column *tseek_column_at(const tseek_result *result, size_t position);
TSEEK_API const tseek_column *tseek_column_named(const tseek_result *result, const char *name);

/* Moves to the next batch: TSEEK_OK with *rows above 0, or TSEEK_END. The columns' values, and all
 * that they point to, are valid until the next call. An answer is whole only at TSEEK_END. */
TSEEK_API tseek_status tseek_next(tseek_result *result, size_t *rows, tseek_error **error);

/* Remarks for people, such as which span `during` chose; NULL past the last. They may quote a
 * trace's bytes. Borrowed until the result is closed or asked again. */
TSEEK_API const char *tseek_note(const tseek_result *result, size_t position);

typedef struct {
    size_t size; /* the caller sets it to sizeof(tseek_stats) */
    uint64_t blocks, blocks_decoded, bytes_decoded;
    uint64_t rows_left_out; /* by `limit`, from top, busy, gaps or diff; known at TSEEK_END */
    uint64_t regressions;   /* of a diff with `fail_above`, whatever `limit`; known once asked */
} tseek_stats;

/* The work that the answer has taken so far. */
TSEEK_API void tseek_result_stats(const tseek_result *result, tseek_stats *stats);
TSEEK_API void tseek_result_close(tseek_result *result); /* accepts NULL */

struct ArrowArrayStream; /* of the Arrow C stream interface; any Arrow library defines it */

/* Makes *stream give the rows that the result has left. It takes the result over, even if it fails;
 * stream->release is then NULL. Schemas and batches are valid until they are themselves released.
 */
TSEEK_API tseek_status tseek_export_arrow(tseek_result *result, struct ArrowArrayStream *stream,
                                          tseek_error **error);

/* ---- Writing a file ---- */

/* A file that appears whole or not at all, and never in a trace's place. One thread at a time. */
typedef struct tseek_output tseek_output;

enum {
    TSEEK_OUTPUT_FORCE = 1 << 0, /* it may replace a trace, though never one that is being read */
    TSEEK_OUTPUT_SLICE = 1 << 1, /* it is a slice, so it may replace an earlier slice */
};

/* Begins a file, compressed if `path` ends in ".gz" or ".zst". Links are followed, and a pipe or
 * device is written directly. A new file gets the permissions that open() with 0666 gives, and a
 * replaced one keeps its own. TSEEK_E_EXISTS if the file there is a trace by its content.
 * TSEEK_E_USAGE if it is one of `inputs`, by device and inode; that may be NULL. On failure *output
 * is NULL. */
TSEEK_API tseek_status tseek_output_open(const char *path, uint32_t flags,
                                         const tseek_strings *inputs, tseek_output **output,
                                         tseek_error **error);
/* TSEEK_E_USAGE if it would replace a file of these traces, such as a symbol file, a part of a
 * database or an index. Call it for all that is open. After a failure it cannot be committed. */
TSEEK_API tseek_status tseek_output_check(tseek_output *output, const tseek_trace *trace,
                                          tseek_error **error);
/* Writes with no buffer of its own. If this or the next fails, it also sets errno, and every later
 * call of either fails alike. */
TSEEK_API tseek_status tseek_output_write(tseek_output *output, const void *bytes, size_t size,
                                          tseek_error **error);
/* Ends the file, syncs it and gives it its name. Until then the old file is untouched. */
TSEEK_API tseek_status tseek_output_commit(tseek_output *output, tseek_error **error);
/* Throws away what was not committed. Accepts NULL. */
TSEEK_API void tseek_output_close(tseek_output *output);
/* For a signal handler that is about to end the process: removes the temporary file, if any. */
TSEEK_API void tseek_output_unlink(const tseek_output *output);

#ifdef __cplusplus
}
#endif

#endif
