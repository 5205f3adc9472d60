import { AxeBuilder } from '@axe-core/playwright';
import { expect } from '@playwright/test';
import { onDisk } from '../test/support/pictures.ts';
import { done, noisyFile, pick, test } from './support/app.ts';

for (const [colorScheme, width] of [
  ['light', 1280],
  ['dark', 360],
] as const) {
  test(`every screen is clean under axe and fits, ${colorScheme} at ${width} px`, async ({
    page,
  }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 760 });
    const check = async () => {
      const { violations } = await new AxeBuilder({ page }).options({ preload: false }).analyze();
      expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    };
    await page.goto('/');
    await expect(page.getByTestId('backend')).toBeVisible();
    await check();
    for (const name of ['Models', 'Settings']) {
      await page.getByRole('button', { name }).click();
      await check();
      await page.keyboard.press('Escape');
    }
    await page.getByAltText('Cat sample').click();
    await done(page);
    await check();
    await pick(page, await noisyFile('a.png', 32, 32), onDisk('', 'b.png'));
    await expect(page.getByText('2 of 3 done, 1 failed')).toBeAttached();
    await check();
    await page.goto('/#/playground?kind=painted&view=sigma');
    await expect(page.getByTestId('pane-sigma-vdn')).toContainText('mean');
    await check();
    await page.getByRole('radio', { name: 'Sweep' }).check();
    await expect(page.getByRole('row', { name: /Noisy/ })).toBeVisible();
    await check();
  });
}

test('a photo can be denoised and saved with the keyboard alone', async ({ page }) => {
  await page.goto('/');
  const tabTo = async (name: RegExp) => {
    const button = page.getByRole('button', { name });
    await expect(button).toBeEnabled();
    for (
      let i = 0;
      i < 40 && !(await button.evaluate((element) => element === document.activeElement));
      i++
    )
      await page.keyboard.press('Tab');
    await expect(button).toBeFocused();
  };
  const chooser = page.waitForEvent('filechooser');
  await tabTo(/Choose photos/);
  await page.keyboard.press('Enter');
  await (await chooser).setFiles(await noisyFile('a.png', 32, 32));
  await tabTo(/^Download/);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.keyboard.press('Enter'),
  ]);
  expect(download.suggestedFilename()).toBe('a-denoised.png');
});
