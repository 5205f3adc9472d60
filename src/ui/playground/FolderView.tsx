import type { ReactNode } from 'react';
import { toCsv } from '../../experiment/csv.ts';
import type { Evaluation, Row } from '../../experiment/evaluate.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { psnrText, ssimText } from '../../metrics/format.ts';
import { useFolder } from '../../state/measurements.ts';
import { usePlayground, type Folder } from '../../state/playground.ts';
import { saveAs } from '../../state/save.ts';
import { Failure } from '../parts/controls.tsx';
import { pickFolder } from '../shell/Intake.tsx';
import { TableHead } from '../parts/TableHead.tsx';

function Figures({ name, row }: { name: string; row: Omit<Row, 'name'> }): ReactNode {
  return (
    <tr>
      <th scope="row">{name}</th>
      <td>{psnrText(row.noisyPsnr)}</td>
      <td>{ssimText(row.noisySsim)}</td>
      <td>{psnrText(row.psnr)}</td>
      <td>{ssimText(row.ssim)}</td>
    </tr>
  );
}

function Table({ model, evaluation }: { model: string; evaluation: Evaluation }): ReactNode {
  return (
    <section className="card stack" aria-label={model}>
      <h2>{model}</h2>
      <table>
        <TableHead headings={['Picture', 'Noisy PSNR', 'Noisy SSIM', 'PSNR', 'SSIM']} />
        <tbody>
          {evaluation.rows.map((row) => (
            <Figures key={row.name} name={row.name} row={row} />
          ))}
          {evaluation.failures.map(({ name, cause }) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td colSpan={4} className="danger">
                {cause}
              </td>
            </tr>
          ))}
        </tbody>
        <tfoot>
          <Figures
            name={
              evaluation.failures.length > 0
                ? `Mean of the other ${evaluation.rows.length}`
                : 'Mean'
            }
            row={evaluation}
          />
        </tfoot>
      </table>
    </section>
  );
}

function Results({ folder, experiment }: { folder: Folder; experiment: Experiment }): ReactNode {
  const { value = 0, error, retry } = useFolder(folder, experiment);
  if (error) return <Failure text={error} onRetry={retry} />;
  if (typeof value === 'number') return <progress aria-label="Measuring" value={value} />;
  const save = (): void =>
    saveAs(new Blob([toCsv(value.evaluations)], { type: 'text/csv' }), 'degrain-eval.csv');
  return (
    <>
      <div className="row">
        <p className="grow muted">
          {value.pairs
            ? 'The folder has its own noisy pictures, so no noise was added.'
            : 'Each picture takes the next seed.'}
        </p>
        <button onClick={save}>Save as CSV</button>
      </div>
      {value.evaluations.map(([model, evaluation], slot) => (
        <Table key={slot} model={model} evaluation={evaluation} />
      ))}
    </>
  );
}

export function FolderView({ experiment }: { experiment: Experiment }): ReactNode {
  const folder = usePlayground((state) => state.folder);
  return (
    <div className="scroller stack">
      <div className="row">
        <button onClick={pickFolder}>Choose a folder</button>
      </div>
      {folder && <Results folder={folder} experiment={experiment} />}
    </div>
  );
}
