import { Columns2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { durationText } from '../../metrics/format.ts';
import type { Photo } from '../../state/workspace/photo.ts';
import { QUALITIES, rivalOf, useTimes } from '../../state/workspace/quality.ts';
import { choose } from '../../state/workspace/store.ts';
import { useTools } from '../../state/workspace/tools.ts';
import { Segments } from '../parts/controls.tsx';

export function QualityControls({ photo }: { photo: Photo }): ReactNode {
  const times = useTimes(photo);
  const comparing = useTools((state) => state.comparing);
  return (
    <div className="row">
      <div className="grow">
        <Segments<string>
          label="Fast or Best"
          value={photo.choices.model}
          onChange={(model) => choose({ model })}
          options={QUALITIES.map(([model, name], i) => [
            model,
            times ? `${name}, ${durationText(times[i]!)}` : name,
          ])}
        />
      </div>
      <button
        aria-label="Compare Fast and Best"
        title="Compare Fast and Best"
        aria-pressed={comparing}
        disabled={!rivalOf(photo)}
        onClick={() => useTools.setState({ comparing: !comparing, noiseMap: false })}
      >
        <Columns2 size={16} />
      </button>
    </div>
  );
}
