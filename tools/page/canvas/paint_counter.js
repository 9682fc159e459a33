// Painting a counter's lane, scaled to the values in view.
import { faintPixel, hueOf, PIXELS } from "../base/colour.js";
import { roundedValue } from "../base/text.js";
import { isDark, palette, palettePixels } from "../base/theme.js";
import { catalog } from "../data/catalog.js";
import { slopesOf } from "../data/rates.js";
import { state } from "../data/state.js";
import { beginPlot, fillPlot } from "./bands.js";
import { layout, xOf } from "./layout.js";
import { FONTS, pen, widthOf, write } from "./pen.js";

/**
 * @import { Lane } from "../data/lanes.js"
 * @import { Projection } from "./layout.js"
 * @typedef {{left: number, right: number, min: number, max: number, last: number}} Step
 * Values within [min, max] from `left` to `right`, and then `last` until the next step.
 */

const CAPTION_HEIGHT = 13;

/** @param {Lane} lane @returns {Step[]} */
const rateSteps = (lane) =>
  slopesOf(lane).map(({ left, right, rate }) => ({
    left,
    right,
    min: rate,
    max: rate,
    last: rate,
  }));

/** @param {Lane} lane @param {number} y @param {string} range @param {boolean} isLit */
function paintCaption(lane, y, range, isLit) {
  pen.font = FONTS.small;
  const middle = y + CAPTION_HEIGHT / 2;
  const label = write(
    isLit ? palette.ink : palette.muted,
    lane.label,
    layout.left,
    middle,
    layout.pixels / 2,
  );
  write(palette.muted, range, layout.left + widthOf(label) + 10, middle, layout.pixels / 2);
}

/** @param {number} pixel @param {Step[]} steps @param {(ns: number) => number} xAt
 * @param {(value: number) => number} yAt @param {number} end @param {number} bottom */
function paintSteps(pixel, steps, xAt, yAt, end, bottom) {
  /** @param {number} i */
  const endOf = (i) => (i + 1 < steps.length ? xAt(steps[i + 1].left) : end);
  /** @param {Step} step */
  const heldAfter = ({ last, max }) => yAt(Number.isNaN(last) ? max : last);
  steps.forEach((step, i) => {
    const from = xAt(step.left),
      to = endOf(i);
    if (to > from) fillPlot(faintPixel(pixel), from, to, heldAfter(step), bottom);
  });
  let before = heldAfter(steps[0]);
  for (let i = 0; i < steps.length; i++) {
    const { left, right, min, max } = steps[i];
    const from = xAt(left),
      settles = xAt(right),
      to = endOf(i);
    const high = yAt(max),
      low = yAt(min),
      held = heldAfter(steps[i]);
    fillPlot(pixel, from, from + 1, Math.min(high, before), Math.max(low, before) + 1);
    if (settles > from + 1) fillPlot(pixel, from, settles, high, low + 1);
    if (to > settles) fillPlot(pixel, settles, to, held, held + 1);
    before = held;
  }
}

/** @param {Lane} lane @param {number} y @param {Projection} projection @param {boolean} isLit */
export function paintCounter(lane, y, { scale, offset }, isLit) {
  const pixel = isLit ? PIXELS[isDark() ? "single" : "line"][hueOf(lane.name)] : palettePixels.line;
  const isRate = state.rates.includes(lane.name);
  const hasCaption = lane.height > 2 * CAPTION_HEIGHT;
  const top = y + (hasCaption ? CAPTION_HEIGHT : 1),
    bottom = y + lane.height - 2;
  /** @param {number} x */
  const clamped = (x) =>
    Math.round(Math.min(Math.max(x, layout.left), layout.left + layout.pixels));
  /** @param {number} ns */
  const xAt = (ns) => clamped(offset + ns * scale);

  const steps = isRate
    ? rateSteps(lane)
    : lane.marks.filter(({ min, max }) => !Number.isNaN(min + max));
  const low = steps.reduce((lowest, { min }) => Math.min(lowest, min), Infinity);
  const high = steps.reduce((highest, { max }) => Math.max(highest, max), -Infinity);
  const range =
    low < high
      ? `${roundedValue(low)} to ${roundedValue(high)}`
      : low === high
        ? roundedValue(low)
        : "";
  if (hasCaption) paintCaption(lane, y, isRate ? `${range} per second` : range, isLit);

  /** @param {number} value */
  const yAt = (value) =>
    Math.round(
      bottom - (bottom - top) * (low < high ? (value - low) / (high - low) : low ? 0.5 : 0),
    );
  beginPlot(top, bottom + 1 - top);
  if (steps.length) {
    const last = xAt(steps[steps.length - 1].right);
    const end = isRate ? last : Math.max(clamped(xOf(catalog.end)), last + 2);
    paintSteps(pixel, steps, xAt, yAt, end, bottom + 1);
  }
  for (const { left, right, min, max } of lane.marks)
    if (Number.isNaN(min + max))
      fillPlot(pixel, xAt(left), Math.max(xAt(right), xAt(left) + 2), top, bottom);
}
