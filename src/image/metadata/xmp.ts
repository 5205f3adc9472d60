/** Edits to XMP. They work on the text, so that everything else stays as it was written. */

/** Properties that announce parts of the file that are not kept. */
const ATTACHMENTS = String.raw`(?:hdrgm:\w+|HDRGainMap:\w+|G?Container:Directory|G?Camera:(?:MotionPhoto|MicroVideo)\w*|xmpNote:HasExtendedXMP)`;

function without(xmp: string, name: string): string {
  const attribute = String.raw`\s${name}\s*=\s*(?:"[^"]*"|'[^']*')`;
  const element = String.raw`<(${name})(?:\s[^>]*?)?(?:/>|(?<!/)>[^]*?</\1\s*>)`;
  return xmp.replace(new RegExp(element, 'gi'), '').replace(new RegExp(attribute, 'gi'), '');
}

/** Previews of the original, and any other property that holds a JPEG or a PNG in base 64. */
const PREVIEWS = String.raw`[\w.-]+:(?:Thumbnails|PageInfo)`;
const EMBEDDED = /([\w.-]+:[\w.-]+)(?:\s*=\s*["']|>\s*)(?:\/9j\/|iVBORw0KGgo)/g;

export const xmpWithOrientation = (xmp: string, orientation: number): string =>
  xmp.replace(/(?<=tiff:Orientation(?:\s*=\s*["']|>\s*))\d/g, String(orientation));

/** For a picture that is upright, and has no preview, gain map or video attached. */
export function plainXmp(xmp: string): string {
  const embedded = new Set(Array.from(xmp.matchAll(EMBEDDED), ([, name]) => name!));
  return xmpWithOrientation([ATTACHMENTS, PREVIEWS, ...embedded].reduce(without, xmp), 1);
}

export const readXmp = (packet: Uint8Array): string =>
  plainXmp(new TextDecoder('utf-8', { ignoreBOM: true }).decode(packet));

const EMPTY =
  '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"></rdf:RDF></x:xmpmeta>';

/** It comes first, as Android's reader looks no further. */
export function withDescription(xmp: string | undefined, attributes: string, body: string): string {
  const opening = /<rdf:RDF\b[^>]*(?<!\/)>/;
  const about = /rdf:about\s*=\s*("[^"]*"|'[^']*')/.exec(xmp ?? '')?.[1] ?? '""';
  return (xmp && opening.test(xmp) ? xmp : EMPTY).replace(
    opening,
    (tag) => `${tag}<rdf:Description rdf:about=${about} ${attributes}>${body}</rdf:Description>`,
  );
}

export function isFullPanorama(xmp: string): boolean {
  const value = (name: string): string | undefined =>
    new RegExp(String.raw`GPano:${name}(?:\s*=\s*["']|>\s*)(\w+)`).exec(xmp)?.[1];
  const [part, full] = [value('CroppedAreaImageWidthPixels'), value('FullPanoWidthPixels')];
  return (
    /equirectangular|cylindrical/i.test(value('ProjectionType') ?? '') &&
    (!part || !full || part === full)
  );
}
