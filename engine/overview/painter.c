/* Turns decoded events into marks. */
#include "engine/overview/painter.h"

#include "engine/base/events/number.h"
#include "engine/overview/rough.h"
#include "engine/query/sweep.h"

#include <math.h>

ts_painter *ts_painter_open(const ts_plan *plan, const ts_selection *selection, unsigned worker,
                            tseek_error *error) {
    ts_painter *painter = calloc(1, sizeof *painter);
    if (painter) {
        ts_loader_init(&painter->loader, plan, worker);
        ts_loader_bind(&painter->loader, selection, error);
    }
    return painter;
}

void ts_painter_close(ts_painter *painter) {
    if (!painter)
        return;
    ts_loader_release(&painter->loader);
    free(painter->stack.items);
    free(painter->trail.items);
    free(painter);
}

/* Even an event without a duration has a vote. */
#define MARK(...)                                                                                  \
    ((ts_mark){.lane = lane,                                                                       \
               .start = start,                                                                     \
               .end = end,                                                                         \
               .name = name,                                                                       \
               .lead = (uint64_t)(end - start) + 1,                                                \
               __VA_ARGS__})

/* The mark is spelt out twice so that in the usual case, when it joins, it stays in registers. */
static TS_ALWAYS_INLINE tseek_status paint(ts_canvas *canvas, uint64_t lane, int64_t start,
                                           int64_t end, uint32_t name, uint32_t lineage) {
    if (TS_LIKELY(ts_canvas_join(canvas, &MARK(.lineage = lineage))))
        return TSEEK_OK;
    return ts_canvas_begin(canvas, &MARK(.lineage = lineage));
}

/* ---- Samples: a frame is painted once the stack no longer holds it ---- */

static ts_known_frame frame_below(const ts_known_frame *caller, uint32_t name) {
    uint64_t path = (uint64_t)(caller->lineage + 1) << 32 | name;
    path *= 0x9e3779b97f4a7c15;
    return (ts_known_frame){.parent = caller->key - 1,
                            .name = name,
                            .depth = caller->depth + 1,
                            .lineage = (uint32_t)((path ^ path >> 32) * 0xd6e8feb86659fd93 >> 32)};
}

static ts_known_frame *frame_slot(ts_painter *painter, uint32_t id) {
    return &painter->frames[id % TS_COUNT_OF(painter->frames)];
}

static const ts_known_frame above_all = {.depth = UINT32_MAX};

static tseek_status learn_frame(ts_painter *painter, uint32_t id, ts_known_frame *known) {
    tseek_error *error = painter->loader.filter.error;
    painter->trail.count = 0;
    for (ts_frame frame; id != TS_NONE && frame_slot(painter, id)->key != id + 1;
         id = frame.parent) {
        TS_TRY(ts_selection_frame(painter->loader.filter.selection, id, &frame, error));
        if (!TS_PUSH(&painter->trail, (ts_known_frame){.key = id + 1, .name = frame.name}))
            return ts_fail_memory(error);
    }
    *known = id == TS_NONE ? above_all : *frame_slot(painter, id);
    while (painter->trail.count) {
        const ts_known_frame *step = &painter->trail.items[--painter->trail.count];
        *known = frame_below(known, step->name);
        known->key = step->key;
        *frame_slot(painter, step->key - 1) = *known;
    }
    return TSEEK_OK;
}

static TS_ALWAYS_INLINE tseek_status find_frame(ts_painter *painter, uint32_t id,
                                                ts_known_frame *known) {
    *known = id == TS_NONE ? above_all : *frame_slot(painter, id);
    return TS_LIKELY(known->key == id + 1) ? TSEEK_OK : learn_frame(painter, id, known);
}

static TS_ALWAYS_INLINE tseek_status paint_frame(ts_painter *painter, uint32_t depth) {
    uint64_t levels = painter->loader.filter.plan->depth_limit;
    if (levels && depth >= levels)
        return TSEEK_OK;
    const ts_open_frame *frame = &painter->stack.items[depth];
    painter->work++;
    return paint(&painter->canvas, ts_lane(painter->stack_track, TS_SAMPLE, depth), frame->start,
                 painter->stack_end, frame->name, frame->lineage);
}

static tseek_status cut_stack(ts_painter *painter, size_t height) {
    while (painter->stack.count > height)
        TS_TRY(paint_frame(painter, (uint32_t)--painter->stack.count));
    return TSEEK_OK;
}

static tseek_status paint_sample(ts_painter *painter, uint32_t track, int64_t start, int64_t end,
                                 uint32_t name, uint32_t callers) {
    ts_known_frame frame;
    TS_TRY(find_frame(painter, callers, &frame));
    frame = frame_below(&frame, name);
    size_t height = (size_t)frame.depth + 1;
    bool follows = track == painter->stack_track && start == painter->stack_end;
    TS_TRY(cut_stack(painter, follows ? height : 0));
    if (!TS_RESERVE(&painter->stack, height))
        return ts_fail_memory(painter->loader.filter.error);
    while (frame.depth != above_all.depth) {
        ts_open_frame *open = &painter->stack.items[frame.depth];
        if (frame.depth < painter->stack.count) {
            if (open->lineage == frame.lineage && open->name == frame.name)
                break;
            TS_TRY(paint_frame(painter, frame.depth));
        }
        *open = (ts_open_frame){start, frame.name, frame.lineage};
        TS_TRY(find_frame(painter, frame.parent, &frame));
    }
    painter->stack.count = height;
    painter->stack_track = track;
    painter->stack_end = end;
    return TSEEK_OK;
}

/* ---- Blocks ---- */

static TS_ALWAYS_INLINE tseek_status make_counter_mark(ts_index *index, const ts_event *record,
                                                       ts_mark *mark, tseek_error *error) {
    ts_number number = ts_number_of(record);
    bool is_finite = number.type != TS_NO_NUMBER && isfinite(number.real);
    *mark = (ts_mark){.lane = ts_lane(record->track, TS_COUNTER, record->name),
                      .start = record->start - index->facts.extent.start,
                      .end = record->end - index->facts.extent.start,
                      .name = record->name,
                      .min = is_finite ? number.real : INFINITY,
                      .max = is_finite ? number.real : -INFINITY,
                      .last = is_finite ? number.real : NAN};
    if (record->series == TS_NONE)
        return TSEEK_OK;
    return ts_index_value_id(index, record->series, &mark->value_id, error);
}

tseek_status ts_counter_mark(ts_index *index, const ts_event *record, ts_mark *mark,
                             tseek_error *error) {
    return make_counter_mark(index, record, mark, error);
}

static tseek_status paint_any(ts_painter *painter, const ts_batch *batch, size_t row,
                              int64_t origin) {
    ts_event event = ts_batch_event(batch, row);
    int64_t start = event.start - origin, end = start + (event.end - event.start) * event.repeat;
    uint32_t name = event.name;
    if (event.kind == TS_SAMPLE)
        return paint_sample(painter, event.track, start, end, name, event.callers);
    uint64_t lane = ts_lane(event.track, event.kind, event.depth);
    ts_mark mark = MARK();
    if (event.kind == TS_COUNTER)
        TS_TRY(make_counter_mark(ts_loader_index(&painter->loader), &event, &mark,
                                 painter->loader.filter.error));
    painter->work += 2;
    mark.form = event.repeat > 1 ? TS_CROWD : TS_SINGLE;
    return ts_canvas_add(&painter->canvas, &mark);
}

enum { SHALLOW = 32 };

/* Paints the kept spans of a batch of one track. Nearly each joins the one before it at its depth,
 * so those marks are held by depth, which spares the search for their lanes. */
static tseek_status paint_shallow_spans(ts_painter *painter, const ts_batch *batch, int64_t origin,
                                        size_t *others) {
    const uint8_t *keep = painter->loader.keep.items;
    const ts_scale scale = painter->canvas.scale;
    ts_mark latest[SHALLOW];
    for (size_t depth = 0; depth < SHALLOW; depth++)
        latest[depth].start = INT64_MAX; /* nothing joins it */
    for (size_t row = 0; row < batch->count; row++) {
        uint16_t depth = batch->depth[row];
        if (TS_UNLIKELY(!keep[row] || batch->kind[row] != TS_SPAN || depth >= SHALLOW)) {
            *others += keep[row];
            continue;
        }
        uint64_t lane = ts_lane(batch->only_track, TS_SPAN, depth);
        int64_t start = batch->start[row] - origin, end = batch->end[row] - origin;
        uint32_t name = batch->name[row];
        if (TS_LIKELY(ts_mark_join(&latest[depth], &MARK(), &scale)))
            continue;
        if (latest[depth].start != INT64_MAX)
            TS_TRY(ts_canvas_add(&painter->canvas, &latest[depth]));
        latest[depth] = MARK();
    }
    for (size_t depth = 0; depth < SHALLOW; depth++)
        if (latest[depth].start != INT64_MAX)
            TS_TRY(ts_canvas_add(&painter->canvas, &latest[depth]));
    return TSEEK_OK;
}

static tseek_status paint_block(ts_painter *painter, const ts_node *block) {
    ts_block_loader *loader = &painter->loader;
    unsigned values = block->extent.kinds & 1 << TS_COUNTER ? TS_HAS_VALUE : 0;
    TS_TRY(ts_loader_select(loader, block->position, TS_HAS_TREE | TS_DEPTHS_ALONE | values));
    const ts_batch batch = loader->decoder.batch;
    const uint8_t *keep = loader->keep.items;
    int64_t origin = ts_loader_index(loader)->facts.extent.start;
    painter->work += batch.count;
    bool is_plain = (batch.columns & (TS_HAS_TRACK | TS_HAS_REPEAT | TS_HAS_TREE)) == TS_HAS_TREE;
    size_t others = is_plain ? 0 : batch.count;
    if (is_plain)
        TS_TRY(paint_shallow_spans(painter, &batch, origin, &others));
    for (size_t row = 0; others && row < batch.count; row++) {
        if (!keep[row])
            continue;
        if (!is_plain || batch.kind[row] != TS_SPAN)
            TS_TRY(paint_any(painter, &batch, row, origin));
        else if (batch.depth[row] >= SHALLOW)
            TS_TRY(paint(&painter->canvas, ts_lane(batch.only_track, TS_SPAN, batch.depth[row]),
                         batch.start[row] - origin, batch.end[row] - origin, batch.name[row], 0));
    }
    return TSEEK_OK;
}

tseek_status ts_paint_group(ts_painter *painter, const ts_node *group) {
    const ts_filter *filter = &painter->loader.filter;
    ts_node blocks[TS_GROUP_BLOCKS];
    size_t count;

    TS_TRY(
        ts_index_children(ts_loader_index(&painter->loader), group, blocks, &count, filter->error));
    ts_put_earliest_first(blocks, count);
    for (const ts_node *block = blocks; block < blocks + count; block++) {
        if (!ts_selection_meets(filter->plan, filter->selection, block) ||
            ts_block_rank(ts_loader_index(&painter->loader), block) < painter->least_rank)
            continue;
        TS_TRY(paint_block(painter, block));
    }
    return cut_stack(painter, 0);
}
