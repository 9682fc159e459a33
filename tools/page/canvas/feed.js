// Decides which marks the rows in sight need, and in which order to ask for them.
import { kindWords } from "../base/words.js";
import { catalog } from "../data/catalog.js";
import { nameTest, selectionsOf } from "../data/matches.js";
import { state } from "../data/state.js";
import { Supply } from "../data/supply.js";
import { layout, restackRows, rowsInSight } from "./layout.js";
import { busiestOf, shelves } from "./rows.js";

/**
 * @import { Track } from "../data/catalog.js"
 * @import { Search } from "../data/matches.js"
 * @import { Order } from "../data/supply.js"
 */

const MARGIN = 80; // pixels above and below the canvas, to be ready for scrolling
const SLOW = 150; // ms, after which a rough picture is better than none
const MANY_EVENTS = 1e6; // from which a trace opens on a rough picture
const COARSE = 8; // pixels to one of the very first picture
const OUTLINE = [...kindWords("span", "instant", "sample", "switch"), "--max-depth", "0"];

/** @param {Track[]} tracks @returns {Order} */
const marksOrder = (tracks) => ({
  tracks,
  selections: [state.shown.eventWords],
  pixels: layout.pixels,
});

/** @param {Track[]} tracks @param {Search} search @returns {Order} */
function matchesOrder(tracks, search) {
  const isFound = nameTest(search);
  const { range } = search;
  const owns = (/** @type {Track} */ { key, process, trace }) =>
    ({ track: key, process: process?.key, trace: trace.path })[search.by] === search.value;
  const byOwner = ["track", "process", "trace"].includes(search.by);
  return {
    tracks: byOwner ? tracks.filter(owns) : tracks,
    selections: selectionsOf(search).map((words) => [...state.shown.eventWords, ...words]),
    pixels: layout.pixels,
    keeps: ({ name, start, dur }) =>
      isFound(name) &&
      (!range || (start < range.to && BigInt(start) + BigInt(dur || 1) > range.from)),
  };
}

export class Feed {
  #supplies;
  #wake;
  #alarm = 0;
  #hasRough = false;
  #hasExact = false;

  /** @param {() => void} wake Called when there is news, or it is time to ask again. */
  constructor(wake) {
    const restack = () => {
      restackRows();
      wake();
    };
    this.#wake = wake;
    this.#supplies = {
      rough: new Supply(shelves.marks, restack),
      exact: new Supply(shelves.marks, restack),
      outlines: new Supply(shelves.outlines, wake),
      matches: new Supply(shelves.matches, wake),
    };
  }

  /** Whether anything has been drawn yet, and whether that is only rough. */
  get stage() {
    return this.#hasExact ? "exact" : this.#hasRough ? "rough" : "empty";
  }

  abandon() {
    for (const supply of Object.values(this.#supplies)) supply.abandon();
  }

  forgetMatches() {
    this.#supplies.matches.abandon();
    shelves.matches.clear();
  }

  /** Fetches a track that may be out of sight. @param {Track} track @param {AbortSignal} signal */
  async load(track, signal) {
    await this.#supplies.exact.fetch(marksOrder([track]), signal);
    restackRows();
  }

  /** Asks for what is missing, and tells whether an answer is awaited. The first wide view of a large
   * trace waits for its sketches, so a coarse one comes first, and a rough one stands in for as long
   * as that takes. */
  refresh() {
    const { rough, exact, outlines, matches } = this.#supplies;
    const rows = rowsInSight(MARGIN);
    const tracks = rows.flatMap(({ track, folded }) => (track && !folded ? [track] : []));
    const order = marksOrder(tracks);
    const mayBuild = !state.shown.eventWords.length;
    const opensRough = mayBuild && !this.#hasExact && catalog.events >= MANY_EVENTS;
    if (opensRough && !this.#hasRough) {
      const pixels = Math.ceil(order.pixels / COARSE);
      if (rough.refresh({ ...order, pixels, rough: true }, false)) return true;
      this.#hasRough = true;
    }
    if (mayBuild && exact.waited > SLOW)
      this.#hasRough = !rough.refresh({ ...order, rough: true }, false) || this.#hasRough;
    let waiting = exact.refresh(order, mayBuild);
    clearTimeout(this.#alarm); // or each frame of a gesture would be drawn again later
    if (waiting && exact.waited < SLOW) this.#alarm = setTimeout(this.#wake, SLOW - exact.waited);
    this.#hasExact ||= !waiting;
    if (!this.#hasExact) return true;
    const folded = rows.flatMap((row) => (row.folded ? busiestOf(row) : []));
    const outline = {
      ...order,
      tracks: folded,
      selections: [[...state.shown.eventWords, ...OUTLINE]],
    };
    waiting = outlines.refresh(outline, mayBuild) || waiting;
    return (state.search && matches.refresh(matchesOrder(tracks, state.search), false)) || waiting;
  }
}
