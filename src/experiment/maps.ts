/** Maps that compare two pictures. Both take rasters of the same size and bands. */
import { floatRaster, type FloatRaster, type Raster } from '../image/raster.ts';

function perPixel(a: Raster, b: Raster, term: (difference: number) => number): FloatRaster {
  const map = floatRaster(a, 1);
  for (let i = 0; i < a.data.length; i++)
    map.data[Math.floor(i / a.bands)]! += term(a.data[i]! - b.data[i]!) / a.bands;
  return map;
}

/** The mean over channels of a − b. */
export const differenceMap = (a: Raster, b: Raster): FloatRaster => perPixel(a, b, (d) => d);

/** The mean over channels of |a − b|. */
export const errorMap = (a: Raster, b: Raster): FloatRaster => perPixel(a, b, Math.abs);
