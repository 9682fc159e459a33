// The address keeps the state after its "#", so that a reload or a copy shows the same.
import { catalog } from "./catalog.js";
import { byId } from "../base/dom.js";
import { layout, rowOf, scrollPlace, scrollToPlace } from "../canvas/layout.js";
import { state, update, watch } from "./state.js";
import { show } from "./view.js";

/**
 * @import { Spot } from "./state.js"
 * @import { Range } from "../base/time.js"
 */

const DELAY = 150; // ms; browsers limit how often an address may change

/** @param {Range | null} range */
const rangeText = (range) => range && `${range.from}-${range.to}`;

/** @param {string | null} text @returns {Range | null} */
function parseRange(text) {
  const [, from, to] = /^(\d{1,19})-(\d{1,19})$/.exec(text ?? "") ?? [];
  return from && BigInt(from) < BigInt(to) ? { from: BigInt(from), to: BigInt(to) } : null;
}

/** @param {Spot | null} spot */
const spotText = (spot) =>
  spot &&
  [spot.track.place, spot.depth, spot.start, spot.dur, spot.at, spot.kind, spot.name].join("-");

/** @param {string | null} text @returns {Spot | null} */
function parseSpot(text) {
  const [, place, depth, start, dur, at, kind, name] =
    /^(\d+)-(\d+)-(\d+)-(\d+)-(\d+)-(\w+)-(.*)$/s.exec(text ?? "") ?? [];
  const track = catalog.tracks[Number(place)];
  return track
    ? {
        track,
        kind,
        name,
        depth: Number(depth),
        start: BigInt(start),
        dur: BigInt(dur),
        at: BigInt(at),
      }
    : null;
}

function writeAddress() {
  const place = byId("timeline").scrollTop > 0 && scrollPlace();
  const fields = {
    view: rangeText(state.view),
    scroll: place && `${place.row.track.place}-${Math.max(place.hidden, 0)}`,
    select: rangeText(state.selection),
    tracks: state.filter,
    thin: state.thin && "1",
    find: state.find,
    event: spotText(state.spot),
  };
  const parameters = new URLSearchParams();
  for (const [key, value] of Object.entries(fields)) if (value) parameters.set(key, value);
  history.replaceState(null, "", `#${parameters}`);
}

/** What makes no sense is left at its default. */
function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  show(parseRange(fields.get("view")) ?? { from: 0n, to: catalog.end });
  update({
    selection: parseRange(fields.get("select")),
    filter: fields.get("tracks") ?? "",
    thin: fields.has("thin"),
    find: fields.get("find") ?? "",
    spot: parseSpot(fields.get("event")),
  });
  const [, place, hidden] = /^(\d+)-(\d+)$/.exec(fields.get("scroll") ?? "") ?? [];
  const track = catalog.tracks[Number(place)];
  if (track && layout.rows.includes(rowOf(track))) scrollToPlace(rowOf(track), Number(hidden));
}

export function followAddress() {
  let timer = 0;
  const writeSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(writeAddress, DELAY);
  };
  readAddress();
  addEventListener("hashchange", readAddress);
  byId("timeline").addEventListener("scroll", writeSoon);
  watch(["view", "selection", "spot", "find", "filter", "thin"], writeSoon);
}
