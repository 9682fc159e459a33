/* `traceseek plot`: a timeline or a flame graph. */
#include "tools/cli/command.h"

#include "tools/cli/plot/plot.h"
#include "tools/cli/plot/scene.h"

#include <strings.h>

static bool prepare_plot(request *asked, problem *why) {
    static const char *const endings[] = {".png", ".jpg", ".jpeg", ".pdf"};
    if (!asked->output)
        return FAIL_USAGE(why, "plot needs -o OUT.svg, or -o - for standard output");
    const char *ending = strrchr(asked->output, '.');
    for (size_t i = 0; ending && i < COUNT_OF(endings); i++)
        if (!strcasecmp(ending, endings[i]))
            return FAIL_USAGE(why, "plot writes SVG, not %s; rsvg-convert can convert it", ending);
    asked->flame |= (asked->query.flags & TSEEK_QUERY_BOTTOM_UP) != 0;
    if (asked->flame && asked->rate)
        return FAIL_USAGE(why, "a flame graph has no counters: leave out --rate");
    if (!asked->flame &&
        (asked->query.by.count || asked->query.frames || asked->query.flags & TSEEK_QUERY_ASYNC))
        return FAIL_USAGE(why, "--by, --frames and --async need --flame");
    return true;
}

typedef struct {
    session *state;
    const request *asked;
    problem *why;
} plotter;

static bool answer_in_session(void *context, plot_question *next) {
    const plotter *self = context;
    const request *given = self->state->given;
    request part = *self->asked;
    part.question = next->question;
    part.query = next->query;
    part.format = next->format;
    part.collector = next->collector;
    if (next->is_aside) {
        part.quiet = true;
        part.stats = false;
        self->state->given = &part;
    }
    bool answered = session_answer(self->state, &part, &next->rows, self->why);
    self->state->given = given;
    return answered;
}

static void report_omission(void *context, const char *line) {
    if (!((const plotter *)context)->asked->quiet)
        report_remark("", line);
}

static bool run_plot(session *state, const request *asked, problem *why) {
    plot_job job = {.path = asked->traces.items[0],
                    .query = &asked->query,
                    .is_flame = asked->flame,
                    .shows_rates = asked->rate,
                    .out = state->out,
                    .why = why,
                    .answer = answer_in_session,
                    .remark = report_omission,
                    .context = &(plotter){state, asked, why}};
    return session_open(state, why) && plot(&job);
}

const command command_plot = {
    .name = "plot",
    .summary = "draw a timeline or a flame graph",
    .operands = "TRACE... [FILTERS] [OPTIONS] -o OUT.svg",
    .description =
        "Draws the selected events as SVG: nested spans and stacks in a colour per name,\n"
        "counters as lines, and a legend of the names with the most self time. With\n"
        "--flame it draws the call tree instead, with all calls of a stack added up.\n",
    .examples =
        "  traceseek plot game.prof -o game.svg\n"
        "  traceseek plot game.prof --during Frame --nth longest --track Main -o frame.svg\n"
        "  traceseek plot game.prof --flame -o flame.svg\n"
        "  traceseek plot run.stats --name rx_bytes --rate -o rate.svg\n",
    .options = OPTIONS_PLOT | OPTIONS_FILTERS | OPTIONS_CLOCK | OPTIONS_OUTPUT_FILE,
    .formats = {&format_scene},
    .question = TSEEK_OVERVIEW,
    .prepare = prepare_plot,
    .run = run_plot,
};
