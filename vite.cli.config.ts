/** Builds the command line and the library for Node. */
import { chmodSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { defineConfig } from 'vite';

/**
 * The package holds onnxruntime-node's own files, for every system, without its install script.
 * As a dependency it would download CUDA on Linux.
 */
function copyNativeRuntime(lib: string): void {
  const [from, to] = ['node_modules/onnxruntime-node', `${lib}/onnxruntime-node`];
  for (const folder of ['bin', 'dist'])
    cpSync(`${from}/${folder}`, `${to}/${folder}`, { recursive: true });
  const { name, version, main, license } = JSON.parse(readFileSync(`${from}/package.json`, 'utf8'));
  writeFileSync(`${to}/package.json`, JSON.stringify({ name, version, main, license }));
}

export default defineConfig({
  publicDir: false,
  ssr: { external: true },
  build: {
    ssr: true,
    outDir: 'lib',
    target: 'node20',
    rolldownOptions: {
      input: {
        cli: 'src/cli/main.ts',
        'files.worker': 'src/cli/files.worker.ts',
        index: 'src/node/library.ts',
      },
      output: { entryFileNames: '[name].js', chunkFileNames: '[name].js' },
    },
  },
  plugins: [
    // npm sets the run bit only when it first links the file.
    { name: 'executable', writeBundle: ({ dir }) => chmodSync(`${dir}/cli.js`, 0o755) },
    { name: 'native-runtime', writeBundle: ({ dir }) => copyNativeRuntime(dir!) },
  ],
});
