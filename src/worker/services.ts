/** What the parts of the pictures worker share: the core's services, and a way to draw. */
import type { Model } from '../denoise/catalogue.ts';
import type { Services } from '../denoise/file.ts';
import type { Supervisor } from '../denoise/supervisor.ts';
import { render, type Frame, type Layer } from '../view/render.ts';
import { WorkerFiles } from './files.ts';

export class WorkerServices implements Services<Blob> {
  readonly files = new WorkerFiles(() => this.supervisor.rest());
  readonly models: Model[] = [];
  /** Set before any job, and replaced when the user picks another back end. */
  supervisor!: Supervisor;

  readonly runner: Services['runner'] = {
    run: (...job) => this.supervisor.run(...job),
    tileSide: (...graph) => this.supervisor.tileSide(...graph),
  };
}

export function toBitmap(layer: Layer, frame: Frame): Promise<ImageBitmap> {
  const colorSpace = layer.table?.space ?? 'srgb';
  return createImageBitmap(
    new ImageData(render(layer, frame), frame.width, frame.height, { colorSpace }),
  );
}
