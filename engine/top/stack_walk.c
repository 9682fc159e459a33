/* The rows are sorted by each heading in turn, such as their track. Those that share all headings
 * are then walked together.
 *
 * From the top down, the part of the trie that they reach is the call tree.
 *
 * From the bottom up, each stack is a cursor that climbs the trie from its innermost frame. The
 * cursors of a node are sorted by the names that they stand on, which makes its branches. Only
 * those of a large branch climb on, so a stack costs the levels that are kept of it, and not its
 * depth. */
#include "engine/top/stack_walk.h"

#include "engine/base/order.h"

static ts_int128 self_of_row(const ts_row_table *table, uint32_t row) {
    const ts_sums *sums = &table->sums.items[row].all;
    return TS_MAX((ts_int128)((ts_uint128)sums->sum - (ts_uint128)sums->children), 0);
}

ts_int128 ts_self_time_of_stacks(const ts_row_table *table) {
    ts_int128 all = 0;
    for (uint32_t row = 0; row < table->rows.count; row++)
        ts_add_wide(&all, self_of_row(table, row));
    return all;
}

/* A node of the trie, as one walk down sees it. */
typedef struct {
    ts_int128 total;
    uint32_t first_child, next_sibling;
    uint32_t walk; /* the number of the last that reached it */
} branch;

/* Each row with self time is a sort entry, whose `item` is its position in the table. */
typedef struct {
    const ts_row_table *table;
    const ts_stack_walker *walker;
    ts_sort_entry *rows, *spare;
    branch *branches; /* for each node of the trie, and last for the root above them */
    uint32_t walks;
    TS_ARRAY(size_t) ends; /* on the way up: of the cursors of each node that is entered */
} walking;

/* ---- From the top down ---- */

static uint32_t root_of(const ts_row_table *table) {
    return (uint32_t)table->paths.count;
}

static uint32_t parent_of(const ts_row_table *table, uint32_t path) {
    return TS_MIN(table->paths.items[path].parent, root_of(table));
}

/* False if this walk has reached the branch before. */
static bool reach(const walking *state, uint32_t path) {
    if (state->branches[path].walk == state->walks)
        return false;
    state->branches[path] = (branch){0, TS_NONE, TS_NONE, state->walks};
    return true;
}

/* Each row climbs until it meets a branch that is linked already. */
static void link_branches(walking *state, size_t first, size_t end) {
    const ts_row_table *table = state->table;
    branch *branches = state->branches;
    state->walks++;
    reach(state, root_of(table));
    for (size_t i = first; i < end; i++) {
        uint32_t row = (uint32_t)state->rows[i].item, path = table->rows.items[row].key.path;
        bool is_new = reach(state, path);
        branches[path].total += self_of_row(table, row);
        for (uint32_t above; is_new; path = above) {
            above = parent_of(table, path);
            is_new = reach(state, above);
            branches[path].next_sibling = branches[above].first_child;
            branches[above].first_child = path;
        }
    }
}

/* Adds each branch's total to its parent's, children first. */
static void add_up_branches(const ts_row_table *table, branch *branches) {
    uint32_t root = root_of(table);
    for (uint32_t path = branches[root].first_child; path != TS_NONE;) {
        uint32_t next = branches[path].first_child;
        for (; next == TS_NONE && path != root; path = parent_of(table, path)) {
            branches[parent_of(table, path)].total += branches[path].total;
            next = branches[path].next_sibling;
        }
        path = next;
    }
}

static tseek_status walk_down(walking *state, size_t first, size_t end, tseek_error *error) {
    const ts_row_table *table = state->table;
    const ts_stack_walker *walker = state->walker;
    const ts_trie_node *paths = table->paths.items;
    branch *branches = state->branches;
    link_branches(state, first, end);
    add_up_branches(table, branches);
    uint32_t path = branches[root_of(table)].first_child;
    for (size_t entered = 0; path != TS_NONE; entered++) {
        TS_TRY(ts_plan_poll(table->filter.plan, entered, error));
        ts_int128 time = branches[path].total;
        uint32_t next = time < walker->least_total ? TS_NONE : branches[path].first_child;
        for (uint32_t child = next; child != TS_NONE; child = branches[child].next_sibling)
            time -= branches[child].total;
        TS_TRY(walker->enter(walker->context, paths[path].name, time, error));
        for (; next == TS_NONE && path != TS_NONE; path = paths[path].parent) {
            TS_TRY(walker->leave(walker->context, error));
            next = branches[path].next_sibling;
        }
        path = next;
    }
    return TSEEK_OK;
}

/* ---- From the bottom up ---- */

/* The entry of a row is its cursor: `major` is its name, and `minor` its node of the trie. */
static ts_sort_entry cursor_at(const ts_row_table *table, uint32_t path, size_t row) {
    return (ts_sort_entry){table->paths.items[path].name, path, row};
}

static tseek_status open_branches(walking *state, size_t first, size_t end, tseek_error *error) {
    ts_sort_grouped_entries(state->rows + first, state->spare, end - first, TS_TIES_BY_ITEM);
    TS_TRY(ts_plan_check_cancelled(state->table->filter.plan, error));
    return TS_PUSH(&state->ends, end) ? TSEEK_OK : ts_fail_memory(error);
}

/* Enters the branch whose cursors begin at *first, and passes those that go no further. */
static tseek_status enter_branch(walking *state, size_t *first, tseek_error *error) {
    const ts_row_table *table = state->table;
    ts_sort_entry *cursors = state->rows;
    size_t end = *first, last_end = state->ends.items[state->ends.count - 1];
    uint64_t name = cursors[*first].major;
    ts_int128 time = 0;
    for (; end < last_end && cursors[end].major == name; end++)
        time += self_of_row(table, (uint32_t)cursors[end].item);
    size_t climbing = end;
    for (size_t i = time < state->walker->least_total ? *first : end; i-- > *first;) {
        uint32_t above = table->paths.items[cursors[i].minor].parent;
        if (above == TS_NONE)
            continue;
        time -= self_of_row(table, (uint32_t)cursors[i].item);
        cursors[--climbing] = cursor_at(table, above, cursors[i].item);
    }
    *first = climbing;
    TS_TRY(state->walker->enter(state->walker->context, (uint32_t)name, time, error));
    return open_branches(state, climbing, end, error);
}

static tseek_status walk_up(walking *state, size_t first, size_t end, tseek_error *error) {
    const ts_row_table *table = state->table;
    for (ts_sort_entry *row = state->rows + first; row < state->rows + end; row++)
        *row = cursor_at(table, table->rows.items[row->item].key.path, row->item);
    TS_TRY(open_branches(state, first, end, error));
    for (;;) {
        if (first < state->ends.items[state->ends.count - 1])
            TS_TRY(enter_branch(state, &first, error));
        else if (--state->ends.count)
            TS_TRY(state->walker->leave(state->walker->context, error));
        else
            return TSEEK_OK;
    }
}

/* ---- Headings ---- */

/* Walks rows that agree in the headings before `part`. */
/* NOLINTNEXTLINE(misc-no-recursion): it goes as deep as there are headings. */
static tseek_status walk_rows(walking *state, size_t first, size_t end, size_t part,
                              tseek_error *error) {
    const ts_stack_walker *walker = state->walker;
    ts_sort_entry *rows = state->rows;
    if (part == walker->headings)
        return walker->is_bottom_up ? walk_up(state, first, end, error)
                                    : walk_down(state, first, end, error);
    for (size_t i = first; i < end; i++) {
        uint32_t name;
        TS_TRY(ts_plan_poll(state->table->filter.plan, i, error));
        TS_TRY(walker->name_heading(walker->context, (uint32_t)rows[i].item, part, &name, error));
        rows[i] = (ts_sort_entry){name, rows[i].item, rows[i].item};
    }
    ts_sort_grouped_entries(rows + first, state->spare, end - first, TS_TIES_BY_ITEM);
    for (size_t next = first; first < end; first = next) {
        while (next < end && rows[next].major == rows[first].major)
            next++;
        TS_TRY(walker->enter(walker->context, (uint32_t)rows[first].major, 0, error));
        TS_TRY(walk_rows(state, first, next, part + 1, error));
        TS_TRY(walker->leave(walker->context, error));
    }
    return TSEEK_OK;
}

static size_t count_spare(const ts_row_table *table, const ts_stack_walker *walker) {
    return walker->is_bottom_up || walker->headings ? table->rows.count : 0;
}

static size_t count_branches(const ts_row_table *table, const ts_stack_walker *walker) {
    return walker->is_bottom_up ? 0 : table->paths.count;
}

size_t ts_stack_walk_size(const ts_row_table *table, const ts_stack_walker *walker) {
    return (table->rows.count + count_spare(table, walker)) * sizeof(ts_sort_entry) +
           count_branches(table, walker) * sizeof(branch);
}

tseek_status ts_walk_stacks(const ts_row_table *table, const ts_stack_walker *walker,
                            tseek_error *error) {
    TS_ASSERT(table->grouping->parts.count == walker->headings + 1 && walker->least_total > 0);
    walking state = {
        .table = table,
        .walker = walker,
        .rows = calloc(table->rows.count + count_spare(table, walker) + 1, sizeof *state.rows),
        .branches = calloc(count_branches(table, walker) + 1, sizeof *state.branches)};
    tseek_status status = state.rows && state.branches ? TSEEK_OK : ts_fail_memory(error);
    if (status == TSEEK_OK) {
        size_t count = 0;
        for (uint32_t row = 0; row < table->rows.count; row++)
            if (self_of_row(table, row))
                state.rows[count++].item = row;
        state.spare = state.rows + table->rows.count;
        status = walk_rows(&state, 0, count, 0, error);
    }
    free(state.ends.items);
    free(state.rows);
    free(state.branches);
    return status;
}
