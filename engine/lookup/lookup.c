/* Chooses how to find a look-up's rows: on one page, page after page, or moment by moment. */
#include "engine/lookup/lookup.h"

/* A question that may be small is first tried on a page of this many events. */
enum { FIRST_PAGE = 1024, PAGE_GROWTH = 4 };

void ts_lookup_init(ts_lookup *lookup, const ts_plan *plan, ts_listing_order order) {
    ts_event_order ordering = {order, plan->flags & TSEEK_QUERY_REVERSE};
    *lookup = (ts_lookup){.plan = plan,
                          .ordering = ordering,
                          .pager = {.plan = plan, .ordering = ordering},
                          .moments = {.plan = plan, .ordering = ordering}};
    ts_nearby_init(&lookup->nearby, plan, ordering);
}

void ts_lookup_release(ts_lookup *lookup) {
    ts_found_release(&lookup->found);
    ts_nearby_release(&lookup->nearby);
    ts_pager_release(&lookup->pager);
    ts_moments_release(&lookup->moments);
}

tseek_status ts_lookup_ask(ts_lookup *lookup, const tseek_query *query, tseek_error *error) {
    lookup->stage = TS_LOOKUP_UNBEGUN;
    lookup->found.rows.count = lookup->next = lookup->rows_found = 0;
    lookup->limit = query->limit ? query->limit : UINT64_MAX;
    lookup->times_asked++;
    lookup->instant = query->length == 1 ? query->from : (tseek_time){0};
    lookup->has_moments = query->moments;
    return ts_moments_set(&lookup->moments, query->moments, query->moment_count,
                          TS_MAX(query->first_line, 1), error);
}

static bool may_be_small(const ts_lookup *lookup) {
    if (lookup->instant.anchor)
        return true;
    return lookup->ordering.by == TS_BY_START &&
           (lookup->limit <= FIRST_PAGE || lookup->times_asked > 1);
}

/* *is_whole says whether one page had the whole answer. */
static tseek_status try_one_page(ts_lookup *lookup, bool *is_whole, tseek_error *error) {
    ts_found *found = &lookup->found;
    bool innermost = lookup->plan->flags & TSEEK_QUERY_INNERMOST;
    uint64_t needed = innermost ? UINT64_MAX : lookup->limit;
    size_t wanted = TS_MIN(needed, FIRST_PAGE);
    TS_TRY(ts_nearby_find(&lookup->nearby, wanted, found, error));
    *is_whole = found->rows.count < wanted || wanted == needed;
    if (!*is_whole)
        found->rows.count = 0;
    if (innermost &&
        !(ts_found_keep_innermost(found, 0) && ts_found_sort(found, 0, lookup->ordering)))
        return ts_fail_memory(error);
    return TSEEK_OK;
}

/* By duration, each page would cost a whole pass, so what needs a second is left to the sorter. */
static bool goes_by_pages(const ts_lookup *lookup) {
    return lookup->ordering.reverse && (lookup->ordering.by == TS_BY_START ||
                                        lookup->limit <= ts_pager_most_rows(lookup->plan));
}

tseek_status ts_lookup_begin(ts_lookup *lookup, tseek_error *error) {
    bool is_whole = false;
    if (!lookup->has_moments && may_be_small(lookup))
        TS_TRY(try_one_page(lookup, &is_whole, error));
    if (is_whole) {
        lookup->stage = TS_LOOKUP_ENDED;
    } else if (lookup->has_moments) {
        lookup->stage = TS_LOOKUP_MOMENTS;
    } else if (lookup->plan->flags & TSEEK_QUERY_INNERMOST) {
        lookup->stage = TS_LOOKUP_MOMENTS;
        return ts_moments_set(&lookup->moments, &lookup->instant, 1, 1, error);
    } else {
        lookup->stage = goes_by_pages(lookup) ? TS_LOOKUP_PAGES : TS_LOOKUP_DECLINED;
    }
    return TSEEK_OK;
}

/* Pages grow, since the caller may stop at any time. */
static tseek_status turn_page(ts_lookup *lookup, tseek_error *error) {
    ts_pager *pager = &lookup->pager;
    uint64_t size = TS_MIN(lookup->limit - lookup->rows_found, ts_pager_most_rows(lookup->plan));
    if (lookup->ordering.by == TS_BY_START)
        size = TS_MIN(size, FIRST_PAGE + PAGE_GROWTH * lookup->rows_found);
    TS_TRY(lookup->rows_found ? ts_pager_next(pager, size, error)
                              : ts_pager_first(pager, size, error));
    TS_TRY(ts_pager_refer(pager, 0, &lookup->found, error));
    lookup->rows_found += pager->page.count;
    return pager->is_last_page || lookup->rows_found == lookup->limit ? TSEEK_END : TSEEK_OK;
}

tseek_status ts_lookup_find_more(ts_lookup *lookup, tseek_error *error) {
    TS_ASSERT(lookup->stage > TS_LOOKUP_DECLINED);
    lookup->next = lookup->found.rows.count = 0;
    while (lookup->stage != TS_LOOKUP_ENDED && !lookup->found.rows.count) {
        tseek_status status = lookup->stage == TS_LOOKUP_MOMENTS
                                  ? ts_moments_next(&lookup->moments, &lookup->found, error)
                                  : turn_page(lookup, error);
        TS_TRY(status);
        if (status == TSEEK_END)
            lookup->stage = TS_LOOKUP_ENDED;
    }
    return lookup->found.rows.count ? TSEEK_OK : TSEEK_END;
}
