/** The panes as one labelled figure with a zoomed inset, as the papers print them. */
import { around, whole, type Point, type Size } from '../../image/raster.ts';
import { DISPLAY_SPACE } from '../../state/device.ts';
import { drawLayer } from '../../state/worker.ts';
import { PALETTES, type Scale } from '../../view/scales.ts';
import type { PaneId } from '../../worker/playground.ts';

export interface FigurePane {
  id: PaneId;
  title: string;
  figures: string;
  scale: Scale | undefined;
}

const COLUMNS = 4;
const GAP = 12;
const LEAST_WIDTH = 360;
/** The inset shows this share of the shorter side, so many times enlarged. */
const INSET = { share: 1 / 6, zoom: 3 };

/** `centre` is the point that the inset enlarges. */
export async function figureOf(panes: FigurePane[], picture: Size, centre: Point): Promise<Blob> {
  const zoom = Math.ceil(LEAST_WIDTH / picture.width);
  const [width, height] = [picture.width * zoom, picture.height * zoom];
  const line = Math.round(width / 16);
  const cell = { width: width + GAP, height: height + 3 * line + GAP };
  const canvas = new OffscreenCanvas(
    GAP + cell.width * Math.min(COLUMNS, panes.length),
    GAP + cell.height * Math.ceil(panes.length / COLUMNS),
  );
  const context = canvas.getContext('2d', { colorSpace: DISPLAY_SPACE })!;
  context.fillStyle = '#fff';
  context.fillRect(0, 0, canvas.width, canvas.height);
  Object.assign(context, {
    imageSmoothingEnabled: false,
    textAlign: 'center',
    lineWidth: 2,
    strokeStyle: '#e11',
  });
  const box = around(
    picture,
    Math.ceil(Math.min(picture.width, picture.height) * INSET.share),
    centre,
  );
  const side = box.width * zoom * INSET.zoom;
  // In the corner that is furthest from what it shows.
  const inset = [
    centre.x > picture.width / 2 ? 0 : width - side,
    centre.y > picture.height / 2 ? 0 : height - side,
    side,
    side,
  ] as const;

  for (const [i, { id, title, figures, scale }] of panes.entries()) {
    const bitmap = (await drawLayer({ name: id }, { ...whole(picture), rect: whole(picture) }))!;
    context.setTransform(
      1,
      0,
      0,
      1,
      GAP + (i % COLUMNS) * cell.width,
      GAP + Math.floor(i / COLUMNS) * cell.height,
    );
    context.drawImage(bitmap, 0, 0, width, height);
    context.strokeRect(box.x * zoom, box.y * zoom, box.width * zoom, box.height * zoom);
    context.drawImage(bitmap, box.x, box.y, box.width, box.height, ...inset);
    context.strokeRect(...inset);
    context.font = `${Math.round(0.75 * line)}px serif`;
    context.fillStyle = '#000';
    context.fillText(
      `(${String.fromCharCode(97 + i)}) ${title}`,
      width / 2,
      height + 1.3 * line,
      width,
    );
    context.fillText(figures, width / 2, height + 2.4 * line, width);
    if (!scale) continue;
    const [bar, colours] = [context.createLinearGradient(0, 0, width, 0), PALETTES[scale.palette]];
    for (const [stop, colour] of colours.entries())
      bar.addColorStop(stop / (colours.length - 1), colour);
    context.fillStyle = bar;
    context.fillRect(0, height + 3, width, 0.3 * line);
  }
  return canvas.convertToBlob();
}
