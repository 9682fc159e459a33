// JSON whose integers stay exact: one that a double cannot hold becomes a bigint.

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const MARK = `integer-${crypto.getRandomValues(new Uint32Array(4)).join("-")}:`; // in no trace

/** @param {string} token */
function markIfLarge(token) {
  const large = /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));
  return large ? `"${MARK}${token}"` : token;
}

/** @param {string} _key @param {unknown} value */
function unmark(_key, value) {
  const marked = typeof value === "string" && value.startsWith(MARK);
  return marked ? BigInt(value.slice(MARK.length)) : value;
}

/** @param {string} text A value on each line. @returns {unknown[]} */
export function parseLines(text) {
  const array = `[${text.trimEnd().replaceAll("\n", ",")}]`;
  if (!/[:,[-]\d{16}/.test(array)) return JSON.parse(array);
  return JSON.parse(array.replace(STRING_OR_NUMBER, markIfLarge), unmark);
}

/** @param {unknown} value @returns {string} */
export function stringify(value) {
  if (Array.isArray(value)) return `[${value.map(stringify).join(", ")}]`;
  if (typeof value !== "object" || value === null)
    return typeof value === "bigint" ? String(value) : JSON.stringify(value);
  const members = Object.entries(value).map(
    ([key, each]) => `${stringify(key)}: ${stringify(each)}`,
  );
  return `{${members.join(", ")}}`;
}
