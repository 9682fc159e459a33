/* Holds `tracks` and `names` against the model. */
#include "tests/engine/model/check.h"

typedef struct {
    int64_t start, end;
    uint64_t count;
} reach;

static void widen(reach *range, const model_event *event) {
    range->start = range->count ? TS_MIN(range->start, event->start) : event->start;
    range->end = range->count ? TS_MAX(range->end, event->end) : event->end;
    range->count++;
}

static void expect_reach(const answer *got, const session *opened, uint32_t trace, uint64_t events,
                         const reach *range) {
    expect_text(got, column(got, "trace"), opened->traces[trace].model.path);
    expect_number(got, column(got, "events"), events);
    if (range->count) {
        expect_number(got, column(got, "start"),
                      shown_time(opened, got->query, trace, range->start));
        expect_number(got, column(got, "end"), shown_time(opened, got->query, trace, range->end));
    } else {
        expect_text(got, column(got, "start"), NULL);
        expect_text(got, column(got, "end"), NULL);
    }
}

void check_tracks(const session *opened, tseek_query query, const selection *found,
                  uint64_t *random) {
    (void)random;
    query = (tseek_query){
        .size = sizeof query, .flags = query.flags, .tracks = query.tracks, .limit = query.limit};
    answer got;
    if (found->status || !answer_open(&got, opened, TSEEK_TRACKS, &query, TSEEK_OK))
        return;
    for (uint32_t number = 0; number < opened->count; number++) {
        const model_trace *trace = &opened->traces[number].model;
        reach *ranges = must_allocate(trace->tracks.count * sizeof *ranges);
        for (size_t i = 0; i < trace->events.count; i++)
            widen(&ranges[trace->events.items[i].track], &trace->events.items[i]);
        for (size_t track = 0; track < trace->tracks.count; track++) {
            if (!found->tracks[number][track] || !answer_next(&got))
                continue;
            expect_text(&got, column(&got, "track"), trace->tracks.items[track].key);
            expect_text(&got, column(&got, "track_name"), trace->tracks.items[track].label);
            expect_reach(&got, opened, number, ranges[track].count, &ranges[track]);
        }
        free(ranges);
    }
    answer_close(&got);
}

typedef struct {
    uint32_t name;
    reach events, as_caller;
} name_use;

static int compare_names(const void *a, const void *b) {
    return strcmp(name_text(((const name_use *)a)->name), name_text(((const name_use *)b)->name));
}

/* In the order of the names' bytes. */
static name_use *find_uses(const model_trace *trace, uint32_t names) {
    name_use *uses = must_allocate(names * sizeof *uses);
    for (uint32_t name = 0; name < names; name++)
        uses[name].name = name;
    for (size_t i = 0; i < trace->events.count; i++) {
        const model_event *event = &trace->events.items[i];
        widen(&uses[event->name].events, event);
        for (uint32_t at = event->callers; at != TS_NONE; at = trace->frames.items[at].parent)
            widen(&uses[trace->frames.items[at].name].as_caller, event);
    }
    qsort(uses, names, sizeof *uses, compare_names);
    return uses;
}

void check_names(const session *opened, tseek_query query, const selection *found,
                 uint64_t *random) {
    (void)random;
    query = (tseek_query){.size = sizeof query,
                          .flags = query.flags,
                          .names = query.names,
                          .grep = query.grep,
                          .exclude = query.exclude,
                          .rename = query.rename,
                          .limit = query.limit};
    answer got;
    if (found->status || opened->naming == NAMED_BY_ARG ||
        !answer_open(&got, opened, TSEEK_NAMES, &query, TSEEK_OK))
        return;
    for (uint32_t number = 0; number < opened->count; number++) {
        name_use *uses = find_uses(&opened->traces[number].model, opened->names);
        for (const name_use *use = uses; use < uses + opened->names; use++) {
            const reach *range = use->events.count ? &use->events : &use->as_caller;
            if (!found->names[use->name] || !range->count || !answer_next(&got))
                continue;
            expect_text(&got, column(&got, "name"), name_text(use->name));
            expect_reach(&got, opened, number, use->events.count, range);
        }
        free(uses);
    }
    answer_close(&got);
}
