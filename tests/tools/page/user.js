// What a user does on the page, and sees there.
import { settled } from "./harness.js";

/** Where the window shows a time, in a lane of the n-th track. */
export function pointAt(page, time, track, lane = 0) {
  return page.evaluate(
    async (wanted) => {
      const { layout, xOf, yOf } = await import("./canvas/layout.js");
      const row = layout.rows[wanted.track];
      const { top, height } = row.lanes.list[wanted.lane];
      const canvas = document.querySelector("canvas").getBoundingClientRect();
      return [xOf(BigInt(wanted.time)), canvas.top + yOf(row) + top + height / 2];
    },
    { time, track, lane },
  );
}

export const click = async (page, ...place) => page.mouse.click(...(await pointAt(page, ...place)));

export async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 2 });
  await page.mouse.up();
  await settled(page);
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await settled(page);
}

export function colourAt(page, point) {
  return page.evaluate(([x, y]) => {
    const canvas = document.querySelector("canvas");
    const copy = new OffscreenCanvas(1, 1).getContext("2d"); // reading the canvas itself draws a warning
    copy.drawImage(canvas, -Math.floor(x), -Math.floor(y - canvas.getBoundingClientRect().top));
    return [...copy.getImageData(0, 0, 1, 1).data.slice(0, 3)];
  }, point);
}

export const viewOf = (page) =>
  page.evaluate(async () => (await import("./data/state.js")).state.view);

/** Waits until an element shows all of these texts. */
export async function sees(page, selector, ...texts) {
  try {
    await page.waitForFunction(
      (wanted) =>
        wanted.texts.every((text) =>
          document.querySelector(wanted.selector).innerText.includes(text),
        ),
      { selector, texts },
    );
  } catch (cause) {
    throw new Error(`${selector} shows "${await page.innerText(selector)}", not ${texts}`, {
      cause,
    });
  }
}
