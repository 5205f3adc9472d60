/** Takes strokes on the picture, by mouse, pen or touch. */
import { useRef, useState, type PointerEvent, type ReactNode } from 'react';
import type { Stroke } from '../../denoise/brush.ts';
import type { Point } from '../../image/raster.ts';
import { pointUnder, type View } from './camera.ts';

/** `size` is the diameter in CSS pixels, and `softness` is from 0 to 100. */
export interface Tip {
  size: number;
  softness: number;
  up: boolean;
}

export const dab = ({ size, softness, up }: Tip, { x, y }: Point, { camera }: View): Stroke => ({
  points: [{ x: Math.round(x), y: Math.round(y) }],
  radius: (size * devicePixelRatio) / camera.zoom / 2,
  softness: softness / 100,
  up,
});

export function Brush(props: {
  view: View;
  tip: Tip;
  onPaint(stroke: Stroke, grows: boolean): void;
}): ReactNode {
  const { view, tip, onPaint } = props;
  const [ring, setRing] = useState<{ left: number; top: number }>();
  const drawn = useRef<Stroke>(null);
  const dabAt = (event: PointerEvent): Stroke =>
    dab(tip, pointUnder(event, event.currentTarget, view), view);
  const move = (event: PointerEvent): void => {
    if (!event.isPrimary) return;
    const { left, top } = event.currentTarget.getBoundingClientRect();
    setRing({ left: event.clientX - left, top: event.clientY - top });
    const stroke = drawn.current;
    if (!stroke) return;
    const [last, next] = [stroke.points.at(-1)!, dabAt(event).points[0]!];
    if (Math.hypot(next.x - last.x, next.y - last.y) < stroke.radius / 5) return;
    onPaint((drawn.current = { ...stroke, points: [...stroke.points, next] }), true);
  };
  return (
    <div
      className="tool"
      onPointerDown={(event) => {
        if (!event.isPrimary || event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        onPaint((drawn.current = dabAt(event)), false);
      }}
      onPointerMove={move}
      onLostPointerCapture={({ isPrimary }) => isPrimary && (drawn.current = null)}
      onPointerLeave={() => setRing(undefined)}
    >
      {ring && <div className="ring" style={{ ...ring, width: tip.size }} />}
    </div>
  );
}
