/* Invents queries, and describes one that failed. */
#include "tests/engine/model/session.h"

#include <inttypes.h>

#define ONE_OF(random, ...)                                                                        \
    ((const char *[]){                                                                             \
        __VA_ARGS__})[random_below(random, TS_COUNT_OF(((const char *[]){__VA_ARGS__})))]

enum { ODDS_OF_A_FILTER = 7, LIST_POOL = 1 << 18 };

void add_string(tseek_strings *list, const char *string) {
    static const char *pool[LIST_POOL];
    static size_t used;
    cr_assert_lt(used + list->count, LIST_POOL);
    const char **items = pool + used;
    for (size_t i = 0; i < list->count; i++)
        items[i] = list->items[i];
    items[list->count++] = string;
    list->items = items;
    used += list->count;
}

static const session_row *random_row(const session *opened, uint64_t *random) {
    return &opened->rows.items[random_below(random, opened->rows.count)];
}

int64_t random_time(const session *opened, uint64_t *random) {
    if (one_in(random, 5))
        return (int64_t)random_below(random, 2 * (uint64_t)opened->length) - opened->length / 2;
    const session_row *row = random_row(opened, random);
    if (one_in(random, 10))
        return (one_in(random, 2) ? opened->length : 0) + (int64_t)random_below(random, 3) - 1;
    return row->axis_start + (one_in(random, 2) ? row->event->end - row->event->start : 0) +
           (one_in(random, 2) ? (int64_t)random_below(random, 3) - 1 : 0);
}

tseek_time anchored(const session *opened, int64_t axis, uint64_t *random) {
    const session_trace *first = opened->traces;
    if (one_in(random, 4))
        return (tseek_time){axis - first->to_axis + first->to_clock, TSEEK_ON_CLOCK};
    return one_in(random, 3) ? (tseek_time){axis - opened->length, TSEEK_FROM_END}
                             : (tseek_time){axis, TSEEK_FROM_START};
}

static void add_during(const session *opened, tseek_query *query, uint64_t *random) {
    query->during = name_text(random_row(opened, random)->event->name);
    query->nth = one_in(random, 3) ? TSEEK_LONGEST : (int64_t)random_skewed(random, 40);
    if (query->nth != TSEEK_LONGEST && one_in(random, 2))
        query->nth = -query->nth;
}

static void add_window(const session *opened, tseek_query *query, uint64_t *random) {
    int64_t one = random_time(opened, random), other = random_time(opened, random);
    int64_t from = TS_MIN(one, other), to = TS_MAX(one, other);
    if (one_in(random, 2))
        to = from + ((to - from) >> random_below(random, 24));
    uint64_t given = 1 + random_below(random, 6);
    query->from = given & 1 ? anchored(opened, from, random) : (tseek_time){0};
    query->to = given & 2 ? anchored(opened, to, random) : (tseek_time){0};
    query->length = given & 4 ? TS_MAX(to - from, 1) : 0;
}

static const char *random_track(const session *opened, uint64_t *random) {
    const model_trace *trace = &opened->traces[random_below(random, opened->count)].model;
    const model_track *track = &trace->tracks.items[random_below(random, trace->tracks.count)];
    return one_in(random, 4)   ? ONE_OF(random, "*1", "1*", "w?rk*", "*[0-3]", "*async*", "*", "9")
           : one_in(random, 3) ? track->label
                               : track->key;
}

static const char *random_pattern(uint64_t *random) {
    return ONE_OF(random, "solve", "^draw$", "draw|main", "^f1", "[0-9]{2}", "rare", "e$", "^S");
}

static bool wants_another(const tseek_strings *list, uint64_t *random) {
    return one_in(random, list->count ? 3 : ODDS_OF_A_FILTER);
}

static void add_lists(const session *opened, tseek_query *query, uint64_t *random) {
    while (wants_another(&query->tracks, random))
        add_string(&query->tracks, random_track(opened, random));
    while (wants_another(&query->names, random))
        add_string(&query->names, one_in(random, 4)
                                      ? ONE_OF(random, "rare", "rare", "main", "nobody", "cpu")
                                      : name_text(random_row(opened, random)->event->name));
    while (wants_another(&query->grep, random))
        add_string(&query->grep, random_pattern(random));
    while (wants_another(&query->exclude, random))
        add_string(&query->exclude, random_pattern(random));
    while (wants_another(&query->under, random))
        add_string(&query->under, random_pattern(random));
    while (wants_another(&query->kinds, random))
        add_string(&query->kinds, ONE_OF(random, "span", "span", "instant", "sample", "sample",
                                         "counter", "switch"));
    while (random_row(opened, random)->event->cat ? wants_another(&query->cats, random)
                                                  : one_in(random, 50))
        add_string(&query->cats, ONE_OF(random, "cpu", "gpu", "cpu,gpu", "net", "pu"));
}

tseek_query random_query(const session *opened, uint64_t *random) {
    tseek_query query = {.size = sizeof query, .threads = (uint32_t)random_below(random, 5)};
    query.flags |= one_in(random, 3) ? TSEEK_QUERY_ABSOLUTE : 0;
    query.flags |= one_in(random, 3) ? TSEEK_QUERY_IGNORE_CASE : 0;
    if (one_in(random, ODDS_OF_A_FILTER))
        add_during(opened, &query, random);
    else if (!one_in(random, 4))
        add_window(opened, &query, random);
    if (one_in(random, ODDS_OF_A_FILTER))
        query.after = anchored(opened, random_time(opened, random), random);
    if (one_in(random, ODDS_OF_A_FILTER))
        query.before = anchored(opened, random_time(opened, random), random);
    add_lists(opened, &query, random);
    if (one_in(random, ODDS_OF_A_FILTER)) {
        const model_event *event = random_row(opened, random)->event;
        query.min_dur = event->end - event->start + (int64_t)random_below(random, 2);
    }
    if (one_in(random, ODDS_OF_A_FILTER))
        query.max_dur = (tseek_optional){duration(random_row(opened, random)->event), true};
    if (one_in(random, ODDS_OF_A_FILTER))
        query.levels = 1 + random_below(random, 5);
    if (one_in(random, 4))
        query.limit = 1 + random_skewed(random, 5000);
    return query;
}

static void put_list(ts_buffer *out, const char *field, tseek_strings list) {
    for (size_t i = 0; i < list.count; i++)
        ts_put_format(out, " %s='%s'", field, list.items[i]);
}

const char *describe_query(const tseek_query *query) {
    ts_buffer out = {0};
    ts_put_format(&out,
                  "flags=%u threads=%u from=%d:%" PRId64 " to=%d:%" PRId64 " length=%" PRId64
                  " during=%s nth=%" PRId64 " min_dur=%" PRId64 " levels=%" PRIu64 " limit=%" PRIu64
                  " sort=%s",
                  query->flags, query->threads, query->from.anchor, query->from.ns,
                  query->to.anchor, query->to.ns, query->length, query->during ? query->during : "",
                  query->nth, query->min_dur, query->levels, query->limit,
                  query->sort ? query->sort : "");
    ts_put_format(&out, " after=%d:%" PRId64 " before=%d:%" PRId64 " moments=%zu",
                  query->after.anchor, query->after.ns, query->before.anchor, query->before.ns,
                  query->moment_count);
    if (query->across || query->frames)
        ts_put_format(&out, " across=%s frames=%" PRIu64, query->across ? query->across : "",
                      query->frames);
    if (query->max_dur.is_set)
        ts_put_format(&out, " max_dur=%" PRId64, query->max_dur.value);
    put_list(&out, "tracks", query->tracks);
    put_list(&out, "names", query->names);
    put_list(&out, "grep", query->grep);
    put_list(&out, "exclude", query->exclude);
    put_list(&out, "under", query->under);
    put_list(&out, "kinds", query->kinds);
    put_list(&out, "cats", query->cats);
    put_list(&out, "by", query->by);
    put_list(&out, "percentiles", query->percentiles);
    return keep(out).bytes;
}
