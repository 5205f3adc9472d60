import { explained } from '../errors.ts';
import { FURTHER_FRAMES, GAIN_MAP, readContainer } from './container.ts';
import { decode, uprightGainMap } from './decode.ts';
import { isLinear } from './display.ts';
import { encodingOf } from './encoding.ts';
import { ALL_PARTS, type InputFormat } from './formats.ts';
import { makeUpright, readExif } from './metadata/exif.ts';
import { readIptc } from './metadata/iptc.ts';
import { hasLocation } from './metadata/location.ts';
import { isFullPanorama, readXmp } from './metadata/xmp.ts';
import type { Metadata, Picture } from './picture.ts';
import { colourBands } from './raster.ts';
import { readRaw } from './raw/read.ts';
import { sniff } from './sniff.ts';
import type { Codecs } from './vips.ts';

async function read(
  codecs: Codecs,
  bytes: Uint8Array,
  format: Exclude<InputFormat, 'raw'>,
): Promise<Picture> {
  const { raster, channels, orientation, blocks, bits, pages, resolution, notices } = await decode(
    codecs,
    bytes,
    format,
  );
  const grey = colourBands(raster) === 1;
  const container = readContainer(bytes, format, grey);
  const exif = container.exif ?? blocks.exif;
  const xmp = blocks.xmp ?? container.xmp;
  const iptc = blocks.iptc ?? container.iptc;
  const metadata: Metadata = {
    icc: blocks['icc-profile'] ?? container.icc,
    iccFromChunks: format === 'png' && !blocks['icc-profile'],
    exif: exif && readExif(exif),
    xmp: xmp && readXmp(xmp),
    iptc: iptc && readIptc(iptc),
    chunks: container.chunks ?? [],
    comments: container.comments ?? [],
    hdr: container.hdr,
    channels,
    ...(resolution && { resolution }),
  };
  if (container.gainMap) {
    metadata.gainMap = uprightGainMap(codecs.vips, container.gainMap, orientation);
    if (!metadata.gainMap) container.dropped.push(`${GAIN_MAP} that is damaged`);
  }
  if (metadata.exif) makeUpright(metadata.exif, raster);
  const encoding = encodingOf(raster, !!metadata.icc && isLinear(codecs.vips, metadata.icc, grey));
  if (encoding) raster.encoding = encoding;
  if (metadata.xmp && isFullPanorama(metadata.xmp)) raster.wraps = true;
  for (const part of new Set([...(pages > 1 ? [FURTHER_FRAMES] : []), ...container.dropped])) {
    notices.push(`The file holds ${part}, which the saved picture will not have.`);
  }
  const { width, height, bands } = raster;
  const facts = {
    format,
    width,
    height,
    bands,
    bits,
    lossless: container.lossless ?? false,
    hasLocation: hasLocation(metadata),
    parts: ALL_PARTS.filter((part) => metadata[part]),
    fineness: container.fineness,
    notices,
  };
  return { raster, metadata, facts };
}

/** Reads a picture, or refuses with a message that names the cause. */
export async function readPicture(codecs: Codecs, bytes: Uint8Array): Promise<Picture> {
  const format = sniff(bytes);
  const damaged = `the ${format.toUpperCase()} data is truncated, corrupt or of an unknown kind.`;
  const reading = format === 'raw' ? readRaw(bytes, codecs.rawBinary) : read(codecs, bytes, format);
  return reading.catch((error) => Promise.reject(explained(error, 'damaged', damaged)));
}
