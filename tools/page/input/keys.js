// The keyboard. The help in index.html and docs/timeline.md list the same keys.
import { byId, inputById } from "../base/dom.js";
import { overlapOf, rangeOf } from "../base/time.js";
import { AXIS_HEIGHT, layout, scrollBy } from "../canvas/layout.js";
import { hideTooltip } from "../canvas/tooltip.js";
import * as actions from "../control/actions.js";
import { goToLink, goToParent } from "../control/picking.js";
import { stepSearch } from "../control/searching.js";
import { walkAcrossLanes, walkAlongLane } from "../control/walking.js";
import { state } from "../data/state.js";
import { bringIntoView, fractionAt, pan, showWhole, zoom } from "../data/view.js";
import { showHelp } from "../panels/header.js";
import { pointedPlace } from "./pointer.js";

const PAN_STEP = 0.15;
const NEAR = 40; // pixels

/** Zooming holds on to the picked event, unless the pointer has since been moved away from it.
 * @param {number} factor */
function zoomByKey(factor) {
  const { spot } = state;
  const seen = spot && overlapOf(rangeOf(spot), state.view);
  const pointed = pointedPlace();
  if (!spot || !seen || seen.from >= seen.to) return zoom(factor, pointed?.fraction);
  const [left, right] = [fractionAt(seen.from), fractionAt(seen.to)];
  const wanted = pointed?.spot === spot ? pointed.fraction : (left + right) / 2;
  const held = Math.min(Math.max(wanted, left), right);
  if (Math.abs(held - wanted) * layout.pixels > NEAR) return zoom(factor, wanted);
  zoom(factor, held === wanted ? held : (left + right) / 2);
  bringIntoView(rangeOf(spot));
}

/** @param {number} pages */
const scrollPages = (pages) =>
  scrollBy(0.9 * pages * (layout.height - AXIS_HEIGHT - layout.fixedHeight));

/** @type {Partial<Record<string, () => void>>} */
const COMMANDS = {
  w: () => zoomByKey(1 / actions.ZOOM_STEP),
  s: () => zoomByKey(actions.ZOOM_STEP),
  a: () => pan(-PAN_STEP),
  d: () => pan(PAN_STEP),
  0: showWhole,
  f: actions.zoomToSpot,
  m: actions.selectSpot,
  r: actions.selectView,
  z: actions.zoomToSelection,
  n: () => stepSearch(1),
  p: () => stepSearch(-1),
  u: goToParent,
  l: goToLink,
  g: actions.goToLongestNamesake,
  h: actions.showHistogram,
  v: actions.toggleRate,
  b: () => actions.togglePin(),
  c: actions.toggleFold,
  x: actions.toggleAllFolds,
  t: actions.toggleThin,
  escape: actions.clearOne,
  "/": () => {
    inputById("find").focus();
    inputById("find").select();
  },
  "?": showHelp,
};

/** @type {Partial<Record<string, () => void>>} */
const MOVES = {
  arrowleft: () => walkAlongLane(-1),
  arrowright: () => walkAlongLane(1),
  arrowup: () => walkAcrossLanes(-1),
  arrowdown: () => walkAcrossLanes(1),
  pageup: () => scrollPages(-1),
  pagedown: () => scrollPages(1),
};

/** @param {KeyboardEvent} event */
function actionFor({ key, target }) {
  const name = key.toLowerCase();
  const isIn = (/** @type {string} */ selector) =>
    target instanceof Element && target.matches(selector);
  if (isIn("input:not([type=checkbox]), select"))
    return name === "escape" && (() => byId("timeline").focus());
  // A panel that was reached with Tab scrolls, and the divider moves.
  return COMMANDS[name] ?? (!isIn("#divider, .content[data-tabbed]") && MOVES[name]);
}

export function listenToKeys() {
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]"))
      return;
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    hideTooltip();
    action();
  });
  for (const panel of document.querySelectorAll(".content"))
    panel.addEventListener("focus", () =>
      panel.toggleAttribute("data-tabbed", panel.matches(":focus-visible")),
    );
}
