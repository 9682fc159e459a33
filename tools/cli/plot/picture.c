/* Writes the picture's frame, tracks and legend. */
#include "tools/cli/plot/picture.h"

#include "tools/cli/plot/axis.h"
#include "tools/cli/plot/document.h"
#include "tools/cli/plot/lanes.h"
#include "tools/cli/plot/layout.h"
#include "tools/cli/plot/svg.h"

#include <inttypes.h>
#include <stdio.h>

enum { LEGEND_COLUMNS = 3, LEGEND_WIDTH = PLOT_PIXELS / LEGEND_COLUMNS, LINE_HEIGHT = 20 };
enum { FOOT_GAP = 46 };

static text_place heading_at(const layout *plan, int y, int room) {
    return (text_place){plan->text_left, y, room, "heading", HEADING_SIZE};
}

static void draw_stripe(sink *out, const layout *plan, int top, int height, const char *colour) {
    put_printf(out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"%s\"/>\n",
               plan->left, top, PICTURE_RIGHT - plan->left, height, colour);
}

static void draw_title(sink *out, const layout *plan, const scene *view, const plot_job *job) {
    begin_title(out, plan->text_left, job->path, view->trace_count);
    if (view->track_count) {
        put_window(out, view, job->query->flags & TSEEK_QUERY_ABSOLUTE);
        put_printf(out, " · %" PRIu64 " track%s", view->tracks_found, plural(view->tracks_found));
        put_string(out, view->shows_rates ? " · counters as their change per second" : "");
    } else {
        put_string(out, "No events are selected.");
    }
    put_string(out, "</text>\n");
}

static void draw_caption(sink *out, const layout *plan, const scene_track *track, int top) {
    tseek_text key = kept(&track->texts, track->key), label = kept(&track->texts, track->label);
    int y = top + TRACK_PADDING + 11, bottom = top + counters_offset(plan, track);
    put_label(out, heading_at(plan, y, plan->gutter), label.size ? label : key);
    bool has_second_line = y + CAPTION_HEIGHT <= bottom;
    int used = has_second_line ? 0 : text_width(label, HEADING_SIZE) + 4;
    y += has_second_line * CAPTION_HEIGHT;
    if (label.size)
        put_label(out, (text_place){plan->text_left + used, y, plan->gutter - used, "key", 11},
                  key);
    size_t hidden = 0;
    for (lane_kind kind = LANE_SPAN; kind < LANE_COUNTER; kind++)
        hidden += track->found[kind] - lanes_shown(plan, track, kind);
    if (hidden && y + CAPTION_HEIGHT <= bottom)
        put_printf(out, "<text x=\"%d\" y=\"%d\" class=\"range\">%zu more level%s ↓</text>\n",
                   -GUTTER_GAP, bottom - 1, hidden, plural(hidden));
}

static void draw_track(sink *out, const layout *plan, const scene_track *track, int top) {
    draw_caption(out, plan, track, top);
    placed_lane at = {.track = track,
                      .top = top + TRACK_PADDING,
                      .gutter = plan->gutter,
                      .shows_rates = plan->shows_rates};
    for (; at.kind < LANE_KINDS; at.kind++) {
        at.height = lane_height(plan, at.kind);
        if (at.kind == LANE_COUNTER)
            at.top = top + counters_offset(plan, track);
        for (size_t i = 0; i < lanes_shown(plan, track, at.kind); i++, at.top += at.height) {
            at.row = &track->lanes[at.kind][i];
            draw_lane(out, at);
        }
    }
}

static void draw_tracks(sink *out, const scene *view, const layout *plan, bool absolute) {
    int tops[MOST_TRACKS], top = TRACKS_TOP;
    for (size_t i = 0; i < view->track_count; i++) {
        int height = track_height(plan, view->tracks[i]);
        tops[i] = top += has_heading(view, i) * TRACE_HEADING_HEIGHT;
        if (i % 2)
            draw_stripe(out, plan, top, height, "#f5f6f9");
        top += height;
    }
    draw_axis(out, view, absolute, plan->bottom);
    draw_stripe(out, plan, TRACKS_TOP - 1, 1, "#b8becb");
    draw_stripe(out, plan, plan->bottom, 1, "#b8becb");
    for (size_t i = 0; i < view->track_count; i++) {
        const scene_track *track = view->tracks[i];
        if (has_heading(view, i)) {
            draw_stripe(out, plan, tops[i] - TRACE_HEADING_HEIGHT, TRACE_HEADING_HEIGHT - 2,
                        "#e4e7ee");
            put_label(out, heading_at(plan, tops[i] - 10, PLOT_PIXELS),
                      kept(&track->texts, track->trace));
        }
        draw_track(out, plan, track, tops[i]);
    }
}

static int legend_rows(const scene *view) {
    return (int)(view->legend_count + LEGEND_COLUMNS - 1) / LEGEND_COLUMNS;
}

static void draw_legend(sink *out, const layout *plan, const scene *view, int baseline) {
    if (view->legend_count)
        put_label(out, heading_at(plan, baseline, plan->gutter), ts_text_of("Most self time"));
    for (int i = 0; i < (int)view->legend_count; i++) {
        tseek_text name = kept(&view->texts, view->legend[i].name);
        int x = i / legend_rows(view) * LEGEND_WIDTH;
        int y = baseline + i % legend_rows(view) * LINE_HEIGHT;
        put_printf(out, "<rect x=\"%d\" y=\"%d\" width=\"12\" height=\"12\" rx=\"2\" fill=\"", x,
                   y - 10);
        put_colour(out, hue_of(name), SHADE_SINGLE);
        put_printf(out, "\"/><text x=\"%d\" y=\"%d\" class=\"time\">", x + 76, y);
        put_duration(out, view->legend[i].self);
        put_string(out, "</text>");
        put_label(out, (text_place){x + 84, y, LEGEND_WIDTH - 100, "plain", 12}, name);
    }
}

typedef struct {
    char lines[3][128];
    const char *remedies[3]; /* they name options, which a picture has no one way to spell */
    int count;
} omissions;

static void add_omission(omissions *list, uint64_t count, const char *what, const char *reason,
                         const char *remedy) {
    if (!count)
        return;
    list->remedies[list->count] = remedy;
    snprintf(list->lines[list->count++], sizeof *list->lines, "left out %" PRIu64 " %s%s%s", count,
             what, plural(count), reason);
}

void draw_picture(const plot_job *job, const scene *view) {
    sink *out = job->out;
    layout plan = lay_out(view);
    omissions left_out = {0};
    add_omission(&left_out, view->tracks_found - view->track_count, "track",
                 "; the busiest are shown", ", and `track` chooses others");
    add_omission(&left_out, plan.levels_left_out, "deep level",
                 "; fewer tracks leave room for more", ", and `grep` picks out deep spans");
    add_omission(&left_out, plan.counters_left_out, "counter", "",
                 "; choose some with `track`, `name` or `grep`");

    int legend = plan.bottom + FOOT_GAP,
        notes = legend + legend_rows(view) * LINE_HEIGHT + (left_out.count ? 8 : 0);
    int height = view->track_count ? notes + left_out.count * LINE_HEIGHT : TRACKS_TOP;
    begin_document(out, plan.left, height);
    draw_title(out, &plan, view, job);
    if (view->track_count)
        draw_tracks(out, view, &plan, job->query->flags & TSEEK_QUERY_ABSOLUTE);
    draw_legend(out, &plan, view, legend);
    for (int i = 0; i < left_out.count; i++) {
        put_printf(out, "<text y=\"%d\" class=\"note\">This picture has %s.</text>\n",
                   notes + i * LINE_HEIGHT, left_out.lines[i]);
        char remark[2 * sizeof *left_out.lines];
        snprintf(remark, sizeof remark, "%s%s", left_out.lines[i], left_out.remedies[i]);
        job->remark(job->context, remark);
    }
    put_string(out, "</svg>\n");
}
