/* Turns filters on args into conditions on keys, and those into a search of each key's column. */
#include "engine/planner/args.h"

#include "engine/args/columns.h"
#include "engine/planner/arg_syntax.h"
#include "engine/planner/suggest.h"

static tseek_status add_condition(ts_plan *plan, const char *text, tseek_error *error) {
    ts_arg_filter filter;
    size_t position;
    TS_TRY(ts_parse_arg_filter(text, &filter, error));
    if (filter.remark)
        TS_TRY(ts_note(plan->notes, error, "in the arg filter %s, %s", text, filter.remark));
    TS_TRY(ts_plan_arg_key(plan, filter.key, &position, error));
    ts_arg_key *key = &plan->arg_keys.items[position];
    if (!TS_PUSH(&key->conditions, (ts_arg_condition){.operation = filter.operation}))
        return ts_fail_memory(error);
    ts_arg_condition *condition = &key->conditions.items[key->conditions.count - 1];
    if (filter.operation == TS_ARG_MATCHES) /* its value runs to the end of the filter */
        return ts_patterns_compile(&condition->pattern, (tseek_strings){&filter.value.bytes, 1},
                                   plan->flags & TSEEK_QUERY_IGNORE_CASE, error);
    TS_TRY(ts_spell_as_args(plan, &filter.value, error));
    condition->operand = ts_arg_value_of_text(filter.value);
    return TSEEK_OK;
}

tseek_status ts_plan_arg_conditions(ts_plan *plan, tseek_strings filters, tseek_error *error) {
    for (size_t i = 0; i < filters.count; i++)
        TS_TRY(add_condition(plan, filters.items[i], error));
    return TSEEK_OK;
}

/* The search finds all values that meet the conditions, and some more. */
static tseek_status make_search(const ts_arg_key *key, ts_arg_search *search, tseek_error *error) {
    ts_arg_bounds *bounds = &search->bounds, of_equals = TS_ARG_NO_NUMBERS;
    *bounds = TS_ARG_ANY_VALUE;
    for (size_t i = 0; i < key->conditions.count; i++) {
        ts_arg_operator operation = key->conditions.items[i].operation;
        const ts_arg_value *operand = &key->conditions.items[i].operand;
        int64_t order = operand->is_number ? ts_exact_order(&operand->number) : 0;
        if (operation == TS_ARG_BELOW || operation == TS_ARG_AT_MOST)
            bounds->greatest = TS_MIN(bounds->greatest, order);
        if (operation == TS_ARG_ABOVE || operation == TS_ARG_AT_LEAST)
            bounds->least = TS_MAX(bounds->least, order);
        if (operation != TS_ARG_EQUAL)
            continue;
        of_equals = ts_arg_bounds_around(
            of_equals, operand->is_number ? (ts_arg_bounds){order, order} : TS_ARG_ANY_VALUE);
        if (!TS_PUSH(&search->hashes, ts_arg_value_hash(operand)))
            return ts_fail_memory(error);
    }
    if (search->hashes.count)
        *bounds = (ts_arg_bounds){TS_MAX(bounds->least, of_equals.least),
                                  TS_MIN(bounds->greatest, of_equals.greatest)};
    return TSEEK_OK;
}

static tseek_status narrow(ts_selection *selection, ts_arg_column *column,
                           const ts_arg_search *search, tseek_error *error) {
    ts_block_set found[TS_ROW_PARTS] = {0};
    tseek_status status = TSEEK_OK;
    for (ts_row_part part = 0; part < TS_ROW_PARTS && status >= 0; part++)
        status = ts_block_set_open(&found[part], selection->recording->index.blocks, error);
    if (status >= 0)
        status = ts_arg_column_search(column, search, found, error);
    ts_block_set_intersect(&selection->blocks, &found[TS_OWN_ROWS]);
    ts_block_set_intersect(&selection->blocks_below, &found[TS_ANCESTOR_ROWS]);
    return status;
}

tseek_status ts_note_if_key_is_unknown(const ts_plan *plan, size_t position, tseek_error *error) {
    for (ts_selection *each = plan->selections; each < plan->selections + plan->count; each++) {
        const ts_arg_column *column = each->arg_columns.items[position];
        if (!plan->notes || !column->is_open || column->types)
            return TSEEK_OK;
    }
    tseek_text key = plan->arg_keys.items[position].name;
    ts_suggestion near;
    TS_TRY(ts_suggest_arg(plan, key.bytes, &near, error));
    return ts_note(plan->notes, error, "no event has the arg \"%s\"%s", key.bytes, near.text);
}

static tseek_status search_columns(ts_plan *plan, size_t position, ts_arg_search *search,
                                   tseek_error *error) {
    const ts_arg_key *key = &plan->arg_keys.items[position];
    TS_TRY(make_search(key, search, error));
    TS_TRY(ts_plan_open_arg_columns(plan, position, error));
    for (ts_selection *each = plan->selections; each < plan->selections + plan->count; each++) {
        ts_arg_column *column = each->arg_columns.items[position];
        if (column->is_open && key->conditions.count)
            TS_TRY(narrow(each, column, search, error));
    }
    return ts_note_if_key_is_unknown(plan, position, error);
}

tseek_status ts_plan_arg_blocks(ts_plan *plan, tseek_error *error) {
    for (size_t position = 0; position < plan->arg_keys.count; position++) {
        ts_arg_search search = {0};
        tseek_status status = search_columns(plan, position, &search, error);
        free(search.hashes.items);
        TS_TRY(status);
    }
    return TSEEK_OK;
}
