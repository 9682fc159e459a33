/* Makes the sketch of one node. */
#include "engine/overview/sketcher.h"

void ts_sketcher_release(ts_sketcher *sketcher) {
    free(sketcher->marks.items);
    free(sketcher->sorted.items);
    free(sketcher->order.items);
    ts_buffer_release(&sketcher->bytes);
}

static bool has_given_up(const ts_sketcher *sketcher) {
    return sketcher->shift > TS_COARSEST_SKETCH;
}

static void set_shift(ts_sketcher *sketcher, unsigned shift) {
    sketcher->shift = shift;
    sketcher->painter->canvas.scale = ts_scale_make(0, (int64_t)1 << shift);
}

/* A stable sort by lane number, and then by start or by value id. */
static tseek_status sort_by(ts_sketcher *sketcher, bool value_ids) {
    ts_marks marks = sketcher->marks;
    if (!TS_RESERVE(&sketcher->order, 2 * marks.count + 1) ||
        !TS_RESERVE(&sketcher->sorted, marks.count))
        return ts_fail_memory(sketcher->painter->loader.filter.error);
    ts_sort_entry *order = sketcher->order.items;
    for (size_t i = 0; i < marks.count; i++) {
        const ts_mark *mark = &marks.items[i];
        order[i] =
            (ts_sort_entry){mark->lane, value_ids ? mark->value_id : (uint64_t)mark->start, i};
    }
    ts_sort_grouped_entries(order, order + marks.count, marks.count, TS_TIES_BY_ITEM);
    for (size_t i = 0; i < marks.count; i++)
        sketcher->sorted.items[i] = marks.items[order[i].item];
    sketcher->sorted.count = marks.count;
    sketcher->marks = sketcher->sorted;
    sketcher->sorted = marks;
    return TSEEK_OK;
}

static tseek_status sort_marks(ts_sketcher *sketcher) {
    TS_TRY(sort_by(sketcher, false));
    for (size_t i = 0; i < sketcher->marks.count; i++)
        if (sketcher->marks.items[i].value_id)
            return sort_by(sketcher, true);
    return TSEEK_OK;
}

/* Adds `next` to the last of `count` marks if it can. Spans that begin together pile up only once
 * they would fill all lanes. */
static bool join_last(ts_mark *marks, size_t count, const ts_mark *next, const ts_scale *scale) {
    if (ts_mark_join(&marks[count - 1], next, scale))
        return true;
    return count >= TS_MOST_LANES && ts_same_lane(&marks[count - TS_MOST_LANES], next) &&
           next->start - marks[count - TS_MOST_LANES].start < scale->grain &&
           ts_mark_pile(&marks[count - 1], next, scale);
}

/* Joins sorted marks, doubling the grain until at most `most` are left. */
static void thin_out(ts_sketcher *sketcher, size_t most) {
    ts_mark *marks = sketcher->marks.items;
    while (!has_given_up(sketcher)) {
        size_t kept = 0, lanes = 0;
        for (size_t i = 0; i < sketcher->marks.count; i++) {
            bool same_lane = kept && ts_same_lane(&marks[kept - 1], &marks[i]);
            lanes += !same_lane;
            if (!same_lane || !join_last(marks, kept, &marks[i], &sketcher->painter->canvas.scale))
                marks[kept++] = marks[i];
        }
        sketcher->marks.count = kept;
        if (kept <= most)
            return;
        set_shift(sketcher, lanes > most ? TS_COARSEST_SKETCH + 1 : sketcher->shift + 1);
    }
}

static tseek_status make_room(ts_sketcher *sketcher) {
    if (sketcher->marks.count >= sketcher->most_marks) {
        TS_TRY(sort_marks(sketcher));
        thin_out(sketcher, sketcher->most_marks / 2);
    }
    return TSEEK_OK;
}

static tseek_status keep_mark(void *context, const ts_mark *mark) {
    ts_sketcher *sketcher = context;
    if (has_given_up(sketcher))
        return TSEEK_OK;
    if (!TS_PUSH(&sketcher->marks, *mark))
        return ts_fail_memory(sketcher->painter->loader.filter.error);
    return sketcher->is_adding ? TSEEK_OK : make_room(sketcher);
}

void ts_sketcher_begin(ts_sketcher *sketcher, unsigned shift) {
    sketcher->marks.count = 0;
    sketcher->painter->canvas.sink = keep_mark;
    sketcher->painter->canvas.context = sketcher;
    set_shift(sketcher, TS_MIN(shift, TS_COARSEST_SKETCH));
}

tseek_status ts_sketcher_add(ts_sketcher *sketcher, ts_sketch sketch) {
    sketcher->is_adding = true;
    TS_TRY(ts_paint_sketch(sketcher->painter, sketch));
    TS_TRY(ts_canvas_flush(&sketcher->painter->canvas));
    sketcher->is_adding = false;
    return make_room(sketcher);
}

tseek_status ts_sketcher_end(ts_sketcher *sketcher, uint64_t most_weight) {
    TS_TRY(ts_canvas_flush(&sketcher->painter->canvas));
    TS_TRY(sort_marks(sketcher));
    for (size_t most = most_weight / TS_LEAST_SKETCH_MARK;; most = sketcher->marks.count - 1) {
        thin_out(sketcher, most);
        sketcher->bytes.size = 0;
        if (has_given_up(sketcher))
            return TSEEK_OK;
        sketcher->weight = ts_sketch_encode(sketcher->marks.items, sketcher->marks.count,
                                            sketcher->shift, &sketcher->bytes);
        if (sketcher->weight <= most_weight)
            return ts_buffer_status(&sketcher->bytes, sketcher->painter->loader.filter.error);
    }
}
