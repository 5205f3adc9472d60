/** Runs tasks one at a time, in order. A task whose signal has aborted by its turn is skipped. */
export class Queue {
  #last: Promise<unknown> = Promise.resolve();

  add<T>(task: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const result = this.#last.then(() => {
      signal?.throwIfAborted();
      return task();
    });
    // Holding the result itself would keep a whole picture alive.
    this.#last = result.then(
      () => {},
      () => {},
    );
    return result;
  }
}

/** Gives each new request a signal, and aborts the one before it. */
export class Latest {
  #controller = new AbortController();

  next(): AbortSignal {
    this.#controller.abort();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }
}
