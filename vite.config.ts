import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import react from '@vitejs/plugin-react';
import { defaultClientConditions, defineConfig, type Plugin } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';
import writeFileAtomic from 'write-file-atomic';
import type { Catalogue } from './src/denoise/catalogue.ts';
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

/**
 * The runtimes ship gzipped. They then take a quarter of the storage, and fit hosts that limit a
 * file to 25 MiB. Named .gz, some hosts would unpack them on the way.
 */
function packedRuntimes(): string {
  const source = 'node_modules/onnxruntime-web';
  const { version } = JSON.parse(readFileSync(`${source}/package.json`, 'utf8'));
  const folder = resolve(`node_modules/.cache/runtimes-${version}`);
  mkdirSync(folder, { recursive: true });
  for (const kind of ['', '.jspi', '.asyncify']) {
    const name = `ort-wasm-simd-threaded${kind}`;
    const [from, to] = [`${source}/dist/${name}.wasm`, `${folder}/${name}.packed`];
    if (!existsSync(to)) writeFileAtomic.sync(to, gzipSync(readFileSync(from), { level: 9 }));
  }
  return folder;
}

function partOf(url: string): string | undefined {
  const { models } = JSON.parse(readFileSync('public/models/catalogue.json', 'utf8')) as Catalogue;
  const model = models.find(({ id, onDemand }) => onDemand && url.startsWith(`models/${id}.`));
  return model?.id ?? /threaded\.(jspi|asyncify)/.exec(url)?.[1];
}

function describe(url: string): AppFile {
  const content = readFileSync(`dist/${url}`);
  return {
    url,
    integrity: `sha256-${createHash('sha256').update(content).digest('base64')}`,
    bytes: content.length,
    part: partOf(url),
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
  resolve: {
    alias: { runtimes: packedRuntimes() },
    // Leaves the runtime's WASM loader out of the bundle: its threads need it as a file.
    conditions: ['onnxruntime-web-use-extern-wasm', ...defaultClientConditions],
  },
  // A worker's chunks import its entry, which WebKit would then run a second time.
  worker: { format: 'es', rolldownOptions: { output: { codeSplitting: false } } },
  // A style sheet that failed to load on demand would never be asked for again.
  build: { assetsInlineLimit: 0, target: 'es2023', cssCodeSplit: false },
  server: { headers: ISOLATION },
});
