import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { chromium } from '@playwright/test';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

/** DEGRAIN_CHROMIUM, or a Chromium on PATH, or Playwright's own, which is fetched if need be. */
export function findChromium(): string {
  const folders = (process.env['PATH'] ?? '').split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) =>
    existsSync(path),
  );
  const found = process.env['DEGRAIN_CHROMIUM'] ?? onPath;
  if (found) return found;
  if (!existsSync(chromium.executablePath())) {
    const playwright = createRequire(import.meta.url).resolve('@playwright/test/cli');
    execFileSync(process.execPath, [playwright, 'install', 'chromium'], { stdio: 'inherit' });
  }
  return chromium.executablePath();
}
