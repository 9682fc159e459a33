// The flame graph, with its roots at the top. A click zooms to a call, and finds its name.
import { colourOf } from "../base/colour.js";
import { button, byId, element, fill, named, remark } from "../base/dom.js";
import { grouped, percent } from "../base/text.js";
import { roundedTime } from "../base/time.js";
import { hideTooltip, showTooltip } from "../canvas/tooltip.js";
import { boxesOf, callTree } from "../data/call_tree.js";
import { ask } from "../data/server.js";
import { state, update, watch } from "../data/state.js";

/**
 * @import { Call } from "../data/call_tree.js"
 * @import { TopRow } from "../data/server.js"
 * @import { Question } from "./analysis.js"
 */

const MOST_STACKS = 20000;
const LEAST_SHARE = 0.002;
const ROW_HEIGHT = 17;

/** @param {HTMLElement} graph @param {Call} root @param {Call} focus @param {string} bound
 * "at least " if some stacks are missing. */
function drawGraph(graph, root, focus, bound) {
  const above = [];
  for (let call = focus.parent; call; call = call.parent) above.unshift(call);
  const boxes = [
    ...above.map((call, depth) => ({ call, depth, left: 0, width: 1 })),
    ...boxesOf(focus, LEAST_SHARE).map((box) => ({ ...box, depth: box.depth + above.length })),
  ];
  fill(graph);
  for (const { call, depth, left, width } of boxes) {
    const figures = `${bound}${roundedTime(Math.round(call.time))}, ${percent(call.time / root.time)}`;
    const label = call === root ? `all: ${figures}` : width > 0.02 && call.name;
    const style = call === root || depth < above.length ? "faded" : "";
    const box = button(style, label && element("span", "", label), "", () => {
      hideTooltip();
      drawGraph(graph, root, call, bound);
      update({
        search: call === root ? null : { by: "name", value: call.name, range: state.selection },
      });
    });
    Object.assign(box.style, {
      left: `${100 * left}%`,
      width: `${100 * width}%`,
      top: `${depth * ROW_HEIGHT}px`,
    });
    if (call !== root) box.style.backgroundColor = colourOf(call.name);
    box.tabIndex = label ? 0 : -1;
    box.addEventListener("pointermove", (event) => showTooltip(event, named(call.name), figures));
    graph.append(box);
  }
  graph.style.height = `${(boxes[boxes.length - 1].depth + 1) * ROW_HEIGHT}px`;
}

/** GPU work is drawn below the spans around its launch. @param {TopRow} row */
const launchStack = (row) => [.../** @type {string[]} */ (row["launcher.stack"]), String(row.name)];

/** @param {Question} question */
export async function showFlameGraph({ words, adding, showCommand, signal }) {
  const byLaunch = state.flame === "launches",
    bottomUp = state.flame === "bottom-up";
  const filters = [...words, ...adding];
  const grouping = byLaunch
    ? ["--launched-under", ".*", "--by", "launcher.stack,name"]
    : ["--by", "stack"];
  showCommand("top", [
    ...filters,
    ...(byLaunch
      ? [...grouping, "--limit", "0"]
      : ["--format", "tree", ...(bottomUp ? ["--bottom-up"] : [])]),
  ]);
  const rows = await ask("top", [...filters, ...grouping, "--limit", `${MOST_STACKS}`], signal);
  const stacks = rows.map((row) => {
    const stack = byLaunch ? launchStack(row) : /** @type {string[]} */ (row.stack);
    return { stack: bottomUp ? stack.toReversed() : stack, self: Number(row.self) };
  });
  const root = callTree(stacks);
  if (!root.time)
    return remark(
      byLaunch ? "There is no launched GPU work here." : "No span or sample takes time here.",
    );
  const held = rows.reduce((sum, { share }) => sum + (share ?? 0), 0);
  const isCut = rows.length === MOST_STACKS;
  const graph = element("div", "flame");
  graph.addEventListener("pointerleave", hideTooltip);
  drawGraph(graph, root, root, isCut ? "at least " : "");
  return element(
    "div",
    "",
    isCut &&
      remark(
        `This shows the ${grouped(MOST_STACKS)} heaviest stacks, which hold ${percent(held)} of the time. Select a range to see all of its stacks.`,
      ),
    graph,
  );
}

export function startFlameGraph() {
  const choice = /** @type {HTMLSelectElement} */ (byId("flame"));
  choice.addEventListener("change", () => update({ flame: choice.value }));
  watch(["flame"], () => (choice.value = state.flame));
}
