// Choosing the ticks of the time axis.
import { exactTime, lengthOf } from "../base/time.js";

/** @import { Range } from "../base/time.js" */

/** The least of 1, 2, 5, 10, 20 and so on that is not below `wanted`. @param {bigint} wanted */
function roundStep(wanted) {
  for (let power = 1n; ; power *= 10n)
    for (const digit of [1n, 2n, 5n]) if (digit * power >= wanted) return digit * power;
}

/** Far into a trace, the digits that all ticks share are given once, as `base`.
 * @param {Range} view @param {number} most */
export function ticksOf(view, most) {
  const step = roundStep(lengthOf(view) / BigInt(Math.max(Math.floor(most), 1)) + 1n);
  let unit = 1n;
  while (unit < lengthOf(view)) unit *= 1000n;
  const base = view.from < 1000n * step ? 0n : view.from - (view.from % unit);
  const ticks = [];
  for (let time = ((view.from + step - 1n) / step) * step; time < view.to; time += step)
    ticks.push({ time, label: `${base ? "+" : ""}${exactTime(time - base, view.to - base - 1n)}` });
  return { base, ticks };
}
