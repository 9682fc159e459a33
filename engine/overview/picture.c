/* Paints a selection's parts on several threads, sorts their marks, and joins those once more. */
#include "engine/overview/picture.h"

#include "engine/base/threads.h"
#include "engine/overview/counter_order.h"
#include "engine/overview/pyramid.h"
#include "engine/overview/rough.h"
#include "engine/query/lookback.h"
#include "engine/query/sweep.h"

#include <math.h>

enum { PARTS_PER_WORKER = 4 }; /* fewer are not worth a thread */
enum { FEW_BLOCKS = 2 * TS_GROUP_BLOCKS, ROUGH_BLOCKS_PER_PIXEL = 2 };

/* The sorter is quick only where its first two words decide. So the second is the value id only for
 * the counters that have one, and these have lane numbers of their own. */
typedef struct {
    uint64_t lane, value_id_or_start;
    ts_mark mark;
} sorted_mark;

/* A node with its sketch, or else a group of blocks to decode. */
typedef struct {
    ts_node node;
    ts_sketch sketch;
} part;

typedef struct {
    ts_picture *picture;
    const ts_plan *plan;
    const ts_selection *selection;
    ts_plan unnamed_plan; /* what those two point to once keep_old_names() has run */
    ts_selection unnamed_selection;
    ts_pyramid pyramid;
    ts_counter_order counters;
    TS_ARRAY(part) parts; /* each is painted by itself, so that threads change nothing */
    size_t sketchable;    /* parts that a sketch could stand for */
    unsigned least_rank;  /* above 0 in a rough picture */
    _Atomic uint32_t taken;
} painting;

typedef struct {
    painting *shared;
    unsigned number;
    uint32_t part;         /* being painted */
    uint32_t track, order; /* of the latest mark */
    tseek_error *error;
} worker;

/* A sketch knows tracks, kinds and levels, but neither every name nor how deep a counter lies.
 * Its names can be rewritten afterwards. */
static bool can_take_sketch(const ts_plan *plan, const ts_selection *selection,
                            const ts_node *node) {
    enum { SKETCHED = TS_FILTER_TRACK | TS_FILTER_FOLLOW | TS_FILTER_RENAMED };
    bool has_counters = node->extent.kinds & plan->kinds & 1 << TS_COUNTER;
    return ts_selection_holds(selection, node) &&
           ts_plan_has_only(plan, has_counters ? SKETCHED : SKETCHED | TS_FILTER_DEPTH);
}

/* Stops early once more than `enough` of them are sketchable.
 * NOLINTNEXTLINE(misc-no-recursion): at most TS_MAX_LEVELS deep */
static tseek_status choose_parts(painting *state, const ts_node *parent, size_t enough,
                                 tseek_error *error) {
    ts_index *index = &state->selection->recording->index;
    ts_node children[TS_GROUP_BLOCKS];
    size_t count;
    TS_TRY(ts_index_children(index, parent, children, &count, error));
    for (size_t i = 0; i < count && state->sketchable <= enough; i++) {
        part next = {.node = children[i]};
        if (!ts_selection_meets(state->plan, state->selection, &next.node))
            continue;
        bool sketchable = can_take_sketch(state->plan, state->selection, &next.node);
        if (sketchable)
            TS_TRY(ts_pyramid_find(&state->pyramid, index, &next.node, state->picture->scale.grain,
                                   &next.sketch, error));
        if (next.node.level > 1 && !next.sketch.bytes.size)
            TS_TRY(choose_parts(state, &next.node, enough, error));
        else if (TS_PUSH(&state->parts, next))
            state->sketchable += sketchable;
        else
            return ts_fail_memory(error);
    }
    return TSEEK_OK;
}

/* Marks from blocks must join those from sketches, so all are painted with the trace's own names.
 * The text of an old id is the new name. */
static void keep_old_names(painting *state) {
    state->unnamed_selection = *state->selection;
    state->unnamed_selection.naming = NULL;
    state->unnamed_plan = ts_plan_part(state->plan, &state->unnamed_selection, TS_ALL_KINDS);
    state->unnamed_plan.filters &= ~(unsigned)TS_FILTER_RENAMED;
    state->selection = &state->unnamed_selection;
    state->plan = &state->unnamed_plan;
}

/* Up to a block for each pixel is quickly decoded, so small questions never wait for a pyramid. */
static tseek_status plan_parts(painting *state, uint64_t pixels, tseek_error *error) {
    size_t enough = TS_MAX(pixels, FEW_BLOCKS) / TS_GROUP_BLOCKS;
    TS_TRY(choose_parts(state, NULL, enough, error));
    if (state->sketchable <= enough)
        return TSEEK_OK;
    TS_TRY(ts_pyramid_open(&state->pyramid, state->plan, state->selection, error));
    if (state->plan->flags & TSEEK_QUERY_ROUGH && !state->pyramid.nodes.size)
        TS_TRY(ts_choose_least_rank(state->plan, state->selection,
                                    TS_MAX(pixels * ROUGH_BLOCKS_PER_PIXEL, FEW_BLOCKS),
                                    &state->least_rank, error));
    if (state->selection->naming && state->pyramid.nodes.size)
        keep_old_names(state);
    state->picture->is_rough = state->least_rank > 0;
    state->parts.count = 0;
    return choose_parts(state, NULL, SIZE_MAX, error);
}

static tseek_status sort_mark(void *context, const ts_mark *mark) {
    worker *self = context;
    if (ts_lane_track(mark->lane) != self->track) {
        ts_track track;
        self->track = ts_lane_track(mark->lane);
        TS_TRY(ts_index_track(&self->shared->selection->recording->index, self->track, &track,
                              self->error));
        self->order = track.display_order;
    }
    unsigned kind = ts_lane_kind(mark->lane);
    uint32_t level = ts_lane_level(mark->lane);
    if (kind == TS_COUNTER)
        level = 2 * ts_counter_position(&self->shared->counters, level) + (mark->value_id != 0);
    sorted_mark entry = {ts_lane(self->order, kind, level),
                         mark->value_id ? mark->value_id : (uint64_t)mark->start, *mark};
    entry.mark.lane = ts_lane(self->track, kind, level);
    entry.mark.part = self->part;
    return ts_sorter_add(self->shared->picture->sorter, self->number, &entry, self->error);
}

static tseek_status paint_part(ts_painter *painter, const part *next) {
    TS_TRY(next->sketch.bytes.size ? ts_paint_sketch(painter, next->sketch)
                                   : ts_paint_group(painter, &next->node));
    return ts_canvas_flush(&painter->canvas);
}

static tseek_status paint_parts(void *shared, unsigned number, tseek_error *error) {
    painting *state = shared;
    worker self = {.shared = state, .number = number, .track = TS_NONE, .error = error};
    ts_painter *painter = ts_painter_open(state->plan, state->selection, number, error);
    if (!painter)
        return ts_fail_memory(error);
    painter->least_rank = state->least_rank;
    painter->canvas.scale = state->picture->scale;
    painter->canvas.sink = sort_mark;
    painter->canvas.context = &self;
    tseek_status status = TSEEK_OK;
    while (status >= 0 && (self.part = state->taken++) < state->parts.count)
        status = paint_part(painter, &state->parts.items[self.part]);
    state->taken = (uint32_t)state->parts.count;
    ts_painter_close(painter);
    return status;
}

static tseek_status add_found_values(painting *state, ts_lookback *search, tseek_error *error) {
    worker self = {.shared = state, .track = TS_NONE, .error = error};
    ts_event record;
    tseek_status status;
    while ((status = ts_lookback_next(search, &record, error)) == TSEEK_OK) {
        ts_mark mark;
        TS_TRY(ts_counter_mark(&state->selection->recording->index, &record, &mark, error));
        if (!isnan(mark.last))
            TS_TRY(sort_mark(&self, &mark));
    }
    return status < 0 ? status : TSEEK_OK;
}

/* Adds the last record of each counter before the window, whose value holds at the left edge. */
static tseek_status add_carried_values(painting *state, tseek_error *error) {
    ts_lookback search;
    ts_lookback_open(&search, state->plan, state->selection);
    tseek_status status = add_found_values(state, &search, error);
    ts_lookback_close(&search);
    return status;
}

static tseek_status advance(ts_picture *picture, tseek_error *error) {
    const void *record = NULL;
    tseek_status status = ts_sorter_next(picture->sorter, &record, NULL, error);
    picture->ahead = status == TSEEK_OK ? &((const sorted_mark *)record)->mark : NULL;
    return status < 0 ? status : TSEEK_OK;
}

static tseek_status paint(painting *state, uint64_t pixels, tseek_error *error) {
    TS_TRY(plan_parts(state, pixels, error));
    if (state->plan->kinds & 1 << TS_COUNTER)
        TS_TRY(ts_counter_order_load(&state->counters, &state->selection->recording->index, error));
    unsigned workers =
        (unsigned)TS_MIN(ts_sweep_workers(state->plan), state->parts.count / PARTS_PER_WORKER + 1);
    ts_sorter_shape shape = {.record_size = sizeof(sorted_mark),
                             .key_words = 2 + TS_MARK_KEY_WORDS,
                             .writers = workers,
                             .budget = ts_plan_share(state->plan, TS_SHARE_OVERVIEW_MARKS),
                             .folder = state->selection->recording->spill_folder};
    TS_TRY(ts_sorter_open(shape, &state->picture->sorter, error));
    TS_TRY(ts_parallel(workers, paint_parts, state, error));
    TS_TRY(add_carried_values(state, error));
    return advance(state->picture, error);
}

tseek_status ts_picture_open(ts_picture *picture, const ts_plan *plan,
                             const ts_selection *selection, int64_t grain, uint64_t pixels,
                             tseek_error *error) {
    *picture = (ts_picture){.has_lanes = plan->flags & TSEEK_QUERY_LANES};
    if (selection->is_empty)
        return TSEEK_OK;
    picture->scale =
        ts_scale_make(selection->from - selection->recording->index.facts.extent.start, grain);
    painting state = {.picture = picture, .plan = plan, .selection = selection};
    tseek_status status = paint(&state, pixels, error);
    ts_pyramid_close(&state.pyramid);
    free(state.parts.items);
    free(state.counters.items);
    return status;
}

void ts_picture_close(ts_picture *picture) {
    ts_sorter_close(picture->sorter);
    *picture = (ts_picture){0};
}

static bool continues(const ts_picture *picture, const ts_mark *mark) {
    return picture->ahead && ts_same_lane(picture->ahead, mark);
}

static bool is_carried(const ts_picture *picture, const ts_mark *mark) {
    return ts_lane_kind(mark->lane) == TS_COUNTER && mark->start < picture->scale.from &&
           mark->end <= picture->scale.from && mark->form == TS_SINGLE;
}

static tseek_status next_joined(ts_picture *picture, ts_mark *mark, tseek_error *error) {
    if (!picture->ahead)
        return TSEEK_END;
    *mark = *picture->ahead;
    TS_TRY(advance(picture, error));
    if (is_carried(picture, mark)) {
        /* It stands alone, unless a record at the very start of the window hides it. */
        if (!continues(picture, mark) || picture->ahead->start > picture->scale.from)
            return TSEEK_OK;
        *mark = *picture->ahead;
        TS_TRY(advance(picture, error));
    }
    while (continues(picture, mark) && (ts_mark_join(mark, picture->ahead, &picture->scale) ||
                                        ts_mark_pile(mark, picture->ahead, &picture->scale)))
        TS_TRY(advance(picture, error));
    return TSEEK_OK;
}

tseek_status ts_picture_next(ts_picture *picture, ts_mark *mark, uint32_t *lane,
                             tseek_error *error) {
    ts_dealer *dealer = &picture->dealer;
    while (picture->has_lanes && picture->ahead && ts_dealer_takes(dealer, picture->ahead)) {
        bool is_done = ts_dealer_add(dealer, picture->ahead, &picture->scale, mark, lane);
        TS_TRY(advance(picture, error));
        if (is_done)
            return TSEEK_OK;
    }
    *lane = 0;
    return ts_dealer_flush(dealer, mark, lane) ? TSEEK_OK : next_joined(picture, mark, error);
}
