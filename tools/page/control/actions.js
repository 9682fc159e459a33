// What both a key and a button can do.
import { rangeOf } from "../base/time.js";
import { layout, rowsInSight } from "../canvas/layout.js";
import { fold } from "../canvas/timeline.js";
import { state, toggled, update } from "../data/state.js";
import { showAround } from "../data/view.js";
import { goToLongest, unpick } from "./picking.js";

/** @import { Track } from "../data/catalog.js" */

export const ZOOM_STEP = 1.5;

export function zoomToSpot() {
  if (state.spot) showAround(rangeOf(state.spot), state.spot.dur ? 0.1 : 500);
}

export function selectSpot() {
  if (state.spot) update({ selection: rangeOf(state.spot) });
}

export function zoomToSelection() {
  if (state.selection) showAround(state.selection);
}

export const selectView = () => update({ selection: state.view });
export const toggleThin = () => update({ thin: !state.thin });

/** @param {string} name */
export const showHistogramOf = (name) => update({ tab: "histogram", subject: name });

export function showHistogram() {
  const { spot } = state;
  if (spot?.kind === "span" || spot?.kind === "sample") showHistogramOf(spot.name);
}

export function goToLongestNamesake() {
  if (state.spot) goToLongest(state.spot.name, null);
}

export function toggleRate() {
  if (state.spot?.kind === "counter") update({ rates: toggled(state.rates, state.spot.name) });
}

/** @param {Track | undefined} track */
export function togglePin(track = state.spot?.track) {
  if (track) update({ pins: toggled(state.pins, track.id) });
}

/** The row that the key folded last, if nothing was picked. Folding may scroll another to the top. */
let foldedByKey = "";

/** Folds the picked event's track or the first in sight, or unfolds what hides it. */
export function toggleFold() {
  const inSight = rowsInSight();
  const row = state.spot
    ? layout.rowsByTrack.get(state.spot.track)
    : (inSight.find(({ id, folded }) => folded && id === foldedByKey) ??
      inSight.find(({ track, folded }) => track || folded));
  if (!row) return;
  foldedByKey = row.id;
  fold([row.id], !row.folded);
}

/** Folds all processes and traces, or unfolds them if they are all folded. */
export function toggleAllFolds() {
  const headings = layout.rows.filter(({ track }) => !track);
  fold(
    headings.map(({ id }) => id),
    headings.some(({ folded }) => !folded),
  );
}

export function clearOne() {
  if (state.selection) update({ selection: null });
  else if (state.spot) unpick();
  else update({ search: null });
}
