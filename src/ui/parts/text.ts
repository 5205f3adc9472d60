import type { BackendStatus } from '../../worker/network.ts';

export const backendName = ({ device, software }: BackendStatus): string =>
  device === 'cpu' ? 'WASM' : software ? 'WebGPU (software)' : 'WebGPU';
