// Paints many boxes at little cost. They are set as pixels in a sheet, which takes one call to the
// canvas for each lane, where a call for each box would take the whole frame. All boxes of a band
// have one height, so a band is a single line of the sheet, which is then stretched. A plot has a
// line for each of the screen's.
import { layout } from "./layout.js";
import { pen } from "./pen.js";

const LINES = 256; // at a time

const sheet = new OffscreenCanvas(1, LINES);
const sheetPen = /** @type {OffscreenCanvasRenderingContext2D} */ (sheet.getContext("2d"));
let image = new ImageData(1, LINES);
let current = { y: 0, height: 0, firstLine: 0, lines: 0 };
/** @type {(typeof current)[]} */
const bands = [];
/** Those of the current band. */
let pixels = new Uint32Array();
let ratio = 1;
let width = 1;

const usedLines = () => (bands.length ? current.firstLine + current.lines : 0);

/** Paints the bands and plots that have been begun. */
export function flushBands() {
  if (!bands.length) return;
  sheetPen.putImageData(image, 0, 0, 0, 0, width, usedLines());
  for (const { y, height, firstLine, lines } of bands)
    pen.drawImage(sheet, 0, firstLine, width, lines, layout.left, y, width / ratio, height);
  bands.length = 0;
}

/** Begins a band across the view, in which fillBand() paints. @param {number} y @param {number} height */
export function beginBand(y, height, lines = 1) {
  if (usedLines() + lines > LINES) flushBands();
  ratio = devicePixelRatio;
  width = Math.ceil(layout.pixels * ratio);
  if (image.width !== width) image = new ImageData((sheet.width = width), LINES);
  const firstLine = usedLines();
  pixels = new Uint32Array(image.data.buffer, 4 * width * firstLine, width * lines).fill(0);
  bands.push((current = { y, height, firstLine, lines }));
}

/** Begins a plot across the view, in which fillPlot() paints. @param {number} y @param {number} height */
export const beginPlot = (y, height) =>
  beginBand(y, height, Math.min(Math.ceil(height * devicePixelRatio), LINES));

/** A box is at least one pixel wide, unless it lies out of view.
 * @param {number} pixel Its colour. @param {number} left @param {number} right On the canvas. */
export function fillBand(pixel, left, right, firstLine = 0, endLine = 1) {
  const end = Math.round((right - layout.left) * ratio);
  const begin = Math.round((left - layout.left) * ratio);
  if (end < 0 || begin > width) return;
  const first = Math.max(Math.min(begin, width - 1), 0);
  const last = Math.min(Math.max(end, first + Math.round(ratio)), width);
  for (let line = firstLine * width; line < endLine * width; line += width)
    for (let x = first; x < last; x++) pixels[line + x] = pixel;
}

/** The same, for a box with a height of its own.
 * @param {number} pixel @param {number} left @param {number} right @param {number} top @param {number} bottom */
export function fillPlot(pixel, left, right, top, bottom) {
  const { y, height, lines } = current;
  const firstLine = Math.max(Math.round(((top - y) * lines) / height), 0);
  const endLine = Math.min(Math.round(((bottom - y) * lines) / height), lines);
  fillBand(pixel, left, right, firstLine, endLine);
}
