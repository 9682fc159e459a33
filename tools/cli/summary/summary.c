/* Says what the traces are, goes through the table of topics, and ends with three commands. */
#include "tools/cli/summary/summary.h"

#include "tools/cli/summary/advice.h"

#include <string.h>

static const advice for_any_trace[] = {
    {"What happened when? This opens a timeline in the browser.", "serve"},
    {"Which tracks are there?", "tracks"},
    {"What does the file say of itself?", "info"},
};

static void describe_traces(survey *state) {
    summary_line *first = add_line(state, "Trace");
    sink *text = &first->text, readers = {0};
    int128 tracks = 0, bytes = 0, damaged = 0;
    bool is_mixed = false;
    for (inquiry info = inquire(state, TSEEK_INFO, (tseek_query){0}); next_row(&info);) {
        if (!state->traces++)
            put_text(&readers, text_in(&info, "reader"));
        is_mixed |= !ts_text_equal(sink_text(&readers), text_in(&info, "reader"));
        state->events += (uint64_t)integer_in(&info, "events");
        if (integer_in(&info, "length") > state->longest)
            state->longest = (int64_t)integer_in(&info, "length");
        tracks += integer_in(&info, "tracks");
        bytes += integer_in(&info, "trace_bytes");
        damaged += integer_in(&info, "damaged");
    }
    if (state->traces > 1) {
        put_count(text, state->traces, "trace");
        put_string(text, " of ");
    }
    put_text(text, is_mixed ? ts_text_of("several formats") : sink_text(&readers));
    text->error |= readers.error;
    sink_release(&readers);
    put_string(text, ", ");
    put_size(text, (double)bytes);
    put_string(text, ": ");
    put_count(text, state->events, "event");
    put_string(text, " on ");
    put_count(text, tracks, "track");
    if (state->events) {
        put_string(text, state->traces > 1 ? ", in up to " : ", in ");
        put_duration(text, state->longest);
    }
    if (damaged)
        put_string(&add_line(state, first->section)->text,
                   "damaged: some events are lost, as the warnings say");
}

static bool has_section(const summary *made, const char *section) {
    for (size_t i = 0; i < made->count; i++)
        if (strcmp(made->lines[i].section, section) == 0)
            return true;
    return false;
}

/* Fills `wanted` with the advice of the topics that had lines, and gives how much that is. */
static size_t write_topics(survey *state, const advice *wanted[SUMMARY_MOST_LINES]) {
    summary *made = state->made;
    size_t count = 0, lines_without_topics = made->count;
    for (const topic *about = topics; about->section; about++) {
        size_t lines = made->count;
        if (has_section(made, about->section) ||
            (about->is_last_resort && lines > lines_without_topics))
            continue;
        about->write(state, about);
        for (size_t i = 0; made->count > lines && i < MOST_ADVICE && about->next[i].words; i++)
            wanted[count++] = &about->next[i];
    }
    return count;
}

static bool is_repeated(const advice *const *wanted, size_t position) {
    for (size_t i = 0; i < position; i++)
        if (strcmp(wanted[i]->words, wanted[position]->words) == 0)
            return true;
    return false;
}

static bool ran_out_of_memory(const survey *state) {
    bool ran_out = state->steps.error;
    for (const summary_line *line = state->made->lines;
         line < state->made->lines + state->made->count; line++)
        ran_out |= line->text.error || line->figure.error || line->command.error ||
                   line->track.error || line->name.error;
    return ran_out;
}

tseek_status summary_make(summary *made, const summary_subject *subject, tseek_error **error) {
    *made = (summary){0};
    survey state = {.made = made, .subject = subject};
    describe_traces(&state);
    state.has_spans = has_any(&state, (tseek_query){.kinds = ONLY("span")});
    state.has_samples = has_any(&state, (tseek_query){.kinds = ONLY("sample")});

    const advice *wanted[SUMMARY_MOST_LINES];
    size_t count = write_topics(&state, wanted), given = 0;
    for (size_t i = 0; i < MOST_ADVICE; i++)
        wanted[count++] = &for_any_trace[i];
    for (size_t i = 0; i < count && given < MOST_ADVICE; i++)
        given += !is_repeated(wanted, i) && add_advice(&state, wanted[i]);

    if (state.status >= 0)
        state.status = ran_out_of_memory(&state) ? TSEEK_E_MEMORY : TSEEK_OK;
    sink_release(&state.steps);
    *error = state.error;
    return state.status;
}

void summary_release(summary *made) {
    while (made->count)
        release_line(&made->lines[--made->count]);
}
