// Painting the time axis, its grid, and the selection.
import { catalog } from "./catalog.js";
import { AXIS_HEIGHT, layout, xOf } from "./layout.js";
import { box, faintly, FONTS, pen, write } from "./pen.js";
import { state } from "./state.js";
import { palette } from "./theme.js";
import { ticksOf } from "./ticks.js";
import { exactTime, lengthOf, roundedTime } from "./time.js";

const TICK_SPACING = 84;
const LABEL_Y = 22;

const currentTicks = () => ticksOf(state.view, layout.pixels / TICK_SPACING);

export function paintGrid() {
  for (const { time } of currentTicks().ticks)
    box(palette.grid, Math.round(xOf(time)), 0, 1, layout.height);
}

/** A bar that shows where the view lies in the whole trace. */
function paintLocator() {
  const scale = layout.pixels / Number(catalog.end);
  const width = Math.max(Number(lengthOf(state.view)) * scale, 4);
  const x = Math.min(Number(state.view.from) * scale, layout.pixels - width);
  box(palette.line, layout.left, 5, layout.pixels, 3);
  if (width < layout.pixels - 0.5) box(palette.accent, layout.left + x, 4, width, 5);
}

export function paintAxis() {
  const { base, ticks } = currentTicks();
  box(palette.panel, 0, 0, layout.width, AXIS_HEIGHT);
  box(palette.line, 0, AXIS_HEIGHT - 1, layout.width, 1);
  paintLocator();
  pen.font = FONTS.small;
  for (const { time, label } of ticks) {
    const x = Math.round(xOf(time));
    box(palette.line, x, LABEL_Y - 7, 1, AXIS_HEIGHT - LABEL_Y + 7);
    if (x + 4 + pen.measureText(label).width < layout.width)
      write(palette.muted, label, x + 4, LABEL_Y, Infinity);
  }
  const room = layout.gutter - 16;
  if (base) write(palette.ink, `${exactTime(base)} +`, 10, LABEL_Y, room);
  else write(palette.muted, `${roundedTime(lengthOf(state.view))} in view`, 10, LABEL_Y, room);
}

export function paintSelection() {
  if (!state.selection) return;
  const from = Math.round(xOf(state.selection.from)),
    to = Math.round(xOf(state.selection.to));
  const left = Math.max(from, layout.gutter),
    right = Math.min(to, layout.width);
  if (right < left) return;
  faintly(0.13, () => box(palette.accent, left, 11, right - left, layout.height));
  for (const edge of [from, to])
    if (edge >= layout.gutter) box(palette.accent, edge, 11, 1, layout.height);
  pen.font = FONTS.small;
  const label = roundedTime(lengthOf(state.selection));
  const width = pen.measureText(label).width + 12;
  const x = Math.min((left + right - width) / 2, layout.width - width);
  box(palette.accent, left, 11, right - left, AXIS_HEIGHT - 12);
  box(palette.accent, x, 11, width, AXIS_HEIGHT - 12);
  write(palette.paper, label, x + 6, LABEL_Y + 1, Infinity);
}
