/** The workspace's plan, played through with steps that end in any order. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { keysOf, UNCHANGED } from '../src/state/workspace/choices.ts';
import { outputOf } from '../src/state/workspace/photo.ts';
import { BUDGETS, nextFileStep, nextToDenoise, toRelease } from '../src/state/workspace/plan.ts';

const keys = keysOf(UNCHANGED);

function play(megapixels: number[], viewed: number, turns: boolean[]) {
  const photos: any[] = megapixels.map((_, id) => ({ id, choices: UNCHANGED }));
  const state: any = { photos, viewed, arriving: [], inSight: [] };
  const [used, order] = [[] as number[], [] as number[]];
  let [mostHeld, mostBytes, opened] = [0, 0, 0];
  for (let turn = 0; ; turn++) {
    const next = state.job ? undefined : nextToDenoise(state);
    if (next) state.job = { id: next.id };
    for (const id of toRelease(state, used, BUDGETS.desktop)) photos[id].held = undefined;
    const held = photos.filter((photo) => photo.held);
    mostHeld = Math.max(mostHeld, held.length);
    mostBytes = Math.max(
      mostBytes,
      held.reduce((sum, { id }) => sum + 6e6 * megapixels[id], 0),
    );
    const { step, photo } = (nextFileStep(state, BUDGETS.desktop) ?? {}) as any;
    if (state.job && (!step || turns[turn % turns.length])) {
      photos[state.job.id].held = { result: { key: keys.result } };
      order.push(state.job.id);
      state.job = undefined;
    } else if (step === 'open') {
      photo.facts = { width: 1000 * megapixels[photo.id], height: 1000, bands: 3, bits: 8 };
      photo.held = {};
      used.unshift(photo.id);
      expect(++opened).toBeLessThanOrEqual(2 * photos.length);
    } else if (step === 'save') photo.output = { key: keys.file, blob: {} };
    else return { order, mostHeld, mostBytes, done: photos.every(outputOf) };
  }
}

test('the photo in view goes first, and each of the rest is denoised once, in order', () => {
  const sizes = fc.array(fc.constantFrom(1, 12, 45, 100), { minLength: 1, maxLength: 30 });
  const turns = fc.array(fc.boolean(), { minLength: 1 });
  fc.assert(
    fc.property(sizes, fc.nat(), turns, (megapixels, choice, ends) => {
      const viewed = choice % megapixels.length;
      const others = [...megapixels.keys()].filter((id) => id !== viewed);
      expect(play(megapixels, viewed, ends)).toMatchObject({
        order: [viewed, ...others],
        done: true,
      });
    }),
  );
});

test.each([1, 24])('500 photos of %i MP hold no more pixels than 20', (size) => {
  const [few, many] = [20, 500].map((count) => play(Array(count).fill(size), 0, [false, true]));
  expect([many.mostHeld, many.mostBytes]).toEqual([few.mostHeld, few.mostBytes]);
  expect(many.mostBytes).toBeLessThanOrEqual(BUDGETS.desktop.bytes);
});
