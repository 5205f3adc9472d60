/** Keeps a job going: checks a GPU before trusting it, and recovers when a back end fails. */
import { messageOf, Refusal } from '../errors.ts';
import { clamp } from '../image/raster.ts';
import type { Graph } from './catalogue.ts';
import { Queue } from './queue.ts';
import { TileTooLarge, type Runner, type Task } from './runner.ts';
import type { Mode } from './sessions.ts';

export interface Backend {
  /** A GPU back end also runs on the CPU. */
  run(task: Task, mode: Mode): Promise<Float32Array>;
  close(): void;
}

export interface EngineSetup {
  /** Best first. The last is `cpu`. */
  modes: Mode[];
  start(mode: Mode): Promise<Backend>;
  /** The largest buffer that the GPU can bind, in bytes. */
  gpuBuffer?: number | undefined;
  notify(mode: Mode, notice: string): void;
}

export const MODE_NAMES: Record<Mode, string> = {
  'webgpu-f16': 'WebGPU (fp16)',
  webgpu: 'WebGPU',
  cpu: 'the CPU',
};

const TENSOR_BYTES = 256e6;
const SIDES = { least: 256, cpu: 1152, gpu: 2048 };
/** Far under the two seconds after which Windows resets a GPU. */
const GPU_TILE_SECONDS = 0.5;
const OUT_OF_MEMORY =
  /out of memory|bad_alloc|alloc\w* fail|fail\w* to (alloc|grow|create.*buffer)|exceeds the max|\bOOM\b/i;

class WrongOutput extends Error {}

/** A ramp with noise on it, and a plausible σ where the graph takes one. */
function probe(task: Task): Task {
  const side = 32;
  const data = Float32Array.from(
    { length: task.model.graphs[task.role]!.inputs * side ** 2 },
    (_, i) =>
      i < task.model.channels * side ** 2
        ? 0.2 + (i % side) / 64 + 0.2 * Math.abs((Math.sin(i) * 1e4) % 1)
        : 0.06,
  );
  return { ...task, tile: { width: side, height: side, data } };
}

function allFinite(values: Float32Array): boolean {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i]!;
  return Number.isFinite(sum);
}

export class Engine implements Runner {
  readonly #queue = new Queue();
  readonly #trusted = new Set<string>();
  #modes: Mode[];
  #backend: Promise<Backend> | undefined;
  #restarts = 0;
  #largestSide = Infinity;
  /** Cautious guesses, until a tile has been timed. */
  readonly #macPerSecond = { cpu: 2e10, gpu: 5e10 };

  constructor(private readonly setup: EngineSetup) {
    this.#modes = setup.modes;
  }

  get mode(): Mode {
    return this.#modes[0]!;
  }

  get macPerSecond(): number {
    return this.#macPerSecond[this.mode === 'cpu' ? 'cpu' : 'gpu'];
  }

  tileSide(graph: Graph): number {
    const bytes =
      this.mode === 'cpu' ? TENSOR_BYTES : Math.min(TENSOR_BYTES, this.setup.gpuBuffer ?? Infinity);
    const bySpeed =
      this.mode === 'cpu'
        ? SIDES.cpu
        : Math.sqrt((this.macPerSecond * GPU_TILE_SECONDS) / graph.mac);
    const side = Math.min(bySpeed, Math.sqrt(bytes / graph.memory), this.#largestSide);
    // Few distinct sides, because the runtime keeps GPU buffers for each.
    return clamp(Math.floor(side / 128) * 128, SIDES.least, SIDES.gpu);
  }

  run(task: Task, signal?: AbortSignal): Promise<Float32Array> {
    return this.#queue.add(async () => {
      for (let attempt = 0; ; attempt++) {
        if (Math.max(task.tile.width, task.tile.height) > this.#largestSide)
          throw new TileTooLarge();
        try {
          return await this.#attempt(task);
        } catch (error) {
          this.#recover(error, task, attempt);
          signal?.throwIfAborted();
        }
      }
    }, signal);
  }

  /** Gives the back end's memory back once queued tiles are done. The next tile restarts it. */
  rest(): Promise<void> {
    return this.#queue.add(async () => this.#stop());
  }

  #stop(): void {
    this.#backend?.then(
      (backend) => backend.close(),
      () => {},
    );
    this.#backend = undefined;
    this.#trusted.clear();
  }

  async #attempt(task: Task): Promise<Float32Array> {
    const mode = this.mode === 'webgpu-f16' && task.precise ? 'webgpu' : this.mode;
    const backend = await (this.#backend ??= this.setup.start(this.mode));
    const key = `${task.model.id} ${task.role} ${mode}`;
    if (mode !== 'cpu' && !this.#trusted.has(key)) {
      const [gpu, cpu] = [
        await backend.run(probe(task), mode),
        await backend.run(probe(task), 'cpu'),
      ];
      const tolerance = (mode === 'webgpu' ? 0.25 : 2) / 255;
      if (
        !cpu.every(
          (value, i) => Math.abs(value - gpu[i]!) <= tolerance * Math.max(1, Math.abs(value)),
        )
      ) {
        throw new WrongOutput("its answer differed from the CPU's");
      }
      this.#trusted.add(key);
    }
    const start = performance.now();
    const output = await backend.run(task, mode);
    const mac = task.tile.width * task.tile.height * task.model.graphs[task.role]!.mac;
    // Small tiles measure only the overhead of a call.
    if (mac > 2e9)
      this.#macPerSecond[mode === 'cpu' ? 'cpu' : 'gpu'] =
        mac / ((performance.now() - start) / 1000);
    if (!allFinite(output)) throw new WrongOutput('it gave values that are not numbers');
    return output;
  }

  /** Changes something so that the next attempt may work, or throws. */
  #recover(error: unknown, { tile, model }: Task, attempt: number): void {
    if (error instanceof Error && error.name === 'Refusal') throw error;
    const cause = messageOf(error).split('\n')[0]!.slice(0, 160);
    const failed = `Denoising on ${MODE_NAMES[this.mode]} failed (${cause}).`;
    const side = Math.max(tile.width, tile.height);
    const wrong = error instanceof WrongOutput;
    this.#stop();
    if (OUT_OF_MEMORY.test(cause) && side > SIDES.least) {
      this.#largestSide = Math.max(SIDES.least, side / 2);
      this.setup.notify(this.mode, 'Memory ran short, so Degrain went on with smaller tiles.');
    } else if (this.mode !== 'cpu' && (wrong || attempt > 0 || ++this.#restarts > 2)) {
      this.#modes = this.#modes.slice(1);
      this.setup.notify(this.mode, `${failed} Degrain went on with ${MODE_NAMES[this.mode]}.`);
    } else if (!wrong && attempt < 4) {
      this.setup.notify(this.mode, `${failed} Degrain restarted it and went on.`);
    } else throw new Refusal(`${model.name} could not run: ${cause}.`);
  }
}
