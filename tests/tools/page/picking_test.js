// Picking events with the mouse and the keys, and what is said about them.
import assert from "node:assert/strict";
import { settled } from "./harness.js";
import { INNERMOST, KERNEL, LONG_NAME, MS } from "./traces.js";
import {
  click,
  clickLabel,
  clickText,
  colourAt,
  goTo,
  hasPicked,
  hover,
  isInSight,
  pointAt,
  press,
  reload,
  sees,
  soon,
  textOf,
  titlesOf,
  viewOf,
} from "./user.js";
import { page, rowsOf, shell, visit } from "./visit.js";

const WHITE = [255, 255, 255];
const COUNTERS = "game counters";
const BETWEEN_RECORDS = "#view=3000000-3000100";

visit("a counter's value holds between its records", ["game.json"], async () => {
  for (const arrive of [() => goTo(page, BETWEEN_RECORDS), () => reload(page)]) {
    await arrive();
    const [x, y] = await pointAt(page, 3_000_055, COUNTERS);
    assert.notDeepEqual(await colourAt(page, [x, y + 12]), WHITE, "the line has vanished");
  }
});

visit("pointing at a counter gives the value in force", ["game.json"], async () => {
  await hover(page, 5.99 * MS, COUNTERS);
  await sees(page, "#tooltip", "heap bytes", "7 at 2 ms");
  await click(page, 5.99 * MS, COUNTERS);
  await hasPicked(page, "heap bytes", "Value 7");
  await goTo(page, "view=5000000-7000000");
  await click(page, 5.5 * MS, COUNTERS);
  await hasPicked(page, "heap bytes", "Value 7");
  await click(page, 6.5 * MS, COUNTERS);
  await hasPicked(page, "heap bytes", "Value 9");
  await press(page, "ArrowDown");
  await hasPicked(page, "frame");
});

visit(
  "a counter can be drawn as a rate",
  ["game.json"],
  async () => {
    await click(page, 3_000_050, COUNTERS);
    await hasPicked(page, "heap bytes");
    await press(page, "v");
    await hover(page, 3_000_060, COUNTERS);
    await sees(page, "#tooltip", "500 per second");
  },
  BETWEEN_RECORDS,
);

visit("a sampled frame lasts as long as its whole run", ["sampled.json"], async () => {
  await goTo(page, "view=4200000-4200100");
  await click(page, 4_200_050, "Main samples", 1);
  await hasPicked(page, "solve", "Duration 8 ms", "Start 1 ms");
  await press(page, "ArrowRight");
  await hasPicked(page, "wait", "Duration 1 ms", "Start 9 ms");
  await press(page, "0");
  await click(page, 8.5 * MS, "Main samples", 2);
  await hasPicked(page, "level 0", INNERMOST);
  assert(await isInSight(page, "#details", new RegExp(INNERMOST)), "a long name is cut");
});

shell("traceseek-generate hpctoolkit sampled.d --events 300 --tracks 1");
const deepest = rowsOf("traceseek query sampled.d --args --limit 0").reduce((a, b) =>
  b.stack.length > a.stack.length ? b : a,
);
const IN_DEEPEST = [deepest.start + Math.floor(deepest.dur / 2), deepest.track_name, 1];

visit("a sampled frame has one duration at two zooms", ["sampled.d"], async () => {
  const durations = [];
  for (const reach of [100 * MS, 5 * MS]) {
    await goTo(page, `view=${Math.max(deepest.start - reach, 0)}-${deepest.start + reach}`);
    await click(page, ...IN_DEEPEST);
    await hasPicked(page, "main");
    durations.push(/[\d.]+ ms/.exec(await textOf(page, "#details"))[0]);
  }
  assert.equal(durations[1], durations[0]);
});

visit("async spans that overlap get lanes", ["async.json"], async () => {
  const names = [];
  for (const lane of [0, 1, 2]) {
    await click(page, 5 * MS, "web async/net", lane);
    names.push(
      await soon(async () => {
        const name = await textOf(page, "#details-title");
        assert(name.startsWith("get") && !names.includes(name));
        return name;
      }),
    );
  }
  await press(page, "ArrowUp");
  await hasPicked(page, names[1]);
});

visit("a merged mark in a deep row gives the nearest event", ["crowd.json"], async () => {
  const [x, y] = await pointAt(page, 501.2 * MS, "Main", 1);
  await page.mouse.click(x - 3, y);
  await hasPicked(page, "deep one");
  await page.mouse.click(x + 3, y);
  await hasPicked(page, "deep two");
  await press(page, "ArrowLeft");
  await hasPicked(page, "deep one");
  await press(page, "ArrowUp");
  await hasPicked(page, "hay");
  await press(page, "ArrowDown", "ArrowDown");
  await hasPicked(page, "end");
});

visit("keys work after a button or a fold", ["game.json"], async () => {
  await click(page, 2 * MS, "Main", 1);
  await hasPicked(page, "update");
  await page.click("#whole");
  await press(page, "ArrowRight");
  await hasPicked(page, "draw");
  await clickLabel(page, "Ticker");
  await press(page, "ArrowUp");
  await hasPicked(page, "frame");
});

visit("zooming by key keeps the picked event in view", ["crowd.json"], async () => {
  await page.fill("#find", "deep two");
  await press(page, "Enter", "Escape");
  await hasPicked(page, "deep two");
  await press(page, "0");
  await hover(page, 501.4 * MS, "Main", 1);
  await press(page, ...Array(40).fill("w"));
  const { from, to } = await viewOf(page);
  assert(
    from < 501_400_110n && to > 501_400_100n && to - from < 200n,
    `the view is ${from} to ${to}`,
  );
});

visit(
  "Right goes to the next event, however far",
  ["crowd.json"],
  async () => {
    await click(page, MS / 2, "Main");
    await hasPicked(page, "first");
    await press(page, "ArrowRight");
    await hasPicked(page, "hay", "Start 500 ms");
    assert((await viewOf(page)).to > 500_000_000n);
  },
  "#view=0-2000000",
);

visit("Down goes on through tracks that are not loaded", ["many.json"], async () => {
  await page.fill("#filter", "4321");
  await settled(page);
  await click(page, 6000, "4321");
  await hasPicked(page, "work 4321");
  // In one step, so that its neighbours never come into sight.
  await page.$eval("#filter", (filter) => {
    filter.value = "";
    filter.dispatchEvent(new Event("input"));
    document.querySelector("#timeline").scrollTop = 0;
  });
  await press(page, "ArrowDown");
  await hasPicked(page, "work 4322");
  await press(page, "ArrowUp", "ArrowUp", "ArrowUp");
  await hasPicked(page, "work 4319");
  await page.$eval("#timeline", (timeline) => (timeline.scrollTop = 0));
  await settled(page);
  await press(page, "Escape", "ArrowDown");
  await hasPicked(page, "work 0");
});

visit(
  "arrows skip what is folded or filtered, and C unfolds what it folds",
  ["ties.json"],
  async () => {
    await click(page, MS / 2, "T1");
    await hasPicked(page, "tie", "T1");
    await press(page, "c");
    assert((await titlesOf(page)).includes("T1+"));
    await press(page, "c");
    assert((await titlesOf(page)).includes("T1"));
    await press(page, "c", "ArrowDown");
    await hasPicked(page, "tie", "T2");
    await press(page, "ArrowUp");
    await hasPicked(page, "tie", "T0");
    await page.fill("#filter", "T3");
    await press(page, "Escape", "ArrowRight");
    await hasPicked(page, "tie", "T3");
    await press(page, "Escape", "c", "c");
    assert.deepEqual(await titlesOf(page), ["T3"]);
  },
);

visit("a kernel has its short name, and the whole on demand", ["gpu.json"], async () => {
  await click(page, 1.5 * MS, "stream 7");
  await hasPicked(page, KERNEL);
  await sees(page, "#top", `${KERNEL} `);
  assert.doesNotMatch(await textOf(page, "footer"), /std::array/);
  await page.click(".whole-name summary");
  await sees(page, "#details", LONG_NAME);
});

visit("a kernel's args are in sight", ["gpu.json"], async () => {
  await click(page, 1.5 * MS, "stream 7");
  await sees(page, "#details", "registers per thread");
  assert(await isInSight(page, "#details", /^\[1, 2, 3]$/), "the arg is out of sight");
});

visit(
  "a deep sample's innermost frame is in sight, and its outline in the dark",
  ["sampled.d"],
  async () => {
    await page.click("#theme");
    await click(page, ...IN_DEEPEST);
    await hasPicked(page, "main", deepest.name);
    assert(
      await isInSight(page, "#details", new RegExp(`^${deepest.name}$`)),
      "it is out of sight",
    );
    // A dark line parts the light outline from the light mark above it.
    const [x, y] = await pointAt(page, ...IN_DEEPEST);
    const shades = [];
    for (let up = 8; up <= 12; up++) {
      const colour = await colourAt(page, [x + 200, y - up]);
      shades.push(Math.min(...colour) > 220 ? "light" : Math.max(...colour) < 40 ? "dark" : "mark");
    }
    assert.match(shades.join(" "), /light light dark/);
  },
);

visit("keys lead to a launch, a parent and the longest", ["gpu.json"], async () => {
  const arrowHead = async () => {
    const [x, y] = await pointAt(page, MS, "stream 7");
    return colourAt(page, [x - 7, y]);
  };
  assert.deepEqual(await arrowHead(), WHITE);
  await click(page, 1.5 * MS, "stream 7");
  await hasPicked(page, KERNEL, "From cudaLaunchKernel 700 µs before, on Main");
  assert.deepEqual(await arrowHead(), [0x25, 0x63, 0xd9]);
  await press(page, "l");
  await hasPicked(page, "cudaLaunchKernel", `To ${KERNEL}`, "aten::mul_ step");
  await press(page, "u");
  await hasPicked(page, "aten::mul_");
  await clickText(page, "#details", "step");
  await hasPicked(page, "step", "Duration 1 ms");
  await press(page, "g");
  await hasPicked(page, "step", "Duration 2.4 ms");
  await settled(page);
});
