// What a user does on the page, and sees there. It works in both Playwright and Puppeteer.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { settled } from "./harness.js";

const PATIENCE = 30_000; // ms

/** Repeats a check until it passes. */
export async function soon(check) {
  for (const deadline = Date.now() + PATIENCE; ; await sleep(15)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export const near = (time, wanted, slack) =>
  assert(Math.abs(Number(time) - wanted) <= slack, `${time} is not ${wanted}`);

/** Where the window shows a time, in the n-th lane of the track or heading with this title. */
export function pointAt(page, time, title, lane = 0) {
  return page.evaluate(
    async (wanted) => {
      const { modules } = await import("./main.js");
      const { layout, xOf, yOf } = modules["canvas/layout.js"];
      const { lanesOf } = modules["canvas/rows.js"];
      const row = layout.rows.find((each) => each.title === wanted.title);
      const lanes = row.track && !row.folded ? lanesOf(row.track).list : [{ top: 0, height: 22 }];
      if (!lanes[wanted.lane]) throw new Error(`${wanted.title} has ${lanes.length} lanes`);
      const { top, height } = lanes[wanted.lane];
      const canvas = document.querySelector("canvas").getBoundingClientRect();
      return [
        Math.round(xOf(BigInt(wanted.time))),
        Math.floor(canvas.top + yOf(row) + top + height / 2),
      ];
    },
    { time: String(time), title, lane },
  );
}

/** The titles of all rows, from the top. A folded one ends in "+". */
export const titlesOf = (page) =>
  page.evaluate(async () =>
    (await import("./main.js")).modules["canvas/layout.js"].layout.rows.map(
      ({ title, folded }) => title + (folded ? "+" : ""),
    ),
  );

export const click = async (page, ...place) => page.mouse.click(...(await pointAt(page, ...place)));
export const hover = async (page, ...place) => page.mouse.move(...(await pointAt(page, ...place)));

export async function clickLabel(page, title) {
  await page.mouse.click(60, (await pointAt(page, 0, title))[1]);
  await settled(page);
}

/** Clicks the first button within `selector` that has this text. */
export async function clickText(page, selector, text) {
  const point = await soon(() =>
    page.evaluate(
      (wanted) => {
        const found = [...document.querySelectorAll(`${wanted.selector} button`)].find(
          ({ textContent }) => textContent === wanted.text,
        );
        found.scrollIntoView({ block: "nearest" });
        const { left, top, height } = found.getBoundingClientRect();
        return [left + 4, top + height / 2];
      },
      { selector, text },
    ),
  );
  await page.mouse.click(...point);
}

export async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 2 });
  await page.mouse.up();
  await settled(page);
}

export async function select(page, from, to, title) {
  await page.keyboard.down("Shift");
  await drag(page, await pointAt(page, from, title), await pointAt(page, to, title));
  await page.keyboard.up("Shift");
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await settled(page);
}

/** Changes the address after its "#". */
export async function goTo(page, fields) {
  await page.evaluate(
    (hash) =>
      new Promise((resolve) => {
        addEventListener("hashchange", () => resolve(), { once: true });
        location.hash = hash;
      }),
    fields,
  );
  await settled(page);
}

export async function reload(page) {
  await page.reload();
  await settled(page);
}

export const addressHas = (page, pattern) =>
  soon(async () => assert.match(await page.evaluate(() => location.hash), pattern));

/** Waits until the address has all that was done. It does so by a last change, to thin rows. */
export async function addressCatchesUp(page) {
  await press(page, "t");
  await addressHas(page, /thin=1/);
}

export function colourAt(page, point) {
  return page.evaluate(([x, y]) => {
    const canvas = document.querySelector("canvas");
    const top = canvas.getBoundingClientRect().top;
    const copy = new OffscreenCanvas(1, 1).getContext("2d"); // reading the canvas itself slows it down
    copy.drawImage(
      canvas,
      -Math.floor(x * devicePixelRatio),
      -Math.floor((y - top) * devicePixelRatio),
    );
    return [...copy.getImageData(0, 0, 1, 1).data.slice(0, 3)];
  }, point);
}

export async function viewOf(page) {
  const ends = await page.evaluate(async () => {
    const { from, to } = (await import("./main.js")).modules["data/state.js"].state.view;
    return [`${from}`, `${to}`];
  });
  return { from: BigInt(ends[0]), to: BigInt(ends[1]) };
}

/** With each run of white space as one space. */
export const textOf = (page, selector) =>
  page.evaluate(
    (wanted) => document.querySelector(wanted).innerText.replace(/\s+/g, " ").trim(),
    selector,
  );

/** Waits until an element shows all of these texts. */
export const sees = (page, selector, ...texts) =>
  soon(async () => {
    const shown = await textOf(page, selector);
    for (const text of texts)
      assert(shown.includes(text), `${selector} shows "${shown}", not "${text}"`);
  });

/** Waits until this event is picked, and its details show these texts. */
export async function hasPicked(page, name, ...texts) {
  await soon(async () => assert.equal(await textOf(page, "#details-title"), name));
  await sees(page, "#details", "Start", ...texts);
  await settled(page);
}

/** Whether some text within `selector` holds this pattern, and shows to its end without scrolling. */
export const isInSight = (page, selector, pattern) =>
  page.evaluate(
    (wanted) => {
      const texts = document.createTreeWalker(
        document.querySelector(wanted.selector),
        NodeFilter.SHOW_TEXT,
      );
      const range = new Range();
      for (let text; (text = texts.nextNode());) {
        if (!new RegExp(wanted.source).test(text.data)) continue;
        range.selectNode(text);
        const end = [...range.getClientRects()].at(-1);
        if (end && document.elementFromPoint(end.right - 2, end.bottom - 2) === text.parentElement)
          return true;
      }
      return false;
    },
    { selector, source: pattern.source },
  );
