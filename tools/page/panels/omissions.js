// The lines above an analysis that say what its sums hold, and what they leave out.
import { button, byId, element, fill, messageOf } from "../base/dom.js";
import { Latest, pause } from "../base/latest.js";
import { baseName, counted, grouped, percent } from "../base/text.js";
import { windowWords } from "../base/words.js";
import { accountsOf } from "../data/accounts.js";
import { catalog } from "../data/catalog.js";
import { isFiltered } from "../data/filter.js";
import { state, update, watch } from "../data/state.js";

/** @import { TopRow } from "../data/server.js" */

const TRACES_NAMED = 4;
const place = byId("omissions");
const asking = new Latest((error) => fill(place, element("span", "alarm", messageOf(error))));

/** @param {TopRow[]} traces */
function sharesOf(traces) {
  const named = traces
    .slice(0, TRACES_NAMED)
    .map(({ trace, share }) => `${baseName(String(trace))} ${percent(share ?? 0)}`);
  const others =
    traces.length > TRACES_NAMED ? ` and ${grouped(traces.length - TRACES_NAMED)} more` : "";
  const split = button("link", "Split", "A row for each trace and name", () =>
    update({ tab: "top", by: "trace,name" }),
  );
  return element(
    "span",
    "",
    `The sum of ${counted(traces.length, "trace")}: ${named.join(", ")}${others}. `,
    split,
  );
}

/** @param {number} events */
function hiddenBy(events) {
  const tracks = catalog.tracks.length - state.shown.tracks.length;
  return element(
    "span",
    "",
    `The filter hides ${counted(tracks, "track")}, and here ${grouped(events)} of the spans and samples.`,
  );
}

/** @param {number} leftOut */
function asyncSpans(leftOut) {
  const toggle = button(
    "link",
    leftOut ? "Include" : "Leave out",
    "Async spans overlap the work of threads",
    () => update({ withAsync: !state.withAsync }),
  );
  toggle.id = "async";
  return element(
    "span",
    "",
    leftOut ? `Leaves out ${counted(leftOut, "async span")}. ` : "Includes async spans. ",
    toggle,
  );
}

/** @param {AbortSignal} signal */
async function explain(signal) {
  await pause(signal);
  const accounts = await accountsOf(state.selection ? windowWords(state.selection) : [], signal);
  fill(
    place,
    accounts.traces.length > 0 && sharesOf(accounts.traces),
    isFiltered() && hiddenBy(accounts.hidden),
    (accounts.async > 0 || state.withAsync) && asyncSpans(accounts.async),
    accounts.summary > 0 &&
      element(
        "span",
        "",
        `Leaves out ${counted(accounts.summary, "summary span")}, so that no time counts twice.`,
      ),
  );
}

export function followOmissions() {
  watch(["selection", "shown", "withAsync", "attempt"], () => {
    asking.abandon();
    fill(place);
    if (state.shown.tracks.length) void asking.run(explain);
  });
}
