/** Named results, each kept until its inputs change. */
export class Kept {
  readonly #entries = new Map<
    string,
    { key: string; value: Promise<unknown>; stop: AbortController }
  >();

  /** Returns what `compute` gave for the same inputs, or stops that work and starts anew. */
  get<T>(name: string, inputs: unknown, compute: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const key = JSON.stringify(inputs);
    const old = this.#entries.get(name);
    if (old?.key === key) return old.value as Promise<T>;
    old?.stop.abort();
    const stop = new AbortController();
    const value = compute(stop.signal).then((result) => {
      stop.signal.throwIfAborted();
      return result;
    });
    this.#entries.set(name, { key, value, stop });
    value.catch(() => this.#entries.get(name)?.value === value && this.#entries.delete(name));
    return value;
  }

  clear(): void {
    for (const { stop } of this.#entries.values()) stop.abort();
    this.#entries.clear();
  }
}
