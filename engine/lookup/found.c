/* Sorts the rows that a look-up has found, and picks the innermost of them. */
#include "engine/lookup/found.h"

int ts_event_order_compare(ts_event_order ordering, const ts_listed *a, const ts_listed *b) {
    ts_sort_entry x = ts_listed_sort_entry(a, ordering.by, 0);
    ts_sort_entry y = ts_listed_sort_entry(b, ordering.by, 0);
    int order;
    if (x.major != y.major)
        order = x.major < y.major ? -1 : 1;
    else if (x.minor != y.minor)
        order = x.minor < y.minor ? -1 : 1;
    else
        order = ts_listed_compare(a, b);
    return ordering.reverse ? -order : order;
}

void ts_found_release(ts_found *found) {
    free(found->rows.items);
    free(found->scratch.items);
    *found = (ts_found){0};
}

static void sort_scratch(ts_found *found, size_t count) {
    ts_sort_entry *entries = found->scratch.items;
    ts_sort_entries(entries, entries + count, count, TS_TIES_BY_LISTED);
}

bool ts_found_sort(ts_found *found, size_t first, ts_event_order ordering) {
    size_t count = found->rows.count - first;
    if (count < 2)
        return true;
    if (!TS_RESERVE(&found->scratch, 2 * count))
        return false;
    ts_found_row *rows = found->rows.items + first;
    ts_sort_entry *entries = found->scratch.items;
    for (size_t i = 0; i < count; i++)
        entries[i] = ts_listed_sort_entry(rows[i].row, ordering.by, (size_t)rows[i].row);
    sort_scratch(found, count);
    for (size_t i = 0; i < count; i++)
        rows[i].row = ts_listed_at(entries[ordering.reverse ? count - 1 - i : i].item);
    return true;
}

bool ts_found_keep_innermost(ts_found *found, size_t first) {
    size_t count = found->rows.count - first;
    if (count < 2)
        return true;
    if (!TS_RESERVE(&found->scratch, 2 * count))
        return false;
    ts_found_row *rows = found->rows.items + first;
    ts_sort_entry *entries = found->scratch.items;
    for (size_t i = 0; i < count; i++) {
        const ts_listed *row = rows[i].row;
        entries[i] = (ts_sort_entry){row->where, (uint64_t)row->axis_start, (size_t)row};
    }
    sort_scratch(found, count);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const ts_listed *row = ts_listed_at(entries[i].item);
        if (i + 1 == count || !ts_share_a_track(row, ts_listed_at(entries[i + 1].item)))
            rows[kept++].row = row;
    }
    found->rows.count = first + kept;
    return true;
}
