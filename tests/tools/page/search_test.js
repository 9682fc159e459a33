// Finding events by name.
import assert from "node:assert/strict";
import { settled } from "./harness.js";
import { MS, TICKS } from "./traces.js";
import {
  addressCatchesUp,
  clickText,
  colourAt,
  hasPicked,
  pointAt,
  press,
  reload,
  sees,
  select,
  textOf,
} from "./user.js";
import { page, shell, visit } from "./visit.js";

visit("a search steps both ways, and round the ends", ["game.json"], async () => {
  await page.fill("#find", "tick");
  for (const [key, number] of [
    ["Enter", 1],
    ["Enter", 2],
    ["Shift+Enter", 1],
    ["Shift+Enter", TICKS],
  ]) {
    await press(page, key);
    await sees(page, "#found", `${number.toLocaleString("en-US")} of 3,000`);
    await hasPicked(page, "tick");
  }
  await sees(page, "#details", "Start 8.997 ms");
  await page.fill("#find", "t.ck");
  await sees(page, "#found", "none");
});

visit("a search finds both spans and samples", ["sampled.json"], async () => {
  const found = Number(shell("traceseek query sampled.json --under solve --count"));
  await page.fill("#find", "solve");
  await sees(page, "#found", `${found} found`);
  await press(page, "Enter");
  await hasPicked(page, "solve", "Duration 1 ms");
  await press(page, "Enter");
  await hasPicked(page, "solve", "Duration 8 ms");
  await sees(page, "#found", `2 of ${found}`);
});

visit("a rare name has a mark while zoomed out", ["crowd.json"], async () => {
  await page.fill("#find", "needle");
  await sees(page, "#found", "1 found");
  await settled(page);
  const point = await pointAt(page, 501.7 * MS, "Main");
  const colour = await colourAt(page, point);
  assert(Math.max(...colour) - Math.min(...colour) > 100, `the match is grey: ${colour}`);
  await page.mouse.click(...point);
  await hasPicked(page, "needle");
});

visit("matches that share a start come once each, after a reload too", ["ties.json"], async () => {
  await page.fill("#find", "tie");
  await press(page, "Enter", "Enter", "Escape");
  await sees(page, "#found", "2 of 10");
  await addressCatchesUp(page);
  await reload(page);
  await hasPicked(page, "tie", "T1");
  for (const number of [3, 4, 5, 6]) {
    await press(page, "n");
    await sees(page, "#found", `${number} of 10`);
    await hasPicked(page, "tie", `T${(number - 1) % 5}`);
  }
});

visit("a search that failed is tried again", ["game.json"], async () => {
  await page.route(/--count.*draw/, (route) => route.fulfill({ status: 500, body: "not now" }));
  await page.fill("#find", "draw");
  await sees(page, "#problem", "not now");
  const meanwhile = await textOf(page, "#found");
  await page.unrouteAll();
  await press(page, "Enter");
  await sees(page, "#found", "1 of 1");
  assert.equal(meanwhile, "failed");
});

visit("a name in the table finds exactly that name", ["gpu.json"], async () => {
  await press(page, "r");
  await clickText(page, "#top", "aten::mul");
  await sees(page, "#found", "3 found");
});

visit("a name in a range's table leads to events in that range", ["gpu.json"], async () => {
  await select(page, 4.9 * MS, 8.9 * MS, "Main");
  await sees(page, "#top-command", "--from");
  await clickText(page, "#top", "step");
  await sees(page, "#found", "found");
  for (const start of ["5 ms", "7.5 ms", "5 ms"]) {
    await page.click("#next");
    await hasPicked(page, "step", `Start ${start}`);
  }
  await sees(page, "#found", "1 of 2");
  assert.equal(await textOf(page, "#find-scope"), "exact, limited");
});
