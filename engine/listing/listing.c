/* The merge gives a repeated row once. Its later events wait in a heap, and are given in their
 * turn. */
#include "engine/listing/listing.h"

static ts_sort_entry sort_entry(const ts_listing *listing, const ts_listed *row) {
    return ts_listed_sort_entry(row, listing->order, (size_t)row);
}

static int compare_backwards(const void *context, size_t a, size_t b) {
    return ts_compare_listed_items(context, b, a);
}

static ts_tie_break ties(const ts_listing *listing) {
    return listing->order == TS_SHORTEST_FIRST ? (ts_tie_break){compare_backwards, NULL}
                                               : TS_TIES_BY_LISTED;
}

static void step(const ts_listing *listing, ts_listed *row) {
    row->event.repeat--;
    ts_listed_move(row, listing->order == TS_SHORTEST_FIRST ? -1 : 1);
}

static const ts_listed *take_repeat(ts_listing *listing) {
    ts_sort_entry *heap = listing->repeating.items;
    ts_listed *row = ts_listed_at(heap->item);
    listing->given = *row;
    if (row->event.repeat > 1) {
        step(listing, row);
        *heap = sort_entry(listing, row);
        ts_heap_sink(heap, listing->repeating.count, ties(listing));
    } else {
        ts_heap_pop(heap, &listing->repeating.count, ties(listing));
        free(row);
    }
    return &listing->given;
}

static tseek_status keep_repeats(ts_listing *listing, const ts_listed *first, tseek_error *error) {
    ts_listed *rest =
        TS_RESERVE(&listing->repeating, listing->repeating.count + 1) ? malloc(sizeof *rest) : NULL;
    if (!rest)
        return ts_fail_memory(error);
    *rest = *first;
    step(listing, rest);
    listing->repeating.items[listing->repeating.count++] = sort_entry(listing, rest);
    ts_heap_rise(listing->repeating.items, listing->repeating.count, ties(listing));
    return TSEEK_OK;
}

static const ts_listed *next_of_merge(ts_listing *listing) {
    const ts_merge *merge = &listing->merge;
    if (!merge->batch)
        return &merge->from_sorter.items[listing->next];
    listing->given = ts_merged_row(merge->batch, merge->plan, listing->next);
    return &listing->given;
}

/* Afterwards the merge has a row at `next`, or has ended. */
static tseek_status refill(ts_listing *listing, tseek_error *error) {
    ts_merge *merge = &listing->merge;
    size_t count = merge->batch ? merge->batch->rows.count : merge->from_sorter.count;
    if (listing->next < count || listing->merge_ended)
        return TSEEK_OK;
    listing->next = 0;
    tseek_status status = ts_merge_next(merge, error);
    listing->merge_ended = status == TSEEK_END;
    return status < 0 ? status : TSEEK_OK;
}

tseek_status ts_listing_next(ts_listing *listing, const ts_listed **row, tseek_error *error) {
    TS_TRY(refill(listing, error));
    if (listing->merge_ended) {
        *row = listing->repeating.count ? take_repeat(listing) : NULL;
        return *row ? TSEEK_OK : TSEEK_END;
    }
    *row = next_of_merge(listing);
    ts_sort_entry next = sort_entry(listing, *row);
    if (listing->repeating.count &&
        ts_sort_entry_before(listing->repeating.items, &next, ties(listing))) {
        *row = take_repeat(listing);
        return TSEEK_OK;
    }
    listing->next++;
    return (*row)->event.repeat > 1 ? keep_repeats(listing, *row, error) : TSEEK_OK;
}

tseek_status ts_listing_peek(ts_listing *listing, size_t most, ts_merged_rows *rows,
                             tseek_error *error) {
    TS_TRY(refill(listing, error));
    const ts_merged *batch = listing->merge.batch;
    *rows = (ts_merged_rows){batch, listing->next, 0};
    if (!batch || listing->repeating.count)
        return TSEEK_OK;
    rows->count = TS_MIN(batch->rows.count - rows->first, most);
    for (size_t i = 0; batch->rows.repeat && i < rows->count; i++)
        if (batch->rows.repeat[rows->first + i] > 1)
            rows->count = i;
    return TSEEK_OK;
}

tseek_status ts_listing_open(ts_listing *listing, const ts_plan *plan, ts_listing_order order,
                             uint64_t limit, tseek_error *error) {
    *listing = (ts_listing){.order = order};
    return ts_merge_open(&listing->merge, plan, order, limit, error);
}

void ts_listing_close(ts_listing *listing) {
    for (size_t i = 0; i < listing->repeating.count; i++)
        free(ts_listed_at(listing->repeating.items[i].item));
    free(listing->repeating.items);
    ts_merge_close(&listing->merge);
    *listing = (ts_listing){0};
}
