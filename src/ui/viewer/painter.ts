/** Keeps one canvas showing one layer. It redraws what it has at once, and asks for better. */
import { whole, type Rect, type Size } from '../../image/raster.ts';
import { report } from '../../state/messages.ts';
import { DISPLAY_SPACE } from '../../state/device.ts';
import { drawLayer } from '../../state/worker.ts';
import type { Appearance } from '../../view/render.ts';
import type { LayerName } from '../../worker/pictures.worker.ts';
import { originOf, visibleRect, type View } from './camera.ts';

export interface Content extends Appearance {
  layer: LayerName;
  /** Changes whenever the layer's pixels do. */
  revision: string | number;
}

export interface Scene extends View {
  content: Content;
}

interface Shot {
  key: string;
  content: string;
  rect: Rect;
  bitmap: ImageBitmap | undefined;
}

/** The side of the whole-picture shot that fills the edges while panning. */
const BACKDROP = 640;

export class Painter {
  #scene: Scene | undefined;
  readonly #shots: { detail?: Shot; backdrop?: Shot } = {};
  #fetching = false;

  constructor(private readonly canvas: HTMLCanvasElement) {}

  show(scene: Scene): void {
    this.#scene = scene;
    this.#draw();
    if (!this.#fetching) this.#fetch().catch(report);
  }

  close(): void {
    this.#scene = undefined;
    for (const shot of Object.values(this.#shots)) shot.bitmap?.close();
  }

  /** The first shot that is out of date. */
  #wanted():
    | { name: 'detail' | 'backdrop'; key: string; frame: Size & { rect: Rect }; content: Content }
    | undefined {
    if (!this.#scene) return undefined;
    const { content, camera, picture, pane } = this.#scene;
    const visible = visibleRect(camera, picture, pane);
    const candidates = [
      ['detail', visible, camera.zoom],
      ['backdrop', whole(picture), BACKDROP / Math.max(picture.width, picture.height)],
    ] as const;
    const seesAll = visible.width === picture.width && visible.height === picture.height;
    return candidates
      .slice(0, seesAll ? 1 : 2)
      .map(([name, rect, zoom]) => {
        const shrunk = (length: number): number =>
          Math.max(1, Math.round(length * Math.min(zoom, 1)));
        const frame = { rect, width: shrunk(rect.width), height: shrunk(rect.height) };
        return { name, frame, content, key: JSON.stringify([content, frame]) };
      })
      .find(({ name, key }) => this.#shots[name]?.key !== key);
  }

  async #fetch(): Promise<void> {
    this.#fetching = true;
    try {
      for (let wanted; (wanted = this.#wanted());) {
        const { name, key, frame, content } = wanted;
        this.canvas.ariaBusy = 'true';
        const bitmap = await drawLayer(content.layer, { ...content, ...frame });
        if (!this.#scene) return bitmap?.close();
        this.#shots[name]?.bitmap?.close();
        this.#shots[name] = { key, rect: frame.rect, bitmap, content: JSON.stringify(content) };
        this.#draw();
      }
    } finally {
      this.#fetching = false;
      this.canvas.ariaBusy = 'false';
    }
  }

  #draw(): void {
    const { canvas } = this;
    const { camera, pane } = this.#scene!;
    if (canvas.width !== pane.width || canvas.height !== pane.height) Object.assign(canvas, pane);
    const context = canvas.getContext('2d', { colorSpace: DISPLAY_SPACE })!;
    const origin = originOf(camera, pane);
    context.clearRect(0, 0, pane.width, pane.height);
    for (const shot of [this.#shots.backdrop, this.#shots.detail]) {
      if (!shot?.bitmap || shot.content !== this.#shots.detail?.content) continue;
      const { x, y, width, height } = shot.rect;
      const [left, top, across, down] = [x, y, width, height].map((v) =>
        Math.round(v * camera.zoom),
      ) as [number, number, number, number];
      // Between 1 and 2, repeating some pixels and not others would draw a grid over the noise.
      context.imageSmoothingEnabled =
        (camera.zoom < 2 && camera.zoom !== 1) || shot.bitmap.width < width;
      context.clearRect(origin.x + left, origin.y + top, across, down);
      context.drawImage(shot.bitmap, origin.x + left, origin.y + top, across, down);
    }
  }
}
