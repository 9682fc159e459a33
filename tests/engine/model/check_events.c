/* Holds listings and their counts against the model. */
#include "tests/engine/model/check.h"

void check_count(const session *opened, tseek_query query, const selection *found,
                 uint64_t *random) {
    (void)random;
    answer got;
    if (!answer_open(&got, opened, TSEEK_COUNT, &query, found->status))
        return;
    answer_next(&got);
    expect_number(&got, column(&got, "count"),
                  TS_MIN(found->rows.count, query.limit ? query.limit : UINT64_MAX));
    answer_close(&got);
}

enum { TRACE, START, DUR, TRACK, LABEL, KIND, DEPTH, NAME, CAT, UNFINISHED, VALUE, STACK, COLUMNS };
static const char *const column_names[COLUMNS] = {"trace",      "start",      "dur",   "track",
                                                  "track_name", "kind",       "depth", "name",
                                                  "cat",        "unfinished", "value", "stack"};

static void expect_sparse(const answer *got, const tseek_column *held, bool present,
                          int64_t value) {
    if (present)
        expect_number(got, held, value);
    else
        expect_text(got, held, NULL);
}

static void expect_event(const answer *got, const tseek_column *const *columns,
                         const session *opened, const session_row *row) {
    const model_trace *trace = &opened->traces[row->trace].model;
    const model_event *event = row->event;
    expect_number(got, columns[START], shown_time(opened, got->query, row->trace, event->start));
    expect_text(got, columns[TRACE], trace->path);
    expect_text(got, columns[TRACK], trace->tracks.items[event->track].key);
    expect_text(got, columns[LABEL], trace->tracks.items[event->track].label);
    expect_number(got, columns[DEPTH], event->depth);
    expect_number(got, columns[DUR], duration(event));
    expect_text(got, columns[KIND], kind_text(event->kind));
    expect_text(got, columns[NAME], name_text(event->name));
    expect_text(got, columns[CAT], event->cat);
    expect_sparse(got, columns[UNFINISHED], event->unfinished, true);
    expect_sparse(got, columns[VALUE], event->kind == TS_COUNTER, event->value);
    if (!columns[STACK])
        return;
    ts_buffer stack = {0};
    if (event->kind == TS_SAMPLE)
        put_stack(&stack, trace, event);
    expect_text(got, columns[STACK], (const char *)stack.data);
    ts_buffer_release(&stack);
}

void expect_events(answer *got, const session *opened, const session_rows *rows,
                   const uint64_t *lines) {
    const tseek_column *columns[COLUMNS] = {0}, *line = lines ? column(got, "line") : NULL;
    for (int i = 0; i < (got->query->flags & TSEEK_QUERY_ARGS ? COLUMNS : STACK); i++)
        columns[i] = column(got, column_names[i]);
    cr_assert_eq(columns[TRACE] != NULL, opened->count > 1);
    for (size_t i = 0; i < rows->count && answer_next(got); i++) {
        expect_event(got, columns, opened, &rows->items[i]);
        if (lines)
            expect_number(got, line, lines[i]);
    }
}

typedef struct {
    session_row row;
    size_t by_start;
} numbered_row;

static int compare_durations(const void *a, const void *b) {
    const numbered_row *x = a, *y = b;
    ORDER_BY(duration(y->row.event), duration(x->row.event));
    ORDER_BY(x->by_start, y->by_start);
    return 0;
}

void put_in_order(const tseek_query *query, session_row *rows, size_t count) {
    numbered_row *order = must_allocate(count * sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i] = (numbered_row){rows[i], i};
    if (query->sort)
        qsort(order, count, sizeof *order, compare_durations);
    for (size_t i = 0; i < count; i++)
        rows[i] = order[query->flags & TSEEK_QUERY_REVERSE ? count - 1 - i : i].row;
    free(order);
}

void check_events(const session *opened, tseek_query query, const selection *found,
                  uint64_t *random) {
    query.sort = one_in(random, 4) ? "dur" : NULL;
    query.flags |= one_in(random, 4) ? TSEEK_QUERY_REVERSE : 0;
    if (found->rows.count < 5000 && one_in(random, 3))
        query.flags |= TSEEK_QUERY_ARGS;
    answer got;
    if (!answer_open(&got, opened, TSEEK_EVENTS, &query, found->status))
        return;
    session_rows rows = {0};
    for (size_t i = 0; i < found->rows.count; i++)
        MUST_PUSH(&rows, found->rows.items[i]);
    put_in_order(&query, rows.items, rows.count);
    expect_events(&got, opened, &rows, NULL);
    free(rows.items);
    answer_close(&got);
}
