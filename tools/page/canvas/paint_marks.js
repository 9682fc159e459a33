// Painting a lane of spans, instants or samples: first its boxes, and then what lies on them.
import { colourOf, INK_ON_COLOUR, PIXELS } from "../base/colour.js";
import { isDark, palette, palettePixels } from "../base/theme.js";
import { beginBand, beginPlot, fillBand, fillPlot } from "./bands.js";
import { layout } from "./layout.js";
import { box, FONTS, pen, widthOf, write } from "./pen.js";

/**
 * @import { Lane, Mark } from "../data/lanes.js"
 * @import { Projection } from "./layout.js"
 * @typedef {(name: string) => boolean} Highlight Whether a name keeps its colour.
 */

const LABELLED_WIDTH = 28,
  LABELLED_RUN = 48,
  LABELLED_HEIGHT = 12;
const WIDEST_GAP_IN_RUN = 2;
const POINTER_SIZE = 8;
const LONELY_ROOM = 12; // pixels on both sides

/** A lane's boxes leave a line free below them. @param {number} height Of the lane. */
export const boxHeight = (height) => height - (height > 4 ? 1 : 0);

/** @param {Mark[]} marks @param {number} y @param {number} height @param {Projection} projection
 * @param {Highlight} isLit */
export function paintBoxes(marks, y, height, { scale, offset }, isLit) {
  const lonelyShade = isDark() ? PIXELS.single : PIXELS.line; // a pale hairline is easily missed
  beginBand(y, height);
  let before = -Infinity;
  for (let i = 0; i < marks.length; i++) {
    const mark = marks[i];
    const left = offset + mark.left * scale,
      right = offset + mark.right * scale;
    const after = i + 1 < marks.length ? offset + marks[i + 1].left * scale : Infinity;
    const isLonely = right - left < 2 && Math.min(left - before, after - right) > LONELY_ROOM;
    const shade = isLonely ? lonelyShade : mark.merged ? PIXELS.merged : PIXELS.single;
    const gap = right - left > 3 && !mark.merged ? 1 : 0;
    fillBand(isLit(mark.name) ? shade[mark.hue] : palettePixels.line, left, right - gap);
    before = right;
  }
  if (height >= LABELLED_HEIGHT) paintPointers(marks, y, { scale, offset }, isLit);
}

/** An instant has a triangle above its hairline.
 * @param {Mark[]} marks @param {number} y @param {Projection} projection @param {Highlight} isLit */
function paintPointers(marks, y, { scale, offset }, isLit) {
  const instants = marks.filter(({ kind, merged }) => kind === "instant" && !merged);
  const step = 1 / devicePixelRatio;
  if (instants.length) beginPlot(y, POINTER_SIZE);
  for (const { name, hue, left } of instants) {
    const pixel = isLit(name) ? PIXELS.line[hue] : palettePixels.line;
    const middle = Math.round(offset + left * scale) + 0.5;
    if (middle < layout.left) continue;
    for (let down = 0; down < POINTER_SIZE; down += step) {
      const reach = (POINTER_SIZE - down - step / 2) / 2;
      fillPlot(pixel, middle - reach, middle + reach, y + down, y + down + step);
    }
  }
}

/** @param {string} colour @param {string} name @param {number} left @param {number} right @param {number} y */
export function paintLabel(colour, name, left, right, y) {
  const x = Math.max(left, layout.left) + 4;
  const room = Math.min(right, layout.left + layout.pixels) - x - 3;
  if (room >= LABELLED_WIDTH - 7) write(colour, name, x, y + 0.5, room);
}

/** A label in italics covers many events, most of which have that name.
 * @param {Lane} lane @param {number} y @param {Projection} projection @param {Highlight} isLit */
export function paintLabels({ marks, height }, y, { scale, offset }, isLit) {
  if (height < LABELLED_HEIGHT) return;
  /** @param {Mark} mark */
  const isWide = (mark) => !mark.merged && (mark.right - mark.left) * scale >= LABELLED_WIDTH;
  pen.font = FONTS.small;
  for (let first = 0, end; first < marks.length; first = end) {
    const mark = marks[first];
    const { name } = mark;
    let { right } = mark;
    for (
      end = first + 1;
      !isWide(mark) && end < marks.length;
      right = Math.max(right, marks[end++].right)
    ) {
      const next = marks[end];
      if (next.name !== name || isWide(next) || (next.left - right) * scale > WIDEST_GAP_IN_RUN)
        break;
    }
    const x = offset + mark.left * scale;
    const isRun = !isWide(mark) && (right - mark.left) * scale >= LABELLED_RUN;
    if (!isRun && !isWide(mark)) continue;
    if (isRun) {
      // The gaps of a run would cut through its letters.
      pen.font = FONTS.slanted;
      const from = Math.max(x, layout.left) + 2;
      const width = Math.min(widthOf(name.slice(0, 200)) + 5, offset + right * scale - from);
      if (width >= LABELLED_WIDTH)
        box(isLit(name) ? colourOf(name, "merged") : palette.line, from, y + 2, width, height - 5);
    }
    paintLabel(
      isLit(name) ? INK_ON_COLOUR : palette.muted,
      name,
      x,
      offset + right * scale,
      y + boxHeight(height) / 2,
    );
    if (isRun) pen.font = FONTS.small;
  }
}
