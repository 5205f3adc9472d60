/** File formats, their limits, and what saving in one would cost. Needs no codec. */
import { DegrainError } from '../errors.ts';
import type { Facts } from './picture.ts';
import { clamp, hasAlpha, sizeText, type Size } from './raster.ts';

export const FORMATS = {
  jpeg: { label: 'JPEG', extensions: ['jpg', 'jpeg', 'jpe', 'jfif'], side: 65500, bits: 8 },
  png: { label: 'PNG', extensions: ['png'], side: Infinity, bits: 16 },
  webp: { label: 'WebP', extensions: ['webp'], side: 16383, bits: 8 },
  avif: { label: 'AVIF', extensions: ['avif'], side: 16384, bits: 12 },
  tiff: { label: 'TIFF', extensions: ['tif', 'tiff'], side: Infinity, bits: 32 },
  dng: { label: 'DNG', extensions: ['dng'], side: Infinity, bits: 16 },
} as const;

export type OutputFormat = keyof typeof FORMATS;
/** A format for a finished picture. */
export type PictureFormat = Exclude<OutputFormat, 'dng'>;
export type InputFormat = PictureFormat | 'heic' | 'bmp' | 'raw';
export const OUTPUT_FORMATS = Object.keys(FORMATS) as OutputFormat[];
export const PICTURE_FORMATS: PictureFormat[] = OUTPUT_FORMATS.filter((format) => format !== 'dng');

export const formatsFor = ({ format }: Facts): OutputFormat[] =>
  format === 'raw' ? OUTPUT_FORMATS : PICTURE_FORMATS;

const RAW_EXTENSIONS =
  '3fr arw cr2 cr3 crw dcr erf fff iiq kdc mef mos mrw nef nrw orf pef raf raw rw2 rwl sr2 srf srw';

const PICTURE_EXTENSIONS: string[] = [
  ...OUTPUT_FORMATS.flatMap((format) => FORMATS[format].extensions),
  'heic',
  'heif',
  'hif',
  'bmp',
  ...RAW_EXTENSIONS.split(' '),
].map((extension) => `.${extension}`);

const DEFAULT_QUALITY: Partial<Record<OutputFormat, number>> = { jpeg: 95, webp: 95, avif: 90 };

/** Below this, saving would bring back the blocks that denoising took out of a coarse JPEG. */
const LEAST_USUAL_QUALITY = 88;

const PARTS = {
  iptc: { name: 'IPTC fields', formats: ['jpeg', 'tiff'] },
  gainMap: { name: 'HDR gain map', formats: ['jpeg'] },
  hdr: { name: 'HDR tag, which shows highlights brighter than white', formats: ['png', 'avif'] },
  channels: { name: 'extra channels', formats: ['tiff'] },
} as const;
export type Part = keyof typeof PARTS;
export const ALL_PARTS = Object.keys(PARTS) as Part[];

export const LIMITS = { megapixels: 128, pixelMegabytes: 800, fileMegabytes: 1000 };

export interface SaveOptions {
  format?: OutputFormat | undefined;
  /** 1 to 100, for the lossy formats. WebP and AVIF are lossless at 100. */
  quality?: number | undefined;
  removeLocation?: boolean | undefined;
}

export interface SavePlan {
  format: OutputFormat;
  /** Absent where the format, or this picture in it, is always lossless. */
  quality: number | undefined;
  /** Whether a JPEG stores colour at half the resolution. */
  subsampled: boolean;
  /** What this format cannot hold. */
  losses: string[];
}

export function checkFileSize(bytes: number): void {
  if (bytes > LIMITS.fileMegabytes * 1e6) {
    throw new DegrainError(
      'too-large',
      `the file is larger than the limit of ${LIMITS.fileMegabytes} MB.`,
    );
  }
}

export function checkPictureSize(size: Size, bytesPerPixel: number): void {
  const megapixels = (size.width * size.height) / 1e6;
  if (megapixels > LIMITS.megapixels) {
    throw new DegrainError(
      'too-large',
      `the picture is ${sizeText(size)} (${Math.round(megapixels)} MP), above the limit of ${LIMITS.megapixels} MP.`,
    );
  }
  if (megapixels * bytesPerPixel > LIMITS.pixelMegabytes) {
    throw new DegrainError(
      'too-large',
      `the picture's pixels take ${Math.round(megapixels * bytesPerPixel)} MB, above the limit of ${LIMITS.pixelMegabytes} MB.`,
    );
  }
}

/** The format that an input is saved in by default, unless that depends on its pixels. */
export const usualFormat = (input: InputFormat): OutputFormat | undefined =>
  input === 'heic' ? undefined : input === 'bmp' ? 'png' : input === 'raw' ? 'dng' : input;

const formatFor = (facts: Facts): OutputFormat =>
  usualFormat(facts.format) ?? (facts.bits > 8 || hasAlpha(facts) ? 'png' : 'jpeg');

function usualQuality(
  { format: input, lossless, fineness }: Facts,
  format: OutputFormat,
): number | undefined {
  if (input !== format) return DEFAULT_QUALITY[format];
  if (fineness) return clamp(fineness.quality, LEAST_USUAL_QUALITY, DEFAULT_QUALITY.jpeg!);
  return lossless ? 100 : DEFAULT_QUALITY[format];
}

export function planSave(facts: Facts, options: SaveOptions): SavePlan {
  const format = options.format ?? formatFor(facts);
  if (!formatsFor(facts).includes(format))
    throw new DegrainError('settings', 'only a camera RAW file can be saved as DNG.');
  const { label, bits } = FORMATS[format];
  const losses = [];
  if (facts.bits > bits) {
    const depth = facts.bits === 32 ? 'floating point' : `${facts.bits} bits`;
    losses.push(`${label} holds ${bits} bits a channel, and this picture has ${depth}.`);
  }
  if (format === 'jpeg' && hasAlpha(facts)) {
    losses.push('JPEG has no transparency, so the picture is put on white.');
  }
  for (const part of facts.parts) {
    const { name, formats } = PARTS[part];
    const labels = formats.map((other) => FORMATS[other].label).join(' and ');
    if (format !== 'dng' && !formats.some((other) => other === format))
      losses.push(`${label} cannot hold this picture's ${name}. ${labels} can.`);
  }
  // AVIF's encoder would compress alpha as lossily as colour.
  const lossy = format in DEFAULT_QUALITY && !(format === 'avif' && hasAlpha(facts));
  const quality = options.quality ?? usualQuality(facts, format);
  const asInput = options.quality === undefined && facts.fineness?.subsampled === true;
  const subsampled = format === 'jpeg' && (asInput || (options.quality ?? 100) < 90);
  return { format, quality: lossy ? quality : undefined, subsampled, losses };
}

export function splitName(name: string): [stem: string, extension: string] {
  const [, stem = name, extension = ''] = /^(.*[^/])\.([a-z0-9]{1,5})$/is.exec(name) ?? [];
  return [stem, extension];
}

export function formatOfName(name: string): OutputFormat | undefined {
  const extension = splitName(name)[1].toLowerCase();
  return OUTPUT_FORMATS.find((format) => FORMATS[format].extensions.some((e) => e === extension));
}

export function outputName(name: string, format: OutputFormat): string {
  const [stem, extension] = splitName(name);
  const kept = formatOfName(name) === format ? extension : FORMATS[format].extensions[0];
  return `${stem}-denoised.${kept}`;
}

/** The stem of the input that a result of this name would come from, if it is such a name. */
export const originalStem = (name: string): string | undefined =>
  /^(.*)-denoised(-\d+)?$/s.exec(splitName(name)[0])?.[1];

/** Numbers a name until it is free. Case is ignored, as on Windows and macOS. */
export function uniqueNames(): (name: string) => string {
  const taken = new Set<string>();
  return (name) => {
    const [stem, extension] = splitName(name);
    for (let count = 1; ; count++) {
      const candidate = count === 1 ? name : `${stem}-${count}.${extension}`;
      const key = candidate.normalize().toLowerCase();
      if (!taken.has(key)) {
        taken.add(key);
        return candidate;
      }
    }
  };
}

/** Such files and folders are added by systems, not by people. */
export const isHidden = (path: string): boolean => /(^|\/)(\.[^/]|__MACOSX\/)/.test(path);

/** Of a folder's files, those to open. */
export const looksLikePicture = (path: string): boolean =>
  !isHidden(path) && PICTURE_EXTENSIONS.includes(`.${splitName(path)[1].toLowerCase()}`);
