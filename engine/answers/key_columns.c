/* Reads a row's key back into a column for each part, and looks up the names of its track and
 * process. */
#include "engine/answers/key_columns.h"

#include "engine/base/text.h"

static void add_key_column(tseek_result *result, const ts_part *part) {
    bool is_looked_up = TS_LOOKED_UP_PARTS >> part->kind & 1;
    bool is_json = part->kind == TS_PART_STACK || (is_looked_up && part->kind != TS_PART_LAUNCHER);
    bool nullable = part->kind == TS_PART_CAT || part->kind == TS_PART_PROCESS ||
                    part->kind == TS_PART_CALLER || is_looked_up;
    ts_add_column(result, part->spelling, is_json ? TSEEK_JSON : TSEEK_TEXT,
                  (is_json ? 0 : TSEEK_COLUMN_LABEL) | (nullable ? TS_NULLABLE : 0));
}

void ts_key_columns_add(ts_key_columns *keys, tseek_result *result, const ts_grouping *grouping) {
    keys->grouping = grouping;
    keys->plan = &result->plan;
    keys->first = result->columns.count;
    for (size_t i = 0; i < grouping->parts.count; i++)
        add_key_column(result, &grouping->parts.items[i]);
}

void ts_key_columns_add_track_name(ts_key_columns *keys, tseek_result *result) {
    if (ts_groups_by(keys->grouping, TS_PART_TRACK))
        keys->track_name = ts_add_column(result, "track_name", TSEEK_TEXT, TSEEK_COLUMN_LABEL);
}

tseek_status ts_key_columns_add_process_name(ts_key_columns *keys, tseek_result *result,
                                             tseek_error *error) {
    if (!ts_groups_by(keys->grouping, TS_PART_PROCESS))
        return TSEEK_OK;
    keys->process_name =
        ts_add_column(result, "process_name", TSEEK_TEXT, TSEEK_COLUMN_LABEL | TS_NULLABLE);
    return ts_process_names_open(&keys->processes, keys->plan, error);
}

tseek_status ts_key_columns_share(ts_key_columns *keys, const ts_key_columns *first,
                                  const ts_plan *plan, tseek_error *error) {
    *keys = (ts_key_columns){.grouping = first->grouping,
                             .plan = plan,
                             .first = first->first,
                             .track_name = first->track_name,
                             .process_name = first->process_name};
    return ts_groups_by(keys->grouping, TS_PART_PROCESS)
               ? ts_process_names_open(&keys->processes, plan, error)
               : TSEEK_OK;
}

static tseek_text take_stack(ts_key_columns *keys, ts_cursor *key) {
    keys->json.size = 0;
    for (tseek_text name; (name = ts_key_take_text(key, &keys->text)).bytes;) {
        ts_put_byte(&keys->json, keys->json.size ? ',' : '[');
        ts_put_json_string(&keys->json, name);
    }
    if (!keys->json.size)
        return (tseek_text){0};
    ts_put_byte(&keys->json, ']');
    return ts_buffer_text(&keys->json);
}

tseek_status ts_key_columns_set(ts_key_columns *keys, tseek_result *result, tseek_text key,
                                tseek_error *error) {
    ts_cursor parts = ts_cursor_over(key);
    tseek_text track = {0}, process = {0};
    uint32_t first = 0, end = keys->plan->count;
    for (size_t i = 0; i < keys->grouping->parts.count; i++) {
        tseek_column *column = result->columns.items[keys->first + i];
        ts_part_kind kind = keys->grouping->parts.items[i].kind;
        if (kind == TS_PART_TRACE) {
            first = (uint32_t)ts_key_take_number(&parts);
            end = first + 1;
            ts_set_trace(result, column, keys->plan->selections[first].recording);
            continue;
        }
        tseek_text text = kind == TS_PART_STACK   ? take_stack(keys, &parts)
                          : kind == TS_PART_TRACK ? ts_key_take_track(&parts, &keys->text)
                                                  : ts_key_take_text(&parts, &keys->text);
        if (!text.bytes)
            continue;
        TS_TRY(ts_keep_text(result, &text, error));
        ts_set_text(result, column, text);
        track = kind == TS_PART_TRACK ? text : track;
        process = kind == TS_PART_PROCESS ? text : process;
    }
    TS_TRY(ts_buffer_status(&keys->text, error));
    TS_TRY(ts_buffer_status(&keys->json, error));
    tseek_text name =
        process.bytes ? ts_process_name(&keys->processes, process, first, end) : process;
    if (name.bytes && keys->process_name)
        ts_set_text(result, keys->process_name, name);
    if (keys->track_name) {
        TS_TRY(ts_track_label(&keys->labels, keys->plan, track, first, end, &name, error));
        TS_TRY(ts_set_copy(result, keys->track_name, name, error));
    }
    return TSEEK_OK;
}

/* A very long one is not copied: it ends the batch instead. */
tseek_status ts_key_columns_set_stack(const ts_key_columns *keys, tseek_result *result,
                                      tseek_text json, tseek_error *error) {
    size_t part = 0;
    while (keys->grouping->parts.items[part].kind != TS_PART_STACK)
        part++;
    if (json.size < 256 * TS_KIB)
        TS_TRY(ts_keep_text(result, &json, error));
    else
        result->room = result->rows + 1;
    ts_set_text(result, result->columns.items[keys->first + part], json);
    return TSEEK_OK;
}

void ts_key_columns_release(ts_key_columns *keys) {
    ts_process_names_release(&keys->processes);
    ts_track_labels_release(&keys->labels);
    ts_buffer_release(&keys->text);
    ts_buffer_release(&keys->json);
}
