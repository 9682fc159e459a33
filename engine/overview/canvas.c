#include "engine/overview/canvas.h"

tseek_status ts_canvas_flush(ts_canvas *canvas) {
    /* The latest first, so that every lane that is left can still be found. */
    for (; canvas->count; canvas->count--) {
        const ts_mark *mark = &canvas->open[canvas->count];
        TS_TRY(canvas->sink(canvas->context, mark));
        *ts_canvas_slot(canvas, mark->lane) = 0;
    }
    return TSEEK_OK;
}

tseek_status ts_canvas_open_lane(ts_canvas *canvas, ts_mark mark) {
    if (canvas->count == TS_CANVAS_LANES)
        TS_TRY(ts_canvas_flush(canvas));
    canvas->open[++canvas->count] = mark;
    *ts_canvas_slot(canvas, mark.lane) = (uint16_t)canvas->count;
    return TSEEK_OK;
}
