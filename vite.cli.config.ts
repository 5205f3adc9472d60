import { defineConfig } from 'vite';

export default defineConfig({
  publicDir: false,
  ssr: { external: true },
  build: {
    ssr: 'src/cli/main.ts',
    outDir: 'lib',
    target: 'node20',
    rolldownOptions: { output: { entryFileNames: 'cli.js' } },
  },
});
