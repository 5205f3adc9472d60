import { ImagePlus } from 'lucide-react';
import type { ReactNode } from 'react';
import { IS_IOS } from '../../state/device.ts';
import { addSample } from '../../state/intake.ts';
import { report } from '../../state/messages.ts';
import { SAMPLE_IDS, SAMPLES } from '../../state/samples.ts';
import { pickFolder, pickPhotos } from '../shell/Intake.tsx';
import './welcome.css';

export function Welcome(): ReactNode {
  return (
    <main className="welcome">
      <div className="stack">
        <h2>Take the noise out of a photo</h2>
        <p className="lead">
          It all happens on your device. Nothing is uploaded, and colour and metadata stay intact.
        </p>
      </div>
      <div className="target stack">
        <button className="primary" onClick={pickPhotos}>
          <ImagePlus size={20} /> Choose photos
        </button>
        <p>
          or drop them anywhere, paste one, or
          <button className="quiet" onClick={pickFolder}>
            choose a folder
          </button>
        </p>
        <p className="muted">JPEG, PNG, HEIC, WebP, AVIF, TIFF, BMP and camera RAW</p>
        {IS_IOS && (
          <p className="muted">
            The photo library hands over a JPEG copy. For the original, set Options › Format to
            Current there, or use Choose Files.
          </p>
        )}
      </div>
      <div className="stack">
        <p className="muted">Or try a sample, with simulated camera noise</p>
        <div className="samples">
          {SAMPLE_IDS.map((id) => (
            <button key={id} onClick={() => addSample(id).catch(report)}>
              <img
                src={`samples/${id}.webp`}
                alt={`${SAMPLES[id].title} sample`}
                width={240}
                height={160}
              />
            </button>
          ))}
        </div>
        <p className="muted">
          CC0 photos by{' '}
          {new Intl.ListFormat('en-GB').format(SAMPLE_IDS.map((id) => SAMPLES[id].credit))}
        </p>
      </div>
    </main>
  );
}
