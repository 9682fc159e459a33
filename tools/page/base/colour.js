// The colour of a name, which is the one that `traceseek plot` gives it.

/** Saturation and lightness. */
const SHADES = { single: "62% 72%", merged: "44% 75%", line: "60% 42%" };

export const INK_ON_COLOUR = "#14171c";

const encoder = new TextEncoder();
/** @type {Map<string, number>} */
const hues = new Map();

/** @param {string} name */
function hueOf(name) {
  let hue = hues.get(name);
  if (hue === undefined) {
    let hash = 0x811c9dc5; // FNV-1a
    for (const byte of encoder.encode(name)) hash = Math.imul(hash ^ byte, 0x01000193);
    hues.set(name, (hue = (hash >>> 0) % 360));
  }
  return hue;
}

/** @param {string} name @param {keyof typeof SHADES} shade */
export const colourOf = (name, shade = "single") => `hsl(${hueOf(name)} ${SHADES[shade]})`;
