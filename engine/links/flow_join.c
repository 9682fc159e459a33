/* Cuts the ends that share a key into flows, since ids are used again. They come in order of time.
 * A flow begins at each start, and at a step that follows nothing or an end. It takes all ends up
 * to the next flow, as one launch of a graph has many kernels. Clocks that disagree can put an end
 * before its start; the two still make a flow if the key has no later ends. */
#include "engine/links/build.h"

typedef struct {
    ts_links_build *build;
    tseek_error *error;
    ts_group_writer groups;

    ts_flow_end previous;
    uint64_t flows;      /* of the current key */
    uint64_t early_ends; /* of that key, before its first flow */
    ts_flow_end last_early_end;

    uint64_t ends, attached; /* of the current flow: all, and those on an event */
    ts_flow_end first;       /* of the attached, held back until there is a second */
} flow_join;

static tseek_status add_member(flow_join *join, const ts_flow_end *end) {
    TS_TRY(ts_group_add(&join->groups, end->event, join->error));
    ts_flow_member member = {end->event.id, join->groups.offset, end->role,
                             ts_signed_of_key(end->time), end->place};
    return ts_links_add_row(join->build, TS_FLOW_MEMBERS, 0, end->event.block, &member,
                            join->error);
}

static tseek_status extend_flow(flow_join *join, const ts_flow_end *end) {
    join->ends++;
    if (end->event.id == TS_NO_EVENT)
        return TSEEK_OK;
    if (++join->attached == 1) {
        join->first = *end;
        return TSEEK_OK;
    }
    if (join->attached == 2)
        TS_TRY(add_member(join, &join->first));
    return add_member(join, end);
}

static void finish_flow(flow_join *join) {
    join->build->counts.loose_flows += join->ends == 1 || join->attached < join->ends;
    join->ends = join->attached = 0;
    ts_group_end(&join->groups);
}

static tseek_status finish_key(flow_join *join) {
    if (join->early_ends && join->flows == 1 && join->ends == 1) {
        join->early_ends--;
        TS_TRY(extend_flow(join, &join->last_early_end));
    }
    finish_flow(join);
    join->build->counts.loose_flows += join->early_ends != 0;
    join->flows = join->early_ends = 0;
    return TSEEK_OK;
}

static tseek_status take_end(flow_join *join, const ts_flow_end *end) {
    if (!ts_same_key(end->key, join->previous.key))
        TS_TRY(finish_key(join));
    bool is_over = !join->flows || join->previous.role == TS_LINK_FLOW_END;
    if (end->role == TS_LINK_FLOW_START || (end->role == TS_LINK_FLOW_STEP && is_over)) {
        finish_flow(join);
        join->flows++;
    }
    join->previous = *end;
    if (join->flows)
        return extend_flow(join, end);
    join->early_ends++;
    join->last_early_end = *end;
    return TSEEK_OK;
}

static tseek_status take_ends(flow_join *join) {
    const void *next;
    tseek_status status;
    for (uint64_t taken = 0;
         !(status = ts_sorter_next(join->build->flow_ends, &next, NULL, join->error)); taken++) {
        TS_TRY(ts_plan_poll(&join->build->plan, taken, join->error));
        TS_TRY(take_end(join, next));
    }
    TS_TRY(status);
    return finish_key(join);
}

tseek_status ts_links_join_flows(ts_links_build *build, tseek_error *error) {
    flow_join join = {.build = build,
                      .error = error,
                      .groups.section = &build->sections[TS_LINKS_GROUPS + TS_FLOW_MEMBERS]};
    TS_TRY(ts_group_writer_close(&join.groups, take_ends(&join), error));
    return ts_links_store_table(build, TS_FLOW_MEMBERS, error);
}
