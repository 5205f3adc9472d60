/** Runs graphs on a given onnxruntime, in the browser or in Node. Calls must not overlap. */
import type { InferenceSession, Tensor } from 'onnxruntime-web';
import type { Model } from './catalogue.ts';
import type { Task } from './runner.ts';

export type Mode = 'webgpu-f16' | 'webgpu' | 'cpu';

export interface Runtime {
  InferenceSession: typeof InferenceSession;
  Tensor: typeof Tensor;
}

export interface ModelFiles {
  file(name: string): Promise<Uint8Array>;
  weights(model: Model): Promise<Uint8Array>;
}

const MOST_SESSIONS = 8;
/** Gates are slower on WASM with their sigmoid fused into the Conv before it. */
const ON_CPU = { optimization: { disable_specified_optimizers: 'ConvActivationFusion' } };

export class Sessions {
  /** Least recently used first. */
  readonly #open = new Map<string, InferenceSession>();

  constructor(
    private readonly runtime: Runtime,
    private readonly files: ModelFiles,
    private readonly options: InferenceSession.SessionOptions = {},
  ) {}

  async #session(model: Model, file: string, gpu: boolean): Promise<InferenceSession> {
    const key = `${model.id} ${file} ${gpu}`;
    let session = this.#open.get(key);
    if (!session) {
      const [graph, data] = await Promise.all([this.files.file(file), this.files.weights(model)]);
      session = await this.runtime.InferenceSession.create(graph, {
        externalData: [{ path: model.weights, data }],
        logSeverityLevel: 3,
        ...(gpu
          ? { executionProviders: ['webgpu'], extra: { session: { disable_cpu_ep_fallback: '1' } } }
          : { executionProviders: ['cpu'], extra: ON_CPU }),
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

  async run({ model, role, tile, profile }: Task, mode: Mode): Promise<Float32Array> {
    const graph = model.graphs[role]!;
    const session = await this.#session(
      model,
      (mode === 'webgpu-f16' && graph.half) || graph.file,
      mode !== 'cpu',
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
}
