/** Times our models beside the paper-size networks, on one runtime and in one run. */
import {
  DEFAULT_MODEL,
  findModel,
  type Architecture,
  type Catalogue,
  type Model,
} from '../denoise/catalogue.ts';
import { Denoiser } from '../denoise/denoise.ts';
import type { Services } from '../denoise/file.ts';
import { Source } from '../denoise/source.ts';
import type { FloatRaster } from '../image/raster.ts';
import { compare } from '../metrics/metrics.ts';
import { addNoise } from '../noise/noise.ts';
import { DEFAULT_NOISE } from '../noise/spec.ts';
import { clipped } from './evaluate.ts';

export interface Timing {
  name: string;
  /** The median. */
  secondsPerMegapixel: number;
  /** On the test picture at σ 25. Made-up weights have none. */
  psnr?: number | undefined;
  /** The authors' figure for a network whose weights are made up here. */
  published?: string | undefined;
  /** The name of the contender to compare this one with. */
  against?: string | undefined;
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

/** Runs once, and returns the pixels that it did. */
type Contender = Omit<Timing, 'secondsPerMegapixel'> & { run(): Promise<number> };

/**
 * Ours run the whole pipeline on 1 MP, halos and stitching included. The paper-size networks get
 * one bare tile, which favours them.
 */
export async function benchmark(
  services: Services,
  catalogue: Catalogue,
  sample: FloatRaster,
  rounds: number,
  onProgress: (done: number) => void,
  signal?: AbortSignal,
): Promise<Timing[]> {
  const size = { x: 0, y: 0, width: 1000, height: 1000 };
  const planes = new Source(sample).cut(size, [0, 1, 2]).data;
  const data = planes.map((_, i) => planes[(i % 3) * 1e6 + Math.floor(i / 3)]!);
  const clean = { ...size, bands: 3, white: 1, data };
  const { noisy } = await addNoise(
    clean,
    { ...DEFAULT_NOISE, clip: true },
    services.files.compress,
  );
  const results = new Map<Contender, FloatRaster>();

  const ours = (model: string, against: Contender): Contender => ({
    name: findModel(services.models, model).name,
    against: against.name,
    async run() {
      const settings = { model, sigma: DEFAULT_NOISE.sigma };
      results.set(
        this,
        (await new Denoiser(services.runner, services.models, noisy).denoise(settings, {
          signal,
        })) as FloatRaster,
      );
      return size.width * size.height;
    },
  });
  const paper = (
    name: string,
    architecture: Architecture,
    side: number,
    published: string,
  ): Contender => {
    const model: Model = {
      ...architecture,
      name,
      estimator: DEFAULT_MODEL,
      origin: { kind: 'random' },
    };
    const tile = new Source(noisy).cut({ x: 0, y: 0, width: side, height: side }, [0, 1, 2]);
    const run = async (): Promise<number> => {
      await services.runner.run({ model, role: 'denoise', tile, precise: true }, signal);
      return side * side;
    };
    return { name, published, run };
  };
  const architecture = (id: string): Architecture =>
    catalogue.architectures.find((a) => a.id === id)!;
  const vdn = paper('Paper-size VDN', architecture('paper-vdn'), 512, '31.35 on CBSD68');
  const plain = paper('Paper-size DeamNet', catalogue.baseline, 256, '30.81 on Set12');
  const folded = paper(
    'Paper-size DeamNet, folded',
    architecture('paper-deamnet-colour'),
    256,
    '30.81 on Set12',
  );
  const contenders = [
    ours(DEFAULT_MODEL, vdn),
    vdn,
    ours('deamnet', plain),
    { ...folded, against: plain.name },
    plain,
  ];

  const times = contenders.map((): number[] => []);
  // The first round loads and compiles, and is not counted.
  for (let round = 0; round <= rounds; round++) {
    for (const [index, contender] of contenders.entries()) {
      const start = performance.now();
      const pixels = await contender.run();
      if (round > 0) times[index]!.push(((performance.now() - start) * 1000) / pixels);
      onProgress((round + (index + 1) / contenders.length) / (rounds + 1));
    }
  }
  return contenders.map((contender, index) => {
    const { name, published, against } = contender;
    const result = results.get(contender);
    const psnr = result && compare(clean, clipped(result)).psnr;
    return { name, published, against, psnr, secondsPerMegapixel: median(times[index]!) };
  });
}
