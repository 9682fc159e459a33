// Keeps the picture up to date, with at most one painting for each frame of the screen.
import { byId, fill } from "../base/dom.js";
import { applyTheme, systemIsDark } from "../base/theme.js";
import { catalog } from "../data/catalog.js";
import { isFiltered } from "../data/filter.js";
import { state, update, watch } from "../data/state.js";
import { Feed } from "./feed.js";
import {
  arrangeRows,
  layout,
  measure,
  noteScrolling,
  restackRows,
  scrollIntoSight,
} from "./layout.js";
import { paint } from "./paint.js";
import { shelves } from "./rows.js";

/**
 * @import { Track } from "../data/catalog.js"
 * @import { Spot } from "../data/events.js"
 */

const LONG_WAIT = 400; // ms

const scroller = byId("timeline");
export const feed = new Feed(repaint);
let scheduled = false;
let waitTimer = 0;
/** @type {Spot | null} It is kept in sight until the rows around it have their heights. */
let followed = null;
const progress = new EventTarget();
/** @param {string} type */
const first = (type) =>
  new Promise((resolve) => progress.addEventListener(type, resolve, { once: true }));
export const firstPicture = first("drawn");
export const firstExactPicture = first("exact");

function notice() {
  if (feed.stage === "rough")
    return "A rough picture, in which events are missing. The trace is being read once for the exact one.";
  if (layout.rows.length) return "";
  return catalog.tracks.length && isFiltered()
    ? "The filter leaves no track."
    : "There are no events.";
}

/** Only a long wait changes the style, since that makes the browser paint the whole page.
 * @param {boolean} busy */
function setBusy(busy) {
  if (busy && waitTimer) return;
  scroller.setAttribute("aria-busy", String(busy));
  clearTimeout(waitTimer);
  waitTimer = busy ? setTimeout(() => scroller.classList.add("waiting"), LONG_WAIT) : 0;
  scroller.classList.toggle("waiting", false);
}

function drawFrame() {
  scheduled = false;
  noteScrolling();
  if (followed) scrollIntoSight(followed);
  const waiting = feed.refresh();
  if (!waiting) followed = null;
  paint();
  if (byId("notice").textContent !== notice()) fill(byId("notice"), notice());
  setBusy(waiting);
  if (feed.stage !== "empty") progress.dispatchEvent(new Event("drawn"));
  if (feed.stage === "exact") progress.dispatchEvent(new Event("exact"));
}

export function repaint() {
  if (scheduled) return;
  scheduled = true;
  setBusy(true);
  requestAnimationFrame(drawFrame);
}

/** @param {string[]} ids Of rows. @param {boolean} folded */
export function fold(ids, folded) {
  update({
    folds: new Map([...state.folds, ...ids.map((id) => /** @type {const} */ ([id, folded]))]),
  });
}

/** Unfolds what hides a track. @param {Track} track */
export function unfoldTo(track) {
  for (let row; (row = layout.rowsByTrack.get(track))?.folded;) fold([row.id], false);
}

/** Scrolls to it. @param {Spot} spot */
export function follow(spot) {
  unfoldTo(spot.track);
  followed = spot;
  repaint();
}

/** Other events make other lanes. */
function forgetLanes() {
  feed.abandon();
  for (const shelf of Object.values(shelves)) shelf.clear();
}

export function startTimeline() {
  let eventFilter = "";
  const showTheme = () => {
    applyTheme(state.theme);
    repaint();
  };
  measure();
  watch(["theme"], showTheme);
  systemIsDark.addEventListener("change", showTheme);
  watch(["shown", "shortNames"], () => {
    const before = eventFilter;
    eventFilter = JSON.stringify([state.shown.eventWords, state.shortNames]);
    if (eventFilter !== before) forgetLanes();
  });
  watch(["attempt"], () => feed.abandon());
  watch(["search"], () => feed.forgetMatches());
  watch(["shown", "shortNames", "folds", "pins", "busiestFirst", "thin"], arrangeRows);
  watch(/** @type {(keyof typeof state)[]} */ (Object.keys(state)), repaint);
  scroller.addEventListener("scroll", repaint);
  new ResizeObserver(() => {
    measure();
    restackRows();
    repaint();
  }).observe(scroller);
}
