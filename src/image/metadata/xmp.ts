/** Edits to XMP. They work on the text, so that everything else stays as it was written. */

const PREFIX = String.raw`[\w.-]+:`;
const LOCATION =
  PREFIX +
  String.raw`(?:GPS\w*|\w*(?:Latitude|Longt?itude)|\w+Altitude|Location\w*|Sublocation|City|State|Country\w*)`;
/** Properties that announce parts of the file that are not kept. */
const ATTACHMENTS = String.raw`(?:hdrgm:\w+|HDRGainMap:\w+|G?Container:Directory|G?Camera:(?:MotionPhoto|MicroVideo)\w*|xmpNote:HasExtendedXMP)`;

function without(xmp: string, name: string): string {
  const attribute = String.raw`\s${name}\s*=\s*(?:"[^"]*"|'[^']*')`;
  const element = String.raw`<(${name})(?:\s[^>]*?)?(?:/>|(?<!/)>[^]*?</\1\s*>)`;
  return xmp.replace(new RegExp(element, 'gi'), '').replace(new RegExp(attribute, 'gi'), '');
}

export const xmpWithoutLocation = (xmp: string): string => without(xmp, LOCATION);

/** For a picture that is upright and has no gain map or video attached. */
export const plainXmp = (xmp: string): string =>
  without(xmp, ATTACHMENTS).replace(/(tiff:Orientation(?:\s*=\s*["']|>\s*))\d/g, '$11');

export function isFullPanorama(xmp: string): boolean {
  const value = (name: string): string | undefined =>
    new RegExp(String.raw`GPano:${name}(?:\s*=\s*["']|>\s*)(\w+)`).exec(xmp)?.[1];
  const [part, full] = [value('CroppedAreaImageWidthPixels'), value('FullPanoWidthPixels')];
  return (
    /equirectangular|cylindrical/i.test(value('ProjectionType') ?? '') &&
    (!part || !full || part === full)
  );
}
