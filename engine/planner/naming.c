/* The rules belong to the plan, and each of its traces gets a mapping of its own name ids. */
#include "engine/planner/naming.h"

#include "engine/args/columns.h"
#include "engine/base/budget.h"
#include "engine/base/text.h"

static tseek_status take_names_from(ts_plan *plan, tseek_text key, tseek_error *error) {
    plan->filters |= TS_FILTER_NAME_FROM;
    return ts_plan_arg_key(plan, key, &plan->name_from_key, error);
}

tseek_status ts_plan_naming(ts_plan *plan, const tseek_query *query, tseek_error *error) {
    if (!query->name_from && !query->rename.count && !(query->flags & TSEEK_QUERY_SHORT_NAMES))
        return TSEEK_OK;
    if (query->name_from && !*query->name_from)
        return ts_fail(error, TSEEK_E_USAGE, "`name_from` needs the key of an arg");
    if (!(plan->naming_rules = calloc(1, sizeof *plan->naming_rules)))
        return ts_fail_memory(error);
    TS_TRY(ts_naming_rules_read(plan->naming_rules, query, error));
    size_t budget = ts_plan_share(plan, TS_SHARE_NEW_NAMES) / plan->count;
    for (ts_selection *each = plan->selections; each < plan->selections + plan->count; each++) {
        uint64_t most_values = query->name_from ? each->recording->index.facts.extent.events : 0;
        each->naming =
            ts_naming_open(plan->naming_rules, plan->trace, each->recording, most_values, budget);
        if (!each->naming)
            return ts_fail_memory(error);
    }
    plan->filters |= TS_FILTER_RENAMED;
    return query->name_from ? take_names_from(plan, ts_text_of(query->name_from), error) : TSEEK_OK;
}

tseek_status ts_plan_share_naming(ts_plan *helper, const ts_plan *plan, tseek_error *error) {
    for (uint32_t i = 0; i < helper->count; i++) {
        uint32_t own = helper->selections[i].position - plan->selections->position;
        TS_ASSERT(own < plan->count);
        helper->selections[i].naming = plan->selections[own].naming;
    }
    helper->filters |= plan->filters & TS_FILTER_RENAMED;
    return plan->filters & TS_FILTER_NAME_FROM
               ? take_names_from(helper, plan->arg_keys.items[plan->name_from_key].name, error)
               : TSEEK_OK;
}
