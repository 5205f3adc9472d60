/** Builds the command line and the library for Node. */
import { chmodSync } from 'node:fs';
import { defineConfig } from 'vite';

export default defineConfig({
  publicDir: false,
  ssr: { external: true },
  build: {
    ssr: true,
    outDir: 'lib',
    target: 'node20',
    rolldownOptions: {
      input: { cli: 'src/cli/main.ts', index: 'src/node/library.ts' },
      output: { entryFileNames: '[name].js', chunkFileNames: '[name].js' },
    },
  },
  // npm sets the run bit only when it first links the file.
  plugins: [{ name: 'executable', writeBundle: ({ dir }) => chmodSync(`${dir}/cli.js`, 0o755) }],
});
