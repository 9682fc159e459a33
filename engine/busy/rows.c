/* The second selection is united first, and kept. Then each group's union streams past the steps.
 */
#include "engine/busy/rows.h"

#include "engine/base/budget.h"
#include "engine/busy/step_sums.h"

typedef struct {
    ts_busy_request request;
    ts_sorter *rows;
    uint64_t count;
    ts_buffer key; /* of the current group */
} row_maker;

tseek_status ts_busy_rows_open(const ts_plan *plan, ts_sorter **rows, tseek_error *error) {
    size_t budget = ts_plan_share(plan, TS_SHARE_BUSY_ROWS);
    return ts_sorter_open((ts_sorter_shape){.record_size = sizeof(ts_busy_row),
                                            .key_words = 2,
                                            .has_text = true,
                                            .budget = budget,
                                            .folder = ts_plan_spill_folder(plan)},
                          rows, error);
}

static tseek_status put_part(ts_buffer *key, const ts_selection *selection, ts_part_kind kind,
                             ts_busy_group group, tseek_error *error) {
    ts_index *index = &selection->recording->index;
    if (kind == TS_PART_TRACE) {
        ts_key_put_number(key, selection->position);
    } else if (kind == TS_PART_TRACK) {
        ts_track track;
        TS_TRY(ts_index_track(index, group.track, &track, error));
        ts_key_put_track(key, track.key);
    } else if (kind == TS_PART_PROCESS) {
        ts_process process;
        TS_TRY(ts_index_process(index, group.process, &process, error));
        ts_key_put_text(key, process.key);
    } else {
        tseek_text text = {0};
        if (kind == TS_PART_NAME)
            TS_TRY(ts_selection_name(selection, group.name, &text, error));
        else if (group.cat != TS_NONE)
            TS_TRY(ts_index_name(index, group.cat, &text, error));
        ts_key_put_text(key, text);
    }
    return ts_buffer_status(key, error);
}

static tseek_status make_key(row_maker *maker, ts_busy_group group, tseek_error *error) {
    const ts_grouping *grouping = maker->request.grouping;
    maker->key.size = 0;
    for (size_t i = 0; i < grouping->parts.count; i++)
        TS_TRY(put_part(&maker->key, maker->request.part->selections, grouping->parts.items[i].kind,
                        group, error));
    return TSEEK_OK;
}

static tseek_status add_row(void *context, size_t step, ts_busy_sums sums, tseek_error *error) {
    row_maker *maker = context;
    const ts_step *window = &maker->request.steps->steps.items[step];
    ts_busy_row row = {step, ~(uint64_t)sums.busy, sums.overlap, window->to - window->from};
    maker->count++;
    return ts_sorter_add_text(maker->rows, 0, &row, ts_buffer_text(&maker->key), error);
}

static tseek_status add_groups(row_maker *maker, ts_interval_runs *runs, ts_step_sums *sums,
                               tseek_error *error) {
    ts_united_intervals united;
    tseek_status status;
    while ((status = ts_interval_runs_next(runs, &united, error)) == TSEEK_OK) {
        TS_TRY(ts_plan_check_cancelled(maker->request.part, error));
        if (united.begins_group)
            TS_TRY(make_key(maker, united.group, error));
        TS_TRY(ts_step_sums_add(sums, united.items, united.count, error));
        if (united.ends_group)
            TS_TRY(ts_step_sums_end_group(sums, error));
    }
    TS_TRY(status);
    if (maker->count || !sums->gives_idle_steps)
        return TSEEK_OK;
    TS_TRY(make_key(maker, (ts_busy_group){TS_NONE, TS_NONE, TS_NONE, TS_NONE}, error));
    return ts_step_sums_end_group(sums, error);
}

static ts_cover_request around_steps(const ts_plan *part, const ts_step_tree *steps) {
    ts_selection_set_window(part->selections, steps->steps.items->from, ts_step_tree_end(steps));
    return (ts_cover_request){.plan = part, .steps = steps};
}

tseek_status ts_add_busy_rows(ts_busy_request request, ts_sorter *rows, uint64_t *count,
                              tseek_error *error) {
    row_maker maker = {.request = request, .rows = rows};
    ts_cover_request first = around_steps(request.part, request.steps);
    first.parts = request.grouping->kinds & ~(1u << TS_PART_TRACE);
    first.covering = request.covering;
    ts_covered_time second = {0};
    ts_step_sums sums = {.steps = request.steps,
                         .second = request.second ? &second : NULL,
                         .gives_idle_steps = !first.parts,
                         .give = add_row,
                         .context = &maker};
    ts_interval_runs *runs = NULL;
    tseek_status status = TSEEK_OK;
    if (request.second)
        status = ts_covered_time_open(&second, around_steps(request.second, request.steps), error);
    if (status >= 0)
        status = ts_cover(first, &runs, error);
    if (status >= 0)
        status = add_groups(&maker, runs, &sums, error);
    *count += maker.count;
    ts_interval_runs_close(runs);
    ts_step_sums_release(&sums);
    ts_covered_time_release(&second);
    ts_buffer_release(&maker.key);
    return status;
}
