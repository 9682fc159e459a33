// Where everything lies on the canvas. It is as large as the window, however many tracks there are.
import { byId } from "../base/dom.js";
import { lengthOf } from "../base/time.js";
import { catalog } from "../data/catalog.js";
import { state } from "../data/state.js";
import { fractionAt } from "../data/view.js";
import { lanesOf, makeRows, shelves } from "./rows.js";

/**
 * @import { Track } from "../data/catalog.js"
 * @import { Spot } from "../data/events.js"
 * @import { Lanes } from "../data/lanes.js"
 * @import { Row } from "./rows.js"
 * @typedef {{scale: number, offset: number}} Projection Where marks lie: x = offset + scale * ns.
 */

export const STRIP_HEIGHT = 26;
/** With the strip above it. */
export const AXIS_HEIGHT = STRIP_HEIGHT + 22;
export const LEAST_HEIGHT = 23;
export const INDENT = 10;
/** The width of the pin, at the right end of a label. */
export const PIN_WIDTH = 22;
const GUESSED_HEIGHT = 60; // of a track that has not been fetched
const PLOT_MARGIN = 6;
const LEAST_GUTTER = 160,
  LETTER_WIDTH = 7;
const MOST_PINNED = 0.6; // of the canvas; taller pinned rows scroll with the rest

const scroller = byId("timeline");

export const layout = {
  width: 0,
  height: 0,
  /** The width of the tracks' labels. */ gutter: 0,
  /** Where the view starts, and how wide it is. */ left: 0,
  pixels: 1,
  scrolled: 0,
  /** @type {Row[]} */ rows: [],
  /** How many of the first rows stay in place, and their height. */ fixed: 0,
  fixedHeight: 0,
  /** @type {Map<Track, Row>} Its own row, or the folded one that it lies in. */ rowsByTrack:
    new Map(),
  /** @type {Map<string | undefined, Row>} */ rowsById: new Map(),
};

/** @param {bigint} time */
export const xOf = (time) => layout.left + fractionAt(time) * layout.pixels;
/** The part of the view that lies left of `x`. @param {number} x */
export const fractionOfX = (x) => Math.min(Math.max((x - layout.left) / layout.pixels, 0), 1);
/** @param {Row} row */
export const isFixed = (row) => row.top < layout.fixedHeight;
/** On the canvas. @param {Row} row */
export const yOf = (row) => AXIS_HEIGHT + row.top - (isFixed(row) ? 0 : layout.scrolled);
/** Above this, a row is hidden by the axis or by pinned rows. @param {Row} row */
export const ceilingOf = (row) => AXIS_HEIGHT + (isFixed(row) ? 0 : layout.fixedHeight);

/** @param {Lanes} lanes @returns {Projection} */
export const projectionOf = (lanes) => ({
  scale: layout.pixels / Number(lengthOf(state.view)),
  offset: xOf(lanes.picture?.range.from ?? 0n),
});

export const fixedRows = () => layout.rows.slice(0, layout.fixed);

/** The rows that scroll, and reach into the canvas or within `margin` of it. */
export function scrollingRows(margin = 0) {
  const { rows } = layout;
  let first = layout.fixed;
  for (let end = rows.length; first < end;) {
    const middle = (first + end) >> 1;
    if (yOf(rows[middle]) + rows[middle].height <= ceilingOf(rows[middle]) - margin)
      first = middle + 1;
    else end = middle;
  }
  let end = first;
  while (end < rows.length && yOf(rows[end]) < layout.height + margin) end++;
  return rows.slice(first, end);
}

export const rowsInSight = (margin = 0) => [...fixedRows(), ...scrollingRows(margin)];

/** The lane that shows a spot, or else the row that it is folded into. @param {Spot} spot */
export function placeOf(spot) {
  const row = layout.rowsByTrack.get(spot.track);
  if (!row) return undefined;
  const lane = row.folded ? undefined : lanesOf(spot.track).laneOf(spot);
  return { row, lane, y: yOf(row) + (lane?.top ?? 3), height: lane?.height ?? LEAST_HEIGHT - 6 };
}

export function measure() {
  layout.width = scroller.clientWidth;
  layout.height = scroller.clientHeight;
  const letters = catalog.tracks.reduce(
    (most, { key, label, process }) =>
      Math.max(most, (label || key).length, process?.name.length ?? 0),
    0,
  );
  layout.gutter = Math.round(
    Math.max(Math.min(letters * LETTER_WIDTH + 70, layout.width / 5), LEAST_GUTTER),
  );
  layout.left = layout.gutter + PLOT_MARGIN;
  layout.pixels = Math.max(layout.width - layout.left - PLOT_MARGIN, 1);
}

export function noteScrolling() {
  layout.scrolled = Math.round(scroller.scrollTop);
}

/** @param {number} pixels */
export function scrollBy(pixels) {
  scroller.scrollTop += pixels;
  noteScrolling();
}

/** The first row in sight that scrolls, and how much of it has scrolled away. */
export function scrollPlace() {
  noteScrolling();
  const row = scrollingRows().at(0);
  return row && layout.scrolled ? { id: row.id, hidden: ceilingOf(row) - yOf(row) } : undefined;
}

/** A place that the address asked for, until its row is tall enough to hide so much.
 * @type {{id: string, hidden: number} | undefined} */
let wantedPlace;

/** @param {{id: string, hidden: number} | undefined} place Without one, it goes to the top. */
export function scrollToPlace(place) {
  noteScrolling();
  moveTo(place);
}

/** @param {{id: string, hidden: number} | undefined} place */
function moveTo(place) {
  const row = layout.rowsById.get(place?.id);
  const isKnown = !row?.track || row.folded || lanesOf(row.track).height;
  wantedPlace = isKnown ? undefined : place;
  const top =
    row && place ? row.top - layout.fixedHeight + Math.min(place.hidden, row.height - 1) : 0;
  if (top === layout.scrolled) return; // or a smooth scroll would end
  scroller.scrollTop = top;
  noteScrolling();
}

/** @param {Spot} spot */
export function scrollIntoSight(spot) {
  const place = placeOf(spot);
  if (!place || isFixed(place.row)) return;
  const ceiling = ceilingOf(place.row);
  if (place.y < ceiling || place.y + place.height > layout.height)
    scrollBy(place.y - (ceiling + layout.height) / 2);
}

/** @param {Row} row */
function heightOf({ track, folded }) {
  if (!track || folded) return LEAST_HEIGHT;
  const lanes = lanesOf(track);
  lanes.arrange(state.thin);
  return Math.max(lanes.height || GUESSED_HEIGHT, LEAST_HEIGHT);
}

/** Gives new heights to the rows that have new marks, and keeps the first one in sight where it is. */
export function restackRows() {
  const place = scrollPlace();
  for (const track of shelves.marks.takeNews()) {
    const row = layout.rowsByTrack.get(track);
    if (row) row.height = heightOf(row);
  }
  stackRows(place);
}

/** @param {{id: string, hidden: number} | undefined} place To scroll to. */
function stackRows(place) {
  if (wantedPlace && wantedPlace.id === place?.id) place = wantedPlace;
  let top = 0;
  for (const row of layout.rows) {
    row.top = top;
    top += row.height;
  }
  const pinned = layout.rows.slice(0, state.pins.length).filter((row) => row.pinned);
  const pinnedHeight = pinned.reduce((sum, { height }) => sum + height, 0);
  const fits = pinnedHeight <= MOST_PINNED * (layout.height - AXIS_HEIGHT);
  layout.fixed = fits ? pinned.length : 0;
  layout.fixedHeight = fits ? pinnedHeight : 0;
  byId("extent").style.height = `${AXIS_HEIGHT + top}px`;
  moveTo(place);
}

export function arrangeRows() {
  const first = scrollingRows().at(0);
  const place = scrollPlace();
  layout.rows = makeRows();
  layout.rowsByTrack = new Map();
  layout.rowsById = new Map();
  for (const row of layout.rows) {
    row.height = heightOf(row);
    layout.rowsById.set(row.id, row);
    if (row.track || row.folded) for (const track of row.tracks) layout.rowsByTrack.set(track, row);
  }
  const stays = layout.rowsById.has(place?.id);
  const heading = place && first && layout.rowsByTrack.get(first.tracks[0]);
  stackRows(stays ? place : heading && { id: heading.id, hidden: 0 });
}
