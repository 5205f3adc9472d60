import type { ReactNode } from 'react';
import { psnrText, ssimText } from '../../metrics/format.ts';
import type { Scores } from '../../metrics/metrics.ts';
import { report } from '../../state/messages.ts';
import { setReference, useLevel, useScores } from '../../state/workspace/measures.ts';
import type { Photo } from '../../state/workspace/photo.ts';
import { useTools } from '../../state/workspace/tools.ts';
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

export function Measures({ photo }: { photo: Photo }): ReactNode {
  const { id, reference, isSample } = photo;
  const [level, scores] = [useLevel(photo), useScores(photo)];
  const mapShown = useTools((state) => state.noiseMap);
  return (
    <Section title="Measure">
      <p>Estimated noise level: {level === undefined ? '…' : `σ ${level.toFixed(1)}`}</p>
      <Switch
        label="Show the noise map"
        value={mapShown}
        onChange={(noiseMap) => useTools.setState({ noiseMap })}
      />
      {mapShown && (
        <p className="muted">
          Where S-Net thinks the noise is strongest. Cameras are usually noisiest in the shadows.
        </p>
      )}
      {(reference || isSample) && (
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
      {!isSample && (
        <div className="row">
          <button className="grow" onClick={() => pick('file', ([file]) => setReference(id, file))}>
            {reference ? 'Change the reference' : 'Add a clean reference'}
          </button>
          {reference && (
            <button onClick={() => setReference(id, undefined).catch(report)}>Remove it</button>
          )}
        </div>
      )}
    </Section>
  );
}
