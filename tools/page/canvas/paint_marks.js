// Painting a lane of spans, instants, samples or switches.
import { colourOf, INK_ON_COLOUR } from "../base/colour.js";
import { layout } from "./layout.js";
import { box, FONTS, pen, write } from "./pen.js";
import { isDark, palette } from "../base/theme.js";

/**
 * @import { Lane } from "../data/lanes.js"
 * @typedef {{scale: number, offset: number}} Projection
 */

const LABELLED_WIDTH = 28,
  LABELLED_HEIGHT = 12;
const LONELY_ROOM = 12; // pixels on both sides

/** @param {string} colour @param {number} x @param {number} y @param {number} height */
function paintInstant(colour, x, y, height) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.moveTo(x + 0.5, y + height / 2);
  pen.lineTo(x + 0.5 - height / 4, y);
  pen.lineTo(x + 0.5 + height / 4, y);
  pen.fill();
  pen.fillRect(x, y, 1, height);
}

/** @param {Lane} lane @param {number} y @param {Projection} projection
 * @param {(name: string) => boolean} standsOut */
export function paintMarks(lane, y, { scale, offset }, standsOut) {
  const height = lane.height - (lane.height > 4 ? 1 : 0);
  pen.font = FONTS.small;
  const lonelyShade = isDark() ? "single" : "line"; // a pale hairline is easily missed
  for (const [i, mark] of lane.marks.entries()) {
    const left = Math.round(Math.max(offset + mark.left * scale, layout.left));
    const right = Math.round(Math.min(offset + mark.right * scale, layout.left + layout.pixels));
    if (right < left) continue;
    const lit = standsOut(mark.name);
    const room = Math.min(
      mark.left - (lane.marks[i - 1]?.right ?? -Infinity),
      (lane.marks[i + 1]?.left ?? Infinity) - mark.right,
    );
    const lonely = right - left < 2 && room * scale > LONELY_ROOM;
    const shade = lonely ? lonelyShade : mark.merged ? "merged" : "single";
    const colour = !lit
      ? palette.line
      : lane.style === "switch"
        ? palette.muted
        : colourOf(mark.name, shade);
    const width = right - left;
    if (mark.kind === "instant" && !mark.merged) paintInstant(colour, left, y, height);
    else box(colour, left, y, width > 3 && !mark.merged ? width - 1 : Math.max(width, 1), height);
    if (width < LABELLED_WIDTH || height < LABELLED_HEIGHT) continue;
    const x = left + 4;
    const label = mark.merged ? `${mark.name} and others` : mark.name;
    write(lit ? INK_ON_COLOUR : palette.muted, label, x, y + height / 2 + 0.5, right - x - 3);
  }
}
