// The table of `counters`.
import { button, element, named, remark } from "../base/dom.js";
import { clipped, roundedValue, visible } from "../base/text.js";
import { trackOf, trackTitle } from "../data/catalog.js";
import { finite } from "../data/lanes.js";
import { ask } from "../data/server.js";
import { state, toggled, update } from "../data/state.js";
import { LIMIT_WORDS, table } from "./table.js";

/** @import { Question } from "./analysis.js" */

/** @type {Intl.NumberFormatOptions} */
const BRIEF = { notation: "compact", maximumSignificantDigits: 4 };

/** It has room for a few digits, and tells the rest when it is pointed at. @param {unknown} value */
function figure(value) {
  const number = finite(value);
  if (Number.isNaN(number)) return "";
  const size = Math.abs(number);
  const made = element(
    "span",
    "",
    size >= 1e15 || (size && size < 1e-3)
      ? number.toExponential(1)
      : number.toLocaleString("en-US", BRIEF).replace("B", "G"),
  );
  made.title = roundedValue(number);
  return made;
}

/** @param {Question} question */
export async function showCounters(
  { words, showCommand, signal },
  ifNone = "There are no counters here.",
) {
  const all = [...words, ...LIMIT_WORDS];
  const rows = await ask("counters", all, signal);
  if (rows.length || state.tab === "counters") showCommand("counters", all);
  if (!rows.length) return remark(ifNone);
  const lines = rows.map((row) => {
    const { name } = row;
    const track = trackOf(row);
    const sharesName = rows.some(
      (other) => other !== row && other.name === name && trackOf(other) === track,
    );
    const find = () => update({ search: { by: "name", value: name, range: state.selection } });
    const cell = element(
      "div",
      "cell",
      button("plain", named(name), `Find ${clipped(name, 500)}`, find),
      button("link extra", "rate", "Draw its change per second, or its value", () =>
        update({ rates: toggled(state.rates, name) }),
      ),
    );
    const owner =
      (track ? trackTitle(track) : "") + (row.series && sharesName ? ` #${row.series}` : "");
    const ownerCell = Object.assign(element("span", "", owner), { title: visible(owner) });
    return [cell, ownerCell, ...[row.min, row.mean, row.max, row.delta, row.rate].map(figure)];
  });
  return table(2, ["counter", "track", "min", "mean", "max", "change", "per s"], lines);
}
