/** The ONNX runtimes that Node can have: native on the CPU or a GPU, or WASM. */
import { availableParallelism } from 'node:os';
import type { ModelStore } from '../checkpoints/weights.ts';
import { OnnxBackend, type OnnxRuntime } from '../denoise/backend.ts';
import { GPU_BYTES, type Platform } from '../denoise/supervisor.ts';
import { DegrainError } from '../errors.ts';

export const BACKENDS = ['auto', 'native', 'webgpu', 'wasm'] as const;
export type BackendChoice = (typeof BACKENDS)[number];

/** WebGPU's least limit on a buffer. The supervisor finds out whether there is fp16. */
const ANY_GPU = { fp16: true, largestBuffer: 2 ** 27, memory: GPU_BYTES.desktop };

/** This file is bundled into `lib/`, beside it. */
const PACKAGED = './onnxruntime-node/dist/index.js';

async function startBackend(choice: BackendChoice, store: ModelStore): Promise<OnnxBackend> {
  if (choice !== 'wasm') {
    // It is read as the runtime loads. Otherwise it reports to Microsoft, and keeps an id on disk.
    process.env['ORT_DISABLE_TELEMETRY'] = '1';
    // A process can hold only one native runtime, so a program's own comes before the package's.
    const native = await import('onnxruntime-node')
      .catch(() => import(/* @vite-ignore */ PACKAGED))
      .catch(() => undefined);
    if (native)
      return new OnnxBackend(native.default as OnnxRuntime, store, {
        intraOpNumThreads: availableParallelism(),
        // Planning memory ahead takes 130 MB more, and saves no time on tiles this large.
        enableMemPattern: false,
      });
    if (choice !== 'auto')
      throw new DegrainError(
        'settings',
        `onnxruntime has no native build that loads on this ${process.platform} ${process.arch} system. Use the wasm back end.`,
      );
  }
  const web = await import('onnxruntime-web');
  web.env.wasm.numThreads = availableParallelism();
  return new OnnxBackend(web, store);
}

export const platformFor = (
  choice: BackendChoice,
  store: ModelStore,
  notify: (notice: string) => void,
): Platform => ({
  gpu: choice === 'webgpu' ? ANY_GPU : undefined,
  start: () => startBackend(choice, store),
  report: (_, notice) => notice && notify(notice),
});
