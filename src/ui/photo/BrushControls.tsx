import { Brush, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Choices } from '../../state/workspace/choices.ts';
import { undoStroke, useTools } from '../../state/workspace/tools.ts';
import { Segments, Slider, Switch } from '../parts/controls.tsx';

const DIRECTIONS = [
  [false, 'Paint down'],
  [true, 'Paint up'],
] as const;

export function BrushControls({ choices: { strokes } }: { choices: Choices }): ReactNode {
  const { tool, brush, overlay } = useTools();
  const on = tool === 'brush';
  const change = (part: Partial<typeof brush>): void =>
    useTools.setState({ brush: { ...brush, ...part } });
  return (
    <section className="stack">
      <div className="row">
        <button
          className="grow"
          aria-pressed={on}
          onClick={() => useTools.setState({ tool: on ? 'pan' : 'brush' })}
        >
          <Brush size={16} /> Brush
          {strokes.length > 0 &&
            ` (${strokes.length} ${strokes.length > 1 ? 'strokes' : 'stroke'})`}
        </button>
        {strokes.length > 0 && (
          <button onClick={undoStroke} aria-keyshortcuts="Control+Z">
            <Undo2 size={16} /> Undo
          </button>
        )}
      </div>
      {on && (
        <>
          <Segments<boolean>
            label="Direction"
            value={brush.up}
            options={DIRECTIONS}
            onChange={(up) => change({ up })}
          />
          <p className="muted">
            {brush.up
              ? 'Denoises at full strength where you paint.'
              : 'Brings the original back where you paint.'}
          </p>
          <div className="pair">
            <Slider
              label="Size"
              min={8}
              max={300}
              value={brush.size}
              onChange={(size) => change({ size })}
            />
            <Slider
              label="Softness"
              max={100}
              value={brush.softness}
              onChange={(softness) => change({ softness })}
            />
          </div>
          <Switch
            label="Show where it is painted"
            value={overlay}
            onChange={(value) => useTools.setState({ overlay: value })}
          />
        </>
      )}
    </section>
  );
}
