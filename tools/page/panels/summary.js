// What the left panel opens on: the lines of `traceseek summary`, which lead into the timeline.
import { button, element, named, withBar } from "../base/dom.js";
import { percent } from "../base/text.js";
import { rangeOf } from "../base/time.js";
import { scrollToPlace } from "../canvas/layout.js";
import { unfoldTo } from "../canvas/timeline.js";
import { catalog } from "../data/catalog.js";
import { ask } from "../data/server.js";
import { update } from "../data/state.js";
import { showAround } from "../data/view.js";
import { copy, partsOf } from "./command.js";

/** @import { SummaryRow } from "../data/server.js" */

/** @type {Promise<SummaryRow[]> | null} It is asked once, unless that fails. */
let summary = null;

/** @param {SummaryRow} row */
function textOf({ text, name, track: key, start, dur }) {
  if (start !== undefined && dur !== undefined) {
    const range = rangeOf({ start, dur });
    return button("plain wrapping", text, "Zoom to the longest, and select it", () => {
      showAround(range);
      update({ selection: range });
    });
  }
  if (name !== undefined)
    return button("plain", text === name ? named(name) : text, "Find this name", () =>
      update({ shortNames: false, search: { by: "name", value: name } }),
    );
  const track = catalog.tracks.find((each) => each.key === key);
  if (!track) return text;
  return button("plain", text, "Scroll to this track", () => {
    unfoldTo(track);
    scrollToPlace({ id: track.id, hidden: 0 });
  });
}

/** @param {SummaryRow} row */
function lineOf(row) {
  const { share, figure, command } = row;
  if (command) {
    const copier = button("link", "Copy", "Copy the command", () => copy(copier, command));
    return element(
      "div",
      "suggestion",
      element("div", "", row.text, " ", copier),
      element("code", "", ...partsOf(command)),
    );
  }
  const text = element("div", "text", textOf(row));
  return element(
    "div",
    "line",
    share === undefined ? text : withBar(text, share),
    figure && element("span", "figure", figure),
    figure && element("span", "figure muted", share !== undefined && percent(share)),
  );
}

export async function describeTraces() {
  summary ??= ask("summary", []).catch((error) => {
    summary = null;
    throw error;
  });
  const list = element("dl", "summary");
  let section, lines;
  for (const row of await summary) {
    if (row.command?.startsWith("traceseek serve ")) continue; // which is this page
    if (!lines || row.section !== section)
      list.append(element("dt", "", (section = row.section)), (lines = element("dd", "")));
    lines.append(lineOf(row));
  }
  return list;
}
