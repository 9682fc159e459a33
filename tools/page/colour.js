// The colour of a name, which is the one that `traceseek plot` gives it.

const encoder = new TextEncoder();
/** @type {Map<string, string>} */
const known = new Map();

export const INK_ON_COLOUR = "#14171c";

/** @param {string} name */
export function colourOf(name) {
  let colour = known.get(name);
  if (!colour) {
    let hash = 0x811c9dc5; // FNV-1a
    for (const byte of encoder.encode(name)) hash = Math.imul(hash ^ byte, 0x01000193);
    known.set(name, (colour = `hsl(${(hash >>> 0) % 360} 60% 70%)`));
  }
  return colour;
}
