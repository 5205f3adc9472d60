import { FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Facts } from '../../image/picture.ts';
import { colourBands, hasAlpha, sizeText } from '../../image/raster.ts';
import { usePhoto, type Photo } from '../../state/photo.ts';
import { Notices } from '../parts/controls.tsx';
import { pickPhotos } from '../shell/Intake.tsx';
import { JobPanel } from './JobPanel.tsx';
import { Measures } from './Measures.tsx';
import { NoisePicker } from './NoisePicker.tsx';
import { PhotoViewer } from './PhotoViewer.tsx';
import { DenoiseControls, SaveControls } from './RecipeControls.tsx';

function summary(facts: Facts): string {
  const depth = facts.bits === 32 ? 'float' : `${facts.bits}-bit`;
  const kind = `${depth} ${colourBands(facts) === 1 ? 'grey' : 'colour'}${hasAlpha(facts) ? ' with alpha' : ''}`;
  return `${sizeText(facts)} · ${kind}`;
}

export function PhotoScreen({ photo }: { photo: Photo }): ReactNode {
  const level = usePhoto((state) => state.level);
  return (
    <main className="workspace">
      <div className="stage">
        <PhotoViewer key={photo.id} photo={photo} />
      </div>
      <div className="sidebar">
        <section className="stack">
          <div className="row">
            <div className="grow">
              <h2 className="name">{photo.file.name}</h2>
              <p className="muted">{summary(photo.facts)}</p>
            </div>
            <button onClick={pickPhotos}>
              <FolderOpen size={16} /> Open
            </button>
          </div>
          {photo.isSample && (
            <Notices texts={['This sample is a clean photo with simulated camera noise.']} />
          )}
        </section>
        <DenoiseControls estimate={level} picker={<NoisePicker />} />
        <SaveControls files={[photo.facts]} />
        <Measures />
        <JobPanel />
      </div>
    </main>
  );
}
