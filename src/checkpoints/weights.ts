/** Finds a model's weights. A checkpoint's tensors are packed as its network's graphs expect. */
import { DEFAULT_MODEL, type Architecture, type Model } from '../denoise/catalogue.ts';
import { DegrainError } from '../errors.ts';
import { Random } from '../noise/random.ts';
import { readCheckpoint } from './pth.ts';
import { PUBLISHED } from './published.ts';
import type { Tensor } from './tensor.ts';

export interface Slot {
  name: string;
  shape: number[];
  offset: number;
}

/** Reads one of the files beside the catalogue. */
export type ReadFile = (name: string) => Promise<Uint8Array>;

export interface ModelStore {
  file: ReadFile;
  /** The file that a user added, as it came. */
  checkpoint(id: string): Promise<Uint8Array | undefined>;
}

export const readJson = async <T>(file: ReadFile, name: string): Promise<T> =>
  JSON.parse(new TextDecoder().decode(await file(name))) as T;

const misfits = (slots: Slot[], tensors: Map<string, Tensor>): Slot[] =>
  slots.filter(({ name, shape }) => tensors.get(name)?.shape.join() !== shape.join());

/** Layers in the authors' DeamNet checkpoints that their network never runs. */
const UNUSED = /^net2\.(conv_dila\d|cat1)\./;

export async function unpack(
  bytes: Uint8Array,
  architectures: Architecture[],
  file: ReadFile,
): Promise<{ architecture: Architecture; weights: Uint8Array }> {
  const dictionaries = readCheckpoint(bytes);
  const layouts = await Promise.all(
    architectures.map(({ layout }) => readJson<Slot[]>(file, layout)),
  );
  const [best] = dictionaries
    .flatMap((tensors) =>
      layouts.map((slots, i) => ({
        tensors,
        slots,
        architecture: architectures[i]!,
        wrong: misfits(slots, tensors),
      })),
    )
    .toSorted((a, b) => a.wrong.length / a.slots.length - b.wrong.length / b.slots.length);
  if (!best) throw new DegrainError('unsupported', 'the checkpoint holds no named tensors.');
  const { tensors, slots, architecture, wrong } = best;
  if (wrong.length > slots.length / 2) {
    const [first] = tensors.keys();
    throw new DegrainError(
      'unsupported',
      `this checkpoint is of another network, not DeamNet or VDN (its first tensor is ${first!.slice(0, 80)}).`,
    );
  }
  const names = new Set(slots.map(({ name }) => name));
  const extra = [...tensors.keys()].find((name) => !names.has(name) && !UNUSED.test(name));
  const resembles = `this checkpoint resembles ${architecture.family === 'vdn' ? 'VDN' : 'DeamNet'}, but is another network`;
  if (wrong[0])
    throw new DegrainError(
      'unsupported',
      `${resembles}: it has no ${wrong[0].name} of shape ${wrong[0].shape.join(' × ')}.`,
    );
  if (extra)
    throw new DegrainError(
      'unsupported',
      `${resembles}: it has an extra tensor, ${extra.slice(0, 80)}.`,
    );

  const weights = new Float32Array(architecture.bytes / 4);
  for (const { name, offset } of slots) {
    const values = tensors.get(name)!.values();
    if (!values.every(Number.isFinite))
      throw new DegrainError(
        'damaged',
        `the checkpoint's ${name} holds values that are not numbers.`,
      );
    weights.set(values, offset / 4);
  }
  return { architecture, weights: new Uint8Array(weights.buffer) };
}

/** `id` is the file's git blob id, which also tells a published checkpoint under any name. */
export function checkpointModel(architecture: Architecture, id: string, fileName: string): Model {
  const published = PUBLISHED.find(({ blob }) => blob === id);
  return {
    ...architecture,
    id,
    origin: { kind: 'checkpoint', architecture },
    name: published?.name ?? fileName,
    noise: published?.noise,
    estimator: architecture.graphs.sigma
      ? id
      : published?.noise === 'gaussian'
        ? 'vdn'
        : DEFAULT_MODEL,
  };
}

/** Small enough that no activation overflows. Weights don't change how long a Conv takes. */
function randomWeights(bytes: number): Uint8Array {
  const random = new Random(0);
  return new Uint8Array(
    new Float32Array(bytes / 4).map(() => (random.uniform() - 0.5) / 25).buffer,
  );
}

export async function weightsOf(model: Model, store: ModelStore): Promise<Uint8Array> {
  const { origin } = model;
  if (origin.kind === 'shipped') return store.file(model.weights);
  if (origin.kind === 'random') return randomWeights(model.bytes);
  const bytes = await store.checkpoint(model.id);
  if (!bytes) throw new DegrainError('storage', `${model.name} has been removed.`);
  return (await unpack(bytes, [origin.architecture], store.file)).weights;
}
