/* Two tables say which questions use each flag and field. To set one that the question does not use
 * is an error, so that a later release can give it a meaning there. */
#include "engine/planner/query_check.h"

#include "engine/trace/settings.h"

#include <string.h>

enum {
    EVENTS = 1 << TSEEK_EVENTS,
    TOP = 1 << TSEEK_TOP,
    COUNTERS = 1 << TSEEK_COUNTERS,
    OVERVIEW = 1 << TSEEK_OVERVIEW,
    BUSY = 1 << TSEEK_BUSY,
    GAPS = 1 << TSEEK_GAPS,
    HISTOGRAM = 1 << TSEEK_HISTOGRAM,
    DIFF = 1 << TSEEK_DIFF,
    CALL_TREE = 1 << TSEEK_CALL_TREE,
    FILTERED = EVENTS | CALL_TREE | TOP | BUSY | GAPS | HISTOGRAM | DIFF | COUNTERS | OVERVIEW |
               1 << TSEEK_COUNT | 1 << TSEEK_SLICE | 1 << TSEEK_ARG_KEYS,
    AT_MOMENTS = EVENTS | 1 << TSEEK_COUNT,
    WITH_COLUMNS = ~(1 << TSEEK_SLICE),
    OF_TRACKS = FILTERED | 1 << TSEEK_TRACKS,
    OF_NAMES = FILTERED | 1 << TSEEK_NAMES,
};

/* Every question takes these. Front ends set them without regard to the question. */
enum {
    COMMON_FLAGS = TSEEK_QUERY_ABSOLUTE | TSEEK_QUERY_ARGS | TSEEK_QUERY_IGNORE_CASE |
                   TSEEK_QUERY_SIGNED_SELF | TSEEK_QUERY_EXPLAIN_EMPTY
};

static const struct {
    uint32_t flags;
    unsigned questions;
    const char *refusal;
} flag_uses[] = {
    {TSEEK_QUERY_FOLLOW, ~(unsigned)(BUSY | GAPS),
     "busy time and gaps go by when events ran, so leave out `follow`"},
    {TSEEK_QUERY_KEEP_METADATA | TSEEK_QUERY_KEEP_CLOCK, 1 << TSEEK_SLICE,
     "only a slice takes the flags that keep metadata and the clock"},
    {TSEEK_QUERY_ASYNC, TOP | CALL_TREE | DIFF | BUSY | GAPS | HISTOGRAM,
     "only questions that add up time take `async`"},
    {TSEEK_QUERY_REVERSE, AT_MOMENTS | COUNTERS,
     "only events, their count and counters take `reverse`"},
    {TSEEK_QUERY_INNERMOST, AT_MOMENTS, "only events and their count take `innermost`"},
    {TSEEK_QUERY_SHORT_NAMES, OF_NAMES, "only questions about events or names can shorten names"},
    {TSEEK_QUERY_LANES | TSEEK_QUERY_ROUGH, OVERVIEW,
     "only an overview takes the flags for lanes and for a rough picture"},
    {TSEEK_QUERY_NO_IDLE, TOP, "only top takes the flag that leaves out idle samples"},
    {TSEEK_QUERY_BOTTOM_UP, CALL_TREE, "only a call tree can be turned bottom up"},
};

typedef enum {
    WORD,
    DURATION,
    TIME,
    LIST,
    OPTIONAL
} field_type; /* a word is a number or a pointer */

typedef struct {
    const char *name;
    size_t offset;
    field_type type;
    unsigned questions; /* a bit for each that uses it */
} field;

#define FIELD(name, type, questions)                                                               \
    { #name, offsetof(tseek_query, name), type, questions }

/* Every question uses the fields that are not here. */
static const field fields[] = {
    FIELD(from, TIME, FILTERED),
    FIELD(to, TIME, FILTERED),
    FIELD(length, DURATION, FILTERED),
    FIELD(during, WORD, FILTERED),
    FIELD(nth, WORD, FILTERED),
    FIELD(on, LIST, FILTERED),
    FIELD(tracks, LIST, OF_TRACKS),
    FIELD(names, LIST, OF_NAMES),
    FIELD(grep, LIST, OF_NAMES),
    FIELD(exclude, LIST, OF_NAMES),
    FIELD(under, LIST, FILTERED),
    FIELD(kinds, LIST, FILTERED),
    FIELD(cats, LIST, FILTERED),
    FIELD(min_dur, DURATION, FILTERED),
    FIELD(levels, WORD, FILTERED),
    FIELD(sort, WORD, EVENTS | TOP | COUNTERS | DIFF),
    FIELD(by, LIST, CALL_TREE | TOP | COUNTERS | BUSY | DIFF),
    FIELD(percentiles, LIST, TOP),
    FIELD(every, DURATION, COUNTERS | TOP | BUSY),
    FIELD(pixels, WORD, OVERVIEW),
    FIELD(arg_filters, LIST, FILTERED),
    FIELD(after, TIME, FILTERED),
    FIELD(before, TIME, FILTERED),
    FIELD(moments, WORD, AT_MOMENTS),
    FIELD(moment_count, WORD, AT_MOMENTS),
    FIELD(first_line, WORD, AT_MOMENTS),
    FIELD(columns, LIST, WITH_COLUMNS),
    FIELD(processes, LIST, OF_TRACKS),
    FIELD(traces, LIST, OF_TRACKS),
    FIELD(max_dur, OPTIONAL, FILTERED),
    FIELD(id, OPTIONAL, FILTERED),
    FIELD(linked, OPTIONAL, FILTERED),
    FIELD(launched_under, LIST, FILTERED),
    FIELD(name_from, WORD, FILTERED),
    FIELD(rename, LIST, OF_NAMES),
    FIELD(across, WORD, TOP),
    FIELD(frames, WORD, CALL_TREE | TOP | DIFF),
    FIELD(each, WORD, TOP | BUSY | DIFF),
    FIELD(bucket, DURATION, HISTOGRAM),
    FIELD(meanwhile, WORD, BUSY | GAPS),
    FIELD(baseline, WORD, DIFF),
    FIELD(against, WORD, DIFF),
    FIELD(slowest, WORD, DIFF),
    FIELD(fail_above, WORD, DIFF),
    FIELD(min_change, OPTIONAL, DIFF),
    FIELD(min_share, WORD, CALL_TREE),
};

static tseek_status check_list(const tseek_strings *list, bool *is_set, tseek_error *error) {
    *is_set = list->count;
    for (size_t i = 0; i < list->count; i++)
        if (!list->items || !list->items[i])
            return ts_fail(error, TSEEK_E_USAGE, "a list of the tseek_query holds NULL");
    return TSEEK_OK;
}

static tseek_status check_time(const tseek_time *time, bool *is_set, tseek_error *error) {
    *is_set = time->anchor;
    if ((uint32_t)time->anchor > TSEEK_ON_WALL_CLOCK || (!time->anchor && time->ns))
        return ts_fail(error, TSEEK_E_USAGE, "a tseek_time needs one of the anchors");
    return TSEEK_OK;
}

static tseek_status check_optional(const tseek_optional *number, bool *is_set, tseek_error *error) {
    *is_set = number->is_set;
    if (number->value && !number->is_set)
        return ts_fail(error, TSEEK_E_USAGE, "a tseek_optional with a value needs `is_set`");
    return number->value < 0
               ? ts_fail(error, TSEEK_E_USAGE, "a duration or an id cannot be negative")
               : TSEEK_OK;
}

static tseek_status check_value(field_type type, const void *value, bool *is_set,
                                tseek_error *error) {
    if (type == LIST)
        return check_list(value, is_set, error);
    if (type == TIME)
        return check_time(value, is_set, error);
    if (type == OPTIONAL)
        return check_optional(value, is_set, error);
    int64_t word;
    memcpy(&word, value, sizeof word);
    *is_set = word;
    return type == DURATION && word < 0
               ? ts_fail(error, TSEEK_E_USAGE, "a duration cannot be negative")
               : TSEEK_OK;
}

static tseek_status check_flags(tseek_question question, uint32_t flags, tseek_error *error) {
    uint32_t unknown = flags & ~(uint32_t)COMMON_FLAGS;
    for (size_t i = 0; i < TS_COUNT_OF(flag_uses); i++) {
        if (flags & flag_uses[i].flags && !(flag_uses[i].questions >> question & 1))
            return ts_fail(error, TSEEK_E_USAGE, "%s", flag_uses[i].refusal);
        unknown &= ~flag_uses[i].flags;
    }
    return unknown
               ? ts_fail(error, TSEEK_E_USAGE, "the tseek_query has a flag from a later release")
               : TSEEK_OK;
}

static tseek_status check_moments(const tseek_query *query, tseek_error *error) {
    if (!query->moments && (query->moment_count || query->first_line))
        return ts_fail(error, TSEEK_E_USAGE, "`moment_count` and `first_line` need `moments`");
    if (query->moment_count > INT64_MAX || query->first_line > INT64_MAX - query->moment_count)
        return ts_fail(error, TSEEK_E_USAGE, "the moments' lines do not fit 63 bits");
    bool is_set;
    for (size_t i = 0; i < query->moment_count; i++)
        TS_TRY(check_time(&query->moments[i], &is_set, error));
    return TSEEK_OK;
}

tseek_status ts_check_query(tseek_question question, const tseek_query *query, tseek_error *error) {
    TS_TRY(check_flags(question, query->flags, error));
    for (const field *each = fields; each < fields + TS_COUNT_OF(fields); each++) {
        bool is_set;
        TS_TRY(check_value(each->type, (const uint8_t *)query + each->offset, &is_set, error));
        if (is_set && !(each->questions >> question & 1))
            return ts_fail(error, TSEEK_E_USAGE,
                           "this question does not use the field `%s`; leave it zero", each->name);
    }
    return check_moments(query, error);
}

static bool moves_with_time(const field *which) {
    return which->type == TIME || which->questions == AT_MOMENTS ||
           which->offset == offsetof(tseek_query, length);
}

/* The bytes of a field, without its padding. */
static size_t compared_size(field_type type) {
    if (type == OPTIONAL)
        return offsetof(tseek_optional, is_set) + sizeof(bool);
    return type == LIST ? sizeof(tseek_strings) : sizeof(int64_t);
}

tseek_status ts_check_query_again(tseek_question question, const tseek_query *first,
                                  const tseek_query *query, tseek_error *error) {
    TS_TRY(ts_check_query(question, query, error));
    if (first->during)
        return ts_fail(error, TSEEK_E_USAGE, "a question with `during` cannot be moved");
    if (!first->moments != !query->moments)
        return ts_fail(error, TSEEK_E_USAGE, "a question has `moments` either always or never");
    const char *changed = query->flags && query->flags != first->flags ? "flags" : NULL;
    for (const field *each = fields; each < fields + TS_COUNT_OF(fields); each++) {
        const uint8_t *now = (const uint8_t *)query + each->offset;
        size_t size = compared_size(each->type);
        bool is_set;
        TS_TRY(check_value(each->type, now, &is_set, error));
        if (is_set && !moves_with_time(each) &&
            memcmp(now, (const uint8_t *)first + each->offset, size) != 0)
            changed = each->name;
    }
    return changed ? ts_fail(error, TSEEK_E_USAGE,
                             "only the times can change when a question is asked again, not `%s`",
                             changed)
                   : TSEEK_OK;
}

static bool is_about_window(const field *which) {
    return which->offset == offsetof(tseek_query, on) ||
           (which->offset >= offsetof(tseek_query, from) &&
            which->offset <= offsetof(tseek_query, nth));
}

static bool fits_meanwhile(const field *which) {
    bool is_naming = which->offset == offsetof(tseek_query, name_from) ||
                     which->offset == offsetof(tseek_query, rename);
    return (which->questions & FILTERED) == FILTERED && !is_naming && !is_about_window(which) &&
           which->offset != offsetof(tseek_query, columns);
}

static bool fits_against(const field *which) {
    return is_about_window(which) || which->offset == offsetof(tseek_query, traces);
}

static tseek_status read_second(const tseek_query *given, tseek_query *copy,
                                bool (*fits)(const field *), uint32_t flags, const char *rule,
                                tseek_error *error) {
    TS_TRY(ts_copy_sized(copy, sizeof *copy, given, "tseek_query", error));
    if (copy->flags & ~flags || copy->limit || copy->threads || copy->cancelled || copy->progress)
        return ts_fail(error, TSEEK_E_USAGE, "%s", rule);
    for (const field *each = fields; each < fields + TS_COUNT_OF(fields); each++) {
        bool is_set;
        TS_TRY(check_value(each->type, (const uint8_t *)copy + each->offset, &is_set, error));
        if (is_set && !fits(each))
            return ts_fail(error, TSEEK_E_USAGE, "%s; leave out `%s`", rule, each->name);
    }
    return TSEEK_OK;
}

tseek_status ts_read_meanwhile(const tseek_query *given, tseek_query *copy, tseek_error *error) {
    return read_second(given, copy, fits_meanwhile, TSEEK_QUERY_IGNORE_CASE,
                       "`meanwhile` takes filters alone, and shares the window and the naming",
                       error);
}

tseek_status ts_read_against(const tseek_query *given, tseek_query *copy, tseek_error *error) {
    return read_second(given, copy, fits_against, 0,
                       "`against` takes a window or `traces`, and shares all other filters", error);
}
