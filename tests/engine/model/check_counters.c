#include "tests/engine/model/check.h"

#include <math.h>

/* A record, and then the row of which it is the first. */
typedef struct {
    uint32_t trace, track, name;
    ts_int128 interval; /* -1 before the window */
    const model_event *first, *last;
    int64_t count, least, most;
    ts_int128 sum, delta;
    long double rate, rate_size; /* the sum of the tracks' rates, and of their sizes */
    bool has_rate;
} stretch;

typedef TS_ARRAY(stretch) stretches;

static int compare_keys(const stretch *x, const stretch *y) {
    ORDER_BY(x->trace, y->trace);
    ORDER_BY(x->track, y->track);
    if (x->name != y->name)
        return strcmp(name_text(x->name), name_text(y->name));
    ORDER_BY(x->interval, y->interval);
    return 0;
}

static int compare_times(const model_event *x, const model_event *y) {
    ORDER_BY(x->start, y->start);
    ORDER_BY(x->place, y->place);
    return 0;
}

static int compare_stretches(const void *a, const void *b) {
    const stretch *x = a, *y = b;
    int order = compare_keys(x, y);
    return order ? order : compare_times(x->first, y->first);
}

static void sort_and_join(stretches *all) {
    if (!all->count)
        return;
    qsort(all->items, all->count, sizeof *all->items, compare_stretches);
    stretch *into = all->items;
    for (const stretch *next = into + 1; next < all->items + all->count; next++) {
        if (compare_keys(into, next)) {
            *++into = *next;
            continue;
        }
        into->last = compare_times(into->last, next->last) < 0 ? next->last : into->last;
        into->count += next->count;
        into->least = TS_MIN(into->least, next->least);
        into->most = TS_MAX(into->most, next->most);
        into->sum += next->sum;
        into->delta += next->delta;
        into->rate += next->rate;
        into->rate_size += next->rate_size;
        into->has_rate |= next->has_rate;
    }
    all->count = (size_t)(into + 1 - all->items);
}

static ts_int128 window_start(const session *opened, const selection *found, uint32_t trace) {
    ts_int128 from = found->windows[trace].from;
    return from < INT64_MIN ? -opened->traces[trace].to_axis : from;
}

static void add_record(stretches *all, const session_row *row, ts_int128 interval) {
    const model_event *event = row->event;
    if (event->kind == TS_COUNTER)
        MUST_PUSH(all, (stretch){row->trace, event->track, event->name, interval, event, event, 1,
                                 event->value, event->value, .sum = event->value});
}

static void find_changes(stretches *all, bool by_name) {
    stretch before = {0};
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++) {
        stretch row = all->items[i];
        bool goes_on = before.count && before.trace == row.trace && before.track == row.track &&
                       before.name == row.name;
        const model_event *base = goes_on ? before.last : row.first;
        before = row;
        row.delta = (ts_int128)row.last->value - base->value;
        row.has_rate = row.last->start > base->start;
        row.rate = row.has_rate ? row.delta * 1e9L / (row.last->start - base->start) : 0;
        row.rate_size = fabsl(row.rate);
        row.track = by_name ? 0 : row.track;
        if (row.interval >= 0)
            all->items[kept++] = row;
    }
    all->count = kept;
}

static stretches work_out(const session *opened, const tseek_query *query, const selection *found) {
    stretches all = {0};
    for (const session_row *row = found->rows.items; row < found->rows.items + found->rows.count;
         row++) {
        ts_int128 elapsed = row->event->start - window_start(opened, found, row->trace);
        add_record(&all, row, query->every ? elapsed / query->every : 0);
    }
    for (size_t i = 0; i < found->earlier.count; i++)
        add_record(&all, &found->earlier.items[i], -1);
    sort_and_join(&all);
    find_changes(&all, query->by.count);
    sort_and_join(&all);
    return all;
}

static void expect_near(const answer *got, const char *name, long double expected,
                        long double size) {
    const tseek_column *held = column(got, name);
    double value = ((const double *)held->values)[got->row];
    if (!held->present[got->row] || fabsl(value - expected) > size * 1e-12L)
        cr_assert_fail("%s is %g, not %Lg\n%s", name, value, expected, describe_query(got->query));
}

static void expect_stretch(const answer *got, const session *opened, const selection *found,
                           const stretch *row) {
    const model_trace *trace = &opened->traces[row->trace].model;
    expect_text(got, column(got, "trace"), trace->path);
    if (!got->query->by.count) {
        expect_text(got, column(got, "track"), trace->tracks.items[row->track].key);
        expect_text(got, column(got, "track_name"), trace->tracks.items[row->track].label);
    }
    expect_text(got, column(got, "name"), name_text(row->name));
    ts_int128 start = window_start(opened, found, row->trace) + row->interval * got->query->every;
    expect_number(got, column(got, "start"),
                  shown_time(opened, got->query, row->trace, (int64_t)start));
    expect_number(got, column(got, "count"), row->count);
    expect_number(got, column(got, "first"), row->first->value);
    expect_number(got, column(got, "last"), row->last->value);
    expect_number(got, column(got, "min"), row->least);
    expect_number(got, column(got, "max"), row->most);
    expect_number(got, column(got, "delta"), row->delta);
    long double mean = (long double)row->sum / row->count;
    expect_near(got, "mean", mean, fabsl(mean));
    if (row->has_rate)
        expect_near(got, "rate", row->rate, row->rate_size);
    else
        expect_text(got, column(got, "rate"), NULL);
}

void check_counters(const session *opened, tseek_query query, const selection *found,
                    uint64_t *random) {
    if (one_in(random, 3))
        add_string(&query.by, "name");
    if (one_in(random, 2))
        query.every = 1 + (opened->length >> random_below(random, 12));
    answer got;
    if (!answer_open(&got, opened, TSEEK_COUNTERS, &query, found->status))
        return;
    stretches expected = work_out(opened, &query, found);
    for (size_t i = 0; i < expected.count && answer_next(&got); i++)
        expect_stretch(&got, opened, found, &expected.items[i]);
    answer_close(&got);
    free(expected.items);
}
