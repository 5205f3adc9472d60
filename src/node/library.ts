/** `import { denoise } from 'degrain'`. Its manual is docs/library.md. */
import { denoiseFile, type Saved } from '../denoise/file.ts';
import { recipeFor, type Wishes } from '../denoise/recipe.ts';
import type { Progress } from '../denoise/schedule.ts';
import { AMOUNTS } from '../denoise/strength.ts';
import { DegrainError, explained } from '../errors.ts';
import { BACKENDS, type BackendChoice } from './runtimes.ts';
import { openServices, type NodeServices } from './services.ts';

export { DegrainError, type ErrorCode } from '../errors.ts';
export type { Progress };
export type Result = Saved<Uint8Array>;

export interface Options extends Wishes {
  /** The path of a .pth of paper-size DeamNet or VDN, in place of `model`. */
  checkpoint?: string | undefined;
  backend?: BackendChoice | undefined;
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
}

/** A misspelt `removeLocation` must not pass for its absence. */
const KNOWN: (keyof Options)[] = [
  'model',
  'checkpoint',
  'level',
  'noisePatch',
  'sigma',
  'stages',
  ...AMOUNTS,
  'format',
  'quality',
  'removeLocation',
  'backend',
  'signal',
  'onProgress',
];

const opened: Partial<Record<BackendChoice, Promise<NodeServices>>> = {};
const recoveries: string[] = [];

function mistakeIn(bytes: unknown, options: Options): string | undefined {
  const unknown = Object.keys(options).find((name) => !KNOWN.some((known) => known === name));
  if (unknown) return `There is no option "${unknown}". Choose from ${KNOWN.join(', ')}.`;
  if (!(bytes instanceof Uint8Array)) return "The file's bytes must be a Uint8Array or a Buffer.";
  if (options.checkpoint && options.model) return 'Give either model or checkpoint.';
  if (BACKENDS.includes(options.backend ?? 'auto')) return undefined;
  return `backend must be one of ${BACKENDS.join(', ')}.`;
}

/** Denoises a picture file, and keeps its colour and metadata. Models stay loaded between calls. */
export async function denoise(bytes: Uint8Array, options: Options = {}): Promise<Result> {
  const mistake = mistakeIn(bytes, options);
  if (mistake) throw new DegrainError('settings', mistake);
  const { backend = 'auto', checkpoint, signal, onProgress, ...wishes } = options;
  try {
    const services = await (opened[backend] ??= openServices(backend, (notice) =>
      recoveries.push(notice),
    ));
    if (checkpoint) wishes.model = await services.addCheckpoint(checkpoint);
    const recipe = recipeFor(wishes, services.models);
    const saved = await denoiseFile(services, bytes, recipe, { signal, onProgress });
    return { ...saved, notices: [...recipe.notices, ...recoveries.splice(0), ...saved.notices] };
  } catch (error) {
    signal?.throwIfAborted();
    throw explained(error);
  }
}
