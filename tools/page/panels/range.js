// The panel about the selected range: where its time went, and its slice.
import { selectView, zoomToSelection } from "../input/actions.js";
import { tracksHolding } from "../data/catalog.js";
import { commandBox } from "./command.js";
import { byId, element, fill, messageOf, onClick } from "../base/dom.js";
import { Latest } from "../base/latest.js";
import { ask, sliceAddress } from "../data/server.js";
import { state, update, watch } from "../data/state.js";
import { counterTable, topTable } from "./tables.js";
import { exactTime, lengthOf, roundedTime } from "../base/time.js";
import { windowWords } from "../base/words.js";

/** @import { Column } from "./tables.js" */

const ROWS = 100;
const SETTLING = 80; // ms, so that a drag does not ask at every pixel
const HINT =
  "Drag on the time axis, or with Shift held, to select a range. " +
  "Its busiest names appear here, and it can be downloaded for Perfetto.";

const panel = byId("top");
const asking = new Latest((error) => fill(panel, element("p", "alarm", messageOf(error))));
const showCommand = commandBox("top");
/** @type {Column} */
let sort = "self";

/** @param {Column} column */
function sortBy(column) {
  sort = column;
  panel.focus();
  refresh();
}

/** @param {string} text */
const remark = (text) => element("p", "muted", text);

/** @param {HTMLElement} table @param {number} rows */
const showTable = (table, rows) =>
  fill(panel, table, rows < ROWS ? "" : remark(`These are the first ${ROWS} rows.`));

/** A range without spans or samples shows what its counters did.
 * @param {string[]} filters @param {AbortSignal} signal */
async function addUp(filters, signal) {
  await new Promise((resolve) => setTimeout(resolve, SETTLING));
  const words = [...filters, "--limit", `${ROWS}`];
  const names = await ask("top", [...words, "--sort", sort], signal);
  if (names.length) return showTable(topTable(names, sort, sortBy), names.length);
  const counters = await ask("counters", words, signal);
  if (!counters.length) return fill(panel, remark("This range has no spans, samples or counters."));
  fill(byId("top-title"), "What counters did");
  showCommand("counters", filters);
  showTable(counterTable(counters), counters.length);
}

function refresh() {
  const shown = tracksHolding(state.filter);
  const selection = shown.tracks.length ? state.selection : null;
  const filters = [...(selection ? windowWords(selection) : []), ...shown.words];
  asking.abandon();
  showCommand("top", sort === "self" ? filters : [...filters, "--sort", sort]);
  for (const id of ["zoom-range", "clear-range", "download"]) byId(id).hidden = !selection;
  byId("select-view").hidden = Boolean(selection);
  byId("download").setAttribute("href", sliceAddress(filters));
  fill(byId("top-title"), "Where the time went");
  fill(
    byId("range"),
    selection ? `in ${roundedTime(lengthOf(selection))} from ${exactTime(selection.from)}` : "",
  );
  fill(panel, remark(selection ? "Adding up…" : HINT));
  if (selection) void asking.run((signal) => addUp(filters, signal));
}

export function startRange() {
  onClick("select-view", selectView);
  onClick("zoom-range", zoomToSelection);
  onClick("clear-range", () => update({ selection: null }));
  watch(["selection", "filter"], refresh);
}
