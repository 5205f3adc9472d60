import { type ReactNode } from 'react';
import type { Timing } from '../../experiment/benchmark.ts';
import { useBenchmark, useLastRun } from '../../state/measurements.ts';
import { report } from '../../state/messages.ts';
import { useWorker } from '../../state/worker.ts';
import { Failure, Notices } from '../parts/controls.tsx';
import { backendName } from '../parts/text.ts';
import { TableHead } from '../parts/TableHead.tsx';

const ROUNDS = 3;
const HEADINGS = ['Contender', 'Seconds per MP', 'Speed', 'PSNR at σ 25'];

function cells(
  { name, secondsPerMegapixel, against, psnr, published }: Timing,
  all: Timing[],
): string[] {
  const rival = all.find((other) => other.name === against);
  return [
    name,
    secondsPerMegapixel.toPrecision(3),
    rival ? `${(rival.secondsPerMegapixel / secondsPerMegapixel).toFixed(2)}× ${rival.name}` : '1×',
    psnr === undefined ? `${published} (published)` : `${psnr.toFixed(2)} on the test picture`,
  ];
}

function Run({ run, machine }: { run: number; machine: string }): ReactNode {
  const { value = 0, error, retry } = useBenchmark(run, ROUNDS);
  if (error) return <Failure text={error} onRetry={retry} />;
  if (typeof value === 'number') return <progress aria-label="Benchmark" value={value} />;
  const rows = value.map((timing) => cells(timing, value));
  const text = [
    machine,
    navigator.userAgent,
    ...[HEADINGS, ...rows].map((row) => row.join('\t')),
  ].join('\n');
  return (
    <>
      <table>
        <caption>{machine}</caption>
        <TableHead headings={HEADINGS} />
        <tbody>
          {rows.map((row) => (
            <tr key={row[0]}>
              {row.map((cell) => (
                <td key={cell}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <button onClick={() => navigator.clipboard.writeText(text).catch(report)}>
        Copy the result
      </button>
    </>
  );
}

export default function BenchmarkScreen(): ReactNode {
  const backend = useWorker((state) => state.backend);
  const last = useLastRun();
  const caution = backend?.software
    ? 'This adapter is software, so its timings are no measure of speed.'
    : undefined;
  const machine = backend
    ? `${backendName(backend)}${backend.precision === 'fp16' ? ' with fp16' : ''}, ${backend.detail}.`
    : '';
  return (
    <main className="scroller stack">
      <h2>Benchmark</h2>
      <p>
        Times Degrain’s models beside the papers’ full-size networks on this device: the median of{' '}
        {ROUNDS} interleaved runs. The full-size networks run with made-up weights, which take as
        long as the real ones. Without a GPU it takes a few minutes.
      </p>
      <p data-testid="machine">{machine}</p>
      <Notices texts={[caution]} />
      <button
        className="primary"
        onClick={() =>
          useLastRun.setState({ run: last.run + 1, machine: `${machine} ${caution ?? ''}` })
        }
      >
        Run the benchmark
      </button>
      {last.run > 0 && <Run {...last} />}
    </main>
  );
}
