/** WebKitGTK and Firefox as Debian builds them, which Playwright can't drive and WebDriver can. */
import { spawn, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { expect } from '@playwright/test';
import { Builder } from 'selenium-webdriver';
import { findFreePort } from 'selenium-webdriver/net/portprober.js';
import { available, scratch } from '../../test/support/paths.ts';

const isOnPath = (program: string) => spawnSync('sh', ['-c', `command -v ${program}`]).status === 0;

export const ENGINES = {
  WebKit: {
    command: ['xvfb-run', '-a', 'WebKitWebDriver'],
    capabilities: { browserName: 'MiniBrowser' },
  },
  Firefox: {
    command: ['geckodriver'],
    capabilities: { browserName: 'firefox', 'moz:firefoxOptions': { args: ['-headless'] } },
  },
};
type Engine = keyof typeof ENGINES;

export const hasEngine = (name: Engine) => available(isOnPath(ENGINES[name].command.at(-1)!));

export async function startEngine(name: Engine) {
  const [[program, ...args], port] = [ENGINES[name].command, await findFreePort('127.0.0.1')];
  const server = spawn(program, [...args, `--port=${port}`], {
    // In the C locale, WebKit reports a language that its own Intl refuses.
    env: {
      ...process.env,
      HOME: scratch(),
      LC_ALL: 'en_GB.UTF-8',
      LANGUAGE: 'en_GB',
      JSC_useSharedArrayBuffer: '1',
    },
    stdio: 'ignore',
    detached: true,
  });
  const url = `http://127.0.0.1:${port}`;
  await expect(() => fetch(`${url}/status`)).toPass({ timeout: 30_000 });
  const driver = await new Builder()
    .usingServer(url)
    .withCapabilities(ENGINES[name].capabilities)
    .build();
  const run = (script: (...values: any[]) => unknown, ...values: unknown[]): Promise<any> =>
    driver.executeScript(script, ...values);
  const shows = (pattern: RegExp) =>
    expect.poll(() => run(() => document.body.innerText), { timeout: 120_000 }).toMatch(pattern);
  const click = (label: string) =>
    expect
      .poll(
        () =>
          run((text) => {
            const control = [...document.querySelectorAll<HTMLElement>('button:enabled, a')].find(
              ({ ariaLabel, textContent }) => (ariaLabel ?? textContent).trim().startsWith(text),
            );
            control?.click();
            return control ? 'clicked' : document.body.innerText;
          }, label),
        { timeout: 120_000 },
      )
      .toBe('clicked');

  return {
    run,
    shows,
    click,
    async visit(address: string) {
      await driver.get('about:blank');
      await driver.get(address);
      await shows(/Playground/);
    },
    pick: (...paths: string[]) =>
      run(
        (files) => {
          const data = new DataTransfer();
          for (const [file, text] of files)
            data.items.add(new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], file));
          const input = document.querySelector<HTMLInputElement>('input[type=file]')!;
          input.files = data.files;
          input.dispatchEvent(new Event('change', { bubbles: true }));
        },
        paths.map((path) => [basename(path), readFileSync(path, 'base64')]),
      ),
    /** Takes the file as it is handed to the browser's downloads, which WebDriver can't see. */
    async save(label: string) {
      await run(() => {
        (self as any).saved = new Promise((resolve) => {
          const [blobs, { createObjectURL }] = [new Map(), URL];
          URL.createObjectURL = (blob) => {
            const address = createObjectURL(blob);
            blobs.set(address, blob);
            return address;
          };
          HTMLAnchorElement.prototype.click = function () {
            if (this.download) resolve(blobs.get(this.href));
            else HTMLElement.prototype.click.call(this);
          };
        });
      });
      await click(label);
      return Uint8Array.from(
        await run(async () => [...new Uint8Array(await (await (self as any).saved).arrayBuffer())]),
      );
    },
    async stop() {
      await driver.quit().finally(() => process.kill(-server.pid!));
    },
  };
}
