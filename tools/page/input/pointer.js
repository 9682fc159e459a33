// The mouse, the wheel and touch on the canvas.
import { zoomToSpot } from "./actions.js";
import { byId } from "../base/dom.js";
import { markAt, rowAt } from "../canvas/hit.js";
import { AXIS_HEIGHT, fractionOfX, layout } from "../canvas/layout.js";
import { canvas } from "../canvas/pen.js";
import { pick, unpick } from "../data/pick.js";
import { state, update } from "../data/state.js";
import { greatest, least } from "../base/time.js";
import { fold } from "../canvas/timeline.js";
import { describeMark, describeTrack, hideTooltip } from "../canvas/tooltip.js";
import { pan, roundTimeAt, timeAt, zoom } from "../data/view.js";

/**
 * @import { Range } from "../base/time.js"
 * @typedef {{x: number, y: number}} Point
 * @typedef {{from: Point, lastY: number, view: Range, selecting: boolean, moved: boolean}} Drag
 */

const SLOP = 4; // pixels that a click may move
const LINE_HEIGHT = 32;
const scroller = byId("timeline");

/** @type {Drag | null} */
let drag = null;
/** @type {number | undefined} */
let hoveredFraction;
let lastPick = Promise.resolve();

/** Where in the view the pointer rests, if it does. */
export const pointedFraction = () => hoveredFraction;

/** @param {MouseEvent} event @returns {Point} */
function pointOf(event) {
  const { left, top } = canvas.getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}

/** @param {MouseEvent} event @param {Point} point */
const selects = (event, point) =>
  point.x >= layout.gutter && (event.shiftKey || point.y < AXIS_HEIGHT);

/** @param {MouseEvent} event */
function hover(event) {
  const point = pointOf(event);
  const labelled = point.x < layout.gutter && rowAt(point.y);
  const hit = markAt(point);
  hoveredFraction = point.x < layout.gutter ? undefined : fractionOfX(point.x);
  canvas.style.cursor = selects(event, point) ? "col-resize" : labelled || hit ? "pointer" : "";
  if (labelled) describeTrack(event, labelled.track);
  else if (hit) describeMark(event, hit.mark);
  else hideTooltip();
}

/** @param {Drag} held @param {Point} point */
function dragTo(held, point) {
  held.moved ||= Math.hypot(point.x - held.from.x, point.y - held.from.y) > SLOP;
  if (!held.moved) return;
  hideTooltip();
  if (held.selecting) {
    const a = roundTimeAt(fractionOfX(held.from.x)),
      b = roundTimeAt(fractionOfX(point.x));
    update({ selection: a === b ? null : { from: least(a, b), to: greatest(a, b) } });
    return;
  }
  canvas.style.cursor = "grabbing";
  pan((held.from.x - point.x) / layout.pixels, held.view);
  scroller.scrollTop += held.lastY - point.y;
  held.lastY = point.y;
}

/** @param {Point} point */
function click(point) {
  const row = rowAt(point.y),
    hit = markAt(point);
  if (point.y < AXIS_HEIGHT) update({ selection: null });
  else if (row && point.x < layout.gutter) fold(row, !row.folded);
  else if (hit) lastPick = pick(hit.track, hit.mark, timeAt(fractionOfX(point.x)));
  else unpick();
}

/** Over the labels, the wheel scrolls as anywhere else. @param {WheelEvent} event */
function turnWheel(event) {
  const { x } = pointOf(event);
  hideTooltip();
  if (x < layout.gutter) return;
  event.preventDefault();
  const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_HEIGHT;
  const across = event.deltaX * unit,
    down = event.deltaY * unit;
  const pinch = event.ctrlKey ? 4 : 1; // which browsers report as a slow wheel
  if (event.shiftKey || Math.abs(across) > Math.abs(down)) pan((across || down) / layout.pixels);
  else zoom(2 ** Math.min(Math.max((down * pinch) / 200, -1), 1), fractionOfX(x));
}

export function listenToPointer() {
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    const from = pointOf(event);
    drag = { from, lastY: from.y, view: state.view, selecting: selects(event, from), moved: false };
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) =>
    drag ? dragTo(drag, pointOf(event)) : hover(event),
  );
  canvas.addEventListener("pointerup", () => {
    if (drag && !drag.moved) click(drag.from);
    canvas.style.cursor = "";
  });
  canvas.addEventListener("lostpointercapture", () => (drag = null));
  canvas.addEventListener("pointerleave", () => {
    hoveredFraction = undefined;
    hideTooltip();
  });
  canvas.addEventListener("dblclick", (event) => {
    if (markAt(pointOf(event))) void lastPick.then(zoomToSpot);
  });
  canvas.addEventListener("wheel", turnWheel, { passive: false });
}
