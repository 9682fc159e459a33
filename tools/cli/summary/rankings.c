/* The topics that are the first few rows of `top`. */
#include "tools/cli/print/json.h"
#include "tools/cli/summary/topics.h"

enum { FEW_ROWS = 3, TRACK_ROWS = 4, NAME_ROWS = 6 };

static bool has_tracks(survey *state, const topic *about) {
    inquiry tracks =
        inquire(state, TSEEK_TRACKS, (tseek_query){.tracks = query_of(about).tracks, .limit = 1});
    if (state->status == TSEEK_E_NOT_FOUND) {
        tseek_error_free(state->error);
        state->error = NULL;
        state->status = TSEEK_OK;
    }
    bool found = false;
    while (next_row(&tracks))
        found = true;
    return found;
}

void write_greatest(survey *state, const topic *about) {
    tseek_query greatest = query_of(about);
    if (about->track ? !has_tracks(state, about) : !has_any(state, greatest))
        return;
    greatest.by = (tseek_strings){&about->key, 1};
    greatest.sort = "total";
    greatest.limit = FEW_ROWS;
    sink scratch = {0};
    for (inquiry row = inquire(state, TSEEK_TOP, greatest); next_row(&row);) {
        tseek_text key = text_in(&row, about->key);
        if (!key.size)
            continue;
        bool is_json = tseek_column_named(row.result, about->key)->type == TSEEK_JSON;
        summary_line *line = add_line(state, about->section);
        put_duration(&line->figure, integer_in(&row, "total"));
        put_text(&line->text, is_json ? json_plain(key, &scratch) : key);
        line->text.error |= scratch.error;
    }
    sink_release(&scratch);
}

static void put_track(sink *out, const inquiry *row) {
    tseek_text trace = text_in(row, "trace"), key = text_in(row, "track"),
               label = text_in(row, "track_name");
    put_text(out, trace);
    put_string(out, trace.size ? ": " : "");
    put_text(out, label);
    put_string(out, label.size ? " [" : "[");
    put_text(out, key);
    put_byte(out, ']');
}

/* A track's `total` counts no moment twice, and the index has it ready. But samples overlap
 * where a thread ran on several CPUs, which only `busy` allows for. */
void write_busiest_tracks(survey *state, const topic *about) {
    static const char *const keys[] = {"trace", "track"};
    bool is_one = state->traces == 1, needs_busy = is_one && state->has_samples;
    tseek_query busiest = {.flags = needs_busy ? 0 : TSEEK_QUERY_NO_IDLE,
                           .by = {keys + is_one, 2 - is_one},
                           .sort = needs_busy ? NULL : "total",
                           .limit = TRACK_ROWS};
    for (inquiry track = inquire(state, needs_busy ? TSEEK_BUSY : TSEEK_TOP, busiest);
         next_row(&track);) {
        int128 busy = integer_in(&track, needs_busy ? "busy" : "total");
        if (!busy)
            continue;
        summary_line *line = add_line(state, about->section);
        /* Spans that overlap without nesting can add up to more than the trace. */
        if (busy <= state->longest)
            line->share = (double)busy / (double)state->longest;
        put_duration(&line->figure, busy);
        put_track(&line->text, &track);
        put_text(&line->track, text_in(&track, "track"));
    }
}

void write_hottest_names(survey *state, const topic *about) {
    tseek_query hottest = {.flags = TSEEK_QUERY_NO_IDLE, .limit = NAME_ROWS};
    for (inquiry name = inquire(state, TSEEK_TOP, hottest); next_row(&name);) {
        if (!integer_in(&name, "self"))
            continue;
        summary_line *line = add_line(state, about->section);
        line->share = real_in(&name, "share");
        put_duration(&line->figure, integer_in(&name, "self"));
        put_text(&line->text, text_in(&name, "name"));
        put_text(&line->name, text_in(&name, "name"));
    }
}
