import {
  useRef,
  useState,
  type CSSProperties,
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
} from 'react';
import { clamp, type Point } from '../../image/raster.ts';
import { MAX_SIGMA, PAINT_SIDE } from '../../noise/spec.ts';
import { coloursOf } from '../../view/scales.ts';
import { Slider } from '../parts/controls.tsx';

const COLOURS = coloursOf('rising');
const STEPS = 8 * PAINT_SIDE;
const MOVES: Record<string, number> = {
  ArrowLeft: -1,
  ArrowRight: 1,
  ArrowUp: -PAINT_SIDE,
  ArrowDown: PAINT_SIDE,
};

function colour(sigma: number): string {
  const at = 3 * Math.round((255 * sigma) / MAX_SIGMA);
  return `rgb(${COLOURS.slice(at, at + 3).join()})`;
}

const cellAt = (share: number): number => clamp(Math.floor(share * PAINT_SIDE), 0, PAINT_SIDE - 1);

export function SigmaPainter({
  cells,
  onChange,
}: {
  cells: number[];
  onChange(cells: number[]): void;
}): ReactNode {
  const [brush, setBrush] = useState(MAX_SIGMA);
  const [cursor, setCursor] = useState(0);
  const last = useRef<Point>(null);
  const paint = (...hit: number[]): void => {
    if (hit.some((cell) => cells[cell] !== brush))
      onChange(cells.map((sigma, cell) => (hit.includes(cell) ? brush : sigma)));
  };
  /** Paints all the way from the pointer's last place, which may be cells away. */
  const stroke = ({ currentTarget, clientX, clientY }: PointerEvent<HTMLElement>): void => {
    const { left, top, width, height } = currentTarget.getBoundingClientRect();
    const to = { x: (clientX - left) / width, y: (clientY - top) / height };
    const from = last.current ?? to;
    last.current = to;
    const along = (key: 'x' | 'y', step: number): number =>
      cellAt(from[key] + ((to[key] - from[key]) * step) / STEPS);
    paint(
      ...Array.from({ length: STEPS + 1 }, (_, i) => along('y', i) * PAINT_SIDE + along('x', i)),
    );
  };
  const press = (event: PointerEvent<HTMLElement>): void => {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    stroke(event);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const move = MOVES[event.key];
    if (move) setCursor(clamp(cursor + move, 0, cells.length - 1));
    else if (event.key === ' ') paint(cursor);
    else return;
    event.preventDefault();
  };
  return (
    <>
      <div
        className="painter"
        style={{ '--side': PAINT_SIDE } as CSSProperties}
        role="application"
        aria-label="σ map. Drag to paint, or move with the arrow keys and paint with space."
        tabIndex={0}
        onPointerDown={press}
        onPointerMove={(event) => last.current && stroke(event)}
        onLostPointerCapture={() => (last.current = null)}
        onKeyDown={onKeyDown}
      >
        {cells.map((sigma, i) => (
          <span key={i} data-cursor={i === cursor} style={{ background: colour(sigma) }} />
        ))}
      </div>
      <Slider label="Brush σ" max={MAX_SIGMA} value={brush} onChange={setBrush} />
      <button onClick={() => onChange(cells.map(() => brush))}>Fill</button>
    </>
  );
}
