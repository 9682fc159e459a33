// The canvas, and the few strokes that everything on it is made of.
import { byId } from "../base/dom.js";
import { visible } from "../base/text.js";

export const canvas = /** @type {HTMLCanvasElement} */ (byId("canvas"));
export const pen = /** @type {CanvasRenderingContext2D} */ (
  canvas.getContext("2d", { alpha: false })
);

export const FONTS = {
  small: "11px system-ui, sans-serif",
  slanted: "italic 11px system-ui, sans-serif",
  plain: "12px system-ui, sans-serif",
  bold: "600 12px system-ui, sans-serif",
};

/** The first use of a font takes milliseconds, which can pass while the server answers. */
export function loadFonts() {
  for (const font of Object.values(FONTS)) Object.assign(pen, { font }).measureText("0");
}

/** Gives the canvas a size in CSS pixels, and a pixel for each of the screen's.
 * @param {number} width @param {number} height */
export function sizeCanvas(width, height) {
  const across = Math.round(width * devicePixelRatio),
    down = Math.round(height * devicePixelRatio);
  if (canvas.width !== across || canvas.height !== down) {
    Object.assign(canvas, { width: across, height: down });
    Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  }
  pen.imageSmoothingEnabled = false;
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.textBaseline = "middle";
}

/** @param {string} colour @param {number} x @param {number} y @param {number} width @param {number} height */
export function box(colour, x, y, width, height) {
  pen.fillStyle = colour;
  pen.fillRect(x, y, width, height);
}

/** @param {number} alpha @param {() => void} draw */
export function faintly(alpha, draw) {
  const before = pen.globalAlpha;
  pen.globalAlpha *= alpha;
  draw();
  pen.globalAlpha = before;
}

/** Draws only within a box.
 * @param {number} x @param {number} y @param {number} width @param {number} height @param {() => void} draw */
export function within(x, y, width, height, draw) {
  pen.save();
  pen.beginPath();
  pen.rect(x, y, width, height);
  pen.clip();
  draw();
  pen.restore();
}

/** @param {string} colour @param {...number[]} corners */
export function polygon(colour, ...corners) {
  pen.fillStyle = colour;
  pen.beginPath();
  for (const [x, y] of corners) pen.lineTo(x, y);
  pen.fill();
}

/** As much of the text as fits, in the current font. @param {string} text @param {number} room */
export function fitted(text, room) {
  let shown = visible(text.slice(0, room / 2)); // no letter is narrower than 2 pixels
  let width = pen.measureText(shown).width;
  if (width <= room) return shown;
  for (let kept = shown.length; width > room; width = pen.measureText(shown).width) {
    kept = Math.min(Math.floor((kept * room) / width), kept - 1);
    if (kept < 2) return "";
    shown = `${shown.slice(0, kept)}…`;
  }
  return shown;
}

/** Writes what fits, with its middle at the height `y`, and gives that.
 * @param {string} colour @param {string} text @param {number} x @param {number} y @param {number} room */
export function write(colour, text, x, y, room) {
  const shown = fitted(text, room);
  pen.fillStyle = colour;
  pen.fillText(shown, x, y);
  return shown;
}

/** @param {string} text */
export const widthOf = (text) => pen.measureText(text).width;
