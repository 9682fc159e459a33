// Processes, folds, pins and filters, and how the address keeps them.
import assert from "node:assert/strict";
import { settled } from "./harness.js";
import { MS } from "./traces.js";
import {
  addressCatchesUp,
  addressHas,
  clickLabel,
  colourAt,
  goTo,
  hasPicked,
  near,
  pointAt,
  press,
  reload,
  sees,
  soon,
  titlesOf,
  viewOf,
} from "./user.js";
import { page, requests, shell, visit } from "./visit.js";

const hasRows = (...titles) => soon(async () => assert.deepEqual(await titlesOf(page), titles));

async function filterBy(field, value) {
  await page.fill(`#filter-${field}`, value);
  await press(page, "Enter");
}

visit("processes fold, in the file's order, and tracks can be pinned", ["gpu.json"], async () => {
  await hasRows("GPU 0", "stream 7", "stream 8", "python", "Main", "Loader");
  await clickLabel(page, "GPU 0");
  await hasRows("GPU 0+", "python", "Main", "Loader");
  const [x, y] = await pointAt(page, 4 * MS, "GPU 0"); // a folded row still shows when it was busy
  assert.notDeepEqual(await colourAt(page, [x, y - 4]), await colourAt(page, [x + 110, y - 4]));

  const [left, middle] = await pointAt(page, 0, "Loader");
  await page.mouse.click(left - 17, middle);
  await press(page, "x");
  await hasRows("Loader", "GPU 0+", "python+");
  await page.fill("#find", "copy");
  await press(page, "Enter");
  await hasPicked(page, "copy");
  await hasRows("Loader", "GPU 0", "stream 7", "stream 8", "python+");
});

visit("the command's own filters choose tracks and events", ["gpu.json", "game.json"], async () => {
  await page.click("#show-filters");
  await filterBy("trace", "gpu*");
  await filterBy("process", "GPU 0");
  await hasRows("gpu.json", "GPU 0", "stream 7", "stream 8");
  await filterBy("arg", "stream > 7");
  await hasRows("gpu.json", "GPU 0", "stream 8");
  await sees(page, "#top-command", "--trace 'gpu*' --process 'GPU 0' --arg 'stream > 7'");
  await filterBy("process", "nobody");
  await sees(page, "#problem", "nobody");
  await page.click("#clear-filters");
  await filterBy("cat", "cuda_runtime");
  await hasRows("gpu.json", "python", "Main");
  await settled(page);
  await page.mouse.click(...(await pointAt(page, 400_000, "Main", 0)));
  await hasPicked(page, "cudaLaunchKernel");
});

visit("of thousands of tracks, it asks for those in sight", ["many.json"], async () => {
  await page.fill("#find", "work 4321");
  await press(page, "Enter");
  await hasPicked(page, "work 4321");
  const [, y] = await pointAt(page, 6000, "4321");
  assert(y > 90 && y < 440, `the track is at ${y}`);
  const asked = new Set(requests.flatMap((address) => address.match(/1%2F\d+/g) ?? []));
  assert(asked.has("1%2F4321") && asked.size < 100, `${asked.size} tracks were asked for`);

  await press(page, "Escape", "b", "PageUp", "PageUp");
  assert((await pointAt(page, 6000, "4321"))[1] < 110);
});

visit(
  "a reload keeps theme, order, folds and place, and Back the view before",
  ["many.json"],
  async () => {
    await press(page, "r");
    await page.click("#theme");
    await page.click("#top th >> text=count");
    await press(page, "PageDown", "PageDown", "c");
    await addressCatchesUp(page);
    const titles = await titlesOf(page);
    const folded = titles.find((title) => title.endsWith("+")).slice(0, -1);
    const [, y] = await pointAt(page, 0, folded);
    await reload(page);
    assert.equal(await page.getAttribute("html", "data-theme"), "dark");
    await sees(page, "#top-command", "--sort count");
    assert.deepEqual(await titlesOf(page), titles);
    near((await pointAt(page, 0, folded))[1], y, 1);

    await press(page, "w");
    await addressHas(page, /view=[1-9]/);
    await page.goBack();
    await soon(async () => assert.deepEqual(await viewOf(page), { from: 0n, to: 10_000n }));

    await goTo(page, "process=1&scroll=0-1/3000");
    const { y: top } = await page.locator("canvas").boundingBox();
    await soon(async () => near((await pointAt(page, 0, "3000"))[1] - top, 59, 4));
  },
);

shell("traceseek-generate perfetto_android phone.pftrace --events 20k");

visit("a phone's CPUs come first, and then their counters", ["phone.pftrace"], async () => {
  const titles = await titlesOf(page);
  assert.deepEqual(titles.slice(0, 2), ["CPU 0", "CPU 1"]);
  assert.equal(
    titles.indexOf("CPU 0 counters"),
    titles.findIndex((title) => !/^CPU \d+$/.test(title)),
  );
});

shell(`printf '{"ph":"X","name":"work","pid":1,"tid":%s,"ts":0,"dur":9}
  {"ph":"M","pid":1,"tid":%s,"name":"thread_name","args":{"name":"%s"}}
  {"ph":"M","pid":1,"tid":%s,"name":"thread_sort_index","args":{"sort_index":%s}}' \
  1 1 lower 1 2  2 2 upper 2 1 >sorted.json`);

visit("sort indices overrule the order of the threads' ids", ["sorted.json"], async () => {
  await soon(async () => assert.deepEqual((await titlesOf(page)).slice(-2), ["upper", "lower"]));
});
