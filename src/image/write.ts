/** Encodes a picture with libvips, then puts its metadata into the file byte for byte. */
import { DegrainError, explained } from '../errors.ts';
import { ascii, bigEndian16, concat, utf8, viewOf, type Bytes } from './bytes.ts';
import {
  FORMATS,
  planSave,
  type PictureFormat,
  type SaveOptions,
  type SavePlan,
} from './formats.ts';
import {
  EXIF_SIGNATURE,
  IPTC_TAG,
  tiffWithMetadata,
  withoutMakerNote,
  writeExif,
} from './metadata/exif.ts';
import { jpegWithGainMap, xmpWithGainMap } from './metadata/gain-map.ts';
import { makeProfile, SRGB_PRIMARIES, srgbCurve, type HdrTag } from './metadata/icc.ts';
import { endOf, numberField, pinnedIn, TAG, type Field } from './metadata/ifd.ts';
import { asPhotoshopResource } from './metadata/iptc.ts';
import { jpegWithSegments, MARKER, XMP_SIGNATURE } from './metadata/jpeg.ts';
import { withoutLocation } from './metadata/location.ts';
import { pngWithChunks } from './metadata/png.ts';
import type { Metadata, Picture } from './picture.ts';
import { colourBands, hasAlpha, sizeText, toIntegers, type Raster } from './raster.ts';
import { developed } from './raw/develop.ts';
import { writeDng } from './raw/dng.ts';
import { written } from './streams.ts';
import { scoped, toImage, type VipsImage, type VipsModule } from './vips.ts';

const FILLER = 'degrain:exif;';
const TIFF_ALPHA = 2;
/** A RAW file's maker note may be too long for a JPEG's segment. */
const LONGEST_RAW_NOTE = 60_000;

function atDepth(raster: Raster, format: PictureFormat): Raster {
  const { bits } = FORMATS[format];
  return raster.data.BYTES_PER_ELEMENT * 8 > Math.ceil(bits / 8) * 8
    ? toIntegers(raster, bits === 8 ? 8 : 16)
    : raster;
}

function prepare(
  vips: VipsModule,
  raster: Raster,
  metadata: Metadata,
  format: PictureFormat,
): VipsImage {
  const { icc, xmp, resolution } = metadata;
  let image = toImage(vips, atDepth(raster, format));
  if (format === 'jpeg' && hasAlpha(raster)) image = image.flatten({ background: 255 });
  image = image.copy(resolution ? { xres: resolution[0], yres: resolution[1] } : {});
  if (icc && !(format === 'png' && metadata.iccFromChunks)) {
    image.setBlob('icc-profile-data', icc);
    // These formats store grey as RGB, which a grey profile can't describe.
    if (colourBands(raster) === 1 && (format === 'webp' || format === 'avif')) {
      image = image.iccTransform('srgb', { depth: image.format === 'ushort' ? 16 : 8 }).copy();
    }
  }
  if (xmp && format !== 'jpeg') image.setBlob('xmp-data', utf8(xmp));
  return image;
}

/**
 * For containers whose layout is the encoder's business: has libvips write an EXIF block that is
 * long enough, then overwrites it with ours.
 */
function withExifInPlace(
  image: VipsImage,
  exif: Uint8Array | undefined,
  save: (keep: string) => Uint8Array,
): Uint8Array {
  if (!exif) return save('icc|xmp');
  const filler = FILLER.repeat(Math.ceil(exif.length / FILLER.length));
  image.setString('exif-ifd0-ImageDescription', `${filler} (, ASCII, 1 components, 1 bytes)`);
  const file = save('icc|xmp|exif');
  const text = ascii(file);
  const fillerStart = text.indexOf(filler);
  // WebP's chunk should not have the signature that libvips puts before the block.
  const start = text.lastIndexOf(
    `${text.startsWith('RIFF') ? EXIF_SIGNATURE : ''}II*\0`,
    fillerStart,
  );
  if (fillerStart < 0 || start < 0) throw new Error('the encoder left no room for EXIF.');
  file.fill(0, start, fillerStart + filler.length).set(exif, start);
  return file;
}

/** libvips writes no code points, so they take the place of the profile, which was made from them. */
function avifWithTag(
  avif: Uint8Array,
  { primaries, transfer }: HdrTag,
  lossless: boolean,
): Uint8Array {
  const at = ascii(avif, 0, 4096).search(/colr(prof|rICC)/);
  if (at < 0) throw new Error('the encoder left no room for the HDR tag.');
  // The encoder's own matrix, at full range.
  const points = [primaries, transfer, lossless ? 0 : 6].flatMap(bigEndian16);
  avif.fill(0, at + 4, at - 4 + viewOf(avif).getUint32(at - 4));
  avif.set([...utf8('nclx'), ...points, 0x80], at + 4);
  return avif;
}

function finished(picture: Picture): Picture {
  const { raster, metadata } = picture;
  if (!raster.development) return picture;
  const icc = makeProfile(SRGB_PRIMARIES, srgbCurve, raster.bands === 1);
  const fits = endOf(pinnedIn(metadata.exif!)) < LONGEST_RAW_NOTE;
  const exif = fits ? metadata.exif : withoutMakerNote(metadata.exif!);
  return { ...picture, raster: developed(raster), metadata: { ...metadata, icc, exif } };
}

function encode(vips: VipsModule, picture: Picture, plan: SavePlan): Uint8Array {
  if (plan.format === 'dng') return writeDng(vips, picture.raster, picture.metadata);
  const { raster, metadata, facts } = finished(picture);
  const image = prepare(vips, raster, metadata, plan.format);
  const size = raster.data.byteLength;
  const exif = metadata.exif && writeExif(metadata.exif);
  const Q = plan.quality ?? 100;
  const lossless = Q === 100;
  switch (plan.format) {
    case 'jpeg': {
      const { iptc, gainMap, comments = [] } = metadata;
      const xmp = gainMap ? xmpWithGainMap(metadata.xmp, gainMap) : metadata.xmp;
      const segments = [
        ...(exif ? [{ marker: MARKER.exifOrXmp, data: concat(utf8(EXIF_SIGNATURE), exif) }] : []),
        ...(xmp ? [{ marker: MARKER.exifOrXmp, data: utf8(XMP_SIGNATURE + xmp) }] : []),
        ...(iptc?.length ? [{ marker: MARKER.iptc, data: asPhotoshopResource(iptc) }] : []),
        ...comments.map((data) => ({ marker: MARKER.comment, data })),
      ];
      const subsample_mode = plan.subsampled ? 'on' : 'off';
      const jpeg = image.jpegsaveBuffer({ Q, subsample_mode, keep: 'icc' });
      return gainMap ? jpegWithGainMap(jpeg, segments, gainMap) : jpegWithSegments(jpeg, segments);
    }
    case 'png': {
      const { hdr, chunks = [] } = metadata;
      const options = { compression: 3, filter: 'up', keep: 'icc|xmp' };
      const untagged = hdr && !chunks.some(({ type }) => type === 'cICP');
      return pngWithChunks(
        written(vips, size, (target) => image.pngsaveTarget(target, options)),
        [
          ...(untagged
            ? [{ type: 'cICP', data: Uint8Array.of(hdr.primaries, hdr.transfer, 0, 1) }]
            : []),
          ...chunks,
          ...(exif ? [{ type: 'eXIf', data: exif }] : []),
        ],
      );
    }
    case 'tiff': {
      const { iptc, channels } = metadata;
      const predictor = image.format === 'float' ? 'float' : 'horizontal';
      const options = {
        compression: 'deflate',
        level: 3,
        predictor,
        resunit: 'inch',
        keep: 'icc|xmp',
      };
      const all = channels ? image.bandjoin(toImage(vips, channels)) : image;
      const tiff = written(vips, size, (target) => all.tiffsaveTarget(target, options));
      const fields: [number, Field][] = [];
      if (iptc?.length) fields.push([IPTC_TAG, { type: 7, value: iptc }]);
      if (channels) {
        const kinds = [
          ...(hasAlpha(raster) ? [TIFF_ALPHA] : []),
          ...new Uint8Array(channels.bands),
        ];
        fields.push([TAG.extraSamples, numberField(...kinds)]);
      }
      return metadata.exif || fields.length > 0
        ? tiffWithMetadata(tiff, metadata.exif, fields)
        : tiff;
    }
    case 'webp': {
      // When lossless, Q sets the effort.
      const options = { Q: lossless ? 25 : Q, lossless, exact: true, smart_subsample: true };
      return withExifInPlace(image, exif, (keep) =>
        image.webpsaveBuffer({ ...options, effort: 2, keep }),
      );
    }
    case 'avif': {
      const options = {
        Q,
        lossless,
        compression: 'av1',
        bitdepth: Math.min(facts.bits, 12),
        effort: 0,
      };
      const avif = withExifInPlace(image, exif, (keep) =>
        image.heifsaveBuffer({ ...options, keep }),
      );
      return metadata.hdr ? avifWithTag(avif, metadata.hdr, lossless) : avif;
    }
  }
}

export function writePicture(vips: VipsModule, picture: Picture, options: SaveOptions): Bytes {
  const { raster, facts } = picture;
  const plan = planSave(facts, options);
  const { label, side } = FORMATS[plan.format];
  if (Math.max(raster.width, raster.height) > side) {
    throw new DegrainError(
      'too-large',
      `${label} allows ${side} pixels a side, and the picture is ${sizeText(raster)}. Save it as PNG or TIFF.`,
    );
  }
  const metadata = options.removeLocation ? withoutLocation(picture.metadata) : picture.metadata;
  try {
    return scoped(vips, () => encode(vips, { ...picture, metadata }, plan)) as Bytes;
  } catch (error) {
    throw explained(error, 'unsupported', `it could not be saved as ${label}. Try another format.`);
  }
}

/** A raster that came from no file, as a picture that can be saved. */
export function barePicture(raster: Raster): Picture {
  const { width, height, bands, data } = raster;
  const bits = data.BYTES_PER_ELEMENT * 8;
  const flags = { lossless: true, hasLocation: false, parts: [] };
  return {
    raster,
    metadata: {},
    facts: { format: 'png', width, height, bands, bits, ...flags, notices: [] },
  };
}

/** An 8-bit raster as it comes back from a JPEG of this quality. */
export function throughJpeg(vips: VipsModule, raster: Raster, quality: number): Raster {
  return scoped(vips, () => {
    const jpeg = toImage(vips, raster).jpegsaveBuffer({ Q: quality, keep: 'none' });
    return { ...raster, data: vips.Image.jpegloadBuffer(jpeg).writeToMemory() as Uint8Array };
  });
}
