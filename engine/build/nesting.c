/* Open spans form a stack, linked through their parents. An async track has a stack for each family
 * with an open span that may enclose something; families that have ended are pruned from time to
 * time. */
#include "engine/build/nesting.h"

#include "formats/reader.h"

enum { LEAST_FAMILIES_TO_PRUNE = 1024, NS_PER_US = 1000 };

#define REFUSE(nesting, event, error, ...)                                                         \
    ((nesting)->refused_place = (event)->place, ts_fail(error, TSEEK_E_LIMIT, __VA_ARGS__))

void ts_nesting_start_track(ts_nesting *nesting, unsigned flags) {
    nesting->track_flags = flags;
    nesting->spans.count = 0;
    nesting->unused = nesting->innermost = TS_NONE;
    nesting->families_to_prune_at = LEAST_FAMILIES_TO_PRUNE;
    TS_TABLE_RELEASE(&nesting->families);
}

void ts_nesting_release(ts_nesting *nesting) {
    free(nesting->spans.items);
    TS_TABLE_RELEASE(&nesting->families);
}

static bool is_in_whole_us(const ts_event *event) {
    return event->start % NS_PER_US == 0 && event->end % NS_PER_US == 0;
}

/* Producers round starts and lengths apart, so a child may end one unit after its parent. It is
 * still a child if more than that lies inside. */
static bool holds(const ts_event *span, const ts_event *event) {
    if (span->end <= event->start)
        return false;
    if (span->end >= event->end)
        return true;
    uint64_t overrun = (uint64_t)event->end - (uint64_t)span->end;
    uint64_t inside = (uint64_t)span->end - (uint64_t)event->start;
    return inside > overrun && (overrun == 1 || (overrun == NS_PER_US && is_in_whole_us(span) &&
                                                 is_in_whole_us(event)));
}

/* Pops the spans that do not hold the event. */
static void close_spans(ts_nesting *nesting, uint32_t *innermost, const ts_event *event) {
    ts_enclosing_span *spans = nesting->spans.items;
    while (*innermost != TS_NONE && !holds(&spans[*innermost].row.event, event)) {
        uint32_t closed = *innermost;
        *innermost = spans[closed].row.parent;
        spans[closed].row.parent = nesting->unused;
        nesting->unused = closed;
    }
}

static void close_ended_spans(ts_nesting *nesting, uint32_t *innermost, int64_t now) {
    close_spans(nesting, innermost, &(ts_event){.start = now, .end = now});
}

static void prune_families(ts_nesting *nesting, int64_t now) {
    size_t count = nesting->families.count;
    TS_TABLE_CLEAR(&nesting->families);
    for (size_t i = 0; i < count; i++) {
        ts_family family = nesting->families.items[i];
        close_ended_spans(nesting, &family.innermost, now);
        if (family.innermost != TS_NONE)
            (void)TS_TABLE_ADD(&nesting->families, family.key, .innermost = family.innermost);
    }
    nesting->families_to_prune_at = TS_MAX(2 * nesting->families.count, LEAST_FAMILIES_TO_PRUNE);
}

/* *innermost is NULL if the event's family has nothing open, and the event encloses nothing. */
static tseek_status find_family(ts_nesting *nesting, const ts_event *event, uint32_t **innermost,
                                tseek_error *error) {
    if (nesting->families.count >= nesting->families_to_prune_at)
        prune_families(nesting, event->start);
    uint32_t position = TS_TABLE_FIND(&nesting->families, event->family);
    if (position == TS_NONE && event->traits & TS_MAY_ENCLOSE) {
        if (!TS_TABLE_RESERVE(&nesting->families, 1))
            return ts_fail_memory(error);
        position = TS_TABLE_ADD(&nesting->families, event->family, .innermost = TS_NONE);
    }
    *innermost = position == TS_NONE ? NULL : &nesting->families.items[position].innermost;
    return TSEEK_OK;
}

static tseek_status open_span(ts_nesting *nesting, const ts_packed_row *row, uint32_t *own,
                              tseek_error *error) {
    if (nesting->unused != TS_NONE) {
        *own = nesting->unused;
        nesting->unused = nesting->spans.items[*own].row.parent;
    } else {
        size_t most = TS_MAX(nesting->budget / 2 / sizeof(ts_enclosing_span), TS_MAX_DEPTH + 1);
        if (nesting->spans.count == most)
            return REFUSE(nesting, &row->event, error,
                          "more async spans with children are open at once than the memory limit "
                          "holds");
        if (!TS_RESERVE(&nesting->spans, nesting->spans.count + 1))
            return ts_fail_memory(error);
        *own = (uint32_t)nesting->spans.count++;
    }
    nesting->spans.items[*own].row = *row;
    return TSEEK_OK;
}

tseek_status ts_nest(ts_nesting *nesting, ts_packed_row *row, uint32_t *own, tseek_error *error) {
    ts_event *event = &row->event;
    bool is_async = nesting->track_flags & TS_TRACK_ASYNC && event->kind <= TS_INSTANT;
    bool may_enclose = event->kind == TS_SPAN && (!is_async || event->traits & TS_MAY_ENCLOSE);
    uint32_t *innermost = nesting->track_flags & TS_TRACK_NESTS ? &nesting->innermost : NULL;
    if (is_async) {
        TS_TRY(find_family(nesting, event, &innermost, error));
        event->family = 0;
    }
    event->traits &= (uint8_t)~TS_MAY_ENCLOSE;
    row->parent = *own = TS_NONE;
    /* Time off the CPU, or a sample with a length, would close the spans that it outlasts. */
    if (!innermost || (event->kind > TS_INSTANT && event->end > event->start))
        return TSEEK_OK;

    close_spans(nesting, innermost, event);
    row->parent = *innermost;
    unsigned depth = 0;
    if (row->parent != TS_NONE)
        depth = nesting->spans.items[row->parent].row.event.depth + 1u;
    if (depth > TS_MAX_DEPTH)
        return REFUSE(nesting, event, error, "spans nest deeper than the limit of %d",
                      TS_MAX_DEPTH + 1);
    event->depth = (uint16_t)depth;
    /* A key whose spans never close piles them up, and every block would repeat the pile. */
    if (!may_enclose || (is_async && depth == TS_MAX_ASYNC_DEPTH))
        return TSEEK_OK;
    TS_TRY(open_span(nesting, row, own, error));
    *innermost = *own;
    return TSEEK_OK;
}
