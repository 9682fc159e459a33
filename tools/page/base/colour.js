// The colour of a name, which is the one that `traceseek plot` gives it.

/** Saturation and lightness, in percent. */
const SHADES = { single: [62, 72], merged: [44, 75], line: [60, 42] };
const HUES = 360;

/** @typedef {keyof typeof SHADES} Shade */

export const INK_ON_COLOUR = "#14171c";

const encoder = new TextEncoder();
/** @type {Map<string, number>} */
const hues = new Map();

/** @param {string} name */
export function hueOf(name) {
  let hue = hues.get(name);
  if (hue === undefined) {
    let hash = 0x811c9dc5; // FNV-1a
    for (const byte of encoder.encode(name)) hash = Math.imul(hash ^ byte, 0x01000193);
    hues.set(name, (hue = (hash >>> 0) % HUES));
  }
  return hue;
}

/** @param {string} name @param {Shade} shade */
export const colourOf = (name, shade = "single") =>
  `hsl(${hueOf(name)} ${SHADES[shade][0]}% ${SHADES[shade][1]}%)`;

/** A pixel of an ImageData, as one number. @param {number[]} channels Red, green, blue. */
const pixelOf = (channels, alpha = 255) =>
  new Uint32Array(Uint8Array.of(...channels, alpha).buffer)[0];

const FAINT = pixelOf([255, 255, 255], 72);

/** The same colour, but mostly transparent. @param {number} pixel */
export const faintPixel = (pixel) => pixel & FAINT;

/** @param {string} colour As in "#1b1f27". */
export const pixelOfHex = (colour) =>
  pixelOf([1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16)));

/** @param {Shade} shade */
function pixelsOfShade(shade) {
  const [saturation, lightness] = SHADES[shade].map((percent) => percent / 100);
  const reach = saturation * Math.min(lightness, 1 - lightness);
  /** @param {number} hour The hue on a dial of twelve, turned so that a channel peaks at 0. */
  const channel = (hour) =>
    Math.round(255 * (lightness - reach * Math.max(Math.min(hour - 3, 9 - hour, 1), -1)));
  return Uint32Array.from({ length: HUES }, (_, hue) =>
    pixelOf([0, 8, 4].map((turn) => channel((turn + hue / 30) % 12))),
  );
}

/** The same colours as pixels, by shade and hue. */
export const PIXELS = {
  single: pixelsOfShade("single"),
  merged: pixelsOfShade("merged"),
  line: pixelsOfShade("line"),
};
