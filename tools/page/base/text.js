// A trace's text, made fit to show.

/** Spells out the characters that are invisible or reorder a line, as the command does.
 * @param {string} text */
export function visible(text) {
  return text.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, (character) => {
    if ("\t\n\r".includes(character)) return JSON.stringify(character).slice(1, -1);
    const code = character.charCodeAt(0);
    const [letter, width] = code < 0x80 ? ["x", 2] : ["u", 4];
    return `\\${letter}${code.toString(16).padStart(width, "0")}`;
  });
}

/** @param {number | bigint | string} count */
export const grouped = (count) => String(count).replace(/\B(?=(\d{3})+$)/g, ",");

/** @param {number | bigint} count @param {string} noun */
export const counted = (count, noun) =>
  `${grouped(count)} ${noun}${Number(count) === 1 ? "" : "s"}`;

/** A counter's value, to about six digits. @param {number} value */
export function roundedValue(value) {
  const size = Math.abs(value);
  if (size >= 1e15 || (size && size < 1e-4)) return value.toExponential(3);
  const rounded = size >= 1e5 ? Math.round(value) : Number(value.toPrecision(6));
  return String(rounded).replace(/\d+/, grouped);
}

/** @param {number} share From 0 to 1. */
export const percent = (share) => `${(100 * share).toFixed(1)}%`;

/** As in "11.2 GB". @param {number} bytes */
export function roundedSize(bytes) {
  const unit = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), 4);
  return `${Number((bytes / 1000 ** unit).toPrecision(3))} ${["bytes", "kB", "MB", "GB", "TB"][unit]}`;
}

/** @param {string} text @param {number} most */
export const clipped = (text, most) => (text.length > most ? `${text.slice(0, most)}…` : text);

/** @param {string} path */
export const baseName = (path) => path.replace(/\/+$/, "").replace(/.*\//s, "");

/** Finds `text` as it stands, in a regular expression of POSIX or of JavaScript.
 * @param {string} text */
export const literalPattern = (text) => text.replace(/[\\^$.*+?()[{|]/g, "\\$&");
