/**
 * Owns every full-size picture. It cuts and stitches tiles and draws the viewer's frames, and has
 * two workers of its own for what would block it: the networks and the codecs.
 */
import { transfer, type ProxyMarked } from 'comlink';
import { findModel, type Architecture, type Model } from '../denoise/catalogue.ts';
import type { Settings } from '../denoise/denoise.ts';
import { warm } from '../denoise/file.ts';
import type { DisplaySpace } from '../image/display.ts';
import type { Frame } from '../view/render.ts';
import { serve } from './connection.ts';
import { measureFolder, measureSpeed } from './measuring.ts';
import { addCheckpoint, allModels, catalogue, removeCheckpoint } from './models.ts';
import { startSupervisor, type BackendStatus, type Preference } from './network.ts';
import { Photos, type PhotoLayer } from './photos.ts';
import { Playground, type PaneId } from './playground.ts';
import { toBitmap, WorkerServices } from './services.ts';

const services = new WorkerServices();
const [photos, playground] = [new Photos(services), new Playground(services)];
/** Tells comlink's types that these are reached through, not copied. */
const remote = <T>(part: T): T & ProxyMarked => part as T & ProxyMarked;

export type LayerName = { photo: number; name: PhotoLayer } | { name: PaneId };

const api = {
  photos: remote(photos),
  playground: remote(playground),
  measureFolder: measureFolder.bind(null, services),
  measureSpeed: measureSpeed.bind(null, services),
  addCheckpoint,
  removeCheckpoint,
  macPerSecond: (id: string): number =>
    services.supervisor.macPerSecond(findModel(services.models, id)),

  async configure(
    preference: Preference,
    space: DisplaySpace,
    handheld: boolean,
    report: (status: BackendStatus) => void,
  ): Promise<void> {
    Object.assign(services.files, { space, handheld });
    const old = services.supervisor;
    services.supervisor = await startSupervisor(preference, handheld, report);
    void old?.rest();
  },

  async loadModels(): Promise<{ models: Model[]; architectures: Architecture[] }> {
    services.models.splice(0, Infinity, ...(await allModels()));
    return { models: services.models, architectures: (await catalogue()).architectures };
  },

  async warm(settings: Settings): Promise<void> {
    const codecs = services.files.warm().catch(() => {});
    await warm(services, settings);
    await codecs;
  },

  async draw(layer: LayerName, frame: Frame): Promise<ImageBitmap | undefined> {
    const found =
      'photo' in layer ? photos.layer(layer.photo, layer.name) : playground.layers.get(layer.name);
    const bitmap = found && (await toBitmap(found, frame));
    return bitmap && transfer(bitmap, [bitmap]);
  },
};

export type PicturesApi = typeof api;
serve(api);
