import { ChevronsLeftRight } from 'lucide-react';
import type { KeyboardEvent, PointerEvent, ReactNode } from 'react';
import { clamp } from '../../image/raster.ts';

const KEY_STEPS: Record<string, number> = {
  ArrowLeft: -2,
  ArrowDown: -2,
  ArrowRight: 2,
  ArrowUp: 2,
  Home: -100,
  End: 100,
};

/** The split slider. `value` is a percentage of its parent's width. */
export function Divider({
  value,
  onChange,
}: {
  value: number;
  onChange(value: number): void;
}): ReactNode {
  const drag = ({ currentTarget, pointerId, clientX }: PointerEvent<HTMLElement>): void => {
    if (!currentTarget.hasPointerCapture(pointerId)) return;
    const { left, width } = currentTarget.parentElement!.getBoundingClientRect();
    onChange(clamp((100 * (clientX - left)) / width, 0, 100));
  };
  const step = (event: KeyboardEvent): void => {
    const by = KEY_STEPS[event.key];
    if (!by) return;
    event.preventDefault();
    onChange(clamp(value + by, 0, 100));
  };
  return (
    <div
      className="divider"
      style={{ left: `${value}%` }}
      role="slider"
      tabIndex={0}
      aria-label="Split position"
      aria-valuenow={Math.round(value)}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={drag}
      onKeyDown={step}
    >
      <ChevronsLeftRight size={32} />
    </div>
  );
}
