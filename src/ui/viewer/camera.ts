/** Zoom and pan, which all of a viewer's panes share. */
import { clamp, type Point, type Rect, type Size } from '../../image/raster.ts';

/** The point of the picture at the pane's centre, and screen pixels for each of the picture's. */
export interface Camera extends Point {
  zoom: number;
}

export const MOST_ZOOM = 32;

/** Panes are measured in the screen's own pixels, so that 100% is exact. */
export function fit(picture: Size, pane: Size): Camera {
  const zoom = Math.min(pane.width / picture.width, pane.height / picture.height, 8);
  // Whole steps keep enlarged pixels square.
  return { x: picture.width / 2, y: picture.height / 2, zoom: zoom > 2 ? Math.floor(zoom) : zoom };
}

export const leastZoom = (picture: Size, pane: Size): number =>
  Math.min(fit(picture, pane).zoom, 1);

export function constrain(camera: Camera, picture: Size, pane: Size): Camera {
  const zoom = clamp(camera.zoom, leastZoom(picture, pane), MOST_ZOOM);
  const within = (centre: number, length: number, room: number): number =>
    length * zoom <= room ? length / 2 : clamp(centre, room / zoom / 2, length - room / zoom / 2);
  return {
    zoom,
    x: within(camera.x, picture.width, pane.width),
    y: within(camera.y, picture.height, pane.height),
  };
}

/** Where the picture's corner falls on the pane. */
export const originOf = ({ x, y, zoom }: Camera, pane: Size): Point => ({
  x: Math.round(pane.width / 2 - x * zoom),
  y: Math.round(pane.height / 2 - y * zoom),
});

export function visibleRect(camera: Camera, picture: Size, pane: Size): Rect {
  const origin = originOf(camera, pane);
  const x = clamp(Math.floor(-origin.x / camera.zoom), 0, picture.width - 1);
  const y = clamp(Math.floor(-origin.y / camera.zoom), 0, picture.height - 1);
  const right = clamp(Math.ceil((pane.width - origin.x) / camera.zoom), x + 1, picture.width);
  const bottom = clamp(Math.ceil((pane.height - origin.y) / camera.zoom), y + 1, picture.height);
  return { x, y, width: right - x, height: bottom - y };
}

export interface View {
  picture: Size;
  pane: Size;
  camera: Camera;
}

/** The point of the picture under the pointer, for an element that covers the pane. */
export function pointUnder(
  { clientX, clientY }: { clientX: number; clientY: number },
  element: Element,
  { camera, pane }: View,
): Point {
  const [{ left, top }, origin] = [element.getBoundingClientRect(), originOf(camera, pane)];
  return {
    x: ((clientX - left) * devicePixelRatio - origin.x) / camera.zoom,
    y: ((clientY - top) * devicePixelRatio - origin.y) / camera.zoom,
  };
}
