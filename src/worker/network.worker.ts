/** Runs tiles on onnxruntime-web. It holds no picture, so it can be killed and replaced freely. */
import { transfer } from 'comlink';
import asyncifyScript from 'onnxruntime-web/ort-wasm-simd-threaded.asyncify.mjs?url';
import jspiScript from 'onnxruntime-web/ort-wasm-simd-threaded.jspi.mjs?url';
import cpuScript from 'onnxruntime-web/ort-wasm-simd-threaded.mjs?url';
import asyncifyBinary from 'runtimes/ort-wasm-simd-threaded.asyncify.packed?url';
import jspiBinary from 'runtimes/ort-wasm-simd-threaded.jspi.packed?url';
import cpuBinary from 'runtimes/ort-wasm-simd-threaded.packed?url';
import { OnnxBackend, type Device, type Target } from '../denoise/backend.ts';
import type { Task } from '../denoise/runner.ts';
import { gpuRuntime } from '../hosting/protocol.ts';
import { fetchPacked } from './assets.ts';
import { serve } from './connection.ts';
import { MODEL_STORE } from './models.ts';
import { restrain } from './restraint.ts';

const START_MS = 30_000;
const RUNTIMES = {
  cpu: [() => import('onnxruntime-web/wasm'), cpuScript, cpuBinary],
  jspi: [() => import('onnxruntime-web/jspi'), jspiScript, jspiBinary],
  asyncify: [() => import('onnxruntime-web/webgpu'), asyncifyScript, asyncifyBinary],
} as const;

let runtime: typeof import('onnxruntime-web');
let backend: OnnxBackend;
let watching = false;

/** The runtime only logs a lost device, and then waits for ever or returns zeros. */
async function watchDevice(): Promise<void> {
  watching = true;
  const { message } = await (await runtime.env.webgpu.device).lost;
  reportError(new Error(`the GPU device was lost: ${message}`));
}

const api = {
  async start(device: Device, handheld: boolean, threaded: boolean): Promise<void> {
    restrain(handheld);
    const gpu = device === 'gpu';
    const [load, script, binary] = RUNTIMES[gpu ? gpuRuntime() : 'cpu'];
    runtime = await load();
    const { wasm, webgpu } = runtime.env;
    wasm.wasmBinary = await fetchPacked(binary);
    wasm.wasmPaths = { mjs: script };
    wasm.numThreads = threaded && !gpu ? navigator.hardwareConcurrency : 1;
    wasm.initTimeout = START_MS;
    webgpu.powerPreference = 'high-performance';
    backend = new OnnxBackend(runtime, MODEL_STORE);
  },

  async run(task: Task, target: Target): Promise<Float32Array> {
    const output = await backend.run(task, target);
    if (target.device === 'gpu' && !watching) void watchDevice();
    return transfer(output, [output.buffer]);
  },
};

export type NetworkApi = typeof api;
serve(api);
