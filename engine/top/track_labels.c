/* A few labels are searched for in each trace. Once that has cost as much as a list of all the
 * tracks would, the list is made, so that many rows of many traces take linear time. It has copies
 * of the labels, since the pages of very many indexes do not all stay in memory. */
#include "engine/top/track_labels.h"

#include "engine/base/text.h"

/* A search may have to bring an index's page back, which costs as much as listing so many tracks.
 */
enum { TRACKS_PER_SEARCH = 64 };

typedef struct {
    uint64_t offset, size; /* the size is 0 if the traces disagree */
} place;

static ts_index *index_of(const ts_plan *plan, uint32_t trace) {
    return &plan->selections[trace].recording->index;
}

static uint32_t count_tracks(const ts_plan *plan, uint32_t trace) {
    return plan->selections[trace].is_left_out ? 0 : index_of(plan, trace)->tracks;
}

static tseek_status search(const ts_plan *plan, tseek_text key, uint32_t first, uint32_t end,
                           tseek_text *label, tseek_error *error) {
    *label = ts_text_of("");
    for (bool found = false; first < end && (!found || label->size); first++) {
        uint32_t id = TS_NONE;
        if (count_tracks(plan, first))
            TS_TRY(ts_index_find_track(index_of(plan, first), key, &id, error));
        if (id == TS_NONE)
            continue;
        ts_track track;
        TS_TRY(ts_index_track(index_of(plan, first), id, &track, error));
        *label = !found || ts_text_equal(*label, track.label) ? track.label : ts_text_of("");
        found = true;
    }
    return TSEEK_OK;
}

static tseek_status read_listed(ts_track_labels *labels, uint32_t number, tseek_text *label,
                                tseek_error *error) {
    place found = {0};
    if (number != TS_NONE)
        TS_TRY(ts_store_read(&labels->places, number * sizeof found, &found, sizeof found, error));
    *label = ts_text_of("");
    if (!found.size)
        return TSEEK_OK;
    if (!ts_buffer_reserve(&labels->label, found.size))
        return ts_fail_memory(error);
    *label = (tseek_text){(const char *)labels->label.data, found.size};
    return ts_store_read(&labels->texts, found.offset, labels->label.data, found.size, error);
}

static tseek_status list_track(ts_track_labels *labels, ts_index *index, uint32_t id,
                               tseek_error *error) {
    ts_track track;
    uint32_t known = labels->keys.count, number;
    TS_TRY(ts_index_track(index, id, &track, error));
    TS_TRY(ts_dictionary_add(&labels->keys, track.key, &number, error));
    if (number == known) {
        place added = {labels->texts.size, track.label.size};
        TS_TRY(ts_store_append(&labels->texts, track.label.bytes, track.label.size, error));
        return ts_store_append(&labels->places, &added, sizeof added, error);
    }
    tseek_text label;
    TS_TRY(read_listed(labels, number, &label, error));
    place none = {0};
    return ts_text_equal(label, track.label)
               ? TSEEK_OK
               : ts_store_write(&labels->places, number * sizeof none, &none, sizeof none, error);
}

static tseek_status list_tracks(ts_track_labels *labels, const ts_plan *plan, tseek_error *error) {
    const char *folder = ts_plan_spill_folder(plan);
    size_t budget = ts_plan_share(plan, TS_SHARE_TOP_TRACK_LABELS) + labels->spare_memory;
    labels->keys = ts_dictionary_make(folder, budget / 8 * 5);
    labels->places = ts_store_make(folder, budget / 4);
    labels->texts = ts_store_make(folder, budget / 8);
    labels->is_listed = true;
    for (uint32_t trace = 0; trace < plan->count; trace++) {
        TS_TRY(ts_plan_check_cancelled(plan, error));
        for (uint32_t id = 0; id < count_tracks(plan, trace); id++)
            TS_TRY(list_track(labels, index_of(plan, trace), id, error));
    }
    return TSEEK_OK;
}

tseek_status ts_track_label(ts_track_labels *labels, const ts_plan *plan, tseek_text key,
                            uint32_t first, uint32_t end, tseek_text *label, tseek_error *error) {
    if (end - first == 1)
        return search(plan, key, first, end, label, error);
    TS_ASSERT(first == 0 && end == plan->count);
    for (uint32_t trace = 0; !labels->searches && trace < plan->count; trace++)
        labels->tracks += count_tracks(plan, trace);
    labels->searches += plan->count;
    if (labels->searches * TRACKS_PER_SEARCH <= labels->tracks)
        return search(plan, key, first, end, label, error);
    if (!labels->is_listed)
        TS_TRY(list_tracks(labels, plan, error));
    uint32_t number;
    TS_TRY(ts_dictionary_find(&labels->keys, key, &number, error));
    return read_listed(labels, number, label, error);
}

void ts_track_labels_release(ts_track_labels *labels) {
    ts_dictionary_release(&labels->keys);
    ts_store_release(&labels->places);
    ts_store_release(&labels->texts);
    ts_buffer_release(&labels->label);
}
