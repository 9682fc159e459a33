// Painting a counter's lane, scaled to the values in view.
import { colourOf } from "../base/colour.js";
import { layout } from "./layout.js";
import { box, faintly, fitted, FONTS, pen, write } from "./pen.js";
import { roundedValue } from "../base/text.js";
import { isDark, palette } from "../base/theme.js";

/**
 * @import { Lane, Mark } from "../data/lanes.js"
 * @typedef {Pick<Mark, "left" | "right" | "min" | "max" | "merged">} Reading
 * @import { Projection } from "./paint_marks.js"
 */

const CAPTION_HEIGHT = 14;

/** A value holds until the next. A merged mark covers all of its values, and which of them came
 * last is not known, so the line runs straight on to the next mark.
 * @param {Reading[]} marks @param {(ns: number) => number} xOf @param {(value: number) => number} yOf
 * @param {number} end */
function lineThrough(marks, xOf, yOf, end) {
  const line = new Path2D();
  marks.forEach((mark, i) => {
    const next = marks.at(i + 1);
    const [first, last] = next && next.max < mark.max ? [mark.max, mark.min] : [mark.min, mark.max];
    line.lineTo(xOf(mark.left), yOf(first));
    line.lineTo(mark.merged ? xOf(mark.right) : next ? xOf(next.left) : end, yOf(last));
  });
  return line;
}

/** @param {Lane} lane @param {number} y @param {string} range @param {boolean} lit */
function paintCaption(lane, y, range, lit) {
  pen.font = FONTS.small;
  const middle = y + CAPTION_HEIGHT / 2 + 1;
  const width = write(
    lit ? palette.ink : palette.muted,
    lane.name,
    layout.left,
    middle,
    layout.pixels / 2,
  );
  write(
    palette.muted,
    fitted(range, layout.pixels / 2),
    layout.left + width + 10,
    middle,
    Infinity,
  );
}

/** @param {Lane} lane @param {number} y @param {Projection} projection @param {boolean} lit
 * @param {number} trackEnd The x where the last value stops holding. */
export function paintCounter(lane, y, { scale, offset }, lit, trackEnd) {
  const colour = lit ? colourOf(lane.name, isDark() ? "single" : "line") : palette.line;
  const captioned = lane.height > 2 * CAPTION_HEIGHT;
  const top = y + (captioned ? CAPTION_HEIGHT + 2 : 1),
    bottom = y + lane.height - 2;
  /** @param {number} x */
  const clamped = (x) => Math.min(Math.max(x, layout.left), layout.left + layout.pixels);
  /** @param {number} ns */
  const xOf = (ns) => clamped(offset + ns * scale);

  const numbers = [];
  let low = Infinity,
    high = -Infinity;
  const held = { left: 0, right: 0, min: lane.held, max: lane.held, merged: false };
  const holds = !Number.isNaN(lane.held) && trackEnd > layout.left;
  for (const mark of holds ? [held, ...lane.marks] : lane.marks) {
    if (Number.isNaN(mark.min + mark.max)) {
      box(colour, xOf(mark.left), top, Math.max(xOf(mark.right) - xOf(mark.left), 2), bottom - top);
      continue;
    }
    numbers.push(mark);
    low = Math.min(low, mark.min);
    high = Math.max(high, mark.max);
  }
  const range =
    low > high
      ? ""
      : low < high
        ? `${roundedValue(low)} to ${roundedValue(high)}`
        : roundedValue(low);
  if (captioned) paintCaption(lane, y, range, lit);
  if (!numbers.length) return;

  /** @param {number} value */
  const yOf = (value) =>
    bottom - (bottom - top) * (low < high ? (value - low) / (high - low) : low ? 0.5 : 0);
  const last = numbers[numbers.length - 1];
  const end = last.merged ? xOf(last.right) : Math.max(clamped(trackEnd), xOf(last.left) + 2);
  const line = lineThrough(numbers, xOf, yOf, end);
  pen.strokeStyle = pen.fillStyle = colour;
  pen.lineWidth = 1.5;
  pen.lineJoin = "round";
  pen.stroke(line);
  line.lineTo(end, bottom + 1);
  line.lineTo(xOf(numbers[0].left), bottom + 1);
  faintly(0.3, () => pen.fill(line));
}
