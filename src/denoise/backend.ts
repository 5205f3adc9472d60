/** Runs graphs on onnxruntime, in the browser or in Node. */
import type * as ort from 'onnxruntime-web';
import { weightsOf, type ModelStore } from '../checkpoints/weights.ts';
import { isShipped, type Model, type Role } from './catalogue.ts';
import type { Task } from './runner.ts';

export type Device = 'gpu' | 'cpu';

export interface Target {
  device: Device;
  /** A graph that lacks the precision runs in fp32. */
  precision: 'fp16' | 'fp32' | 'int8';
}

export const CPU: Target = { device: 'cpu', precision: 'fp32' };
export const CPU_INT8: Target = { device: 'cpu', precision: 'int8' };
export const GPU: Target = { device: 'gpu', precision: 'fp32' };
export const GPU_FP16: Target = { device: 'gpu', precision: 'fp16' };

export interface Backend {
  /** Calls must not overlap. A GPU's back end also runs on the CPU, with one thread. */
  run(task: Task, target: Target): Promise<Float32Array>;
  close(): void;
}

export type OnnxRuntime = Pick<typeof ort, 'InferenceSession' | 'Tensor'>;

const MOST_SESSIONS = 8;
/** Gates are slower on WASM with their sigmoid fused into the Conv before it. */
const ON_CPU: ort.InferenceSession.SessionOptions = {
  executionProviders: ['cpu'],
  extra: { optimization: { disable_specified_optimizers: 'ConvActivationFusion' } },
};
/**
 * Left alone, the runtime keeps buffers of every size that it has ever needed. This way it frees
 * them after each few dispatches, so one tile's size bounds the peak and only weights remain.
 */
const ON_GPU: ort.InferenceSession.SessionOptions = {
  executionProviders: [{ name: 'webgpu', storageBufferCacheMode: 'lazyRelease' }],
  extra: {
    session: { disable_cpu_ep_fallback: '1' },
    ep: { webgpuexecutionprovider: { maxNumPendingDispatches: '8' } },
  },
};

export class OnnxBackend implements Backend {
  /** Least recently used first. */
  readonly #open = new Map<string, ort.InferenceSession>();
  /** The last shipped ones that were asked for. A model's graphs share them. */
  #weights: { id: string; data: Promise<Uint8Array> } | undefined;

  constructor(
    private readonly runtime: OnnxRuntime,
    private readonly store: ModelStore,
    private readonly options: ort.InferenceSession.SessionOptions = {},
  ) {}

  #weightsOf(model: Model): Promise<Uint8Array> {
    if (this.#weights?.id === model.id) return this.#weights.data;
    const data = weightsOf(model, this.store);
    if (isShipped(model)) this.#weights = { id: model.id, data };
    data.catch(() => (this.#weights = undefined));
    return data;
  }

  async #session(
    model: Model,
    role: Role,
    file: string,
    gpu: boolean,
  ): Promise<ort.InferenceSession> {
    const key = `${model.id} ${file} ${gpu}`;
    let session = this.#open.get(key);
    if (!session) {
      const weights = this.#weightsOf(model);
      // The profile comes first and has no weights, so the runtime starts while they arrive.
      const [graph, data] = await Promise.all([
        this.store.file(file),
        role !== 'profile' && weights,
      ]);
      session = await this.runtime.InferenceSession.create(graph, {
        externalData: data ? [{ path: model.weights, data }] : [],
        logSeverityLevel: 3,
        ...(gpu ? ON_GPU : ON_CPU),
        ...this.options,
      });
    }
    this.#open.delete(key);
    this.#open.set(key, session);
    if (this.#open.size > MOST_SESSIONS) {
      const [oldKey, oldest] = this.#open.entries().next().value!;
      this.#open.delete(oldKey);
      await oldest.release();
    }
    return session;
  }

  async run({ model, role, tile, profile }: Task, target: Target): Promise<Float32Array> {
    const graph = model.graphs[role]!;
    const session = await this.#session(
      model,
      role,
      { fp32: graph.file, fp16: graph.half, int8: graph.int8 }[target.precision] ?? graph.file,
      target.device === 'gpu',
    );
    const { Tensor } = this.runtime;
    const { output } = await session.run({
      input: new Tensor(tile.data, [1, graph.inputs, tile.height, tile.width]),
      ...(profile && { profile: new Tensor(profile, [1, profile.length]) }),
    });
    const data = output!.data as Float32Array;
    output!.dispose();
    return data;
  }

  close(): void {
    for (const session of this.#open.values()) session.release().catch(() => {});
    this.#open.clear();
  }
}
