/* The index lists the series, and blocks are read from the nearest to the farthest. A series is
 * settled once no block that is left can hold a nearer record of it. Blocks that hold only settled
 * series are passed over, and the search ends when all are settled.
 *
 * If the series do not fit in memory, every block is read. The table of series is then emptied
 * into a sorter whenever it is full, and the sorter gives each series' nearest record first. */
#include "engine/query/lookback.h"

/* Arrays grow by doubling, and the table has slots besides. */
enum { BYTES_PER_SERIES = 4 * sizeof(ts_sought_series) };

enum { CANDIDATE_KEY_WORDS = 4 };

typedef struct {
    uint64_t track_and_name, series;
    uint64_t time_order, place_order;
    ts_event record;
} candidate;

void ts_lookback_open_at(ts_lookback *search, const ts_plan *plan, const ts_selection *selection,
                         ts_int128 time, ts_look_direction direction) {
    *search =
        (ts_lookback){.range = *selection, .direction = direction, .last_given = {.name = TS_NONE}};
    search->range.follow = NULL;
    search->plan = ts_plan_part(plan, &search->range, 1 << TS_COUNTER);
    const ts_extent *extent = &selection->recording->index.facts.extent;
    if (direction == TS_LOOK_BACK)
        ts_selection_set_window(&search->range, extent->start, time);
    else
        ts_selection_set_window(&search->range, time, TS_FOREVER);
    search->range.is_empty |= !(extent->kinds & search->plan.kinds);
    ts_loader_init(&search->loader, &search->plan, 0);
}

void ts_lookback_open(ts_lookback *search, const ts_plan *plan, const ts_selection *selection) {
    ts_lookback_open_at(search, plan, selection,
                        selection->is_empty ? -TS_FOREVER : selection->from, TS_LOOK_BACK);
}

void ts_lookback_close(ts_lookback *search) {
    ts_loader_release(&search->loader);
    TS_TABLE_RELEASE(&search->sought);
    free(search->nodes.items);
    ts_block_set_release(&search->useful);
    ts_sorter_close(search->found);
    *search = (ts_lookback){0};
}

static ts_index *index_of(const ts_lookback *search) {
    return &search->range.recording->index;
}

/* These turn a place and a time into numbers of which the nearer is the less. */
static uint64_t place_order(const ts_lookback *search, uint64_t place) {
    return search->direction == TS_LOOK_BACK ? ~place : place;
}

static uint64_t time_order(const ts_lookback *search, int64_t time) {
    return place_order(search, ts_key_of_signed(time));
}

static bool is_nearer(const ts_lookback *search, const ts_event *a, const ts_event *b) {
    if (a->start != b->start)
        return time_order(search, a->start) < time_order(search, b->start);
    return place_order(search, a->place) < place_order(search, b->place);
}

static bool is_full(const ts_lookback *search) {
    return search->sought.count >=
           ts_plan_share(&search->plan, TS_SHARE_LOOKBACK_SERIES) / BYTES_PER_SERIES;
}

static tseek_status add_series(ts_lookback *search, ts_series_key key, tseek_error *error) {
    if (!TS_TABLE_RESERVE(&search->sought, 1))
        return ts_fail_memory(error);
    (void)TS_TABLE_ADD(&search->sought, key, .has_record = false);
    return TSEEK_OK;
}

/* Lists the series that the filters pass. */
static tseek_status list_series(ts_lookback *search, tseek_error *error) {
    const ts_selection *range = &search->range;

    ts_index *index = index_of(search);
    search->exhaustive = !(index->facts.flags & TS_FACT_ALL_SERIES);

    for (uint32_t i = 0; !search->exhaustive && i < index->series; i++) {
        ts_series series;
        TS_TRY(ts_index_series(index, i, &series, error));
        bool wanted = series.first <= range->last && series.last >= range->from &&
                      (!range->tracks || range->tracks[series.key.track]);
        if (wanted)
            TS_TRY(ts_filter_name(&search->loader.filter, series.key.name, &wanted));
        if (wanted)
            TS_TRY(add_series(search, series.key, error));
        search->exhaustive = is_full(search);
    }
    return TSEEK_OK;
}

/* Settles the series whose record is nearer than any node that is left, and counts the others. */
static size_t settle(ts_lookback *search) {
    size_t unsettled = 0;
    for (size_t i = 0; i < search->sought.count; i++) {
        ts_sought_series *series = &search->sought.items[i];
        series->is_settled = series->has_record &&
                             time_order(search, series->record.start) < search->nodes.items->major;
        unsettled += !series->is_settled;
    }
    return unsettled;
}

static tseek_status add_unsettled_blocks(ts_lookback *search, ts_block_set *tracks,
                                         tseek_error *error) {
    ts_index *index = index_of(search);
    ts_block_set_release(&search->useful);
    TS_TRY(ts_block_set_open(&search->useful, index->blocks, error));
    TS_TRY(ts_block_set_open(tracks, index->blocks, error));
    for (size_t i = 0; i < search->sought.count; i++) {
        if (search->sought.items[i].is_settled)
            continue;
        ts_series_key key = search->sought.items[i].key;
        TS_TRY(ts_index_add_name_blocks(index, key.name, &search->useful, error));
        TS_TRY(ts_index_add_track_blocks(index, key.track, tracks, error));
    }
    return TSEEK_OK;
}

static tseek_status narrow(ts_lookback *search, tseek_error *error) {
    ts_block_set tracks = {0};
    tseek_status status = add_unsettled_blocks(search, &tracks, error);
    if (status >= 0)
        ts_block_set_intersect(&search->useful, &tracks);
    else
        ts_block_set_release(&tracks);
    return status;
}

static tseek_status push_children(ts_lookback *search, const ts_node *parent, tseek_error *error) {
    ts_node children[TS_GROUP_BLOCKS];
    size_t count;
    TS_TRY(ts_index_children(index_of(search), parent, children, &count, error));
    for (const ts_node *child = children; child < children + count; child++) {
        if (!ts_selection_meets(&search->plan, &search->range, child))
            continue;
        int64_t nearest = search->direction == TS_LOOK_BACK
                              ? TS_MIN(child->extent.end, search->range.last)
                              : TS_MAX(child->extent.start, search->range.from);
        ts_sort_entry entry = {time_order(search, nearest), child->level, child->position};
        if (!TS_PUSH(&search->nodes, entry))
            return ts_fail_memory(error);
        ts_heap_rise(search->nodes.items, search->nodes.count, TS_TIES_BY_ITEM);
    }
    return TSEEK_OK;
}

static tseek_status empty_into_sorter(ts_lookback *search, tseek_error *error) {
    for (size_t i = 0; i < search->sought.count; i++) {
        if (!search->sought.items[i].has_record)
            continue;
        const ts_event *record = &search->sought.items[i].record;
        candidate entry = {(uint64_t)record->track << 32 | record->name, record->series,
                           time_order(search, record->start), place_order(search, record->place),
                           *record};
        TS_TRY(ts_sorter_add(search->found, 0, &entry, error));
    }
    TS_TABLE_CLEAR(&search->sought);
    return TSEEK_OK;
}

/* A record that has a length and reaches out of the range belongs to the window. */
static bool lies_in_range(const ts_lookback *search, const ts_batch *batch, size_t row) {
    return batch->start[row] >= search->range.asked_from &&
           batch->end[row] <= search->range.asked_to;
}

static tseek_status read_block(ts_lookback *search, uint32_t block, tseek_error *error) {
    TS_TRY(ts_loader_select(&search->loader, block, TS_COLUMNS_FOR_ARGS));
    const ts_batch *batch = &search->loader.decoder.batch;
    for (size_t row = 0; row < batch->count; row++) {
        if (!search->loader.keep.items[row] || !lies_in_range(search, batch, row))
            continue;
        ts_event record = ts_batch_event(batch, row);
        ts_series_key key = ts_series_of(&record);
        if (search->exhaustive)
            TS_TRY(add_series(search, key, error));
        uint32_t position = TS_TABLE_FIND(&search->sought, key);
        if (position == TS_NONE)
            continue;
        ts_sought_series *series = &search->sought.items[position];
        if (!series->has_record || is_nearer(search, &record, &series->record))
            *series = (ts_sought_series){.key = key, .record = record, .has_record = true};
    }
    return search->exhaustive && is_full(search) ? empty_into_sorter(search, error) : TSEEK_OK;
}

/* Reads the nearest block that is left, or opens the node that holds it. */
static tseek_status step(ts_lookback *search, size_t *blocks_read, tseek_error *error) {
    ts_node node = {.level = (uint8_t)search->nodes.items->minor,
                    .position = (uint32_t)search->nodes.items->item};
    ts_heap_pop(search->nodes.items, &search->nodes.count, TS_TIES_BY_ITEM);
    if (!ts_block_set_meets(&search->useful, node.level, node.position))
        return TSEEK_OK;
    *blocks_read += !node.level;
    return node.level ? push_children(search, &node, error)
                      : read_block(search, node.position, error);
}

/* Going over the series is put off until reading blocks has cost about as much. */
static tseek_status walk(ts_lookback *search, tseek_error *error) {
    enum { SERIES_PER_SETTLING = 1024, SERIES_PER_NARROWING = 4 };
    size_t read = 0, next_settling = 0, narrowed_at = 0, narrowed_for = SIZE_MAX;
    TS_TRY(push_children(search, NULL, error));
    while (search->nodes.count) {
        if (!search->exhaustive && read >= next_settling) {
            size_t unsettled = settle(search);
            if (!unsettled)
                break;
            next_settling = read + search->sought.count / SERIES_PER_SETTLING;
            if (unsettled < narrowed_for &&
                read > narrowed_at + 1 + unsettled / SERIES_PER_NARROWING) {
                TS_TRY(narrow(search, error));
                narrowed_at = read;
                narrowed_for = unsettled;
            }
        }
        TS_TRY(step(search, &read, error));
    }
    return empty_into_sorter(search, error);
}

static tseek_status search_all(ts_lookback *search, tseek_error *error) {
    TS_TRY(ts_sorter_open(
        (ts_sorter_shape){.record_size = sizeof(candidate),
                          .key_words = CANDIDATE_KEY_WORDS,
                          .budget = ts_plan_share(&search->plan, TS_SHARE_LOOKBACK_SORTER),
                          .folder = search->range.recording->spill_folder},
        &search->found, error));
    ts_loader_bind(&search->loader, &search->range, error);
    TS_TRY(list_series(search, error));
    return walk(search, error);
}

tseek_status ts_lookback_next(ts_lookback *search, ts_event *record, tseek_error *error) {
    if (search->range.is_empty)
        return TSEEK_END;
    if (!search->found)
        TS_TRY(search_all(search, error));
    const void *next;
    tseek_status status;
    while ((status = ts_sorter_next(search->found, &next, NULL, error)) == TSEEK_OK) {
        *record = ((const candidate *)next)->record;
        if (!ts_series_equal(ts_series_of(record), search->last_given)) {
            search->last_given = ts_series_of(record);
            break;
        }
    }
    return status;
}
