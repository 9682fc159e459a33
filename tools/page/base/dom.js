// Making and finding elements. Text only ever becomes text nodes.
import { colourOf } from "./colour.js";
import { visible } from "./text.js";

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string} id @param {() => void} action */
export const onClick = (id, action) => byId(id).addEventListener("click", action);

/** @param {string} tag @param {string} className @param {...(Node | string)} children */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  fill(made, ...children);
  return made;
}

/** @param {HTMLElement} parent @param {...(Node | string)} children */
export function fill(parent, ...children) {
  parent.replaceChildren(
    ...children.map((child) => (typeof child === "string" ? visible(child) : child)),
  );
}

/** A name after a square of its colour. @param {string} name */
export function named(name) {
  const swatch = element("span", "swatch");
  swatch.style.background = colourOf(name);
  return element("span", "", swatch, name);
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
