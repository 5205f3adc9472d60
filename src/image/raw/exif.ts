/** A RAW file's EXIF, without what describes the sensor's data. */
import { ascii, viewOf } from '../bytes.ts';
import { EXIF_SIGNATURE, exifOfTiff, readExif, type Exif } from '../metadata/exif.ts';
import { EXIF_TAGS } from '../metadata/harmless.ts';
import {
  numberField,
  rationalField,
  readDirectory,
  TAG,
  textField,
  type Directory,
  type Field,
} from '../metadata/ifd.ts';
import { readHead } from '../metadata/jpeg.ts';
import type { Camera } from './libraw.ts';
import { isCr3, isRaf, isRw2, isTiffLike } from './structure.ts';

const RW2_PREVIEW = 46;
/** The colour space of the camera's JPEG, and the mosaic's pattern. */
const OUTDATED = [40961, 41730];

function ofJpeg(jpeg: Uint8Array | undefined): Exif | undefined {
  const segments = jpeg ? readHead(jpeg).segments : [];
  const block = segments.find(({ data }) => ascii(data, 0, 6) === EXIF_SIGNATURE);
  return block && readExif(block.data);
}

/** Canon keeps each directory as a TIFF of its own, in a box near the start. */
function ofCr3(bytes: Uint8Array): Exif {
  const head = ascii(bytes, 0, 2 ** 19);
  const [root, details, gps] = ['CMT1', 'CMT2', 'CMT4'].map((name) => {
    const at = head.indexOf(`${name}II`);
    return readDirectory(
      bytes.subarray(at + 4, at < 4 ? 0 : at - 4 + viewOf(bytes).getUint32(at - 4)),
    );
  }) as [Directory, Directory, Directory];
  const children = new Map([[TAG.exif, details]]);
  if (gps.fields.size > 0) children.set(TAG.gps, gps);
  return { fields: root.fields, children, little: true };
}

function stored(bytes: Uint8Array): Exif | undefined {
  if (isCr3(bytes)) return ofCr3(bytes);
  if (isRaf(bytes)) return ofJpeg(bytes.subarray(viewOf(bytes).getUint32(84)));
  const preview = isRw2(bytes) ? readDirectory(bytes).fields.get(RW2_PREVIEW) : undefined;
  return ofJpeg(preview?.value) ?? (isTiffLike(bytes) ? exifOfTiff(bytes) : undefined);
}

/** LibRaw reads the camera's clock as local time. */
function clockText(timestamp: number): string {
  const time = new Date(1000 * timestamp);
  const local = new Date(time.getTime() - 60_000 * time.getTimezoneOffset());
  return local.toISOString().slice(0, 19).replaceAll('-', ':').replace('T', ' ');
}

function fill({ fields }: Directory, known: [number, Field | '' | 0][]): void {
  for (const [tag, field] of known) if (field && !fields.has(tag)) fields.set(tag, field);
}

/** What the standard fields lack is filled in from LibRaw, which reads the makers' notes. */
export function rawExif(bytes: Uint8Array, camera: Camera): Exif {
  const exif = stored(bytes) ?? { fields: new Map(), children: new Map(), little: true };
  for (const tag of exif.fields.keys()) if (!EXIF_TAGS.has(tag)) exif.fields.delete(tag);
  const details = exif.children.get(TAG.exif) ?? { fields: new Map(), children: new Map() };
  exif.children.set(TAG.exif, details);
  for (const tag of OUTDATED) details.fields.delete(tag);

  const { camera_make: make, camera_model: model, lens, shutter, aperture, timestamp } = camera;
  const name = lens.Lens || lens.makernotes.Lens;
  const { MinFocal, MaxFocal, MaxAp4MinFocal, MaxAp4MaxFocal } = lens;
  const [shortest, longest] = [
    MinFocal || lens.makernotes.MinFocal,
    MaxFocal || lens.makernotes.MaxFocal,
  ];
  fill(exif, [
    [TAG.make, make && textField(make)],
    [TAG.model, model && textField(model)],
  ]);
  fill(details, [
    [33434, shutter && rationalField(shutter)],
    [33437, aperture && rationalField(aperture)],
    [34855, camera.iso_speed && numberField(Math.round(camera.iso_speed))],
    [36867, timestamp && textField(clockText(timestamp))],
    [37386, camera.focal_len && rationalField(camera.focal_len)],
    [42034, shortest && rationalField(shortest, longest, MaxAp4MinFocal, MaxAp4MaxFocal)],
    [42036, name && textField(name)],
  ]);
  return exif;
}
