/* Each worker tallies keys in a table of its own. A trace may use ids as keys, so a table that is
 * full is emptied into a sorter. That brings the tallies of each key together, and a second sorter
 * puts their sums in order. */
#include "engine/args/census.h"

#include "engine/args/rounds.h"
#include "engine/base/spill/dictionary.h"
#include "engine/base/text.h"
#include "engine/query/progress.h"
#include "engine/query/sweep.h"

/* An object may repeat a key, and then its last value counts. So the type of a value is added only
 * when the key is met in another event. */
typedef struct {
    ts_key_tally tally;
    uint64_t last_visit;
    ts_json_type last_type;
} table_entry;

typedef struct {
    ts_dictionary keys;
    TS_ARRAY(table_entry) entries; /* by the key's id */
    uint64_t visits;
    ts_buffer args, decoded;
} census_worker;

typedef struct {
    const ts_plan *plan;
    census_worker *workers;
    size_t worker_memory;
    ts_sorter *by_key;
} census;

static bool has_earlier_example(const ts_plan *plan, const ts_key_tally *a, const ts_key_tally *b) {
    int64_t a_start =
        ts_axis_time(plan->selections[a->example_selection].recording, a->example.start);
    int64_t b_start =
        ts_axis_time(plan->selections[b->example_selection].recording, b->example.start);
    if (a_start != b_start)
        return a_start < b_start;
    if (a->example_selection != b->example_selection)
        return a->example_selection < b->example_selection;
    return a->example.place != b->example.place ? a->example.place < b->example.place
                                                : a->example.extra < b->example.extra;
}

static void add_tally(const ts_plan *plan, ts_key_tally *sum, const ts_key_tally *more) {
    if (!sum->events || has_earlier_example(plan, more, sum)) {
        sum->example_selection = more->example_selection;
        sum->example = more->example;
    }
    sum->events += more->events;
    sum->json_types |= more->json_types;
}

static tseek_status empty_table(census *state, unsigned worker, tseek_error *error) {
    census_worker *own = &state->workers[worker];
    for (uint32_t id = 0; id < own->entries.count; id++) {
        table_entry *entry = &own->entries.items[id];
        entry->tally.json_types |= 1U << entry->last_type;
        tseek_text key;
        TS_TRY(ts_dictionary_text(&own->keys, id, &key, error));
        TS_TRY(ts_sorter_add_text(state->by_key, worker, &entry->tally, key, error));
    }
    own->entries.count = 0;
    ts_dictionary_release(&own->keys);
    own->keys = ts_dictionary_make(ts_plan_spill_folder(state->plan), state->worker_memory / 2);
    return TSEEK_OK;
}

static tseek_status find_entry(census_worker *own, tseek_text quoted_key, table_entry **entry,
                               tseek_error *error) {
    tseek_text key = ts_arg_value_of_json(quoted_key, &own->decoded).text;
    uint32_t id;
    TS_TRY(ts_buffer_status(&own->decoded, error));
    TS_TRY(ts_dictionary_add(&own->keys, key, &id, error));
    if (id == own->entries.count && !TS_PUSH(&own->entries, (table_entry){0}))
        return ts_fail_memory(error);
    *entry = &own->entries.items[id];
    return TSEEK_OK;
}

static tseek_status count_event(void *context, ts_round *round, size_t position) {
    census *state = context;
    ts_block_loader *loader = &round->loader;
    census_worker *own = &state->workers[loader->worker];
    const ts_event *event = &round->events.items[position];
    ts_key_tally one = {.events = event->repeat,
                        .example_selection =
                            (uint32_t)(loader->filter.selection - state->plan->selections),
                        .example = *event};
    own->visits++;
    own->args.size = 0;
    TS_TRY(ts_put_event_args(loader, event, &own->args));
    tseek_text key, value;
    for (ts_json_iterator members = ts_json_members(ts_buffer_text(&own->args));
         ts_json_next_member(&members, &key, &value);) {
        table_entry *entry;
        TS_TRY(find_entry(own, key, &entry, loader->filter.error));
        if (entry->last_visit != own->visits) {
            one.json_types = entry->last_visit ? 1U << entry->last_type : 0;
            add_tally(state->plan, &entry->tally, &one);
        }
        entry->last_visit = own->visits;
        entry->last_type = ts_json_type_of(value);
    }
    size_t held = own->entries.count * sizeof(table_entry) + own->keys.texts.size;
    bool is_full = held > state->worker_memory / 4; /* arrays grow by doubling */
    return is_full ? empty_table(state, loader->worker, loader->filter.error) : TSEEK_OK;
}

static tseek_status count_trace(census *state, const ts_selection *selection, tseek_error *error) {
    ts_block_list blocks = {0};
    tseek_status status = ts_list_blocks(state->plan, selection, SIZE_MAX, &blocks, error);
    ts_progress progress;
    ts_progress_begin(&progress, state->plan, blocks.count, "reading the args of %s",
                      basename(selection->recording->root.full));
    ts_round_visitor visitor = {.context = state, .visit = count_event};
    if (status >= 0)
        status = ts_visit_in_rounds(state->plan, selection, &blocks, visitor, &progress, error);
    ts_progress_end(&progress);
    free(blocks.items);
    return status;
}

static tseek_status add_sum(ts_sorter *sums, ts_key_tally sum, const ts_buffer *key,
                            tseek_error *error) {
    TS_TRY(ts_buffer_status(key, error));
    sum.order = ~sum.events;
    return sum.events ? ts_sorter_add_text(sums, 0, &sum, ts_buffer_text(key), error) : TSEEK_OK;
}

static tseek_status add_up(census *state, ts_sorter *sums, ts_buffer *last_key,
                           tseek_error *error) {
    ts_key_tally sum = {0};
    const void *record;
    tseek_text key;
    tseek_status status;
    while ((status = ts_sorter_next(state->by_key, &record, &key, error)) == TSEEK_OK) {
        if (!ts_text_equal(key, ts_buffer_text(last_key))) {
            TS_TRY(add_sum(sums, sum, last_key, error));
            sum = (ts_key_tally){0};
            last_key->size = 0;
            ts_put(last_key, key.bytes, key.size);
        }
        add_tally(state->plan, &sum, record);
    }
    return status < 0 ? status : add_sum(sums, sum, last_key, error);
}

static tseek_status open_sorter(const ts_plan *plan, unsigned writers, ts_sorter **sorter,
                                tseek_error *error) {
    return ts_sorter_open((ts_sorter_shape){.record_size = sizeof(ts_key_tally),
                                            .key_words = 1,
                                            .has_text = true,
                                            .writers = writers,
                                            .budget = ts_plan_share(plan, TS_SHARE_CENSUS_SORTER),
                                            .folder = ts_plan_spill_folder(plan)},
                          sorter, error);
}

static tseek_status take_census(census *state, ts_sorter **keys, tseek_error *error) {
    const ts_plan *plan = state->plan;
    unsigned workers = ts_sweep_workers(plan);
    TS_TRY(open_sorter(plan, workers, &state->by_key, error));
    TS_TRY(open_sorter(plan, 1, keys, error));
    for (unsigned i = 0; i < workers; i++)
        TS_TRY(empty_table(state, i, error));
    for (uint32_t i = 0; i < plan->count; i++)
        TS_TRY(count_trace(state, &plan->selections[i], error));
    for (unsigned i = 0; i < workers; i++)
        TS_TRY(empty_table(state, i, error));
    ts_buffer last_key = {0};
    tseek_status status = add_up(state, *keys, &last_key, error);
    ts_buffer_release(&last_key);
    return status;
}

tseek_status ts_count_arg_keys(const ts_plan *plan, ts_sorter **keys, tseek_error *error) {
    unsigned workers = ts_sweep_workers(plan);
    census state = {plan, calloc(workers, sizeof *state.workers),
                    ts_plan_share(plan, TS_SHARE_CENSUS_TABLES) / workers, NULL};
    if (!state.workers)
        return ts_fail_memory(error);
    tseek_status status = take_census(&state, keys, error);
    for (census_worker *own = state.workers; own < state.workers + workers; own++) {
        ts_dictionary_release(&own->keys);
        free(own->entries.items);
        ts_buffer_release(&own->args);
        ts_buffer_release(&own->decoded);
    }
    free(state.workers);
    ts_sorter_close(state.by_key);
    return status;
}
