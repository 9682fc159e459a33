/* program TRACE INDEX_DIR: written against 0.1.0, for ../traces/job.json. While it compiles,
 * programs of that time do; while its assertions hold, those that were compiled then still run. */
#include <traceseek.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- Constants ---- */

#define IS(constant, value) _Static_assert((constant) == (value), #constant)

IS(TSEEK_OK, 0);
IS(TSEEK_END, 1);
IS(TSEEK_E_USAGE, -1);
IS(TSEEK_E_IO, -2);
IS(TSEEK_E_MEMORY, -3);
IS(TSEEK_E_FORMAT, -4);
IS(TSEEK_E_LIMIT, -5);
IS(TSEEK_E_NOT_FOUND, -6);
IS(TSEEK_E_CHANGED, -7);
IS(TSEEK_E_INDEX, -8);
IS(TSEEK_E_CANCELLED, -9);
IS(TSEEK_OPEN_STRICT, 1);
IS(TSEEK_OPEN_REBUILD, 2);
IS(TSEEK_OPEN_NO_BUILD, 4);
IS(TSEEK_OPEN_ALIGN_START, 8);
IS(TSEEK_INFO, 1);
IS(TSEEK_TRACKS, 2);
IS(TSEEK_NAMES, 3);
IS(TSEEK_EVENTS, 4);
IS(TSEEK_COUNT, 5);
IS(TSEEK_TOP, 6);
IS(TSEEK_COUNTERS, 7);
IS(TSEEK_SLICE, 8);
IS(TSEEK_OVERVIEW, 9);
IS(TSEEK_VERIFY, 10);
IS(TSEEK_DECODE, 11);
IS(TSEEK_UNSET, 0);
IS(TSEEK_FROM_START, 1);
IS(TSEEK_FROM_END, 2);
IS(TSEEK_ON_CLOCK, 3);
IS(TSEEK_QUERY_ABSOLUTE, 1);
IS(TSEEK_QUERY_ARGS, 2);
IS(TSEEK_QUERY_IGNORE_CASE, 4);
IS(TSEEK_QUERY_FOLLOW, 8);
IS(TSEEK_QUERY_SIGNED_SELF, 16);
IS(TSEEK_INT64, 1);
IS(TSEEK_INT128, 2);
IS(TSEEK_DOUBLE, 3);
IS(TSEEK_BOOL, 4);
IS(TSEEK_TEXT, 5);
IS(TSEEK_JSON, 6);
IS(TSEEK_MIXED, 7);
IS(TSEEK_COLUMN_TIME, 1);
IS(TSEEK_COLUMN_DURATION, 2);
IS(TSEEK_COLUMN_SPARSE, 4);
IS(TSEEK_COLUMN_LABEL, 8);
IS(TSEEK_LONGEST, INT64_MAX);
IS(sizeof(tseek_status) + sizeof(tseek_question), 2 * sizeof(int));

/* ---- Layouts, where pointers have 64 bits ---- */

#define HAS_TYPE(value, ...) __builtin_types_compatible_p(__typeof__(value), __VA_ARGS__)
#define AT(offset, record, field, ...)                                                             \
    _Static_assert(HAS_TYPE(((record *)0)->field, __VA_ARGS__) &&                                  \
                       (sizeof(void *) != 8 || offsetof(record, field) == (offset)),               \
                   #record "." #field)
/* Programs step through arrays of these, or embed them, so they cannot grow. */
#define SIZE(record, bytes)                                                                        \
    _Static_assert(sizeof(void *) != 8 || sizeof(record) == (bytes), #record)

SIZE(tseek_strings, 16);
AT(0, tseek_strings, items, const char *const *);
AT(8, tseek_strings, count, size_t);

SIZE(tseek_time, 16);
AT(0, tseek_time, ns, int64_t);
AT(8, tseek_time, anchor, int32_t);

SIZE(tseek_text, 16);
AT(0, tseek_text, bytes, const char *);
AT(8, tseek_text, size, size_t);

SIZE(tseek_int128, 16);
AT(0, tseek_int128, low, uint64_t);
AT(8, tseek_int128, high, int64_t);

SIZE(tseek_mixed, 24);
AT(0, tseek_mixed, type, int32_t);
AT(8, tseek_mixed, as.integer, tseek_int128);
AT(8, tseek_mixed, as.real, double);
AT(8, tseek_mixed, as.json, tseek_text);

AT(0, tseek_column, name, const char *);
AT(8, tseek_column, type, int32_t);
AT(12, tseek_column, traits, uint32_t);
AT(16, tseek_column, values, const void *);
AT(24, tseek_column, present, const bool *);

AT(0, tseek_stats, size, size_t);
AT(8, tseek_stats, blocks, uint64_t);
AT(16, tseek_stats, blocks_decoded, uint64_t);
AT(24, tseek_stats, bytes_decoded, uint64_t);

AT(0, tseek_options, size, size_t);
AT(8, tseek_options, flags, uint32_t);
AT(12, tseek_options, threads, uint32_t);
AT(16, tseek_options, memory, uint64_t);
AT(24, tseek_options, index_dir, const char *);
AT(32, tseek_options, reader, const char *);
AT(40, tseek_options, reader_options, tseek_strings);
AT(56, tseek_options, progress, bool (*)(void *, const char *, uint64_t, uint64_t));
AT(64, tseek_options, context, void *);

AT(0, tseek_query, size, size_t);
AT(8, tseek_query, flags, uint32_t);
AT(12, tseek_query, threads, uint32_t);
AT(16, tseek_query, from, tseek_time);
AT(32, tseek_query, to, tseek_time);
AT(48, tseek_query, length, int64_t);
AT(56, tseek_query, during, const char *);
AT(64, tseek_query, nth, int64_t);
AT(72, tseek_query, tracks, tseek_strings);
AT(88, tseek_query, names, tseek_strings);
AT(104, tseek_query, grep, tseek_strings);
AT(120, tseek_query, exclude, tseek_strings);
AT(136, tseek_query, under, tseek_strings);
AT(152, tseek_query, kinds, tseek_strings);
AT(168, tseek_query, cats, tseek_strings);
AT(184, tseek_query, min_dur, int64_t);
AT(192, tseek_query, levels, uint64_t);
AT(200, tseek_query, limit, uint64_t);
AT(208, tseek_query, sort, const char *);
AT(216, tseek_query, by, tseek_strings);
AT(232, tseek_query, percentiles, tseek_strings);
AT(248, tseek_query, every, int64_t);
AT(256, tseek_query, pixels, uint64_t);
AT(264, tseek_query, cancelled, bool (*)(void *));
AT(272, tseek_query, context, void *);

/* ---- Functions ---- */

#define DECLARED(function, ...) _Static_assert(HAS_TYPE(function, __VA_ARGS__), #function)

DECLARED(tseek_version, const char *(void));
DECLARED(tseek_error_message, const char *(const tseek_error *));
DECLARED(tseek_error_free, void(tseek_error *));
DECLARED(tseek_open, tseek_status(const char *const *, size_t, const tseek_options *,
                                  tseek_trace **, tseek_error **));
DECLARED(tseek_warning, const char *(const tseek_trace *, size_t));
DECLARED(tseek_close, void(tseek_trace *));
DECLARED(tseek_parse_time, tseek_status(const char *, tseek_time *, tseek_error **));
DECLARED(tseek_ask, tseek_status(const tseek_trace *, tseek_question, const tseek_query *,
                                 tseek_result **, tseek_error **));
DECLARED(tseek_column_at, const tseek_column *(const tseek_result *, size_t));
DECLARED(tseek_column_named, const tseek_column *(const tseek_result *, const char *));
DECLARED(tseek_next, tseek_status(tseek_result *, size_t *, tseek_error **));
DECLARED(tseek_note, const char *(const tseek_result *, size_t));
DECLARED(tseek_result_stats, void(const tseek_result *, tseek_stats *));
DECLARED(tseek_result_close, void(tseek_result *));
DECLARED(tseek_export_arrow,
         tseek_status(tseek_result *, struct ArrowArrayStream *, tseek_error **));

/* ---- Behaviour ---- */

#define REQUIRE(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))

static void fail(int line, const char *what) {
    fprintf(stderr, "%s:%d: %s\n", __FILE__, line, what);
    exit(1);
}

/* The struct as a program compiled then passes it: it ends after `last`, and rubbish follows. */
#define AS_RELEASED(record, last)                                                                  \
    as_released(&(record), (size_t)((char *)(&(record).last + 1) - (char *)&(record)),             \
                sizeof(record))

static void *as_released(void *record, size_t then, size_t now) {
    memset((char *)record + then, 0xff, now - then);
    return memcpy(record, &then, sizeof then);
}

static tseek_result *ask(const tseek_trace *trace, tseek_question question, tseek_query query) {
    tseek_result *result;
    REQUIRE(tseek_ask(trace, question, AS_RELEASED(query, context), &result, NULL) == TSEEK_OK);
    return result;
}

/* Each word is a column's name, and the digit of its type. */
static void require_columns(tseek_result *result, const char *columns) {
    char name[32], type;
    for (int used; sscanf(columns, " %31[^:]:%c%n", name, &type, &used) == 2; columns += used) {
        const tseek_column *column = tseek_column_named(result, name);
        if (!column || column->type != type - '0')
            fail(__LINE__, name);
    }
    REQUIRE(tseek_column_at(result, 0) && !tseek_column_at(result, 1000));
    size_t rows;
    REQUIRE(tseek_next(result, &rows, NULL) == TSEEK_OK && rows);
    tseek_result_close(result);
}

static void check_columns(const tseek_trace *trace) {
    static const char *const columns[] = {
        [TSEEK_INFO] = "reader:5 version:5 start:1 end:1 events:1 tracks:1 names:1 trace_bytes:1 "
                       "index:5 index_bytes:1 header:6 warnings:6 origin:1 rank:1",
        [TSEEK_TRACKS] = "track:5 track_name:5 events:1 start:1 end:1",
        [TSEEK_NAMES] = "name:5 events:1 start:1 end:1",
        [TSEEK_EVENTS] = "start:1 dur:1 track:5 track_name:5 kind:5 depth:1 name:5 cat:5 "
                         "unfinished:4 value:7 stack:6 args:6",
        [TSEEK_COUNT] = "count:2",
        [TSEEK_TOP] = "name:5 count:2 total:2 self:2 max:1",
        [TSEEK_COUNTERS] = "track:5 track_name:5 name:5 start:1 count:1 first:7 last:7 min:7 max:7 "
                           "mean:3 delta:7 rate:3",
        [TSEEK_SLICE] = "json:5",
        [TSEEK_OVERVIEW] = "track:5 track_name:5 kind:5 depth:1 start:1 dur:1 name:5 merged:4 "
                           "min:3 max:3 from:1 to:1",
        [TSEEK_VERIFY] = "events:1 blocks:1",
        [TSEEK_DECODE] = "events:1 checksum:1",
    };
    for (tseek_question question = TSEEK_INFO; question <= TSEEK_DECODE; question++) {
        tseek_query query = {.flags = question == TSEEK_EVENTS ? TSEEK_QUERY_ARGS : 0,
                             .pixels = question == TSEEK_OVERVIEW ? 100 : 0};
        require_columns(ask(trace, question, query), columns[question]);
    }
}

#define VALUES(result, type, name) ((const type *)tseek_column_named(result, name)->values)
#define STRINGS(...)                                                                               \
    { (const char *[]){__VA_ARGS__}, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *) }

static bool is_text(tseek_text text, const char *wanted) {
    return text.size == strlen(wanted) && memcmp(text.bytes, wanted, text.size) == 0;
}

static void check_events(const tseek_trace *trace) {
    tseek_query query = {
        .flags = TSEEK_QUERY_ABSOLUTE, .tracks = STRINGS("Main"), .min_dur = 5000, .sort = "dur"};
    REQUIRE(tseek_parse_time("20us", &query.from, NULL) == TSEEK_OK &&
            tseek_parse_time("end-300us", &query.to, NULL) == TSEEK_OK);
    REQUIRE(query.from.ns == 20000 && query.to.ns == -300000 && query.to.anchor == TSEEK_FROM_END);
    tseek_result *result = ask(trace, TSEEK_EVENTS, query);
    size_t rows;
    REQUIRE(tseek_next(result, &rows, NULL) == TSEEK_OK && rows == 3);
    REQUIRE(VALUES(result, int64_t, "start")[2] == 1020000 &&
            VALUES(result, int64_t, "dur")[2] == 5500);
    REQUIRE(is_text(VALUES(result, tseek_text, "name")[2], "launch"));
    const tseek_column *cat = tseek_column_named(result, "cat");
    REQUIRE(cat->traits & TSEEK_COLUMN_SPARSE && !cat->present[0] && cat->present[1]);
    REQUIRE(tseek_next(result, &rows, NULL) == TSEEK_END);
    tseek_stats stats;
    tseek_result_stats(result, AS_RELEASED(stats, bytes_decoded));
    REQUIRE(stats.blocks_decoded && stats.blocks_decoded <= stats.blocks);
    tseek_result_close(result);
}

static void check_sums(const tseek_trace *trace) {
    tseek_result *top =
        ask(trace, TSEEK_TOP,
            (tseek_query){.during = "step", .nth = TSEEK_LONGEST, .percentiles = STRINGS("50")});
    size_t rows;
    REQUIRE(tseek_next(top, &rows, NULL) == TSEEK_OK && tseek_note(top, 0));
    tseek_int128 self = VALUES(top, tseek_int128, "self")[0];
    REQUIRE(self.low == 140000 && self.high == 0 && VALUES(top, int64_t, "p50")[0] == 200000);
    tseek_result_close(top);

    tseek_result *counters = ask(trace, TSEEK_COUNTERS, (tseek_query){0});
    REQUIRE(tseek_next(counters, &rows, NULL) == TSEEK_OK && rows == 1);
    tseek_mixed first = VALUES(counters, tseek_mixed, "first")[0];
    tseek_mixed last = VALUES(counters, tseek_mixed, "last")[0];
    REQUIRE(first.type == TSEEK_INT128 && first.as.integer.low == 100);
    REQUIRE(last.type == TSEEK_DOUBLE && last.as.real == 200.5);
    tseek_result_close(counters);
}

static bool always(void *context) {
    return context;
}

static void check_failures(const tseek_trace *trace) {
    tseek_result *result;
    tseek_error *error;
    tseek_query query = {.tracks = STRINGS("absent")};
    REQUIRE(tseek_ask(trace, TSEEK_EVENTS, AS_RELEASED(query, context), &result, &error) ==
            TSEEK_E_NOT_FOUND);
    REQUIRE(!result && strstr(tseek_error_message(error), "absent"));
    tseek_error_free(error);
    REQUIRE(tseek_parse_time("3", &query.from, NULL) == TSEEK_E_USAGE);

    query = (tseek_query){.cancelled = always, .context = &query};
    size_t rows;
    tseek_status status =
        tseek_ask(trace, TSEEK_EVENTS, AS_RELEASED(query, context), &result, NULL);
    REQUIRE((status < 0 ? status : tseek_next(result, &rows, NULL)) == TSEEK_E_CANCELLED);
    tseek_result_close(result);
}

/* As the Arrow C stream interface defines it, with the types that are not used here left open. */
struct ArrowArrayStream {
    void (*get_schema)(void), (*get_next)(void), (*get_last_error)(void);
    void (*release)(struct ArrowArrayStream *);
    void *private_data;
};

static bool note_progress(void *total, const char *path, uint64_t done, uint64_t bytes) {
    *(uint64_t *)total = bytes;
    return path && done <= bytes;
}

int main(int argc, char **argv) {
    REQUIRE(argc == 3 && strchr(tseek_version(), '.'));
    uint64_t total = 0;
    tseek_options options = {.flags = TSEEK_OPEN_REBUILD,
                             .index_dir = argv[2],
                             .reader = "chrome-json",
                             .progress = note_progress,
                             .context = &total};
    tseek_trace *trace;
    REQUIRE(tseek_open((const char *const *)argv + 1, 1, AS_RELEASED(options, context), &trace,
                       NULL) == TSEEK_OK);
    REQUIRE(total == 1439 && !tseek_warning(trace, 100));
    check_columns(trace);
    check_events(trace);
    check_sums(trace);
    check_failures(trace);

    tseek_result *outliving = ask(trace, TSEEK_NAMES, (tseek_query){0});
    tseek_close(trace);
    struct ArrowArrayStream stream;
    REQUIRE(tseek_export_arrow(outliving, &stream, NULL) == TSEEK_OK);
    stream.release(&stream);
    REQUIRE(!stream.release);
    return 0;
}
