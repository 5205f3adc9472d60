import type { Evaluation, Row } from './evaluate.ts';

/** Quoted, and where a spreadsheet could take it for a formula, marked as text. */
const text = (value: string): string =>
  `"${value.replace(/^(?=\s*[=+\-@＝＋－＠]|[\t\r\n])/, "'").replaceAll('"', '""')}"`;

const figure = (value: number, digits: number): string =>
  Number.isNaN(value) ? '' : value.toFixed(digits);

const figures = (row: Omit<Row, 'name'>): string[] => [
  figure(row.noisyPsnr, 4),
  figure(row.noisySsim, 6),
  figure(row.psnr, 4),
  figure(row.ssim, 6),
];

/** With a byte order mark, without which Excel misreads names that are not ASCII. */
export function toCsv(evaluations: [model: string, Evaluation][]): string {
  const lines = evaluations.flatMap(([model, evaluation]) => [
    ...[...evaluation.rows, { ...evaluation, name: 'Mean' }].map((row) => [
      text(row.name),
      text(model),
      ...figures(row),
      '',
    ]),
    ...evaluation.failures.map(({ name, cause }) => [text(name), text(model), ',,,', text(cause)]),
  ]);
  return `\uFEFFpicture,model,noisy_psnr,noisy_ssim,psnr,ssim,failure\r\n${lines.join('\r\n')}\r\n`;
}
