/** Comlink, with one addition: calls to a worker that has died reject instead of hanging. */
import { expose, wrap, type Remote } from 'comlink';
import { DegrainError } from '../errors.ts';
// oxlint-disable-next-line no-unassigned-import
import './transfer.ts';

/** For the worker. It holds a lock for as long as it lives, which is how its parent can tell. */
export function serve(api: object): void {
  const name = crypto.randomUUID();
  const held = new Promise<string>((resolve) => {
    void navigator.locks.request(name, () => new Promise(() => resolve(name)));
  });
  expose({ api, lock: () => held });
}

export class Connection<Api> {
  readonly #api: Remote<Api>;
  readonly #waiting = new Set<(error: Error) => void>();
  #death: Error | undefined;

  constructor(
    private readonly worker: Worker,
    private readonly onDeath?: () => void,
  ) {
    const remote = wrap<{ api: Api; lock(): Promise<string> }>(worker);
    this.#api = remote.api as unknown as Remote<Api>;
    worker.addEventListener('error', (event) => {
      // Otherwise the error would rise further, and take this worker's parent down too.
      event.preventDefault();
      this.#die(event.message);
    });
    void remote.lock().then((name) => navigator.locks.request(name, () => this.#die()));
  }

  get alive(): boolean {
    return !this.#death;
  }

  call<T>(use: (api: Remote<Api>) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#death) return reject(this.#death);
      this.#waiting.add(reject);
      void use(this.#api)
        .then(resolve, reject)
        .finally(() => this.#waiting.delete(reject));
    });
  }

  close(cause?: string): void {
    this.#death ??= new DegrainError('worker-stopped', 'a worker stopped.', { cause });
    this.worker.terminate();
    for (const reject of this.#waiting) reject(this.#death);
    this.#waiting.clear();
  }

  #die(cause?: string): void {
    if (this.#death) return;
    this.close(cause);
    this.onDeath?.();
  }
}
