/** One photo of the workspace. Its state follows from comparing what was made with what is chosen. */
import type { Facts } from '../../image/picture.ts';
import { keysOf, type Choices } from './choices.ts';

/** A file, with its path from the folder that was dropped. */
export interface Entry {
  file: File;
  path: string;
}

export interface Photo extends Entry {
  id: number;
  isSample: boolean;
  /** It was the only file of its drop. */
  alone: boolean;
  choices: Choices;
  facts?: Facts;
  /** An object URL. */
  thumbnail?: string;
  /** Set while the worker holds its pixels. */
  held?: { result?: { key: string; seconds: number } } | undefined;
  output?: { key: string; blob: Blob } | undefined;
  /** The key of the file that the user last saved. */
  saved?: string;
  /** A number is the seconds of a job so long that the user should know before it starts. */
  stopped?: 'cancelled' | 'paused' | number | undefined;
  /** With a key, it holds only for the choices that caused it. */
  failure?: { text: string; key?: string | undefined } | undefined;
  reference?: File | undefined;
}

export type Status = 'waiting' | 'working' | 'done' | 'saved' | 'failed' | 'stopped';

export const isDenoised = ({ held, choices }: Photo): boolean =>
  held?.result?.key === keysOf(choices).result;

/** The file that matches the controls, if it has been made. */
export const outputOf = ({ output, choices }: Photo): Blob | undefined =>
  output?.key === keysOf(choices).file ? output.blob : undefined;

export const isSaved = ({ saved, choices }: Photo): boolean => saved === keysOf(choices).file;

export function failureOf({ failure, choices }: Photo): string | undefined {
  const { result, file } = keysOf(choices);
  return [undefined, result, file].includes(failure?.key) ? failure?.text : undefined;
}

/** Whether work is to be done on it, as far as the user and its file are concerned. */
export const isActive = (photo: Photo): boolean => photo.stopped === undefined && !failureOf(photo);

export const isPending = (photo: Photo): boolean =>
  !outputOf(photo) && (isDenoised(photo) ? !failureOf(photo) : isActive(photo));

export function statusOf(photo: Photo, working: boolean): Status {
  if (outputOf(photo) || (isDenoised(photo) && !failureOf(photo)))
    return isSaved(photo) ? 'saved' : 'done';
  if (failureOf(photo)) return 'failed';
  return photo.stopped === undefined ? (working ? 'working' : 'waiting') : 'stopped';
}

/** Whether leaving the page would lose anything of it. */
export const isUnsaved = (photo: Photo): boolean =>
  !photo.isSample &&
  !isSaved(photo) &&
  (isPending(photo) || photo.output !== undefined || photo.choices.strokes.length > 0);
