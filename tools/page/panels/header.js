// The title, and the controls beside the search box.
import { toggleThin, ZOOM_STEP } from "../input/actions.js";
import { catalog } from "../data/catalog.js";
import { byId, fill, inputById, onClick } from "../base/dom.js";
import { state, update, watch } from "../data/state.js";
import { baseName, counted, visible } from "../base/text.js";
import { roundedTime } from "../base/time.js";
import { showWhole, zoom } from "../data/view.js";

const help = /** @type {HTMLDialogElement} */ (byId("help"));

export const showHelp = () => help.showModal();

function showTitle() {
  const traces = [...catalog.traces.values()];
  const title =
    baseName(traces[0].path) + (traces.length > 1 ? ` and ${traces.length - 1} more` : "");
  const events = catalog.tracks.reduce((sum, track) => sum + track.events, 0n);
  const length = events ? [roundedTime(catalog.end - 1n)] : [];
  document.title = `${visible(title)} · traceseek`;
  fill(byId("title"), title);
  fill(
    byId("summary"),
    [...length, counted(events, "event"), counted(catalog.tracks.length, "track")].join(" · "),
  );
}

export function startHeader() {
  const filter = inputById("filter");
  showTitle();
  filter.addEventListener("input", () => update({ filter: filter.value }));
  watch(["filter", "thin"], () => {
    if (filter.value !== state.filter) filter.value = state.filter;
    byId("thin").ariaPressed = String(state.thin);
  });
  onClick("zoom-in", () => zoom(ZOOM_STEP ** -2));
  onClick("zoom-out", () => zoom(ZOOM_STEP ** 2));
  onClick("whole", showWhole);
  onClick("thin", toggleThin);
  onClick("show-help", showHelp);
  onClick("hide-help", () => help.close());
}
