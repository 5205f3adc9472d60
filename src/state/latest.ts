/** Gives each new request a signal, and aborts the one before it. */
export class Latest {
  #controller = new AbortController();

  next(): AbortSignal {
    this.#controller.abort();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }
}

/** Lets a slider come to rest before heavy work starts. */
export async function settle(signal: AbortSignal, milliseconds = 150): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}
