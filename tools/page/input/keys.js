// The keyboard. The help in index.html and docs/timeline.md list the same keys.
import {
  selectSpot,
  selectView,
  toggleThin,
  ZOOM_STEP,
  zoomToSelection,
  zoomToSpot,
} from "./actions.js";
import { byId, inputById } from "../base/dom.js";
import { showHelp } from "../panels/header.js";
import { rowOf, scrollPlace } from "../canvas/layout.js";
import { unpick } from "../data/pick.js";
import { pointedFraction } from "./pointer.js";
import { stepSearch } from "../panels/search.js";
import { state, update } from "../data/state.js";
import { fold } from "../canvas/timeline.js";
import { hideTooltip } from "../canvas/tooltip.js";
import { fractionAt, pan, showWhole, zoom } from "../data/view.js";
import { walkAcrossLanes, walkAlongLane } from "./walk.js";

const PAN_STEP = 0.15;

/** Zooming holds on to the pointer, or else to the picked event. */
function anchor() {
  const picked = state.spot ? fractionAt(state.spot.start + state.spot.dur / 2n) : -1;
  return pointedFraction() ?? (picked >= 0 && picked <= 1 ? picked : 0.5);
}

function toggleFold() {
  const row = state.spot ? rowOf(state.spot.track) : scrollPlace()?.row;
  if (row) fold(row, !row.folded);
}

function clearOne() {
  if (state.selection) update({ selection: null });
  else if (state.spot) unpick();
  else update({ find: "" });
}

/** @type {Partial<Record<string, () => void>>} */
const ANYWHERE = {
  w: () => zoom(1 / ZOOM_STEP, anchor()),
  s: () => zoom(ZOOM_STEP, anchor()),
  a: () => pan(-PAN_STEP),
  d: () => pan(PAN_STEP),
  0: showWhole,
  f: zoomToSpot,
  m: selectSpot,
  r: selectView,
  z: zoomToSelection,
  n: () => stepSearch(1),
  p: () => stepSearch(-1),
  c: toggleFold,
  t: toggleThin,
  escape: clearOne,
  "/": () => {
    inputById("find").focus();
    inputById("find").select();
  },
  "?": showHelp,
};

/** Elsewhere, these scroll. @type {Partial<Record<string, () => void>>} */
const ON_TIMELINE = {
  arrowleft: () => walkAlongLane(-1),
  arrowright: () => walkAlongLane(1),
  arrowup: () => walkAcrossLanes(-1),
  arrowdown: () => walkAcrossLanes(1),
};

export function listenToKeys() {
  document.addEventListener("keydown", (event) => {
    const { target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]"))
      return;
    const key = event.key.toLowerCase();
    const action =
      target instanceof HTMLInputElement
        ? key === "escape" && (() => byId("timeline").focus())
        : (ANYWHERE[key] ?? (target === byId("timeline") && ON_TIMELINE[key]));
    if (!action) return;
    event.preventDefault();
    hideTooltip();
    action();
  });
}
