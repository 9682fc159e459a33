/* A process is selected by its key or its name, and stands for its tracks. */
#include "engine/planner/processes.h"

#include "engine/base/text.h"
#include "engine/planner/selector.h"
#include "engine/planner/suggest.h"

typedef struct {
    tseek_strings selectors;
    bool *is_matched; /* for each selector, in any trace */
    ts_selector selector;
    TS_ARRAY(bool) chosen; /* for each process of one trace */
    tseek_error *error;
} process_search;

static tseek_status choose_by_rule(process_search *search, ts_index *index, ts_selector_rule rule,
                                   bool *found) {
    for (uint32_t id = 0; id < index->processes; id++) {
        ts_process process;
        TS_TRY(ts_index_process(index, id, &process, search->error));
        if (ts_selector_matches(&search->selector, rule, process.key, process.name))
            *found = search->chosen.items[id] = true;
    }
    return ts_selector_status(&search->selector, search->error);
}

static tseek_status choose_processes(process_search *search, ts_index *index) {
    if (!TS_RESERVE(&search->chosen, (size_t)index->processes + 1))
        return ts_fail_memory(search->error);
    memset(search->chosen.items, 0, index->processes * sizeof *search->chosen.items);
    for (size_t i = 0; i < search->selectors.count; i++) {
        bool found = false;
        ts_selector_set(&search->selector, search->selectors.items[i]);
        for (ts_selector_rule rule = 0; rule < TS_SELECTOR_RULES && !found; rule++)
            TS_TRY(choose_by_rule(search, index, rule, &found));
        search->is_matched[i] |= found;
    }
    return TSEEK_OK;
}

static tseek_status narrow_tracks(const process_search *search, ts_selection *selection) {
    ts_index *index = &selection->recording->index;
    bool had_all = !selection->tracks;
    if (had_all && !(selection->tracks = calloc(index->tracks + 1, sizeof *selection->tracks)))
        return ts_fail_memory(search->error);
    ts_block_set_release(&selection->blocks);
    TS_TRY(ts_block_set_open(&selection->blocks, index->blocks, search->error));
    for (uint32_t id = 0; id < index->tracks; id++) {
        ts_track track;
        TS_TRY(ts_index_track(index, id, &track, search->error));
        selection->tracks[id] = (had_all || selection->tracks[id]) &&
                                track.process < index->processes &&
                                search->chosen.items[track.process];
        if (selection->tracks[id])
            TS_TRY(ts_index_add_track_blocks(index, id, &selection->blocks, search->error));
    }
    return TSEEK_OK;
}

static tseek_status refuse(const ts_plan *plan, const char *typed, tseek_error *error) {
    ts_suggestion near;
    TS_TRY(ts_suggest_process(plan->trace, typed, &near, error));
    return ts_fail(error, TSEEK_E_NOT_FOUND, "no process matches \"%s\"%s", typed, near.text);
}

static tseek_status select_processes(ts_plan *plan, process_search *search) {
    for (uint32_t i = 0; i < plan->count; i++) {
        if (plan->selections[i].is_left_out)
            continue;
        TS_TRY(choose_processes(search, &plan->selections[i].recording->index));
        TS_TRY(narrow_tracks(search, &plan->selections[i]));
    }
    for (size_t i = 0; i < search->selectors.count; i++)
        if (!search->is_matched[i])
            return refuse(plan, search->selectors.items[i], search->error);
    return TSEEK_OK;
}

tseek_status ts_plan_processes(ts_plan *plan, tseek_strings selectors, tseek_error *error) {
    if (!selectors.count)
        return TSEEK_OK;
    process_search search = {selectors, calloc(selectors.count, sizeof(bool)), .error = error};
    tseek_status status =
        search.is_matched ? select_processes(plan, &search) : ts_fail_memory(error);
    free(search.is_matched);
    free(search.chosen.items);
    ts_selector_release(&search.selector);
    return status;
}
