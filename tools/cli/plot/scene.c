/* Collects the rows of an overview for drawing. */
#include "tools/cli/plot/scene.h"

#include "engine/base/text/utf8.h"
#include "tools/cli/plot/svg.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_KEPT_BYTES = 256 };
enum { LEAST_LABELLED_BOX = 30, LEAST_LABELLED_RUN = 48, WIDEST_GAP_IN_RUN = 2 }; /* pixels */

/* A row of the overview. */
typedef struct {
    tseek_text trace, key, label, name;
    uint32_t name_hash;
    lane_kind kind;
    int64_t depth, start, dur;
    size_t lane; /* of spans that overlap at one depth */
    bool merged;
    double min, max, last;
    uint64_t value_id;
} mark;

static kept_text keep(sink *texts, tseek_text text) {
    size_t offset = texts->size;
    put_text(texts, text);
    return texts->error ? (kept_text){0} : (kept_text){(uint32_t)offset, (uint32_t)text.size};
}

/* A long text keeps its two ends, cut between characters. */
static kept_text keep_shortened(sink *texts, tseek_text text) {
    if (text.size <= MOST_KEPT_BYTES)
        return keep(texts, text);
    size_t head = MOST_KEPT_BYTES / 2, tail = text.size - MOST_KEPT_BYTES / 2;
    while (head && ts_utf8_continues(text.bytes[head]))
        head--;
    while (tail < text.size && ts_utf8_continues(text.bytes[tail]))
        tail++;
    kept_text both = keep(texts, (tseek_text){text.bytes, head});
    both.size += keep(texts, ts_text_of("…")).size;
    both.size += keep(texts, ts_text_after(text, tail)).size;
    return texts->error ? (kept_text){0} : both;
}

static bool is_kept(const sink *texts, kept_text held, tseek_text text) {
    return ts_text_equal(kept(texts, held), text);
}

static void drop_track(scene *view, size_t position) {
    scene_track *track = view->tracks[position];
    for (size_t kind = 0; kind < LANE_KINDS; kind++)
        for (size_t i = 0; i < track->found[kind] && i < MOST_LANES_OF_A_KIND; i++)
            sink_release(&track->lanes[kind][i].boxes);
    sink_release(&track->texts);
    free(track);
    for (view->track_count--; position < view->track_count; position++)
        view->tracks[position] = view->tracks[position + 1];
}

static void drop_tracks(scene *view) {
    while (view->track_count)
        drop_track(view, view->track_count - 1);
    view->tracks_found = 0;
}

void scene_release(scene *view) {
    drop_tracks(view);
    sink_release(&view->texts);
}

/* It goes in steps of a factor of four, so that of like tracks the first are shown. */
static int busyness(const scene_track *track) {
    return (64 - __builtin_clzll(track->marks)) / 2;
}

static void keep_busiest(scene *view) {
    if (view->track_count <= MOST_TRACKS)
        return;
    size_t idlest = 0;
    for (size_t i = 1; i < view->track_count; i++)
        if (busyness(view->tracks[i]) <= busyness(view->tracks[idlest]))
            idlest = i;
    drop_track(view, idlest);
}

static scene_track *track_for(scene *view, const mark *next) {
    scene_track *track = view->track_count ? view->tracks[view->track_count - 1] : NULL;
    if (track && is_kept(&track->texts, track->key, next->key) &&
        is_kept(&track->texts, track->trace, next->trace))
        return track;
    keep_busiest(view);
    if (!(track = calloc(1, sizeof *track)))
        return NULL;
    track->trace = keep(&track->texts, next->trace);
    track->key = keep(&track->texts, next->key);
    track->label = keep_shortened(&track->texts, next->label);
    view->tracks_found++;
    return view->tracks[view->track_count++] = track;
}

static void label_with_value_id(scene_track *track, lane *row, tseek_text name) {
    if (!row->value_id)
        return;
    row->label = keep(&track->texts, name);
    size_t name_end = track->texts.size;
    put_printf(&track->texts, " #%" PRIu64, row->value_id);
    row->label.size += (uint32_t)(track->texts.size - name_end);
}

/* The depths come in order, but the lanes of one depth alternate. */
static lane *span_lane_for(scene_track *track, const mark *next) {
    size_t *found = &track->found[LANE_SPAN];
    if (!*found || track->span_depth != next->depth) {
        track->span_depth = next->depth;
        track->first_at_span_depth = *found;
    }
    size_t position = track->first_at_span_depth + next->lane;
    *found = position < *found ? *found : position + 1;
    return position < MOST_LANES_OF_A_KIND ? &track->lanes[LANE_SPAN][position] : NULL;
}

/* NULL if the mark lies in a lane too many. */
static lane *lane_for(scene_track *track, const mark *next) {
    if (next->kind == LANE_SPAN)
        return span_lane_for(track, next);
    size_t *found = &track->found[next->kind];
    lane *spare = &track->lanes[next->kind][MOST_LANES_OF_A_KIND];
    lane *row =
        *found > MOST_LANES_OF_A_KIND ? spare : &track->lanes[next->kind][*found - !!*found];
    int64_t depth = next->kind < LANE_SPAN ? 0 : next->depth;
    tseek_text name = next->kind == LANE_COUNTER ? next->name : ts_text_of("");
    bool has_name = *found && row->depth == depth && is_kept(&track->texts, row->name, name);
    if (!has_name || row->value_id != next->value_id) {
        if (has_name && row != spare)
            label_with_value_id(track, row, name);
        row += *found && row != spare;
        ++*found;
        row->depth = depth;
        row->label = row->name = keep(&track->texts, name);
        row->value_id = next->value_id;
        if (has_name && row != spare)
            label_with_value_id(track, row, name);
    }
    return row == spare ? NULL : row;
}

static int16_t pixel_of(const scene *view, int128 time) {
    double length = (double)((int128)view->to - view->from);
    double pixel = (double)(time - view->from) * PLOT_PIXELS / fmax(length, 1);
    return (int16_t)(pixel < 0 ? 0 : pixel > PLOT_PIXELS ? PLOT_PIXELS : pixel + 0.5);
}

/* For the latest box, which is too small for a label of its own. */
static void extend_run(scene_track *track, lane *row, tseek_text name, uint32_t hash) {
    size_t count;
    box *boxes = lane_boxes(row, &count), *latest = &boxes[count - 1];
    if (!row->run_first || hash != row->run_hash ||
        abs(latest->left - latest[-1].right) > WIDEST_GAP_IN_RUN) {
        row->run_first = count;
        row->run_hash = hash;
    }
    box *first = &boxes[row->run_first - 1];
    if (latest->right - first->left < LEAST_LABELLED_RUN)
        return;
    if (!first->run_right)
        first->name = keep_shortened(&track->texts, name);
    first->run_right = latest->right;
}

/* Turns a counter's mark into one for the time since the value before, with the change per second
 * over that. False if there is no such time. A mark's last value is that at its end. */
static bool turn_into_rate(lane *row, mark *next) {
    int64_t time = next->start + next->dur;
    if (isnan(next->last) || (row->has_value && time <= row->value_time))
        return false;
    bool had_value = row->has_value;
    double change = next->last - row->value;
    next->start = row->value_time;
    row->has_value = true;
    row->value = next->last;
    row->value_time = time;
    if (!had_value)
        return false;
    next->dur = time - next->start;
    next->min = next->max = next->last =
        fmax(-DBL_MAX, fmin(change * 1e9 / (double)next->dur, DBL_MAX));
    return true;
}

static bool add_mark(scene *view, mark *next) {
    scene_track *track = track_for(view, next);
    if (!track)
        return false;
    track->marks++;
    if (next->start > view->to && (!view->overflows || next->start + next->dur > view->reach)) {
        view->reach = next->start + next->dur;
        view->overflows = true;
    }
    lane *row = lane_for(track, next);
    if (!row || (next->kind == LANE_COUNTER && view->shows_rates && !turn_into_rate(row, next)))
        return !track->texts.error;
    box shape = {.left = pixel_of(view, next->start),
                 .right = pixel_of(view, (int128)next->start + next->dur),
                 .hue = (int16_t)hue_of_hash(next->name_hash),
                 .merged = next->merged};
    if (shape.left == shape.right && shape.right < PLOT_PIXELS)
        shape.right++;
    else if (shape.left == shape.right)
        shape.left--;
    bool stands_alone = shape.right - shape.left >= LEAST_LABELLED_BOX;
    if (next->kind == LANE_COUNTER) {
        shape.min = next->min;
        shape.max = next->max;
        shape.last = next->last;
    } else if (stands_alone) {
        shape.name = keep_shortened(&track->texts, next->name);
        shape.dur = next->dur;
        row->run_first = 0;
    }
    put_bytes(&row->boxes, (const char *)&shape, sizeof shape);
    if (next->kind != LANE_COUNTER && !stands_alone && !row->boxes.error)
        extend_run(track, row, next->name, next->name_hash);
    return !row->boxes.error && !track->texts.error;
}

static lane_kind kind_named(tseek_text name) {
    static const char *const names[] = {"switch", "instant", "span", "sample", "counter"};
    for (lane_kind kind = 0; kind < LANE_KINDS; kind++)
        if (ts_text_equal(name, ts_text_of(names[kind])))
            return kind;
    return LANE_SPAN;
}

#define COLUMN(name) *(name) = tseek_column_named(reply->result, #name)
#define AT(type, column) (((const type *)(column)->values)[row])

static void collect_marks(answer *reply) {
    scene *view = reply->collector;
    const tseek_column COLUMN(trace), COLUMN(track), COLUMN(track_name), COLUMN(kind),
        COLUMN(depth), COLUMN(start), COLUMN(dur), COLUMN(name), COLUMN(merged), COLUMN(min),
        COLUMN(max), COLUMN(from), COLUMN(to), COLUMN(last), COLUMN(series);
    const tseek_column *span_lane = tseek_column_named(reply->result, "lane");
    drop_tracks(view);
    for (size_t rows; (rows = answer_next(reply));) {
        name_hashes hashes = {0};
        for (size_t row = 0; row < rows && !reply->failed; row++) {
            view->from = AT(int64_t, from);
            view->to = view->is_widened ? view->reach : AT(int64_t, to);
            mark next = {.trace = trace ? AT(tseek_text, trace) : ts_text_of(""),
                         .key = AT(tseek_text, track),
                         .label = AT(tseek_text, track_name),
                         .name = AT(tseek_text, name),
                         .name_hash = cached_hash_of(&hashes, AT(tseek_text, name)),
                         .kind = kind_named(AT(tseek_text, kind)),
                         .depth = AT(int64_t, depth),
                         .lane = (size_t)cell_at(span_lane, row).integer,
                         .start = AT(int64_t, start),
                         .dur = AT(int64_t, dur),
                         .merged = AT(bool, merged),
                         .min = min->present[row] ? AT(double, min) : NAN,
                         .max = max->present[row] ? AT(double, max) : NAN,
                         .last = last->present[row] ? AT(double, last) : NAN,
                         .value_id = series->present[row] ? AT(tseek_int128, series).low : 0};
            if (!add_mark(view, &next))
                reply->failed = !FAIL_MEMORY(reply->why);
        }
    }
    keep_busiest(view);
}

static void collect_legend(answer *reply) {
    scene *view = reply->collector;
    const tseek_column COLUMN(name), COLUMN(self);
    view->legend_count = 0;
    for (size_t rows; (rows = answer_next(reply));)
        for (size_t row = 0; row < rows && view->legend_count < LEGEND_NAMES; row++)
            if (cell_at(self, row).integer > 0)
                view->legend[view->legend_count++] = (legend_entry){
                    keep_shortened(&view->texts, AT(tseek_text, name)), cell_at(self, row).integer};
    if (view->texts.error)
        reply->failed = !FAIL_MEMORY(reply->why);
}

const format format_scene = {"svg", collect_marks}, format_legend = {"svg", collect_legend};
