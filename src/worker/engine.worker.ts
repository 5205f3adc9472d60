/** Runs tiles on onnxruntime-web. It holds no picture, so it can be killed and replaced freely. */
import { transfer } from 'comlink';
import gpuScript from 'onnxruntime-web/ort-wasm-simd-threaded.asyncify.mjs?url';
import gpuBinary from 'onnxruntime-web/ort-wasm-simd-threaded.asyncify.wasm?url';
import cpuScript from 'onnxruntime-web/ort-wasm-simd-threaded.mjs?url';
import cpuBinary from 'onnxruntime-web/ort-wasm-simd-threaded.wasm?url';
import type { Task } from '../denoise/runner.ts';
import { Sessions, type Mode } from '../denoise/sessions.ts';
import { modelFile } from './assets.ts';
import { weightsOf } from './library.ts';
import { serve } from './link.ts';

const MOST_THREADS = 16;

let runtime: typeof import('onnxruntime-web');
let sessions: Sessions;
let watching = false;

/** The runtime only logs a lost device, and then waits for ever or returns zeros. */
async function watchDevice(): Promise<void> {
  watching = true;
  const { message } = await (await runtime.env.webgpu.device).lost;
  reportError(new Error(`the GPU device was lost: ${message}`));
}

const api = {
  async start(gpu: boolean): Promise<void> {
    runtime = await (gpu ? import('onnxruntime-web/webgpu') : import('onnxruntime-web/wasm'));
    runtime.env.wasm.wasmPaths = gpu
      ? { mjs: gpuScript, wasm: gpuBinary }
      : { mjs: cpuScript, wasm: cpuBinary };
    runtime.env.wasm.numThreads = gpu ? 1 : Math.min(navigator.hardwareConcurrency, MOST_THREADS);
    runtime.env.webgpu.powerPreference = 'high-performance';
    sessions = new Sessions(runtime, { file: modelFile, weights: weightsOf });
  },

  async run(task: Task, mode: Mode): Promise<Float32Array> {
    const output = await sessions.run(task, mode);
    if (mode !== 'cpu' && !watching) void watchDevice();
    return transfer(output, [output.buffer]);
  },
};

export type EngineApi = typeof api;
serve(api);
