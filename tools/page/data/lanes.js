// A track's marks, sorted into lanes: one for switches, one for each counter, and one or more for
// each depth.
import { hueOf } from "../base/colour.js";
import { lengthOf } from "../base/time.js";
import { catalog } from "./catalog.js";

/**
 * @import { Track } from "./catalog.js"
 * @import { MarkRow } from "./server.js"
 * @import { Integer, Range } from "../base/time.js"
 * @typedef {object} Mark
 * @property {string} kind
 * @property {number} depth
 * @property {number} tier Spans of one depth that overlap lie in tiers, counted from 0.
 * @property {string} name
 * @property {number} hue
 * @property {Integer} start
 * @property {Integer} dur
 * @property {boolean} merged It stands for several events that are too small to tell apart.
 * @property {number} left In ns after the start of the range that it was fetched for.
 * @property {number} right
 * @property {number} min NaN, except on a counter that is a number.
 * @property {number} max
 * @property {number} last The value that holds after it.
 * @property {string | undefined} series The value id of a counter, if it has one.
 *
 * @typedef {{kind: string, depth: number, name: string, series?: string}} Level
 * What the events of a lane have in common. Only a counter's name counts.
 * @typedef {"switch" | "span" | "sample" | "counter"} Style
 * @typedef {object} LaneFields
 * @property {Style} style
 * @property {number} tier
 * @property {string} label
 * @property {boolean} busy
 * @property {number} top
 * @property {number} height
 * @property {Mark[]} marks
 * @property {Range} extent Of all marks that it has ever held.
 * @property {{left: number, value: number}} [following] A counter's first record after its marks.
 * @typedef {Level & LaneFields} Lane
 * @typedef {{range: Range, pixels: number, line: string, rough: boolean}} Picture What marks are of.
 */

/** From the top, with the height of a lane as it is and when thin. */
const HEIGHTS = { switch: [7, 3], span: [17, 4], sample: [17, 4], counter: [34, 14] };
const STYLES = Object.keys(HEIGHTS);
const PADDING = 3;
const SHALLOW = 10,
  DEEP = 24;
const BUSY_SHARE = 0.02; // of the view

/** Instants lie among the spans. @param {string} kind */
export const styleOf = (kind) => /** @type {Style} */ (kind === "instant" ? "span" : kind);

/** @param {Level} level */
const keyOf = ({ kind, depth, name, series }, tier = 0) =>
  kind === "counter" ? `counter ${series ?? 0} ${name}` : `${styleOf(kind)} ${depth} ${tier}`;

/** @param {Level} a @param {Level} b */
export const sameLevel = (a, b) => keyOf(a) === keyOf(b);

/** @param {unknown} value */
export const finite = (value) =>
  typeof value === "number" || typeof value === "bigint" ? Number(value) : NaN;

/** Numbers within names go by their values. @param {string} a @param {string} b */
const nameOrder = (a, b) => a.localeCompare(b, "en", { numeric: true });

/** @param {Lane} a @param {Lane} b */
function laneOrder(a, b) {
  if (a.style !== b.style) return STYLES.indexOf(a.style) - STYLES.indexOf(b.style);
  if (a.style !== "counter") return a.depth - b.depth || a.tier - b.tier;
  return nameOrder(a.name, b.name) || nameOrder(a.series ?? "", b.series ?? "");
}

/** A deep lane is thin until it is busy, so that one rare recursion does not fill the screen.
 * @param {Lane} lane @param {boolean} thin */
function heightOf({ style, depth, tier, busy }, thin) {
  if (tier >= SHALLOW) return HEIGHTS[style][1];
  // Any stack has many frames, so a thread that hardly ran would fill the screen too.
  if (style === "sample" && !busy && depth) return depth < SHALLOW ? HEIGHTS[style][1] : 1;
  if (busy || depth < SHALLOW) return HEIGHTS[style][Number(thin)];
  return depth < DEEP ? HEIGHTS[style][1] : 1;
}

/** @param {Mark[]} marks @param {number} length Of the view. */
function coverage(marks, length) {
  let covered = 0;
  for (const { left, right } of marks) covered += Math.min(right, length) - Math.max(left, 0);
  return covered / length;
}

/** A view has thousands of marks, so they do without bigints where a double is exact.
 * @param {bigint} origin @returns {(row: MarkRow) => Mark} */
export function markReader(origin) {
  const rounded = Number(origin),
    isExact = Number.isSafeInteger(rounded);
  return ({ kind, depth, lane, name, merged, start, dur, min, max, last, series }) => {
    const left =
      isExact && typeof start === "number" ? start - rounded : Number(BigInt(start) - origin);
    const right =
      Math.abs(left) < 2 ** 52 ? left + Number(dur) : Number(BigInt(start) + BigInt(dur) - origin);
    return {
      kind,
      depth,
      tier: lane,
      name,
      hue: hueOf(name),
      merged,
      start,
      dur,
      left,
      right,
      min: finite(min),
      max: finite(max),
      last: finite(last),
      series: series?.toString(),
    };
  };
}

/** A lane stays once it has been seen, so that tracks do not jump about as the view moves. */
export class Lanes {
  /** @type {Lane[]} */ list = [];
  /** @type {Map<string, Lane>} */ #byKey = new Map();
  /** @type {Picture | null} */ picture = null;
  /** 0 until it has been fetched. */ height = 0;

  /** The tiers of a level, from the top. @param {Level} level */
  tiersOf(level) {
    const tiers = [];
    for (
      let lane;
      (lane = this.#byKey.get(keyOf(level, tiers.length))) && lane.tier === tiers.length;
    )
      tiers.push(lane);
    return tiers;
  }

  /** The lane that shows an event, or a mark of another picture.
   * @param {Level & {start: Integer, dur: Integer, twin?: number}} event */
  laneOf(event) {
    const tiers = this.tiersOf(event);
    if (tiers.length < 2 || !this.picture) return tiers.at(0);
    const left = Number(BigInt(event.start) - this.picture.range.from),
      right = left + Number(event.dur);
    /** @param {(mark: Mark) => boolean} test */
    const having = (test) => tiers.filter(({ marks }) => marks.some(test));
    const exact = having(
      (mark) => mark.left === left && mark.right === right && mark.name === event.name,
    );
    const around = () => having((mark) => mark.merged && mark.left <= left && mark.right >= right);
    return exact.at(event.twin ?? 0) ?? exact.at(0) ?? around().at(0) ?? tiers[0];
  }

  forgetMarks() {
    for (const lane of this.list) Object.assign(lane, { marks: [], following: undefined });
    this.picture = null;
  }

  /** @param {Mark[]} marks @param {Picture} picture */
  setMarks(marks, picture) {
    this.forgetMarks();
    this.picture = picture;
    /** @type {Lane | undefined} */
    let lane;
    for (const mark of marks) {
      const stays =
        lane?.kind === mark.kind && lane.depth === mark.depth && lane.tier === mark.tier;
      if (!lane || !stays || mark.kind === "counter")
        lane = this.#byKey.get(keyOf(mark, mark.tier)) ?? this.#addLane(mark);
      lane.marks.push(mark);
    }
    const length = lengthOf(picture.range);
    for (const each of this.list) {
      each.marks.sort((a, b) => a.left - b.left);
      each.busy =
        (each.busy && length < catalog.end) || coverage(each.marks, Number(length)) > BUSY_SHARE;
      widenExtent(each);
    }
    this.list.sort(laneOrder);
    this.#labelSeries();
  }

  /** @param {boolean} thin */
  arrange(thin) {
    let top = PADDING;
    const hardlyRan = !this.list.some(({ style, busy }) => style === "sample" && busy);
    for (const lane of this.list) {
      const isAlone = lane.style === "switch" && this.list.length === 1;
      lane.top = top;
      lane.height = isAlone ? HEIGHTS.span[Number(thin)] : heightOf(lane, thin);
      if (hardlyRan && lane.style === "sample" && lane.depth >= DEEP) lane.height = 0;
      top += lane.height;
    }
    if (this.picture || this.height) this.height = top + PADDING;
  }

  #labelSeries() {
    this.list.forEach((lane, i) => {
      const sharesName = [this.list[i - 1], this.list[i + 1]].some(
        (/** @type {Lane | undefined} */ other) =>
          other?.style === "counter" && other.name === lane.name,
      );
      if (lane.series && sharesName) lane.label = `${lane.name} #${lane.series}`;
    });
  }

  /** @param {Mark} mark */
  #addLane({ kind, depth, tier, name, series, start }) {
    const style = styleOf(kind);
    const extent = { from: BigInt(start), to: BigInt(start) };
    /** @type {Lane} */
    const lane = {
      kind: style,
      style,
      depth,
      tier,
      name,
      series,
      label: name,
      busy: false,
      top: 0,
      height: 0,
      marks: [],
      extent,
    };
    this.#byKey.set(keyOf(lane, tier), lane);
    this.list.push(lane);
    return lane;
  }
}

/** @param {Lane} lane */
function widenExtent({ marks, extent }) {
  for (const { start, dur } of marks.length ? [marks[0], marks[marks.length - 1]] : []) {
    if (start < extent.from) extent.from = BigInt(start);
    if (BigInt(start) + BigInt(dur) > extent.to) extent.to = BigInt(start) + BigInt(dur);
  }
}

/** The lanes of each track, for one kind of picture. Only recent tracks keep their marks. */
export class Shelf {
  static TRACKS_KEPT = 400;
  /** @type {Map<Track, Lanes>} */ #all = new Map();
  /** @type {Set<Lanes>} Oldest first. */ #holding = new Set();
  /** @type {Set<Track>} */ #news = new Set();

  /** @param {Track} track */
  of(track) {
    let lanes = this.#all.get(track);
    if (!lanes) this.#all.set(track, (lanes = new Lanes()));
    return lanes;
  }

  /** @param {Track} track @param {Mark[]} marks @param {Picture} picture */
  put(track, marks, picture) {
    const lanes = this.of(track);
    lanes.setMarks(marks, picture);
    this.#news.add(track);
    this.#holding.delete(lanes);
    this.#holding.add(lanes);
    if (this.#holding.size <= Shelf.TRACKS_KEPT) return;
    const [oldest] = this.#holding;
    oldest.forgetMarks();
    this.#holding.delete(oldest);
  }

  /** The tracks that have got marks since the last call. */
  takeNews() {
    const news = this.#news;
    this.#news = new Set();
    return news;
  }

  clear() {
    this.#all.clear();
    this.#holding.clear();
  }
}
