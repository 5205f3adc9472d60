/** Keeps a job going: checks a GPU before trusting it, and recovers when a back end fails. */
import pLimit from 'p-limit';
import { DegrainError, explained, rawText, type ErrorCode } from '../errors.ts';
import { CPU, CPU_INT8, GPU, GPU_FP16, type Backend, type Device, type Target } from './backend.ts';
import type { Graph, Model, Role } from './catalogue.ts';
import { TileTooLarge, type Task, type TileRunner } from './runner.ts';
import { leastSide, SIDE_STEP } from './tiles.ts';

export interface Platform {
  /** Absent where there is none to use. `memory` is the bytes that a tile's buffers may take. */
  gpu?: { fp16: boolean; largestBuffer: number; memory: number } | undefined;
  start(device: Device): Promise<Backend>;
  /** Says where denoising runs from now on, or what went wrong and was put right. */
  report(target: Target, notice?: string): void;
}

const nameOf = ({ device, precision }: Target): string =>
  device === 'cpu' ? 'the CPU' : precision === 'fp16' ? 'WebGPU (fp16)' : 'WebGPU';

/** For `Platform.gpu.memory`. Weights come on top. */
export const GPU_BYTES = { desktop: 700e6, handheld: 220e6 };
const TENSOR_BYTES = 256e6;
/** A graph's GPU buffers peak at up to this many times its largest tensor. */
const GPU_TENSORS = 20;
const LARGEST_SIDE = { cpu: 1152, gpu: 2048 };
/** Far under the two seconds after which Windows resets a GPU. */
const GPU_TILE_SECONDS = 0.5;
const RECOVERABLE: ErrorCode[] = ['memory', 'worker-stopped', 'model', 'unexpected'];

/** About how much faster a graph's multiply-adds are done than those of fp32. */
const gainOf = ({ int8 }: Graph, target: Target): number =>
  int8 && target === CPU_INT8 ? 1.45 : 1;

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

export class Supervisor implements TileRunner {
  readonly #oneAtATime = pLimit(1);
  /** By model: what it may still run on, best first, and how often it has needed a restart. */
  readonly #records = new Map<string, { targets: Target[]; restarts: number }>();
  readonly #trusted = new Set<string>();
  readonly #backends: Partial<Record<Device, Promise<Backend>>> = {};
  #reported: Target;
  readonly #largestSide = { ...LARGEST_SIDE };
  /** Cautious guesses, until a tile has been timed. */
  readonly #macPerSecond = { cpu: 2e10, gpu: 5e10 };

  constructor(private readonly platform: Platform) {
    platform.report((this.#reported = this.#targets()[0]!));
  }

  #targets(): Target[] {
    const { gpu } = this.platform;
    return [...(gpu?.fp16 ? [GPU_FP16] : []), ...(gpu ? [GPU] : []), CPU_INT8];
  }

  #recordOf({ id }: Model): { targets: Target[]; restarts: number } {
    if (!this.#records.has(id)) this.#records.set(id, { targets: this.#targets(), restarts: 0 });
    return this.#records.get(id)!;
  }

  targetOf(model: Model): Target {
    return this.#recordOf(model).targets[0]!;
  }

  macPerSecond(model: Model): number {
    const target = this.targetOf(model);
    return this.#macPerSecond[target.device] * gainOf(model.graphs.denoise, target);
  }

  tileSide(model: Model, role: Role): number {
    const graph = model.graphs[role]!;
    const { device } = this.targetOf(model);
    const pixels = [TENSOR_BYTES / graph.memory];
    if (device === 'gpu') {
      const bySpeed = (this.#macPerSecond.gpu * GPU_TILE_SECONDS) / graph.mac;
      const { largestBuffer, memory } = this.platform.gpu!;
      pixels.push(bySpeed, Math.min(largestBuffer, memory / GPU_TENSORS) / graph.memory);
    }
    const side = Math.min(Math.sqrt(Math.min(...pixels)), this.#largestSide[device]);
    return Math.max(Math.floor(side / SIDE_STEP) * SIDE_STEP, leastSide(graph));
  }

  run(task: Task, signal?: AbortSignal): Promise<Float32Array> {
    const { model, role, tile } = task;
    const side = Math.max(tile.width, tile.height);
    // The mosaics in which noise is measured can't be cut up, and are small.
    const canShrink = role !== 'profile' && side > leastSide(model.graphs[role]!);
    return this.#oneAtATime(async () => {
      for (let attempt = 0; ; attempt++) {
        signal?.throwIfAborted();
        const target = this.targetOf(model);
        if (canShrink && side > this.#largestSide[target.device]) throw new TileTooLarge();
        if (role === 'denoise' && target !== this.#reported) this.#report(target);
        try {
          return await this.#attempt(task, target === GPU_FP16 && task.precise ? GPU : target);
        } catch (error) {
          const fault = explained(error, 'unexpected', 'onnxruntime reported a fault');
          this.#stop(target.device);
          if (!RECOVERABLE.includes(fault.code)) throw fault;
          if (fault.code === 'memory' && canShrink) {
            this.#largestSide[target.device] = side / 2;
            this.#report(target, 'Memory ran short, so Degrain went on with smaller tiles.');
          } else this.#recover(fault, model, attempt);
        }
      }
    });
  }

  /** Gives the back ends' memory back once queued tiles are done. The next tile restarts them. */
  rest(): Promise<void> {
    return this.#oneAtATime(() => {
      this.#stop('gpu');
      this.#stop('cpu');
    });
  }

  #report(target: Target, notice?: string): void {
    this.platform.report((this.#reported = target), notice);
  }

  #stop(device: Device): void {
    this.#backends[device]?.then(
      (backend) => backend.close(),
      () => {},
    );
    delete this.#backends[device];
    if (device === 'gpu') this.#trusted.clear();
  }

  async #attempt(task: Task, target: Target): Promise<Float32Array> {
    const { device, precision } = target;
    const backend = await (this.#backends[device] ??= this.platform.start(device));
    // The profile is little work for a CPU, and some thirty shaders to compile for a GPU.
    const used = task.role === 'profile' ? CPU : target;
    const key = `${task.model.id} ${task.role} ${precision}`;
    if (used.device === 'gpu' && !this.#trusted.has(key)) {
      const gpu = await backend.run(probe(task), target);
      const cpu = await backend.run(probe(task), CPU);
      const tolerance = (precision === 'fp32' ? 0.25 : 2) / 255;
      const agrees = (value: number, i: number): boolean =>
        Math.abs(value - gpu[i]!) <= tolerance * Math.max(1, Math.abs(value));
      if (!cpu.every(agrees)) throw new DegrainError('model', "its answer differed from the CPU's");
      this.#trusted.add(key);
    }
    const start = performance.now();
    const output = await backend.run(task, used);
    const graph = task.model.graphs[task.role]!;
    const mac = (task.tile.width * task.tile.height * graph.mac) / gainOf(graph, used);
    // Small tiles measure only the overhead of a call.
    if (mac > 2e9) this.#macPerSecond[device] = mac / ((performance.now() - start) / 1000);
    if (!allFinite(output)) throw new DegrainError('model', 'it gave values that are not numbers');
    return output;
  }

  /** Moves this model, and no other, to its next target if a restart won't do. Or throws. */
  #recover(fault: DegrainError, model: Model, attempt: number): void {
    const record = this.#recordOf(model);
    const target = this.targetOf(model);
    const cause = fault.message.replace(/\.$/, '');
    const failed = `Denoising on ${nameOf(target)} failed (${cause}).`;
    const wrong = fault.code === 'model';
    if (/WebGPU adapter/i.test(rawText(fault.cause))) {
      record.targets = [CPU_INT8];
      this.#report(CPU_INT8, 'WebGPU found no adapter, so Degrain went on with the CPU.');
    } else if (target.device === 'gpu' && (wrong || attempt > 0 || ++record.restarts > 2)) {
      record.targets.shift();
      const next = this.targetOf(model);
      this.#report(next, `${failed} Degrain went on with ${nameOf(next)}.`);
    } else if (!wrong && attempt < 4) {
      this.#report(target, `${failed} Degrain restarted it and went on.`);
    } else {
      const code = fault.code === 'memory' ? fault.code : 'model';
      throw new DegrainError(code, `${model.name} could not run: ${cause}.`, {
        cause: fault.cause,
      });
    }
  }
}
