/* Opens and releases a plan, and sets its times. engine/planner/ fills in its filters. */
#include "engine/query/plan.h"

#include "engine/base/text.h"

const tseek_text ts_kind_names[TS_KINDS] = {
    [TS_SPAN] = {"span", 4},       [TS_INSTANT] = {"instant", 7}, [TS_SAMPLE] = {"sample", 6},
    [TS_COUNTER] = {"counter", 7}, [TS_SWITCH] = {"switch", 6},
};

void ts_selection_set_window(ts_selection *selection, ts_int128 from, ts_int128 to) {
    const ts_extent *extent = &selection->recording->index.facts.extent;
    selection->asked_from = from;
    selection->asked_to = to;
    selection->is_empty = selection->is_left_out || !extent->events || to < from ||
                          from > extent->end || to <= extent->start;
    selection->from = selection->is_empty ? INT64_MAX : (int64_t)TS_MAX(from, extent->start);
    selection->last = selection->is_empty ? INT64_MIN : (int64_t)TS_MIN(to - 1, extent->end);
}

void ts_selection_limit_starts(ts_selection *selection, ts_int128 first, ts_int128 last) {
    const ts_extent *extent = &selection->recording->index.facts.extent;
    first = TS_MAX(first, selection->first_start);
    last = TS_MIN(last, selection->last_start);
    bool is_none = first > last || first > extent->end || last < extent->start;
    selection->first_start = is_none ? INT64_MAX : (int64_t)first;
    selection->last_start = is_none ? INT64_MIN : (int64_t)last;
}

int ts_compare_ids(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

bool ts_selection_has_id(const ts_selection *selection, uint64_t id) {
    return !selection->ids ||
           bsearch(&id, selection->ids, selection->id_count, sizeof id, ts_compare_ids);
}

tseek_status ts_plan_open(ts_plan *plan, uint32_t first, uint32_t count, tseek_error *error) {
    TS_ASSERT(first + count <= plan->trace->count);
    plan->selections = calloc(count, sizeof *plan->selections);
    if (!plan->selections)
        return ts_fail_memory(error);
    plan->count = count;
    plan->kinds = TS_ALL_KINDS;
    for (uint32_t i = 0; i < count; i++) {
        ts_selection *selection = &plan->selections[i];
        selection->position = first + i;
        selection->recording = &plan->trace->recordings[first + i];
        ts_selection_reset_times(selection);
        ts_selection_set_window(selection, selection->recording->index.facts.extent.start,
                                TS_FOREVER);
    }
    return TSEEK_OK;
}

static void close_follow(ts_follow *follow) {
    if (!follow)
        return;
    ts_block_set_release(&follow->inside);
    ts_block_set_release(&follow->outside);
    free(follow);
}

void ts_selection_reset_times(ts_selection *selection) {
    selection->first_start = selection->recording->index.facts.extent.start;
    selection->last_start = selection->recording->index.facts.extent.end;
    close_follow(selection->follow);
    selection->follow = NULL;
}

void ts_plan_release(ts_plan *plan) {
    for (uint32_t i = 0; i < plan->count; i++) {
        ts_selection *selection = &plan->selections[i];
        free(selection->tracks);
        free(selection->ids);
        free(selection->cat_has_no_ordinary_span);
        free((void *)selection->names);
        free((void *)selection->cats);
        free((void *)selection->under_names);
        free((void *)selection->under_frames);
        free((void *)selection->launcher_names);
        free((void *)selection->original_names);
        if (plan->naming_rules)
            ts_naming_close(selection->naming);
        ts_block_set_release(&selection->blocks);
        ts_block_set_release(&selection->blocks_below);
        for (size_t key = 0; key < selection->arg_columns.count; key++) {
            ts_arg_column_close(selection->arg_columns.items[key]);
            free(selection->arg_columns.items[key]);
        }
        free(selection->arg_columns.items);
        close_follow(selection->follow);
        ts_links_close(selection->links);
    }
    free(plan->selections);
    ts_patterns_release(&plan->grep);
    ts_patterns_release(&plan->exclude);
    ts_patterns_release(&plan->under);
    ts_patterns_release(&plan->launched_under);
    free(plan->cats.items);
    free(plan->typed_names.items);
    if (plan->naming_rules)
        ts_naming_rules_release(plan->naming_rules);
    free(plan->naming_rules);
    for (size_t key = 0; key < plan->arg_keys.count; key++)
        ts_arg_key_release(&plan->arg_keys.items[key]);
    free(plan->arg_keys.items);
    ts_arena_release(&plan->texts);
    *plan = (ts_plan){0};
}

tseek_status ts_plan_decode(const ts_plan *plan, ts_decoder *decoder, uint32_t block,
                            unsigned wanted) {
    TS_TRY(ts_plan_check_cancelled(plan, decoder->reading.error));
    uint64_t bytes = 0;
    TS_TRY(ts_decode_indexed(decoder, block, wanted, &bytes));
    plan->work->blocks_decoded++;
    plan->work->bytes_decoded += bytes;
    return TSEEK_OK;
}
