#include "engine/overview/picture.h"

#include "engine/base/threads.h"
#include "engine/overview/painter.h"
#include "engine/query/sweep.h"

enum { NODES_PER_WORKER = 4 }; /* fewer are not worth a thread */

typedef struct {
    ts_picture *picture;
    const ts_plan *plan;
    const ts_selection *selection;
    TS_ARRAY(ts_node) nodes; /* to paint, each by itself, so that threads change nothing */
    atomic_size_t taken;
} painting;

typedef struct {
    painting *shared;
    unsigned number;
    uint32_t track, rank; /* of the latest mark */
    tseek_error *error;
} worker;

/* NOLINTNEXTLINE(misc-no-recursion): at most TS_MAX_LEVELS deep */
static tseek_status choose_nodes(painting *state, const ts_node *parent, tseek_error *error) {
    ts_node children[TS_GROUP_BLOCKS];
    size_t count;
    TS_TRY(ts_index_children(&state->selection->member->index, parent, children, &count, error));
    for (const ts_node *node = children; node < children + count; node++) {
        if (!ts_selection_meets(state->plan, state->selection, node))
            continue;
        if (node->level > 1)
            TS_TRY(choose_nodes(state, node, error));
        else if (!TS_PUSH(&state->nodes, *node))
            return ts_fail_memory(error);
    }
    return TSEEK_OK;
}

static tseek_status sort_mark(void *context, const ts_mark *mark) {
    worker *self = context;
    if (ts_lane_track(mark->lane) != self->track) {
        ts_track track;
        self->track = ts_lane_track(mark->lane);
        TS_TRY(ts_index_track(&self->shared->selection->member->index, self->track, &track,
                              self->error));
        self->rank = track.rank;
    }
    ts_mark ranked = *mark;
    ranked.lane = ts_lane(self->rank, ts_lane_kind(mark->lane), ts_lane_level(mark->lane));
    return ts_sorter_add(self->shared->picture->sorter, self->number, &ranked, self->error);
}

static tseek_status paint_nodes(void *shared, unsigned number, tseek_error *error) {
    painting *state = shared;
    worker self = {state, number, TS_NONE, 0, error};
    ts_painter *painter = ts_painter_open(state->plan, state->selection, number, error);
    if (!painter)
        return ts_fail_memory(error);
    painter->canvas.scale = state->picture->scale;
    painter->canvas.sink = sort_mark;
    painter->canvas.context = &self;
    tseek_status status = TSEEK_OK;
    uint64_t rows;
    for (size_t next; status >= 0 && (next = state->taken++) < state->nodes.count;)
        status = ts_paint_group(painter, &state->nodes.items[next], &rows);
    state->taken = state->nodes.count;
    ts_painter_close(painter);
    return status;
}

static tseek_status advance(ts_picture *picture, tseek_error *error) {
    const void *record = NULL;
    tseek_status status = ts_sorter_next(picture->sorter, &record, NULL, error);
    picture->ahead = status == TSEEK_OK ? record : NULL;
    return status < 0 ? status : TSEEK_OK;
}

static tseek_status paint(painting *state, tseek_error *error) {
    TS_TRY(choose_nodes(state, NULL, error));
    unsigned workers =
        (unsigned)TS_MIN(ts_sweep_workers(state->plan), state->nodes.count / NODES_PER_WORKER + 1);
    ts_sorter_shape shape = {.record_size = sizeof(ts_mark),
                             .key_words = sizeof(ts_mark) / sizeof(uint64_t),
                             .writers = workers,
                             .budget = state->plan->trace->request.memory / 2,
                             .folder = state->selection->member->spill_folder};
    TS_TRY(ts_sorter_open(shape, &state->picture->sorter, error));
    TS_TRY(ts_parallel(workers, paint_nodes, state, error));
    return advance(state->picture, error);
}

tseek_status ts_picture_open(ts_picture *picture, const ts_plan *plan,
                             const ts_selection *selection, int64_t grain, tseek_error *error) {
    *picture = (ts_picture){0};
    if (selection->is_empty)
        return TSEEK_OK;
    picture->scale =
        ts_scale_make(selection->from - selection->member->index.facts.extent.start, grain);
    painting state = {.picture = picture, .plan = plan, .selection = selection};
    tseek_status status = paint(&state, error);
    free(state.nodes.items);
    return status;
}

void ts_picture_close(ts_picture *picture) {
    ts_sorter_close(picture->sorter);
    *picture = (ts_picture){0};
}

tseek_status ts_picture_next(ts_picture *picture, ts_mark *mark, tseek_error *error) {
    if (!picture->ahead)
        return TSEEK_END;
    *mark = *picture->ahead;
    do
        TS_TRY(advance(picture, error));
    while (picture->ahead && picture->ahead->lane == mark->lane &&
           ts_mark_join(mark, picture->ahead, &picture->scale));
    return TSEEK_OK;
}
