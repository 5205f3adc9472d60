/**
 * A camera maker's own block in EXIF. Most are TIFF directories behind a short header, with offsets
 * that count from the start of the file and may point outside the block. Each maker has further
 * offsets of its own, so a note is kept where it was, with whatever it points to.
 */
import { ascii, viewOf } from '../bytes.ts';
import { entriesOf, isLittleEndian, type Entry, type Field, type Piece } from './ifd.ts';

/** Tags that hold or locate a preview, by the note's start or the make. A list is a subdirectory's. */
type Previews = (number | [tag: number, inner: number[]])[];
const PREVIEWS: [maker: RegExp, Previews][] = [
  [/^(QVC|AOC|PENTAX|RICOH\0(II|MM))/, [0x3, 0x4]],
  [/casio/i, [0x2000]],
  [/olympus|om digital|minolta|sony|epson|sanyo/i, [0x81, 0x88, 0x89, 0x100, 0x280]],
  [/olympus|om digital|epson/i, [0x1035, 0x1036, 0x1037, [0x2020, [0x100, 0x101, 0x102]]]],
  [/nikon/i, [[0x11, [0x201, 0x202]]]],
  [/samsung/i, [[0x35, [0x201, 0x202]]]],
  [/sony/i, [0x2001]],
  // The first locates a signature of the original pixels.
  [/canon/i, [0x83, 0xb6]],
  [/leica/i, [0x300]],
  [/sigma/i, [0x1a, 0x1b]],
];
const [LONG, UNDEFINED, DIRECTORY] = [4, 7, 13];
const UNUSED_TAG = 0xfffe;
const LONGEST_HEADER = 26;
/** Past this, a note that stayed in its place would not fit a JPEG's segment. */
const FURTHEST = 65_000;

interface Layout {
  little: boolean;
  /** What the offsets count from. */
  base: number;
  entries: Entry[];
}

/** The first place near the note's start that reads as a directory, and the base that suits it. */
function layoutOf(tiff: Uint8Array, start: number, end: number): Layout | undefined {
  // Nikon's holds a TIFF of its own.
  const header = start + ascii(tiff, start, start + LONGEST_HEADER).search(/II\*\0|MM\0\*/);
  if (header >= start) {
    const little = isLittleEndian(tiff.subarray(header));
    return { little, base: header, entries: entriesOf(tiff, header + 8, little) };
  }
  const usual = isLittleEndian(tiff);
  for (let at = start; at <= start + LONGEST_HEADER && at + 14 <= end; at += 2) {
    for (const little of [usual, !usual]) {
      const count = viewOf(tiff).getUint16(at, little);
      if (count === 0 || at + 2 + 12 * count > end) continue;
      const entries = entriesOf(tiff, at, little);
      if (entries.filter(({ length }) => length > 0).length < 0.75 * count) continue;
      const within = (base: number): number =>
        entries.filter((e) => e.length > 4 && base + e.pointer > at && base + e.pointer < end)
          .length;
      // The file, the note, or a header just before the directory.
      const bases = [0, start, at - 8].toSorted((a, b) => within(b) - within(a));
      return { little, base: bases[0]!, entries };
    }
  }
  return undefined;
}

/**
 * Zeroes the values of these tags. Their entries stay, as readers judge a note's offsets by its
 * directory's length, but one for a block of zeros must no longer call it a preview.
 */
function blank(tiff: Uint8Array, layout: Layout, previews: Previews): void {
  const { little, base } = layout;
  for (const { at, tag, type, length, pointer } of layout.entries) {
    const inner = previews.find((preview) => Array.isArray(preview) && preview[0] === tag);
    if (Array.isArray(inner)) {
      blank(tiff, { ...layout, entries: entriesOf(tiff, base + pointer, little) }, inner[1]);
    } else if (previews.includes(tag) && [LONG, UNDEFINED].includes(type)) {
      const start = length > 4 ? base + pointer : at + 8;
      tiff.fill(0, start, start + length);
      if (type === UNDEFINED) viewOf(tiff).setUint16(at, UNUSED_TAG, little);
      // Its value lay after the picture, and is not kept.
      if (start + length > tiff.length) tiff.fill(0, at + 4, at + 12);
    }
  }
}

/** For previews that no known tag points to. */
function wipeJpegs(bytes: Uint8Array): void {
  // Minolta and Sony store another first byte.
  // oxlint-disable-next-line no-control-regex
  for (const { index, 0: jpeg } of ascii(bytes).matchAll(
    /.\xd8\xff[\xdb\xe0\xe1\xc4\xfe][\0-\x02].*?\xff\xda.*?\xff\xd9/gs,
  ))
    bytes.fill(0, index, index + jpeg.length);
}

/** Where the values lie that don't fit their entries, those of subdirectories included. */
function rangesOf(tiff: Uint8Array, { little, base, entries }: Layout): [number, number][] {
  const inner = entries
    .filter(({ type }) => type === DIRECTORY)
    .flatMap(({ pointer }) => entriesOf(tiff, base + pointer, little));
  return [...entries, ...inner]
    .filter(
      ({ length, pointer }) => length > 4 && pointer > 0 && base + pointer + length <= tiff.length,
    )
    .map(({ length, pointer }) => [base + pointer, base + pointer + length]);
}

/** For a note far into a TIFF file. Canon repeats the note's offset in its last four bytes. */
function moveDown(
  tiff: Uint8Array,
  layout: Layout | undefined,
  start: number,
  end: number,
  by: number,
): void {
  if (layout?.base !== 0) return;
  const view = viewOf(tiff);
  const places = layout.entries.filter(({ length }) => length > 4).map(({ at }) => at + 8);
  if (view.getUint32(end - 4, layout.little) === start) places.push(end - 4);
  for (const at of places)
    view.setUint32(at, view.getUint32(at, layout.little) - by, layout.little);
}

/** The note without previews, which show the noisy picture, and with the values outside it. */
export function readMakerNote(file: Uint8Array, note: Field, make: string): Field {
  if (note.value.length <= 4) return note;
  const [start, end] = [note.offset!, note.offset! + note.value.length];
  const tiff = new Uint8Array(file.subarray(0, end + FURTHEST));
  const found = layoutOf(tiff, start, end);
  if (found) {
    const previews = PREVIEWS.filter(([maker]) => maker.test(ascii(tiff, start, start + 8) + make));
    blank(
      tiff,
      found,
      previews.flatMap(([, tags]) => tags),
    );
  }
  const layout = layoutOf(tiff, start, end);
  const outside = (layout ? rangesOf(tiff, layout) : []).filter(
    ([from, to]) => (from < start || to > end) && from >= Math.max(8, end - FURTHEST),
  );
  const first = Math.min(start, ...outside.map(([from]) => from));
  const by = end > FURTHEST ? (first - 8) & ~1 : 0;
  if (by > 0) moveDown(tiff, layout, start, end, by);
  const piece = ([from, to]: [number, number]): Piece => {
    const value = tiff.slice(from, to);
    wipeJpegs(value);
    return { offset: from - by, value };
  };
  const kept = piece([start, end]);
  return { type: UNDEFINED, ...kept, pinned: [...outside.map(piece), kept] };
}
