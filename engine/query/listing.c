/* Blocks are opened by least start, sorted into runs, and merged. If too many are open at once, all
 * that is left goes through the external sorter, whose output is then one more run. */
#include "engine/query/listing.h"

enum { SORTER_RUN_ROWS = 512 };

typedef struct {
    size_t next, count, capacity;
    bool from_sorter;
    ts_listed rows[];
} run;

static run *run_of(size_t item) {
    return (run *)item; /* NOLINT(performance-no-int-to-ptr) */
}

static ts_listed *head_of(run *source) {
    return &source->rows[source->next];
}

static int compare_runs(const void *context, size_t a, size_t b) {
    (void)context;
    return ts_listed_compare(head_of(run_of(a)), head_of(run_of(b)));
}

#define RUN_TIES ((ts_tie_break){compare_runs, NULL})

static int compare_rows(const void *context, size_t a, size_t b) {
    const ts_listed *rows = context;
    return ts_listed_compare(&rows[a], &rows[b]);
}

static size_t run_bytes(size_t capacity) {
    return sizeof(run) + capacity * sizeof(ts_listed);
}

/* Also makes room in the heap, so that push_run() cannot fail. */
static run *new_run(ts_listing *listing, size_t capacity) {
    run *made =
        TS_RESERVE(&listing->heap, listing->heap.count + 1) ? malloc(run_bytes(capacity)) : NULL;
    if (made) {
        *made = (run){.count = capacity, .capacity = capacity};
        listing->open_bytes += run_bytes(capacity);
    }
    return made;
}

static void free_run(ts_listing *listing, run *source) {
    listing->open_bytes -= run_bytes(source->capacity);
    free(source);
}

static void push_run(ts_listing *listing, run *source) {
    listing->heap.items[listing->heap.count++] =
        ts_listed_rank(head_of(source), listing->order, (size_t)source);
    ts_heap_rise(listing->heap.items, listing->heap.count, RUN_TIES);
}

static tseek_status refill(ts_listing *listing, run *source, tseek_error *error) {
    source->next = source->count = 0;
    tseek_status status = TSEEK_OK;
    while (source->count < source->capacity &&
           (status = ts_listed_sorter_next(listing->sorter, &source->rows[source->count], error)) ==
               TSEEK_OK)
        source->count++;
    return status;
}

static tseek_status push_sorter(ts_listing *listing, tseek_error *error) {
    run *source = new_run(listing, SORTER_RUN_ROWS);
    if (!source)
        return ts_fail_memory(error);
    source->from_sorter = true;
    tseek_status status = refill(listing, source, error);
    if (source->count)
        push_run(listing, source);
    else
        free_run(listing, source);
    return status < 0 ? status : TSEEK_OK;
}

/* Fills listing->rows from the next block that starts by `until`, or gives TSEEK_END. */
static tseek_status read_block(ts_listing *listing, uint64_t until, tseek_error *error) {
    const ts_selection *selection;
    uint32_t block;
    tseek_status status = ts_frontier_next(&listing->frontier, until, &selection, &block, error);
    if (status != TSEEK_OK)
        return status;
    ts_scanner_bind(&listing->scanner, selection, error);
    return ts_list_block(&listing->scanner, block, &listing->rows);
}

static tseek_status spill_rows(ts_listing *listing, const ts_listed *rows, size_t count,
                               tseek_error *error) {
    for (size_t i = 0; i < count; i++)
        TS_TRY(ts_listed_sorter_add(listing->sorter, 0, &rows[i], listing->order, error));
    return TSEEK_OK;
}

static tseek_status spill_the_rest(ts_listing *listing, tseek_error *error) {
    TS_TRY(ts_listed_sorter_open(listing->plan, 1, &listing->sorter, error));
    tseek_status status;
    while ((status = read_block(listing, UINT64_MAX, error)) == TSEEK_OK)
        TS_TRY(spill_rows(listing, listing->rows.items, listing->rows.count, error));
    TS_TRY(status);
    return push_sorter(listing, error);
}

static tseek_status push_rows(ts_listing *listing, tseek_error *error) {
    size_t count = listing->rows.count;
    const ts_listed *rows = listing->rows.items;
    run *source = TS_RESERVE(&listing->ranks, 2 * count) ? new_run(listing, count) : NULL;
    if (!source)
        return ts_fail_memory(error);
    ts_ranked *ranks = listing->ranks.items;
    for (size_t i = 0; i < count; i++)
        ranks[i] = ts_listed_rank(&rows[i], TS_BY_START, i);
    ts_sort_ranked(ranks, ranks + count, count, (ts_tie_break){compare_rows, rows});
    for (size_t i = 0; i < count; i++)
        source->rows[i] = rows[ranks[i].item];
    push_run(listing, source);
    return TSEEK_OK;
}

static uint64_t least_open_start(const ts_listing *listing) {
    return listing->heap.count ? listing->heap.items->major : UINT64_MAX;
}

static tseek_status open_due_blocks(ts_listing *listing, tseek_error *error) {
    tseek_status status;
    while ((status = read_block(listing, least_open_start(listing), error)) == TSEEK_OK) {
        if (listing->rows.count)
            TS_TRY(push_rows(listing, error));
        if (listing->open_bytes > listing->plan->trace->request.memory / 3)
            return spill_the_rest(listing, error);
    }
    return status < 0 ? status : TSEEK_OK;
}

/* Moves past the event last given. */
static tseek_status advance(ts_listing *listing, tseek_error *error) {
    run *source = run_of(listing->heap.items->item), *rest = NULL;
    ts_listed *given = head_of(source);
    if (TS_UNLIKELY(given->event.repeat > 1)) {
        int64_t dur = given->event.end - given->event.start;
        given->event.repeat--;
        given->event.start += dur;
        given->event.end += dur;
        given->axis_start += dur;
        /* Later rows of its run may fall among its repeats, so it goes on as a run of its own. */
        if (source->capacity > 1) {
            if (!(rest = new_run(listing, 1)))
                return ts_fail_memory(error);
            rest->rows[0] = *given;
            source->next++;
        }
    } else {
        source->next++;
    }
    tseek_status status = TSEEK_OK;
    if (TS_UNLIKELY(source->next == source->count) && source->from_sorter)
        status = refill(listing, source, error);
    ts_ranked *heap = listing->heap.items;
    if (TS_LIKELY(source->next < source->count)) {
        heap[0] = ts_listed_rank(head_of(source), listing->order, (size_t)source);
    } else {
        heap[0] = heap[--listing->heap.count];
        free_run(listing, source);
    }
    ts_heap_sink(heap, listing->heap.count, RUN_TIES);
    if (rest)
        push_run(listing, rest);
    return status < 0 ? status : TSEEK_OK;
}

tseek_status ts_listing_next(ts_listing *listing, const ts_listed **row, tseek_error *error) {
    if (TS_LIKELY(listing->first_given && listing->heap.count))
        TS_TRY(advance(listing, error));
    listing->first_given = true;
    if (listing->frontier.nodes.count &&
        ts_frontier_start(&listing->frontier) <= least_open_start(listing))
        TS_TRY(open_due_blocks(listing, error));
    if (!listing->heap.count)
        return TSEEK_END;
    *row = head_of(run_of(listing->heap.items->item));
    return TSEEK_OK;
}

tseek_status ts_listing_open(ts_listing *listing, const ts_plan *plan, ts_listing_order order,
                             uint64_t limit, tseek_error *error) {
    *listing = (ts_listing){.plan = plan, .order = order};
    ts_scanner_init(&listing->scanner, plan, 0);
    if (order == TS_BY_START)
        return ts_frontier_open(&listing->frontier, plan, error);
    TS_TRY(ts_sort_by_duration(plan, limit, &listing->sorter, error));
    return push_sorter(listing, error);
}

void ts_listing_close(ts_listing *listing) {
    for (size_t i = 0; i < listing->heap.count; i++)
        free_run(listing, run_of(listing->heap.items[i].item));
    free(listing->heap.items);
    free(listing->ranks.items);
    free(listing->rows.items);
    ts_sorter_close(listing->sorter);
    ts_scanner_release(&listing->scanner);
    ts_frontier_release(&listing->frontier);
    *listing = (ts_listing){0};
}
