// The search box, and stepping through what it finds.
import { trackOf, tracksHolding } from "../data/catalog.js";
import { byId, fill, inputById, onClick } from "../base/dom.js";
import { Latest } from "../base/latest.js";
import { layout } from "../canvas/layout.js";
import { Matches } from "../data/matches.js";
import { spotOf } from "../data/pick.js";
import { showProblem } from "../base/problem.js";
import { state, update, watch } from "../data/state.js";
import { grouped, literalPattern } from "../base/text.js";
import { lengthOf, rangeOf } from "../base/time.js";
import { follow } from "../canvas/timeline.js";
import { bringIntoView, showAround } from "../data/view.js";
import { namePattern } from "../base/words.js";

/** @import { Spot } from "../data/state.js" */

const LEGIBLE_PIXELS = 4;
const searching = new Latest(showProblem);

/** Queues a step behind the count and the steps before it. @type {((direction: 1 | -1) => void) | null} */
let queueStep = null;

/** Events by their name, or samples by any frame of their stack. @param {AbortSignal} signal */
async function findMatches(signal) {
  const { tracks, words } = tracksHolding(state.filter);
  if (!tracks.length) return new Matches([], 0);
  const pattern = namePattern(state.find);
  const [named, framed] = await Promise.all([
    Matches.of([...words, "-i", "--grep", pattern], signal),
    Matches.of([...words, "-i", "--kind", "sample", "--under", pattern], signal),
  ]);
  return framed.total > named.total ? framed : named;
}

/** @param {Spot} spot */
function goTo(spot) {
  const tiny = spot.dur * BigInt(layout.pixels) < BigInt(LEGIBLE_PIXELS) * lengthOf(state.view);
  if (spot.dur && tiny) showAround(rangeOf(spot), 5);
  else bringIntoView(rangeOf(spot));
  update({ spot });
  follow(spot);
}

/** @param {Matches} matches @param {AbortSignal} signal */
function stepper(matches, signal) {
  const pattern = new RegExp(literalPattern(state.find), "i");
  /** @type {{number: number, spot: Spot} | null} */
  let current = null;

  /** It goes on from the last match; failing that, from the picked event or the view.
   * @param {1 | -1} direction */
  return async (direction) => {
    const near = state.spot?.start ?? state.view.from;
    const unwrapped =
      current && current.spot === state.spot
        ? current.number + direction
        : direction > 0
          ? await matches.countBefore(state.spot ? near + 1n : near, signal)
          : (await matches.countBefore(near, signal)) - 1;
    const number = (unwrapped + matches.total) % matches.total;
    const event = await matches.at(number, near, signal);
    const track = event && trackOf(event);
    if (!event || !track) return;
    current = {
      number,
      spot: spotOf(track, event, event.stack?.findLastIndex((frame) => pattern.test(frame)) ?? -1),
    };
    fill(byId("found"), `${grouped(number + 1)} of ${grouped(matches.total)}`);
    goTo(current.spot);
  };
}

/** @param {AbortSignal} signal */
async function search(signal) {
  const counting = findMatches(signal);
  const stepping = counting.then((matches) => (matches.total ? stepper(matches, signal) : null));
  let queue = Promise.resolve();
  queueStep = (direction) => {
    queue = queue
      .then(async () => (await stepping)?.(direction))
      .catch((error) => (signal.aborted ? undefined : showProblem(error)));
  };
  const [{ total }] = await Promise.all([counting, stepping]);
  fill(byId("found"), total ? `${grouped(total)} found` : "none");
}

/** @param {1 | -1} direction */
export const stepSearch = (direction) => queueStep?.(direction);

export function startSearch() {
  const input = inputById("find");
  watch(["find", "filter"], () => {
    if (input.value !== state.find) input.value = state.find;
    searching.abandon();
    queueStep = null;
    fill(byId("found"), state.find && "…");
    if (state.find) void searching.run(search);
  });
  input.addEventListener("input", () => update({ find: input.value }));
  input.addEventListener(
    "keydown",
    (event) => event.key === "Enter" && stepSearch(event.shiftKey ? -1 : 1),
  );
  onClick("next", () => stepSearch(1));
  onClick("previous", () => stepSearch(-1));
}
