// Work of which only the latest run matters. Starting a run abandons the one before, and the
// server then stops working on it too.
export class Latest {
  #controller = new AbortController();
  #onFailure;

  /** @param {(error: unknown) => void} onFailure */
  constructor(onFailure) {
    this.#onFailure = onFailure;
  }

  abandon() {
    this.#controller.abort();
  }

  /** @param {(signal: AbortSignal) => Promise<void>} work */
  async run(work) {
    this.abandon();
    const { signal } = (this.#controller = new AbortController());
    try {
      await work(signal);
    } catch (error) {
      if (!signal.aborted) this.#onFailure(error);
    }
  }
}
