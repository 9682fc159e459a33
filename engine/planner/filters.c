/* Copies the filters into the plan, and resolves them against each trace's tracks, names and
 * categories, which narrows its set of blocks. */
#include "engine/planner/filters.h"

#include "engine/base/text.h"
#include "engine/planner/cats.h"
#include "engine/planner/ids.h"
#include "engine/planner/links.h"
#include "engine/planner/names.h"
#include "engine/planner/processes.h"
#include "engine/planner/tracks.h"

static tseek_status choose_kinds(ts_plan *plan, tseek_strings kinds, tseek_error *error) {
    plan->kinds = kinds.count ? 0 : TS_ALL_KINDS;
    for (size_t i = 0; i < kinds.count; i++) {
        unsigned kind = 0;
        while (kind < TS_KINDS && strcmp(kinds.items[i], ts_kind_names[kind].bytes) != 0)
            kind++;
        if (kind == TS_KINDS)
            return ts_fail(error, TSEEK_E_USAGE,
                           "there is no kind \"%s\"; the kinds are span, instant, sample, counter "
                           "and switch",
                           kinds.items[i]);
        plan->kinds |= (uint8_t)(1 << kind);
    }
    return TSEEK_OK;
}

static unsigned filters_of(const tseek_query *query) {
    bool by_name = query->names.count || query->grep.count || query->exclude.count;
    bool by_track = query->tracks.count || query->processes.count;
    return (query->max_dur.is_set ? TS_FILTER_MAX_DUR : 0) | (by_track ? TS_FILTER_TRACK : 0) |
           (by_name ? TS_FILTER_NAME : 0) | (query->cats.count ? TS_FILTER_CAT : 0) |
           (query->arg_filters.count ? TS_FILTER_ARG : 0) |
           (query->under.count ? TS_FILTER_UNDER : 0) | (query->min_dur ? TS_FILTER_DURATION : 0) |
           (query->launched_under.count ? TS_FILTER_LAUNCHED_UNDER : 0) |
           (query->levels ? TS_FILTER_DEPTH : 0) |
           (query->flags & TSEEK_QUERY_FOLLOW ? TS_FILTER_FOLLOW : 0);
}

static tseek_status read_filters(ts_plan *plan, const tseek_query *query, tseek_error *error) {
    plan->min_dur = query->min_dur;
    plan->max_dur = query->max_dur.value;
    plan->depth_limit = query->levels;
    plan->filters |= filters_of(query);
    plan->names_tracks = query->tracks.count;
    plan->exact_names = query->names.count;
    for (size_t i = 0; i < query->cats.count; i++) {
        tseek_text cat = ts_text_of(query->cats.items[i]);
        if (!(cat.bytes = ts_arena_copy(&plan->texts, cat)) || !TS_PUSH(&plan->cats, cat))
            return ts_fail_memory(error);
    }
    bool ignore_case = query->flags & TSEEK_QUERY_IGNORE_CASE;
    TS_TRY(ts_patterns_compile(&plan->grep, query->grep, ignore_case, error));
    TS_TRY(ts_patterns_compile(&plan->exclude, query->exclude, ignore_case, error));
    TS_TRY(ts_patterns_compile(&plan->under, query->under, ignore_case, error));
    TS_TRY(ts_patterns_compile(&plan->launched_under, query->launched_under, ignore_case, error));
    return choose_kinds(plan, query->kinds, error);
}

static bool allocate_match_caches(ts_match_cache **matches, bool wanted, uint32_t count) {
    return !wanted || (*matches = calloc((size_t)count + 1, sizeof **matches));
}

static tseek_status open_selection(const ts_plan *plan, ts_selection *selection,
                                   tseek_error *error) {
    const ts_index *index = &selection->recording->index;
    uint32_t names = ts_selection_name_bound(selection);
    bool by_name = plan->filters & TS_FILTER_NAME;
    bool by_original_name = by_name && selection->naming && plan->takes_original_names;
    if (!allocate_match_caches(&selection->names, by_name, names) ||
        !allocate_match_caches(&selection->original_names, by_original_name, index->names) ||
        !allocate_match_caches(&selection->cats, plan->cats.count, index->names) ||
        !allocate_match_caches(&selection->under_names, plan->under.count, names) ||
        !allocate_match_caches(&selection->launcher_names, plan->launched_under.count, names) ||
        !allocate_match_caches(&selection->under_frames, plan->under.count, index->frames))
        return ts_fail_memory(error);
    return TSEEK_OK;
}

/* Traces without idle samples keep the fast paths that do not serve this filter. */
static tseek_status leave_out_idle(ts_plan *plan, tseek_error *error) {
    for (ts_selection *each = plan->selections; each < plan->selections + plan->count; each++) {
        TS_TRY(ts_idle_find(&each->idle, each->recording, error));
        plan->filters |= each->idle.has_any ? TS_FILTER_IDLE : 0;
    }
    return TSEEK_OK;
}

tseek_status ts_plan_filters(ts_plan *plan, const tseek_query *query, tseek_error *error) {
    TS_TRY(read_filters(plan, query, error));
    for (uint32_t i = 0; i < plan->count; i++)
        TS_TRY(open_selection(plan, &plan->selections[i], error));
    if (query->flags & TSEEK_QUERY_NO_IDLE)
        TS_TRY(leave_out_idle(plan, error));
    TS_TRY(ts_plan_tracks(plan, query->tracks, error));
    TS_TRY(ts_plan_processes(plan, query->processes, error));
    TS_TRY(ts_plan_id(plan, query->id, error));
    TS_TRY(ts_plan_linked(plan, query->linked, error));
    TS_TRY(ts_plan_launched_work(plan, error));
    TS_TRY(ts_plan_names(plan, query->names, error));
    return ts_plan_cats(plan, error);
}
