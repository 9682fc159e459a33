/* Blocks are read from the latest back. A series is settled once no block that is left can hold a
 * later record, and blocks that hold only settled series are passed over. */
#include "engine/query/lookback.h"

enum { BYTES_PER_SERIES = 4 * (sizeof(ts_cell) + sizeof(ts_event)) }; /* arrays grow by doubling */
enum { SEEKING, SETTLED };                                            /* in a cell's `blocks` */

typedef struct {
    uint64_t series, age, place; /* the last two inverted, so that the latest comes first */
    ts_event event;
} candidate;

void ts_lookback_open(ts_lookback *search, const ts_plan *plan, const ts_selection *selection) {
    *search = (ts_lookback){.earlier = *selection, .last_given = UINT64_MAX};
    search->earlier.follow = NULL;
    search->plan = ts_plan_part(plan, &search->earlier, 1 << TS_COUNTER);
    const ts_extent *extent = &selection->member->index.facts.extent;
    ts_selection_set_window(&search->earlier, extent->start,
                            selection->is_empty ? extent->start : selection->from);
    search->earlier.is_empty |= !(extent->kinds & search->plan.kinds);
    ts_scanner_init(&search->scanner, &search->plan, 0);
}

void ts_lookback_close(ts_lookback *search) {
    ts_scanner_release(&search->scanner);
    ts_tally_release(&search->series);
    free(search->latest.items);
    free(search->nodes.items);
    ts_block_set_release(&search->useful);
    ts_sorter_close(search->found);
    *search = (ts_lookback){0};
}

static ts_index *index_of(const ts_lookback *search) {
    return &search->earlier.member->index;
}

static bool is_full(const ts_lookback *search) {
    return search->series.cells.count >= search->plan.trace->request.memory / 4 / BYTES_PER_SERIES;
}

static tseek_status add_series(ts_lookback *search, uint32_t track, uint32_t name,
                               tseek_error *error) {
    TS_TRY(ts_tally_reserve(&search->series, 1, error));
    ts_tally_cell(&search->series, (ts_cell_key){.name = name, .track = track});
    if (search->latest.count < search->series.cells.count &&
        !TS_PUSH(&search->latest, (ts_event){0}))
        return ts_fail_memory(error);
    return TSEEK_OK;
}

tseek_status ts_lookback_want(ts_lookback *search, uint32_t track, uint32_t name,
                              tseek_error *error) {
    search->exhaustive |= is_full(search);
    return search->exhaustive || search->earlier.is_empty ? TSEEK_OK
                                                          : add_series(search, track, name, error);
}

tseek_status ts_lookback_want_all(ts_lookback *search, tseek_error *error) {
    ts_index *index = index_of(search);
    search->exhaustive = !(index->facts.flags & TS_FACT_ALL_SERIES);
    ts_scanner_bind(&search->scanner, &search->earlier, error);
    for (uint32_t i = 0; !search->earlier.is_empty && i < index->series; i++) {
        ts_series series;
        TS_TRY(ts_index_series(index, i, &series, error));
        bool wanted = series.first <= search->earlier.last &&
                      (!search->earlier.tracks || search->earlier.tracks[series.track]);
        if (wanted)
            TS_TRY(ts_judge_name(&search->scanner.judge, series.name, &wanted));
        if (wanted)
            TS_TRY(ts_lookback_want(search, series.track, series.name, error));
    }
    return TSEEK_OK;
}

/* Those that begin in the window or later have nothing to be found. */
static tseek_status settle_late_series(ts_lookback *search, tseek_error *error) {
    for (uint32_t i = 0; i < index_of(search)->series; i++) {
        ts_series series;
        TS_TRY(ts_index_series(index_of(search), i, &series, error));
        ts_cell *cell = ts_tally_find(&search->series,
                                      (ts_cell_key){.name = series.name, .track = series.track});
        if (cell && series.first > search->earlier.last)
            cell->blocks = SETTLED;
    }
    return TSEEK_OK;
}

/* Settles the series whose record is later than `reach`, and gives the number of the others. */
static size_t settle(ts_lookback *search, int64_t reach) {
    size_t sought = 0;
    for (size_t i = 0; i < search->latest.count; i++) {
        ts_cell *cell = &search->series.cells.items[i];
        if (search->latest.items[i].repeat && search->latest.items[i].start > reach)
            cell->blocks = SETTLED;
        sought += cell->blocks == SEEKING;
    }
    return sought;
}

static tseek_status add_sought_blocks(ts_lookback *search, ts_block_set *tracks,
                                      tseek_error *error) {
    ts_index *index = index_of(search);
    ts_block_set_release(&search->useful);
    TS_TRY(ts_block_set_open(&search->useful, index->blocks, error));
    TS_TRY(ts_block_set_open(tracks, index->blocks, error));
    for (size_t i = 0; i < search->latest.count; i++) {
        const ts_cell *cell = &search->series.cells.items[i];
        if (cell->blocks == SETTLED)
            continue;
        TS_TRY(ts_index_add_name_blocks(index, cell->key.name, &search->useful, error));
        TS_TRY(ts_index_add_track_blocks(index, cell->key.track, tracks, error));
    }
    return TSEEK_OK;
}

static tseek_status narrow(ts_lookback *search, tseek_error *error) {
    ts_block_set tracks = {0};
    tseek_status status = add_sought_blocks(search, &tracks, error);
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
        if (!ts_selection_meets(&search->plan, &search->earlier, child))
            continue;
        ts_ranked entry = {~ts_key_of_signed(TS_MIN(child->extent.end, search->earlier.last)),
                           child->level, child->position};
        if (!TS_PUSH(&search->nodes, entry))
            return ts_fail_memory(error);
        ts_heap_rise(search->nodes.items, search->nodes.count, TS_TIES_BY_ITEM);
    }
    return TSEEK_OK;
}

static tseek_status put_by(ts_lookback *search, tseek_error *error) {
    for (size_t i = 0; i < search->latest.count; i++) {
        const ts_event *event = &search->latest.items[i];
        candidate record = {(uint64_t)event->track << 32 | event->name,
                            ~ts_key_of_signed(event->start), ~event->place, *event};
        if (event->repeat)
            TS_TRY(ts_sorter_add(search->found, 0, &record, error));
    }
    ts_tally_clear(&search->series);
    search->latest.count = 0;
    return TSEEK_OK;
}

static tseek_status read_block(ts_lookback *search, uint32_t block, tseek_error *error) {
    TS_TRY(ts_scanner_select(&search->scanner, block, TS_HAS_PLACE | TS_HAS_EXTRA | TS_HAS_VALUE));
    const ts_batch *batch = &search->scanner.decoder.batch;
    for (size_t row = batch->count; row--;) {
        if (!search->scanner.keep.items[row] || batch->end[row] > search->earlier.last + 1)
            continue;
        ts_event event = ts_batch_event(batch, row);
        if (search->exhaustive)
            TS_TRY(add_series(search, event.track, event.name, error));
        const ts_cell *cell =
            ts_tally_find(&search->series, (ts_cell_key){.name = event.name, .track = event.track});
        ts_event *latest = cell ? &search->latest.items[cell - search->series.cells.items] : NULL;
        if (latest && (!latest->repeat || event.start > latest->start ||
                       (event.start == latest->start && event.place > latest->place)))
            *latest = event;
    }
    return search->exhaustive && is_full(search) ? put_by(search, error) : TSEEK_OK;
}

/* Reads the latest block that is left, or opens the node that holds it. */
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
static tseek_status walk_back(ts_lookback *search, tseek_error *error) {
    enum { SERIES_PER_SETTLING = 1024, SERIES_PER_NARROWING = 4 };
    size_t read = 0, next_settling = 0, narrowed_at = 0, narrowed_for = SIZE_MAX;
    TS_TRY(push_children(search, NULL, error));
    while (search->nodes.count) {
        if (!search->exhaustive && read >= next_settling) {
            size_t sought = settle(search, ts_signed_of_key(~search->nodes.items->major));
            if (!sought)
                break;
            next_settling = read + search->latest.count / SERIES_PER_SETTLING;
            if (sought < narrowed_for && read > narrowed_at + 1 + sought / SERIES_PER_NARROWING) {
                TS_TRY(narrow(search, error));
                narrowed_at = read;
                narrowed_for = sought;
            }
        }
        TS_TRY(step(search, &read, error));
    }
    return put_by(search, error);
}

static tseek_status search_all(ts_lookback *search, tseek_error *error) {
    TS_TRY(ts_sorter_open((ts_sorter_shape){.record_size = sizeof(candidate),
                                            .key_words = 3,
                                            .budget = search->plan.trace->request.memory / 8,
                                            .folder = search->earlier.member->spill_folder},
                          &search->found, error));
    ts_scanner_bind(&search->scanner, &search->earlier, error);
    TS_TRY(settle_late_series(search, error));
    return walk_back(search, error);
}

tseek_status ts_lookback_next(ts_lookback *search, ts_event *record, tseek_error *error) {
    if (search->earlier.is_empty)
        return TSEEK_END;
    if (!search->found)
        TS_TRY(search_all(search, error));
    const void *next;
    tseek_status status;
    while ((status = ts_sorter_next(search->found, &next, NULL, error)) == TSEEK_OK) {
        const candidate *latest = next;
        if (latest->series != search->last_given) {
            search->last_given = latest->series;
            *record = latest->event;
            break;
        }
    }
    return status;
}
