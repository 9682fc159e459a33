/* The upkeep of a table of rows, the rows of samples, and the merging of two threads' tables. */
#include "engine/top/row_table.h"

enum { MOST_GRID_CELLS = 1 << 20 };

void ts_row_table_open(ts_row_table *table, const ts_plan *plan, const ts_grouping *grouping,
                       size_t budget) {
    *table = (ts_row_table){.grouping = grouping, .filter.plan = plan};
    table->most_grid_cells = TS_MIN(budget / 8 / sizeof *table->grid.rows, MOST_GRID_CELLS);
    if (grouping->kinds & TS_LOOKED_UP_PARTS)
        table->values = ts_dictionary_make(ts_plan_spill_folder(plan), budget);
}

void ts_row_table_clear(ts_row_table *table) {
    TS_ARRAY_RELEASE(&table->rows);
    TS_ARRAY_RELEASE(&table->sums);
    TS_ARRAY_RELEASE(&table->paths);
    TS_TABLE_RELEASE(&table->hashed_rows);
    TS_TABLE_RELEASE(&table->hashed_paths);
    TS_TABLE_RELEASE(&table->frame_paths);
    ts_row_grid_close(&table->grid);
    table->events_placed = 0;
}

void ts_row_table_release(ts_row_table *table) {
    ts_row_table_clear(table);
    ts_filter_release(&table->filter);
    ts_dictionary_release(&table->values);
    free(table->trail.items);
    *table = (ts_row_table){0};
}

size_t ts_row_table_size(const ts_row_table *table) {
    const ts_dictionary *values = &table->values;
    return table->rows.count * (sizeof(ts_row) + sizeof(ts_row_sums)) +
           table->paths.count * sizeof(ts_trie_node) + TS_TABLE_SIZE(&table->hashed_rows) +
           TS_TABLE_SIZE(&table->hashed_paths) + TS_TABLE_SIZE(&table->frame_paths) +
           table->grid.cells * sizeof *table->grid.rows + values->texts.size + values->ends.size +
           values->slots.size;
}

static bool reserve_paths(ts_row_table *table, size_t more) {
    return TS_RESERVE(&table->paths, table->paths.count + more) &&
           TS_TABLE_RESERVE(&table->hashed_paths, more);
}

tseek_status ts_row_table_reserve(ts_row_table *table, size_t more, tseek_error *error) {
    size_t rows = table->rows.count + more;
    bool has_room = TS_RESERVE(&table->rows, rows) && TS_RESERVE(&table->sums, rows + 1) &&
                    TS_TABLE_RESERVE(&table->hashed_rows, more) &&
                    (!ts_groups_by(table->grouping, TS_PART_STACK) || reserve_paths(table, more));
    return has_room ? TSEEK_OK : ts_fail_memory(error);
}

/* ---- Samples ---- */

/* Climbs to the nearest frame that has a node. Those that it passed get theirs on the way back. */
static tseek_status path_of_frame(ts_row_table *table, uint32_t id, uint32_t *path,
                                  tseek_error *error) {
    *path = TS_NONE;
    table->trail.count = 0;
    for (ts_frame frame = {.parent = id}; frame.parent != TS_NONE;) {
        uint64_t wanted = frame.parent;
        uint32_t known = TS_TABLE_FIND(&table->frame_paths, wanted);
        if (known != TS_NONE) {
            *path = table->frame_paths.items[known].path;
            break;
        }
        TS_TRY(ts_selection_frame(table->filter.selection, frame.parent, &frame, error));
        if (!TS_PUSH(&table->trail, (uint32_t)wanted) || !TS_PUSH(&table->trail, frame.name))
            return ts_fail_memory(error);
    }
    size_t passed = table->trail.count / 2;
    if (!reserve_paths(table, passed + 1) || !TS_TABLE_RESERVE(&table->frame_paths, passed))
        return ts_fail_memory(error);
    while (passed--) {
        const uint32_t *id_and_name = &table->trail.items[2 * passed];
        *path = ts_path_below(table, *path, id_and_name[1]);
        (void)TS_TABLE_ADD(&table->frame_paths, (uint64_t)id_and_name[0], .path = *path);
    }
    return TSEEK_OK;
}

tseek_status ts_row_of_samples(ts_row_table *table, ts_row_key key, uint32_t *row,
                               tseek_error *error) {
    const ts_grouping *grouping = table->grouping;
    bool is_wanted = true, by_stack = ts_groups_by(grouping, TS_PART_STACK);
    *row = TS_NONE;
    table->filter.error = error;
    if (table->filter.plan->names_spare_samples)
        TS_TRY(ts_filter_name(&table->filter, key.name, &is_wanted));
    if (!is_wanted)
        return TSEEK_OK;
    TS_TRY(ts_row_table_reserve(table, 1, error));
    ts_frame caller = {.name = TS_NONE};
    if (by_stack) {
        uint32_t above;
        TS_TRY(path_of_frame(table, key.frame, &above, error));
        key.path = ts_path_below(table, above, key.name);
    } else {
        if (ts_groups_by(grouping, TS_PART_CALLER) && key.frame != TS_NONE)
            TS_TRY(ts_selection_frame(table->filter.selection, key.frame, &caller, error));
        key.caller = caller.name;
    }
    key.name = ts_groups_by(grouping, TS_PART_NAME) ? key.name : TS_NONE;
    *row = ts_row_of(table, key, by_stack);
    return TSEEK_OK;
}

/* ---- Merging ---- */

enum { MERGED_AT_ONCE = 4096 };

/* Leaves in the `row` of each of the other's nodes its position in this trie. */
static tseek_status merge_paths(ts_row_table *table, ts_row_table *other, tseek_error *error) {
    ts_trie_node *paths = other->paths.items;
    for (size_t i = 0; i < other->paths.count; i++) {
        if (i % MERGED_AT_ONCE == 0 && !reserve_paths(table, MERGED_AT_ONCE))
            return ts_fail_memory(error);
        uint32_t parent = paths[i].parent == TS_NONE ? TS_NONE : paths[paths[i].parent].row;
        paths[i].row = ts_path_below(table, parent, paths[i].name);
    }
    return TSEEK_OK;
}

tseek_status ts_row_table_merge(ts_row_table *table, ts_row_table *other, tseek_error *error) {
    TS_ASSERT(!other->rows.count || table->filter.selection == other->filter.selection);
    bool by_stack = ts_groups_by(table->grouping, TS_PART_STACK);
    TS_TRY(merge_paths(table, other, error));
    for (size_t i = 0; i < other->rows.count; i++) {
        if (i % MERGED_AT_ONCE == 0) {
            TS_TRY(ts_plan_check_cancelled(table->filter.plan, error));
            TS_TRY(ts_row_table_reserve(table, MERGED_AT_ONCE, error));
        }
        ts_row_key key = other->rows.items[i].key;
        if (by_stack)
            key.path = other->paths.items[key.path].row;
        if (table->grouping->kinds & TS_LOOKED_UP_PARTS) {
            tseek_text values;
            TS_TRY(ts_dictionary_text(&other->values, key.values, &values, error));
            TS_TRY(ts_dictionary_add(&table->values, values, &key.values, error));
        }
        uint32_t row = ts_row_of(table, key, by_stack);
        ts_row_sums_add(&table->sums.items[row], &other->sums.items[i]);
        table->rows.items[row].last_stack |= other->rows.items[i].last_stack;
    }
    return TSEEK_OK;
}
