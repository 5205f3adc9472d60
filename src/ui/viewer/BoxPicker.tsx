/** A box on the picture, which the user can draw. */
import { useState, type PointerEvent, type ReactNode } from 'react';
import { around, type Point, type Rect, type Size } from '../../image/raster.ts';
import { originOf, pointUnder, type View } from './camera.ts';

interface Props {
  view: View;
  box: Rect | undefined;
  /** Set while the user is to draw one. */
  onPick: ((box: Rect) => void) | undefined;
  /** A smaller box grows to this, in the picture's pixels. */
  least: number;
}

/** The box between two corners, at least `least` a side and within the picture. */
export function boxBetween(a: Point, b: Point, picture: Size, least: number): Rect {
  const span = (key: 'x' | 'y', length: number): Rect => {
    const from = Math.max(0, Math.min(a[key], b[key]));
    const to = Math.min(length, Math.max(a[key], b[key]));
    const side = Math.max(least, Math.round(to - from));
    return around({ width: length, height: 1 }, side, { x: (from + to) / 2, y: 0 });
  };
  const [across, down] = [span('x', picture.width), span('y', picture.height)];
  return { x: across.x, y: down.x, width: across.width, height: down.width };
}

export function BoxPicker({ box, onPick, least, view }: Props): ReactNode {
  const { picture, pane, camera } = view;
  const [drag, setDrag] = useState<[Point, Point]>();
  const origin = originOf(camera, pane);
  const pointOf = (event: PointerEvent): Point => pointUnder(event, event.currentTarget, view);
  const shown = drag && onPick ? boxBetween(...drag, picture, least) : box;
  const css = (length: number, start = 0): number =>
    (start + length * camera.zoom) / devicePixelRatio;
  return (
    <>
      {shown && (
        <div
          className="box"
          style={{
            left: css(shown.x, origin.x),
            top: css(shown.y, origin.y),
            width: css(shown.width),
            height: css(shown.height),
          }}
        />
      )}
      {onPick && (
        <div
          className="tool picker"
          onPointerDown={(event) => {
            event.currentTarget.setPointerCapture(event.pointerId);
            setDrag([pointOf(event), pointOf(event)]);
          }}
          onPointerMove={(event) => drag && setDrag([drag[0], pointOf(event)])}
          onPointerUp={(event) => {
            if (drag) onPick(boxBetween(drag[0], pointOf(event), picture, least));
            setDrag(undefined);
          }}
          onPointerCancel={() => setDrag(undefined)}
        />
      )}
    </>
  );
}
