/** A camera's RAW file as a picture. */
import { DegrainError } from '../../errors.ts';
import { encodingOf } from '../encoding.ts';
import { checkPictureSize } from '../formats.ts';
import { IPTC_TAG, makeUpright } from '../metadata/exif.ts';
import { realsOf, TAG, type Directory } from '../metadata/ifd.ts';
import { readIptc } from '../metadata/iptc.ts';
import { hasLocation } from '../metadata/location.ts';
import { readXmp } from '../metadata/xmp.ts';
import type { Metadata, Picture } from '../picture.ts';
import type { Raster } from '../raster.ts';
import { demosaic, firstRed } from './bayer.ts';
import { rawExif } from './exif.ts';
import { LibRaw, type Camera } from './libraw.ts';
import { PEDESTAL, SATURATED, spansOf, turned } from './light.ts';
import { DNG, gainsOf, hasMatrix, matrixOf, negativeOf } from './negative.ts';
import { OPCODE, opcodesOf, shadingOf } from './opcodes.ts';
import { processed } from './other-sensors.ts';
import { readSensor } from './sensor.ts';
import { checkedDirectories, mainOf, numberIn } from './structure.ts';

const LOSSY_JPEG = 34892;
/** Their RAW files name corrections for distortion in fields that only their own format has. */
const CORRECTING = /^(Panasonic|Leica|Olympus|OM|Sony|Fujifilm)/i;

function lightOf(library: LibRaw, camera: Camera, main: Directory | undefined): Raster {
  const gains = gainsOf(camera);
  const [sensor, red] = [readSensor(library, camera), firstRed(camera)];
  const opcodes = opcodesOf(main?.fields.get(DNG.opcodes2));
  const raster =
    sensor && red
      ? demosaic(sensor, red, gains, camera.flip, shadingOf(opcodes, sensor))
      : processed(library, camera, sensor, gains, realsOf(main?.fields.get(DNG.blackLevel))[0]);
  const stops = camera.color_data.dng_levels.baseline_exposure;
  raster.development = {
    clip: SATURATED * Math.min(...spansOf(gains)),
    matrix: matrixOf(camera).flat(),
    // LibRaw says -999 where the file doesn't say.
    stops: Math.abs(stops) < 10 ? stops : 0,
  };
  const encoding = encodingOf(raster, true, PEDESTAL);
  return encoding ? { ...raster, encoding } : raster;
}

function noticesOf(camera: Camera, main: Directory | undefined, { mosaic }: Raster): string[] {
  const made = [
    // Denoising does as much.
    OPCODE.deadSites,
    OPCODE.deadSiteList,
    mosaic && OPCODE.gainMap,
    numberIn(main, TAG.compression) === LOSSY_JPEG && OPCODE.polynomial,
  ];
  const unmade = [DNG.opcodes1, DNG.opcodes2]
    .flatMap((tag) => opcodesOf(main?.fields.get(tag)))
    .some(({ id }) => !made.includes(id));
  const notices = {
    "The file asks for lens-shading or other corrections that Degrain can't make or pass on.":
      unmade,
    "The file's lens corrections are kept in a DNG. They are not made here, nor in other formats.":
      opcodesOf(main?.fields.get(DNG.opcodes3)).length > 0,
    "Lens corrections that this camera builds in are not carried over. Use your developer's lens profile.":
      !main && CORRECTING.test(camera.camera_make),
    "Degrain doesn't know this camera's colours, so they will look dull.":
      camera.colors === 3 && !hasMatrix(camera),
    'The file holds further frames, which the saved picture will not have.': camera.raw_count > 1,
  };
  return Object.entries(notices).flatMap(([notice, holds]) => (holds ? notice : []));
}

export async function readRaw(
  bytes: Uint8Array,
  decoder: () => Promise<Uint8Array>,
): Promise<Picture> {
  const directories = checkedDirectories(bytes);
  const [first, main] = [directories[0], mainOf(directories)];
  const library = await LibRaw.open(bytes, await decoder());
  const camera = library.camera();
  checkPictureSize(camera, 6);
  // For want of a model's name, LibRaw gives the size, and guesses at the sensor's colours.
  if (/^\d+x\d+$/.test(camera.camera_model) && !hasMatrix(camera))
    throw new DegrainError(
      'unsupported',
      `Degrain can't tell which ${camera.camera_make} camera made this RAW file, so its colours would be wrong. Convert it to DNG first.`,
    );
  const raster = lightOf(library, camera, main);

  const [xmp, iptc] = [TAG.xmp, IPTC_TAG].map((tag) => first?.fields.get(tag));
  const metadata = {
    exif: rawExif(bytes, camera),
    xmp: xmp && readXmp(xmp.value),
    iptc: iptc && readIptc(bytes.slice(iptc.offset, iptc.offset! + iptc.value.length)),
    negative: negativeOf(camera, turned(raster, camera.flip), main && [first!, main]),
  } satisfies Metadata;
  makeUpright(metadata.exif, raster);
  const { width, height, bands } = raster;
  return {
    raster,
    metadata,
    facts: {
      format: 'raw',
      width,
      height,
      bands,
      bits: 16,
      lossless: true,
      hasLocation: hasLocation(metadata),
      parts: metadata.iptc ? ['iptc'] : [],
      isMosaic: raster.mosaic !== undefined,
      notices: noticesOf(camera, main, raster),
    },
  };
}
