/* A page is the first K events that follow the page before.
 *
 * Blocks are opened nearest first, and their events are gathered. Once there are K, they are sorted
 * and the K-th becomes the cutoff. In order of start, the cutoff then bounds the search: blocks
 * beyond it are never opened, and those that reach it are decoded only that far. So the next event
 * costs a block for each track, in either direction.
 *
 * Most of those blocks give nothing to a short page. So they are first scouted for their starts
 * alone, which spares finding their ancestors, and only the few that matter are decoded in full. */
#include "engine/lookup/pager.h"

#include "engine/lookup/plan_copy.h"
#include "engine/query/clock.h"
#include "engine/query/frontier.h"

/* A page this short is sorted after every block, to have the tightest cutoff. */
enum { SHORT_PAGE = 64 };
/* Scouting pays if the page has far fewer events than there are tracks to look at. */
enum { TRACKS_PER_SCOUTED_EVENT = 4, MOST_SCOUTED_BLOCKS = 256 };

void ts_pager_release(ts_pager *pager) {
    ts_loader_release(&pager->loader);
    ts_plan_copy_release(&pager->narrowed);
    ts_found_release(&pager->sorted);
    free(pager->page.items);
    free(pager->block_rows.items);
    free(pager->spare.items);
    free(pager->scouted.items);
    *pager = (ts_pager){0};
}

size_t ts_pager_most_rows(const ts_plan *plan) {
    /* Twice a page is gathered, in two arrays by turns, and the caller refers to each row too. */
    enum {
        BYTES_PER_ROW = 4 * sizeof(ts_listed) + 3 * sizeof(ts_found_row) + 6 * sizeof(ts_sort_entry)
    };
    return ts_plan_share(plan, TS_SHARE_LOOK_UP_PAGE) / BYTES_PER_ROW;
}

tseek_status ts_pager_refer(const ts_pager *pager, uint64_t line, ts_found *found,
                            tseek_error *error) {
    size_t count = pager->page.count;
    if (!TS_RESERVE(&found->rows, count))
        return ts_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        found->rows.items[i] = (ts_found_row){&pager->page.items[i], line};
    found->rows.count = count;
    return TSEEK_OK;
}

/* Sorts the gathered events, and keeps a page of them. */
static tseek_status cut_page(ts_pager *pager, tseek_error *error) {
    ts_found *sorted = &pager->sorted;
    size_t kept = TS_MIN(pager->page.count, pager->page_size);
    TS_TRY(ts_pager_refer(pager, 0, sorted, error));
    if (!TS_RESERVE(&pager->spare, kept) || !ts_found_sort(sorted, 0, pager->ordering))
        return ts_fail_memory(error);
    ts_listed_rows page = pager->spare;
    for (page.count = 0; page.count < kept; page.count++)
        page.items[page.count] = *sorted->rows.items[page.count].row;
    pager->spare = pager->page;
    pager->page = page;
    pager->has_cutoff = kept && kept == pager->page_size;
    if (pager->has_cutoff)
        pager->cutoff = page.items[kept - 1];
    return TSEEK_OK;
}

static bool was_given(ts_pager *pager, const ts_listed *event) {
    if (!pager->equals_given)
        return false;
    int order = ts_event_order_compare(pager->ordering, event, &pager->last_given);
    if (order || !pager->equals_to_skip)
        return order < 0;
    pager->equals_to_skip--;
    return true;
}

static tseek_status gather_row(ts_pager *pager, const ts_listed *row, tseek_error *error) {
    uint32_t repeat = row->event.repeat;
    for (uint32_t i = 0; i < repeat; i++) {
        ts_listed event = ts_nth_repeat(*row, pager->ordering.reverse ? repeat - 1 - i : i);
        if (pager->has_cutoff &&
            ts_event_order_compare(pager->ordering, &event, &pager->cutoff) >= 0)
            break;
        if (was_given(pager, &event))
            continue;
        if (!TS_PUSH(&pager->page, event))
            return ts_fail_memory(error);
        if (pager->page.count == 2 * pager->page_size)
            TS_TRY(cut_page(pager, error));
    }
    return TSEEK_OK;
}

/* Leaves out what starts before a row does, or else what starts after it. */
static void narrow(ts_selection *selection, const ts_listed *row, bool keeps_later) {
    ts_int128 start = ts_own_time(selection->recording, row->axis_start);
    ts_selection_limit_starts(selection, keeps_later ? start : -TS_FOREVER,
                              keeps_later ? TS_FOREVER : start);
}

/* Lists the block's events with little but their times, and notes the block if it has any. */
static tseek_status scout_block(ts_pager *pager, ts_selection *selection, uint32_t block,
                                tseek_error *error) {
    const ts_batch *batch = &pager->loader.decoder.batch;
    ts_listed_rows *rows = &pager->block_rows;
    ts_scouted_block noted = {selection, block, INT64_MAX, INT64_MIN};
    TS_TRY(ts_loader_select(&pager->loader, block, 0));
    const uint8_t *keep = pager->loader.keep.items, *end = keep + batch->count;
    rows->count = 0;
    for (const uint8_t *kept = keep; (kept = memchr(kept, 1, (size_t)(end - kept))); kept++) {
        size_t i = (size_t)(kept - keep);
        ts_listed row = {.event = {.start = batch->start[i],
                                   .end = batch->end[i],
                                   .repeat = ts_batch_repeat(batch, i)},
                         .axis_start = ts_axis_time(selection->recording, batch->start[i])};
        noted.least = TS_MIN(noted.least, row.axis_start);
        noted.greatest =
            TS_MAX(noted.greatest, ts_nth_repeat(row, row.event.repeat - 1).axis_start);
        if (!TS_PUSH(rows, row))
            return ts_fail_memory(error);
    }
    return !rows->count || TS_PUSH(&pager->scouted, noted) ? TSEEK_OK : ts_fail_memory(error);
}

static tseek_status gather_block(ts_pager *pager, ts_selection *selection, uint32_t block,
                                 tseek_error *error) {
    bool reverse = pager->ordering.reverse;
    if (pager->has_cutoff && pager->ordering.by == TS_BY_START)
        narrow(selection, &pager->cutoff, reverse);
    ts_loader_bind(&pager->loader, selection, error);
    TS_TRY(pager->is_scouting ? scout_block(pager, selection, block, error)
                              : ts_list_block(&pager->loader, block, &pager->block_rows));
    /* Rows lie roughly in order of time, so the best come first and most others fail the cutoff. */
    size_t count = pager->block_rows.count;
    for (size_t i = 0; i < count; i++)
        TS_TRY(gather_row(pager, &pager->block_rows.items[reverse ? count - 1 - i : i], error));
    bool is_due = pager->has_cutoff ? count && pager->page_size <= SHORT_PAGE
                                    : pager->page.count >= pager->page_size;
    return is_due ? cut_page(pager, error) : TSEEK_OK;
}

/* Starts the page again, from whole rows of the blocks that reach the scouted cutoff. */
static tseek_status end_scouting(ts_pager *pager, tseek_error *error) {
    TS_TRY(cut_page(pager, error));
    bool reverse = pager->ordering.reverse, is_bounded = pager->has_cutoff;
    ts_listed bound = pager->cutoff;
    pager->is_scouting = pager->has_cutoff = false;
    pager->page.count = 0;
    for (size_t i = 0; i < pager->scouted.count; i++) {
        const ts_scouted_block *each = &pager->scouted.items[i];
        if (is_bounded &&
            (reverse ? each->greatest < bound.axis_start : each->least > bound.axis_start))
            continue;
        if (is_bounded)
            narrow(each->selection, &bound, reverse);
        TS_TRY(gather_block(pager, each->selection, each->block, error));
    }
    return TSEEK_OK;
}

static bool is_worth_scouting(const ts_pager *pager) {
    const ts_plan *plan = pager->plan;
    uint64_t tracks = 0;
    for (uint32_t i = 0; i < plan->count; i++)
        tracks += plan->selections[i].is_empty ? 0 : plan->selections[i].recording->index.tracks;
    return pager->ordering.by == TS_BY_START && !pager->equals_given && !plan->has_window &&
           !(plan->filters & TS_FILTER_TRACK) && pager->page_size <= SHORT_PAGE &&
           pager->page_size * TRACKS_PER_SCOUTED_EVENT <= tracks;
}

static tseek_status gather_blocks(ts_pager *pager, ts_frontier *frontier, tseek_error *error) {
    for (;;) {
        uint64_t until = pager->has_cutoff && pager->ordering.by == TS_BY_START
                             ? ts_frontier_key(frontier, pager->cutoff.axis_start)
                             : UINT64_MAX;
        const ts_selection *selection;
        uint32_t block;
        tseek_status status = ts_frontier_next(frontier, until, &selection, &block, error);
        TS_TRY(status);
        /* Where so many blocks tie, scouting spares nothing. */
        if (pager->is_scouting &&
            (status == TSEEK_END || pager->scouted.count == MOST_SCOUTED_BLOCKS))
            TS_TRY(end_scouting(pager, error));
        if (status == TSEEK_END)
            return status;
        TS_TRY(gather_block(pager, (ts_selection *)selection, block, error));
    }
}

static tseek_status fill_page(ts_pager *pager, size_t size, tseek_error *error) {
    ts_plan *narrowed = &pager->narrowed;
    bool by_start = pager->ordering.by == TS_BY_START, reverse = pager->ordering.reverse;
    if (!narrowed->selections)
        ts_loader_init(&pager->loader, narrowed, 0);
    TS_TRY(ts_plan_copy(narrowed, pager->plan, error));
    for (uint32_t i = 0; by_start && pager->equals_given && i < narrowed->count; i++)
        narrow(&narrowed->selections[i], &pager->last_given, !reverse);
    pager->page.count = 0;
    pager->page_size = size;
    pager->has_cutoff = false;
    pager->equals_to_skip = pager->equals_given;
    pager->is_scouting = is_worth_scouting(pager);
    pager->scouted.count = 0;

    ts_frontier frontier;
    tseek_status status = reverse ? ts_frontier_open_backwards(&frontier, narrowed, error)
                                  : ts_frontier_open(&frontier, narrowed, error);
    if (status >= 0)
        status = gather_blocks(pager, &frontier, error);
    ts_frontier_release(&frontier);
    TS_TRY(status);
    TS_TRY(cut_page(pager, error));
    pager->is_last_page = pager->page.count < size;
    return TSEEK_OK;
}

tseek_status ts_pager_first(ts_pager *pager, size_t size, tseek_error *error) {
    pager->equals_given = 0;
    ts_loader_begin_question(&pager->loader);
    return fill_page(pager, size, error);
}

tseek_status ts_pager_next(ts_pager *pager, size_t size, tseek_error *error) {
    TS_ASSERT(!pager->is_last_page);
    const ts_listed *last = &pager->page.items[pager->page.count - 1];
    if (pager->equals_given && ts_event_order_compare(pager->ordering, last, &pager->last_given))
        pager->equals_given = 0;
    for (size_t i = pager->page.count;
         i && !ts_event_order_compare(pager->ordering, &pager->page.items[i - 1], last); i--)
        pager->equals_given++;
    pager->last_given = *last;
    return fill_page(pager, size, error);
}
