/* Makes listed events of the rows of a block, and compares and sorts them. */
#include "engine/listing/listed.h"

enum { KEY_WORDS = 5 };

typedef struct {
    uint64_t key[KEY_WORDS];
    ts_listed row;
} sorted_row;

int ts_listed_compare(const ts_listed *a, const ts_listed *b) {
    if (a->where != b->where)
        return a->where < b->where ? -1 : 1;
    if (a->event.place != b->event.place)
        return a->event.place < b->event.place ? -1 : 1;
    return (a->event.extra > b->event.extra) - (a->event.extra < b->event.extra);
}

int ts_compare_listed_items(const void *context, size_t a, size_t b) {
    (void)context;
    return ts_listed_compare(ts_listed_at(a), ts_listed_at(b));
}

tseek_status ts_select_for_listing(ts_block_loader *loader, uint32_t block, unsigned columns) {
    unsigned listed = loader->filter.plan->listed;
    bool needs_ids = listed & (TS_LIST_IDS | TS_LIST_SELF | TS_LIST_LAUNCH);
    TS_TRY(ts_loader_select(loader, block, columns | (needs_ids ? TS_HAS_ID : TS_DEPTHS_ALONE)));
    ts_filter *filter = &loader->filter;
    if (listed & TS_LIST_LAUNCH && filter->selection->links)
        TS_TRY(ts_links_read_work(filter->selection->links, block, &filter->work, filter->error));
    if (!(listed & TS_LIST_SELF))
        return TSEEK_OK;
    return ts_find_self_times(&loader->self_times, &loader->filter, block, &loader->decoder.batch,
                              loader->keep.items);
}

/* An event at depth 0 has no parent to show, and a sample's caller is a frame and no event. */
uint64_t ts_parent_id(const ts_batch *batch, size_t row) {
    uint32_t parent = ts_batch_parent(batch, row);
    bool has_parent = parent != TS_NONE && batch->depth[row] && batch->kind[row] != TS_SAMPLE;
    return has_parent ? batch->id[parent] : TS_NO_ID;
}

uint64_t ts_launch_id(const ts_filter *filter, uint64_t id) {
    const ts_work_row *work = filter->selection->links ? ts_find_work(&filter->work, id) : NULL;
    return work && work->launches ? work->launch.id : TS_NO_ID;
}

static TS_ALWAYS_INLINE tseek_status list_row(const ts_block_loader *loader, const ts_batch *batch,
                                              size_t row, ts_track_place *place,
                                              ts_listed *listed) {
    const ts_filter *filter = &loader->filter;
    const ts_selection *selection = filter->selection;
    unsigned wanted = filter->plan->listed;
    listed->event = ts_batch_event(batch, row);
    listed->id = wanted & TS_LIST_IDS ? batch->id[row] : TS_NO_ID;
    listed->parent = wanted & TS_LIST_IDS ? ts_parent_id(batch, row) : TS_NO_ID;
    listed->launch = wanted & TS_LIST_LAUNCH ? ts_launch_id(filter, batch->id[row]) : TS_NO_ID;
    listed->self = wanted & TS_LIST_SELF ? loader->self_times.self.items[row] : 0;
    if (listed->event.track != place->track) {
        ts_track track;
        place->track = listed->event.track;
        TS_TRY(ts_index_track(&selection->recording->index, place->track, &track, filter->error));
        uint64_t number = (uint64_t)(selection - filter->plan->selections);
        place->where = number << TS_WHERE_SELECTION | (uint64_t)track.order << TS_WHERE_TRACK;
    }
    listed->axis_start = ts_axis_time(selection->recording, listed->event.start);
    listed->where = place->where | listed->event.depth;
    return TSEEK_OK;
}

tseek_status ts_list_row(const ts_block_loader *loader, size_t row, ts_track_place *place,
                         ts_listed *listed) {
    return list_row(loader, &loader->decoder.batch, row, place, listed);
}

tseek_status ts_list_block(ts_block_loader *loader, uint32_t block, ts_listed_rows *rows) {
    TS_TRY(ts_select_for_listing(loader, block, TS_LISTED_COLUMNS));
    const ts_batch batch = loader->decoder.batch;
    const uint8_t *keep = loader->keep.items, *keep_end = keep + batch.count;
    size_t count = 0;
    for (size_t row = 0; row < batch.count; row++)
        count += keep[row];
    if (!TS_RESERVE(rows, count))
        return ts_fail_memory(loader->filter.error);
    ts_track_place place = {.track = TS_NONE};
    count = 0;
    for (const uint8_t *kept = keep; kept < keep_end; kept++) {
        /* Rows are kept nearly all or nearly none. */
        if (!*kept && !(kept = memchr(kept, 1, (size_t)(keep_end - kept))))
            break;
        TS_TRY(list_row(loader, &batch, (size_t)(kept - keep), &place, &rows->items[count++]));
    }
    rows->count = count;
    return TSEEK_OK;
}

tseek_status ts_listed_sorter_open(const ts_plan *plan, unsigned writers, ts_sorter **sorter,
                                   tseek_error *error) {
    return ts_sorter_open((ts_sorter_shape){.record_size = sizeof(sorted_row),
                                            .key_words = KEY_WORDS,
                                            .writers = writers,
                                            .budget = ts_plan_share(plan, TS_SHARE_LISTING_SORTER),
                                            .folder = ts_plan_spill_folder(plan)},
                          sorter, error);
}

tseek_status ts_listed_sorter_add(ts_sorter *sorter, unsigned writer, const ts_listed *row,
                                  ts_listing_order order, tseek_error *error) {
    ts_sort_entry entry = ts_listed_sort_entry(row, order, 0);
    uint64_t flip = order == TS_SHORTEST_FIRST ? UINT64_MAX : 0;
    sorted_row record = {{entry.major, entry.minor, row->where ^ flip, row->event.place ^ flip,
                          row->event.extra ^ flip},
                         *row};
    return ts_sorter_add(sorter, writer, &record, error);
}

tseek_status ts_listed_sorter_next(ts_sorter *sorter, ts_listed *row, tseek_error *error) {
    const void *record;
    tseek_status status = ts_sorter_next(sorter, &record, NULL, error);
    if (status == TSEEK_OK)
        *row = ((const sorted_row *)record)->row;
    return status;
}
