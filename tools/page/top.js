// The panel about the selected range: where its time went, and its slice.
import { selectView, zoomToSelection } from "./actions.js";
import { tracksHolding } from "./catalog.js";
import { colourOf } from "./colour.js";
import { commandBox } from "./command.js";
import { byId, element, fill, messageOf, named, onClick } from "./dom.js";
import { Latest } from "./latest.js";
import { ask, sliceAddress } from "./server.js";
import { state, update, watch } from "./state.js";
import { grouped, visible } from "./text.js";
import { exactTime, lengthOf, roundedTime } from "./time.js";
import { windowWords } from "./words.js";

/**
 * @import { TopRow } from "./server.js"
 * @typedef {"self" | "total" | "count" | "max"} Column
 */

/** @type {Column[]} */
const COLUMNS = ["self", "total", "count", "max"];
const ROWS = 50;
const SETTLING = 80; // ms, so that a drag does not ask at every pixel

const panel = byId("top");
const asking = new Latest((error) => fill(panel, element("p", "alarm", messageOf(error))));
const showCommand = commandBox("top");
let sort = COLUMNS[0];

/** @param {Node | string} label @param {() => void} action */
function buttonFor(label, action) {
  const button = element("button", "", label);
  button.addEventListener("click", action);
  return button;
}

/** @param {Column} column */
function headingOf(column) {
  const heading = element(
    "th",
    "",
    buttonFor(column, () => {
      sort = column;
      panel.focus();
      refresh();
    }),
  );
  if (column === sort) heading.ariaSort = "descending";
  return heading;
}

/** @param {TopRow} row @param {TopRow} first */
function lineFor(row, first) {
  const name = buttonFor(named(row.name), () => update({ find: row.name }));
  name.title = `Find ${visible(row.name)}`;
  const share = element("div", "share");
  share.style.width = `${(100 * Number(row[sort])) / (Number(first[sort]) || 1)}%`;
  share.style.background = colourOf(row.name);
  const figures = COLUMNS.map((column) =>
    column === "count" ? grouped(row.count) : roundedTime(BigInt(row[column])),
  );
  return element("tr", "", ...[name, share, ...figures].map((cell) => element("td", "", cell)));
}

/** @param {TopRow[]} rows */
function tableOf(rows) {
  if (!rows.length) return element("p", "muted", "There are no spans or samples in this range.");
  const headings = element(
    "tr",
    "",
    element("th", "", "name"),
    element("th", ""),
    ...COLUMNS.map(headingOf),
  );
  return element(
    "table",
    "",
    element("thead", "", headings),
    element("tbody", "", ...rows.map((row) => lineFor(row, rows[0]))),
  );
}

function refresh() {
  const shown = tracksHolding(state.filter);
  const selection = shown.tracks.length ? state.selection : null;
  const filters = [...(selection ? windowWords(selection) : []), ...shown.words];
  const words = [...filters, ...(sort === COLUMNS[0] ? [] : ["--sort", sort])];
  asking.abandon();
  showCommand("top", words);
  for (const id of ["zoom-range", "clear-range", "download"]) byId(id).hidden = !selection;
  byId("select-view").hidden = Boolean(selection);
  fill(
    byId("range"),
    selection ? `in ${roundedTime(lengthOf(selection))} from ${exactTime(selection.from)}` : "",
  );
  if (!selection)
    return fill(
      panel,
      element(
        "p",
        "muted",
        "Drag on the time axis, or with Shift held, to select a range. Its busiest names appear here, and it can be downloaded for Perfetto.",
      ),
    );
  byId("download").setAttribute("href", sliceAddress(filters));
  fill(panel, element("p", "muted", "Adding up…"));
  void asking.run(async (signal) => {
    await new Promise((resolve) => setTimeout(resolve, SETTLING));
    fill(panel, tableOf(await ask("top", [...words, "--limit", `${ROWS}`], signal)));
  });
}

export function startTop() {
  onClick("select-view", selectView);
  onClick("zoom-range", zoomToSelection);
  onClick("clear-range", () => update({ selection: null }));
  watch(["selection", "filter"], refresh);
}
