/** The authors' six checkpoints, pinned by commit and by content. */
import { concat, utf8 } from '../image/bytes.ts';

export interface Published {
  name: string;
  architecture: string;
  noise: 'gaussian' | 'photo';
  /** The one σ that it was trained for, if there is one. */
  sigma?: number;
  origin: string;
  url: string;
  /** The git blob id. */
  blob: string;
}

const HOST = 'https://raw.githubusercontent.com';
const DEAMNET = `${HOST}/chaoren88/DeamNet/827c736dec2fe675e7bf4de06c3f026d9aaf4dbf/Deam_models/`;
const VDN = `${HOST}/zsyOAOA/VDNet/599c153934bc062bfba0fe141026687d40f420ef/model_state/`;

/** The only addresses, beyond its own, that the page may contact. */
export const PUBLISHED_FOLDERS = [DEAMNET, VDN];

const BY_REN = 'Ren, He, Wang and Zhao: chaoren88/DeamNet (MIT)';
const BY_YUE = 'Yue, Yong, Zhao, Meng and Zhang: zsyOAOA/VDNet (no licence stated)';

const greyDeamNet = (sigma: number, blob: string): Published => ({
  name: `DeamNet paper, grey σ${sigma}`,
  architecture: 'paper-deamnet-grey',
  noise: 'gaussian',
  sigma,
  origin: BY_REN,
  url: `${DEAMNET}noise${sigma}.pth`,
  blob,
});

export const PUBLISHED: Published[] = [
  greyDeamNet(15, '5560297cd5b5ef57d023743ebec5eec399aa84ae'),
  greyDeamNet(25, 'ca8571168592bb40f300a596cabb3147eda78eb4'),
  greyDeamNet(50, '7068d12902135a88bd0d4b084ec7cda1b036230b'),
  {
    name: 'DeamNet paper, real noise',
    architecture: 'paper-deamnet-colour',
    noise: 'photo',
    origin: BY_REN,
    url: `${DEAMNET}Real.pth`,
    blob: 'e1ced03a64cb225e87d65e0cf0e2e41b6d1d68eb',
  },
  {
    name: 'VDN paper, Gaussian',
    architecture: 'paper-vdn',
    noise: 'gaussian',
    origin: BY_YUE,
    url: `${VDN}model_state_niidgauss`,
    blob: '4497f6f4932e1d06f3c58603caf837824a5bbeb3',
  },
  {
    name: 'VDN paper, real noise',
    architecture: 'paper-vdn',
    noise: 'photo',
    origin: BY_YUE,
    url: `${VDN}model_state_SIDD`,
    blob: 'a70acb1f3121e3da62ee0f30d70e9654a5267b0a',
  },
];

export async function gitBlobId(bytes: Uint8Array): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-1', concat(utf8(`blob ${bytes.length}\0`), bytes));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
}
