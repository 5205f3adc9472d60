import { useEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import Chart from 'uplot';
import 'uplot/dist/uPlot.min.css';
import type { Line } from '../../experiment/sweep.ts';
import { psnrText } from '../../metrics/format.ts';
import { Segments } from '../parts/controls.tsx';
import { TableHead } from '../parts/TableHead.tsx';

/** Legible on both themes. Dashes tell the lines apart without colour. */
const STYLES = [
  { stroke: '#3f8cff', dash: [] },
  { stroke: '#e07b00', dash: [10, 5] },
  { stroke: '#12a37a', dash: [2, 5] },
  { stroke: '#d152d8', dash: [14, 4, 2, 4] },
  { stroke: '#e5484d', dash: [5, 5] },
  { stroke: '#9a9a1f', dash: [20, 6] },
];
/** A canvas doesn't follow the theme, so axes take a grey that shows on both. */
const GREY = '#868686';
const AXIS = {
  stroke: GREY,
  font: '600 13px system-ui',
  labelFont: '600 13px system-ui',
  grid: { stroke: '#8883', width: 1 },
  ticks: { stroke: GREY, width: 1, size: 5 },
  border: { show: true, stroke: GREY, width: 1 },
};
const HEIGHT = 300;
const SCALES = [
  [true, 'Behind the best'],
  [false, 'PSNR'],
] as const;

interface Props {
  title: string;
  across: string;
  levels: number[];
  lines: Line[];
  /** The noisy picture's own PSNR. */
  noisy?: number[];
}

const styleOf = (index: number): (typeof STYLES)[number] => STYLES[index % STYLES.length]!;

/** Models differ by tenths of a dB, which a scale of 25 dB would hide. */
function behindTheBest(lines: Line[]): Line[] {
  const best = (i: number): number => Math.max(...lines.map(([, values]) => values[i] ?? 0));
  return lines.map(([name, values, place]) => [
    name,
    values.map((value, i) => value - best(i)),
    place,
  ]);
}

function Graph({
  across,
  levels,
  lines,
  label,
}: Omit<Props, 'title'> & { label: string }): ReactNode {
  const holder = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = holder.current!;
    const chart = new Chart(
      {
        width: element.clientWidth,
        height: HEIGHT,
        scales: { x: { time: false } },
        axes: [
          { ...AXIS, label: across },
          { ...AXIS, label },
        ],
        legend: { show: false },
        cursor: { show: false },
        series: [
          {},
          ...lines.map(([, , place]) => {
            const { stroke, dash } = styleOf(place);
            const points = { show: true, size: 7, fill: stroke };
            return {
              width: 2.5,
              stroke,
              dash: dash.map((length) => length * devicePixelRatio),
              points,
            };
          }),
        ],
      },
      [
        levels,
        ...lines.map(([, values]) =>
          levels.map((_, i) => (Number.isFinite(values[i]) ? values[i]! : null)),
        ),
      ],
      element,
    );
    const observer = new ResizeObserver(() =>
      chart.setSize({ width: element.clientWidth, height: HEIGHT }),
    );
    observer.observe(element);
    return () => {
      observer.disconnect();
      chart.destroy();
    };
  }, [across, levels, lines, label]);
  return <div ref={holder} aria-hidden />;
}

/** PSNR against a level, as a plot and as a table, which is also the plot's key. */
export function Plot({ title, across, levels, lines, noisy }: Props): ReactNode {
  const [relative, setRelative] = useState(Boolean(noisy));
  const plotted = useMemo(() => (relative ? behindTheBest(lines) : lines), [relative, lines]);
  const cells = (values: number[]): ReactNode =>
    levels.map((level, i) => (
      <td key={level}>{values[i] === undefined ? '…' : psnrText(values[i])}</td>
    ));
  return (
    <section className="card stack" aria-label={title}>
      <div className="row">
        <h2 className="grow">{title}</h2>
        {noisy && (
          <Segments<boolean>
            label="Scale"
            value={relative}
            options={SCALES}
            onChange={setRelative}
          />
        )}
      </div>
      <Graph
        across={across}
        levels={levels}
        lines={plotted}
        label={relative ? 'dB behind the best' : 'PSNR, dB'}
      />
      <div className="figures" role="group" aria-label="PSNR in dB" tabIndex={0}>
        <table>
          <TableHead headings={[across, ...levels]} />
          <tbody>
            {lines.map(([name, values, place]) => (
              <tr key={name}>
                <th scope="row">
                  <svg width={36} height={10} aria-hidden>
                    <path
                      d="M0 5h36"
                      stroke={styleOf(place).stroke}
                      strokeDasharray={styleOf(place).dash.join()}
                      strokeWidth={2.5}
                    />
                  </svg>{' '}
                  {name}
                </th>
                {cells(values)}
              </tr>
            ))}
            {noisy && (
              <tr>
                <th scope="row">Noisy</th>
                {cells(noisy)}
              </tr>
            )}
          </tbody>
        </table>
      </div>
    </section>
  );
}
