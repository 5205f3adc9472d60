import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import react from '@vitejs/plugin-react';
import { defaultClientConditions, defineConfig, type Plugin } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';
import { ISOLATION, PAGE_POLICY } from './src/hosting/headers.ts';
import type { AppFile } from './src/hosting/protocol.ts';

/** The policy holds from the first visit, also on a host that sends no headers. */
const policyInPage: Plugin = {
  name: 'policy-in-page',
  apply: 'build',
  transformIndexHtml: () => [
    {
      tag: 'meta',
      attrs: { 'http-equiv': 'Content-Security-Policy', content: PAGE_POLICY },
    },
  ],
};

/** The notices, then the licence files of the packages that their table names, and those that no package holds. */
const notices: Plugin = {
  name: 'notices',
  generateBundle() {
    const page = readFileSync('THIRD_PARTY_NOTICES.md', 'utf8');
    const licences = [...page.matchAll(/(?<=^\|.*`)[@a-z][\w/-]+(?=`)/gm)].flatMap(([name]) =>
      readdirSync(`node_modules/${name}`)
        .filter((file) => /^(licen[cs]e|third-party)/i.test(file))
        .map((file) => `# ${name}\n\n${readFileSync(`node_modules/${name}/${file}`, 'utf8')}`),
    );
    const others = readdirSync('licences').map(
      (file) => `# ${file.replace('.txt', '')}\n\n${readFileSync(`licences/${file}`, 'utf8')}`,
    );
    this.emitFile({
      type: 'asset',
      fileName: 'notices.txt',
      // The mark makes it UTF-8 on a host that names no charset.
      source: `\ufeff${[page, ...licences, ...others].join('\n\n')}`,
    });
  },
};

function describe(url: string): AppFile {
  const content = readFileSync(`dist/${url}`);
  return {
    url,
    integrity: `sha256-${createHash('sha256').update(content).digest('base64')}`,
    bytes: content.length,
    shell: /^(index\.html|assets\/(index|style)-|icons\/icon\.svg|samples\/.*\.webp)/.test(url),
  };
}

export default defineConfig({
  base: './',
  plugins: [
    react(),
    policyInPage,
    notices,
    VitePWA({
      strategies: 'injectManifest',
      srcDir: 'src/hosting/service-worker',
      filename: 'service-worker.ts',
      injectRegister: false,
      manifest: false,
      injectManifest: {
        rollupFormat: 'iife',
        globPatterns: ['**/*'],
        maximumFileSizeToCacheInBytes: 1e8,
        manifestTransforms: [
          (entries) => ({
            manifest: entries.map(({ url, size }) => ({ ...describe(url), size, revision: null })),
          }),
        ],
      },
    }),
  ],
  // Leaves the runtime's WASM loader out of the bundle: its threads need it as a file.
  resolve: { conditions: ['onnxruntime-web-use-extern-wasm', ...defaultClientConditions] },
  // A worker's chunks import its entry, which WebKit would then run a second time.
  worker: { format: 'es', rolldownOptions: { output: { codeSplitting: false } } },
  // A style sheet that failed to load on demand would never be asked for again.
  build: { assetsInlineLimit: 0, target: 'es2023', cssCodeSplit: false },
  server: { headers: ISOLATION },
});
