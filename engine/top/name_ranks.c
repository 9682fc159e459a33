/* The names are collected with their texts, which are borrowed from the traces, and sorted once. */
#include "engine/top/name_ranks.h"

#include "engine/base/text.h"

typedef struct {
    tseek_text text;
    ts_name_ranks *ranks;
    uint32_t position; /* in their `names` */
} name_to_rank;

typedef TS_ARRAY(name_to_rank) names_to_rank;

size_t ts_most_ranked_names(size_t budget) {
    enum { SLOT_BYTES = 24 };
    return budget /
           (sizeof(ts_ranked_name) + SLOT_BYTES + sizeof(tseek_text) + 2 * sizeof(name_to_rank));
}

void ts_name_ranks_release(ts_name_ranks *ranks) {
    TS_TABLE_RELEASE(&ranks->names);
    TS_ARRAY_RELEASE(&ranks->texts);
    ranks->width = 0;
}

static tseek_status collect(ts_name_ranks *ranks, names_to_rank *found,
                            const ts_selection *selection, uint32_t name, tseek_error *error) {
    if (ranks->names.count % 64 == 0 && !TS_TABLE_RESERVE(&ranks->names, 64))
        return ts_fail_memory(error);
    size_t known = ranks->names.count;
    name_to_rank next = {.ranks = ranks};
    TS_TRY(ts_selection_rename(selection, &name, error));
    next.position = TS_TABLE_ADD(&ranks->names, (uint64_t)selection->position << 32 | name);
    if (next.position < known)
        return TSEEK_OK;
    TS_TRY(ts_selection_name(selection, name, &next.text, error));
    next.text = next.text.size ? next.text : ts_text_of("");
    return TS_PUSH(found, next) ? TSEEK_OK : ts_fail_memory(error);
}

static int compare_names(const void *a, const void *b) {
    return ts_text_compare(((const name_to_rank *)a)->text, ((const name_to_rank *)b)->text);
}

static tseek_status rank(ts_name_ranks *ranks, names_to_rank *found, tseek_error *error) {
    if (!TS_RESERVE(&ranks->texts, found->count + 1))
        return ts_fail_memory(error);
    if (found->count)
        qsort(found->items, found->count, sizeof *found->items, compare_names);
    uint32_t last = 0;
    for (size_t i = 0; i < found->count; i++) {
        if (!last || !ts_text_equal(ranks->texts.items[last], found->items[i].text))
            ranks->texts.items[++last] = found->items[i].text;
        found->items[i].ranks->names.items[found->items[i].position].rank = last;
    }
    ranks->texts.count = last + 1;
    ranks->width = (ts_bit_length(last) + 7) / 8;
    return TSEEK_OK;
}

static tseek_status finish(ts_name_ranks *ranks, names_to_rank *found, size_t most,
                           tseek_status status, tseek_error *error) {
    if (status == TSEEK_OK && found->count <= most)
        status = rank(ranks, found, error);
    else
        ts_name_ranks_release(ranks);
    free(found->items);
    return status;
}

tseek_status ts_rank_names_of_paths(ts_name_ranks *ranks, const ts_row_table *table, size_t most,
                                    tseek_error *error) {
    names_to_rank found = {0};
    tseek_status status = TSEEK_OK;
    for (size_t i = 0; i < table->paths.count && found.count <= most && status == TSEEK_OK; i++)
        status = collect(ranks, &found, table->filter.selection, table->paths.items[i].name, error);
    return finish(ranks, &found, most, status, error);
}

static uint32_t names_to_take(const ts_selection *selection, bool for_any_window) {
    bool is_unused = for_any_window ? selection->is_left_out : selection->is_empty;
    return is_unused ? 0 : selection->recording->index.names;
}

/* Names that are the values of args are not listed, and so count as too many. */
static uint64_t count_names(const ts_plan *plan, bool for_any_window) {
    uint64_t names = plan->filters & TS_FILTER_NAME_FROM ? UINT64_MAX / 4 : 0;
    for (uint32_t i = 0; i < plan->count; i++)
        names += names_to_take(&plan->selections[i], for_any_window);
    return names;
}

static tseek_status collect_all(ts_name_ranks *ranks, names_to_rank *found, const ts_plan *plan,
                                bool for_any_window, tseek_error *error) {
    for (const ts_selection *each = plan->selections; each < plan->selections + plan->count; each++)
        for (uint32_t name = 0; name < names_to_take(each, for_any_window); name++)
            TS_TRY(collect(ranks, found, each, name, error));
    return TSEEK_OK;
}

tseek_status ts_rank_all_names(ts_name_ranks *ranks, const ts_plan *plan, size_t most,
                               tseek_error *error) {
    if (count_names(plan, false) > most)
        return TSEEK_OK;
    names_to_rank found = {0};
    return finish(ranks, &found, most, collect_all(ranks, &found, plan, false, error), error);
}

tseek_status ts_rank_names_together(ts_name_ranks *ranks, const ts_plan *plan,
                                    ts_name_ranks *other_ranks, const ts_plan *other_plan,
                                    size_t most, bool *other_failed, tseek_error *error) {
    if (count_names(plan, true) + (other_plan ? count_names(other_plan, true) : 0) > most)
        return TSEEK_OK;
    names_to_rank found = {0};
    tseek_status status = collect_all(ranks, &found, plan, true, error);
    if (status == TSEEK_OK && other_plan) {
        status = collect_all(other_ranks, &found, other_plan, true, error);
        *other_failed = status < 0;
    }
    TS_TRY(finish(ranks, &found, most, status, error));
    if (other_plan)
        other_ranks->width = ranks->width;
    return TSEEK_OK;
}
