import type { ReactNode } from 'react';
import { psnrText, ssimText } from '../../metrics/format.ts';
import type { Scores } from '../../metrics/metrics.ts';
import { setReference, showMap, usePhoto } from '../../state/photo.ts';
import { Section, Switch } from '../parts/controls.tsx';
import { pick } from '../shell/Intake.tsx';
import { TableHead } from '../parts/TableHead.tsx';

function ScoreRow({ name, scores }: { name: string; scores: Scores | undefined }): ReactNode {
  return (
    <tr>
      <th scope="row">{name}</th>
      <td>{scores ? `${psnrText(scores.psnr)} dB` : '…'}</td>
      <td>{scores ? ssimText(scores.ssim) : '…'}</td>
    </tr>
  );
}

export function Measures(): ReactNode {
  const { level, scores, reference, photo, showMap: mapShown } = usePhoto();
  return (
    <Section title="Measure">
      <p>Estimated noise level: {level === undefined ? '…' : `σ ${level.toFixed(1)}`}</p>
      <Switch label="Show the noise map" value={mapShown} onChange={showMap} />
      {mapShown && (
        <p className="muted">
          Where S-Net thinks the noise is strongest. Cameras are usually noisiest in the shadows.
        </p>
      )}
      {(reference || photo?.isSample) && (
        <table>
          <TableHead
            headings={[`Against ${reference?.name ?? 'the clean photo'}`, 'PSNR', 'SSIM']}
          />
          <tbody>
            <ScoreRow name="Noisy" scores={scores?.noisy} />
            <ScoreRow name="Denoised" scores={scores?.denoised} />
          </tbody>
        </table>
      )}
      {!photo?.isSample && (
        <button onClick={() => pick('file', ([file]) => setReference(file!))}>
          {reference ? 'Change the reference' : 'Add a clean reference'}
        </button>
      )}
    </Section>
  );
}
