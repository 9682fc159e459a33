// Where everything lies on the canvas. It is as large as the window, however many tracks there are.
import { catalog, tracksHolding } from "../data/catalog.js";
import { byId } from "../base/dom.js";
import { Lanes } from "../data/lanes.js";
import { state } from "../data/state.js";
import { fractionAt } from "../data/view.js";

/**
 * @import { Track } from "../data/catalog.js"
 * @typedef {object} Row
 * @property {Track} track
 * @property {Lanes} lanes
 * @property {boolean} folded
 * @property {number} heading The height of its trace's heading, if that lies just above it.
 * @property {number} top From the top of all tracks.
 * @property {number} height
 */

export const AXIS_HEIGHT = 34;
const HEADING_HEIGHT = 22;
const LEAST_HEIGHT = 24;
const GUESSED_HEIGHT = 120; // of a track that has not been fetched
const PLOT_MARGIN = 6;
const LEAST_GUTTER = 160,
  LETTER_WIDTH = 7;

const scroller = byId("timeline");

export const layout = {
  width: 0,
  height: 0,
  /** The width of the tracks' labels. */ gutter: 0,
  /** Where the view starts, and how wide it is. */ left: 0,
  pixels: 1,
  /** @type {Row[]} Those that pass the filter. */ rows: [],
};

/** @type {Map<Track, Row>} */
const rowsByTrack = new Map();

/** @param {Track} track */
export function rowOf(track) {
  let row = rowsByTrack.get(track);
  if (!row)
    rowsByTrack.set(
      track,
      (row = { track, lanes: new Lanes(), folded: false, heading: 0, top: 0, height: 0 }),
    );
  return row;
}

/** @param {bigint} time */
export const xOf = (time) => layout.left + fractionAt(time) * layout.pixels;
/** The part of the view that lies left of `x`. @param {number} x */
export const fractionOfX = (x) => Math.min(Math.max((x - layout.left) / layout.pixels, 0), 1);
/** On the canvas. @param {Row} row */
export const yOf = (row) => AXIS_HEIGHT + row.top - Math.round(scroller.scrollTop);

/** How a row's marks map to the canvas: x = offset + scale * ns. @param {Row} row */
export function projectionOf(row) {
  const scale = layout.pixels / Number(state.view.to - state.view.from);
  return { scale, offset: xOf(row.lanes.fetched?.range.from ?? 0n) };
}

/** The rows that reach into the canvas between these two heights. */
export function rowsBetween(top = AXIS_HEIGHT, bottom = layout.height) {
  const { rows } = layout;
  let first = 0;
  for (let end = rows.length; first < end;) {
    const middle = (first + end) >> 1;
    if (yOf(rows[middle]) + rows[middle].height <= top) first = middle + 1;
    else end = middle;
  }
  let end = first;
  while (end < rows.length && yOf(rows[end]) - rows[end].heading < bottom) end++;
  return rows.slice(first, end);
}

export function measure() {
  layout.width = scroller.clientWidth;
  layout.height = scroller.clientHeight;
  const letters = catalog.tracks.reduce(
    (most, { key, label }) => Math.max(most, (label || key).length),
    0,
  );
  layout.gutter = Math.round(
    Math.max(Math.min(letters * LETTER_WIDTH + 30, layout.width / 5), LEAST_GUTTER),
  );
  layout.left = layout.gutter + PLOT_MARGIN;
  layout.pixels = Math.max(layout.width - layout.left - PLOT_MARGIN, 1);
}

/** The first row in sight, and how much of it has scrolled away. */
export function scrollPlace() {
  const row = rowsBetween().at(0);
  return row && { row, hidden: AXIS_HEIGHT - yOf(row) };
}

/** @param {Row} row @param {number} hidden */
export function scrollToPlace(row, hidden) {
  scroller.scrollTop = row.top + Math.min(hidden, row.height - 1);
}

/** Scrolls a part of a row into sight. @param {Row} row @param {{top: number, height: number}} part */
export function scrollIntoSight(row, part) {
  const y = yOf(row) + part.top;
  if (y < AXIS_HEIGHT || y + part.height > layout.height)
    scroller.scrollTop += y - (AXIS_HEIGHT + layout.height) / 2;
}

/** Stacks the rows, and keeps the first one in sight where it is. */
export function stackRows(place = scrollPlace()) {
  let top = 0;
  let trace;
  for (const row of layout.rows) {
    row.heading = catalog.traces.size > 1 && row.track.trace !== trace ? HEADING_HEIGHT : 0;
    trace = row.track.trace;
    row.lanes.arrange(state.thin);
    const known = row.lanes.list.length || row.lanes.fetched;
    row.height = Math.max(row.folded ? 0 : known ? row.lanes.height : GUESSED_HEIGHT, LEAST_HEIGHT);
    row.top = top + row.heading;
    top = row.top + row.height;
  }
  byId("extent").style.height = `${AXIS_HEIGHT + top}px`;
  if (place) scrollToPlace(place.row, place.hidden);
}

export function filterRows() {
  layout.rows = tracksHolding(state.filter).tracks.map(rowOf);
  stackRows();
  scroller.scrollTop = 0;
}
