/* Shares the picture's height among its tracks. */
#include "tools/cli/plot/layout.h"

#include "tools/cli/plot/svg.h"

/* Levels get thinner to keep the tracks within the first height, and are left out past the second.
 * That also bounds the size of the file. */
enum { GOOD_HEIGHT = 1400, MOST_HEIGHT = 2400 };
enum { TALLEST_LEVEL = 18, THINNEST_LEVEL = 5, LEAST_COUNTER_HEIGHT = 26 };
enum { NARROWEST_GUTTER = 110, WIDEST_GUTTER = 360, KEY_ROOM = 30 };

size_t lanes_shown(const layout *plan, const scene_track *track, lane_kind kind) {
    size_t most = kind == LANE_COUNTER ? plan->most_counters : plan->most_levels;
    return track->found[kind] < most ? track->found[kind] : most;
}

int lane_height(const layout *plan, lane_kind kind) {
    switch (kind) {
    case LANE_SWITCH:
        return 5;
    case LANE_INSTANT:
        return 9;
    case LANE_COUNTER:
        return LEAST_COUNTER_HEIGHT + plan->level_height - THINNEST_LEVEL;
    default:
        return plan->level_height;
    }
}

int counters_offset(const layout *plan, const scene_track *track) {
    int height = 0;
    for (lane_kind kind = 0; kind < LANE_COUNTER; kind++)
        height += (int)lanes_shown(plan, track, kind) * lane_height(plan, kind);
    return TRACK_PADDING + (height > CAPTION_HEIGHT ? height : CAPTION_HEIGHT);
}

int track_height(const layout *plan, const scene_track *track) {
    return counters_offset(plan, track) +
           (int)lanes_shown(plan, track, LANE_COUNTER) * lane_height(plan, LANE_COUNTER) +
           TRACK_PADDING;
}

bool has_heading(const scene *view, size_t position) {
    const scene_track *track = view->tracks[position];
    tseek_text trace = kept(&track->texts, track->trace);
    if (!position)
        return trace.size;
    const scene_track *before = view->tracks[position - 1];
    return !ts_text_equal(kept(&before->texts, before->trace), trace);
}

/* Completes the layout, and gives the height of all its tracks. */
static int measure(layout *plan, const scene *view) {
    plan->bottom = TRACKS_TOP;
    plan->levels_left_out = plan->counters_left_out = 0;
    for (size_t i = 0; i < view->track_count; i++) {
        const scene_track *track = view->tracks[i];
        plan->bottom += track_height(plan, track) + has_heading(view, i) * TRACE_HEADING_HEIGHT;
        for (lane_kind kind = 0; kind < LANE_KINDS; kind++)
            *(kind == LANE_COUNTER ? &plan->counters_left_out : &plan->levels_left_out) +=
                track->found[kind] - lanes_shown(plan, track, kind);
    }
    return plan->bottom - TRACKS_TOP;
}

static void widen(int *gutter, int wanted) {
    if (wanted > *gutter)
        *gutter = wanted < WIDEST_GUTTER ? wanted : WIDEST_GUTTER;
}

static int gutter_for(const scene *view) {
    int gutter = NARROWEST_GUTTER;
    for (size_t i = 0; i < view->track_count; i++) {
        const scene_track *track = view->tracks[i];
        widen(&gutter, text_width(kept(&track->texts, track->key), HEADING_SIZE));
        widen(&gutter, text_width(kept(&track->texts, track->label), HEADING_SIZE) + KEY_ROOM);
        for (size_t row = 0; row < MOST_LANES_OF_A_KIND; row++)
            widen(&gutter,
                  text_width(kept(&track->texts, track->lanes[LANE_COUNTER][row].label), 11));
    }
    return gutter;
}

layout lay_out(const scene *view) {
    layout plan = {.most_levels = MOST_LANES_OF_A_KIND,
                   .most_counters = MOST_LANES_OF_A_KIND,
                   .shows_rates = view->shows_rates,
                   .level_height = TALLEST_LEVEL,
                   .gutter = gutter_for(view)};
    plan.text_left = -GUTTER_GAP - plan.gutter;
    plan.left = plan.text_left - MARGIN;
    while (measure(&plan, view) > GOOD_HEIGHT && plan.level_height > THINNEST_LEVEL)
        plan.level_height--;

    /* Whichever may take more of a track gives way. */
    while (measure(&plan, view) > MOST_HEIGHT && plan.most_levels > 1) {
        if (plan.most_counters > 1 && plan.most_counters * LEAST_COUNTER_HEIGHT >
                                          plan.most_levels * (size_t)plan.level_height)
            plan.most_counters--;
        else
            plan.most_levels--;
    }
    return plan;
}
