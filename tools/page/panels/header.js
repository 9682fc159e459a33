// The title, and the buttons that change how the timeline looks.
import { byId, fill, onClick, setPressed } from "../base/dom.js";
import { baseName, counted, grouped, visible } from "../base/text.js";
import { isDark } from "../base/theme.js";
import { roundedTime } from "../base/time.js";
import { toggleAllFolds, toggleThin, ZOOM_STEP } from "../control/actions.js";
import { unpick } from "../control/picking.js";
import { catalog } from "../data/catalog.js";
import { isFiltered } from "../data/filter.js";
import { state, update, watch } from "../data/state.js";
import { showWhole, zoom } from "../data/view.js";

const help = /** @type {HTMLDialogElement} */ (byId("help"));

export const showHelp = () => help.showModal();

function showTitle() {
  const traces = [...catalog.traces.values()];
  const title =
    baseName(traces[0].path) + (traces.length > 1 ? ` and ${traces.length - 1} more` : "");
  document.title = `${visible(title)} · traceseek`;
  fill(byId("title"), title);
}

function showCounts() {
  const { events } = catalog;
  const tracks = counted(catalog.tracks.length, "track");
  const empty = catalog.emptyTracks ? `, and ${grouped(catalog.emptyTracks)} empty` : "";
  const length = events ? [roundedTime(catalog.end - 1n)] : [];
  const counts = isFiltered()
    ? [`filtered to ${grouped(state.shown.tracks.length)} of ${tracks}`]
    : [...length, counted(events, "event"), tracks + empty];
  fill(byId("summary"), counts.join(" · "));
}

/** What was picked or sought by a name has another one now. */
function toggleShortNames() {
  unpick();
  update({
    shortNames: !state.shortNames,
    subject: "",
    search: state.search?.by === "text" ? state.search : null,
  });
}

export function startHeader() {
  showTitle();
  watch(["shown"], showCounts);
  watch(["thin", "shortNames", "busiestFirst"], () => {
    setPressed("thin", state.thin);
    setPressed("short-names", state.shortNames);
    setPressed("busiest-first", state.busiestFirst);
  });
  onClick("zoom-in", () => zoom(ZOOM_STEP ** -2));
  onClick("zoom-out", () => zoom(ZOOM_STEP ** 2));
  onClick("whole", showWhole);
  onClick("thin", toggleThin);
  onClick("fold-all", toggleAllFolds);
  onClick("short-names", toggleShortNames);
  onClick("busiest-first", () => update({ busiestFirst: !state.busiestFirst }));
  onClick("theme", () => update({ theme: isDark() ? "light" : "dark" }));
  onClick("show-help", showHelp);
  onClick("hide-help", () => help.close());
}
