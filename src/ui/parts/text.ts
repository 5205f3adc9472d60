import type { BackendStatus } from '../../worker/backend.ts';

export const megabytes = (bytes: number): string =>
  bytes < 1e5 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;

export const backendName = ({ mode, software }: BackendStatus): string =>
  mode === 'cpu' ? 'WASM' : software ? 'WebGPU (software)' : 'WebGPU';
