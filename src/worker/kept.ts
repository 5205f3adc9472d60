/** Named results, each kept until its inputs change. */
export class Kept {
  readonly #entries = new Map<string, { key: string; value: unknown }>();

  async get<T>(name: string, inputs: unknown, compute: () => Promise<T>): Promise<T> {
    const key = JSON.stringify(inputs);
    const old = this.#entries.get(name);
    if (old?.key === key) return old.value as T;
    const value = await compute();
    this.#entries.set(name, { key, value });
    return value;
  }
}
