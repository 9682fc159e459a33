/* Which names a query selects, and so which blocks can matter. */
#include "engine/planner/names.h"

#include "engine/base/text.h"
#include "engine/planner/suggest.h"
#include "engine/planner/typed_name.h"
#include "engine/query/all_names.h"

static tseek_status add_typed(ts_filter *filter, const char *typed, ts_block_set *blocks,
                              uint32_t *count) {
    ts_index *index = &filter->selection->recording->index;
    for (uint32_t name = TS_NONE;;) {
        TS_TRY(ts_next_typed_name(index, typed, &name, filter->error));
        if (name == TS_NONE)
            return TSEEK_OK;
        bool passes;
        TS_TRY(ts_name_passes_patterns(filter, name, &passes));
        if (!passes)
            continue;
        filter->selection->names[name] = TS_YES;
        ++*count;
        TS_TRY(ts_index_add_name_blocks(index, name, blocks, filter->error));
    }
}

static tseek_status add_exact(ts_filter *filter, tseek_strings names, ts_block_set *blocks,
                              uint32_t *count) {
    for (size_t i = 0; i < names.count; i++)
        TS_TRY(add_typed(filter, names.items[i], blocks, count));
    return TSEEK_OK;
}

static tseek_status try_name(ts_filter *filter, uint32_t name) {
    bool selected;
    return ts_filter_name(filter, name, &selected);
}

/* All threads fill the match cache first. */
static tseek_status add_matching(ts_filter *filter, ts_block_set *blocks, uint32_t *count) {
    TS_TRY(ts_visit_all_names(filter->plan, filter->selection, try_name, filter->error));
    ts_index *index = &filter->selection->recording->index;
    for (uint32_t name = 0; name < index->names; name++) {
        bool selected;
        TS_TRY(ts_filter_name(filter, name, &selected));
        *count += selected;
        if (selected)
            TS_TRY(ts_index_add_name_blocks(index, name, blocks, filter->error));
    }
    return TSEEK_OK;
}

static tseek_status narrow(const ts_plan *plan, ts_selection *selection, tseek_strings names,
                           tseek_error *error) {
    const ts_index *index = &selection->recording->index;
    if (names.count && selection->naming) /* for the roles of each new name */
        TS_TRY(ts_survey_new_names(plan, selection, error));
    /* The index does not know which blocks hold a name that comes from an arg. */
    if (!selection->names || plan->filters & TS_FILTER_NAME_FROM ||
        (!names.count && !ts_all_names_are_worth_trying(plan, selection)))
        return TSEEK_OK;
    ts_block_set blocks;
    TS_TRY(ts_block_set_open(&blocks, index->blocks, error));
    ts_filter filter = {.plan = plan, .selection = selection, .error = error};
    tseek_status status = names.count && !selection->naming
                              ? add_exact(&filter, names, &blocks, &selection->names_passing)
                              : add_matching(&filter, &blocks, &selection->names_passing);
    ts_filter_release(&filter);
    ts_block_set_intersect(&selection->blocks, &blocks);
    return status;
}

static tseek_status note_if_unknown(const ts_plan *plan, const char *typed, tseek_error *error) {
    ts_name_use use;
    TS_TRY(ts_find_name_use(plan->trace, typed, &use, error));
    if (use == TS_NAME_OF_EVENTS)
        return TSEEK_OK;
    ts_suggestion advice = {", but stacks hold it; `under` selects the samples below it"};
    if (use == TS_NAME_UNKNOWN)
        TS_TRY(ts_suggest_name(plan->trace, typed, &advice, error));
    return ts_note(plan->notes, error, "no event is named \"%s\"%s", typed, advice.text);
}

/* It is easy to forget that filters see the new names. */
static tseek_status note_if_renamed(const ts_plan *plan, const char *typed, tseek_error *error) {
    for (const ts_selection *each = plan->selections; each < plan->selections + plan->count;
         each++) {
        uint32_t name;
        tseek_text text;
        TS_TRY(ts_index_find_name(&each->recording->index, ts_text_of(typed), &name, error));
        if (name == TS_NONE)
            continue;
        TS_TRY(ts_selection_name(each, name, &text, error));
        if (ts_text_equal(text, ts_text_of(typed)))
            break;
        return ts_note(plan->notes, error,
                       "`name` sees the new names, and \"%.200s\" becomes \"%.*s\"", typed,
                       (int)TS_MIN(text.size, 200), text.bytes);
    }
    return TSEEK_OK;
}

tseek_status ts_plan_names(ts_plan *plan, tseek_strings names, tseek_error *error) {
    bool is_renamed = plan->filters & TS_FILTER_RENAMED;
    for (size_t i = 0; is_renamed && i < names.count; i++) {
        tseek_text typed = ts_text_of(names.items[i]);
        if (!(typed.bytes = ts_arena_copy(&plan->texts, typed)) ||
            !TS_PUSH(&plan->typed_names, typed))
            return ts_fail_memory(error);
    }
    for (uint32_t i = 0; i < plan->count; i++)
        TS_TRY(narrow(plan, &plan->selections[i], names, error));
    for (size_t i = 0; plan->notes && i < names.count; i++)
        TS_TRY((is_renamed ? note_if_renamed : note_if_unknown)(plan, names.items[i], error));
    return TSEEK_OK;
}
