#include "engine/top/ledger.h"

#include "engine/base/text.h"

/* With its slots, and the room that a growing array leaves unused. */
enum { BYTES_PER_CELL = 2 * sizeof(ts_cell) + 24 };

void ts_ledger_open(ts_ledger *ledger, const ts_plan *plan, const ts_grouping *grouping,
                    ts_sorter *postings, unsigned worker, size_t budget) {
    *ledger =
        (ts_ledger){.grouping = grouping,
                    .postings = postings,
                    .worker = worker,
                    .budget = budget,
                    .details = ts_dictionary_make(plan->selections->member->spill_folder, budget)};
}

void ts_ledger_release(ts_ledger *ledger) {
    ts_tally_release(&ledger->groups);
    ts_tally_release(&ledger->samples);
    ts_tally_release(&ledger->durations);
    ts_tally_release(&ledger->paths);
    ts_dictionary_release(&ledger->details);
    ts_buffer_release(&ledger->key);
    ts_buffer_release(&ledger->scratch);
    free(ledger->stack.items);
}

static ts_index *index_of(const ts_ledger *ledger) {
    return &ledger->selection->member->index;
}

static bool is_sample(ts_cell_key cell) {
    return cell.kind & 1;
}

static tseek_status frame_above(const ts_ledger *ledger, ts_cell_key cell, ts_frame *frame,
                                tseek_error *error) {
    if (is_sample(cell))
        return ts_index_frame(index_of(ledger), cell.callers, frame, error);
    ts_cell_key path = ledger->paths.cells.items[cell.callers].key;
    *frame = (ts_frame){path.callers, path.name};
    return TSEEK_OK;
}

/* ---- From a cell to the key of its group ---- */

static tseek_status put_name(ts_ledger *ledger, uint32_t name, tseek_error *error) {
    tseek_text text = {0};
    if (name != TS_NONE)
        TS_TRY(ts_index_name(index_of(ledger), name, &text, error));
    ts_key_put_text(&ledger->key, name == TS_NONE || text.size ? text : ts_text_of(""));
    return TSEEK_OK;
}

static tseek_status put_caller(ts_ledger *ledger, ts_cell_key cell, tseek_error *error) {
    ts_frame caller = {.name = cell.callers};
    if (ts_groups_by(ledger->grouping, TS_PART_STACK) && cell.callers != TS_NONE)
        TS_TRY(frame_above(ledger, cell, &caller, error));
    return put_name(ledger, caller.name, error);
}

static tseek_status put_stack(ts_ledger *ledger, ts_cell_key cell, tseek_error *error) {
    ledger->stack.count = 0;
    for (ts_frame frame = {cell.callers, cell.name};; cell.callers = frame.parent) {
        if (!TS_PUSH(&ledger->stack, frame.name))
            return ts_fail_memory(error);
        if (frame.parent == TS_NONE)
            break;
        TS_TRY(frame_above(ledger, cell, &frame, error));
    }
    while (ledger->stack.count)
        TS_TRY(put_name(ledger, ledger->stack.items[--ledger->stack.count], error));
    return put_name(ledger, TS_NONE, error);
}

static tseek_status put_track(ts_ledger *ledger, uint32_t id, tseek_error *error) {
    ts_track track;
    TS_TRY(ts_index_track(index_of(ledger), id, &track, error));
    ts_key_put_track(&ledger->key, track.key);
    return TSEEK_OK;
}

static tseek_status make_key(ts_ledger *ledger, ts_cell_key cell, tseek_error *error) {
    const ts_grouping *grouping = ledger->grouping;
    uint32_t cat = (cell.kind >> 1) - 1;
    ts_cursor args = {0};
    if (ts_groups_by(grouping, TS_PART_ARG)) {
        tseek_text details;
        TS_TRY(ts_dictionary_text(&ledger->details, cell.kind >> 1, &details, error));
        args = ts_cursor_over(details);
        cat = (uint32_t)ts_key_take_number(&args);
    }
    ledger->key.size = 0;
    for (size_t i = 0; i < grouping->parts.count; i++) {
        switch (grouping->parts.items[i].kind) {
        case TS_PART_NAME:
            TS_TRY(put_name(ledger, cell.name, error));
            break;
        case TS_PART_TRACK:
            TS_TRY(put_track(ledger, cell.track, error));
            break;
        case TS_PART_CAT:
            TS_TRY(put_name(ledger, cat, error));
            break;
        case TS_PART_TRACE:
            ts_key_put_number(&ledger->key, ledger->selection->position);
            break;
        case TS_PART_CALLER:
            TS_TRY(put_caller(ledger, cell, error));
            break;
        case TS_PART_STACK:
            TS_TRY(put_stack(ledger, cell, error));
            break;
        case TS_PART_ARG:
            ts_key_put_text(&ledger->key, ts_key_take_text(&args, &ledger->scratch));
            break;
        }
    }
    return ts_buffer_status(&ledger->scratch, error);
}

/* ---- Posting ---- */

/* `dur` is NULL for sums. */
static tseek_status post_cell(ts_ledger *ledger, ts_cell_key group, const ts_sums *sums,
                              const uint64_t *dur, tseek_error *error) {
    TS_TRY(make_key(ledger, group, error));
    ts_posting posting = {ts_hash(ts_buffer_text(&ledger->key), 0), ledger->key.size, *sums};
    if (dur)
        ts_key_put_number(&ledger->key, *dur);
    TS_TRY(ts_buffer_status(&ledger->key, error));
    return ts_sorter_add_text(ledger->postings, ledger->worker, &posting,
                              ts_buffer_text(&ledger->key), error);
}

static tseek_status post_groups(ts_ledger *ledger, tseek_error *error) {
    const ts_cell *groups = ledger->groups.cells.items;
    for (size_t i = 0; i < ledger->durations.cells.count; i++) {
        const ts_cell *cell = &ledger->durations.cells.items[i];
        uint64_t dur = (uint64_t)cell->key.track << 32 | cell->key.callers;
        TS_TRY(post_cell(ledger, groups[cell->key.name].key, &cell->sums, &dur, error));
    }
    for (size_t i = 0; i < ledger->groups.cells.count; i++)
        TS_TRY(post_cell(ledger, groups[i].key, &groups[i].sums, NULL, error));
    ts_tally_clear(&ledger->durations);
    ts_tally_clear(&ledger->groups);
    return TSEEK_OK;
}

static bool is_full(const ts_ledger *ledger, size_t cells) {
    return cells * BYTES_PER_CELL > ledger->budget / 2;
}

tseek_status ts_ledger_group_of_sample(const ts_ledger *ledger, ts_cell_key *key,
                                       tseek_error *error) {
    unsigned kinds = ledger->grouping->kinds;
    ts_frame caller = {.name = key->callers};
    if (kinds & 1 << TS_PART_CALLER && !(kinds & 1 << TS_PART_STACK) && key->callers != TS_NONE)
        TS_TRY(frame_above(ledger, *key, &caller, error));
    *key = ts_ledger_key(kinds, TS_SAMPLE, key->name, key->track, caller.name, key->kind >> 1);
    return TSEEK_OK;
}

/* Adds the samples to their own group and, by name, their time to that of each frame above. A
 * group's `blocks` says which samples it last took, so that recursion counts once. */
static tseek_status credit_stack(ts_ledger *ledger, const ts_cell *samples, uint32_t stamp,
                                 tseek_error *error) {
    ts_sums sums = samples->sums;
    for (ts_cell_key at = samples->key;;) {
        ts_cell_key key = at;
        TS_TRY(ts_ledger_group_of_sample(ledger, &key, error));
        TS_TRY(ts_tally_reserve(&ledger->groups, 1, error));
        ts_cell *group = ts_tally_cell(&ledger->groups, key);
        if (group->blocks != stamp)
            ts_sums_add(&group->sums, &sums);
        group->blocks = stamp;
        if (at.callers == TS_NONE || !ts_groups_by(ledger->grouping, TS_PART_NAME))
            return TSEEK_OK;
        ts_frame frame;
        TS_TRY(frame_above(ledger, at, &frame, error));
        at.name = frame.name;
        at.callers = frame.parent;
        sums = (ts_sums){.total = sums.total, .children = sums.total};
    }
}

tseek_status ts_ledger_post(ts_ledger *ledger, tseek_error *error) {
    for (uint32_t i = 0; i < ledger->samples.cells.count; i++) {
        TS_TRY(credit_stack(ledger, &ledger->samples.cells.items[i], i + 1, error));
        if (is_full(ledger, ledger->groups.cells.count))
            TS_TRY(post_groups(ledger, error));
    }
    TS_TRY(post_groups(ledger, error));
    ts_tally_clear(&ledger->samples);
    ts_tally_clear(&ledger->paths);
    ts_dictionary_release(&ledger->details);
    return TSEEK_OK;
}

tseek_status ts_ledger_prepare(ts_ledger *ledger, const ts_selection *selection, size_t cells,
                               tseek_error *error) {
    size_t held = ledger->groups.cells.count + ledger->samples.cells.count +
                  ledger->durations.cells.count + ledger->paths.cells.count;
    if (selection != ledger->selection || is_full(ledger, held) ||
        ledger->details.texts.size > ledger->details.texts.budget)
        TS_TRY(ts_ledger_post(ledger, error));
    ledger->selection = selection;
    TS_TRY(ts_tally_reserve(&ledger->groups, cells, error));
    return ts_tally_reserve(&ledger->samples, cells, error);
}
