import { chmodSync } from 'node:fs';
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
  // npm sets the run bit only when it first links the file.
  plugins: [{ name: 'executable', writeBundle: ({ dir }) => chmodSync(`${dir}/cli.js`, 0o755) }],
});
