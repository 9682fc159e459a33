/* One table says where the labels of each column come from. A column that is not in it becomes
 * plain text. */
#include "engine/arrow/vocabulary.h"

#include "engine/base/budget.h"
#include "engine/query/filter.h"
#include "index/cats.h"

/* The labels of one trace. Each function that gathers them gives TSEEK_END if they are too many. */
typedef struct {
    ts_filter filter;
    ts_index *index;
    TS_ARRAY(tseek_text) texts;
    uint64_t text_bytes, budget;
} gathering;

static tseek_status gather(gathering *state, tseek_text text) {
    if (!text.bytes)
        return TSEEK_OK;
    state->text_bytes += text.size;
    if (ts_labels_cost(state->texts.count, state->text_bytes) > state->budget)
        return TSEEK_END;
    return TS_PUSH(&state->texts, text) ? TSEEK_OK : ts_fail_memory(state->filter.error);
}

typedef tseek_status item_gatherer(gathering *state, uint32_t item);

static tseek_status gather_each(gathering *state, uint32_t count, item_gatherer *gather_item) {
    tseek_status status = TSEEK_OK;
    for (uint32_t item = 0; status == TSEEK_OK && item < count; item++)
        status = gather_item(state, item);
    return status;
}

/* ---- Names and categories ---- */

static tseek_status gather_text_of_name(gathering *state, uint32_t name) {
    tseek_text text;
    TS_TRY(ts_index_name(state->index, name, &text, state->filter.error));
    return gather(state, text);
}

static tseek_status gather_name_in_use(gathering *state, uint32_t name) {
    ts_extent extent;
    TS_TRY(ts_index_name_extent(state->index, name, &extent, state->filter.error));
    if (extent.start > extent.end)
        return TSEEK_OK;
    tseek_text text;
    TS_TRY(ts_selection_name(state->filter.selection, name, &text, state->filter.error));
    return gather(state, text);
}

static tseek_status gather_selected_name(gathering *state, uint32_t name) {
    bool selected;
    TS_TRY(ts_filter_name(&state->filter, name, &selected));
    return selected ? gather_name_in_use(state, name) : TSEEK_OK;
}

static tseek_status gather_all_names(gathering *state) {
    if (ts_labels_cost(state->index->facts.names_in_use, 0) > state->budget)
        return TSEEK_END;
    return gather_each(state, state->index->names, gather_name_in_use);
}

/* The frames of a selected sample appear whether or not their names are selected. */
static tseek_status gather_names(gathering *state) {
    bool has_samples = state->index->facts.extent.kinds & 1 << TS_SAMPLE;
    if (has_samples || !state->filter.selection->names)
        return gather_all_names(state);
    return gather_each(state, state->index->names, gather_selected_name);
}

static tseek_status gather_cat(gathering *state, uint32_t candidate) {
    uint32_t name;
    TS_TRY(ts_index_cat_candidate(state->index, candidate, &name, state->filter.error));
    return name == TS_NONE ? TSEEK_OK : gather_text_of_name(state, name);
}

static tseek_status gather_cats(gathering *state) {
    return gather_each(state, ts_index_cat_candidates(state->index), gather_cat);
}

/* ---- Tracks and processes ---- */

static tseek_status gather_track_key(gathering *state, uint32_t id) {
    ts_track track;
    TS_TRY(ts_index_track(state->index, id, &track, state->filter.error));
    return gather(state, track.key);
}

static tseek_status gather_track_label(gathering *state, uint32_t id) {
    ts_track track;
    TS_TRY(ts_index_track(state->index, id, &track, state->filter.error));
    return gather(state, track.label);
}

static tseek_status gather_process_key(gathering *state, uint32_t id) {
    ts_process process;
    TS_TRY(ts_index_process(state->index, id, &process, state->filter.error));
    return gather(state, process.key);
}

static tseek_status gather_process_name(gathering *state, uint32_t id) {
    ts_process process;
    TS_TRY(ts_index_process(state->index, id, &process, state->filter.error));
    return gather(state, process.name);
}

static tseek_status gather_track_keys(gathering *state) {
    return gather_each(state, state->index->tracks, gather_track_key);
}

/* Where traces disagree on a track's label, `top` gives an empty one. */
static tseek_status gather_track_labels(gathering *state) {
    if (state->filter.plan->count > 1)
        TS_TRY(gather(state, ts_text_of("")));
    return gather_each(state, state->index->tracks, gather_track_label);
}

static tseek_status gather_process_keys(gathering *state) {
    return gather_each(state, state->index->processes, gather_process_key);
}

static tseek_status gather_process_names(gathering *state) {
    if (state->filter.plan->count > 1)
        TS_TRY(gather(state, ts_text_of("")));
    return gather_each(state, state->index->processes, gather_process_name);
}

/* ---- The table ---- */

static tseek_status gather_kind(gathering *state, uint32_t kind) {
    bool occurs = state->index->facts.extent.kinds >> kind & 1;
    return occurs ? gather(state, ts_kind_names[kind]) : TSEEK_OK;
}

static tseek_status gather_kinds(gathering *state) {
    return gather_each(state, TS_KINDS, gather_kind);
}

static tseek_status gather_trace(gathering *state) {
    return gather(state, ts_text_of(ts_path_shown(state->filter.selection->recording->given)));
}

typedef struct {
    const char *column;
    tseek_status (*gather)(gathering *state);
} vocabulary;

static const vocabulary vocabularies[] = {
    {"name", gather_names},
    {"caller", gather_all_names},
    {"cat", gather_cats},
    {"track", gather_track_keys},
    {"track_name", gather_track_labels},
    {"process", gather_process_keys},
    {"process_name", gather_process_names},
    {"kind", gather_kinds},
    {"trace", gather_trace},
};

static const vocabulary *vocabulary_of(const tseek_column *column) {
    for (size_t i = 0; column->traits & TSEEK_COLUMN_LABEL && i < TS_COUNT_OF(vocabularies); i++)
        if (strcmp(vocabularies[i].column, column->name) == 0)
            return &vocabularies[i];
    return NULL;
}

static int compare_texts(const void *a, const void *b) {
    return ts_text_compare(*(const tseek_text *)a, *(const tseek_text *)b);
}

static tseek_status add_gathered(gathering *state, ts_labels *labels) {
    if (state->texts.count)
        qsort(state->texts.items, state->texts.count, sizeof *state->texts.items, compare_texts);
    for (size_t i = 0; i < state->texts.count; i++) {
        TS_TRY(ts_labels_add(labels, state->texts.items[i], state->filter.error));
        if (ts_labels_size(labels) > state->budget)
            return TSEEK_END;
    }
    return TSEEK_OK;
}

/* Gives TSEEK_END once the labels cost more than the budget. */
static tseek_status add_within(const ts_plan *plan, const vocabulary *source, uint64_t budget,
                               ts_labels *labels, tseek_error *error) {
    tseek_status status = TSEEK_OK;
    for (uint32_t i = 0; status == TSEEK_OK && i < plan->count; i++) {
        const ts_selection *selection = &plan->selections[i];
        gathering state = {.filter = {.plan = plan, .selection = selection, .error = error},
                           .index = &selection->recording->index,
                           .budget = budget};
        status = source->gather(&state);
        if (status == TSEEK_OK)
            status = add_gathered(&state, labels);
        ts_filter_release(&state.filter);
        free(state.texts.items);
    }
    return status;
}

/* No column's labels cost more than this, which takes no reading. */
static uint64_t most_cost(const ts_plan *plan) {
    uint64_t cost = 0;
    for (uint32_t i = 0; i < plan->count; i++) {
        const ts_index *index = &plan->selections[i].recording->index;
        uint64_t of_names =
            ts_labels_cost(index->names, index->sections[TS_SECTION_NAME_TEXTS].size);
        uint64_t of_tracks =
            ts_labels_cost(index->tracks, index->sections[TS_SECTION_TRACK_TEXTS].size +
                                              index->sections[TS_SECTION_PROCESS_TEXTS].size);
        cost += TS_MAX(of_names, of_tracks);
    }
    return cost;
}

tseek_status ts_vocabulary_fits(const ts_plan *plan, const tseek_column *column, bool *fits,
                                tseek_error *error) {
    const vocabulary *source = vocabulary_of(column);
    uint64_t share = ts_plan_share(plan, TS_SHARE_ARROW_DICTIONARY);
    uint64_t budget = TS_MIN(share, INT32_MAX); /* Arrow's offsets have 32 bits */
    bool has_names =
        source && (source->gather == gather_names || source->gather == gather_all_names);
    /* Names that come from an arg are not known before all events have been read. */
    *fits = source && !(has_names && plan->filters & TS_FILTER_NAME_FROM);
    if (!*fits || (most_cost(plan) <= budget && !(has_names && plan->filters & TS_FILTER_RENAMED)))
        return TSEEK_OK;
    ts_labels *trial = ts_labels_open();
    tseek_status status =
        trial ? add_within(plan, source, budget, trial, error) : ts_fail_memory(error);
    ts_labels_close(trial);
    *fits = status == TSEEK_OK;
    return status < 0 ? status : TSEEK_OK;
}

tseek_status ts_vocabulary_add(const ts_plan *plan, const tseek_column *column, ts_labels *labels,
                               tseek_error *error) {
    return add_within(plan, vocabulary_of(column), UINT64_MAX, labels, error);
}
