// Painting the marks of a row: a track's lanes, or the outline of what is folded.
import { palette } from "../base/theme.js";
import { nameTest } from "../data/matches.js";
import { state } from "../data/state.js";
import { flushBands } from "./bands.js";
import { AXIS_HEIGHT, layout, LEAST_HEIGHT, projectionOf, xOf, yOf } from "./layout.js";
import { paintCounter } from "./paint_counter.js";
import { boxHeight, paintBoxes, paintLabels } from "./paint_marks.js";
import { paintStateLabels, paintStates } from "./paint_states.js";
import { box } from "./pen.js";
import { busiestOf, lanesOf, shelves } from "./rows.js";

/**
 * @import { Track } from "../data/catalog.js"
 * @import { Mark } from "../data/lanes.js"
 * @import { Projection } from "./layout.js"
 * @import { Highlight } from "./paint_marks.js"
 * @import { Row } from "./rows.js"
 */

const MATCH_WIDTH = 3,
  MATCH_HEIGHT = 6; // at least
const WIDEST_FLAG = 24;

/** During a search, only the names that it finds keep their colour. @returns {Highlight} */
function highlight() {
  const { search } = state;
  if (!search) return () => true;
  if (search.range || search.durations || !["text", "name"].includes(search.by)) return () => false;
  const test = nameTest(search);
  /** @type {Map<string, boolean>} */
  const known = new Map();
  return (name) => known.get(name) ?? Boolean(known.set(name, test(name)).get(name));
}

/** @param {Row} row */
function lanesInSight(row) {
  if (!row.track || row.folded) return [];
  const lanes = lanesOf(row.track);
  const projection = projectionOf(lanes);
  return lanes.list
    .map((lane) => ({ lane, y: yOf(row) + lane.top, projection }))
    .filter(({ lane, y }) => lanes.picture && y + lane.height > AXIS_HEIGHT && y < layout.height);
}

/** A thin line for each of its busiest tracks, with that one's outermost events.
 * @param {Row} row @param {Highlight} isLit */
function paintOutline(row, isLit) {
  const lines = busiestOf(row).flatMap((track) => {
    const lanes = shelves.outlines.of(track);
    const lane = lanes.list.find(({ style }) => style !== "switch") ?? lanes.list.at(0);
    return lane && lanes.picture ? [{ lane, projection: projectionOf(lanes) }] : [];
  });
  const height = Math.min(Math.floor((LEAST_HEIGHT - 5) / lines.length), 8);
  lines.forEach(({ lane, projection }, i) => {
    const y = yOf(row) + Math.floor((LEAST_HEIGHT - 1 - height * lines.length) / 2) + i * height;
    if (lane.style === "switch") paintStates(lane, y, height - 1, projection, !state.search);
    else paintBoxes(lane.marks, y, height - 1, projection, isLit);
  });
}

/** The marks of the search's own picture, each with the lane that it lies in. A rare name would
 * otherwise vanish among its neighbours. @param {Track} track */
export function matchesOn(track) {
  const lanes = lanesOf(track),
    found = shelves.matches.of(track);
  const projection = projectionOf(found);
  return (state.search && found.picture ? found.list : []).flatMap((level) => {
    const tiers = lanes.tiersOf(level);
    if (tiers.length < 2) return tiers.map((lane) => ({ lane, marks: level.marks, projection }));
    return tiers.map((lane) => ({
      lane,
      marks: level.marks.filter((mark) => lanes.laneOf(mark) === lane),
      projection,
    }));
  });
}

/** Flags the matches that are too small to see. Where they crowd, flags would hide the lane, so a line
 * runs below them.
 * @param {Mark[]} marks @param {number} y @param {number} height @param {Projection} projection */
function paintFlags(marks, y, height, { scale, offset }) {
  /** @type {{left: number, right: number}[]} */
  const flags = [];
  for (const mark of marks) {
    if (!mark.merged && (mark.right - mark.left) * scale >= MATCH_WIDTH) continue;
    const left = Math.round(offset + mark.left * scale) - 1;
    const right = Math.max(Math.round(offset + mark.right * scale), left + MATCH_WIDTH);
    const latest = flags.at(-1);
    if (latest && left <= latest.right) latest.right = Math.max(latest.right, right);
    else flags.push({ left, right });
  }
  for (const { left, right } of flags) {
    const isLine = right - left > WIDEST_FLAG && height > MATCH_HEIGHT;
    const top = isLine ? y + height - MATCH_WIDTH : y;
    box(
      palette.match,
      left,
      top,
      right - left,
      isLine ? MATCH_WIDTH : Math.max(height, MATCH_HEIGHT),
    );
  }
}

/** @param {Row} row @param {Track} track */
function paintMatches(row, track) {
  const matches = matchesOn(track);
  for (const { lane, marks, projection } of matches)
    if (lane.style !== "counter")
      paintBoxes(marks, yOf(row) + lane.top, boxHeight(lane.height), projection, () => true);
  return () => {
    for (const { lane, marks, projection } of matches) {
      const y = yOf(row) + lane.top;
      if (lane.style === "counter" || y > layout.height || y + lane.height < AXIS_HEIGHT) continue;
      paintFlags(marks, y, boxHeight(lane.height), projection);
      paintLabels({ ...lane, marks }, y, projection, () => true);
    }
  };
}

/** @param {Row[]} rows */
export function paintRows(rows) {
  const isLit = highlight();
  const lanes = rows.flatMap(lanesInSight);
  for (const row of rows) if (row.folded) paintOutline(row, isLit);
  for (const { lane, y, projection } of lanes) {
    if (lane.style === "counter") paintCounter(lane, y, projection, isLit(lane.name));
    else if (lane.style === "switch")
      paintStates(lane, y, boxHeight(lane.height), projection, !state.search);
    else if (lane.marks.length)
      paintBoxes(lane.marks, y, boxHeight(lane.height), projection, isLit);
  }
  flushBands();
  for (const { lane, y, projection } of lanes) {
    if (lane.style === "switch") paintStateLabels(lane, y, projection);
    else if (lane.style !== "counter") paintLabels(lane, y, projection, isLit);
  }
  const finishes = rows.flatMap((row) =>
    row.track && !row.folded ? [paintMatches(row, row.track)] : [],
  );
  flushBands();
  for (const finish of finishes) finish();
  for (const { track, start } of state.found) {
    const row = layout.rowsByTrack.get(track);
    if (row?.folded && rows.includes(row))
      box(palette.match, Math.round(xOf(start)) - 1, yOf(row) + 3, MATCH_WIDTH, row.height - 7);
  }
}
