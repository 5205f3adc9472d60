import { median } from '../src/experiment/benchmark.ts';

export const ROUNDS = 3;

export async function seconds(task: () => unknown): Promise<number> {
  const start = performance.now();
  await task();
  return (performance.now() - start) / 1000;
}

/** The median seconds of a task, which is told which time it is. */
export async function medianOf(
  times: number,
  task: (i: number) => Promise<unknown>,
): Promise<number> {
  const all = [];
  for (let i = 0; i < times; i++) all.push(await seconds(() => task(i)));
  return median(all);
}

/** Runs the tasks in turn, several times over, and gives each one's median. */
export async function interleaved<Name extends string>(
  tasks: Record<Name, () => Promise<number>>,
  rounds = ROUNDS,
): Promise<Record<Name, number>> {
  const names = Object.keys(tasks) as Name[];
  const results = names.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [i, name] of names.entries()) results[i]!.push(await tasks[name]());
  }
  return Object.fromEntries(names.map((name, i) => [name, median(results[i]!)])) as Record<
    Name,
    number
  >;
}

export type Target = { atMost: number } | { atLeast: number };

/** Prints one row of a Markdown table. */
export function row(
  measure: string,
  value: number,
  unit: string,
  target?: Target,
  note = '',
): void {
  const [word, bound, met] = !target
    ? ['', '', true]
    : 'atMost' in target
      ? ['≤ ', `${target.atMost}${unit}`, value <= target.atMost]
      : ['≥ ', `${target.atLeast}${unit}`, value >= target.atLeast];
  console.log(
    `| ${measure} | ${Number(value.toPrecision(3))}${unit} | ${word}${bound}${met ? '' : ', missed'} | ${note} |`,
  );
}
