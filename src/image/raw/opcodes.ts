/** The corrections that a DNG asks its reader to make. */
import { viewOf } from '../bytes.ts';
import type { Field } from '../metadata/ifd.ts';
import { floatRaster, rowsOf, type Size } from '../raster.ts';
import type { Shading } from './bayer.ts';

export const OPCODE = { deadSites: 4, deadSiteList: 5, polynomial: 8, gainMap: 9 };

export interface Opcode {
  id: number;
  view: DataView;
}

export function opcodesOf(list: Field | undefined): Opcode[] {
  if (!list) return [];
  const view = viewOf(list.value);
  const opcodes = [];
  for (let at = 4; at + 16 <= view.byteLength;) {
    const end = at + 16 + view.getUint32(at + 12);
    opcodes.push({ id: view.getUint32(at), view: viewOf(list.value.subarray(at + 16, end)) });
    at = end;
  }
  return opcodes;
}

function gainMap({ view }: Opcode, { width, height }: Size): Shading {
  const whole = (index: number): number => view.getUint32(4 * index);
  const real = (index: number): number => view.getFloat64(40 + 8 * index);
  const [top, left, bottom, right] = [whole(0), whole(1), whole(2), Math.min(whole(3), width)];
  const [rowPitch, columnPitch, planes] = [whole(6) || 1, whole(7) || 1, whole(18)];
  if (76 + 4 * whole(8) * whole(9) * (planes || 1) > view.byteLength)
    throw new Error('a lens-shading map is cut short');
  const map = floatRaster({ width: whole(9), height: whole(8) }, 1);
  map.data = map.data.map((_, i) => view.getFloat32(76 + 4 * i * planes));
  const [down, across] = [height * (real(0) || 1), width * (real(1) || 1)];
  const start = { x: across / 2 - real(3) * width, y: down / 2 - real(2) * height };
  const gainsAt = rowsOf(map, width, across, down, start);
  return (row, y) => {
    if (y < top || y >= bottom || (y - top) % rowPitch > 0) return;
    const gains = gainsAt(y);
    for (let x = left; x < right; x += columnPitch) row[x]! *= gains[x]!;
  };
}

/** A phone's lens-shading maps. */
export function shadingOf(opcodes: Opcode[], sensor: Size): Shading {
  const maps = opcodes.filter(({ id }) => id === OPCODE.gainMap).map((map) => gainMap(map, sensor));
  return (row, y) => maps.forEach((apply) => apply(row, y));
}
