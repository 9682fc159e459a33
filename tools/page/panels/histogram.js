// The durations of one name. A bar leads to its events.
import { colourOf } from "../base/colour.js";
import { button, element, named, remark } from "../base/dom.js";
import { counted } from "../base/text.js";
import { roundedTime } from "../base/time.js";
import { nameWords } from "../base/words.js";
import { goToLongest } from "../control/picking.js";
import { stepSearch } from "../control/searching.js";
import { ask } from "../data/server.js";
import { state, update } from "../data/state.js";

/**
 * @import { BucketRow } from "../data/server.js"
 * @import { Question } from "./analysis.js"
 */

const AXIS_LABELS = 7;

/** @param {string} name @param {BucketRow} bucket @param {number} most @param {boolean} hasLabel */
function barOf(name, { from, to, count, total }, most, hasLabel) {
  const fill = element("span", "fill");
  // A single slow call is what people look for, so no bar is too low to see.
  fill.style.height = count ? `max(${(100 * Number(count)) / most}% - 16px, 3px)` : "0";
  fill.style.background = colourOf(name);
  const title = `${roundedTime(from)} to ${roundedTime(to)}: ${counted(count, "event")}, ${roundedTime(total)} in all`;
  const bar = button("bucket", null, title, () => {
    update({
      search: {
        by: "name",
        value: name,
        range: state.selection,
        durations: { from: BigInt(from), to: BigInt(to) },
      },
    });
    stepSearch(1);
  });
  const figure =
    count >= 1e4 ? count.toLocaleString("en-US", { notation: "compact" }) : count ? `${count}` : "";
  bar.append(
    element("span", "count", figure),
    fill,
    element("span", hasLabel ? "tick" : "", hasLabel && roundedTime(from)),
  );
  bar.toggleAttribute("disabled", !count);
  return bar;
}

/** Without a name that was asked for, it takes the picked event's, or the one with most self time.
 * @param {Question} question */
async function subjectOf({ words, adding, signal }) {
  if (state.subject) return state.subject;
  if (state.spot?.kind === "span") return state.spot.name;
  const [first] = await ask("top", [...words, ...adding, "--limit", "1"], signal);
  return first && String(first.name);
}

/** @param {Question} question */
export async function showHistogram(question) {
  question.showCommand("histogram", [...question.words, ...question.adding]);
  const name = await subjectOf(question);
  if (name === undefined) return remark("There are no spans or samples here.");
  const words = [...question.words, ...question.adding, ...nameWords(name)];
  question.showCommand("histogram", words);
  const buckets = await ask("histogram", words, question.signal);
  const counts = buckets.map(({ count }) => Number(count));
  const total = counts.reduce((sum, each) => sum + each, 0);
  if (!total) return remark("No span or sample here is named ", named(name), ".");
  const every = Math.ceil(buckets.length / AXIS_LABELS);
  return element(
    "div",
    "histogram",
    element(
      "div",
      "cell",
      named(name),
      element("span", "muted", `${counted(total, "event")}, by duration`),
      button("link", "Longest", "Go to the longest", () => goToLongest(name, state.selection)),
    ),
    element(
      "div",
      "buckets",
      ...buckets.map((bucket, i) => barOf(name, bucket, Math.max(...counts), i % every === 0)),
    ),
  );
}
