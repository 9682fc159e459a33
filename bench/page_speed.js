// node bench/page_speed.js BUILD_FOLDER TRACE [SCAN_COMMAND...]
//
// Times the timeline page in headless Chromium, which draws without a GPU, at 1280x720. It needs the
// packages of tests/tools/page, which `tools/dev test` installs. The index goes to a temporary folder.
// With a command that scans the trace, it also gives the first view as a part of that scan.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { launchChromium, settled, startServer } from "../tests/tools/page/harness.js";

const [build, trace, ...scan] = process.argv.slice(2);
const FIRST_VIEWS = scan.length ? 5 : 1;

const percentile = (values, rank) =>
  values.toSorted((a, b) => a - b)[Math.ceil((rank / 100) * values.length) - 1];
const report = (what, times) =>
  console.log(
    `${what}: median ${percentile(times, 50).toFixed(1)} ms, p95 ${percentile(times, 95).toFixed(1)} ms, of ${times.length}`,
  );

/** Runs in the page. A frame lasts from its callback until the browser has rendered it, which is
 * when a message that was posted meanwhile arrives. */
function watchFrames() {
  const request = requestAnimationFrame;
  const timing = (window.timing = { frames: [], nextFrame: () => new Promise(request) });
  let noteExact;
  timing.opened = new Promise((fulfil) => (noteExact = fulfil));
  window.requestAnimationFrame = (draw) =>
    request((now) => {
      const began = performance.now();
      draw(now);
      if (draw.name !== "drawFrame") return;
      const isExact = document.querySelector("#timeline").ariaBusy === "false";
      const hasMarks = isExact || document.querySelector("#notice").textContent.includes("rough");
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => {
        const ended = performance.now();
        timing.frames.push(ended - began);
        timing.tracks ??= ended;
        if (hasMarks) timing.firstView ??= ended;
        if (isExact) noteExact([timing.tracks, timing.firstView, (timing.exact = ended)]);
      };
      port2.postMessage(0);
    });
}

/** Runs in the page: gestures of ten frames, each followed by a wait for the exact picture. */
async function gesture(steps) {
  const { timing } = window;
  const canvas = document.querySelector("canvas");
  const waits = [];
  timing.frames.length = 0;
  for (const { scroll, ...wheel } of steps) {
    const framesBefore = timing.frames.length;
    let ended;
    for (let frame = 0; frame < 10; frame++) {
      await timing.nextFrame();
      if (scroll) document.querySelector("#timeline").scrollTop += scroll;
      else canvas.dispatchEvent(new WheelEvent("wheel", { clientX: 700, clientY: 200, ...wheel }));
      ended = performance.now();
    }
    await timing.nextFrame();
    await timing.nextFrame();
    // A gesture that has reached a limit of the view draws nothing more.
    if (timing.frames.length - framesBefore < 10) continue;
    while (document.querySelector("#timeline").ariaBusy === "true") await timing.nextFrame();
    await timing.nextFrame();
    waits.push(Math.max(timing.exact - ended, 0));
  }
  return { frames: timing.frames, waits };
}

function timeScan() {
  const began = performance.now();
  execFileSync(scan[0], scan.slice(1), { stdio: "ignore" });
  return performance.now() - began;
}

const indexes = mkdtempSync(join(tmpdir(), "traceseek-page-"));
const opening = [resolve(trace), "--index-dir", indexes];
execFileSync(join(build, "traceseek"), ["index", "-q", ...opening]);
const browser = await launchChromium();
const server = await startServer(resolve(build), ".", opening);
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await page.addInitScript(watchFrames);
  const [outlines, firsts, exacts, scans] = [[], [], [], []];
  for (let run = 0; run < FIRST_VIEWS; run++) {
    await page.goto("about:blank");
    for (const name of readdirSync(indexes))
      if (name.endsWith("-overview")) rmSync(join(indexes, name));
    if (scan.length) scans.push(timeScan());
    await page.goto(server.address);
    const [tracks, firstView, exact] = await page.evaluate(() => window.timing.opened);
    outlines.push(tracks);
    firsts.push(firstView);
    exacts.push(exact);
    await page.waitForLoadState("networkidle");
  }
  report("from the address to the axis and the tracks", outlines);
  report("from the address to the first view, without sketches", firsts);
  report("from the address to the exact view", exacts);
  if (scan.length) {
    report("the scan", scans);
    console.log(
      `the first view takes ${(percentile(firsts, 50) / percentile(scans, 50)).toFixed(2)} of the scan`,
    );
  }
  await settled(page);
  const zoomAndPan = Array(8)
    .fill([{ deltaY: -20, ctrlKey: true }, { deltaX: 25 }])
    .flat();
  for (const [what, steps] of [
    ["zooming and panning", [...zoomAndPan, ...Array(7).fill({ deltaY: 20, ctrlKey: true })]],
    ["scrolling", [40, 40, 400, 400, -40, -400, 40, -400].map((scroll) => ({ scroll }))],
  ]) {
    const canScroll = await page.$eval("#timeline", (each) => each.scrollHeight > 10_000);
    if (what === "scrolling" && !canScroll) continue;
    const { frames, waits } = await page.evaluate(gesture, steps);
    report(`a frame while ${what}`, frames);
    report(`the exact picture after ${what}`, waits);
  }
} finally {
  await browser.close();
  await server.stop();
  rmSync(indexes, { recursive: true });
}
