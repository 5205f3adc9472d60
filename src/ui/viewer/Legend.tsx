import type { ReactNode } from 'react';
import { PALETTES, type Scale } from '../../view/scales.ts';

export function Legend({ scale: { palette, low, high, label } }: { scale: Scale }): ReactNode {
  return (
    <div className="legend">
      {label}
      <span>{low}</span>
      <i style={{ background: `linear-gradient(to right, ${PALETTES[palette].join()})` }} />
      <span>{high}</span>
    </div>
  );
}
