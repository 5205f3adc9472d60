/** The response headers that the app needs. The server, the service worker and the page share them. */
import { PUBLISHED_FOLDERS } from '../checkpoints/published.ts';

const policy = (scripts: string[], addresses: string[]): string =>
  [
    "default-src 'none'",
    ["script-src 'self' 'wasm-unsafe-eval'", ...scripts].join(' '),
    "worker-src 'self'",
    "style-src 'self'",
    "img-src 'self' blob:",
    "manifest-src 'self'",
    ["connect-src 'self'", ...addresses].join(' '),
    "base-uri 'none'",
    "form-action 'self'",
  ].join('; ');

export const PAGE_POLICY: string = policy([], PUBLISHED_FOLDERS);

export const ISOLATION: Record<string, string> = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

/** A worker takes the policy of its own script, so the workers that hold pixels reach no other origin. */
function policyFor(path: string): string {
  // libvips builds its bindings with `new Function`.
  if (/(^|\/)assets\/(files\.worker|vips-es6)-[\w-]+\.js$/.test(path))
    return policy(["'unsafe-eval'"], []);
  return /\.m?js$/.test(path) ? policy([], []) : `${PAGE_POLICY}; frame-ancestors 'none'`;
}

export const headersFor = (path: string): Record<string, string> => ({
  ...ISOLATION,
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Content-Security-Policy': policyFor(path),
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
});
