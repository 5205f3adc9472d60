/** What the page can tell of the screen and the browser, and workers can't. */
import type { DisplaySpace } from '../image/display.ts';

function widestSpace(): DisplaySpace {
  const context = document.createElement('canvas').getContext('2d', { colorSpace: 'display-p3' });
  const canvasHasIt = context?.getContextAttributes?.().colorSpace === 'display-p3';
  return canvasHasIt && matchMedia('(color-gamut: p3)').matches ? 'display-p3' : 'srgb';
}
export const DISPLAY_SPACE: DisplaySpace = widestSpace();

const { userAgent, maxTouchPoints } = navigator;

/** An iPad calls itself a Mac, but no Mac has a touch screen. */
export const IS_IOS: boolean =
  /iPhone|iPad/.test(userAgent) || (/Macintosh/.test(userAgent) && maxTouchPoints > 1);
export const IS_HANDHELD: boolean =
  IS_IOS || /Android|Mobile/.test(userAgent) || matchMedia('(pointer: coarse)').matches;

/** Safari, and every browser on iOS, deletes a site's storage after seven days without a visit. */
export const STORAGE_EXPIRES: boolean =
  (IS_IOS || /Macintosh.*Version\/.*Safari/.test(userAgent)) &&
  !matchMedia('(display-mode: standalone)').matches;
