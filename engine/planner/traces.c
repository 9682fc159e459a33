/* A trace's key is its path, as it was given, and its label is the last part of that. */
#include "engine/planner/traces.h"

#include "engine/base/text.h"
#include "engine/planner/selector.h"
#include "engine/planner/suggest.h"

/* A folder's path may end in slashes, which are no part of its name. */
static tseek_text base_name(tseek_text path) {
    while (path.size > 1 && path.bytes[path.size - 1] == '/')
        path.size--;
    const char *slash = memrchr(path.bytes, '/', path.size);
    return slash ? ts_text_after(path, (size_t)(slash + 1 - path.bytes)) : path;
}

static tseek_status select_traces(ts_plan *plan, ts_selector *selector, tseek_error *error) {
    bool found = false;
    for (ts_selector_rule rule = 0; rule < TS_SELECTOR_RULES && !found; rule++) {
        for (uint32_t i = 0; i < plan->count; i++) {
            tseek_text path = ts_text_of(ts_path_shown(plan->selections[i].recording->given));
            if (!ts_selector_matches(selector, rule, path, base_name(path)))
                continue;
            plan->selections[i].is_left_out = false;
            found = true;
        }
    }
    TS_TRY(ts_selector_status(selector, error));
    if (found)
        return TSEEK_OK;
    return ts_fail(error, TSEEK_E_NOT_FOUND, "no trace matches \"%s\"%s", selector->typed,
                   ts_suggest_trace(plan->trace, selector->typed).text);
}

tseek_status ts_plan_traces(ts_plan *plan, tseek_strings selectors, tseek_error *error) {
    for (uint32_t i = 0; i < plan->count; i++)
        plan->selections[i].is_left_out = selectors.count;
    ts_selector selector = {0};
    tseek_status status = TSEEK_OK;
    for (size_t i = 0; i < selectors.count && status >= 0; i++) {
        ts_selector_set(&selector, selectors.items[i]);
        status = select_traces(plan, &selector, error);
    }
    ts_selector_release(&selector);
    for (uint32_t i = 0; i < plan->count; i++)
        if (plan->selections[i].is_left_out)
            ts_selection_set_window(&plan->selections[i], TS_FOREVER, TS_FOREVER);
    return status;
}
