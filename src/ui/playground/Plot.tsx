import { useEffect, useRef, type ReactNode } from 'react';
import Chart from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { psnrText } from '../../metrics/format.ts';
import { TableHead } from '../parts/TableHead.tsx';

/** Legible on both themes. Dashes tell the lines apart without colour. */
const STYLES = [
  { stroke: '#3f7ff0', dash: [] },
  { stroke: '#d9730d', dash: [8, 4] },
  { stroke: '#16a07a', dash: [2, 4] },
  { stroke: '#c353c9', dash: [12, 4, 2, 4] },
  { stroke: '#d94848', dash: [4, 4] },
  { stroke: '#8f8f1f', dash: [14, 6] },
];
const NOISY = { stroke: '#8a8a8a', dash: [] };

interface Props {
  title: string;
  across: string;
  levels: number[];
  lines: Record<string, number[]>;
}

/** PSNR against a level, as a plot and as a table. */
export function Plot({ title, across, levels, lines }: Props): ReactNode {
  const holder = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = holder.current!;
    const axis = {
      stroke: getComputedStyle(element).color,
      grid: { stroke: '#8883' },
      ticks: { show: false },
    };
    const names = Object.keys(lines);
    const style = (name: string): object =>
      name === 'Noisy'
        ? NOISY
        : STYLES[names.filter((n) => n !== 'Noisy').indexOf(name) % STYLES.length]!;
    const chart = new Chart(
      {
        width: element.clientWidth,
        height: 280,
        scales: { x: { time: false } },
        axes: [
          { ...axis, label: across },
          { ...axis, label: 'PSNR, dB' },
        ],
        legend: { live: false },
        cursor: { show: false },
        series: [{}, ...names.map((label) => ({ label, width: 2, ...style(label) }))],
      },
      [
        levels,
        ...Object.values(lines).map((values) =>
          levels.map((_, i) => (Number.isFinite(values[i]) ? values[i]! : null)),
        ),
      ],
      element,
    );
    const observer = new ResizeObserver(() =>
      chart.setSize({ width: element.clientWidth, height: 280 }),
    );
    observer.observe(element);
    return () => {
      observer.disconnect();
      chart.destroy();
    };
  }, [across, levels, lines]);
  return (
    <section className="card stack" aria-label={title} tabIndex={0}>
      <h2>{title}</h2>
      <div ref={holder} aria-hidden />
      <table>
        <TableHead headings={[across, ...levels]} />
        <tbody>
          {Object.entries(lines).map(([name, values]) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              {levels.map((level, i) => (
                <td key={level}>{values[i] === undefined ? '…' : psnrText(values[i])}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
