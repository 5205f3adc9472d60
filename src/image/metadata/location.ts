import type { Metadata } from '../picture.ts';
import { exifHasLocation, exifWithoutLocation } from './exif.ts';
import { iptcWithoutLocation } from './iptc.ts';
import { chunksWithoutLocation } from './png.ts';
import { xmpWithoutLocation } from './xmp.ts';

export function withoutLocation(metadata: Metadata): Metadata {
  const { exif, xmp, iptc, chunks = [] } = metadata;
  return {
    ...metadata,
    exif: exif && exifWithoutLocation(exif),
    xmp: xmp && xmpWithoutLocation(xmp),
    iptc: iptc && iptcWithoutLocation(iptc),
    chunks: chunksWithoutLocation(chunks),
  };
}

export function hasLocation(metadata: Metadata): boolean {
  const { exif, xmp, iptc, chunks = [] } = metadata;
  const removed = withoutLocation(metadata);
  return (
    (exif !== undefined && exifHasLocation(exif)) ||
    removed.xmp !== xmp ||
    removed.iptc?.length !== iptc?.length ||
    removed.chunks?.length !== chunks.length
  );
}
