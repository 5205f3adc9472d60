import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../../', import.meta.url));
export const MODELS = join(ROOT, 'public/models');
export const CLI = join(ROOT, 'lib/cli.js');

/** A test skips where what it needs is absent, except in CI, where it runs and fails. */
export const available = (present: boolean) => present || Boolean(process.env.CI);

/** Public data sets and reference outputs. */
const SHARED = process.env.DEGRAIN_SHARED ?? join(ROOT, '../shared');
export const hasShared = available(existsSync(join(SHARED, 'data')));
export const shared = (path: string) => join(SHARED, path);

const scratchRoot = mkdtempSync(join(tmpdir(), 'degrain-test-'));
process.on('exit', () => rmSync(scratchRoot, { recursive: true, force: true }));
export const scratch = () => mkdtempSync(join(scratchRoot, 'case-'));
