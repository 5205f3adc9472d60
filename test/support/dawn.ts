/** The browser's own WebGPU kernels, in Node. Unlike Chromium's software adapter, Mesa's has fp16. */
import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { OnnxBackend } from '../../src/denoise/backend.ts';
import { available } from './paths.ts';

/** Set this to a Vulkan driver's manifest. CI does. */
export const hasVulkan = available(Boolean(process.env['VK_DRIVER_FILES']));

const KINDS = [
  ['Conv', /uniforms\.dilation/],
  ['Transpose', /x_indices = perm|tile_rows/],
] as const;

export interface Dawn {
  backend: OnnxBackend;
  /** Since it was last emptied: each kernel's kind, and each "compile", "upload" and "readback". */
  log: string[];
  /** Bytes of buffers. A new buffer that would take `live` past `limit` is invalid. */
  memory: { live: number; peak: number; limit: number };
  /** Checkpoints' files, by id. */
  added: Map<string, Uint8Array>;
}

export async function startDawn(models: string): Promise<Dawn> {
  const { create, globals } = await import('webgpu');
  Object.assign(globalThis, globals);
  Object.defineProperty(globalThis, 'navigator', { value: { gpu: create([]) } });

  const log: string[] = [];
  const { writeBuffer } = GPUQueue.prototype;
  const { setPipeline } = GPUComputePassEncoder.prototype;
  const { mapAsync, getMappedRange } = GPUBuffer.prototype;
  // Dawn's binding refuses shared memory, which the runtime's heap is.
  GPUQueue.prototype.writeBuffer = function (buffer, at, data, start = 0, size) {
    const view = ArrayBuffer.isView(data) ? (data as Uint8Array) : new Uint8Array(data);
    if (!(buffer.usage & GPUBufferUsage.UNIFORM)) log.push('upload');
    return writeBuffer.call(this, buffer, at, view.slice(start, size && start + size));
  };
  GPUBuffer.prototype.getMappedRange = function (...range) {
    if (!(this.usage & GPUBufferUsage.MAP_READ)) log.push('upload');
    return getMappedRange.apply(this, range);
  };
  GPUBuffer.prototype.mapAsync = function (...range) {
    log.push('readback');
    return mapAsync.apply(this, range);
  };
  const memory = { live: 0, peak: 0, limit: Infinity };
  const { createBuffer } = GPUDevice.prototype;
  const { destroy } = GPUBuffer.prototype;
  GPUDevice.prototype.createBuffer = function (descriptor) {
    memory.peak = Math.max(memory.peak, (memory.live += descriptor.size));
    const refused = memory.live > memory.limit && descriptor.usage & GPUBufferUsage.STORAGE;
    if (!refused) return createBuffer.call(this, descriptor);
    // As when memory runs out, the runtime hears nothing until it uses the buffer.
    this.pushErrorScope('validation');
    const invalid = createBuffer.call(this, { ...descriptor, usage: 0 });
    void this.popErrorScope();
    return invalid;
  };
  GPUBuffer.prototype.destroy = function () {
    memory.live -= this.size;
    return destroy.call(this);
  };
  // The runtime labels nothing, so kernels are told by their source.
  const kinds = new WeakMap<object, string>();
  const { createShaderModule, createComputePipeline, createComputePipelineAsync } =
    GPUDevice.prototype;
  GPUDevice.prototype.createShaderModule = function (descriptor) {
    const module = createShaderModule.call(this, descriptor);
    log.push('compile');
    kinds.set(module, KINDS.find(([, pattern]) => pattern.test(descriptor.code))?.[0] ?? 'other');
    return module;
  };
  const noted = (
    pipeline: GPUComputePipeline,
    { compute }: GPUComputePipelineDescriptor,
  ): GPUComputePipeline => {
    kinds.set(pipeline, kinds.get(compute.module)!);
    return pipeline;
  };
  GPUDevice.prototype.createComputePipeline = function (descriptor) {
    return noted(createComputePipeline.call(this, descriptor), descriptor);
  };
  GPUDevice.prototype.createComputePipelineAsync = async function (descriptor) {
    return noted(await createComputePipelineAsync.call(this, descriptor), descriptor);
  };
  GPUComputePassEncoder.prototype.setPipeline = function (pipeline) {
    log.push(kinds.get(pipeline)!);
    return setPipeline.call(this, pipeline);
  };

  const runtime = await import('onnxruntime-web/webgpu');
  const { resolve } = createRequire(import.meta.url);
  runtime.env.wasm.numThreads = 1;
  runtime.env.wasm.wasmBinary = readFileSync(
    resolve('onnxruntime-web/ort-wasm-simd-threaded.asyncify.wasm'),
  );
  runtime.env.wasm.wasmPaths = {
    mjs: resolve('onnxruntime-web/ort-wasm-simd-threaded.asyncify.mjs'),
  };
  const file = (name: string): Promise<Uint8Array> => readFile(join(models, name));
  const added = new Map<string, Uint8Array>();
  const backend = new OnnxBackend(runtime, { file, checkpoint: async (id) => added.get(id) });
  return { backend, log, memory, added };
}
