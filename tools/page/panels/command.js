// The command line that gives what a panel shows, with a button that copies it.
import { catalog } from "../data/catalog.js";
import { byId, fill, onClick } from "../base/dom.js";
import { showProblem } from "../base/problem.js";
import { lineOf } from "../base/words.js";

/** @param {string} panel @returns {(verb: string, words: string[]) => void} */
export function commandBox(panel) {
  const button = byId(`${panel}-copy`);
  let line = "";
  onClick(button.id, () => {
    navigator.clipboard.writeText(line).then(() => {
      fill(button, "Copied");
      setTimeout(() => fill(button, "Copy"), 1200);
    }, showProblem);
  });
  return (verb, words) => {
    line = lineOf(["traceseek", verb, ...catalog.opening, ...words]);
    fill(byId(`${panel}-command`), line);
  };
}
