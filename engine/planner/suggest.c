/* Searches a trace for the names nearest to one that is not there. */
#include "engine/planner/suggest.h"

#include "engine/base/text.h"
#include "engine/base/text/edit_distance.h"
#include "engine/planner/typed_name.h"
#include "engine/query/block_loader.h"
#include "index/cats.h"

#include <stdio.h>

/* A huge table is searched by its first entries. */
enum { MOST_CANDIDATES = 100000, MOST_SHOWN = 200 };

typedef struct {
    tseek_text typed, best;
    size_t best_cost, tried;
} search;

static void consider(search *state, tseek_text candidate) {
    state->tried++;
    size_t cost = ts_edit_distance(state->typed, candidate);
    /* A text that contains what was typed is about as likely as one slip of the finger. */
    if (state->typed.size > 2 &&
        memmem(candidate.bytes, candidate.size, state->typed.bytes, state->typed.size))
        cost = TS_MIN(cost, 2);
    if (candidate.size &&
        (cost < state->best_cost || (cost == state->best_cost && state->best.bytes &&
                                     ts_text_compare(candidate, state->best) < 0))) {
        state->best = candidate;
        state->best_cost = cost;
    }
}

static search start_search(const char *typed) {
    return (search){.typed = ts_text_of(typed),
                    .best_cost = TS_MIN(strlen(typed), TS_EDIT_DISTANCE_BYTES) / 2 + 2};
}

/* For tracks and the like: even one that is far off shows what they look like. */
static search start_search_for_any(const char *typed) {
    return (search){.typed = ts_text_of(typed), .best_cost = SIZE_MAX};
}

static ts_suggestion suggestion_of(const search *state) {
    ts_suggestion found = {""};
    if (state->best.bytes)
        snprintf(found.text, sizeof found.text, "; did you mean \"%.*s\"?",
                 (int)TS_MIN(state->best.size, MOST_SHOWN), state->best.bytes);
    return found;
}

/* Raises *use to what this index holds of the name. */
static tseek_status add_name_use(ts_index *index, const char *typed, ts_name_use *use,
                                 tseek_error *error) {
    for (uint32_t name = TS_NONE; *use != TS_NAME_OF_EVENTS;) {
        TS_TRY(ts_next_typed_name(index, typed, &name, error));
        if (name == TS_NONE)
            break;
        ts_extent extent;
        TS_TRY(ts_index_name_extent(index, name, &extent, error));
        if (extent.start <= extent.end)
            *use = extent.events ? TS_NAME_OF_EVENTS : TS_NAME_IN_STACKS;
    }
    return TSEEK_OK;
}

tseek_status ts_find_name_use(const tseek_trace *trace, const char *typed, ts_name_use *use,
                              tseek_error *error) {
    *use = TS_NAME_UNKNOWN;
    for (uint32_t i = 0; i < trace->count; i++)
        TS_TRY(add_name_use(&trace->recordings[i].index, typed, use, error));
    return TSEEK_OK;
}

tseek_status ts_suggest_name(const tseek_trace *trace, const char *typed, ts_suggestion *out,
                             tseek_error *error) {
    search state = start_search(typed);
    for (uint32_t i = 0; i < trace->count; i++) {
        ts_index *index = &trace->recordings[i].index;
        for (uint32_t name = 0; name < index->names && state.tried < MOST_CANDIDATES; name++) {
            ts_extent extent;
            tseek_text text;
            TS_TRY(ts_index_name_extent(index, name, &extent, error));
            TS_TRY(ts_index_name(index, name, &text, error));
            if (extent.start <= extent.end && !ts_text_equal(text, state.typed))
                consider(&state, text);
        }
    }
    *out = suggestion_of(&state);
    return TSEEK_OK;
}

tseek_status ts_suggest_track(const tseek_trace *trace, const char *typed, ts_suggestion *out,
                              tseek_error *error) {
    search state = start_search_for_any(typed);
    for (uint32_t i = 0; i < trace->count; i++) {
        ts_index *index = &trace->recordings[i].index;
        for (uint32_t id = 0; id < index->tracks && state.tried < MOST_CANDIDATES; id++) {
            ts_track track;
            TS_TRY(ts_index_track(index, id, &track, error));
            consider(&state, track.key);
            consider(&state, track.label);
        }
    }
    *out = suggestion_of(&state);
    return TSEEK_OK;
}

/* An event may have several categories, with commas between them. */
static void consider_each_cat(search *state, tseek_text list) {
    for (const char *comma; (comma = memchr(list.bytes, ',', list.size));) {
        size_t size = (size_t)(comma - list.bytes);
        consider(state, (tseek_text){list.bytes, size});
        list = ts_text_after(list, size + 1);
    }
    consider(state, list);
}

tseek_status ts_suggest_cat(const tseek_trace *trace, const char *typed, ts_suggestion *out,
                            tseek_error *error) {
    search state = start_search_for_any(typed);
    for (uint32_t i = 0; i < trace->count; i++) {
        ts_index *index = &trace->recordings[i].index;
        uint32_t candidates = ts_index_cat_candidates(index);
        for (uint32_t n = 0; n < candidates && state.tried < MOST_CANDIDATES; n++) {
            uint32_t cat;
            tseek_text list;
            TS_TRY(ts_index_cat_candidate(index, n, &cat, error));
            if (cat == TS_NONE)
                continue;
            TS_TRY(ts_index_name(index, cat, &list, error));
            consider_each_cat(&state, list);
        }
    }
    *out = suggestion_of(&state);
    return TSEEK_OK;
}

tseek_status ts_suggest_process(const tseek_trace *trace, const char *typed, ts_suggestion *out,
                                tseek_error *error) {
    search state = start_search_for_any(typed);
    for (uint32_t i = 0; i < trace->count; i++) {
        ts_index *index = &trace->recordings[i].index;
        for (uint32_t id = 0; id < index->processes && state.tried < MOST_CANDIDATES; id++) {
            ts_process process;
            TS_TRY(ts_index_process(index, id, &process, error));
            consider(&state, process.key);
            if (process.name.bytes)
                consider(&state, process.name);
        }
    }
    *out = suggestion_of(&state);
    return TSEEK_OK;
}

ts_suggestion ts_suggest_trace(const tseek_trace *trace, const char *typed) {
    search state = start_search_for_any(typed);
    for (uint32_t i = 0; i < trace->count; i++)
        consider(&state, ts_text_of(ts_path_shown(trace->recordings[i].given)));
    return suggestion_of(&state);
}

ts_suggestion ts_suggest_word(tseek_strings words, const char *typed) {
    search state = start_search(typed);
    for (size_t i = 0; i < words.count; i++)
        consider(&state, ts_text_of(words.items[i]));
    return suggestion_of(&state);
}

/* The best key so far is copied, since the args that it came from do not last. */
static tseek_status consider_arg_keys(search *state, ts_block_loader *loader, uint32_t block,
                                      ts_buffer *args, ts_arena *kept) {
    enum { EVENTS_TRIED = 64 };
    TS_TRY(ts_loader_decode(loader, block, TS_COLUMNS_FOR_ARGS));
    for (size_t row = 0; row < TS_MIN(loader->decoder.batch.count, EVENTS_TRIED); row++) {
        ts_event event = ts_batch_event(&loader->decoder.batch, row);
        args->size = 0;
        TS_TRY(ts_put_event_args(loader, &event, args));
        const char *earlier = state->best.bytes;
        tseek_text key, value;
        for (ts_json_iterator members = ts_json_members(ts_buffer_text(args));
             ts_json_next_member(&members, &key, &value);)
            consider(state, ts_json_contents(key));
        if (state->best.bytes != earlier && !(state->best.bytes = ts_arena_copy(kept, state->best)))
            return ts_fail_memory(loader->filter.error);
    }
    return TSEEK_OK;
}

tseek_status ts_suggest_arg(const ts_plan *plan, const char *typed, ts_suggestion *out,
                            tseek_error *error) {
    enum { BLOCKS_TRIED = 32 };
    search state = start_search(typed);
    ts_block_loader loader;
    ts_buffer args = {0};
    ts_arena kept = {0};
    ts_loader_init(&loader, plan, 0);
    ts_loader_bind(&loader, plan->selections, error);
    uint32_t blocks = ts_loader_index(&loader)->blocks;
    tseek_status status = TSEEK_OK;
    for (uint32_t block = 0; status >= 0 && block < blocks; block += blocks / BLOCKS_TRIED + 1)
        status = consider_arg_keys(&state, &loader, block, &args, &kept);
    if (status >= 0)
        *out = suggestion_of(&state);
    ts_arena_release(&kept);
    ts_buffer_release(&args);
    ts_loader_release(&loader);
    return status;
}
