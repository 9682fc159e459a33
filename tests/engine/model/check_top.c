/* Holds `top` against the model. */
#include "tests/engine/model/check.h"

#include <inttypes.h>
#include <search.h>
#include <stdio.h>

/* Groupings that cost the brute force much are kept to selections of this size. */
enum { MOST_ROWS_FOR_ANY_GROUPING = 8000 };

/* Those from CALLER on are the costly ones. */
typedef enum {
    NAME,
    TRACK,
    TRACE,
    CAT,
    PROCESS,
    CALLER,
    STACK,
    CONTEXT,
    CORRELATION,
    LAUNCHER,
    LAUNCHER_STACK,
    LAUNCHER_ARG,
    PARTS
} part;
static const char *const part_names[] = {"name",     "track",          "trace",
                                         "cat",      "process",        "caller",
                                         "stack",    "arg:context",    "arg:correlation",
                                         "launcher", "launcher.stack", "launcher.arg:correlation"};
enum { COUNT, TOTAL, SELF, MAX, SUM, MEAN, PERCENTILE }; /* what rows can be sorted by */
static const char *const figure_names[] = {"count", "total", "self", "max", "sum", "mean", "p50"};
static const struct {
    const char *text, *column;
    size_t per_mille;
} percentiles[] = {
    {"50", "p50", 500}, {"0", "p0", 0}, {"99.9", "p99.9", 999}, {"100", "p100", 1000}};

typedef struct {
    const char *texts[PARTS]; /* NULL: no value */
    uint32_t trace;
    ts_buffer spelled[PARTS]; /* the texts that had to be made */
    ts_buffer stack;          /* with a NUL after each name, so that it sorts by frames */
    ts_int128 figures[PERCENTILE + 1];
    bool lacks[PERCENTILE + 1];
    TS_ARRAY(int64_t) durations;
    const model_event *latest; /* so that a recursive stack counts once */
    size_t rank_by_key;
} group;

typedef struct {
    ts_int128 least, most, sum;
    const char *least_at, *most_at;
} spread;

/* tsearch() and qsort() pass no context. */
static struct {
    part by[PARTS + 1]; /* for `across`, the member comes last for a while */
    size_t parts;
    unsigned sorted_by;
    void *tree;
    TS_ARRAY(group *) groups;
    const session *uncut;
    uint32_t *launches[MOST_SESSION_TRACES]; /* as last_launches() gives them */
    ts_int128 all_self;
    spread *spreads; /* by `rank_by_key` */
    size_t members;
} top;

static bool groups_by(part wanted) {
    for (size_t i = 0; i < top.parts; i++)
        if (top.by[i] == wanted)
            return true;
    return false;
}

static int compare_part(part by, const group *a, const group *b) {
    const char *x = a->texts[by], *y = b->texts[by];
    if (by == TRACE)
        return (int)a->trace - (int)b->trace;
    if (by == STACK)
        return ts_text_compare(ts_buffer_text(&a->stack), ts_buffer_text(&b->stack));
    if (x == y || !x || !y)
        return !!x - !!y;
    return by == TRACK || by == PROCESS ? strverscmp(x, y) : strcmp(x, y);
}

static int compare_keys(const void *a, const void *b) {
    int order = 0;
    for (size_t i = 0; i < top.parts && !order; i++)
        order = compare_part(top.by[i], a, b);
    return order;
}

/* The frame or event above an event, or above one of a sample's frames. */
static model_frame step_up(const model_trace *trace, const model_event *event, uint32_t above) {
    if (event->kind == TS_SAMPLE)
        return trace->frames.items[above];
    return (model_frame){trace->events.items[above].parent, trace->events.items[above].name};
}

static void put_frames(group *key, part by, const model_trace *trace, const model_event *event,
                       model_frame at) {
    if (at.parent != TS_NONE)
        put_frames(key, by, trace, event, step_up(trace, event, at.parent));
    if (by == STACK)
        ts_put(&key->stack, name_text(at.name), strlen(name_text(at.name)) + 1);
    ts_put_byte(&key->spelled[by], at.parent == TS_NONE ? '[' : ',');
    ts_put_json_string(&key->spelled[by], ts_text_of(name_text(at.name)));
}

static void set_stack(group *key, part by, const model_trace *trace, const model_event *event,
                      model_frame at) {
    if (!groups_by(by))
        return;
    put_frames(key, by, trace, event, at);
    ts_put(&key->spelled[by], "]", sizeof "]");
    key->texts[by] = (const char *)key->spelled[by].data;
}

/* 0 is no value. */
static void set_number(group *key, part by, int64_t number) {
    if (!groups_by(by) || !number)
        return;
    ts_put_format(&key->spelled[by], "%" PRId64, number);
    key->texts[by] = (const char *)key->spelled[by].data;
}

/* `frames` cuts the stack of the work, and not that of its launch. */
static void set_launcher(group *key, const model_event *work) {
    const model_trace *trace = &top.uncut->traces[key->trace].model;
    const model_event *events = trace->events.items;
    uint32_t launch = is_launch(work) ? TS_NONE : top.launches[key->trace][work->correlation];
    uint32_t above = launch == TS_NONE ? TS_NONE : events[launch].parent;
    if (above == TS_NONE)
        return;
    key->texts[LAUNCHER] = name_text(events[above].name);
    set_stack(key, LAUNCHER_STACK, trace, work, step_up(trace, work, above));
    while (above != TS_NONE && !events[above].correlation)
        above = events[above].parent;
    set_number(key, LAUNCHER_ARG, above == TS_NONE ? 0 : events[above].correlation);
}

static void release_group(group *held) {
    ts_buffer_release(&held->stack);
    for (size_t i = 0; i < PARTS; i++)
        ts_buffer_release(&held->spelled[i]);
    free(held->durations.items);
}

static group *group_of(const session *opened, const session_row *row, model_frame at) {
    const model_trace *trace = &opened->traces[row->trace].model;
    const model_event *event = row->event;
    const model_track *track = &trace->tracks.items[event->track];
    group key = {.texts = {name_text(at.name), track->key, trace->path, event->cat,
                           *track->process ? track->process : NULL},
                 .trace = row->trace};
    if (at.parent != TS_NONE)
        key.texts[CALLER] = name_text(step_up(trace, event, at.parent).name);
    set_stack(&key, STACK, trace, event, at);
    set_number(&key, CONTEXT, event->kind == TS_SAMPLE ? event->value : 0);
    set_number(&key, CORRELATION, event->correlation);
    set_launcher(&key, event);
    group **known = tfind(&key, &top.tree, compare_keys);
    if (known) {
        release_group(&key);
        return *known;
    }
    group *added = memcpy(must_allocate(sizeof key), &key, sizeof key);
    cr_assert_not_null(tsearch(added, &top.tree, compare_keys));
    return added;
}

static int64_t clipped(const model_event *event, window in) {
    return (int64_t)TS_MAX(TS_MIN(event->end, in.to) - TS_MAX(event->start, in.from), 0);
}

/* Work that is followed is not clipped, and nor are its children. */
static window window_of(const selection *found, uint32_t trace, const model_event *event) {
    return launch_of(found, trace, event) == LAUNCHED_INSIDE ? (window){INT64_MIN, INT64_MAX}
                                                             : found->windows[trace];
}

/* By event: the clipped time of its direct child spans, selected or not. */
static int64_t *time_in_children(const model_trace *trace, const selection *found,
                                 uint32_t number) {
    int64_t *times = must_allocate(trace->events.count * sizeof *times);
    for (size_t i = 0; i < trace->events.count; i++) {
        const model_event *child = &trace->events.items[i];
        if (child->kind == TS_SPAN && child->parent != TS_NONE)
            times[child->parent] +=
                clipped(child, window_of(found, number, &trace->events.items[child->parent]));
    }
    return times;
}

/* By name, the name filter chooses among the rows of a sample's frames. */
static group *add_event(const session *opened, const selection *found, const session_row *row,
                        int64_t time, int64_t self) {
    const model_event *event = row->event;
    model_frame at = {event->kind == TS_SAMPLE ? event->callers : event->parent, event->name};
    group *own = found->names[at.name] ? group_of(opened, row, at) : NULL;
    if (own) {
        own->figures[COUNT]++;
        own->figures[TOTAL] += time;
        own->figures[SUM] += time;
        own->figures[SELF] += self;
        own->figures[MAX] = TS_MAX(own->figures[MAX], time);
        own->latest = event;
        own->lacks[MEAN] |= event->kind == TS_SAMPLE;
        MUST_PUSH(&own->durations, duration(event));
    }
    while (event->kind == TS_SAMPLE && groups_by(NAME) && at.parent != TS_NONE) {
        at = step_up(&opened->traces[row->trace].model, event, at.parent);
        if (!found->names[at.name])
            continue;
        group *caller = group_of(opened, row, at);
        caller->figures[TOTAL] += caller->latest == event ? 0 : time;
        caller->figures[SUM] += caller->latest == event ? 0 : time;
        caller->latest = event;
        caller->lacks[MEAN] = true;
    }
    return own;
}

/* `groups` has the group of each span that was added up. */
static void take_back_nested_spans(const model_trace *trace, const selection *found,
                                   uint32_t number, group *const *groups) {
    const model_event *events = trace->events.items;
    for (size_t i = 0; i < trace->events.count; i++) {
        uint32_t above = groups[i] ? events[i].parent : TS_NONE;
        while (above != TS_NONE && groups[above] != groups[i])
            above = events[above].parent;
        if (above != TS_NONE)
            groups[i]->figures[TOTAL] -= clipped(&events[i], window_of(found, number, &events[i]));
    }
}

static void collect(const void *node, VISIT visit, int depth) {
    (void)depth;
    if (visit != postorder && visit != leaf)
        return;
    group *found = *(group *const *)node;
    found->rank_by_key = top.groups.count;
    MUST_PUSH(&top.groups, found);
}

static int compare_rows(const void *a, const void *b) {
    const group *x = *(group *const *)a, *y = *(group *const *)b;
    ORDER_BY(x->lacks[top.sorted_by], y->lacks[top.sorted_by]);
    ORDER_BY(y->figures[top.sorted_by], x->figures[top.sorted_by]);
    ORDER_BY(x->rank_by_key, y->rank_by_key);
    return 0;
}

static void add_rows(const session *opened, const tseek_query *query, const selection *found,
                     const selection *unnamed, bool all_async) {
    int64_t *in_children[MOST_SESSION_TRACES] = {0};
    group **span_groups[MOST_SESSION_TRACES] = {0};
    for (uint32_t i = 0; i < opened->count; i++) {
        in_children[i] = time_in_children(&opened->traces[i].model, found, i);
        span_groups[i] = must_allocate(opened->traces[i].model.events.count * sizeof(group *));
    }
    for (size_t i = 0; i < unnamed->rows.count; i++) {
        const session_row *row = &unnamed->rows.items[i];
        const model_trace *trace = &opened->traces[row->trace].model;
        const model_event *event = row->event;
        bool any_name = event->kind == TS_SAMPLE && groups_by(NAME);
        if (!has_time(event) || !(any_name || found->names[event->name]) ||
            (is_async(opened, row) && !all_async && !is_asked_for(top.uncut, query, row)))
            continue;
        int64_t time = clipped(event, window_of(found, row->trace, event));
        ptrdiff_t number = event - trace->events.items;
        group *own = add_event(opened, found, row, time, time - in_children[row->trace][number]);
        span_groups[row->trace][number] = event->kind == TS_SPAN ? own : NULL;
    }
    for (uint32_t i = 0; i < opened->count; i++) {
        take_back_nested_spans(&opened->traces[i].model, found, i, span_groups[i]);
        free(in_children[i]);
        free(span_groups[i]);
    }
}

static int compare_durations(const void *a, const void *b) {
    ORDER_BY(*(const int64_t *)a, *(const int64_t *)b);
    return 0;
}

static int64_t percentile_of(const group *row, size_t per_mille) {
    size_t rank = TS_MAX((row->durations.count * per_mille + 999) / 1000, 1);
    return row->durations.items[rank - 1];
}

static void finish_group(const tseek_query *query, group *row) {
    ts_int128 *figures = row->figures;
    if (!(query->flags & TSEEK_QUERY_SIGNED_SELF))
        figures[SELF] = TS_MAX(figures[SELF], 0);
    figures[MEAN] = row->lacks[MEAN] ? 0 : figures[SUM] / figures[COUNT];
    row->lacks[PERCENTILE] = !row->durations.count;
    if (row->durations.count && (query->percentiles.count || top.sorted_by == PERCENTILE)) {
        qsort(row->durations.items, row->durations.count, sizeof(int64_t), compare_durations);
        figures[PERCENTILE] = percentile_of(row, 500);
    }
}

/* Leaves the groups in the order of their keys. */
static void make_groups(const session *opened, const tseek_query *query, const selection *found) {
    tseek_query any_name = *query;
    any_name.names = any_name.grep = any_name.exclude = (tseek_strings){0};
    selection unnamed;
    select_all(opened, &any_name, &unnamed);
    add_rows(opened, query, found, &unnamed, false);
    if (!top.tree)
        add_rows(opened, query, found, &unnamed, true);
    selection_release(&unnamed);
    twalk(top.tree, collect);
    for (size_t i = 0; i < top.groups.count; i++)
        finish_group(query, top.groups.items[i]);
}

static void release_groups(void) {
    for (size_t i = 0; i < top.groups.count; i++)
        release_group(top.groups.items[i]);
    tdestroy(top.tree, free);
    top.tree = NULL;
    top.groups.count = 0;
}

static int compare_members(const void *a, const void *b) {
    return compare_part(top.by[top.parts], *(group *const *)a, *(group *const *)b);
}

/* `next` is the row's first group. Every member is tried, whether it has the row or not. */
static spread spread_of(group *const *members, size_t *next) {
    const group *first = top.groups.items[*next];
    spread found = {0};
    for (size_t i = 0; i < top.members; i++) {
        group *const *own = &top.groups.items[*next];
        bool has_row = *next < top.groups.count && !compare_members(own, &members[i]) &&
                       !compare_keys(first, *own);
        ts_int128 time = has_row ? (*own)->figures[top.sorted_by == TOTAL ? TOTAL : SELF] : 0;
        const char *member = members[i]->texts[top.by[top.parts]];
        *next += has_row;
        if (!i || time < found.least)
            found.least = time, found.least_at = member;
        if (!i || time > found.most)
            found.most = time, found.most_at = member;
        found.sum += time;
    }
    return found;
}

static void work_out_spreads(const session *opened, const tseek_query *query,
                             const selection *found) {
    top.by[top.parts++] = strcmp(query->across, "track") == 0 ? TRACK : TRACE;
    make_groups(opened, query, found);
    top.parts--;
    size_t count = top.groups.count;
    group **members = must_allocate(count * sizeof(group *));
    for (size_t i = 0; i < count; i++)
        members[i] = top.groups.items[i];
    qsort(members, count, sizeof(group *), compare_members);
    for (size_t i = 0; i < count; i++)
        if (!i || compare_members(&members[top.members - 1], &members[i]))
            members[top.members++] = members[i];
    top.spreads = must_allocate(count * sizeof *top.spreads);
    for (size_t next = 0, row = 0; next < count; row++)
        top.spreads[row] = spread_of(members, &next);
    free(members);
    release_groups();
}

static void work_out(const session *opened, const tseek_query *query, const selection *found) {
    if (query->across)
        work_out_spreads(opened, query, found);
    make_groups(opened, query, found);
    for (size_t i = 0; i < top.groups.count; i++)
        top.all_self += top.groups.items[i]->figures[SELF];
    if (top.groups.count)
        qsort(top.groups.items, top.groups.count, sizeof(group *), compare_rows);
}

/* A span that lies too deep becomes an instant, which nothing adds up. */
static void cut_stack(const model_trace *trace, model_event *event, uint64_t frames) {
    if (event->kind == TS_SPAN && event->depth >= frames)
        event->kind = TS_INSTANT;
    uint64_t length = 1;
    for (uint32_t at = event->callers; at != TS_NONE; at = trace->frames.items[at].parent)
        length++;
    for (; length > frames; length--) {
        event->name = trace->frames.items[event->callers].name;
        event->callers = trace->frames.items[event->callers].parent;
    }
}

/* Works it out for copies of the traces, whose stacks are cut. */
static void work_out_cut(const session *opened, const tseek_query *query, const selection *found) {
    session cut = *opened;
    for (uint32_t i = 0; i < cut.count; i++) {
        model_trace *trace = &cut.traces[i].model;
        size_t size = trace->events.count * sizeof(model_event);
        trace->events.items = memcpy(must_allocate(size), trace->events.items, size);
        for (size_t event = 0; event < trace->events.count; event++)
            cut_stack(trace, &trace->events.items[event], query->frames);
    }
    cut.rows.items = must_allocate(cut.rows.count * sizeof(session_row));
    for (size_t i = 0; i < cut.rows.count; i++) {
        session_row row = opened->rows.items[i];
        ptrdiff_t number = row.event - opened->traces[row.trace].model.events.items;
        row.event = &cut.traces[row.trace].model.events.items[number];
        cut.rows.items[i] = row;
    }
    work_out(&cut, query, found);
    for (uint32_t i = 0; i < cut.count; i++)
        free(cut.traces[i].model.events.items);
    free(cut.rows.items);
}

static void expect_figure(const answer *got, const char *name, bool lacks, ts_int128 expected) {
    if (lacks)
        expect_text(got, column(got, name), NULL);
    else
        expect_number(got, column(got, name), expected);
}

/* It is null if the divisor is 0. */
static void expect_ratio(const answer *got, const char *name, double dividend, ts_int128 divisor) {
    const tseek_column *held = column(got, name);
    cr_assert_eq(held->present[got->row], divisor != 0, "%s", name);
    if (divisor)
        cr_assert_eq(((const double *)held->values)[got->row], dividend / (double)divisor, "%s",
                     name);
}

static void expect_spread(const answer *got, const spread *expected) {
    ts_int128 members = (ts_int128)top.members;
    ts_int128 remainder = (expected->sum % members + members) % members;
    expect_figure(got, "least", false, expected->least);
    expect_figure(got, "average", false, (expected->sum - remainder) / members);
    expect_figure(got, "most", false, expected->most);
    expect_text(got, column(got, "least_at"), expected->least_at);
    expect_text(got, column(got, "most_at"), expected->most_at);
    expect_ratio(got, "imbalance", (double)expected->most * (double)members, expected->sum);
}

static void expect_group(const answer *got, const group *expected) {
    for (size_t i = 0; i < top.parts; i++)
        expect_text(got, column(got, part_names[top.by[i]]), expected->texts[top.by[i]]);
    for (size_t i = 0; i <= TS_MAX(MEAN, top.sorted_by); i++)
        expect_figure(got, figure_names[i], expected->lacks[i], expected->figures[i]);
    expect_ratio(got, "share", (double)expected->figures[SELF], top.all_self);
    bool lacks = expected->lacks[PERCENTILE];
    for (size_t i = 0; i < got->query->percentiles.count; i++)
        expect_figure(got, percentiles[i].column, lacks,
                      lacks ? 0 : percentile_of(expected, percentiles[i].per_mille));
    if (top.spreads)
        expect_spread(got, &top.spreads[expected->rank_by_key]);
}

static void add_options(tseek_query *query, bool any_grouping, uint64_t *random) {
    top.parts = 0;
    while (!top.parts || one_in(random, 2)) {
        part by = (part)random_below(random, any_grouping && one_in(random, 2) ? PARTS : CALLER);
        if (groups_by(by))
            continue;
        top.by[top.parts++] = by;
        add_string(&query->by, part_names[by]);
    }
    top.sorted_by = (unsigned)random_below(random, any_grouping ? PERCENTILE + 1 : PERCENTILE);
    query->sort = top.sorted_by == SELF ? NULL : figure_names[top.sorted_by];
    query->flags |= one_in(random, 4) ? TSEEK_QUERY_SIGNED_SELF : 0;
    query->flags |= one_in(random, 4) ? TSEEK_QUERY_ASYNC : 0;
    if (any_grouping && one_in(random, 3))
        for (size_t i = 0; i < TS_COUNT_OF(percentiles); i++)
            add_string(&query->percentiles, percentiles[i].text);
    if (any_grouping && one_in(random, 4))
        query->across = one_in(random, 2) ? "track" : "trace";
    if (one_in(random, 5) && !query->during) /* which chooses among the spans that were cut too */
        query->frames = 1 + random_below(random, 4);
}

void check_top(const session *opened, tseek_query query, const selection *found, uint64_t *random) {
    add_options(&query, found->rows.count <= MOST_ROWS_FOR_ANY_GROUPING || one_in(random, 16),
                random);
    answer got;
    if (!answer_open(&got, opened, TSEEK_TOP, &query, found->status))
        return;
    top.uncut = opened;
    for (uint32_t i = 0; i < opened->count; i++)
        top.launches[i] = last_launches(&opened->traces[i].model);
    (query.frames ? work_out_cut : work_out)(opened, &query, found);
    size_t given = 0;
    for (; given < top.groups.count && answer_next(&got); given++)
        expect_group(&got, top.groups.items[given]);
    cr_assert_eq(answer_close(&got).rows_left_out, top.groups.count - given);
    release_groups();
    free(top.groups.items);
    free(top.spreads);
    for (uint32_t i = 0; i < opened->count; i++)
        free(top.launches[i]);
    memset(&top, 0, sizeof top);
}
