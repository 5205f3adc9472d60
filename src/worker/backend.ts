/** Chooses between WebGPU and WASM, and makes an engine whose back end is a worker. */
import { Engine } from '../denoise/engine.ts';
import type { Mode } from '../denoise/sessions.ts';
import type { EngineApi } from './engine.worker.ts';
import { Link } from './link.ts';

export type Preference = 'auto' | 'webgpu' | 'wasm';

export interface BackendStatus {
  mode: Mode;
  /** The GPU's name, or the number of threads. */
  detail: string;
  software: boolean;
  notice?: string | undefined;
}

export async function startEngine(
  preference: Preference,
  report: (status: BackendStatus) => void,
): Promise<Engine> {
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
  const modes: Mode[] = ['cpu'];
  // A software adapter is about a hundred times slower than WASM.
  if (adapter && (!software || preference === 'webgpu')) {
    modes.unshift('webgpu');
    if (adapter.features.has('shader-f16')) modes.unshift('webgpu-f16');
  }
  const notify = (mode: Mode, notice?: string): void =>
    report(
      mode === 'cpu'
        ? { mode, notice, detail: `${navigator.hardwareConcurrency} cores`, software: false }
        : { mode, notice, detail: name, software },
    );
  notify(
    modes[0]!,
    preference === 'webgpu' && !adapter
      ? 'This browser offers no WebGPU, so Degrain uses WASM.'
      : undefined,
  );

  return new Engine({
    modes,
    notify,
    gpuBuffer: adapter?.limits.maxStorageBufferBindingSize,
    async start(mode) {
      const link = new Link<EngineApi>(
        new Worker(new URL('./engine.worker.ts', import.meta.url), { type: 'module' }),
      );
      await link.call((api) => api.start(mode !== 'cpu'));
      return {
        run: (task, taskMode) => link.call((api) => api.run(task, taskMode)),
        close: () => link.close(),
      };
    },
  });
}
