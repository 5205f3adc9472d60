/** Sensors that LibRaw demosaics, or that need none: X-Trans, monochrome, linear and the rest. */
import { clamp, type Raster } from '../raster.ts';
import type { Camera, LibRaw } from './libraw.ts';
import { emptyLight, PEDESTAL, spansOf, stepsOf } from './light.ts';
import type { Sensor } from './sensor.ts';

/** For X-Trans, one pass of Markesteijn's method. Three take twice as long. */
const QUICK = 2;
/** That method refuses a picture with a side shorter than its tile. */
const [BILINEAR, TILE] = [0, 512];
const [UNCLIPPED, SRGB] = [1, 1];

/** `statedBlack` is a DNG's own black level. */
export function processed(
  library: Pick<LibRaw, 'process'>,
  camera: Camera,
  sensor: Sensor | undefined,
  gains: number[],
  statedBlack = 0,
): Raster {
  const [red = 1, green = 1, blue = 1] = gains;
  // Where black is one known level it is taken off afterwards, so that noise below it survives.
  const black = sensor && new Set(sensor.blacks).size === 1 ? sensor.blacks[0]! : 0;
  const white = black && black + sensor!.range;
  const result = library.process(
    camera.colors > 3
      ? { useCameraWb: true, outputColor: SRGB }
      : {
          userMul: [red, green, blue, green],
          highlight: UNCLIPPED,
          userQual: Math.min(camera.width, camera.height) < TILE ? BILINEAR : QUICK,
          ...((sensor || camera.dng_version > 0) && { adjustMaximumThr: 0 }),
          // With three colours a site, LibRaw would take black off the values but not off white.
          ...(camera.filters === 0 &&
            camera.colors === 3 &&
            statedBlack > 0 && {
              userSat: Math.round(camera.color_data.maximum - statedBlack),
            }),
          ...(black > 0 && { userBlack: 0, userCblack: [0, 0, 0, 0], userSat: white }),
        },
  );
  const { width, height, colors: bands, data } = result;
  const light = emptyLight(result, camera.flip, bands);
  const { start, across, down } = stepsOf(result, camera.flip, bands);
  const share = camera.colors > 3 || !black ? 0 : black / white;
  const scale = (light.white - PEDESTAL) / light.white / (1 - share);
  for (const [band, span] of spansOf(gains).entries()) {
    const offset = (span * share) / (1 - share);
    for (let y = 0, from = band; y < height; y++) {
      for (let x = 0, to = start + y * down + band; x < width; x++, from += bands, to += across)
        light.data[to] = clamp(data[from]! * scale - offset, -PEDESTAL, span) + PEDESTAL + 0.5;
    }
  }
  return light;
}
