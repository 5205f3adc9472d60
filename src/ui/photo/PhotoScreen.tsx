import { ImagePlus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Facts } from '../../image/picture.ts';
import { colourBands, hasAlpha, sizeText } from '../../image/raster.ts';
import { failureOf, type Photo } from '../../state/workspace/photo.ts';
import { useWorkspace } from '../../state/workspace/store.ts';
import { Notices } from '../parts/controls.tsx';
import { pickPhotos } from '../shell/Intake.tsx';
import { AllPhotos } from './AllPhotos.tsx';
import { BrushControls } from './BrushControls.tsx';
import { DenoiseControls } from './DenoiseControls.tsx';
import { discard, Filmstrip } from './Filmstrip.tsx';
import { JobPanel } from './JobPanel.tsx';
import { Measures } from './Measures.tsx';
import { NetworkControls } from './NetworkControls.tsx';
import './photo.css';
import { PhotoViewer } from './PhotoViewer.tsx';
import { SaveControls } from './SaveControls.tsx';
import { useWorkspaceKeys } from './useKeys.ts';

function summary(facts: Facts): string {
  if (facts.format === 'raw') return `${sizeText(facts)} · RAW`;
  const depth = facts.bits === 32 ? 'float' : `${facts.bits}-bit`;
  const kind = `${depth} ${colourBands(facts) === 1 ? 'grey' : 'colour'}${hasAlpha(facts) ? ' with alpha' : ''}`;
  return `${sizeText(facts)} · ${kind}`;
}

export function PhotoScreen({ photo }: { photo: Photo }): ReactNode {
  const { id, file, facts, held, isSample } = photo;
  const several = useWorkspace(({ photos }) => photos.length > 1);
  useWorkspaceKeys();
  return (
    <main className="workspace photo">
      <div className="stage">
        {facts && held ? (
          <PhotoViewer key={id} photo={photo} facts={facts} />
        ) : (
          <p className="panes placeholder">
            {failureOf(photo) ? 'This file could not be opened.' : 'Opening…'}
          </p>
        )}
        {several && <Filmstrip />}
      </div>
      <div className="panel">
        <div className="sidebar">
          <section className="stack title">
            <div className="row">
              <div className="grow">
                <h2 className="name">{file.name}</h2>
                {facts && <p className="muted">{summary(facts)}</p>}
              </div>
              <button onClick={pickPhotos} aria-label="Add photos">
                <ImagePlus size={16} /> Add
              </button>
              <button
                className="quiet"
                aria-label="Close this photo"
                onClick={() => discard([photo])}
              >
                <X size={16} />
              </button>
            </div>
            {isSample && (
              <Notices texts={['This sample is a clean photo with simulated camera noise.']} />
            )}
          </section>
          {facts && <DenoiseControls photo={photo} facts={facts} />}
          {facts && <BrushControls choices={photo.choices} />}
          {facts && <SaveControls choices={photo.choices} facts={facts} />}
          {several && <AllPhotos />}
          {facts && <NetworkControls photo={photo} />}
          {facts && <Measures photo={photo} />}
        </div>
        <JobPanel photo={photo} several={several} />
      </div>
    </main>
  );
}
