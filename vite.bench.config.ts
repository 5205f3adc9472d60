import { defineConfig } from 'vite';

export default defineConfig({
  publicDir: false,
  ssr: { external: true },
  build: { ssr: 'bench/run.ts', outDir: 'node_modules/.bench', target: 'node20' },
});
