// Keeps the picture up to date, with at most one painting for each frame of the screen.
import { byId, fill } from "../base/dom.js";
import { Fetcher } from "../data/fetcher.js";
import { filterRows, layout, measure, rowOf, scrollIntoSight, stackRows } from "./layout.js";
import { paint } from "./paint.js";
import { state, watch } from "../data/state.js";

/**
 * @import { Row } from "./layout.js"
 * @import { Spot } from "../data/state.js"
 */

const scroller = byId("timeline");
const fetcher = new Fetcher(repaint);
let started = false,
  scheduled = false;
/** @type {Spot | null} It is kept in sight until the rows around it have their heights. */
let followed = null;

/** @param {boolean} waiting */
function notice(waiting) {
  if (waiting && !fetcher.hasMarks)
    return "Drawing. The first view of a large trace reads it once.";
  if (layout.rows.length) return "";
  return state.filter ? `No track's key or label holds “${state.filter}”.` : "There are no events.";
}

export function repaint() {
  if (!started || scheduled) return;
  scheduled = true;
  scroller.ariaBusy = "true";
  requestAnimationFrame(() => {
    scheduled = false;
    if (followed) {
      const row = rowOf(followed.track);
      scrollIntoSight(row, row.lanes.laneOf(followed) ?? { top: 0, height: 20 });
    }
    const waiting = fetcher.refresh();
    if (!waiting) followed = null;
    paint();
    fill(byId("notice"), notice(waiting));
    scroller.ariaBusy = String(waiting);
  });
}

/** @param {Row} row @param {boolean} folded */
export function fold(row, folded) {
  row.folded = folded;
  stackRows();
  repaint();
}

/** Scrolls to its track. @param {Spot} spot */
export function follow(spot) {
  followed = spot;
  fold(rowOf(spot.track), false);
}

export function startTimeline() {
  started = true;
  measure();
  watch(["filter"], filterRows);
  watch(["thin"], () => stackRows());
  watch(["view", "selection", "spot", "find", "filter", "thin"], repaint);
  scroller.addEventListener("scroll", repaint);
  new ResizeObserver(() => {
    measure();
    repaint();
  }).observe(scroller);
}
