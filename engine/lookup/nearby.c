/* A page holds the first events, in order, for some times. So it also answers any question whose
 * times select a part of those, as long as the page does not run out first.
 *
 * As a file system does for reads, this notices when questions come close together. If the window
 * has moved a little, the next page is read for a window that reaches further that way. If the
 * question has stepped to the end of the page, as a loop over the next event does, the next page is
 * twice as long. Questions at random times read no more than they need. */
#include "engine/lookup/nearby.h"

#include "engine/lookup/plan_copy.h"

/* A window is widened by the mean time that the trace takes for READ_AHEAD_EVENTS. That pays if it
 * answers STEPS_PER_READ questions or more. */
enum { READ_AHEAD_EVENTS = 512, STEPS_PER_READ = 4, LONGEST_STEPPING_PAGE = 256 };

void ts_nearby_init(ts_nearby *nearby, const ts_plan *plan, ts_event_order ordering) {
    *nearby = (ts_nearby){.plan = plan, .pager = {.plan = &nearby->covered, .ordering = ordering}};
}

void ts_nearby_release(ts_nearby *nearby) {
    ts_pager_release(&nearby->pager);
    ts_plan_copy_release(&nearby->covered);
}

static bool selects_part_of(const ts_selection *part, const ts_selection *whole) {
    return part->is_empty ||
           (part->from >= whole->from && part->last <= whole->last &&
            part->first_start >= whole->first_start && part->last_start <= whole->last_start);
}

static bool page_covers_plan(const ts_nearby *nearby) {
    for (uint32_t i = 0; i < nearby->plan->count; i++)
        if (!selects_part_of(&nearby->plan->selections[i], &nearby->covered.selections[i]))
            return false;
    return true;
}

/* The time on the axis after which no selected event starts; -1 if none is selected. */
static int64_t last_start_on_axis(const ts_plan *plan) {
    int64_t latest = -1;
    for (const ts_selection *each = plan->selections; each < plan->selections + plan->count;
         each++) {
        int64_t last = TS_MIN(each->last, each->last_start);
        if (!each->is_empty && last >= each->recording->index.facts.extent.start)
            latest = TS_MAX(latest, ts_axis_time(each->recording, last));
    }
    return latest;
}

/* Takes the plan's events from a page that covers it. *is_whole says whether they are enough. */
static tseek_status pick(const ts_nearby *nearby, size_t wanted, ts_found *found, bool *is_whole,
                         tseek_error *error) {
    const ts_pager *pager = &nearby->pager;
    const ts_plan *plan = nearby->plan;
    if (!TS_RESERVE(&found->rows, TS_MIN(wanted, pager->page.count)))
        return ts_fail_memory(error);
    int64_t last_start = pager->ordering.reverse ? INT64_MAX : last_start_on_axis(plan);
    size_t count = 0, row = 0;
    for (; row < pager->page.count && count < wanted; row++) {
        const ts_listed *event = &pager->page.items[row];
        if (event->axis_start > last_start)
            break;
        if (ts_selection_has_times(ts_listed_selection(plan, event), event->event.start,
                                   event->event.end))
            found->rows.items[count++] = (ts_found_row){event, 0};
    }
    found->rows.count = count;
    *is_whole = pager->is_last_page || count == wanted || row < pager->page.count;
    return TSEEK_OK;
}

static int64_t read_ahead_ns(const ts_selection *selection) {
    const ts_extent *extent = &selection->recording->index.facts.extent;
    ts_int128 length = extent->end - extent->start;
    return (int64_t)TS_MIN(length * READ_AHEAD_EVENTS / TS_MAX(extent->events, 1), length);
}

/* 1 if a short window has moved a little past the page's end, -1 if past its start, and else 0. */
static int drift_of_window(const ts_nearby *nearby) {
    for (uint32_t i = 0; i < nearby->plan->count; i++) {
        const ts_selection *now = &nearby->plan->selections[i];
        const ts_selection *then = &nearby->covered.selections[i];
        if (now->is_empty || then->is_empty)
            continue;
        int64_t near = read_ahead_ns(now) / STEPS_PER_READ;
        if (now->last - now->from > near)
            return 0;
        if (now->last > then->last)
            return now->last - then->last <= near;
        return now->from < then->from && then->from - now->from <= near ? -1 : 0;
    }
    return 0;
}

/* Whether the bound on starts has moved into the page, or just to its end. */
static bool has_stepped(const ts_nearby *nearby) {
    const ts_pager *pager = &nearby->pager;
    if (pager->is_last_page)
        return false;
    const ts_listed *last = &pager->page.items[pager->page.count - 1];
    const ts_selection *now = ts_listed_selection(nearby->plan, last);
    const ts_selection *then = ts_listed_selection(&nearby->covered, last);
    if (pager->ordering.reverse)
        return now->last_start < then->last_start &&
               (ts_int128)now->last_start + 1 >= last->event.start;
    return now->first_start > then->first_start && now->first_start - 1 <= last->event.start;
}

static tseek_status read_page(ts_nearby *nearby, size_t size, int drift, tseek_error *error) {
    ts_plan *covered = &nearby->covered;
    nearby->has_page = false;
    TS_TRY(ts_plan_copy(covered, nearby->plan, error));
    for (uint32_t i = 0; drift && i < covered->count; i++) {
        ts_selection *each = &covered->selections[i];
        int64_t more = read_ahead_ns(each);
        ts_selection_set_window(each, each->asked_from - (drift < 0 ? more : 0),
                                each->asked_to + (drift > 0 ? more : 0));
    }
    TS_TRY(ts_pager_first(&nearby->pager, size, error));
    /* What is followed is selected by the time of its launch, which its row does not have. */
    nearby->has_page =
        nearby->pager.ordering.by == TS_BY_START && !(covered->filters & TS_FILTER_FOLLOW);
    return TSEEK_OK;
}

static tseek_status find_nearby(ts_nearby *nearby, size_t wanted, ts_found *found, bool *is_whole,
                                tseek_error *error) {
    if (page_covers_plan(nearby))
        TS_TRY(pick(nearby, wanted, found, is_whole, error));
    if (*is_whole)
        return TSEEK_OK;
    int drift = drift_of_window(nearby);
    if (!drift && !has_stepped(nearby))
        return TSEEK_OK;
    size_t size = drift
                      ? wanted + 2 * (size_t)READ_AHEAD_EVENTS
                      : TS_MAX(wanted, TS_MIN(2 * nearby->pager.page_size, LONGEST_STEPPING_PAGE));
    TS_TRY(read_page(nearby, size, drift, error));
    return pick(nearby, wanted, found, is_whole, error);
}

tseek_status ts_nearby_find(ts_nearby *nearby, size_t wanted, ts_found *found, tseek_error *error) {
    bool is_whole = false;
    if (nearby->has_page)
        TS_TRY(find_nearby(nearby, wanted, found, &is_whole, error));
    if (is_whole)
        return TSEEK_OK;
    TS_TRY(read_page(nearby, wanted, 0, error));
    return ts_pager_refer(&nearby->pager, 0, found, error);
}
