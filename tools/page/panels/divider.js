// The line above the panels, which drags to make them taller or shorter.
import { byId } from "../base/dom.js";

const LEAST_HEIGHT = 36,
  ROOM_ABOVE = 200,
  KEY_STEP = 40;

export function listenToDivider() {
  const divider = byId("divider"),
    panels = byId("panels");
  /** @param {number} height */
  const resize = (height) => {
    panels.style.height = `${Math.max(Math.min(height, innerHeight - ROOM_ABOVE), LEAST_HEIGHT)}px`;
  };
  divider.addEventListener("pointerdown", (event) => divider.setPointerCapture(event.pointerId));
  divider.addEventListener("pointermove", (event) => {
    if (divider.hasPointerCapture(event.pointerId)) resize(innerHeight - event.clientY);
  });
  divider.addEventListener("keydown", ({ key }) => {
    if (key === "ArrowUp") resize(panels.offsetHeight + KEY_STEP);
    if (key === "ArrowDown") resize(panels.offsetHeight - KEY_STEP);
  });
}
