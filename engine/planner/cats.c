/* Which blocks can hold the categories that a query selects, and which of those categories only
 * summary or async spans have. */
#include "engine/planner/cats.h"

#include "engine/base/text.h"
#include "engine/planner/suggest.h"
#include "engine/query/filter.h"
#include "index/cats.h"

/* `found` and `only_left_out` have an element for each of the plan's categories. */
static tseek_status try_cat(ts_filter *filter, uint32_t cat, bool *found, bool *only_left_out,
                            bool *selected) {
    ts_index *index = &filter->selection->recording->index;
    unsigned uses;
    tseek_text list;
    TS_TRY(ts_index_name_uses(index, cat, &uses, filter->error));
    TS_TRY(ts_index_name(index, cat, &list, filter->error));
    for (size_t i = 0; i < filter->plan->cats.count; i++) {
        if (!ts_cat_is_in_list(filter->plan->cats.items[i], list))
            continue;
        *selected = found[i] = true;
        only_left_out[i] &= !(uses >> TS_CAT_ROLES_SHIFT & 1 << TS_ORDINARY);
    }
    return TSEEK_OK;
}

static tseek_status try_all_cats(ts_filter *filter, bool *found, bool *only_left_out,
                                 ts_block_set *blocks) {
    ts_index *index = &filter->selection->recording->index;
    bool are_listed = index->facts.flags & TS_FACT_ALL_CATS;
    if (are_listed)
        TS_TRY(ts_block_set_open(blocks, index->blocks, filter->error));
    for (uint32_t i = 0; i < ts_index_cat_candidates(index); i++) {
        uint32_t cat;
        bool selected = false;
        TS_TRY(ts_index_cat_candidate(index, i, &cat, filter->error));
        if (cat != TS_NONE)
            TS_TRY(try_cat(filter, cat, found, only_left_out, &selected));
        if (selected && are_listed)
            TS_TRY(ts_index_add_cat_blocks(index, i, blocks, filter->error));
    }
    return TSEEK_OK;
}

static tseek_status narrow(const ts_plan *plan, ts_selection *selection, bool *found,
                           tseek_error *error) {
    selection->cat_has_no_ordinary_span = malloc(plan->cats.count);
    if (!selection->cat_has_no_ordinary_span)
        return ts_fail_memory(error);
    memset(selection->cat_has_no_ordinary_span, true, plan->cats.count);
    ts_filter filter = {.plan = plan, .selection = selection, .error = error};
    ts_block_set blocks = {0};
    tseek_status status =
        try_all_cats(&filter, found, selection->cat_has_no_ordinary_span, &blocks);
    if (blocks.words)
        ts_block_set_intersect(&selection->blocks, &blocks);
    return status;
}

static tseek_status note_unknown(const ts_plan *plan, const char *typed, tseek_error *error) {
    ts_suggestion near;
    TS_TRY(ts_suggest_cat(plan->trace, typed, &near, error));
    return ts_note(plan->notes, error, "no event has the category \"%s\"%s", typed, near.text);
}

tseek_status ts_plan_cats(ts_plan *plan, tseek_error *error) {
    if (!plan->cats.count)
        return TSEEK_OK;
    bool *found = calloc(plan->cats.count, sizeof *found);
    tseek_status status = found ? TSEEK_OK : ts_fail_memory(error);
    for (uint32_t i = 0; status >= 0 && i < plan->count; i++)
        status = narrow(plan, &plan->selections[i], found, error);
    for (size_t i = 0; status >= 0 && plan->notes && i < plan->cats.count; i++)
        if (!found[i])
            status = note_unknown(plan, plan->cats.items[i].bytes, error);
    free(found);
    return status;
}
