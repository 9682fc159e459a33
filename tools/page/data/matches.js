// The events that some filters select, by their number in the order of `query`. There may be
// millions, so it finds its way by counting, and lists only a page at a time.
import { catalog } from "./catalog.js";
import { ask, count } from "./server.js";
import { greatest, timeWord } from "../base/time.js";

/** @import { EventRow } from "./server.js" */

const PAGE = 64;

export class Matches {
  #words;
  /** @type {{first: number, events: EventRow[]}} */ #page = { first: 0, events: [] };

  /** @param {string[]} words @param {number} total */
  constructor(words, total) {
    this.#words = words;
    this.total = total;
  }

  /** @param {string[]} words @param {AbortSignal} signal */
  static async of(words, signal) {
    return new Matches(words, await count(words, signal));
  }

  /** How many start before this time. @param {bigint} time @param {AbortSignal} signal */
  async countBefore(time, signal) {
    return time > 0n ? count([...this.#words, "--to", timeWord(time)], signal) : 0;
  }

  /** @param {number} number From 0. @param {bigint} near A time that is close to it.
   * @param {AbortSignal} signal */
  async at(number, near, signal) {
    const { first, events } = this.#page;
    if (number < first || number >= first + events.length)
      this.#page = await this.#pageWith(number, near, signal);
    return this.#page.events.at(number - this.#page.first);
  }

  /** A time before which `number` start, or not many fewer.
   * @param {number} number @param {bigint} near @param {AbortSignal} signal */
  async #timeBefore(number, near, signal) {
    let low = 0n,
      high = catalog.end,
      before = 0;
    for (
      let time = near, stride = 1000n;
      number - before > PAGE && high - low > 1n;
      stride *= 16n
    ) {
      if (time <= low || time >= high) time = (low + high) / 2n;
      const counted = await this.countBefore(time, signal);
      if (counted <= number) [low, before, time] = [time, counted, time + stride];
      else [high, time] = [time, greatest(time - stride, 0n)];
    }
    return { time: low, before };
  }

  /** @param {number} number @param {bigint} near @param {AbortSignal} signal */
  async #pageWith(number, near, signal) {
    const { time, before } = await this.#timeBefore(number, near, signal);
    // Events that began earlier and still last come first in a listing.
    const lasting = await count([...this.#words, "--at", timeWord(time)], signal);
    const limit = lasting + number - before + PAGE;
    const events = await ask(
      "query",
      [...this.#words, "--from", timeWord(time), "--limit", `${limit}`, "--args"],
      signal,
    );
    return { first: before, events: events.filter((event) => event.start >= time) };
  }
}
