// What both a key and a button can do.
import { state, update } from "../data/state.js";
import { rangeOf } from "../base/time.js";
import { showAround } from "../data/view.js";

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
