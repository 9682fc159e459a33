/* Which tracks a query selects. */
#include "engine/planner/tracks.h"

#include "engine/base/text.h"
#include "engine/planner/selector.h"
#include "engine/planner/suggest.h"

typedef struct {
    ts_selection *selection;
    ts_selector selector;
    bool found;
    tseek_error *error;
} track_search;

static tseek_status select_track(track_search *search, uint32_t id) {
    ts_selection *selection = search->selection;
    search->found = selection->tracks[id] = true;
    return ts_index_add_track_blocks(&selection->recording->index, id, &selection->blocks,
                                     search->error);
}

static tseek_status select_where(track_search *search, ts_selector_rule rule) {
    ts_index *index = &search->selection->recording->index;
    for (uint32_t id = 0; id < index->tracks; id++) {
        ts_track track;
        TS_TRY(ts_index_track(index, id, &track, search->error));
        if (ts_selector_matches(&search->selector, rule, track.key, track.label))
            TS_TRY(select_track(search, id));
    }
    return ts_selector_status(&search->selector, search->error);
}

static tseek_status select_in_trace(track_search *search) {
    uint32_t id = TS_NONE;
    if (strchr(search->selector.typed, '\\'))
        TS_TRY(select_where(search, TS_BY_KEY));
    else
        TS_TRY(ts_index_find_track(&search->selection->recording->index,
                                   ts_text_of(search->selector.typed), &id, search->error));
    if (id != TS_NONE)
        return select_track(search, id);
    if (!search->found)
        TS_TRY(select_where(search, TS_BY_LABEL));
    return search->found ? TSEEK_OK : select_where(search, TS_BY_GLOB);
}

static tseek_status select_everywhere(const ts_plan *plan, track_search *search) {
    bool found = false;
    for (uint32_t i = 0; i < plan->count; i++) {
        if (plan->selections[i].is_left_out)
            continue;
        search->selection = &plan->selections[i];
        search->found = false;
        TS_TRY(select_in_trace(search));
        found |= search->found;
    }
    if (found)
        return TSEEK_OK;
    const char *typed = search->selector.typed;
    ts_suggestion near;
    TS_TRY(ts_suggest_track(plan->trace, typed, &near, search->error));
    return ts_fail(search->error, TSEEK_E_NOT_FOUND, "no track matches \"%s\"%s", typed, near.text);
}

tseek_status ts_plan_tracks(ts_plan *plan, tseek_strings selectors, tseek_error *error) {
    for (uint32_t i = 0; i < plan->count; i++) {
        ts_selection *selection = &plan->selections[i];
        if (!selectors.count && !selection->is_left_out)
            continue;
        const ts_index *index = &selection->recording->index;
        if (!(selection->tracks = calloc(index->tracks + 1, sizeof *selection->tracks)))
            return ts_fail_memory(error);
        TS_TRY(ts_block_set_open(&selection->blocks, index->blocks, error));
    }
    track_search search = {.error = error};
    tseek_status status = TSEEK_OK;
    for (size_t i = 0; i < selectors.count && status >= 0; i++) {
        ts_selector_set(&search.selector, selectors.items[i]);
        status = select_everywhere(plan, &search);
    }
    ts_selector_release(&search.selector);
    return status;
}
