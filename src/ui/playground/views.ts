/** The playground's views: their panes, and what each shows. */
import { STAGES } from '../../denoise/catalogue.ts';
import { FAMILIES, FAMILY_NAMES } from '../../experiment/experiment.ts';
import type { Setup } from '../../state/setup.ts';
import type { PaneId } from '../../worker/playground.ts';

export type Titled = readonly [id: PaneId, title: string];

export const PICTURE_TITLES = { clean: 'Clean', noisy: 'Noisy', ...FAMILY_NAMES };
export const PICTURE_PANES = Object.entries(PICTURE_TITLES) as [Setup['left'], string][];

const ofBoth = (kind: 'removed' | 'error' | 'ssim'): Titled[] =>
  FAMILIES.map((family) => [`${kind}-${family}`, FAMILY_NAMES[family]]);
const ofStages = (kind: 'stage' | 'gate', title: string): Titled[] =>
  Array.from({ length: STAGES }, (_, i) => [`${kind}-${i + 1}`, `${title} ${i + 1}`]);

export const VIEW_INFO: Record<Setup['view'], { title: string; about: string; panes?: Titled[] }> =
  {
    pictures: {
      title: 'Pictures',
      about:
        'The clean picture, the same with noise added, and what each network makes of that. PSNR and SSIM compare each with the clean one: higher is closer.',
      panes: PICTURE_PANES,
    },
    removed: {
      title: 'Removed noise',
      about:
        'The noisy picture minus the denoised one. It should look like pure noise: any outline that you can make out is detail that the network took away.',
      panes: ofBoth('removed'),
    },
    error: {
      title: 'Error',
      about:
        'How far each denoised pixel is from the clean one. Errors gather at edges and in fine texture, where detail and noise look alike.',
      panes: ofBoth('error'),
    },
    ssim: {
      title: 'SSIM map',
      about:
        'How well the structure around each pixel matches the clean picture, where 1 is a perfect match. Dark areas have lost their texture.',
      panes: ofBoth('ssim'),
    },
    sigma: {
      title: 'σ map',
      about:
        'VDN is not told the noise level. Its S-Net estimates one for every part of the picture, from the noisy picture alone. Try noise that varies.',
      panes: [
        ['sigma-true', 'True'],
        ['sigma-vdn', "VDN's estimate"],
      ],
    },
    stages: {
      title: 'Stages',
      about:
        'DeamNet runs one filter four times, and each stage improves on the last. After each, a gate β mixes the input’s features back in: bright means that it trusts them there.',
      panes: [...ofStages('stage', 'Stage'), ...ofStages('gate', 'Gate')],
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
