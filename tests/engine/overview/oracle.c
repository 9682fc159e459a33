/* Works out from a listing what each mark of an overview must be. */
#include "tests/engine/overview/oracle.h"

#include "engine/base/array.h"
#include "engine/base/spill/dictionary.h"

#include <inttypes.h>
#include <math.h>

/* A mark, an event or one frame of a sample. Texts are known by their hashes. */
typedef struct {
    uint64_t lane, name;
    uint64_t dealt; /* the column `lane` */
    int64_t start, end;
    double min, max, last; /* `last` is NaN unless it is a counter that ends in a number */
    bool merged, is_sample, is_counter, drawn;
} shape;

typedef struct {
    TS_ARRAY(shape) all;
    int64_t from, to;
    overview_facts facts;
} drawing;

/* Criterion's own assertions are too slow for millions of checks. */
#define REQUIRE(condition, about)                                                                  \
    do {                                                                                           \
        if (!(condition))                                                                          \
            cr_assert_fail("%s: [%" PRId64 ", %" PRId64 "]", #condition, (about)->start,           \
                           (about)->end);                                                          \
    } while (0)

#define VALUE(type, column) (((const type *)(column)->values)[row])

static bool has_value(const tseek_column *column, size_t row) {
    return column && (!column->present || column->present[row]);
}

static void add(drawing *out, shape item, uint64_t level) {
    item.lane += level * 0x9e3779b97f4a7c15;
    REQUIRE(TS_PUSH(&out->all, item), &item);
}

static void add_frames(drawing *out, shape sample, tseek_text stack, uint64_t levels) {
    const char *at = stack.bytes + 2, *last = stack.bytes + stack.size - 2;
    for (uint64_t depth = 0; at <= last && (!levels || depth < levels); depth++) {
        const char *end = memmem(at, (size_t)(last - at), "\",\"", 3);
        end = end ? end : last;
        sample.name = ts_hash((tseek_text){at, (size_t)(end - at)}, 0);
        add(out, sample, depth);
        at = end + 3;
    }
}

/* A mark has it in a column, and an event in its args. */
static uint64_t value_id_of(const tseek_column *series, const tseek_column *args, size_t row) {
    if (has_value(series, row))
        return VALUE(tseek_int128, series).low;
    if (!has_value(args, row))
        return 0;
    tseek_text json = VALUE(tseek_text, args), key = BYTES("\"value_id\":");
    const char *found = memmem(json.bytes, json.size, key.bytes, key.size);
    return found ? strtoull(found + key.size, NULL, 10) : 0;
}

static void add_rows(drawing *out, const tseek_result *result, size_t rows, uint64_t levels) {
#define COLUMN(name) *(name) = tseek_column_named(result, #name)
    const tseek_column COLUMN(trace), COLUMN(track), COLUMN(kind), COLUMN(depth), COLUMN(start),
        COLUMN(dur), COLUMN(name), COLUMN(merged), COLUMN(min), COLUMN(max), COLUMN(value),
        COLUMN(stack), COLUMN(from), COLUMN(to), COLUMN(last), COLUMN(series), COLUMN(args),
        COLUMN(lane);
    for (size_t row = 0; row < rows; row++) {
        uint64_t owner =
            ts_hash(VALUE(tseek_text, track), trace ? ts_hash(VALUE(tseek_text, trace), 0) : 0);
        shape item = {.lane = ts_hash(VALUE(tseek_text, kind), owner),
                      .name = ts_hash(VALUE(tseek_text, name), 0),
                      .dealt = lane ? (uint64_t)VALUE(int64_t, lane) : 0,
                      .start = VALUE(int64_t, start),
                      .end = VALUE(int64_t, start) + VALUE(int64_t, dur),
                      .min = has_value(min, row) ? VALUE(double, min) : INFINITY,
                      .max = has_value(max, row) ? VALUE(double, max) : -INFINITY,
                      .last = has_value(last, row) ? VALUE(double, last) : NAN,
                      .is_counter = ts_text_equal(VALUE(tseek_text, kind), BYTES("counter")),
                      .merged = merged && VALUE(bool, merged),
                      .is_sample = ts_text_equal(VALUE(tseek_text, kind), BYTES("sample"))};
        if (has_value(value, row) && VALUE(tseek_mixed, value).type != TSEEK_JSON) {
            tseek_mixed number = VALUE(tseek_mixed, value);
            item.min = item.max = item.last =
                number.type == TSEEK_DOUBLE
                    ? number.as.real
                    : (double)((ts_int128)number.as.integer.high * ((ts_int128)1 << 64) +
                               number.as.integer.low);
        }
        if (has_value(stack, row))
            add_frames(out, item, VALUE(tseek_text, stack), levels);
        else if (item.is_counter)
            add(out, item, item.name + value_id_of(series, args, row));
        else
            add(out, item, (uint64_t)VALUE(int64_t, depth));
        if (!from)
            continue;
        out->from = VALUE(int64_t, from);
        out->to = VALUE(int64_t, to);
        out->facts.lanes = TS_MAX(out->facts.lanes, item.dealt + 1);
        out->facts.merged += item.merged;
        out->facts.checksum = (out->facts.checksum * 31 + item.lane + item.name) ^
                              (uint64_t)(item.start * 3 + item.end);
    }
}

static drawing ask(const tseek_trace *trace, tseek_question question, tseek_query query) {
    drawing out = {0};
    tseek_result *result;
    tseek_error *error;
    query.size = sizeof query;
    if (question != TSEEK_OVERVIEW)
        query.pixels = 0;
    tseek_status status = tseek_ask(trace, question, &query, &result, &error);
    for (size_t rows; status == TSEEK_OK && (status = tseek_next(result, &rows, &error)) == 0;)
        add_rows(&out, result, rows, query.levels);
    cr_assert_eq(status, TSEEK_END, "%s", tseek_error_message(error));
    tseek_stats stats = {.size = sizeof stats};
    tseek_result_stats(result, &stats);
    out.facts.blocks_decoded = stats.blocks_decoded;
    out.facts.marks = out.all.count;
    out.facts.has_note = tseek_note(result, 0);
    tseek_result_close(result);
    return out;
}

overview_facts draw_overview(const tseek_trace *trace, tseek_query query) {
    drawing marks = ask(trace, TSEEK_OVERVIEW, query);
    free(marks.all.items);
    return marks.facts;
}

static int by_lane_and_start(const void *left, const void *right) {
    const shape *a = left, *b = right;
    if (a->lane != b->lane)
        return a->lane < b->lane ? -1 : 1;
    return (a->start > b->start) - (a->start < b->start);
}

static size_t first_at(const drawing *events, const shape *mark) {
    size_t low = 0;
    for (size_t high = events->all.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (by_lane_and_start(&events->all.items[middle], mark) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void check_mark(const shape *mark, drawing *events, double pixel) {
    int64_t reached = mark->start;
    size_t held = 0;
    bool named = false, exact = false, overlap = false, has_wide = false;
    bool has_min = mark->min > mark->max, has_max = has_min, has_last = isnan(mark->last);
    for (shape *event = events->all.items + first_at(events, mark);
         event < events->all.items + events->all.count && event->lane == mark->lane &&
         event->start <= mark->end;
         event++) {
        bool alike = event->name == mark->name;
        if (event->end > mark->end || (!mark->merged && !alike))
            continue;
        REQUIRE((double)(event->start - reached) <= (mark->merged ? pixel : 0), mark);
        event->drawn |= event->min >= mark->min && event->max <= mark->max;
        overlap |= event->start < reached;
        reached = TS_MAX(reached, event->end);
        held++;
        named |= alike;
        exact |= alike && event->start == mark->start && event->end == mark->end;
        has_wide |= (double)(event->end - event->start) >= 2 * pixel;
        has_min |= event->min == mark->min;
        has_max |= event->max == mark->max;
        has_last |= event->end == mark->end && event->last == mark->last;
    }
    REQUIRE(named && has_min && has_max && has_last, mark);
    REQUIRE((double)(mark->end - reached) <= (mark->merged ? pixel : 0), mark);
    REQUIRE(mark->merged ? held > 1 : exact || mark->is_sample, mark);
    REQUIRE(!mark->merged || !has_wide || overlap, mark);
}

static int by_dealt_lane(const void *left, const void *right) {
    const shape *a = left, *b = right;
    if (a->lane == b->lane && a->dealt != b->dealt)
        return a->dealt < b->dealt ? -1 : 1;
    int order = by_lane_and_start(a, b);
    return order ? order : (a->end > b->end) - (a->end < b->end);
}

overview_facts check_overview(const tseek_trace *trace, tseek_query query) {
    drawing marks = ask(trace, TSEEK_OVERVIEW, query);
    bool has_lanes = query.flags & TSEEK_QUERY_LANES, is_rough = query.flags & TSEEK_QUERY_ROUGH;
    query.flags &= ~(uint32_t)(TSEEK_QUERY_LANES | TSEEK_QUERY_ROUGH);
    query.flags |= TSEEK_QUERY_ARGS;
    drawing events = ask(trace, TSEEK_EVENTS, query);
    if (events.all.count)
        qsort(events.all.items, events.all.count, sizeof(shape), by_lane_and_start);
    if (has_lanes && marks.all.count)
        qsort(marks.all.items, marks.all.count, sizeof(shape), by_dealt_lane);
    double pixel = (double)(marks.to - marks.from) / (double)query.pixels;
    for (size_t i = 0, in_lane = 0; i < marks.all.count; i++) {
        const shape *mark = &marks.all.items[i];
        /* A value that is carried into the window is no selected event. */
        if (!mark->is_counter || mark->merged || mark->end >= marks.from)
            check_mark(mark, &events, pixel);
        bool goes_on = i && mark->lane == mark[-1].lane && mark->dealt == mark[-1].dealt;
        in_lane = goes_on ? in_lane + 1 : 1;
        REQUIRE(!goes_on || mark->start >= mark[-1].start, mark);
        REQUIRE(in_lane <= 3 * query.pixels + 4, mark);
        if (has_lanes && goes_on && !mark[-1].merged)
            REQUIRE((double)(mark[-1].end - TS_MAX(mark->start, marks.from)) < 2 * pixel, mark);
    }
    for (size_t i = 0; i < events.all.count && !is_rough; i++)
        REQUIRE(events.all.items[i].drawn, &events.all.items[i]);
    free(marks.all.items);
    free(events.all.items);
    return marks.facts;
}
