// The banner that says what went wrong.
import { byId, fill, messageOf } from "./dom.js";

/** @param {unknown} error */
export function showProblem(error) {
  fill(byId("problem"), messageOf(error));
  byId("problem").hidden = false;
}

export function hideProblem() {
  byId("problem").hidden = true;
}
