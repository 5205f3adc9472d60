/** What the studio's parts share: the engine, the models, the files worker and what can be drawn. */
import type { Model } from '../denoise/catalogue.ts';
import type { Engine } from '../denoise/engine.ts';
import type { Lab } from '../experiment/evaluate.ts';
import type { Raster } from '../image/raster.ts';
import { render, type Frame, type Layer } from '../view/render.ts';
import { Files } from './files.ts';

export class Workshop implements Lab {
  readonly files = new Files();
  readonly layers = new Map<string, Layer>();
  readonly models: Model[] = [];
  /** Set before any job, and replaced when the user picks another back end. */
  engine!: Engine;

  readonly runner: Lab['runner'] = {
    run: (task, signal) => this.engine.run(task, signal),
    tileSide: (graph) => this.engine.tileSide(graph),
  };

  readonly compress = (raster: Raster, quality: number): Promise<Raster> =>
    this.files.compress(raster, quality);
}

export function toBitmap(layer: Layer, frame: Frame): Promise<ImageBitmap> {
  const colorSpace = layer.table?.space ?? 'srgb';
  return createImageBitmap(
    new ImageData(render(layer, frame), frame.width, frame.height, { colorSpace }),
  );
}
