/* Whatever the bytes, a trace that opens answers every question, and its answers agree. */
#include "tests/fuzz/fuzz.h"

#include "engine/base/spill/dictionary.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_ROWS = 4096 }; /* a few bytes can stand for billions of events */

typedef struct {
    int64_t start, dur;
    uint64_t identity; /* a hash of the whole row */
    bool timed;        /* a span or sample */
} listed;

typedef struct {
    const char *summed; /* a column to add up, or NULL */
    listed *events;     /* room for MOST_ROWS, or NULL */
    ts_buffer *joined;  /* for the text of the first column, or NULL */
    ts_int128 sum;
    size_t rows;
} reply;

static ts_int128 number_at(const tseek_column *column, size_t row) {
    if (column->type == TSEEK_INT64)
        return ((const int64_t *)column->values)[row];
    tseek_int128 number = ((const tseek_int128 *)column->values)[row];
    return (ts_int128)((ts_uint128)number.high << 64 | number.low);
}

static tseek_text text_at(const tseek_column *column, size_t row) {
    return ((const tseek_text *)column->values)[row];
}

static uint64_t check_row(const tseek_result *result, size_t row) {
    uint64_t hash = 0;
    const tseek_column *column;
    for (size_t i = 0; (column = tseek_column_at(result, i)); i++) {
        if (column->present && !column->present[row])
            continue;
        const tseek_mixed *mixed = column->values;
        if (column->type == TSEEK_JSON)
            fuzz_require_json(text_at(column, row));
        if (column->type == TSEEK_MIXED && mixed[row].type == TSEEK_JSON)
            fuzz_require_json(mixed[row].as.json);
        if (column->type == TSEEK_TEXT || column->type == TSEEK_JSON)
            hash = ts_hash(text_at(column, row), hash);
        if (column->type == TSEEK_INT64)
            hash = hash * 31 + (uint64_t)number_at(column, row);
    }
    return hash;
}

static void take_row(const tseek_result *result, size_t row, reply *into) {
    uint64_t identity = check_row(result, row);
    if (into->summed)
        into->sum += number_at(tseek_column_named(result, into->summed), row);
    if (into->joined) {
        tseek_text text = text_at(tseek_column_at(result, 0), row);
        ts_put(into->joined, text.bytes, text.size);
    }
    if (!into->events)
        return;
    tseek_text kind = text_at(tseek_column_named(result, "kind"), row);
    into->events[into->rows] =
        (listed){.start = (int64_t)number_at(tseek_column_named(result, "start"), row),
                 .dur = (int64_t)number_at(tseek_column_named(result, "dur"), row),
                 .identity = identity,
                 .timed = ts_text_equal(kind, FUZZ_TEXT("span")) ||
                          ts_text_equal(kind, FUZZ_TEXT("sample"))};
}

static reply ask(const tseek_trace *trace, tseek_question question, tseek_query query, reply into) {
    query.size = sizeof query;
    tseek_result *result;
    tseek_error *error;
    tseek_status status = tseek_ask(trace, question, &query, &result, &error);
    for (size_t rows; status == TSEEK_OK && (status = tseek_next(result, &rows, &error)) == 0;)
        for (size_t row = 0; row < rows; row++, into.rows++)
            take_row(result, row, &into);
    fuzz_require(status == TSEEK_END, "question %d gave %d: %s", question, status,
                 tseek_error_message(error));
    tseek_error_free(error);
    tseek_result_close(result);
    return into;
}

static ts_int128 sum(const tseek_trace *trace, tseek_question question, tseek_query query,
                     const char *column) {
    return ask(trace, question, query, (reply){.summed = column}).sum;
}

static size_t list(const tseek_trace *trace, tseek_query query, listed *events) {
    query.flags = TSEEK_QUERY_ARGS;
    query.limit = MOST_ROWS;
    return ask(trace, TSEEK_EVENTS, query, (reply){.events = events}).rows;
}

/* From the start of an event a third of the way in, to just past that of one at two thirds. */
static tseek_query compare_window(const tseek_trace *trace, const listed *all, size_t count) {
    static listed found[MOST_ROWS];
    int64_t from = all[count / 3].start, to = all[count * 2 / 3].start + 1;
    tseek_query window = {.from = {from, TSEEK_FROM_START}, .to = {to, TSEEK_FROM_START}};
    size_t rows = list(trace, window, found), expected = 0;
    for (const listed *event = all; event < all + count; event++) {
        if (event->start >= to || (event->start + event->dur <= from && event->start < from))
            continue;
        fuzz_require(expected < rows && found[expected].identity == event->identity,
                     "row %zu of the window [%" PRId64 ", %" PRId64 ") is wrong", expected, from,
                     to);
        expected++;
    }
    fuzz_require(rows == expected, "the window lists %zu events of %zu", rows, expected);
    fuzz_require(sum(trace, TSEEK_COUNT, window, "count") == rows, "the window is miscounted");
    return window;
}

static void check_slice(const tseek_trace *trace, tseek_query query) {
    ts_buffer json = {0};
    ask(trace, TSEEK_SLICE, query, (reply){.joined = &json});
    fuzz_require_json(ts_buffer_text(&json));
    ts_buffer_release(&json);
}

static void cross_examine(const tseek_trace *trace) {
    static listed all[MOST_ROWS];
    const tseek_query everything = {0};
    ask(trace, TSEEK_VERIFY, everything, (reply){0});
    ts_int128 events = sum(trace, TSEEK_INFO, everything, "events");
    fuzz_require(sum(trace, TSEEK_COUNT, everything, "count") == events, "count differs from info");
    fuzz_require(sum(trace, TSEEK_TRACKS, everything, "events") == events, "tracks do not add up");
    fuzz_require(sum(trace, TSEEK_NAMES, everything, "events") == events, "names do not add up");

    size_t count = list(trace, everything, all), timed = 0;
    fuzz_require(count == TS_MIN(events, MOST_ROWS), "%zu events were listed", count);
    for (size_t i = 0; i < count; i++) {
        fuzz_require(all[i].dur >= 0 && (i ? all[i].start >= all[i - 1].start : !all[i].start),
                     "event %zu is out of place", i);
        timed += all[i].timed;
    }
    tseek_query window = {.from = {0, TSEEK_FROM_START}, .length = 1};
    if (count && count < MOST_ROWS)
        window = compare_window(trace, all, count);
    /* `top` leaves out async spans. */
    ts_int128 ranked = sum(trace, TSEEK_TOP, everything, "count");
    fuzz_require(ranked <= (count < MOST_ROWS ? timed : events), "top counts too many events");
    ask(trace, TSEEK_TOP, window, (reply){0});
    ask(trace, TSEEK_COUNTERS, window, (reply){0});
    ask(trace, TSEEK_OVERVIEW, (tseek_query){.pixels = 16}, (reply){0});
    check_slice(trace, window);
}

bool fuzz_examine(const char *name, const char *reader, const char *option) {
    /* Vector code builds the index and its portable twin checks it, so they must agree too. */
    tseek_trace *trace = fuzz_open(name, reader, option, TSEEK_OPEN_REBUILD);
    if (!trace)
        return false;
    tseek_close(trace);
    setenv("TRACESEEK_PORTABLE", "1", 1);
    trace = fuzz_open(name, reader, option, TSEEK_OPEN_NO_BUILD);
    unsetenv("TRACESEEK_PORTABLE");
    fuzz_require(trace, "a new index does not open");
    cross_examine(trace);
    tseek_close(trace);
    return true;
}

void fuzz_examine_file(tseek_text content, const char *reader, const char *option) {
    fuzz_write("trace", content);
    if (!fuzz_examine("trace", NULL, option))
        fuzz_examine("trace", reader, option);
}
