// The summary, and the analyses of a range.
import assert from "node:assert/strict";
import { KERNEL, MS } from "./traces.js";
import {
  clickText,
  colourAt,
  drag,
  hasPicked,
  near,
  pointAt,
  press,
  sees,
  soon,
  textOf,
  viewOf,
} from "./user.js";
import { page, rowsOf, shell, visit } from "./visit.js";

const command = () => textOf(page, "#top-command");

visit("it opens on the summary, and a strip of activity", ["crowd.json"], async () => {
  const lines = rowsOf("traceseek summary crowd.json").filter(
    (row) => !row.command?.startsWith("traceseek serve"),
  );
  await sees(page, "#details", ...lines.map(({ text }) => text.replace(/\s+/g, " ")));
  assert.doesNotMatch(await textOf(page, "#details"), /traceseek serve/);
  assert.equal(await textOf(page, "#details-command"), "traceseek summary crowd.json");
  const inStrip = async (time) => [
    (await pointAt(page, time, "Main"))[0],
    (await page.locator("canvas").boundingBox()).y + 12,
  ];
  const quiet = await colourAt(page, await inStrip(300 * MS));
  await soon(async () => assert.notDeepEqual(await colourAt(page, await inStrip(502 * MS)), quiet));
  await drag(page, await inStrip(400 * MS), await inStrip(600 * MS));
  near((await viewOf(page)).from, 400 * MS, MS);
  near((await viewOf(page)).to, 600 * MS, MS);
});

visit("the command under the table gives its rows", ["names.json"], async () => {
  await press(page, "r");
  await sees(page, "#top-command", "--from");
  await sees(page, "#top", "name 149");
  const shown = await page.locator("#top td:first-child button:first-child").allInnerTexts();
  assert.equal(shown.length, 100);
  assert.deepEqual(
    rowsOf(await command()).map(({ name }) => name),
    shown,
  );
});

visit(
  "a range says that it leaves out async spans, and can include them",
  ["async.json"],
  async () => {
    await press(page, "r");
    await sees(page, "#top", "run");
    await sees(page, "footer", "Leaves out 3 async spans");
    await page.click("#async");
    await sees(page, "#top", "get a", "run");
    assert.equal(rowsOf(await command()).length, 4);
  },
);

shell("sed s/draw/wait/ game.json | grep -v '\"tick\"' >other.json");

visit(
  "a range over several traces gives each one's share",
  ["game.json", "other.json"],
  async () => {
    await press(page, "r");
    await sees(page, "#top", "draw", "wait");
    await sees(page, "footer", "The sum of 2 traces: game.json 56.5%, other.json 43.5%");
    await clickText(page, "#omissions", "Split");
    await sees(page, "#top", "game.json draw", "other.json wait");
  },
);

visit("the table and the counts say what the filter hides", ["game.json"], async () => {
  await press(page, "r");
  await page.fill("#filter", "main");
  await sees(page, "#top-command", "--track");
  await sees(page, "footer", "The filter hides 2 tracks, and here 3,000 of the spans");
  await sees(page, "header", "filtered to 1 of 3 tracks");
  await page.fill("#find", "tick");
  await sees(page, "#found", "none, filtered");
  await page.fill("#filter", "counters");
  await sees(page, "#top", "heap bytes", "7 8 9 2 500");
});

visit("the table goes by any key, launchers too", ["gpu.json"], async () => {
  for (const [by, row, label, found] of [
    ["launcher", "aten::mul", "aten::mul", "3 found"],
    ["arg:stream", "7", "7", "4 found"],
    ["cat,track", "gpu_memcpy stream 8 (0/8)", "stream 8 (0/8)", "1 found"],
  ]) {
    await page.fill("#by", by);
    await press(page, "Enter");
    await sees(page, "#top", by.replace(",", " "), row);
    await clickText(page, "#top", label);
    await sees(page, "#found", found);
  }
});

visit(
  "the flame graph goes top-down, bottom-up and by launch",
  ["gpu.json"],
  async () => {
    const boxOf = (name) =>
      page
        .locator(".flame button", { hasText: new RegExp(`^${name}$`) })
        .first()
        .boundingBox();
    const isAbove = (upper, lower) =>
      soon(async () => assert((await boxOf(upper)).y < (await boxOf(lower)).y));
    await sees(page, "#top", "all: 20.4 ms");
    await isAbove("step", "cudaLaunchKernel");
    near(((await boxOf("step")).width / (await boxOf("load")).width) * 100, 54, 1);
    assert.match(shell(await command()), /step.*aten::mul.*cudaLaunchKernel/s);
    await clickText(page, ".flame", "aten::mul");
    assert.equal(
      (await boxOf("aten::mul")).width,
      (await page.locator(".flame").boundingBox()).width,
    );

    await page.selectOption("#flame", "bottom-up");
    await soon(async () =>
      assert.equal((await boxOf("cudaLaunchKernel")).y, (await boxOf("load")).y),
    );
    assert.match(await command(), /--bottom-up/);
    await page.selectOption("#flame", "launches");
    await sees(page, "#top", "all: 4 ms");
    await isAbove("aten::mul", KERNEL);
  },
  "#tab=flame",
);

visit("a bar of the histogram leads to its events", ["gpu.json"], async () => {
  await page.hover("#top tr:has-text('step')");
  await page.click("#top tr:has-text('step') >> text=histogram");
  await sees(page, "#top", "step 4 events, by duration");
  assert.equal(await page.locator(".bucket").count(), rowsOf(await command()).length);
  await page.locator(".bucket:enabled").last().click();
  await hasPicked(page, "step", "Duration 2.4 ms");
  await sees(page, "#found", "1 of 1");
});
