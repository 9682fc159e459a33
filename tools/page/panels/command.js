// The command line that gives what a panel shows, with a button that copies it.
import { byId, element, fill, onClick } from "../base/dom.js";
import { clearProblem, showProblem } from "../base/problem.js";
import { lineOf } from "../base/words.js";
import { catalog } from "../data/catalog.js";

/** @typedef {(verb: string, words: string[]) => void} ShowCommand */

/** @param {HTMLElement} button It says for a moment that it has worked. @param {string} line */
export function copy(button, line) {
  clearProblem("clipboard");
  navigator.clipboard.writeText(line).then(
    () => {
      fill(button, "Copied");
      setTimeout(() => fill(button, "Copy"), 1200);
    },
    (error) => showProblem("clipboard", error),
  );
}

/** A command line, with each flag in an element that keeps it on one line. @param {string} line */
export const partsOf = (line) =>
  line.split(/(?<= )(--\S+)/).map((part, i) => (i % 2 ? element("span", "", part) : part));

/** @param {string} panel @returns {ShowCommand} */
export function commandBox(panel) {
  const button = byId(`${panel}-copy`);
  let line = "";
  onClick(button.id, () => copy(button, line));
  return (verb, words) => {
    line = lineOf(["traceseek", verb, ...catalog.opening, ...words]);
    fill(byId(`${panel}-command`), ...partsOf(line));
  };
}
