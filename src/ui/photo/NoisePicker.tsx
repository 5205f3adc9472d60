import { Pipette } from 'lucide-react';
import type { ReactNode } from 'react';
import { LEAST_PATCH } from '../../denoise/profile.ts';
import { sizeText } from '../../image/raster.ts';
import { setPatch, usePhoto } from '../../state/photo.ts';

export function NoisePicker(): ReactNode {
  const { photo, patch, picking } = usePhoto();
  if (!photo || Math.min(photo.facts.width, photo.facts.height) < LEAST_PATCH) return null;
  return (
    <>
      <div className="row">
        <button
          className="grow"
          aria-pressed={picking}
          onClick={() => usePhoto.setState({ picking: !picking })}
        >
          <Pipette size={16} /> Pick the noise
        </button>
        {patch && <button onClick={() => setPatch(undefined)}>Use the whole photo</button>}
      </div>
      {patch && (
        <p className="muted">
          Measured in {sizeText(patch)} pixels at {patch.x}, {patch.y}.
        </p>
      )}
    </>
  );
}
