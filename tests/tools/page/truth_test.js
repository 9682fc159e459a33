// The page shows only what is in the trace, and says when something is wrong.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { settled } from "./harness.js";
import { EPOCH, MARKUP, MS } from "./traces.js";
import {
  addressHas,
  click,
  clickText,
  colourAt,
  goTo,
  hasPicked,
  hover,
  isInSight,
  near,
  pointAt,
  press,
  reload,
  sees,
  soon,
  textOf,
  titlesOf,
  viewOf,
} from "./user.js";
import { page, requests, serve, shell, visit } from "./visit.js";

const noProblem = () => soon(async () => assert(await page.isHidden("#problem")));

shell("cp game.json replaced.json; cp game.json renamed.json");

visit("a trace that is replaced is not mixed with the old one", ["replaced.json"], async () => {
  shell("sed s/draw/wait/ game.json >new.json; mv new.json replaced.json");
  await press(page, "w", "d");
  await sees(page, "#problem", "has changed");
  await hover(page, 7 * MS, "Main", 1);
  await sees(page, "#tooltip", "draw");
  await Promise.all([page.waitForEvent("load"), clickText(page, "#problem", "Reload")]);
  await settled(page);
  await click(page, 7 * MS, "Main", 1);
  await hasPicked(page, "wait");
});

visit("an address holds for other tracks, and not for other events", ["renamed.json"], async () => {
  await click(page, 7 * MS, "Main", 1);
  await addressHas(page, /event=/);
  const above = `{"ph":"X","pid":0,"tid":0,"name":"above","ts":${EPOCH / 1000n + 9n},"dur":1}`;
  shell(`sed '$s/]$/,${above}]/' game.json >new.json; mv new.json renamed.json`);
  await reload(page);
  // An id may or may not outlast a new track. Either way, no other event stands in for it.
  await soon(async () =>
    assert.match(await textOf(page, "body"), /not in this trace|Track Main \(1\/1\)/),
  );
  assert.doesNotMatch(await textOf(page, "#details"), /Track (?!Main)/);

  await click(page, 7 * MS, "Main", 1);
  await hasPicked(page, "draw");
  await addressHas(page, /event=/);
  shell("grep -v draw game.json >new.json; mv new.json renamed.json");
  await reload(page);
  await sees(page, "#problem", "not in this trace");
  assert.equal(await textOf(page, "#details-title"), "Summary");
  await click(page, 2 * MS, "Main", 1);
  await hasPicked(page, "update");
});

shell(`echo '[{"ph":"X","name":"a","ts":1,"dur":2},{"ph":' >cut.json`);

visit("damage in the second trace is in plain sight", ["game.json", "cut.json"], async () => {
  await soon(async () =>
    assert(await isInSight(page, "body", /damaged|byte 38/), "no word of the damage is in sight"),
  );
  await sees(page, "body", "1 damaged trace");
  await page.click("#warnings-summary");
  await sees(page, "#warnings-list", "cut.json: byte 38");
});

visit("each error shows, and goes with its cause", ["game.json"], async (server) => {
  await press(page, "r");
  await page.route("**/slice?*", (route) =>
    route.fulfill({ status: 500, body: "the disk is gone" }),
  );
  await page.click("#download");
  await sees(page, "#problem", "the disk is gone");
  await press(page, "w");
  await sees(page, "#problem", "the disk is gone");
  await page.unrouteAll();
  await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  await noProblem();

  await page.route("**/*", (route) => route.abort());
  await click(page, 7 * MS, "Main", 1);
  await page.click("#tab-flame");
  await sees(page, "#problem", "does not answer");
  await sees(page, "#top", "does not answer");
  await page.unrouteAll();
  await noProblem();
  await sees(page, "#top", "frame");

  await server.stop();
  await press(page, "s");
  await sees(page, "#problem", "does not answer");
  const restarted = await serve(["game.json", "--port", new URL(server.address).port]);
  try {
    await sees(page, "#problem", "started anew");
    assert.doesNotMatch(await textOf(page, "#problem"), /does not answer/);
    await page.goto(restarted.address);
    await settled(page);
    await page.waitForLoadState("networkidle");
  } finally {
    await restarted.stop();
  }
});

shell("traceseek-generate easy large.prof --events 1500k --tracks 2");

visit(
  "a large slice tells its size first, and is named after its trace",
  ["large.prof"],
  async () => {
    let downloads = 0;
    page.on("download", () => downloads++);
    await goTo(page, "select=0-1000000000000");
    await page.click("#download");
    await soon(async () => assert(downloads || (await page.isVisible("dialog[open]"))));
    assert.equal(downloads, 0, "the download began at once");
    await sees(page, "body", "large-0ns-1000s.json would hold");
    const [, megabytes] = /about ([\d.]+) MB/.exec(await textOf(page, "#slice-size"));
    near(
      megabytes * 1e6,
      Number(shell("traceseek slice large.prof -o - | wc -c")),
      0.1e6 * megabytes,
    );
    assert.equal(downloads, 0);
    await page.click("#cancel-slice");

    await goTo(page, "select=1000000-2000000&tracks=main");
    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
    assert.equal(download.suggestedFilename(), "large-1ms-2ms.json");
    assert.equal(
      readFileSync(await download.path(), "utf8"),
      shell("traceseek slice large.prof --from 1ms --to 2ms --track Main -o -"),
    );
  },
);

visit("a rough picture stands in until the exact one comes", ["large.prof"], async () => {
  const exact = [];
  shell("rm large.prof.tseek-overview");
  await page.route(/overview(?!.*rough)/, (route) => void exact.push(route));
  await page.reload();
  await sees(page, "#notice", "rough");
  const [x, y] = await pointAt(page, 0, "Main");
  assert.notDeepEqual(await colourAt(page, [x + 500, y]), [255, 255, 255]);
  assert.doesNotMatch(shell("ls"), /large.prof.tseek-overview/);
  await soon(() => exact[0].continue());
  await page.unrouteAll();
  await settled(page);
  assert(await page.isHidden("#notice"));
});

visit("the address without its last slash leads to the page", ["game.json"], async (server) => {
  await page.goto(`${server.address.slice(0, -1)}#view=1000-2000`);
  await sees(page, "body", "game.json");
  assert.deepEqual(await viewOf(page), { from: 1000n, to: 2000n });
});

shell("traceseek slice game.json --from 6ms --to 7ms -q -o part.json");

visit("a slice opens on the window that was cut", ["part.json"], async () => {
  assert.deepEqual(await viewOf(page), { from: 6_000_000n, to: 7_000_000n });
});

visit("a trace's text stays text", ["<b>it's.json"], async () => {
  const hasNoMarkup = async () =>
    assert.equal(await page.locator("img, script, b:not(.facts b)").count(), 2); // the icon, and main.js
  await sees(page, "#details", MARKUP);
  await hasNoMarkup();
  await page.mouse.move(20, (await pointAt(page, 0, MARKUP))[1]);
  await sees(page, "#tooltip", MARKUP, "<b>it's.json");
  await click(page, 2000, MARKUP);
  await hasPicked(page, MARKUP, `Category ${MARKUP}`, `${MARKUP} ${MARKUP}`);
  assert(shell(await textOf(page, "#details-command")).includes(MARKUP));
  await sees(page, "#top", MARKUP, "\\x1b[2J\\x00\\xff'");
  await page.click("#top td button");
  await sees(page, "#found", "1 found");
  for (const tab of ["flame", "histogram"]) {
    await page.click(`#tab-${tab}`);
    await sees(page, "#top", MARKUP);
    await hasNoMarkup();
  }
  await page.fill("#find", MARKUP);
  await press(page, "Enter");
  await sees(page, "#found", "1 of 1");
});

visit(
  "traces that lie 54 years apart share an exact axis",
  ["boot.json", "game.json"],
  async () => {
    await sees(page, "header", "boot.json and 1 more");
    assert.deepEqual(await titlesOf(page), [
      "boot.json",
      "Boot",
      "game.json",
      "game counters",
      "Main",
      "Ticker",
    ]);
    await goTo(page, `view=${EPOCH + 999_995n}-${EPOCH + 1_000_005n}`);
    const [x, y] = await pointAt(page, EPOCH + 1_000_001n, "Main", 1);
    assert.deepEqual(await colourAt(page, [x - 3, y]), [255, 255, 255]);
    assert.notDeepEqual(await colourAt(page, [x + 2, y + 6]), [255, 255, 255]);
    await click(page, EPOCH + 1_000_002n, "Main", 1);
    await hasPicked(
      page,
      "update",
      "1712195495.407752798 s",
      `@${EPOCH + 1_000_001n}`,
      "game.json",
    );
    assert(requests.some((address) => address.includes("--trace%20game.json")));
  },
);
