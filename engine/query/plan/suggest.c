#include "engine/query/plan/suggest.h"

#include "engine/base/text.h"

/* Long texts are compared by their beginning, and a huge table by its first entries. */
enum { MOST_BYTES = 64, MOST_CANDIDATES = 100000, MOST_SHOWN = 200 };

typedef struct {
    tseek_text typed, best;
    size_t best_cost, tried;
} search;

static char folded(char byte) {
    return byte >= 'A' && byte <= 'Z' ? (char)(byte - 'A' + 'a') : byte;
}

static size_t edit_distance(tseek_text a, tseek_text b) {
    size_t columns = TS_MIN(b.size, MOST_BYTES), costs[MOST_BYTES + 1];
    for (size_t j = 0; j <= columns; j++)
        costs[j] = j;
    for (size_t i = 0; i < TS_MIN(a.size, MOST_BYTES); i++) {
        size_t diagonal = costs[0]++;
        for (size_t j = 1; j <= columns; j++) {
            size_t replace = diagonal + (folded(a.bytes[i]) != folded(b.bytes[j - 1]));
            diagonal = costs[j];
            costs[j] = TS_MIN(replace, TS_MIN(costs[j], costs[j - 1]) + 1);
        }
    }
    return costs[columns];
}

static void consider(search *state, tseek_text candidate) {
    state->tried++;
    size_t cost = edit_distance(state->typed, candidate);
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
                    .best_cost = TS_MIN(strlen(typed), MOST_BYTES) / 2 + 2};
}

static tseek_status put_suggestion(const search *state, ts_buffer *out, tseek_error *error) {
    if (state->best.bytes)
        ts_put_format(out, "; did you mean \"%.*s\"?", (int)TS_MIN(state->best.size, MOST_SHOWN),
                      state->best.bytes);
    return ts_buffer_status(out, error);
}

tseek_status ts_find_name_use(const tseek_trace *trace, const char *typed, ts_name_use *use,
                              tseek_error *error) {
    *use = TS_NAME_UNKNOWN;
    for (uint32_t i = 0; i < trace->count && *use != TS_NAME_OF_EVENTS; i++) {
        ts_index *index = &trace->members[i].index;
        ts_extent extent = TS_EMPTY_EXTENT;
        uint32_t name;
        TS_TRY(ts_index_find_name(index, ts_text_of(typed), &name, error));
        if (name != TS_NONE)
            TS_TRY(ts_index_name_extent(index, name, &extent, error));
        if (extent.start <= extent.end)
            *use = extent.events ? TS_NAME_OF_EVENTS : TS_NAME_IN_STACKS;
    }
    return TSEEK_OK;
}

tseek_status ts_suggest_name(const tseek_trace *trace, const char *typed, ts_buffer *out,
                             tseek_error *error) {
    search state = start_search(typed);
    for (uint32_t i = 0; i < trace->count; i++) {
        ts_index *index = &trace->members[i].index;
        for (uint32_t name = 0; name < index->names && state.tried < MOST_CANDIDATES; name++) {
            ts_extent extent;
            tseek_text text;
            TS_TRY(ts_index_name_extent(index, name, &extent, error));
            TS_TRY(ts_index_name(index, name, &text, error));
            if (extent.start <= extent.end && !ts_text_equal(text, state.typed))
                consider(&state, text);
        }
    }
    return put_suggestion(&state, out, error);
}

tseek_status ts_suggest_track(const tseek_trace *trace, const char *typed, ts_buffer *out,
                              tseek_error *error) {
    search state = start_search(typed);
    state.best_cost = SIZE_MAX; /* any track shows what tracks look like */
    for (uint32_t i = 0; i < trace->count; i++) {
        ts_index *index = &trace->members[i].index;
        for (uint32_t id = 0; id < index->tracks && state.tried < MOST_CANDIDATES; id++) {
            ts_track track;
            TS_TRY(ts_index_track(index, id, &track, error));
            consider(&state, track.key);
            consider(&state, track.label);
        }
    }
    return put_suggestion(&state, out, error);
}
