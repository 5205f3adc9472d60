/** The playground's views: their panes, and what each shows. */
import { STAGES, type Model } from '../../denoise/catalogue.ts';
import { labelOf, modelFor, modelOfKind, SLOTS, type Slot } from '../../experiment/experiment.ts';
import type { Setup } from '../../state/setup.ts';
import type { PaneId } from '../../worker/playground.ts';

export type Titled<Id = PaneId> = readonly [id: Id, title: string];

const titleOf = (slot: Slot, setup: Setup, models: Model[]): string =>
  labelOf(modelFor(slot, setup, models), setup);

export const picturePanes = (setup: Setup, models: Model[]): Titled<Setup['left']>[] => [
  ['clean', 'Clean'],
  ['noisy', 'Noisy'],
  ...SLOTS.map((slot) => [slot, titleOf(slot, setup, models)] as const),
];

/** Each is titled with the model that made it. */
export function panesOf(setup: Setup, models: Model[]): Titled[] {
  const { view } = setup;
  if (view === 'removed' || view === 'error' || view === 'ssim')
    return SLOTS.map((slot) => [`${view}-${slot}`, titleOf(slot, setup, models)]);
  if (view === 'sigma')
    return [
      ['sigma-true', 'True'],
      ['sigma-vdn', `${modelOfKind('vdn', setup, models).name}'s estimate`],
    ];
  if (view === 'stages') {
    const { name } = modelOfKind('deamnet', setup, models);
    return (['stage', 'gate'] as const).flatMap((kind) =>
      Array.from({ length: STAGES }, (_, i): Titled => [
        `${kind}-${i + 1}`,
        `${name}, ${kind} ${i + 1}`,
      ]),
    );
  }
  const all = picturePanes(setup, models);
  return setup.split
    ? [setup.left, setup.right].map((id) => all.find(([one]) => one === id)!)
    : all;
}

export const VIEW_INFO: Record<Setup['view'], { title: string; about: string }> = {
  pictures: {
    title: 'Pictures',
    about:
      'The clean picture, the same with noise added, and what each network makes of that. PSNR and SSIM compare each with the clean one: higher is closer.',
  },
  removed: {
    title: 'Removed noise',
    about:
      'The noisy picture minus the denoised one. It should look like pure noise: any outline that you can make out is detail that the network took away.',
  },
  error: {
    title: 'Error',
    about:
      'How far each denoised pixel is from the clean one. Errors gather at edges and in fine texture, where detail and noise look alike.',
  },
  ssim: {
    title: 'SSIM map',
    about:
      'How well the structure around each pixel matches the clean picture, where 1 is a perfect match. Dark areas have lost their texture.',
  },
  sigma: {
    title: 'σ map',
    about:
      'VDN is not told the noise level. Its S-Net estimates one for every part of the picture, from the noisy picture alone. Try noise that varies.',
  },
  stages: {
    title: 'Stages',
    about:
      'DeamNet runs one filter four times, and after each a gate mixes: β × the features that it started from + (1 − β) × the filtered ones. Brighter keeps more of the first. Those are learned features, not the noisy pixels, so β is no measure of trust in the input. Each map is a mean over features, on a narrow scale of its own.',
  },
  sweep: {
    title: 'Sweep',
    about:
      'PSNR under uniform Gaussian noise, on the centre of the picture. Told too low a σ, DeamNet leaves noise behind; told too high a one, it blurs.',
  },
  folder: {
    title: 'Folder',
    about:
      'Drop a folder of clean pictures to measure both networks on this noise, or a folder that holds noisy/ and gt/ to measure them on its own.',
  },
};
