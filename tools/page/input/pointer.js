// The mouse and fingers on the canvas.
import { greatest, least, lengthOf } from "../base/time.js";
import { hitAt, isOnPin, rowAt } from "../canvas/hit.js";
import { AXIS_HEIGHT, fractionOfX, layout, scrollBy, STRIP_HEIGHT } from "../canvas/layout.js";
import { hovered } from "../canvas/paint_labels.js";
import { canvas } from "../canvas/pen.js";
import { fold, repaint } from "../canvas/timeline.js";
import { describeHit, describeRow, hideTooltip, showTooltip } from "../canvas/tooltip.js";
import { togglePin, zoomToSpot } from "../control/actions.js";
import { enqueue, pick, unpick } from "../control/picking.js";
import { catalog } from "../data/catalog.js";
import { state, update } from "../data/state.js";
import { pan, roundTimeAt, show, timeAt, zoom } from "../data/view.js";

/**
 * @import { Point } from "../canvas/hit.js"
 * @import { Spot } from "../data/events.js"
 * @import { Range } from "../base/time.js"
 * @typedef {{from: Point, view: Range, does: "pan" | "select" | "frame", moved: boolean}} Drag
 */

const SLOP = 4; // pixels that a click may move

/** @type {Map<number, Point>} The pointers that are down, by id. */
const down = new Map();
/** @type {Drag | null} */
let drag = null;
/** @type {{fraction: number, spot: Spot | null} | undefined} Where in the view the pointer rests, and
 * what was picked when it came there. */
let pointed;
export const pointedPlace = () => pointed;

/** @param {MouseEvent} event @returns {Point} */
function pointOf(event) {
  const { left, top } = canvas.getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}

/** @param {MouseEvent} event @param {Point} point @returns {Drag["does"]} */
function purposeOf(event, { x, y }) {
  if (x < layout.gutter) return "pan";
  if (y < STRIP_HEIGHT) return "frame";
  return event.shiftKey || y < AXIS_HEIGHT ? "select" : "pan";
}

/** @param {number} x */
const timeInStrip = (x) => BigInt(Math.round(Number(catalog.end) * fractionOfX(x)));

/** @param {string} id */
function hoverRow(id) {
  if (hovered.id !== id) repaint();
  hovered.id = id;
}

/** @param {MouseEvent} event */
function hover(event) {
  const point = pointOf(event);
  const row = rowAt(point.y),
    hit = hitAt(point);
  const isOnLabel = row && (point.x < layout.gutter || !row.track || row.folded);
  const isInView = point.x >= layout.gutter && point.y >= STRIP_HEIGHT;
  pointed = isInView ? { fraction: fractionOfX(point.x), spot: state.spot } : undefined;
  canvas.style.cursor =
    purposeOf(event, point) !== "pan" ? "col-resize" : isOnLabel || hit ? "pointer" : "";
  hoverRow(row && point.x < layout.gutter ? row.id : "");
  if (row && isOnPin(row, point))
    showTooltip(event, row.pinned ? "Unpin" : "Pin", "A pinned track stays at the top (B)");
  else if (isOnLabel) describeRow(event, row);
  else if (hit) describeHit(event, hit);
  else hideTooltip();
}

/** @param {Drag} held @param {Point} before @param {Point} point */
function dragTo(held, before, point) {
  held.moved ||= Math.hypot(point.x - held.from.x, point.y - held.from.y) > SLOP;
  if (!held.moved) return;
  hideTooltip();
  if (held.does === "pan") {
    canvas.style.cursor = "grabbing";
    pan((held.from.x - point.x) / layout.pixels, held.view);
    return scrollBy(before.y - point.y);
  }
  const [a, b] = [held.from.x, point.x].map((x) =>
    held.does === "frame" ? timeInStrip(x) : roundTimeAt(fractionOfX(x)),
  );
  const range = { from: least(a, b), to: greatest(a, b) };
  if (held.does === "frame") show(range);
  else update({ selection: a === b ? null : range });
}

/** One of two fingers has moved. The time below the other stays where it is.
 * @param {Point} other @param {Point} before @param {Point} point */
function pinch(other, before, point) {
  /** @param {Point} finger */
  const spread = ({ x, y }) => Math.max(Math.hypot(x - other.x, y - other.y), 1);
  zoom(spread(before) / spread(point), fractionOfX(other.x));
}

/** @param {PointerEvent} event */
function move(event) {
  const before = down.get(event.pointerId),
    point = pointOf(event);
  if (!before) return hover(event);
  down.set(event.pointerId, point);
  const other = [...down.values()].find((each) => each !== point);
  if (other) pinch(other, before, point);
  else if (drag) dragTo(drag, before, point);
}

/** @param {Drag} held */
function click({ from: point, does }) {
  const row = rowAt(point.y),
    hit = hitAt(point);
  if (does === "frame") {
    const from = timeInStrip(point.x) - lengthOf(state.view) / 2n;
    show({ from, to: from + lengthOf(state.view) });
  } else if (point.y < AXIS_HEIGHT) update({ selection: null });
  else if (row?.track && isOnPin(row, point)) togglePin(row.track);
  else if (row && (point.x < layout.gutter || !row.track || row.folded))
    fold([row.id], !row.folded);
  else if (hit) pick(hit, timeAt(fractionOfX(point.x)));
  else unpick();
  hideTooltip();
}

export function listenToPointer() {
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    const from = pointOf(event);
    down.set(event.pointerId, from);
    drag =
      down.size > 1 ? null : { from, view: state.view, does: purposeOf(event, from), moved: false };
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", move);
  canvas.addEventListener("pointerup", () => {
    if (drag && !drag.moved) click(drag);
    canvas.style.cursor = "";
  });
  canvas.addEventListener("lostpointercapture", ({ pointerId }) => {
    down.delete(pointerId);
    drag = null;
  });
  canvas.addEventListener("pointerleave", () => {
    pointed = undefined;
    hoverRow("");
    hideTooltip();
  });
  canvas.addEventListener("dblclick", (event) => {
    if (hitAt(pointOf(event))) enqueue(async () => zoomToSpot());
  });
}
