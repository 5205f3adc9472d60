/** Chooses between WebGPU and WASM, and makes a supervisor whose back ends are workers. */
import { CPU, type Backend, type Device, type Target } from '../denoise/backend.ts';
import { GPU_BYTES, Supervisor } from '../denoise/supervisor.ts';
import { codeOf, DegrainError } from '../errors.ts';
import { Connection } from './connection.ts';
import type { NetworkApi } from './network.worker.ts';

export type Preference = 'auto' | 'webgpu' | 'wasm';

export interface BackendStatus extends Target {
  /** The GPU's name, or the number of threads. */
  detail: string;
  software: boolean;
  notice?: string | undefined;
}

/** Given up once a runtime has failed before its first answer: iOS can refuse threads, or hang. */
let threaded = true;

async function start(device: Device, handheld: boolean): Promise<Backend> {
  const connection = new Connection<NetworkApi>(
    new Worker(new URL('./network.worker.ts', import.meta.url), { type: 'module' }),
  );
  try {
    await connection.call((api) => api.start(device, handheld, threaded));
  } catch (error) {
    connection.close();
    // The CPU's runtime is always stored, and takes over.
    if (device === 'gpu' && codeOf(error) === 'download')
      throw new DegrainError('model', 'its runtime could not be loaded');
    throw error;
  }
  let answered = false;
  // A message would copy each tile twice, into fresh memory. Calls don't overlap, so this is reused.
  let shared = new SharedArrayBuffer(0);
  return {
    async run({ tile, ...task }, target) {
      if (shared.byteLength < tile.data.byteLength)
        shared = new SharedArrayBuffer(tile.data.byteLength);
      const data = new Float32Array(shared, 0, tile.data.length);
      data.set(tile.data);
      try {
        const output = await connection.call((api) =>
          api.run({ ...task, tile: { ...tile, data } }, target),
        );
        answered = true;
        return output;
      } catch (error) {
        if (device === 'cpu' && !answered && codeOf(error) !== 'download') threaded = false;
        throw error;
      }
    },
    close: () => connection.close(),
  };
}

export async function startSupervisor(
  preference: Preference,
  handheld: boolean,
  onStatus: (status: BackendStatus) => void,
): Promise<Supervisor> {
  const adapter =
    preference === 'wasm'
      ? null
      : await navigator.gpu
          ?.requestAdapter({ powerPreference: 'high-performance' })
          .catch(() => null);
  const { vendor, architecture, description, isFallbackAdapter } = adapter?.info ?? {};
  const name = description || `${vendor} ${architecture}`.trim() || 'unnamed GPU';
  const software =
    Boolean(isFallbackAdapter) || /swiftshader|llvmpipe|lavapipe|basic render|warp/i.test(name);
  // A software adapter is about a hundred times slower than WASM.
  const gpu =
    adapter && (!software || preference === 'webgpu')
      ? {
          fp16: adapter.features.has('shader-f16'),
          largestBuffer: adapter.limits.maxStorageBufferBindingSize,
          memory: GPU_BYTES[handheld ? 'handheld' : 'desktop'],
        }
      : undefined;
  const report = (target: Target, notice?: string): void =>
    onStatus(
      target.device === 'cpu'
        ? { ...target, notice, detail: `${navigator.hardwareConcurrency} cores`, software: false }
        : { ...target, notice, detail: name, software },
    );
  if (preference === 'webgpu' && !gpu)
    report(CPU, 'This browser offers no WebGPU, so Degrain uses WASM.');
  return new Supervisor({ gpu, start: (device) => start(device, handheld), report });
}
