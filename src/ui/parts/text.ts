import type { BackendStatus } from '../../worker/backend.ts';

export const backendName = ({ mode, software }: BackendStatus): string =>
  mode === 'cpu' ? 'WASM' : software ? 'WebGPU (software)' : 'WebGPU';
