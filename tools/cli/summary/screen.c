/* Prints a summary: for people, or as JSON lines for the page. */
#include "tools/cli/print/fitting.h"
#include "tools/cli/print/number.h"
#include "tools/cli/summary/summary.h"

enum { INDENT = 2, FIGURE_WIDTH = 9, BAR_WIDTH = 10, LEAST_TEXT_WIDTH = 20 };

static void put_aligned(sink *out, tseek_text text, size_t width) {
    put_spaces(out, text.size < width ? width - text.size : 0);
    put_text(out, text);
}

/* Gives the width of what it wrote. */
static size_t put_figures(sink *out, const summary_line *line, bool has_shares, sink *scratch) {
    put_aligned(out, sink_text(&line->figure), FIGURE_WIDTH);
    put_spaces(out, 2);
    if (!has_shares)
        return FIGURE_WIDTH + 2;
    scratch->size = 0;
    if (line->share >= 0)
        put_percentage(scratch, line->share);
    put_aligned(out, sink_text(scratch), PERCENTAGE_WIDTH);
    put_byte(out, ' ');
    put_spaces(out, BAR_WIDTH + 1 - (line->share >= 0 ? put_bar(out, line->share, BAR_WIDTH) : 0));
    return FIGURE_WIDTH + 2 + PERCENTAGE_WIDTH + 1 + BAR_WIDTH + 1;
}

static void put_line(sink *out, const summary_line *line, bool has_shares, size_t width,
                     sink *scratch) {
    size_t used = INDENT;
    put_spaces(out, INDENT);
    if (line->command.size) {
        /* The question is a comment, so that the two can be pasted together. */
        put_string(out, "# ");
        put_text(out, sink_text(&line->text));
        put_byte(out, '\n');
        put_spaces(out, INDENT);
        put_text(out, sink_text(&line->command));
    } else {
        if (line->figure.size)
            used += put_figures(out, line, has_shares, scratch);
        scratch->size = 0;
        put_escaped(scratch, sink_text(&line->text), ESCAPE_DISPLAY);
        put_shortened(out, sink_text(scratch),
                      width > used + LEAST_TEXT_WIDTH ? width - used : LEAST_TEXT_WIDTH);
    }
    put_byte(out, '\n');
}

void put_summary(sink *out, const summary *made, size_t width, bool colour) {
    sink scratch = {0};
    const summary_line *end = made->lines + made->count;
    for (const summary_line *first = made->lines, *next; first < end; first = next) {
        bool has_shares = false;
        for (next = first; next < end && next->section == first->section; next++)
            has_shares |= next->share >= 0;
        put_printf(out, colour ? "\033[1m%s\033[0m\n" : "%s\n", first->section);
        for (const summary_line *line = first; line < next; line++)
            put_line(out, line, has_shares, width, &scratch);
    }
    out->error = out->error ? out->error : scratch.error;
    sink_release(&scratch);
}

static void put_text_member(sink *out, const char *key, const sink *value) {
    if (!value->size)
        return;
    put_printf(out, ",\"%s\":", key);
    put_json_string(out, sink_text(value));
}

void put_summary_json(sink *out, const summary *made) {
    for (const summary_line *line = made->lines; line < made->lines + made->count; line++) {
        put_printf(out, "{\"section\":\"%s\",\"text\":", line->section);
        put_json_string(out, sink_text(&line->text));
        put_text_member(out, "figure", &line->figure);
        if (line->share >= 0) {
            put_string(out, ",\"share\":");
            put_double(out, line->share);
        }
        put_text_member(out, "track", &line->track);
        put_text_member(out, "name", &line->name);
        if (line->dur)
            put_printf(out, ",\"start\":%lld,\"dur\":%lld", (long long)line->start,
                       (long long)line->dur);
        put_text_member(out, "command", &line->command);
        put_string(out, "}\n");
    }
}
