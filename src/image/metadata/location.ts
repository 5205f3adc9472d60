/** Notices a location by the fields known to hold one, and removes it by keeping only harmless ones. */
import { DOMParser, onErrorStopParsing, type Attr, type Element } from '@xmldom/xmldom';
import { concat } from '../bytes.ts';
import type { Metadata } from '../picture.ts';
import type { Exif } from './exif.ts';
import { EXIF_TAGS, IPTC_DATASETS, PNG_KEYWORDS, XMP_NAMES } from './harmless.ts';
import { TAG, type Directory } from './ifd.ts';
import { datasetOf, records } from './iptc.ts';
import { isText, keyword } from './png.ts';

const GEOTIFF_TAGS = [33550, 33922, 34264, 34735, 34736, 34737];
const GPS_COORDINATE_TAGS = [2, 4, 20, 22, 28];
const IPTC_PLACES = [26, 27, 90, 92, 95, 100, 101].map((dataset) => 512 + dataset);
const PLACE = String.raw`GPS\w*|\w*(Latitude|Longt?itude|Altitude|Locality)|(?!Subject)\w*Location\w*|City|State|Country\w*|coverage|CiAdr\w+`;
const XMP_PLACE = new RegExp(
  String.raw`<[\w.-]+:(${PLACE})[\s>]|\s(?!xmlns)[\w.-]+:(${PLACE})\s*=`,
  'i',
);
const PNG_PLACE = new RegExp(String.raw`\b(${PLACE})\b`, 'i');

export function hasLocation({ exif, xmp = '', iptc, chunks = [] }: Metadata): boolean {
  const gps = exif?.children.get(TAG.gps) ?? exif?.children.get(TAG.exif)?.children.get(TAG.gps);
  return (
    GPS_COORDINATE_TAGS.some((tag) => gps?.fields.has(tag)) ||
    GEOTIFF_TAGS.some((tag) => exif?.fields.has(tag)) ||
    XMP_PLACE.test(xmp) ||
    records(iptc).some((record) => IPTC_PLACES.includes(datasetOf(record))) ||
    chunks.some((chunk) => PNG_PLACE.test(keyword(chunk)))
  );
}

/** The maker note goes too: some cameras put place names or coordinates in it. */
function harmlessDirectory({ fields, children }: Directory): Directory {
  return {
    fields: new Map([...fields].filter(([tag]) => EXIF_TAGS.has(tag))),
    children: new Map(
      [...children]
        .filter(([tag]) => tag !== TAG.gps)
        .map(([tag, child]) => [
          tag,
          tag === TAG.interoperability ? child : harmlessDirectory(child),
        ]),
    ),
  };
}

const harmlessExif = (exif: Exif): Exif => ({ ...exif, ...harmlessDirectory(exif) });

function isHarmless({ namespaceURI, localName }: Element | Attr): boolean {
  // Early XMP left rdf:about without its prefix.
  if (!namespaceURI) return localName === 'about';
  return XMP_NAMES[namespaceURI.replace(/^https?:\/\/|[/#]$/g, '')]?.test(localName!) === true;
}

function prune(element: Element): void {
  for (const attribute of Array.from(element.attributes))
    if (!isHarmless(attribute)) element.removeAttributeNode(attribute);
  for (const child of Array.from(element.childNodes)) {
    if (child.nodeType === child.ELEMENT_NODE && isHarmless(child as Element))
      prune(child as Element);
    else if (child.nodeType !== child.TEXT_NODE && child.nodeType !== child.CDATA_SECTION_NODE)
      element.removeChild(child);
  }
}

/** Nothing, if it isn't well-formed: there is then no telling what it holds. */
export function harmlessXmp(xmp: string): string | undefined {
  try {
    // Some programs pad the packet with zeros.
    const text = xmp.slice(xmp.indexOf('<'), xmp.lastIndexOf('>') + 1);
    const root = new DOMParser({ onError: onErrorStopParsing }).parseFromString(
      text,
      'text/xml',
    ).documentElement!;
    prune(root);
    return `<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>${root.toString()}<?xpacket end="w"?>`;
  } catch {
    return undefined;
  }
}

export function withoutLocation(metadata: Metadata): Metadata {
  const { exif, xmp, iptc, chunks = [] } = metadata;
  return {
    ...metadata,
    exif: exif && harmlessExif(exif),
    xmp: xmp && harmlessXmp(xmp),
    iptc: iptc && concat(...records(iptc).filter((record) => IPTC_DATASETS.has(datasetOf(record)))),
    chunks: chunks.filter((chunk) => !isText(chunk) || PNG_KEYWORDS.test(keyword(chunk))),
  };
}
