import { Columns2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { durationText } from '../../metrics/format.ts';
import type { Photo } from '../../state/workspace/photo.ts';
import { qualityOf, rivalOf, useQualities, useTimes } from '../../state/workspace/quality.ts';
import { choose } from '../../state/workspace/store.ts';
import { useTools } from '../../state/workspace/tools.ts';
import { Segments } from '../parts/controls.tsx';

export function QualityControls({ photo }: { photo: Photo }): ReactNode {
  const qualities = useQualities(photo);
  const times = useTimes(photo, qualities);
  const comparing = useTools((state) => state.comparing);
  if (qualities.length === 0) return null;
  return (
    <div className="row">
      <div className="grow">
        <Segments<string>
          label="Fast or Best"
          value={photo.choices.model}
          onChange={(model) => choose({ model })}
          options={qualities.map((model, i) => [
            model,
            times ? `${qualityOf(model)}, ${durationText(times[i]!)}` : qualityOf(model),
          ])}
        />
      </div>
      <button
        aria-label="Compare Fast and Best"
        title="Compare Fast and Best"
        aria-pressed={comparing}
        disabled={!rivalOf(qualities, photo)}
        onClick={() => useTools.setState({ comparing: !comparing, noiseMap: false })}
      >
        <Columns2 size={16} />
      </button>
    </div>
  );
}
