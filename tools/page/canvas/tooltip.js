// What the pointer rests on.
import { trackTitle } from "../data/catalog.js";
import { byId, element, fill, named } from "../base/dom.js";
import { counted, roundedValue } from "../base/text.js";
import { exactTime, roundedTime } from "../base/time.js";

/**
 * @import { Track } from "../data/catalog.js"
 * @import { Mark } from "../data/lanes.js"
 */

const GAP = 14;
const tooltip = byId("tooltip");

/** @param {MouseEvent} pointer @param {Node | string} title @param {string} remark */
function show(pointer, title, remark) {
  fill(tooltip, element("strong", "", title), element("div", "muted", remark));
  tooltip.hidden = false;
  const fitsBelow = pointer.clientY + GAP + tooltip.offsetHeight < innerHeight;
  tooltip.style.left = `${Math.max(Math.min(pointer.clientX + GAP, innerWidth - tooltip.offsetWidth - GAP), 0)}px`;
  tooltip.style.top = `${fitsBelow ? pointer.clientY + GAP : pointer.clientY - GAP - tooltip.offsetHeight}px`;
}

/** @param {Mark} mark */
function remarkOn({ kind, merged, start, dur, min, max }) {
  const when = `at ${exactTime(start)}`;
  if (kind === "counter" && !Number.isNaN(min + max))
    return min < max
      ? `${roundedValue(min)} to ${roundedValue(max)}, in several records`
      : `${roundedValue(min)} ${when}`;
  if (merged) return "and others too close to tell apart: zoom in, or click for one";
  const what = kind === "switch" ? " off the CPU" : kind === "sample" ? " of samples in view," : "";
  return dur ? `${roundedTime(dur)}${what} ${when}` : `${kind} ${when}`;
}

/** @param {MouseEvent} pointer @param {Mark} mark */
export const describeMark = (pointer, mark) => show(pointer, named(mark.name), remarkOn(mark));

/** @param {MouseEvent} pointer @param {Track} track */
export const describeTrack = (pointer, track) =>
  show(pointer, trackTitle(track), `${counted(track.events, "event")} in ${track.trace.path}`);

export function hideTooltip() {
  tooltip.hidden = true;
}
