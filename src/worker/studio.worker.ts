/**
 * Owns every full-size picture. It cuts and stitches tiles and draws the viewer's frames, and has
 * two workers of its own for what would block it: the networks and the codecs.
 */
import { transfer, type ProxyMarked } from 'comlink';
import type { Architecture, Model } from '../denoise/catalogue.ts';
import { Denoiser, type Settings } from '../denoise/denoise.ts';
import type { DisplaySpace } from '../image/display.ts';
import type { Frame } from '../view/render.ts';
import { startEngine, type BackendStatus, type Preference } from './backend.ts';
import { BatchDesk } from './batch.ts';
import { addCheckpoint, allModels, catalogue, removeCheckpoint } from './library.ts';
import { serve } from './link.ts';
import { MeasuringDesk } from './measuring.ts';
import { PhotoDesk } from './photo.ts';
import { PlaygroundDesk } from './playground.ts';
import { toBitmap, Workshop } from './workshop.ts';

const workshop = new Workshop();
/** Tells comlink's types that these are reached through, not copied. */
const desk = <T>(part: T): T & ProxyMarked => part as T & ProxyMarked;

const api = {
  photo: desk(new PhotoDesk(workshop)),
  batch: desk(new BatchDesk(workshop)),
  playground: desk(new PlaygroundDesk(workshop)),
  measuring: desk(new MeasuringDesk(workshop)),
  addCheckpoint,
  removeCheckpoint,
  macPerSecond: (): number => workshop.engine.macPerSecond,
  architectures: async (): Promise<Architecture[]> => (await catalogue()).architectures,

  async configure(
    preference: Preference,
    space: DisplaySpace,
    report: (status: BackendStatus) => void,
  ): Promise<void> {
    workshop.files.space = space;
    const old = workshop.engine;
    workshop.engine = await startEngine(preference, report);
    void old?.rest();
  },

  async loadModels(): Promise<Model[]> {
    workshop.models.splice(0, Infinity, ...(await allModels()));
    return workshop.models;
  },

  /** Loads the codecs and a model, and compiles its shaders, ahead of the first photo. */
  async warm(settings: Settings): Promise<void> {
    workshop.files.warm();
    // Uneven sides, because the runtime has other Conv shaders for them than for the 32² check.
    const [width, height] = [104, 72];
    const blank = { width, height, bands: 3, white: 255, data: new Uint8Array(3 * width * height) };
    await new Denoiser(workshop.runner, workshop.models, blank).denoise(settings);
  },

  async draw(layer: string, frame: Frame): Promise<ImageBitmap | undefined> {
    const found = workshop.layers.get(layer);
    const bitmap = found && (await toBitmap(found, frame));
    return bitmap && transfer(bitmap, [bitmap]);
  },
};

export type StudioApi = typeof api;
serve(api);
