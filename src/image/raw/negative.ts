/** What a developer needs to know of a RAW file's light, as a DNG states it. */
import { solve } from '../metadata/icc.ts';
import {
  numberField,
  rationalField,
  signedField,
  textField,
  type Directory,
  type Field,
} from '../metadata/ifd.ts';
import type { Size } from '../raster.ts';
import type { Camera } from './libraw.ts';

export interface Negative {
  /** The white balance that the raster has been given. */
  gains: number[];
  flip: number;
  /** Fields for the DNG's first directory, and for that of its pixels. */
  colour: [number, Field][];
  geometry: [number, Field][];
}

export const DNG = {
  backwardVersion: 50707,
  uniqueModel: 50708,
  blackLevel: 50714,
  whiteLevel: 50717,
  cropOrigin: 50719,
  cropSize: 50720,
  colourMatrix: 50721,
  neutral: 50728,
  whiteXy: 50729,
  makerNote: 50740,
  illuminant: 50778,
  opcodes1: 51008,
  opcodes2: 51009,
  opcodes3: 51022,
};
/** Calibration, white balance, exposure, the lens and camera profiles. */
const COLOUR_TAGS = [
  50708, 50709, 50721, 50722, 50723, 50724, 50727, 50728, 50729, 50730, 50732, 50734, 50735, 50736,
  50778, 50779, 50879, 50931, 50932, 50936, 50937, 50938, 50939, 50940, 50941, 50942, 50964, 50965,
  50981, 50982, 51107, 51108, 51109, 51110, 52529, 52530, 52531, 52532, 52533, 52534, 52535, 52537,
];
/** Crops, lens corrections that follow demosaicing, and a phone's local tone map. */
const GEOMETRY_TAGS = [DNG.cropOrigin, DNG.cropSize, 51125, DNG.opcodes3, 52525];
const D65 = 21;
/** By columns. */
const XYZ_TO_SRGB = [
  [3.2404542, -0.969266, 0.0556434],
  [-1.5371385, 1.8760108, -0.2040259],
  [-0.4985314, 0.041556, 1.0572252],
];
const RGB = [0, 1, 2];

/** The white balance as shot, or else daylight's. LibRaw gives a sensor of four colours in sRGB. */
export function gainsOf({ colors, color_data: { cam_mul, pre_mul } }: Camera): number[] {
  if (colors !== 3) return colors > 3 ? [1, 1, 1] : [1];
  const gains = RGB.every((c) => cam_mul[c]! > 0) ? cam_mul : pre_mul;
  return RGB.map((c) => gains[c]! / gains[1]!);
}

/** From white-balanced light to linear sRGB, by rows. */
export const matrixOf = ({ colors, color_data }: Camera): number[][] =>
  RGB.map((row) => RGB.map((c) => (colors === 3 ? color_data.rgb_cam[row]![c]! : +(row === c))));

export const hasMatrix = (camera: Camera): boolean =>
  matrixOf(camera).some((row, c) => row[c] !== 1);

function colourFields(camera: Camera, gains: number[]): [number, Field][] {
  const name = textField(`${camera.camera_make} ${camera.camera_model}`);
  if (gains.length === 1) return [[DNG.uniqueModel, name]];
  const daylight = hasMatrix(camera) ? camera.color_data.pre_mul : gains;
  const columns = RGB.map((c) => matrixOf(camera).map((row) => row[c]!));
  const fromXyz = XYZ_TO_SRGB.map((primary) => solve(columns, primary));
  const byRows = RGB.flatMap((c) => fromXyz.map((column) => column[c]! / daylight[c]!));
  return [
    [DNG.uniqueModel, name],
    [DNG.colourMatrix, signedField(...byRows)],
    [DNG.illuminant, numberField(D65)],
    [DNG.neutral, rationalField(...gains.map((gain) => 1 / gain))],
  ];
}

/** The camera's own crop, which leaves out the sensor's rim. */
function cropFields(camera: Camera, sensor: Size): [number, Field][] {
  const { cleft, ctop, cwidth, cheight } = camera.raw_inset_crops[0]!;
  const [x, y] = [cleft - camera.left_margin, ctop - camera.top_margin];
  const fits = Math.min(x, y, sensor.width - x - cwidth, sensor.height - y - cheight) >= 0;
  if (!fits || cwidth * cheight === 0) return [];
  return [
    [DNG.cropOrigin, numberField(x, y)],
    [DNG.cropSize, numberField(cwidth, cheight)],
  ];
}

const picked = ({ fields }: Directory, tags: number[]): [number, Field][] =>
  [...fields].filter(([tag]) => tags.includes(tag));

/** `dng` is a DNG's first directory and that of its pixels, whose fields are kept as they are. */
export function negativeOf(camera: Camera, sensor: Size, dng?: [Directory, Directory]): Negative {
  const gains = gainsOf(camera);
  const own = colourFields(camera, gains);
  const asItWas = camera.pixel_aspect === 1;
  return {
    gains,
    flip: camera.flip,
    colour: dng && camera.colors < 4 ? [own[0]!, ...picked(dng[0], COLOUR_TAGS)] : own,
    geometry: !asItWas ? [] : dng ? picked(dng[1], GEOMETRY_TAGS) : cropFields(camera, sensor),
  };
}
