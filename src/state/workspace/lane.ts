import { report } from '../messages.ts';

export interface Task {
  run(signal: AbortSignal): Promise<void>;
  /** Once this is false, the task is aborted. */
  isWanted(): boolean;
}

/** Runs one task at a time, and asks for the next when it is free. */
export class Lane {
  #running: { task: Task; controller: AbortController } | undefined;

  constructor(private readonly next: () => Task | undefined) {}

  /** Call whenever what `next` or `isWanted` says may have changed. */
  review(): void {
    if (this.#running) {
      if (!this.#running.task.isWanted()) this.#running.controller.abort();
      return;
    }
    const task = this.next();
    if (!task) return;
    const controller = new AbortController();
    this.#running = { task, controller };
    void task
      .run(controller.signal)
      .catch(report)
      .finally(() => {
        this.#running = undefined;
        this.review();
      });
  }
}
