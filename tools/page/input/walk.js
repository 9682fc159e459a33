// Walking from mark to mark with the arrow keys.
import { nearestMark } from "../canvas/hit.js";
import { fractionOfX, layout, rowOf, rowsBetween, xOf } from "../canvas/layout.js";
import { pick } from "../data/pick.js";
import { state } from "../data/state.js";
import { rangeOf } from "../base/time.js";
import { follow } from "../canvas/timeline.js";
import { pan, timeAt } from "../data/view.js";

/**
 * @import { Lane, Mark } from "../data/lanes.js"
 * @import { Row } from "../canvas/layout.js"
 */

/** @param {Row} row @param {Mark} mark @param {bigint} time */
async function goTo(row, mark, time) {
  await pick(row.track, mark, time);
  if (state.spot) follow(state.spot);
}

/** Picks in the first of these lanes that has a mark.
 * @param {{row: Row, lane: Lane}[]} places @param {number} x */
function enterFirst(places, x) {
  for (const { row, lane } of places) {
    const mark = nearestMark(row, lane, x, Infinity);
    if (mark) return void goTo(row, mark, timeAt(fractionOfX(x)));
  }
}

/** @param {Row[]} rows */
const lanesOf = (rows) =>
  rows.flatMap((row) => (row.folded ? [] : row.lanes.list.map((lane) => ({ row, lane }))));

const enterView = () => enterFirst(lanesOf(rowsBetween()), layout.left + layout.pixels / 2);

/** @param {1 | -1} direction */
export function walkAcrossLanes(direction) {
  const { spot } = state;
  if (!spot) return enterView();
  const row = rowOf(spot.track),
    lane = row.lanes.laneOf(spot);
  const position = layout.rows.indexOf(row);
  const places = lanesOf(layout.rows.slice(Math.max(position - 50, 0), position + 50));
  if (direction < 0) places.reverse();
  const x =
    (Math.max(xOf(spot.start), layout.left) + Math.min(xOf(spot.start + spot.dur), layout.width)) /
    2;
  enterFirst(places.slice(places.findIndex((place) => place.lane === lane) + 1), x);
}

/** Past the last mark in view, it pans. @param {1 | -1} direction */
export function walkAlongLane(direction) {
  const { spot } = state;
  if (!spot) return enterView();
  const row = rowOf(spot.track);
  const marks = row.lanes.laneOf(spot)?.marks ?? [];
  const mark =
    direction > 0
      ? marks.find(({ start }) => start > spot.start)
      : marks.findLast((each) =>
          each.merged ? rangeOf(each).to <= spot.start : each.start < spot.start,
        );
  if (mark) void goTo(row, mark, mark.start);
  else pan(direction / 2);
}
