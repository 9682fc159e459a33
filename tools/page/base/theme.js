// Light and dark: the system's choice until the button overrules it.
import { onClick } from "./dom.js";

/** @typedef {Record<"paper" | "panel" | "line" | "grid" | "ink" | "muted" | "accent", string>} Palette */

/** The style sheet's colours, for the canvas. */
export const palette = /** @type {Palette} */ ({
  paper: "",
  panel: "",
  line: "",
  grid: "",
  ink: "",
  muted: "",
  accent: "",
});

export const isDark = () => document.documentElement.dataset.theme === "dark";

/** @param {() => void} onChange */
export function followTheme(onChange) {
  const root = document.documentElement;
  /** @param {boolean} dark */
  const apply = (dark) => {
    root.dataset.theme = dark ? "dark" : "light";
    const style = getComputedStyle(root);
    for (const key of Object.keys(palette))
      Object.assign(palette, { [key]: style.getPropertyValue(`--${key}`) });
    onChange();
  };
  const system = matchMedia("(prefers-color-scheme: dark)");
  system.addEventListener("change", () => apply(system.matches));
  onClick("theme", () => apply(!isDark()));
  apply(system.matches);
}
