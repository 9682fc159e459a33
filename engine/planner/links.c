/* The links file leads from an event's block to its groups, and each group lists its events. So
 * `linked` becomes a selection by ids, and no block is decoded to make it. */
#include "engine/planner/links.h"

#include "engine/links/relation.h"
#include "engine/planner/ids.h"
#include "engine/trace/ids.h"

typedef struct {
    const ts_plan *plan;
    ts_links *links;
    uint64_t id;
    TS_ARRAY(uint64_t) others;
    tseek_error *error;
} link_search;

/* Sorts the numbers and drops repeats. Gives how many are left. */
static size_t sort_distinct(uint64_t *numbers, size_t count) {
    if (count)
        qsort(numbers, count, sizeof *numbers, ts_compare_ids);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!kept || numbers[i] != numbers[kept - 1])
            numbers[kept++] = numbers[i];
    return kept;
}

static tseek_status add_group(link_search *search, ts_link_table table, uint64_t offset) {
    ts_link_group group = {.links = search->links, .table = table, .offset = offset};
    ts_linked_event event;
    tseek_status status;
    for (uint64_t taken = 0; !(status = ts_link_group_next(&group, &event, search->error));
         taken++) {
        TS_TRY(ts_plan_poll(search->plan, taken, search->error));
        if (event.id != search->id && !TS_PUSH(&search->others, event.id))
            return ts_fail_memory(search->error);
    }
    return status < 0 ? status : TSEEK_OK;
}

/* A member of a flow begins like a member of a launch. A span that holds many steps of one flow is
 * a member for each, so its groups are first freed of repeats. */
static tseek_status add_groups(link_search *search, ts_link_table table, uint32_t block) {
    size_t size = table == TS_FLOW_MEMBERS ? sizeof(ts_flow_member) : sizeof(ts_launch_member);
    TS_ARRAY(uint64_t) groups = {0};
    ts_link_rows rows;
    ts_flow_member member;
    TS_TRY(ts_links_rows(search->links, table, block, &rows, search->error));
    tseek_status status;
    while (!(status = ts_link_rows_next(&rows, &member, size, search->error)) &&
           member.id <= search->id) {
        if (member.id == search->id && !TS_PUSH(&groups, member.group)) {
            status = ts_fail_memory(search->error);
            break;
        }
    }
    groups.count = sort_distinct(groups.items, groups.count);
    for (size_t i = 0; i < groups.count && status >= 0; i++)
        status = add_group(search, table, groups.items[i]);
    free(groups.items);
    return status < 0 ? status : TSEEK_OK;
}

static tseek_status find_others(link_search *search, ts_selection *selection) {
    uint32_t block;
    TS_TRY(ts_find_block_of_id(selection->recording, search->id, &block, search->error));
    if (block != TS_NONE)
        TS_TRY(ts_plan_open_links(search->plan, selection, search->error));
    search->links = selection->links;
    if (block == TS_NONE || !search->links)
        return TSEEK_OK;
    TS_TRY(add_groups(search, TS_LAUNCH_MEMBERS, block));
    TS_TRY(add_groups(search, TS_FLOW_MEMBERS, block));
    search->others.count = sort_distinct(search->others.items, search->others.count);
    return ts_note_loose_flows(search->plan, selection, search->error);
}

tseek_status ts_plan_linked(ts_plan *plan, tseek_optional id, tseek_error *error) {
    if (!id.is_set)
        return TSEEK_OK;
    ts_selection *selection;
    TS_TRY(ts_plan_trace_of_id(plan, "linked", &selection, error));
    link_search search = {.plan = plan, .id = (uint64_t)id.value, .error = error};
    tseek_status status = find_others(&search, selection);
    if (status >= 0)
        status = ts_plan_keep_ids(plan, selection, search.others.items, search.others.count, error);
    free(search.others.items);
    return status;
}

static tseek_status find_work_blocks(const ts_selection *selection, ts_block_set *set,
                                     tseek_error *error) {
    uint32_t blocks = selection->recording->index.blocks;
    TS_TRY(ts_block_set_open(set, blocks, error));
    if (!selection->links)
        return TSEEK_OK;
    ts_work_block work;
    tseek_status status;
    for (uint64_t i = 0; !(status = ts_links_work_block(selection->links, i, &work, error)); i++) {
        if (work.block >= blocks)
            return ts_fail_index_file(error, selection->links->container.path);
        ts_block_set_put(set, (uint32_t)work.block);
    }
    return status < 0 ? status : TSEEK_OK;
}

static tseek_status keep_work_blocks(const ts_selection *selection, ts_block_set *kept,
                                     tseek_error *error) {
    ts_block_set with_work = {0};
    tseek_status status = find_work_blocks(selection, &with_work, error);
    ts_block_set_intersect(kept, &with_work);
    return status;
}

tseek_status ts_plan_launched_work(ts_plan *plan, tseek_error *error) {
    if (!plan->launched_under.count)
        return TSEEK_OK;
    TS_TRY(ts_plan_open_launches(plan, error));
    for (ts_selection *each = plan->selections; each < plan->selections + plan->count; each++) {
        TS_TRY(keep_work_blocks(each, &each->blocks, error));
        TS_TRY(keep_work_blocks(each, &each->blocks_below, error));
    }
    return TSEEK_OK;
}
