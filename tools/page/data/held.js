// The value that a counter holds where the view starts. Its record lies before the view, so the
// marks do not tell.
import { trackOf } from "./catalog.js";
import { finite } from "./lanes.js";
import { ask } from "./server.js";
import { greatest, lengthOf } from "../base/time.js";
import { namePattern, trackWords, windowWords } from "../base/words.js";

/**
 * @import { Row } from "../canvas/layout.js"
 * @import { Range } from "../base/time.js"
 */

const MOST_LANES = 100;

/** It looks back in growing steps, so that the work follows the distance to the record.
 * @param {Row[]} rows @param {Range} view @param {number} pixels @param {AbortSignal} signal */
export async function fetchHeldValues(rows, view, pixels, signal) {
  const counters = rows.flatMap(({ track, lanes }) =>
    lanes.list
      .filter((lane) => lane.style === "counter")
      .map((lane) => ({ track, lane, held: NaN })),
  );
  const gap = (2 * Number(lengthOf(view))) / pixels;
  let wanted = counters
    .filter(({ lane }) => (lane.marks.at(0)?.left ?? Infinity) > gap)
    .slice(0, MOST_LANES);
  for (
    let to = view.from, reach = lengthOf(view) / 8n + 1n;
    wanted.length && to > 0n;
    reach *= 32n
  ) {
    const from = greatest(to - reach, 0n);
    const tracks = [...new Set(wanted.map(({ track }) => track))].flatMap(trackWords);
    const names = [...new Set(wanted.map(({ lane }) => lane.name))].flatMap((name) => [
      "--grep",
      namePattern(name),
    ]);
    const found = await ask(
      "counters",
      [...windowWords({ from, to }), ...tracks, ...names],
      signal,
    );
    wanted = wanted.filter((counter) => {
      const row = found.find(
        (each) => each.name === counter.lane.name && trackOf(each) === counter.track,
      );
      counter.held = finite(row?.last);
      return !row;
    });
    to = from;
  }
  for (const { lane, held } of counters) lane.held = held;
}
