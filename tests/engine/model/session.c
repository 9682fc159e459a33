/* Opens model traces, and puts their events in order. */
#include "tests/engine/model/session.h"

static int compare_rows(const void *a, const void *b) {
    const session_row *x = a, *y = b;
    ORDER_BY(x->axis_start, y->axis_start);
    ORDER_BY(x->trace, y->trace);
    ORDER_BY(x->event->track, y->event->track);
    ORDER_BY(x->event->depth, y->event->depth);
    ORDER_BY(x->event->place, y->event->place);
    return 0;
}

static void align(session *opened, bool by_start) {
    session_trace *traces = opened->traces, *end = traces + opened->count;
    int64_t least = INT64_MAX;
    for (session_trace *trace = traces; trace < end; trace++) {
        trace->to_clock = opened->count > 1 && !by_start ? trace->model.origin : 0;
        least = TS_MIN(least, trace->model.start + trace->to_clock);
    }
    for (session_trace *trace = traces; trace < end; trace++) {
        trace->to_axis = by_start ? -trace->model.start : trace->to_clock - least;
        opened->length = TS_MAX(opened->length, trace->model.end + trace->to_axis);
        for (size_t i = 0; i < trace->model.events.count; i++) {
            const model_event *event = &trace->model.events.items[i];
            MUST_PUSH(&opened->rows, (session_row){event, event->start + trace->to_axis,
                                                   (uint32_t)(trace - traces)});
        }
    }
    cr_assert_gt(opened->rows.count, 0);
    qsort(opened->rows.items, opened->rows.count, sizeof(session_row), compare_rows);
}

void session_open(session *opened, const model_shape shapes[MOST_SESSION_TRACES],
                  tseek_options options, uint64_t *random) {
    *opened = (session){0};
    const char *paths[MOST_SESSION_TRACES];
    for (uint32_t i = 0; i < MOST_SESSION_TRACES && shapes[i].write; i++, opened->count++) {
        model_trace *model = &opened->traces[i].model;
        *model = model_make(&shapes[i], random);
        paths[i] = model->path;
        opened->names = TS_MAX(opened->names, FIRST_USUAL_NAME + shapes[i].names);
        if (model->reader_option)
            options.reader_options = (tseek_strings){&model->reader_option, 1};
    }
    align(opened, options.flags & TSEEK_OPEN_ALIGN_START);
    options.size = sizeof options;
    tseek_error *error;
    if (tseek_open(paths, opened->count, &options, &opened->library, &error) != TSEEK_OK)
        cr_assert_fail("%s", tseek_error_message(error));
}

void session_close(session *opened) {
    tseek_close(opened->library);
    for (uint32_t i = 0; i < opened->count; i++)
        model_release(&opened->traces[i].model);
    free(opened->rows.items);
}

int64_t shown_time(const session *opened, const tseek_query *query, uint32_t trace, int64_t time) {
    const session_trace *own = &opened->traces[trace];
    return time + (query->flags & TSEEK_QUERY_ABSOLUTE ? own->to_clock : own->to_axis);
}
