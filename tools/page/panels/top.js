// The table of `top`, by any keys. A row leads to its events.
import { button, byId, element, inputById, named, offer, withBar } from "../base/dom.js";
import { stringify } from "../base/json.js";
import { Latest } from "../base/latest.js";
import { baseName, clipped, grouped, percent } from "../base/text.js";
import { roundedTime } from "../base/time.js";
import { showHistogramOf } from "../control/actions.js";
import { goToLongest } from "../control/picking.js";
import { hasSeveralTraces, trackTitle } from "../data/catalog.js";
import { wordsForKey } from "../data/matches.js";
import { ask } from "../data/server.js";
import { state, update, watch } from "../data/state.js";
import { showCounters } from "./counters.js";
import { argKeys } from "./filter_bar.js";
import { LIMIT_WORDS, table } from "./table.js";

/**
 * @import { TopRow } from "../data/server.js"
 * @import { Question } from "./analysis.js"
 */

const FIGURES = /** @type {const} */ (["self", "total", "count", "mean", "max"]);
const KEYS = [
  "name",
  "cat",
  "track",
  "process",
  "name,caller",
  "track,name",
  "launcher",
  "launcher,name",
];

/** @param {TopRow} row @param {string} key */
function valueOf(row, key) {
  const value = row[key];
  return typeof value === "string" ? value : stringify(value);
}

/** @param {TopRow} row @param {string} key */
function labelOf(row, key) {
  const value = valueOf(row, key);
  if (row[key] === null) return element("span", "muted", "none");
  if (["name", "caller", "launcher"].includes(key)) return named(value);
  if (key === "track" || key === "process")
    return trackTitle({ key: value, label: String(row[`${key}_name`] ?? "") });
  return key === "trace" ? baseName(value) : value;
}

/** A click finds the events that have this value. @param {TopRow} row @param {string} key */
function cellOf(row, key) {
  const value = valueOf(row, key);
  if (row[key] === null || !wordsForKey(key, value))
    return element("div", "cell", labelOf(row, key));
  const find = () => update({ search: { by: key, value, range: state.selection } });
  const hasSpans = key === "name" && row.mean !== null;
  return element(
    "div",
    "cell",
    button("plain", labelOf(row, key), `Find ${clipped(value, 500)}`, find),
    hasSpans &&
      button("link extra", "longest", "Go to the longest", () =>
        goToLongest(value, state.selection),
      ),
    hasSpans &&
      button("link extra", "histogram", "Show its durations", () => showHistogramOf(value)),
  );
}

/** @param {Question} question */
export async function showTop(question) {
  const { by } = state;
  const sort = FIGURES.find((figure) => figure === state.sort) ?? "self";
  const words = [
    ...question.words,
    ...question.adding,
    ...(by === "name" ? [] : ["--by", by]),
    ...(sort === "self" ? [] : ["--sort", sort]),
    ...LIMIT_WORDS,
  ];
  question.showCommand("top", words);
  const rows = await ask("top", words, question.signal);
  if (!rows.length) return showCounters(question, "There are no spans, samples or counters here.");
  const keys = by.split(",");
  // Samples have no mean.
  const shown = FIGURES.filter((each) => each === sort || rows.some((row) => row[each] !== null));
  const headings = shown.map((figure) =>
    button(`plain ${figure}${figure === sort ? " sorted" : ""}`, figure, `Sort by ${figure}`, () =>
      update({ sort: figure }),
    ),
  );
  const lines = rows.map((row) => {
    const cells = keys.map((key) => cellOf(row, key));
    withBar(cells[cells.length - 1], Number(row[sort]) / (Number(rows[0][sort]) || 1));
    const figures = shown.map((figure) =>
      figure === "count" ? grouped(row.count) : row[figure] !== null && roundedTime(row[figure]),
    );
    return [
      ...cells,
      row.share !== null && element("span", "muted", percent(row.share)),
      ...figures,
    ];
  });
  return table(keys.length, [...keys, "share", ...headings], lines);
}

export function startTop() {
  const input = inputById("by");
  const suggesting = new Latest();
  const keys = [...KEYS, ...(hasSeveralTraces() ? ["trace", "trace,name"] : [])];
  /** @param {string[]} more */
  const suggest = (more) =>
    offer(
      "by-values",
      [...keys, ...more].map((key) => [key]),
    );
  suggest([]);
  // A datalist offers only what holds the text, so the field is emptied while it has the focus.
  input.addEventListener("focus", () => {
    Object.assign(input, { value: "", placeholder: state.by });
    void suggesting.run(async (signal) =>
      suggest((await argKeys(signal)).map((key) => `arg:${key}`)),
    );
  });
  input.addEventListener("change", () => {
    if (input.value.trim()) update({ by: input.value.trim() });
    byId("timeline").focus();
  });
  input.addEventListener("blur", () => {
    suggesting.abandon();
    input.value = state.by;
  });
  watch(["by"], () => (input.value = state.by));
}
