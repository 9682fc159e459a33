/* Builds a call tree without ever holding all of it.
 *
 * The paths of all stacks are sorted, so that those below any node come together. A walk over them
 * then needs only the nodes of the current path. When it leaves a node, that node's total is exact:
 * a small one is added to its parent's count of folded children, and a large one waits for its
 * parent to be left too. The waiting nodes share no time, so there are at most 1 / min_share of
 * them. They go to a store side by side, from where the tree is read from the root down.
 *
 * Where the stacks fit in memory and have no launchers above them, their trie is walked instead,
 * and no path is spelled or sorted. */
#include "engine/top/call_tree.h"

#include "engine/base/spill/sorter.h"
#include "engine/base/text/bytes.h"
#include "engine/query/progress.h"
#include "engine/top/call_paths.h"
#include "engine/top/spelling.h"
#include "engine/top/stack_walk.h"

#include <math.h>

#define USUAL_MIN_SHARE 0.01
#define LEAST_MIN_SHARE 0.0001

enum { ROWS_PER_REPORT = 1024 };

/* The sorter's record. Its text is the path, as varints: any order will do in which paths that
 * begin alike stand together, and short texts are quick to compare. */
typedef struct {
    uint8_t self[sizeof(ts_int128)]; /* as bytes, since the sorter aligns to 8 */
} sorted_path;

/* The children of a node that are still to be given, as positions among the kept nodes. */
typedef struct {
    uint64_t next, end;
} siblings;

struct ts_call_tree {
    const ts_plan *plan;
    ts_top *top;
    double min_share;
    ts_int128 least_total;
    ts_call_paths paths;
    ts_row_table *table; /* while its trie is walked */
    bool has_walked_trie;
    ts_sorter *sorted;
    ts_buffer path;
    uint64_t path_count;
    TS_ARRAY(ts_call_node) open, waiting;
    ts_store kept;
    TS_ARRAY(siblings) unread;
    bool is_built;
};

static bool is_in_stack(const char *part) {
    return !strcmp(part, "name") || !strcmp(part, "caller") || !strcmp(part, "stack");
}

static tseek_status open_top_by_stack(ts_call_tree *tree, ts_plan *plan, const tseek_query *query,
                                      tseek_error *error) {
    const char **parts = calloc(query->by.count + 1, sizeof *parts);
    if (!parts)
        return ts_fail_memory(error);
    tseek_query by_stack = *query;
    by_stack.flags &= ~(uint32_t)TSEEK_QUERY_SIGNED_SELF;
    by_stack.by = (tseek_strings){parts, 0};
    for (size_t i = 0; i < query->by.count; i++)
        if (!is_in_stack(query->by.items[i]))
            parts[by_stack.by.count++] = query->by.items[i];
    parts[by_stack.by.count++] = "stack";
    tseek_status status = ts_top_open(plan, &by_stack, &tree->top, error);
    free((void *)parts);
    return status;
}

tseek_status ts_call_tree_open(ts_plan *plan, const tseek_query *query, ts_call_tree **out,
                               tseek_error *error) {
    ts_call_tree *tree = *out = calloc(1, sizeof *tree);
    if (!tree)
        return ts_fail_memory(error);
    tree->plan = plan;
    tree->min_share = query->min_share == 0 ? USUAL_MIN_SHARE : query->min_share;
    if (!(tree->min_share >= LEAST_MIN_SHARE && tree->min_share <= 1))
        return ts_fail(error, TSEEK_E_USAGE, "`min_share` is from 0.01%% to 100%% (0.0001 to 1)");
    TS_TRY(open_top_by_stack(tree, plan, query, error));
    const char *folder = ts_plan_spill_folder(plan);
    tree->paths = (ts_call_paths){
        .plan = plan,
        .grouping = ts_top_grouping(tree->top),
        .is_bottom_up = query->flags & TSEEK_QUERY_BOTTOM_UP,
        .names = ts_dictionary_make(folder, ts_plan_share(plan, TS_SHARE_CALL_TREE_NAMES))};
    tree->kept = ts_store_make(folder, ts_plan_share(plan, TS_SHARE_CALL_TREE_NODES));
    return TSEEK_OK;
}

void ts_call_tree_close(ts_call_tree *tree) {
    if (!tree)
        return;
    ts_top_close(tree->top);
    ts_call_paths_release(&tree->paths);
    ts_sorter_close(tree->sorted);
    ts_buffer_release(&tree->path);
    free(tree->open.items);
    free(tree->waiting.items);
    free(tree->unread.items);
    ts_store_release(&tree->kept);
    free(tree);
}

static tseek_status count_row(const ts_call_tree *tree, ts_progress *progress, uint64_t row,
                              tseek_error *error) {
    if (row % ROWS_PER_REPORT)
        return TSEEK_OK;
    ts_progress_advance(progress, ROWS_PER_REPORT);
    return ts_plan_check_cancelled(tree->plan, error);
}

/* ---- Sorting the paths ---- */

static tseek_status add_path(ts_call_tree *tree, tseek_text key, ts_int128 self,
                             tseek_error *error) {
    if (self <= 0)
        return TSEEK_OK;
    TS_TRY(ts_call_path_of(&tree->paths, key, error));
    tree->path.size = 0;
    for (size_t i = 0; i < tree->paths.path.count; i++)
        ts_put_varint(&tree->path, tree->paths.path.items[i]);
    TS_TRY(ts_buffer_status(&tree->path, error));
    sorted_path record;
    memcpy(record.self, &self, sizeof record.self);
    tree->path_count++;
    return ts_sorter_add_text(tree->sorted, 0, &record, ts_buffer_text(&tree->path), error);
}

static tseek_status take_row(void *context, const ts_finished_row *row, tseek_text key,
                             tseek_error *error) {
    return add_path(context, key, row->self, error);
}

static tseek_status open_path_sorter(ts_call_tree *tree, tseek_error *error) {
    const ts_plan *plan = tree->plan;
    ts_sorter_shape shape = {.record_size = sizeof(sorted_path),
                             .has_text = true,
                             .budget = ts_plan_share(plan, TS_SHARE_CALL_TREE_PATHS),
                             .folder = ts_plan_spill_folder(plan)};
    return ts_sorter_open(shape, &tree->sorted, error);
}

static tseek_status add_rows_left(ts_call_tree *tree, ts_progress *progress, tseek_error *error) {
    ts_top_row row;
    tseek_status status;
    for (uint64_t rows = 1; (status = ts_top_next(tree->top, &row, error)) == TSEEK_OK; rows++) {
        TS_TRY(add_path(tree, row.key, row.figures[TS_SELF], error));
        TS_TRY(count_row(tree, progress, rows, error));
    }
    return status < 0 ? status : TSEEK_OK;
}

/* ---- Walking over them ---- */

/* The sorter's record. Its text is the name. */
typedef struct {
    uint64_t place[2];
    uint8_t node[sizeof(ts_call_node)];
} sorted_node;

static tseek_status sort_siblings(ts_call_tree *tree, ts_sorter *sorter, ts_call_node *nodes,
                                  size_t count, tseek_error *error) {
    for (size_t i = 0; i < count; i++) {
        sorted_node record = {
            .place = {~(uint64_t)(nodes[i].total >> 64), ~(uint64_t)nodes[i].total}};
        memcpy(record.node, &nodes[i], sizeof *nodes);
        tseek_text name;
        TS_TRY(ts_dictionary_text(&tree->paths.names, nodes[i].name, &name, error));
        TS_TRY(ts_sorter_add_text(sorter, 0, &record, name, error));
    }
    for (size_t i = 0; i < count; i++) {
        const void *record;
        TS_TRY(ts_sorter_next(sorter, &record, NULL, error));
        memcpy(&nodes[i], ((const sorted_node *)record)->node, sizeof *nodes);
    }
    return TSEEK_OK;
}

/* Ties go by name, so that they do not depend on threads or memory. */
static tseek_status put_greatest_first(ts_call_tree *tree, ts_call_node *nodes, size_t count,
                                       tseek_error *error) {
    const ts_plan *plan = tree->plan;
    ts_sorter_shape shape = {.record_size = sizeof(sorted_node),
                             .key_words = 2,
                             .has_text = true,
                             .budget = ts_plan_share(plan, TS_SHARE_CALL_TREE_NAMES),
                             .folder = ts_plan_spill_folder(plan)};
    ts_sorter *sorter;
    TS_TRY(ts_sorter_open(shape, &sorter, error));
    tseek_status status = sort_siblings(tree, sorter, nodes, count, error);
    ts_sorter_close(sorter);
    return status;
}

/* Moves a node's children from the end of `waiting` to the store. */
static tseek_status keep_children(ts_call_tree *tree, ts_call_node *node, tseek_error *error) {
    if (!node->children)
        return TSEEK_OK;
    tree->waiting.count -= node->children;
    ts_call_node *children = tree->waiting.items + tree->waiting.count;
    if (node->children > 1)
        TS_TRY(put_greatest_first(tree, children, node->children, error));
    node->first_child = tree->kept.size / sizeof *children;
    return ts_store_append(&tree->kept, children, node->children * sizeof *children, error);
}

static tseek_status leave_node(ts_call_tree *tree, tseek_error *error) {
    ts_call_node *node = &tree->open.items[--tree->open.count], *parent = node - 1;
    parent->total += node->total;
    if (node->total < tree->least_total) {
        TS_ASSERT(!node->children);
        parent->folded++;
        parent->folded_total += node->total;
        return TSEEK_OK;
    }
    parent->children++;
    parent->levels = TS_MAX(parent->levels, node->levels + 1);
    TS_TRY(keep_children(tree, node, error));
    return TS_PUSH(&tree->waiting, *node) ? TSEEK_OK : ts_fail_memory(error);
}

static tseek_status enter_node(ts_call_tree *tree, uint32_t name, ts_int128 time,
                               tseek_error *error) {
    ts_call_node node = {
        .total = time, .self = time, .name = name, .depth = (uint32_t)tree->open.count};
    return TS_PUSH(&tree->open, node) ? TSEEK_OK : ts_fail_memory(error);
}

static tseek_status go_to(ts_call_tree *tree, tseek_text path, tseek_error *error) {
    ts_cursor names = ts_cursor_over(path);
    size_t shared = 1; /* the root */
    for (ts_cursor ahead = names; ts_cursor_left(&ahead) && shared < tree->open.count &&
                                  tree->open.items[shared].name == ts_take_varint(&ahead);
         shared++)
        names.pos = ahead.pos;
    while (tree->open.count > shared)
        TS_TRY(leave_node(tree, error));
    while (ts_cursor_left(&names))
        TS_TRY(enter_node(tree, (uint32_t)ts_take_varint(&names), 0, error));
    return TSEEK_OK;
}

static tseek_status leave_root(ts_call_tree *tree, tseek_error *error) {
    ts_call_node *root = tree->open.items;
    TS_TRY(keep_children(tree, root, error));
    uint64_t position = tree->kept.size / sizeof *root;
    if (!TS_PUSH(&tree->unread, (siblings){position, position + 1}))
        return ts_fail_memory(error);
    return ts_store_append(&tree->kept, root, sizeof *root, error);
}

static tseek_status walk_paths(ts_call_tree *tree, ts_progress *progress, tseek_error *error) {
    TS_TRY(enter_node(tree, TS_NONE, 0, error));
    const void *record;
    tseek_text path;
    for (uint64_t rows = 1; rows <= tree->path_count; rows++) {
        TS_TRY(ts_sorter_next(tree->sorted, &record, &path, error));
        TS_TRY(go_to(tree, path, error));
        ts_call_node *leaf = &tree->open.items[tree->open.count - 1];
        ts_int128 self;
        memcpy(&self, ((const sorted_path *)record)->self, sizeof self);
        leaf->self += self;
        leaf->total += self;
        TS_TRY(count_row(tree, progress, rows, error));
    }
    TS_TRY(go_to(tree, ts_text_of(""), error));
    return leave_root(tree, error);
}

/* In billionths, so that a branch of exactly 7% is kept although the double 0.07 is more. */
static ts_int128 least_total(ts_int128 all, double min_share) {
    const int64_t billion = 1000000000, parts = llround(min_share * (double)billion);
    return all / billion * parts + (all % billion * parts + billion - 1) / billion;
}

/* ---- Walking over a trie instead ---- */

static tseek_status enter_branch(void *context, uint32_t name, ts_int128 time, tseek_error *error) {
    return enter_node(context, name, time, error);
}

static size_t count_headings(const ts_call_tree *tree) {
    return tree->paths.grouping->parts.count - 1;
}

static tseek_status name_heading(void *context, uint32_t row, size_t part, uint32_t *name,
                                 tseek_error *error) {
    ts_call_tree *tree = context;
    tree->path.size = 0;
    TS_TRY(ts_spell_parts(tree->table, tree->paths.ranks, row, part + 1, &tree->path, error));
    TS_TRY(ts_call_path_of(&tree->paths, ts_buffer_text(&tree->path), error));
    *name = tree->paths.path.items[part];
    return TSEEK_OK;
}

/* Only a frame that is kept has its name read. */
static tseek_status leave_branch(void *context, tseek_error *error) {
    ts_call_tree *tree = context;
    ts_call_node *node = &tree->open.items[tree->open.count - 1];
    if (node->total >= tree->least_total && node->depth > count_headings(tree)) {
        tseek_text name;
        TS_TRY(ts_selection_name(tree->table->filter.selection, node->name, &name, error));
        TS_TRY(ts_dictionary_add(&tree->paths.names, name.size ? name : ts_text_of(""), &node->name,
                                 error));
    }
    return leave_node(tree, error);
}

static tseek_status walk_table(void *context, ts_row_table *table, ts_top_totals *totals,
                               tseek_error *error) {
    ts_call_tree *tree = context;
    size_t room = ts_plan_share(tree->plan, TS_SHARE_TOP_ACCUMULATORS);
    ts_stack_walker walker = {.context = tree,
                              .enter = enter_branch,
                              .leave = leave_branch,
                              .name_heading = name_heading,
                              .headings = count_headings(tree),
                              .is_bottom_up = tree->paths.is_bottom_up};
    if (table->grouping->kinds & TS_LAUNCHER_PARTS || !table->rows.count ||
        ts_row_table_size(table) + ts_stack_walk_size(table, &walker) > room)
        return TSEEK_END;
    *totals = (ts_top_totals){.rows = table->rows.count, .self = ts_self_time_of_stacks(table)};
    tree->table = table;
    tree->has_walked_trie = true;
    walker.least_total = tree->least_total = TS_MAX(least_total(totals->self, tree->min_share), 1);
    TS_TRY(enter_node(tree, TS_NONE, 0, error));
    TS_TRY(ts_walk_stacks(table, &walker, error));
    return leave_root(tree, error);
}

static tseek_status build(ts_call_tree *tree, tseek_error *error) {
    TS_TRY(open_path_sorter(tree, error));
    tree->paths.ranks = ts_top_set_taker(tree->top, (ts_top_taker){tree, walk_table, take_row});
    TS_TRY(ts_top_run(tree->top, tree->plan, 0, error));
    TS_TRY(ts_top_add_notes(tree->top, error));
    ts_top_totals totals = ts_top_totals_of(tree->top);
    if (!totals.rows || tree->has_walked_trie)
        return TSEEK_OK;
    tree->least_total = least_total(totals.self, tree->min_share);
    ts_progress progress;
    ts_progress_begin(&progress, tree->plan, tree->path_count ? tree->path_count : 2 * totals.rows,
                      "building the call tree");
    tseek_status status = add_rows_left(tree, &progress, error);
    if (status == TSEEK_OK)
        status = walk_paths(tree, &progress, error);
    ts_progress_end(&progress);
    return status;
}

/* ---- Reading it ---- */

tseek_status ts_call_tree_next(ts_call_tree *tree, ts_call_node *node, tseek_text *name,
                               tseek_error *error) {
    if (!tree->is_built) {
        tree->is_built = true;
        TS_TRY(build(tree, error));
    }
    if (!tree->unread.count)
        return TSEEK_END;
    siblings *rest = &tree->unread.items[tree->unread.count - 1];
    TS_TRY(ts_store_read(&tree->kept, rest->next++ * sizeof *node, node, sizeof *node, error));
    tree->unread.count -= rest->next == rest->end;
    siblings children = {node->first_child, node->first_child + node->children};
    if (node->children && !TS_PUSH(&tree->unread, children))
        return ts_fail_memory(error);
    *name = (tseek_text){0};
    return node->depth ? ts_dictionary_text(&tree->paths.names, node->name, name, error) : TSEEK_OK;
}
