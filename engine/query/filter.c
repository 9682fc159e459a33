/* Applies a selection's filters, one pass over a batch for each, and remembers which names and
 * categories pass. */
#include "engine/query/filter.h"

#include "engine/base/cpu.h"
#include "engine/base/text.h"
#include "engine/base/text/escape.h"

void ts_filter_release(ts_filter *filter) {
    ts_buffer_release(&filter->scratch);
    free(filter->trail.items);
    ts_arg_rows_release(&filter->args);
    free(filter->row_matches.items);
    free(filter->work.rows.items);
    free(filter->followed.items);
    if (filter->launchers)
        ts_launchers_release(filter->launchers);
    free(filter->launchers);
    ts_renamer_release(&filter->renamer);
    free(filter->by_original_name.items);
    free(filter->is_idle.items);
}

static ts_index *index_of(const ts_filter *filter) {
    return &filter->selection->recording->index;
}

typedef tseek_status name_test(ts_filter *filter, uint32_t name, bool *passes);

static TS_ALWAYS_INLINE tseek_status remembered(ts_filter *filter, ts_match_cache *matches,
                                                name_test *test, uint32_t name, bool *passes) {
    uint8_t match = atomic_load_explicit(&matches[name], memory_order_relaxed);
    *passes = match == TS_YES;
    if (TS_LIKELY(match))
        return TSEEK_OK;
    TS_TRY(test(filter, name, passes));
    atomic_store_explicit(&matches[name], *passes ? TS_YES : TS_NO, memory_order_relaxed);
    return TSEEK_OK;
}

static tseek_status name_matches(ts_filter *filter, const ts_patterns *patterns, uint32_t name,
                                 bool *found) {
    tseek_text text;
    TS_TRY(ts_selection_name(filter->selection, name, &text, filter->error));
    return ts_patterns_match(patterns, text, &filter->scratch, found, filter->error);
}

static tseek_status text_passes(ts_filter *filter, tseek_text text, bool *passes) {
    const ts_plan *plan = filter->plan;
    bool wanted = !plan->typed_names.count, excluded = false;
    for (size_t i = 0; i < plan->typed_names.count && !wanted; i++)
        wanted = ts_text_is_typed_as(text, plan->typed_names.items[i]);
    if (wanted && plan->grep.count)
        TS_TRY(ts_patterns_match(&plan->grep, text, &filter->scratch, &wanted, filter->error));
    if (wanted && plan->exclude.count)
        TS_TRY(ts_patterns_match(&plan->exclude, text, &filter->scratch, &excluded, filter->error));
    *passes = wanted && !excluded;
    return TSEEK_OK;
}

tseek_status ts_name_passes_patterns(ts_filter *filter, uint32_t name, bool *passes) {
    tseek_text text;
    TS_TRY(ts_selection_name(filter->selection, name, &text, filter->error));
    return text_passes(filter, text, passes);
}

/* Unless names are rewritten, exact ones were marked when the plan was made, so any other fails. */
static tseek_status test_name(ts_filter *filter, uint32_t name, bool *passes) {
    *passes = false;
    bool is_marked = filter->plan->exact_names && !filter->selection->naming;
    return is_marked ? TSEEK_OK : ts_name_passes_patterns(filter, name, passes);
}

static tseek_status test_original_name(ts_filter *filter, uint32_t name, bool *passes) {
    tseek_text text;
    TS_TRY(ts_index_name(index_of(filter), name, &text, filter->error));
    return text_passes(filter, text, passes);
}

static tseek_status test_under(ts_filter *filter, uint32_t name, bool *passes) {
    return name_matches(filter, &filter->plan->under, name, passes);
}

bool ts_cat_is_in_list(tseek_text wanted, tseek_text list) {
    for (size_t first = 0, end; first <= list.size; first = end + 1) {
        const char *comma = memchr(list.bytes + first, ',', list.size - first);
        end = comma ? (size_t)(comma - list.bytes) : list.size;
        if (ts_text_is_typed_as((tseek_text){list.bytes + first, end - first}, wanted))
            return true;
    }
    return ts_text_is_typed_as(list, wanted);
}

static tseek_status test_cat(ts_filter *filter, uint32_t cat, bool *passes) {
    tseek_text list;
    TS_TRY(ts_index_name(index_of(filter), cat, &list, filter->error));
    *passes = false;
    for (size_t i = 0; i < filter->plan->cats.count; i++)
        *passes |= ts_cat_is_in_list(filter->plan->cats.items[i], list);
    return TSEEK_OK;
}

tseek_status ts_filter_name(ts_filter *filter, uint32_t name, bool *selected) {
    *selected = true;
    ts_match_cache *matches = filter->selection->names;
    if (matches)
        TS_TRY(remembered(filter, matches, test_name, name, selected));
    matches = filter->selection->original_names;
    return matches && !*selected ? remembered(filter, matches, test_original_name, name, selected)
                                 : TSEEK_OK;
}

/* Whether the name, or a frame from `callers` up, matches --under. */
static tseek_status stack_is_under(ts_filter *filter, uint32_t name, uint32_t callers,
                                   bool *under) {
    const ts_selection *selection = filter->selection;
    TS_TRY(remembered(filter, selection->under_names, test_under, name, under));
    filter->trail.count = 0;
    for (ts_frame frame = {.parent = callers}; !*under && frame.parent != TS_NONE;) {
        uint8_t known =
            atomic_load_explicit(&selection->under_frames[frame.parent], memory_order_relaxed);
        *under = known == TS_YES;
        if (known)
            break;
        if (!TS_PUSH(&filter->trail, frame.parent))
            return ts_fail_memory(filter->error);
        TS_TRY(ts_index_frame(index_of(filter), frame.parent, &frame, filter->error));
        TS_TRY(remembered(filter, selection->under_names, test_under, frame.name, under));
    }
    for (size_t i = 0; i < filter->trail.count; i++)
        atomic_store_explicit(&selection->under_frames[filter->trail.items[i]],
                              *under ? TS_YES : TS_NO, memory_order_relaxed);
    return TSEEK_OK;
}

/* Whether `row` or one of its ancestors is a span that matches --under. */
static tseek_status span_is_under(ts_filter *filter, const ts_batch *batch, uint32_t row,
                                  bool *under) {
    uint8_t *matches = filter->row_matches.items;
    uint32_t top = row;
    for (; top != TS_NONE && !matches[top]; top = batch->parent[top]) {
        TS_TRY(remembered(filter, filter->selection->under_names, test_under, batch->name[top],
                          under));
        if (*under && batch->kind[top] == TS_SPAN) {
            matches[top] = TS_YES;
            break;
        }
    }
    *under = top != TS_NONE && matches[top] == TS_YES;
    for (; row != top; row = batch->parent[row])
        matches[row] = *under ? TS_YES : TS_NO;
    return TSEEK_OK;
}

static tseek_status keep_under(ts_filter *filter, const ts_batch *batch, size_t total,
                               uint8_t *keep) {
    if (!TS_RESERVE(&filter->row_matches, total + 1))
        return ts_fail_memory(filter->error);
    memset(filter->row_matches.items, TS_MATCH_UNKNOWN, total);
    for (size_t row = 0; row < total; row++) {
        bool under = false;
        uint32_t callers = batch->kind[row] == TS_SAMPLE ? ts_batch_callers(batch, row) : TS_NONE;
        if (keep[row])
            TS_TRY(stack_is_under(filter, batch->name[row], callers, &under));
        if (keep[row] && !under)
            TS_TRY(span_is_under(filter, batch, ts_batch_parent(batch, row), &under));
        keep[row] = under;
    }
    return TSEEK_OK;
}

static tseek_status has_cat_of_its_own(ts_filter *filter, uint32_t cat, bool *found) {
    tseek_text list;
    TS_TRY(ts_index_name(index_of(filter), cat, &list, filter->error));
    for (size_t i = 0; !*found && i < filter->plan->cats.count; i++)
        *found = filter->selection->cat_has_no_ordinary_span[i] &&
                 ts_cat_is_in_list(filter->plan->cats.items[i], list);
    return TSEEK_OK;
}

/* For a span that all other filters pass: whether one of them names something of its own that no
 * ordinary span has. */
static tseek_status is_asked_for(ts_filter *filter, ts_cell_key span, bool *asked_for) {
    const ts_plan *plan = filter->plan;
    unsigned name_uses = 1 << TS_ORDINARY;
    ts_track track = {.roles = 1 << TS_ORDINARY};
    const ts_naming *naming = filter->selection->naming;
    TS_TRY(ts_selection_rename(filter->selection, &span.name, filter->error));
    if (plan->exact_names && naming && ts_naming_lacks_ordinary_use(naming, span.name))
        name_uses = 0;
    if (plan->exact_names && !naming)
        TS_TRY(ts_index_name_uses(index_of(filter), span.name, &name_uses, filter->error));
    if (plan->names_tracks)
        TS_TRY(ts_index_track(index_of(filter), span.track, &track, filter->error));
    *asked_for = !(name_uses & track.roles & 1 << TS_ORDINARY);
    return plan->cats.count ? has_cat_of_its_own(filter, span.cat, asked_for) : TSEEK_OK;
}

static tseek_status test_role(ts_filter *filter, ts_cell_key span, bool *passes) {
    *passes = filter->plan->roles >> span.role & 1;
    if (!*passes && filter->plan->takes_roles_by_name)
        TS_TRY(is_asked_for(filter, span, passes));
    _Atomic unsigned *left_out = (_Atomic unsigned *)&filter->selection->roles_left_out;
    if (!*passes && !(*left_out >> span.role & 1))
        *left_out |= 1u << span.role;
    return TSEEK_OK;
}

static tseek_status keep_by_role(ts_filter *filter, const ts_batch *batch, size_t total,
                                 uint8_t *keep) {
    for (size_t row = 0; row < total; row++) {
        if (!keep[row] || ts_batch_role(batch, row) == TS_ORDINARY)
            continue;
        ts_cell_key span = {.name = batch->name[row],
                            .cat = ts_batch_cat(batch, row),
                            .track = ts_batch_track(batch, row),
                            .role = ts_batch_role(batch, row)};
        bool passes;
        TS_TRY(test_role(filter, span, &passes));
        keep[row] = passes;
    }
    return TSEEK_OK;
}

tseek_status ts_filter_cell(ts_filter *filter, ts_cell_key key, bool *selected) {
    const ts_selection *selection = filter->selection;
    const ts_index *index = index_of(filter);
    if (key.name >= index->names || key.track >= index->tracks || key.kind >= TS_KINDS ||
        (key.cat != TS_NONE && key.cat >= index->names) ||
        !ts_has_known_frame_or_series(key, index->frames, index->names))
        return ts_fail_index(filter->error);
    *selected =
        filter->plan->kinds >> key.kind & 1 && (!selection->tracks || selection->tracks[key.track]);
    if (*selected && filter->plan->filters & TS_FILTER_IDLE)
        *selected = !ts_is_idle_cell(&selection->idle, key);
    if (*selected && !(key.kind == TS_SAMPLE && filter->plan->names_spare_samples))
        TS_TRY(ts_filter_name(filter, key.name, selected));
    if (*selected && selection->cats) {
        *selected = false;
        if (key.cat != TS_NONE)
            TS_TRY(remembered(filter, selection->cats, test_cat, key.cat, selected));
    }
    if (*selected && selection->under_names)
        TS_TRY(stack_is_under(filter, key.name, key.kind == TS_SAMPLE ? key.callers : TS_NONE,
                              selected));
    if (*selected && filter->plan->filters & TS_FILTER_ROLE)
        TS_TRY(test_role(filter, key, selected));
    return TSEEK_OK;
}

static void trim_repeats(ts_batch *batch, const ts_selection *selection) {
    int64_t from = selection->from, last = TS_MIN(selection->last, selection->last_start);
    for (size_t row = 0; row < batch->count; row++) {
        int64_t start = batch->start[row], dur = batch->end[row] - start,
                repeat = batch->repeat[row];
        if (repeat == 1 || !dur || start > last)
            continue;
        int64_t first = start < from ? TS_MIN((from - start) / dur, repeat - 1) : 0;
        if (start < selection->first_start)
            first =
                TS_MAX(first, TS_MIN((selection->first_start - 1 - start) / dur, repeat - 2) + 1);
        int64_t end = TS_MAX(TS_MIN((last - start) / dur + 1, repeat), first + 1);
        batch->start[row] = start + first * dur;
        batch->end[row] = batch->start[row] + dur;
        batch->repeat[row] = (uint32_t)(end - first);
    }
}

static bool passes_all_times(const ts_filter *filter) {
    const ts_selection *selection = filter->selection;
    const ts_extent *trace = &index_of(filter)->facts.extent;
    return !filter->plan->min_dur &&
           TS_MAX(selection->from, selection->first_start) <= trace->start &&
           TS_MIN(selection->last, selection->last_start) >= trace->end;
}

static TS_ALWAYS_INLINE void keep_by_time(const ts_filter *filter, const ts_batch *batch,
                                          size_t total, uint8_t *restrict keep) {
    const int64_t *start = batch->start, *end = batch->end;
    const ts_selection *selection = filter->selection;
    int64_t least = filter->plan->min_dur;
    for (size_t row = 0; row < total; row++)
        keep[row] = ts_selection_has_times(selection, start[row], end[row]) &
                    (end[row] - start[row] >= least);
}

TS_AVX2 static void keep_by_time_avx2(const ts_filter *filter, const ts_batch *batch, size_t total,
                                      uint8_t *keep) {
    keep_by_time(filter, batch, total, keep);
}

/* A pass for each unwanted kind is made of vectors, which one shift for each row would not be. */
static void keep_by_kind(unsigned wanted, const uint8_t *kinds, size_t total,
                         uint8_t *restrict keep) {
    for (unsigned kind = 0; total && kind < TS_KINDS; kind++)
        if (!(wanted >> kind & 1) && memchr(kinds, (int)kind, total))
            for (size_t row = 0; row < total; row++)
                keep[row] &= kinds[row] != (uint8_t)kind;
}

static TS_ALWAYS_INLINE tseek_status keep_by_name(ts_filter *filter, ts_match_cache *matches,
                                                  name_test *test, const uint32_t *names,
                                                  size_t total, uint8_t *keep) {
    for (size_t row = 0; row < total; row++) {
        bool passes = false;
        if (keep[row] && names[row] != TS_NONE)
            TS_TRY(remembered(filter, matches, test, names[row], &passes));
        keep[row] = passes;
    }
    return TSEEK_OK;
}

/* Drops the rows whose names are known to fail, without a branch. False if some were not known. */
static bool keep_by_known_name(const ts_match_cache *matches, const uint32_t *names, size_t total,
                               uint8_t *restrict keep) {
    static_assert(TS_MATCH_UNKNOWN == 0 && TS_NO == 1 && TS_YES == 2, "one bit each");
    unsigned lacks_answer = 0;
    for (size_t row = 0; row < total; row++) {
        unsigned match = atomic_load_explicit(&matches[names[row]], memory_order_relaxed);
        keep[row] &= (uint8_t)~match;
        lacks_answer |= keep[row] & ~(match >> 1);
    }
    return !lacks_answer;
}

static tseek_status keep_spans_by_name(ts_filter *filter, const ts_batch *batch, size_t total,
                                       uint8_t *keep) {
    for (size_t row = 0; row < total; row++) {
        bool passes = keep[row];
        if (passes && batch->kind[row] != TS_SAMPLE)
            TS_TRY(
                remembered(filter, filter->selection->names, test_name, batch->name[row], &passes));
        keep[row] = passes;
    }
    return TSEEK_OK;
}

/* Before the rows are renamed. */
static tseek_status test_original_names(ts_filter *filter, const ts_batch *batch, size_t total) {
    if (!TS_RESERVE(&filter->by_original_name, total + 1))
        return ts_fail_memory(filter->error);
    for (size_t row = 0; row < total; row++)
        TS_TRY(remembered(filter, filter->selection->original_names, test_original_name,
                          batch->name[row], &filter->by_original_name.items[row]));
    return TSEEK_OK;
}

static tseek_status keep_by_either_name(ts_filter *filter, const ts_batch *batch, size_t total,
                                        uint8_t *keep) {
    for (size_t row = 0; row < total; row++) {
        bool passes = keep[row];
        if (passes && !filter->by_original_name.items[row])
            TS_TRY(
                remembered(filter, filter->selection->names, test_name, batch->name[row], &passes));
        keep[row] = passes;
    }
    return TSEEK_OK;
}

static tseek_status keep_by_launch(ts_filter *filter, uint32_t block, const ts_batch *batch,
                                   size_t total, uint8_t *keep) {
    const ts_selection *selection = filter->selection;
    ts_follow *follow = selection->follow;
    filter->followed.count = 0;
    if (!follow || !(ts_block_set_meets(&follow->inside, 0, block) ||
                     ts_block_set_meets(&follow->outside, 0, block)))
        return TSEEK_OK;
    if (!TS_RESERVE(&filter->followed, total))
        return ts_fail_memory(filter->error);
    TS_TRY(ts_links_read_work(selection->links, block, &filter->work, filter->error));
    for (size_t row = 0; row < total; row++) {
        const ts_work_row *work = ts_find_work(&filter->work, batch->id[row]);
        bool inside = false;
        if (work)
            TS_TRY(ts_links_launched_in(selection->links, work, selection->from, selection->last,
                                        &inside, filter->error));
        if (work)
            keep[row] = inside && batch->start[row] >= selection->first_start &&
                        batch->start[row] <= selection->last_start &&
                        batch->end[row] - batch->start[row] >= filter->plan->min_dur;
        filter->followed.items[row] = inside;
    }
    filter->followed.count = total;
    return TSEEK_OK;
}

static tseek_status test_launcher(ts_filter *filter, uint32_t name, bool *passes) {
    return name_matches(filter, &filter->plan->launched_under, name, passes);
}

static tseek_status is_launched_under(ts_filter *filter, const ts_work_row *work, bool *under) {
    ts_decoder *decoder;
    uint32_t row;
    TS_TRY(ts_find_launch(filter->launchers, filter->plan, filter->selection, work, &decoder, &row,
                          filter->error));
    for (; !*under && row != TS_NONE; row = ts_batch_parent(&decoder->batch, row))
        TS_TRY(remembered(filter, filter->selection->launcher_names, test_launcher,
                          decoder->batch.name[row], under));
    return TSEEK_OK;
}

static tseek_status keep_launched_under(ts_filter *filter, uint32_t block, const ts_batch *batch,
                                        size_t total, uint8_t *keep) {
    ts_links *links = filter->selection->links;
    if (!filter->launchers && !(filter->launchers = calloc(1, sizeof *filter->launchers)))
        return ts_fail_memory(filter->error);
    if (links)
        TS_TRY(ts_links_read_work(links, block, &filter->work, filter->error));
    for (size_t row = 0; row < total; row++) {
        const ts_work_row *work =
            links && keep[row] ? ts_find_work(&filter->work, batch->id[row]) : NULL;
        bool under = false;
        if (work && work->launches)
            TS_TRY(is_launched_under(filter, work, &under));
        keep[row] = under;
    }
    return TSEEK_OK;
}

tseek_status ts_filter_batch(ts_filter *filter, uint32_t block, ts_batch *batch, uint8_t *keep) {
    const ts_plan *plan = filter->plan;
    const ts_selection *selection = filter->selection;
    size_t total = batch->count + batch->ancestors;
    TS_TRY(ts_arg_rows_load(&filter->args, plan, selection, block));
    if (filter->idle && !TS_RESERVE(&filter->is_idle, total + 1))
        return ts_fail_memory(filter->error);
    if (filter->idle)
        ts_mark_idle_samples(filter->idle, batch, filter->is_idle.items);
    if (selection->original_names)
        TS_TRY(test_original_names(filter, batch, total));
    if (selection->naming)
        TS_TRY(ts_rename_rows(&filter->renamer, &filter->args));
    if (batch->columns & TS_HAS_REPEAT)
        trim_repeats(batch, selection);
    if (passes_all_times(filter))
        memset(keep, true, total);
    else if (plan->trace->settings.avx2)
        keep_by_time_avx2(filter, batch, total, keep);
    else
        keep_by_time(filter, batch, total, keep);
    TS_TRY(keep_by_launch(filter, block, batch, total, keep));

    if (filter->idle)
        for (size_t row = 0; row < total; row++)
            keep[row] &= !filter->is_idle.items[row];
    keep_by_kind(plan->kinds, batch->kind, total, keep);
    if (plan->filters & TS_FILTER_MAX_DUR)
        for (size_t row = 0; row < total; row++)
            keep[row] &= batch->end[row] - batch->start[row] <= plan->max_dur;
    if (selection->ids)
        for (size_t row = 0; row < total; row++)
            keep[row] = keep[row] && ts_selection_has_id(selection, batch->id[row]);
    if (plan->depth_limit && batch->columns & TS_HAS_TREE)
        for (size_t row = 0; row < total; row++)
            keep[row] &= batch->depth[row] < plan->depth_limit;
    if (selection->tracks &&
        (batch->columns & TS_HAS_TRACK || !selection->tracks[batch->only_track]))
        for (size_t row = 0; row < total; row++)
            keep[row] &= selection->tracks[ts_batch_track(batch, row)];
    if (selection->cats && !(batch->columns & TS_HAS_CAT))
        memset(keep, 0, total);
    else if (selection->cats)
        TS_TRY(keep_by_name(filter, selection->cats, test_cat, batch->cat, total, keep));
    if (selection->original_names)
        TS_TRY(keep_by_either_name(filter, batch, total, keep));
    else if (selection->names && plan->names_spare_samples)
        TS_TRY(keep_spans_by_name(filter, batch, total, keep));
    else if (selection->names && !keep_by_known_name(selection->names, batch->name, total, keep))
        TS_TRY(keep_by_name(filter, selection->names, test_name, batch->name, total, keep));
    if (selection->under_names)
        TS_TRY(keep_under(filter, batch, total, keep));
    TS_TRY(ts_arg_rows_filter(&filter->args, keep));
    if (selection->launcher_names)
        TS_TRY(keep_launched_under(filter, block, batch, total, keep));
    bool by_role = plan->filters & TS_FILTER_ROLE && batch->columns & TS_HAS_SPAN_TRAITS;
    return by_role ? keep_by_role(filter, batch, total, keep) : TSEEK_OK;
}
